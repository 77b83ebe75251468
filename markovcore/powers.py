"""Rows of Pⁿ, and the argument for why they become equal.

If every entry of Q = Pᵐ is at least δ, each entry of Qy is an average of y that gives weight δ
or more to both its largest and its smallest entry. So the spread, max − min, of Qy is at most
1 − 2δ times that of y.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from markovcore.chain import Bools, Floats
from markovcore.evolve import MAX_SQUARED_STATES, by_squaring
from markovcore.walk import Walk


def power_rows(walk: Walk, states: Sequence[int], powers: Sequence[int]) -> Floats:
    """The rows for `states` of Pⁿ, for each n of the ascending `powers`: [n, row, column]."""
    walk.require_at_most(MAX_SQUARED_STATES, "powers of its matrix")
    rows = np.zeros((len(states), len(walk)))
    rows[range(len(states)), list(states)] = 1
    table = []
    for before, after in pairwise([0, *powers]):
        table.append(rows := by_squaring(walk, rows, int(after - before)))
    return np.array(table)


def has_route(walk: Walk, power: int) -> Bools:
    """Which entries of that power are positive, however small."""
    signs, square = np.eye(len(walk)), np.sign(walk.dense())
    for bit in range(power.bit_length()):
        signs = np.sign(signs @ square) if power >> bit & 1 else signs
        square = np.sign(square @ square)
    return signs > 0


@dataclass(frozen=True, eq=False)
class Averaging:
    """y, Qy, Q²y and so on: one row, spread and bound for each."""

    delta: float
    vectors: Floats
    spreads: Floats
    bounds: Floats


def averaging(matrix: Floats, y: Floats, rounds: int) -> Averaging:
    """`matrix` is Q, with two states or more."""
    delta, vectors, spreads = float(matrix.min()), [y], [np.ptp(y)]
    above = y - y.min()
    for _ in range(rounds):
        vectors.append(matrix @ vectors[-1])
        # Q keeps constants, and without them a tiny spread is not lost to rounding.
        above = matrix @ above
        above -= above.min()
        spreads.append(above.max())
    bounds = spreads[0] * max(0.0, 1 - 2 * delta) ** np.arange(rounds + 1)
    return Averaging(delta, np.array(vectors), np.array(spreads), bounds)

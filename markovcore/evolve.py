"""The distribution after n steps, π(n) = π(0)Pⁿ, and distances between distributions."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from markovcore.chain import Floats, frozen
from markovcore.errors import InputError, TooLargeError
from markovcore.limits import MAX_STEPS, MAX_TABLE_CELLS
from markovcore.vector import MAX_EXACT_BITS, Vector, fractions_of
from markovcore.walk import Walk, per_walk

MAX_EXACT_STEPS = 100
MAX_SQUARED_STATES = 2000
# Costs are in rough nanoseconds.
_MAX_COST = 200 * 10**9


def distributions(walk: Walk, start: Floats | Vector, steps: Sequence[int]) -> Floats:
    """π(n) for each n of the ascending `steps`, one to a row."""
    p, gaps = walk.checked(start), _gaps(steps)
    if len(gaps) > 1 and len(gaps) * len(walk) > MAX_TABLE_CELLS:
        raise TooLargeError(
            f"{walk.chain.name} has too many states to keep {len(gaps):,} distributions. "
            f"Ask for at most {MAX_TABLE_CELLS // len(walk):,}."
        )
    rows = np.empty((len(gaps), len(walk)))
    advance = _cheapest_way(walk, gaps)
    for row, gap in zip(rows, gaps, strict=True):
        row[:] = p = advance(walk, p, gap)
    return frozen(rows)


def exact_distributions(
    walk: Walk, start: Floats | Vector, steps: Sequence[int]
) -> tuple[Vector, ...]:
    """Like `distributions`, with fractions for a small exact walk up to `MAX_EXACT_STEPS`."""
    results = [Vector(row) for row in distributions(walk, start, steps)]
    matrix = walk.exact_dense() if walk.graph is not walk.float_graph else None
    if matrix is not None and (p := fractions_of(start)) is not None:
        for index, gap in enumerate(_gaps([n for n in steps if n <= MAX_EXACT_STEPS])):
            for _ in range(gap):
                p = p @ matrix
                if max(share.denominator for share in p).bit_length() > MAX_EXACT_BITS:
                    return tuple(results)
            results[index] = Vector.of(p)
    return tuple(results)


def matrix_power(walk: Walk, steps: int) -> Floats:
    """Pⁿ, which holds the n-step probabilities."""
    check_steps(steps)
    walk.require_at_most(MAX_SQUARED_STATES, "powers of its matrix")
    return frozen(by_squaring(walk, np.eye(len(walk)), int(steps)))


def total_variation(p: Floats, q: Floats) -> Floats:
    """Half the L1 distance: one number, or one per row if `p` or `q` has several."""
    distance: Floats = np.abs(p - q).sum(axis=-1) / 2
    return distance


def first_step_when(
    walk: Walk, p: Floats, holds: Callable[[Floats, int], bool], limit: int
) -> int | None:
    """The first n ≤ `limit` with `holds(pPⁿ, n)`, which must stay true from then on.

    If the walk is small, `p` may hold several distributions as rows.
    """
    if holds(p, 0):
        return 0
    step, stride, found = 0, 1, None
    # Strides double until one overshoots, and then halve.
    while stride and step < limit:
        ahead = min(step + stride, limit)
        # The squares made for this stride serve the later ones too.
        advance = by_squaring if p.ndim > 1 else _cheapest_way(walk, [ahead - step] * 4)
        after = advance(walk, p, ahead - step)
        if holds(after, ahead):
            found = ahead
        else:
            step, p = ahead, after
        stride = stride * 2 if found is None else stride // 2
    return found


def check_steps(steps: int) -> None:
    if not 0 <= steps <= MAX_STEPS:
        raise InputError(f"Cannot take {steps:,} steps. Give a number from 0 to {MAX_STEPS:,}.")


def _gaps(steps: Sequence[int]) -> list[int]:
    gaps = [int(after) - int(before) for before, after in pairwise([0, *steps])]
    if gaps:
        check_steps(min(steps))
        check_steps(max(steps))
        if min(gaps) < 0:
            raise InputError("The steps are out of order. List them from first to last.")
    return gaps


def _cheapest_way(walk: Walk, gaps: list[int]) -> Callable[[Walk, Floats, int], Floats]:
    n, step_cost = len(walk), 10_000 + 2 * len(walk.chain.targets)
    squares, products = max(gaps, default=0).bit_length(), sum(gap.bit_count() for gap in gaps)
    squaring_cost = squares * n**3 / 20 + products * n**2 / 4
    if n <= MAX_SQUARED_STATES and squaring_cost < sum(gaps) * step_cost:
        return by_squaring
    if sum(gaps) * step_cost > _MAX_COST:
        raise TooLargeError(
            f"{walk.chain.name} is too large to follow for so long. "
            f"Use at most {_MAX_COST // step_cost:,} steps."
        )
    return _by_stepping


def _by_stepping(walk: Walk, p: Floats, steps: int) -> Floats:
    for _ in range(steps):
        p = walk.step(p)
    return p


def by_squaring(walk: Walk, p: Floats, steps: int) -> Floats:
    for bit in range(steps.bit_length()):
        if steps >> bit & 1:
            p = p @ _squared(walk, bit)
    return p


@per_walk
def _squared(walk: Walk, times: int) -> Floats:
    """P to the power 2^`times`."""
    if times == 0:
        return frozen(walk.dense())
    half = _squared(walk, times - 1)
    power = half @ half
    if not walk.leaks:
        # Otherwise the rounding error in each row's sum would double with every squaring.
        power /= power.sum(axis=1, keepdims=True)
    return frozen(power)

"""How fast a walk forgets its start.

The spectral gap is 1 − |λ₂|, where λ₂ is the eigenvalue of second-largest modulus. The mixing
time is the first step at which the total-variation distance to π is at most ε.
"""

import numpy as np
from numpy.typing import NDArray

from markovcore.chain import Floats, frozen
from markovcore.evolve import MAX_SQUARED_STATES, first_step_when, total_variation
from markovcore.graph import Graph
from markovcore.limits import MAX_STEPS
from markovcore.longrun import class_shares, long_run, tolerance
from markovcore.reversibility import cycles_balance
from markovcore.structure import structure
from markovcore.vector import Vector, floats_of
from markovcore.walk import Walk, per_walk

MAX_SPECTRUM_STATES = 2000
_MAX_DEFLATED_STATES = 150


@per_walk
def eigenvalues(walk: Walk) -> NDArray[np.complex128]:
    """All of them, by falling modulus and then by falling real part."""
    walk.require_at_most(MAX_SPECTRUM_STATES, "its eigenvalues")
    matrix = walk.dense()
    # The matrix is block triangular, and its blocks are far better conditioned than the whole.
    blocks = (matrix[np.ix_(group.states, group.states)] for group in structure(walk).classes)
    values = np.concatenate([_block_eigenvalues(block) for block in blocks], dtype=np.complex128)
    order = np.lexsort((-values.imag, -values.real.round(12), -np.abs(values).round(12)))
    return frozen(values[order])


def second_modulus(walk: Walk) -> float:
    """|λ₂|, or 0 for a single state. It is exactly 1 unless all starts share one limit."""
    if structure(walk).recurrent and not structure(walk).forgets_start:
        return 1.0
    return min(float(abs(eigenvalues(walk)[1])), 1.0) if len(walk) > 1 else 0.0


def spectral_gap(walk: Walk) -> float:
    return 1 - second_modulus(walk)


@per_walk
def mixing_time(
    walk: Walk, start: Floats | Vector | None = None, epsilon: float = 0.01, limit: int = MAX_STEPS
) -> int | None:
    """The mixing time from `start`, or else from the worst state. None if not within `limit`.

    With several recurrent classes, π is the long-run average from `start`, and the worst state
    has no mixing time.
    """
    reach = tolerance(epsilon)
    if start is not None:
        outcome = long_run(walk, start)
        p, goal = floats_of(start), outcome.average.values
        if total_variation(outcome.at(0), goal) > reach:
            return None
    elif structure(walk).forgets_start and not walk.leaks:
        walk.require_at_most(MAX_SQUARED_STATES, "the mixing time from the worst start")
        p, goal = np.eye(len(walk)), class_shares(walk).values
    else:
        return None
    return first_step_when(walk, p, lambda q, _: total_variation(q, goal).max() <= reach, limit)


def _block_eigenvalues(block: Floats) -> NDArray[np.complex128] | Floats:
    if len(block) == 1:
        return np.asarray(block[0])
    if cycles_balance(Graph.of_matrix(block)):
        # This symmetric matrix is similar to the block, whose own eigenvalues can lose all digits.
        roots = np.sqrt(block)
        return np.asarray(np.linalg.eigvalsh(roots * roots.T))
    found: list[float] = []
    if len(block) <= _MAX_DEFLATED_STATES:
        # Rounding scatters an eigenvalue repeated k times by the k-th root of the precision.
        # Chains with a short memory repeat 0, or their chance of waiting if they are lazy.
        for suspect in sorted({0.0, float(block.diagonal().min())}):
            smaller = _deflated(block, suspect)
            found += [suspect] * (len(block) - len(smaller))
            block = smaller
    return np.append(np.linalg.eigvals(block), found)


def _deflated(block: Floats, eigenvalue: float) -> Floats:
    """A matrix with all the eigenvalues of `block` but this one."""
    shifted = block - eigenvalue * np.eye(len(block))
    while len(shifted):
        left, sizes, right = np.linalg.svd(shifted)
        if (kept := sizes > 1e-13).all():
            break
        shifted = right[kept] @ left[:, kept] * sizes[kept]
    return shifted + eigenvalue * np.eye(len(shifted))

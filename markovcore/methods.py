"""Four ways to a stationary distribution, each with its error against its work.

The walk must have one recurrent class, of period 1. Error is the L1 distance to the stationary
distribution. Work is in operations: one for a hop, one for each link in an update, and the usual
counts of multiplications for elimination (n³/3) and for the QR algorithm (about 12n³).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from markovcore.chain import Floats, Ints
from markovcore.longrun import stationary
from markovcore.simulate import visit_fractions
from markovcore.walk import Walk, point_mass

MAX_UPDATES = 5000
MAX_QR_STATES = 300
_MAX_UPDATE_WORK = 200_000_000
_SETTLED = 1e-14
_INVERSE_ITERATIONS = 3
_SHIFT = 1e-12


@dataclass(frozen=True, eq=False)
class Approach:
    """A row of `estimates`, and an entry of the rest, for each stage. A direct method has one."""

    steps: Ints
    work: Floats
    estimates: Floats
    errors: Floats


def by_walk(walk: Walk, path: Ints, steps: Ints) -> Approach:
    """The fraction of `path` spent in each state, after each of `steps`."""
    return _measured(walk, steps, steps, visit_fractions(path, len(walk), steps))


def by_update(walk: Walk, start: int) -> Approach:
    """π(n+1) = π(n)P until only rounding is left. Late steps are kept ever more sparsely."""
    exact, p = stationary(walk)[0].values, point_mass(len(walk), start)
    cost = len(walk.float_graph.sources)
    limit = min(MAX_UPDATES, _MAX_UPDATE_WORK // cost)
    steps, rows = [0], [p]
    for step in range(1, limit + 1):
        p = walk.step(p)
        done = step == limit or np.abs(p - exact).sum() < _SETTLED
        if done or step >= 1.05 * steps[-1]:
            steps.append(step)
            rows.append(p)
        if done:
            break
    return _measured(walk, np.array(steps), cost * np.array(steps), np.array(rows))


def by_linear_system(walk: Walk) -> Approach:
    """Solve π(P − I) = 0, with one equation replaced by Σπ = 1."""
    n = len(walk)
    system = walk.dense().T - np.eye(n)
    system[-1] = 1
    return _direct(walk, n**3 / 3, _solved(system, point_mass(n, n - 1)))


def by_eigenvector(walk: Walk) -> tuple[Approach, NDArray[np.complex128] | None]:
    """The eigenvector whose eigenvalue is nearest 1; and, for a small walk, all the eigenvalues."""
    n, matrix = len(walk), walk.dense().T
    if n <= MAX_QR_STATES:
        values, vectors = np.linalg.eig(matrix)
        vector = np.abs(vectors[:, np.abs(values - 1).argmin()])
        return _direct(walk, 12 * n**3, vector / vector.sum()), values.astype(np.complex128)
    # Inverse iteration needs one factorisation, where QR would take minutes.
    from scipy.linalg import lu_factor, lu_solve

    factors, vector = lu_factor((1 + _SHIFT) * np.eye(n) - matrix), np.ones(n)
    for _ in range(_INVERSE_ITERATIONS):
        vector = lu_solve(factors, vector)
        vector /= vector.sum()
    return _direct(walk, n**3 / 3 + _INVERSE_ITERATIONS * n**2, vector), None


def _solved(system: Floats, right: Floats) -> Floats:
    try:
        return np.linalg.solve(system, right).astype(np.float64)
    except np.linalg.LinAlgError:
        # Tiny probabilities can round the system to a singular one. The error then shows it.
        return np.linalg.lstsq(system, right)[0].astype(np.float64)


def _direct(walk: Walk, work: float, estimate: Floats) -> Approach:
    return _measured(walk, np.ones(1, int), np.array([max(work, 1)]), estimate[None])


def _measured(walk: Walk, steps: Ints, work: Floats | Ints, estimates: Floats) -> Approach:
    errors = np.abs(estimates - stationary(walk)[0].values).sum(axis=1)
    return Approach(steps, work.astype(np.float64), estimates, errors)

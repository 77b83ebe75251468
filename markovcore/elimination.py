"""Gaussian elimination without subtraction (Grassmann, Taksar and Heyman, 1985).

Eliminating a state leaves the chain that is seen when visits to it are skipped. The pivot
1 − P[k, k] is found as the sum of the rest of row k, so nothing ever cancels: no result is
negative, and each has a small relative error however tiny it is. The diagonal is never read.
Matrices may hold floats or fractions, and are overwritten.
"""

from fractions import Fraction

import numpy as np

from markovcore.vector import Numbers, is_exact

UNDERFLOW = np.finfo(np.float64).smallest_subnormal
"""Stands in for a chance that is known to be positive but has rounded to zero."""
_BLOCK = 64
_HUGE = 10**100


def balance(matrix: Numbers) -> Numbers:
    """The stationary distribution of an irreducible chain."""
    pivots = _eliminate(matrix)
    mass = _widened(np.ones(len(matrix), dtype=matrix.dtype))
    for k in reversed(range(len(pivots))):
        inflow = mass[k + 1 :] @ matrix[k + 1 :, k]
        if inflow / _HUGE > pivots[k]:
            mass[k + 1 :] *= pivots[k] / inflow
        else:
            mass[k] = inflow / pivots[k]
    return np.asarray(mass / mass.sum(), dtype=matrix.dtype)


def accumulate(matrix: Numbers, rewards: Numbers) -> Numbers:
    """From each state, the mean total of `rewards` (a row per state) until the last state.

    The last state has no row in `rewards` or the result. Every other state must lead to it.
    """
    pivots = _eliminate(matrix)
    totals = rewards.astype(matrix.dtype)
    if totals.ndim == 1:
        totals = _widened(totals)
    for k, pivot in enumerate(pivots):
        totals[k] = (totals[k] + matrix[k, :k] @ totals[:k]) / pivot
    for k in reversed(range(len(pivots))):
        totals[k] += matrix[k, k + 1 : -1] @ totals[k + 1 :]
    with np.errstate(over="ignore"):
        return totals.astype(matrix.dtype)


def _widened(numbers: Numbers) -> Numbers:
    """Floats get a longer exponent, to carry a ratio across a valley of very unlikely states."""
    return numbers + Fraction(0) if is_exact(numbers) else numbers.astype(np.longdouble)


def _eliminate(matrix: Numbers) -> Numbers:
    """Eliminate all states but the last, and return each one's chance of moving on.

    Afterwards, among the states after k, column k holds the chances of moving to k and row k
    where k leads. Updates are put off for a block of states, then made as one matrix product.
    """
    pivots = np.zeros(len(matrix) - 1, dtype=matrix.dtype)
    for first in range(0, len(pivots), _BLOCK):
        end = min(first + _BLOCK, len(pivots))
        for k in range(first, end):
            row, column = matrix[k, k + 1 :], matrix[k + 1 :, k]
            row += matrix[k, first:k] @ matrix[first:k, k + 1 :]
            column += matrix[k + 1 :, first:k] @ matrix[first:k, k]
            pivots[k] = row.sum() or UNDERFLOW
            row /= pivots[k]
        matrix[end:, end:] += matrix[end:, first:end] @ matrix[first:end, end:]
    return pivots

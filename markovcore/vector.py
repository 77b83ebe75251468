"""One number per state, as floats and, where that was affordable, as fractions too.

The algorithms are written once for `Numbers`: arrays that hold either floats or `Fraction`s.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from markovcore.chain import Floats, frozen
from markovcore.rationals import as_float, simple_fraction

Numbers = NDArray[Any]

MAX_EXACT_STATES = 64
MAX_EXACT_BITS = 4000
ROUNDING = 1e-10
"""Floats that differ by less than this share of their size are taken to be equal."""


@dataclass(frozen=True, eq=False)
class Vector:
    values: Floats
    exact: tuple[Fraction, ...] | None = None
    """Where a value is infinite, its entry here is 0 and means nothing."""

    def __post_init__(self) -> None:
        frozen(self.values)

    @classmethod
    def of(cls, numbers: Numbers) -> Self:
        if not is_exact(numbers):
            return cls(numbers.astype(np.float64))
        exact = tuple(Fraction(0 if number == np.inf else number) for number in numbers)
        return cls(np.array([as_float(number) for number in numbers], dtype=np.float64), exact)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def numbers(self) -> Numbers:
        """The fractions if there are any, and otherwise the floats."""
        if self.exact is None:
            return self.values
        exact = np.array(self.exact, dtype=object)
        return np.where(np.isinf(self.values) & (exact == 0), np.inf, exact)


def is_exact(numbers: Numbers) -> bool:
    return bool(numbers.dtype == object)


def fractions_of(distribution: Floats | Vector) -> Numbers | None:
    """The distribution in fractions, if it has them or its floats plainly stand for some."""
    if isinstance(distribution, Vector) and distribution.exact is not None:
        return distribution.numbers
    exact = np.array([simple_fraction(p) for p in floats_of(distribution)], dtype=object)
    return exact if all(p is not None for p in exact) and exact.sum() == 1 else None


def floats_of(distribution: Floats | Vector) -> Floats:
    if isinstance(distribution, Vector):
        return distribution.values
    return np.asarray(distribution, dtype=np.float64)


def sum_by(groups: Numbers, numbers: Numbers, size: int) -> Numbers:
    """The total of `numbers` in each of the groups 0 to `size - 1`."""
    totals = np.zeros(size, dtype=numbers.dtype)
    np.add.at(totals, groups, numbers)
    return totals

"""Whether the weights leaving each state sum to 1 or 100: exactly, or but for rounding."""

from functools import cached_property

import numpy as np

from markovcore.chain import Bools, Floats
from markovcore.reading.numerals import MOST_EXACT_PLACES, decimal_places
from markovcore.reading.weights import Weights

LARGEST_ROUNDING_ERROR = 0.02
_FLOAT_NOISE = 1e-13


class Sums:
    """Dead ends have no sum, and so neither fit nor miss."""

    def __init__(self, weights: Weights, values: Floats) -> None:
        self.weights = weights
        self.values = values
        self.counts = np.bincount(weights.sources, minlength=len(weights.states))
        self.totals = np.bincount(weights.sources, values, minlength=len(weights.states))
        self.live: Bools = self.counts > 0

    def exact(self, whole: int) -> Bools:
        """The states whose weights sum to `whole`."""
        return np.abs(self.totals / whole - 1) <= self.weights.precision

    def rounded(self, whole: int) -> Bools:
        """Those, and the ones off by under half a unit of their finest place per entry."""
        miss = np.abs(self.totals - whole)
        near: Bools = miss <= (LARGEST_ROUNDING_ERROR + _FLOAT_NOISE) * whole
        if not near.any():
            return near
        explained = miss < self.counts * 0.5 * self._finest_unit - _FLOAT_NOISE * whole
        return self.exact(whole) | (near & explained)

    def all_of(self, fitting: Bools) -> bool:
        return bool(np.array_equal(fitting, self.live))

    @cached_property
    def _finest_unit(self) -> Floats:
        finest = np.full(len(self.totals), np.inf)
        np.minimum.at(finest, self.weights.sources, self._units())
        return np.where(np.isfinite(finest), finest, 0.0)

    def _units(self) -> Floats:
        """The last decimal place of each value; infinite for a fraction."""
        if self.weights.spellings is not None:
            places = map(decimal_places, self.weights.spellings)
            return np.array([np.inf if p is None else 10.0 ** -max(p, 0) for p in places])
        units = np.zeros(len(self.values))
        values = np.minimum(self.values, 1e3)
        for count in range(MOST_EXACT_PLACES, -1, -1):
            units[np.abs(values.round(count) - values) <= 1e-15 * values] = 10.0**-count
        return units

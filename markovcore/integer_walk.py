"""The drunkard's walk: from 0, each step is +1 with chance p and −1 with chance q = 1 − p.

The integers have no end, so this is not a finite `Chain`, and cutting them off would add walls
that are not there. After n steps X(n) = 2K − n, where the number K of steps up is binomial.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Floats, Ints, frozen
from markovcore.errors import InputError
from markovcore.evolve import check_steps
from markovcore.vector import MAX_EXACT_STATES, Vector

# By Hoeffding's inequality, K is further than this times √n from its mean with a chance that is
# below the smallest float.
_REACH = 20


@dataclass(frozen=True)
class IntegerWalk:
    p: Fraction

    def __post_init__(self) -> None:
        if not 0 <= self.p <= 1:
            raise InputError(f"p is {self.p}. Give a number from 0 to 1.")

    @property
    def drift(self) -> Fraction:
        """The mean of one step, p − q."""
        return 2 * self.p - 1

    @property
    def return_chance(self) -> Fraction:
        """The chance of ever coming back to 0. Only the fair walk is recurrent."""
        return 1 - abs(self.drift)

    def deviation(self, steps: ArrayLike) -> Floats:
        """The standard deviation of X(n), √(4pqn)."""
        return np.asarray(np.sqrt(float(4 * self.p * (1 - self.p)) * np.asarray(steps)))

    def distribution(self, steps: int) -> tuple[Ints, Vector]:
        """Ascending positions that can be reached in `steps`, and the chance of each.

        Only positions whose chance is too small for a float are left out.
        """
        check_steps(steps)
        p, q, n = self.p, 1 - self.p, steps
        if not p * q:
            return np.array([int(self.drift * n)]), Vector.of(np.array([Fraction(1)]))
        if n < MAX_EXACT_STATES:
            exact = [math.comb(n, k) * p**k * q ** (n - k) for k in range(n + 1)]
            return np.arange(-n, n + 1, 2), Vector.of(np.array(exact))
        mode, reach = int((n + 1) * p), math.ceil(_REACH * math.sqrt(n))
        ups = np.arange(max(0, mode - reach), min(n, mode + reach) + 1)
        below, above = ups[ups < mode][::-1], ups[ups > mode]
        # Ratios of neighbours, multiplied outward from the peak, can neither overflow nor cancel.
        falling = np.cumprod((below + 1) / (n - below) * float(q / p)) if len(below) else below
        rising = np.cumprod((n - above + 1) / above * float(p / q)) if len(above) else above
        weights = np.concatenate([falling[::-1], [1.0], rising])
        return 2 * ups - n, Vector(weights / weights.sum())

    def chance_between(self, steps: int, low: float, high: float) -> float:
        """P(`low` ≤ X(n) ≤ `high`)."""
        positions, chances = self.distribution(steps)
        return min(1.0, float(chances.values[(low <= positions) & (positions <= high)].sum()))

    def paths(self, at_steps: Ints, walkers: int, rng: np.random.Generator) -> Ints:
        """Independent walks, one to a column, seen at the ascending `at_steps`."""
        gaps = np.diff(at_steps, prepend=0)[:, None]
        ups = rng.binomial(gaps, float(self.p), (len(gaps), walkers))
        return frozen(np.cumsum(2 * ups - gaps, axis=0))

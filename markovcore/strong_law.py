"""The strong law of large numbers, for a p-coin and for uniform draws on (0, 2p).

Both have mean p. With probability 1 the mean of the first n independent draws tends to p, and its
standard deviation is σ/√n, where σ is that of one draw.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Floats, frozen
from markovcore.errors import InputError
from markovcore.evolve import check_steps

Kind = Literal["coin", "uniform"]


@dataclass(frozen=True)
class Draw:
    """A coin gives 1 (heads) with chance `p`, and otherwise 0."""

    kind: Kind
    p: float

    def __post_init__(self) -> None:
        if not 0 <= self.p <= 1:
            raise InputError(f"p is {self.p}. Give a number from 0 to 1.")

    @property
    def largest(self) -> float:
        return 1.0 if self.kind == "coin" else 2 * self.p

    def deviation(self, count: ArrayLike = 1) -> Floats:
        """The standard deviation of the mean of `count` draws."""
        p = self.p
        one = math.sqrt(p * (1 - p)) if self.kind == "coin" else p / math.sqrt(3)
        return np.asarray(one / np.sqrt(count))

    def sample(self, count: int, rng: np.random.Generator) -> Floats:
        """A longer run from the same seed begins with the shorter one."""
        check_steps(count)
        chances = rng.random(count)
        if self.kind == "coin":
            return frozen((chances < self.p).astype(np.float64))
        return frozen(chances * self.largest)


def running_means(draws: Floats) -> Floats:
    """Entry n − 1 is the mean of the first n draws."""
    return frozen(np.cumsum(draws) / np.arange(1, len(draws) + 1))

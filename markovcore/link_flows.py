"""The flow π(i)P[i, j] along each link. Unlike `reversibility.flows`, it forms no matrix."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from markovcore.chain import Bools, Chain, Ints
from markovcore.vector import ROUNDING, Numbers, Vector, is_exact, sum_by


@dataclass(frozen=True, eq=False)
class LinkFlows:
    """In fractions if the chain and the distribution both are."""

    chain: Chain
    distribution: Vector

    @cached_property
    def along(self) -> Numbers:
        """By link."""
        chain, shares = self.chain, self.distribution
        if chain.exact is None or shares.exact is None:
            return shares.values[chain.sources] * chain.probabilities
        return np.asarray(shares.numbers[chain.sources] * np.array(chain.exact, object))

    @cached_property
    def back(self) -> Numbers:
        """By link: the flow between the same two states in the other direction."""
        reverse = reverse_links(self.chain)
        return np.where(reverse >= 0, self.along[reverse], 0)

    @cached_property
    def inflow(self) -> Numbers:
        """By state, with its loop."""
        return sum_by(self.chain.targets, self.along, len(self.chain))

    @cached_property
    def outflow(self) -> Numbers:
        return sum_by(self.chain.sources, self.along, len(self.chain))

    @cached_property
    def gain(self) -> Numbers:
        """Inflow less outflow. Loops are left out, since they would swamp a tiny difference."""
        chain = self.chain
        moving = np.where(chain.sources == chain.targets, 0, self.along)
        return np.asarray(
            sum_by(chain.targets, moving, len(chain)) - sum_by(chain.sources, moving, len(chain))
        )

    @cached_property
    def matched(self) -> Bools:
        """By link: whether as much flows back."""
        return _equal(self.along, self.back)


def reverse_links(chain: Chain) -> Ints:
    """For each link, the one that goes the other way, or -1."""
    sources, targets = chain.sources.astype(np.int64), chain.targets.astype(np.int64)
    codes, wanted = sources * len(chain) + targets, targets * len(chain) + sources
    found = np.minimum(codes.searchsorted(wanted), len(codes) - 1)
    return np.where(codes[found] == wanted, found, -1)


def is_symmetric(chain: Chain) -> bool:
    """Whether P[i, j] = P[j, i] throughout."""
    reverse = reverse_links(chain)
    chances = chain.probabilities if chain.exact is None else np.array(chain.exact, object)
    return bool((reverse >= 0).all() and _equal(chances, chances[reverse]).all())


def _equal(one: Numbers, other: Numbers) -> Bools:
    if is_exact(one):
        return np.asarray(one == other, bool)
    return np.asarray(np.abs(one - other) <= ROUNDING * np.maximum(one, other))

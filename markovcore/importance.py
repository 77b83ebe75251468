"""Measures of importance beside PageRank, and the part of a large graph that matters most."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from markovcore.chain import Chain, Floats, Ints
from markovcore.pagerank import pagerank, ranking
from markovcore.vector import Vector, sum_by

_FINE_SWEEP = (*(k / 20 for k in range(19)), 0.92, 0.94, 0.96, 0.97, 0.98, 0.99, 1.0)
_COARSE_SWEEP = (0.0, 0.15, 0.3, 0.45, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95)
_MAX_FINELY_SWEPT = 3000
_SWEEP_TOLERANCE = 1e-7
_SUPPLIERS = 2


def links_in(chain: Chain) -> Floats:
    return np.bincount(chain.targets, minlength=len(chain)).astype(np.float64)


def split_votes(chain: Chain) -> Floats:
    """What each state gets if every state divides one vote among its links."""
    return sum_by(chain.targets, chain.probabilities, len(chain))


def damping_sweep(
    chain: Chain, personalize: Vector | None = None
) -> Iterator[tuple[float, Floats]]:
    """Dampings from 0 to 1 and their PageRank. On a large graph they stop short of 1."""
    inexact = replace(chain, exact=None)
    for damping in _FINE_SWEEP if len(chain) <= _MAX_FINELY_SWEPT else _COARSE_SWEEP:
        yield damping, pagerank(inexact, damping, personalize, _SWEEP_TOLERANCE).values


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Some states of a chain, as a chain of their own with the links among them."""

    chain: Chain
    states: Ints
    """Their numbers in the whole chain, ascending."""

    @classmethod
    def whole(cls, chain: Chain) -> Self:
        return cls(chain, np.arange(len(chain)))

    @classmethod
    def round_leaders(cls, chain: Chain, ranks: Floats, count: int) -> Self:
        """The `count` highest states, and those that send each of them most."""
        kept = np.zeros(len(chain), bool)
        kept[ranking(ranks, count)] = True
        inward = np.flatnonzero(kept[chain.targets])
        for leader in np.flatnonzero(kept):
            links = inward[chain.targets[inward] == leader]
            suppliers = chain.sources[links]
            flows = ranks[suppliers] * chain.probabilities[links]
            kept[suppliers[ranking(flows, _SUPPLIERS)]] = True
        states = np.flatnonzero(kept)
        links = np.flatnonzero(kept[chain.sources] & kept[chain.targets])
        sources, targets = (states.searchsorted(e[links]) for e in (chain.sources, chain.targets))
        weights = chain.probabilities[links]
        part = Chain(
            tuple(chain.states[state] for state in states),
            sources.searchsorted(np.arange(len(states) + 1)),
            targets,
            weights / sum_by(sources, weights, len(states))[sources],
            name=f"the top of {chain.name}",
        )
        return cls(part, states)

"""Changes that make a chain converge. The third such repair, teleporting, is `Walk.damping`."""

from dataclasses import replace
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from markovcore.chain import Chain
from markovcore.errors import TooLargeError
from markovcore.graph import Graph
from markovcore.limits import MAX_LINKS
from markovcore.vector import is_exact


def lazy(chain: Chain, dead_ends: Literal["teleport", "absorb"] = "teleport") -> Chain:
    """(I + P)/2, which keeps every stationary distribution and removes every period.

    A dead end must wait half the time too, so its row is written out by the rule `dead_ends`.
    """
    graph, one = _links(chain)
    states, stuck = np.arange(len(chain)), np.flatnonzero(chain.dead_ends)
    if dead_ends == "absorb":
        graph = graph.plus(stuck, stuck, one)
    elif len(stuck) * len(chain) <= MAX_LINKS:
        sources, targets = np.repeat(stuck, len(chain)), np.tile(states, len(stuck))
        graph = graph.plus(sources, targets, one / len(chain))
    else:
        raise TooLargeError(
            f"{chain.name} has {len(stuck):,} dead ends, too many to make lazy. Teleport instead."
        )
    graph = graph.plus(states, states, one)
    halved = replace(graph, weights=graph.weights / 2)
    return _rebuilt(chain, halved, name=f"lazy {chain.name}")


def with_hub(chain: Chain, name: str = "hub") -> Chain:
    """The chain with one last state that is linked both ways with every other.

    A state with k links gives the hub 1/(k + 1), as one more equally likely link would.
    """
    graph, one = _links(chain)
    n, states = len(chain), np.arange(len(chain))
    degrees = np.diff(chain.offsets).astype(graph.weights.dtype)
    to_hub = one / (degrees + 1)
    kept = graph.weights * (degrees * to_hub)[graph.sources]
    graph = (
        replace(graph, size=n + 1, weights=kept).plus(states, n, to_hub).plus(n, states, one / n)
    )
    while name in chain.states:
        name += "′"
    return _rebuilt(
        chain, graph, states=(*chain.states, name), name=f"{chain.name} with a hub", positions={}
    )


def _links(chain: Chain) -> tuple[Graph, Any]:
    """The chain's links, and the number 1 in the same arithmetic as their weights."""
    if chain.exact is None:
        return Graph(len(chain), chain.sources, chain.targets, chain.probabilities), 1.0
    weights = np.array(chain.exact, dtype=object)
    return Graph(len(chain), chain.sources, chain.targets, weights), Fraction(1)


def _rebuilt(chain: Chain, graph: Graph, **details: Any) -> Chain:
    graph = graph.merged()
    return replace(
        chain,
        offsets=np.searchsorted(graph.sources, np.arange(graph.size + 1)),
        targets=graph.targets,
        probabilities=graph.weights.astype(np.float64),
        exact=tuple(graph.weights) if is_exact(graph.weights) else None,
        typed=None,
        **details,
    )

"""Absorption probabilities, and mean times to absorption, to a target and back to the start.

With Q the moves among states where the walk goes on, each is a total of rewards r collected on
the way, x = r + Qx: a reward of 1 per step gives a time, and the chance of stepping straight into
a class gives the chance of ending there. A mean time is infinite unless arrival is certain.
"""

from collections.abc import Sequence

import numpy as np

from markovcore.chain import Bools
from markovcore.errors import TooLargeError
from markovcore.graph import Graph, can_reach
from markovcore.longrun import class_shares, recurrent_of_nodes
from markovcore.solve import accumulate
from markovcore.structure import structure
from markovcore.vector import Vector, is_exact, sum_by
from markovcore.walk import Walk, is_quick, per_walk

MAX_ABSORPTION_CELLS = 5_000_000
MAX_PAIRWISE_STATES = 250


@per_walk
def absorption_probabilities(walk: Walk) -> tuple[Vector, ...]:
    """For each recurrent class, the chance of ending in it from every state."""
    graph, count = walk.graph, len(structure(walk).recurrent)
    if count == 1 and not walk.leaks:
        return (Vector.of(np.ones(len(walk), dtype=graph.weights.dtype)),)
    if count * len(walk) > MAX_ABSORPTION_CELLS:
        raise TooLargeError(
            f"{walk.chain.name} has {len(walk):,} states and {count:,} recurrent classes, too "
            f"many for a table of absorption probabilities. The limit is {MAX_ABSORPTION_CELLS:,} "
            "entries."
        )
    home, passing = recurrent_of_nodes(walk), _passing(walk)
    chances = (home[:, None] == np.arange(count)).astype(int).astype(graph.weights.dtype)
    if count and passing.any():
        entering = graph.only(passing[graph.sources] & (home[graph.targets] >= 0))
        cells = entering.sources.astype(np.int64) * count + home[entering.targets]
        direct = sum_by(cells, entering.weights, chances.size).reshape(chances.shape)
        totals = accumulate(graph.leaving(np.flatnonzero(passing)), direct[passing])
        if not is_exact(totals):
            # A chance of 1 − 1e-19 rounds to 1, but only a certainty may read as one.
            certain = np.count_nonzero(totals, axis=1, keepdims=True) == 1
            pinned = np.where(certain & (not walk.leaks), np.sign(totals), totals)
            totals = np.minimum(pinned, np.where(certain, 1, np.nextafter(1, 0)))
        chances[passing] = totals
    return tuple(Vector.of(column) for column in chances[: len(walk)].T)


@per_walk
def absorption_times(walk: Walk) -> Vector:
    """From every state, the mean number of steps until a recurrent class (or a leak)."""
    passing = _passing(walk)
    return _mean_steps(walk, walk.graph, passing, arrived=~passing)


def hitting_times(walk: Walk, target: int | Sequence[int]) -> Vector:
    """From every state, the mean number of steps to `target`, or to the first of several."""
    return _hitting_times(walk, walk.graph, target)


@per_walk
def all_hitting_times(walk: Walk) -> tuple[Vector, ...]:
    """The hitting times of each state in turn: [target][start]."""
    walk.require_at_most(MAX_PAIRWISE_STATES, "hitting times between all pairs")
    exact = is_exact(walk.graph.weights) and is_quick(walk.graph, solves=len(walk))
    graph = walk.graph if exact else walk.float_graph
    return tuple(_hitting_times(walk, graph, target) for target in range(len(walk)))


@per_walk
def return_times(walk: Walk) -> Vector:
    """Each state's mean time to come back: 1/π if it is recurrent (Kac), or else infinite."""
    shares = class_shares(walk).numbers
    times = np.full_like(shares, np.inf)
    with np.errstate(over="ignore"):
        times[shares > 0] = 1 / shares[shares > 0]
    return Vector.of(times)


def _passing(walk: Walk) -> Bools:
    """The nodes of the walk's graph that are left for good, sooner or later."""
    graph = walk.float_graph
    has_links = np.bincount(graph.sources, minlength=graph.size) > 0
    return has_links & (recurrent_of_nodes(walk) < 0)


def _hitting_times(walk: Walk, graph: Graph, target: int | Sequence[int]) -> Vector:
    arrived = np.zeros(graph.size, dtype=bool)
    arrived[: len(walk)][np.asarray(target)] = True
    stopped = graph.only(~arrived[graph.sources])
    may_miss = ~can_reach(stopped, arrived)
    may_miss = can_reach(stopped, may_miss)
    return _mean_steps(walk, graph, ~may_miss & ~arrived, arrived)


def _mean_steps(walk: Walk, graph: Graph, on_the_way: Bools, arrived: Bools) -> Vector:
    steps = np.full(graph.size, np.inf, dtype=graph.weights.dtype)
    steps[arrived] = 0
    if len(nodes := np.flatnonzero(on_the_way)):
        steps[nodes] = accumulate(graph.leaving(nodes), (nodes != walk.hub).astype(int))
    return Vector.of(steps[: len(walk)])

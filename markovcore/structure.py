"""Communicating classes, recurrence and periods.

Two states communicate if each can reach the other. A class is recurrent if nothing leaves it.
Its period d is the greatest common divisor of its cycles' lengths; its states then fall into d
cyclic classes (phases), and every move inside the class goes from phase k to phase k + 1 mod d.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from markovcore.chain import Bools, Ints, frozen
from markovcore.graph import Graph, depths, members_by_label, strong_components
from markovcore.walk import Walk, per_walk

MAX_POWER_STATES = 2000


@dataclass(frozen=True, eq=False, slots=True)
class StateClass:
    states: Ints
    recurrent: bool
    period: int | None
    """None for a single state that lies on no cycle."""


@dataclass(frozen=True, eq=False)
class Structure:
    classes: tuple[StateClass, ...]
    """In the order of their first states."""
    class_of: Ints
    phase: Ints
    """Each state's cyclic class. The first state of a class has phase 0."""

    @cached_property
    def recurrent(self) -> tuple[StateClass, ...]:
        return tuple(group for group in self.classes if group.recurrent)

    @cached_property
    def recurrent_of(self) -> Ints:
        """Each state's index into `recurrent`, or -1 if it is transient."""
        closed = np.array([group.recurrent for group in self.classes])
        return frozen(np.where(closed, np.cumsum(closed) - 1, -1)[self.class_of])

    @cached_property
    def transient(self) -> Bools:
        return frozen(self.recurrent_of < 0)

    @property
    def irreducible(self) -> bool:
        return len(self.classes) == 1

    @property
    def forgets_start(self) -> bool:
        """Whether π(n) has one limit for all starts: a single recurrent class, of period 1."""
        return len(self.recurrent) == 1 and self.recurrent[0].period == 1

    @property
    def regular(self) -> bool:
        """Whether some power of the matrix is all positive."""
        return self.irreducible and self.forgets_start


@per_walk
def structure(walk: Walk) -> Structure:
    graph, n = walk.float_graph, len(walk)
    node_class = _classes_of_nodes(graph)
    class_of = node_class[:n]
    internal = node_class[graph.sources] == node_class[graph.targets]
    closed = np.ones(graph.size, dtype=bool)
    closed[node_class[graph.sources[~internal]]] = False

    members = members_by_label(class_of)
    periods, depth = _periods(walk, node_class, internal)
    first_states = np.array([states[0] for states in members])
    phase = (depth[:n] - depth[first_states][class_of]) % np.maximum(periods[class_of], 1)
    classes = (
        StateClass(states, recurrent, period or None)
        for states, recurrent, period in zip(
            members, closed.tolist(), periods.tolist(), strict=False
        )
    )
    return Structure(tuple(classes), frozen(class_of), frozen(phase))


@per_walk
def first_positive_power(walk: Walk) -> int | None:
    """The least n ≥ 1 for which every entry of Pⁿ is positive, or None if there is none."""
    if not structure(walk).regular:
        return None
    walk.require_at_most(MAX_POWER_STATES, "its first all-positive power")
    # Only signs are multiplied, since true powers of tiny entries would round to zero.
    squares = [(walk.dense() > 0).astype(np.float32)]
    while not squares[-1].all():
        squares.append(np.sign(squares[-1] @ squares[-1]))
    power, signs = 0, np.eye(len(walk), dtype=np.float32)
    for bit in reversed(range(len(squares) - 1)):
        if not (higher := np.sign(signs @ squares[bit])).all():
            power, signs = power + 2**bit, higher
    return power + 1


def _classes_of_nodes(graph: Graph) -> Ints:
    """Components numbered by their first nodes, so that those without a state come last."""
    _, first, component = np.unique(
        strong_components(graph), return_index=True, return_inverse=True
    )
    return np.argsort(np.argsort(first)).astype(np.int32)[component]


def _periods(walk: Walk, node_class: Ints, internal: Bools) -> tuple[Ints, Ints]:
    """Each class's period (0 without a cycle), and each node's phase up to a constant.

    The period is the gcd of the amounts by which links disagree with the depths in a spanning
    tree (Jarvis and Shier, "Graph-theoretic analysis of finite Markov chains").
    """
    graph = walk.float_graph
    periods = np.zeros(graph.size, dtype=np.int32)

    def measure(sources: Ints, targets: Ints) -> Ints:
        durations = (sources != walk.hub).astype(np.int32)
        depth = depths(Graph(graph.size, sources, targets, durations))
        np.gcd.at(periods, node_class[sources], depth[sources] + durations - depth[targets])
        return depth

    # A couple of links per state are usually enough to prove a class aperiodic.
    stride = len(internal) // (2 * graph.size) + 1
    sample = np.flatnonzero(internal[::stride]) * stride
    measure(graph.sources[sample], graph.targets[sample])
    undecided = internal & (periods != 1)[node_class][graph.sources]
    return periods, measure(graph.sources[undecided], graph.targets[undecided])

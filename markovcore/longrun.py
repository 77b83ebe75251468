"""Stationary distributions, and what becomes of π(n) from a given start.

Each recurrent class has one stationary distribution, π = πP. The average of π(0) to π(n) tends
to the mixture of those, weighted by the chance of ending in each class. π(n) itself approaches
a cycle: in a class of period d, the mass on each phase moves on to the next for ever, and so
π(n) converges only if every class ends up with equal mass on all its phases.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from markovcore.chain import Floats, Ints, frozen
from markovcore.errors import InputError, TooLargeError
from markovcore.evolve import first_step_when, total_variation
from markovcore.graph import Graph, can_reach
from markovcore.limits import MAX_STEPS, MAX_TABLE_CELLS
from markovcore.solve import balance
from markovcore.structure import Structure, structure
from markovcore.vector import (
    MAX_EXACT_STATES,
    ROUNDING,
    Numbers,
    Vector,
    floats_of,
    fractions_of,
    is_exact,
    sum_by,
)
from markovcore.walk import Walk, per_walk


@dataclass(frozen=True, eq=False)
class LongRun:
    average: Vector
    """The Cesàro limit of π(n): the expected long-run fraction of time in each state."""
    weights: Vector
    """The chance of ending in each recurrent class."""
    period: int
    """The eventual period of π(n), which may be less than that of a class it enters."""
    _rotations: tuple[tuple[Ints, Ints, Floats], ...] = field(repr=False)
    """Per oscillating class: its states, their phases, and each phase's multiple of the average."""

    @property
    def converges(self) -> bool:
        return self.period == 1

    def at(self, step: int) -> Floats:
        """The point of the limiting cycle that π(`step`) is compared with."""
        p = self.average.values.copy()
        for states, phases, multiples in self._rotations:
            p[states] *= multiples[(phases - step) % len(multiples)]
        return frozen(p)


@per_walk
def stationary(walk: Walk) -> tuple[Vector, ...]:
    """The stationary distribution of each recurrent class, over all states."""
    shape = structure(walk)
    if len(shape.recurrent) > 1 and len(shape.recurrent) * len(walk) > MAX_TABLE_CELLS:
        raise TooLargeError(
            f"{walk.chain.name} has {len(shape.recurrent):,} recurrent classes, too many to give "
            "each a stationary distribution. Use a damping below 1 to join them."
        )
    shares = class_shares(walk).numbers
    return tuple(
        Vector.of(np.where(shape.recurrent_of == index, shares, 0))
        for index in range(len(shape.recurrent))
    )


@per_walk
def class_shares(walk: Walk) -> Vector:
    """All the stationary distributions in one vector: each state's share of its own class."""
    graph, shape = walk.graph, structure(walk)
    shares = np.where(shape.transient, 0, 1).astype(graph.weights.dtype)
    parts = graph.closed_parts(recurrent_of_nodes(walk))
    for index, part in parts.items():
        states = shape.recurrent[index].states
        mass = balance(part)[: len(states)]
        shares[states] = mass / mass.sum()
    return Vector.of(shares)


def recurrent_of_nodes(walk: Walk) -> Ints:
    """For each node of the walk's graph, its index among the recurrent classes, or -1."""
    graph = walk.float_graph
    home = np.append(structure(walk).recurrent_of, [-1, -1])
    home[walk.hub] = home[graph.sources[graph.targets == walk.hub]].max(initial=-1)
    return home


@per_walk
def long_run(walk: Walk, start: Floats | Vector) -> LongRun:
    shape, p = structure(walk), walk.checked(start)
    if is_exact(walk.graph.weights) and (fractions := fractions_of(start)) is not None:
        p = fractions
    closed = ~shape.transient
    if len(shape.recurrent) == 1 and not walk.leaks:
        weights = np.ones(1, dtype=p.dtype)
    else:
        entered = _entries(walk, p, 1)[0]
        weights = sum_by(shape.recurrent_of[closed], entered[closed], len(shape.recurrent))
    average = np.zeros_like(p)
    average[closed] = class_shares(walk).numbers[closed] * weights[shape.recurrent_of[closed]]
    rotations = _rotations(walk, shape, p, weights)
    period = math.lcm(*(len(multiples) for _, _, multiples in rotations))
    return LongRun(Vector.of(average), Vector.of(weights), period, rotations)


@per_walk
def settling_step(
    walk: Walk, start: Floats | Vector, epsilon: float = 0.01, limit: int = MAX_STEPS
) -> int | None:
    """The first step within `epsilon`, in total variation, of the limit or the limiting cycle.

    None if that is after step `limit`.
    """
    reach, outcome = tolerance(epsilon), long_run(walk, start)
    return first_step_when(
        walk, floats_of(start), lambda p, n: bool(total_variation(p, outcome.at(n)) <= reach), limit
    )


def tolerance(epsilon: float) -> float:
    """`epsilon`, widened so that a distance of exactly `epsilon` passes in spite of rounding."""
    if not 1e-12 <= epsilon < 1:
        raise InputError(f"Epsilon is {epsilon}. Give a number from 1e-12 to below 1, like 0.01.")
    return epsilon * (1 + ROUNDING)


def _rotations(
    walk: Walk, shape: Structure, start: Numbers, weights: Numbers
) -> tuple[tuple[Ints, Ints, Floats], ...]:
    rotations = []
    entries: dict[int, Numbers] = {}
    for group, weight in zip(shape.recurrent, weights, strict=True):
        if (period := group.period or 1) == 1 or not weight:
            continue
        if period not in entries:
            entries[period] = _entries(walk, start, period)
        entered = entries[period][:, group.states]
        phases = shape.phase[group.states]
        # Mass that enters phase k at time t moves in step with mass on phase k − t at time 0.
        aligned = (phases - np.arange(len(entered))[:, None]) % period
        mass = _shortest_repeat(sum_by(aligned.ravel(), entered.ravel(), period))
        if len(mass) > 1:
            rotations.append((group.states, phases, (mass * len(mass) / mass.sum()).astype(float)))
    return tuple(rotations)


def _shortest_repeat(cycle: Numbers) -> Numbers:
    slack = 0 if is_exact(cycle) else ROUNDING * cycle.max()
    lengths = (length for length in range(1, len(cycle) + 1) if len(cycle) % length == 0)
    return next(cycle[:k] for k in lengths if np.abs(cycle - np.roll(cycle, k)).max() <= slack)


def _entries(walk: Walk, start: Numbers, period: int) -> Numbers:
    """The chance that the first recurrent state is j, reached at a time t mod `period`: [t, j].

    Rows that would be all zero may be left off the end.
    """
    n, passing = len(walk), recurrent_of_nodes(walk) < 0
    origins = np.flatnonzero(passing[:n] & (start > 0))
    if not len(origins):
        return start[None, :]
    passing[walk.void] = False
    if np.count_nonzero(passing) * period > 2 * MAX_EXACT_STATES:
        start = start.astype(np.float64)
    graph = walk.graph if is_exact(start) else walk.float_graph
    timed = _with_clock(walk, graph.only(passing[graph.sources]), period)
    supply = np.zeros(timed.size, dtype=start.dtype)
    supply[origins] = start[origins]
    entered = _exits(timed, np.tile(passing, period), supply).reshape(period, -1)[:, :n]
    entered[0] += np.where(passing[:n], 0, start)
    return entered


def _with_clock(walk: Walk, graph: Graph, period: int) -> Graph:
    """The graph on pairs (time mod `period`, node)."""
    if period == 1:
        return graph
    if period * max(graph.size, len(graph.sources)) > MAX_TABLE_CELLS:
        raise TooLargeError(
            f"{walk.chain.name} is too large to follow into a class of period {period:,}. "
            "Start from a recurrent state, or use a damping below 1."
        )
    now = np.arange(period)[:, None]
    then = (now + (graph.sources != walk.hub)) % period
    return Graph(
        graph.size * period,
        (now * graph.size + graph.sources).ravel(),
        (then * graph.size + graph.targets).ravel(),
        np.tile(graph.weights, period),
    )


def _exits(graph: Graph, passing: Numbers, supply: Numbers) -> Numbers:
    """How much of `supply` ends on each node, when only the `passing` nodes have links."""
    # If all that leaves is supplied again, the stationary mass is in proportion to the visits.
    visited = np.flatnonzero(passing & can_reach(graph.backwards(), supply > 0))
    origins = np.flatnonzero(supply[visited])
    loop = graph.leaving(visited).plus(
        len(visited), origins, supply[visited[origins]] / supply.sum()
    )
    visits = np.zeros_like(supply)
    visits[visited] = balance(loop)[:-1]
    leaving = graph.only(~passing[graph.targets])
    flow = sum_by(leaving.targets, visits[leaving.sources] * leaving.weights, graph.size)
    return np.asarray(flow / flow.sum() * supply.sum())

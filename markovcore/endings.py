"""Walks that stop: on entering a closed class, or on first reaching a target.

Making each ending a closed class of its own turns both into questions about absorption. With a
target there are at most two endings: the target, and the states from which it cannot be reached.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from markovcore.chain import Bools, Chain, Floats, Ints, frozen
from markovcore.evolve import distributions
from markovcore.graph import can_reach
from markovcore.passage import absorption_probabilities, absorption_times, hitting_times
from markovcore.simulate import crowd
from markovcore.solve import accumulate
from markovcore.structure import structure
from markovcore.vector import Vector
from markovcore.walk import Walk

_STEPS_AT_A_TIME = 32


@dataclass(frozen=True, eq=False)
class Endings:
    walk: Walk
    """Its recurrent classes are the endings. Dead ends absorb."""
    goal: int | None = None
    """Which ending is the target, if there is one."""

    @classmethod
    def of(cls, chain: Chain, targets: Sequence[int] = ()) -> "Endings":
        walk = Walk(chain, dead_ends="absorb")
        if not targets:
            return cls(walk)
        wanted = np.isin(np.arange(walk.float_graph.size), targets)
        lost = ~can_reach(walk.float_graph, wanted)[: len(chain)]
        stopped = Walk(_closed_off(chain, wanted[: len(chain)], lost), dead_ends="absorb")
        return cls(stopped, int(structure(stopped).recurrent_of[targets[0]]))

    @property
    def groups(self) -> list[Ints]:
        return [group.states for group in structure(self.walk).recurrent]

    @property
    def ending_of(self) -> Ints:
        """Each state's index into `groups`, or -1 if the walk goes on from there."""
        return structure(self.walk).recurrent_of

    @cached_property
    def timed(self) -> Bools:
        """The states at which a stop counts as an arrival: the target, or else every ending."""
        return frozen(self.ending_of >= 0 if self.goal is None else self.ending_of == self.goal)

    @property
    def chances(self) -> tuple[Vector, ...]:
        """For each ending, its chance from every state."""
        return absorption_probabilities(self.walk)

    @cached_property
    def times(self) -> Vector:
        """From every state, the mean number of steps until it arrives; infinite if it may not."""
        if self.goal is None:
            return absorption_times(self.walk)
        return hitting_times(self.walk, self.groups[self.goal].tolist())

    @cached_property
    def may_miss(self) -> Bools:
        """The states from which a walk can stop without arriving."""
        graph, lost = self.walk.float_graph, np.flatnonzero((self.ending_of >= 0) & ~self.timed)
        return frozen(can_reach(graph, np.isin(np.arange(graph.size), lost))[: len(self.walk)])

    def chances_from(self, start: Vector) -> Vector:
        return Vector.of(np.array([_mean(chances, start) for chances in self.chances]))

    def arrival_time(self, start: Vector) -> Vector:
        """One number: the mean number of steps taken by the walkers that do arrive."""
        if self.goal is None or len(self.groups) == 1:
            return Vector.of(np.array([_mean(self.times, start)]))
        # A step counts only if the walk goes on to arrive, so its reward is the chance of that.
        chances, passing = self.chances[self.goal], np.flatnonzero(self.ending_of < 0)
        totals = np.zeros_like(chances.numbers)
        totals[passing] = accumulate(self.walk.graph.leaving(passing), chances.numbers[passing])
        return Vector.of(np.array([_mean(Vector.of(totals), start) / _mean(chances, start)]))

    def arrived_by(self, start: Vector, steps: Sequence[int]) -> Floats:
        """The chance of having arrived by each of the ascending `steps`."""
        return frozen(distributions(self.walk, start, steps)[:, self.timed].sum(axis=1))

    def release(
        self, starts: Ints, rng: np.random.Generator, most_steps: int, most_moves: int
    ) -> "Journeys":
        """Follow a walker from each of `starts` until all have stopped, or a limit is reached."""
        here, stops = np.array(starts), self.ending_of >= 0
        times = np.where(stops[here], 0, np.inf)
        legs: list[tuple[Ints, Ints]] = []
        step = moves = 0
        while len(out := np.flatnonzero(np.isinf(times))) and step < most_steps:
            length = min(_STEPS_AT_A_TIME, most_steps - step)
            if legs and moves + length * len(out) > most_moves:
                break
            states = crowd(self.walk, here[out], length, rng).states
            stopped = stops[states]
            done = stopped[-1]
            taken = np.where(done, stopped.argmax(axis=0), length)
            here[out] = states[taken, np.arange(len(out))]
            times[out[done]] = step + taken[done]
            legs.append((out.astype(np.int32), states))
            step, moves = step + length, moves + length * len(out)
        return Journeys(frozen(times), frozen(here), int(min(times.max(), step)), tuple(legs))


@dataclass(frozen=True, eq=False)
class Journeys:
    times: Floats
    """The step at which each walker stopped; infinite if it was still walking."""
    last_states: Ints
    steps: int
    """How long they were followed."""
    _legs: tuple[tuple[Ints, Ints], ...]
    """For each stretch of steps, the walkers that set out on it and their states."""

    def at(self, step: int) -> Ints:
        """Everybody's state. A walker that has stopped stays where it did."""
        states = self.last_states.copy()
        if step < self.steps:
            leg, row = divmod(step, _STEPS_AT_A_TIME)
            walkers, rows = self._legs[leg]
            walking = self.times[walkers] > step
            states[walkers[walking]] = rows[row, walking]
        return states


def _mean(values: Vector, start: Vector) -> Fraction | float:
    possible = start.values > 0
    exact = values.exact is not None and start.exact is not None
    weights, numbers = (v.numbers if exact else v.values for v in (start, values))
    total: Fraction | float = (weights[possible] * numbers[possible]).sum()
    return total


def _closed_off(chain: Chain, *groups: Bools) -> Chain:
    """`chain` with each group's links replaced by a cycle, which makes it one closed class."""
    kept = np.flatnonzero(~np.any(groups, axis=0)[chain.sources])
    cycles = [np.flatnonzero(group) for group in groups]
    sources = np.concatenate([chain.sources[kept], *cycles])
    targets = np.concatenate([chain.targets[kept], *(np.roll(cycle, 1) for cycle in cycles)])
    order = np.argsort(sources, kind="stable")
    # The new links take their probability from a 1 put after the old ones.
    links = np.append(kept, np.full(len(sources) - len(kept), -1))[order]
    exact = chain.exact and (*chain.exact, Fraction(1))
    return replace(
        chain,
        offsets=np.searchsorted(sources[order], np.arange(len(chain) + 1)),
        targets=targets[order],
        probabilities=np.append(chain.probabilities, 1.0)[links],
        exact=tuple(exact[link] for link in links) if exact else None,
        typed=None,
    )

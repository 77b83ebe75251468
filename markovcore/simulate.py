"""Random trajectories, drawn by inverting each state's cumulative distribution.

State i owns the integers from i·2⁴⁰ up to (i + 1)·2⁴⁰, shared among its moves in proportion to
their probabilities. One sorted array of boundaries thus serves every state, and a move is a
search in it for the state's first integer plus a random ticket.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from markovcore.chain import Bools, Floats, Ints, frozen
from markovcore.errors import InputError
from markovcore.evolve import check_steps
from markovcore.limits import MAX_WALKER_STEPS, MAX_WALKERS
from markovcore.walk import Walk, per_walk

_TICKET_BITS = 40
_TICKETS = 1 << _TICKET_BITS


@dataclass(frozen=True, eq=False)
class Trajectory:
    states: Ints
    """X(0) to X(steps); for a crowd, a column per walker."""
    teleported: Bools
    """Whether the move from step k to k + 1 was a jump. It has one row fewer than `states`."""


def trajectory(walk: Walk, start: int, steps: int, rng: np.random.Generator) -> Trajectory:
    _check(walk, np.array([start]), steps)
    table, hub = _moves(walk), walk.hub
    # Memory views yield plain ints, without the cost of turning a huge array into a list.
    bounds, targets, offsets = table.bounds.data, table.targets.data, table.offsets.data
    # Two tickets a step, so that a longer run from the same seed begins with the shorter one.
    tickets = iter(_tickets(rng, 2 * steps).data)
    state, states, jumps = int(start), [int(start)], []
    for ticket, spare in zip(tickets, tickets, strict=True):
        key = state << _TICKET_BITS | ticket
        state = targets[bisect_right(bounds, key, offsets[state], offsets[state + 1])]
        if state == hub:
            jumps.append(len(states) - 1)
            state = targets[bisect_right(bounds, hub << _TICKET_BITS | spare, offsets[hub])]
        states.append(state)
    teleported = np.zeros(steps, dtype=bool)
    teleported[jumps] = True
    return Trajectory(frozen(np.array(states)), frozen(teleported))


def crowd(walk: Walk, starts: Ints, steps: int, rng: np.random.Generator) -> Trajectory:
    """Independent walkers, one from each of `starts`."""
    here = np.asarray(starts, dtype=np.int64)
    _check(walk, here, steps)
    table = _moves(walk)
    states = np.empty((steps + 1, len(here)), dtype=np.min_scalar_type(len(walk) - 1))
    teleported = np.zeros((steps, len(here)), dtype=bool)
    states[0] = here
    for step in range(steps):
        here = table.draw(here, rng)
        if len(jumping := np.flatnonzero(here == walk.hub)):
            teleported[step, jumping] = True
            here[jumping] = table.draw(here[jumping], rng)
        states[step + 1] = here
    return Trajectory(frozen(states), frozen(teleported))


def visit_fractions(states: Ints, n_states: int, at_steps: Sequence[int] | Ints) -> Floats:
    """For each n of the ascending `at_steps`, the fraction of X(0) to X(n) spent in each state."""
    ends = np.asarray(at_steps, dtype=np.int64) + 1
    lengths = np.diff(ends, prepend=0)
    if len(ends) and (ends[0] < 1 or lengths.min() < 0 or ends[-1] > len(states)):
        raise InputError(f"The steps must ascend and lie between 0 and {len(states) - 1:,}.")
    row = np.repeat(np.arange(len(ends)), lengths)
    visits = np.bincount(row * n_states + states[: len(row)], minlength=len(ends) * n_states)
    return frozen(visits.reshape(len(ends), n_states).cumsum(axis=0) / ends[:, None])


@dataclass(frozen=True, eq=False)
class _Moves:
    offsets: NDArray[np.int64]
    targets: NDArray[np.int64]
    bounds: NDArray[np.int64]
    """For each move, the first integer past its share."""

    def draw(self, states: NDArray[np.int64], rng: np.random.Generator) -> NDArray[np.int64]:
        keys = _tickets(rng, len(states))
        keys += states << _TICKET_BITS
        shift, guide = self._guide
        moves = guide.take(keys >> shift).astype(np.intp)
        # Nearly every key is at, or one past, the move that the guide points to.
        behind = np.flatnonzero(self.bounds.take(moves) <= keys)
        moves[behind] += 1
        behind = behind[self.bounds.take(moves[behind]) <= keys[behind]]
        moves[behind] = self.bounds.searchsorted(keys[behind], side="right")
        return self.targets.take(moves)

    @cached_property
    def _guide(self) -> tuple[int, Ints]:
        """The move that owns each multiple of 2^shift (Chen and Asau's guide table)."""
        nodes = len(self.offsets) - 1
        shift = _TICKET_BITS - (max(2 * len(self.bounds), 1 << 13) // nodes).bit_length()
        cells_before = -(-self.bounds >> shift)
        moves = np.arange(len(self.bounds), dtype=np.int32)
        return shift, np.repeat(moves, np.diff(cells_before, prepend=0))


@per_walk
def _moves(walk: Walk) -> _Moves:
    graph = walk.float_graph
    graph = graph.only(np.argsort(graph.sources, kind="stable"))
    offsets = np.searchsorted(graph.sources, np.arange(walk.hub + 2)).astype(np.int64)
    # Rounding down keeps every row within its own range; its last move takes what is left.
    running = np.cumsum((graph.weights * (_TICKETS - 1)).astype(np.int64))
    within = running - np.append(0, running)[offsets[graph.sources]]
    within[offsets[1:] - 1] = _TICKETS
    bounds = (graph.sources.astype(np.int64) << _TICKET_BITS) + np.minimum(within, _TICKETS)
    return _Moves(offsets, graph.targets.astype(np.int64), bounds)


def _tickets(rng: np.random.Generator, count: int) -> NDArray[np.int64]:
    return rng.integers(_TICKETS, size=count, dtype=np.int64)


def _check(walk: Walk, starts: Ints, steps: int) -> None:
    check_steps(steps)
    if not 1 <= len(starts) <= MAX_WALKERS:
        raise InputError(f"Cannot follow {len(starts):,} walkers. Use 1 to {MAX_WALKERS:,}.")
    if len(starts) * steps > MAX_WALKER_STEPS:
        raise InputError(
            f"{len(starts):,} walkers for {steps:,} steps is more than {MAX_WALKER_STEPS:,} moves. "
            "Use fewer of either."
        )
    if starts.min() < 0 or starts.max() >= len(walk):
        raise InputError(f"A walker must start on a state from 0 to {len(walk) - 1:,}.")
    if walk.leaks:
        raise InputError("A walker cannot leak away at a dead end. Use 'teleport' or 'absorb'.")

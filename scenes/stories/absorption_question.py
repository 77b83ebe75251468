"""Where the absorption scene's walkers start and stop, from what the user asked or left out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from markovcore.chain import Chain
from markovcore.endings import Endings
from markovcore.errors import InputError
from markovcore.graph import can_reach
from markovcore.longrun import class_shares
from markovcore.passage import absorption_times
from markovcore.start import parse_start
from markovcore.structure import structure
from markovcore.vector import Vector
from markovcore.walk import Walk

# A target that is visited less than this share of its even share would take too long to reach.
_RAREST = 0.1


@dataclass(frozen=True)
class Question:
    endings: Endings
    start: Vector
    notes: list[str]

    @property
    def possible(self) -> int:
        """How many endings can be reached, however small their chances."""
        return len(_reachable_endings(self.endings, self.start))


def pose(chain: Chain, target: Sequence[str], start: str | None) -> Question:
    walk, notes = Walk(chain, dead_ends="absorb"), []
    given = parse_start(start, walk, "--start")
    targets = _targets(chain, target)
    if not targets and not structure(walk).transient.any():
        targets = [_far_state(walk, given, free=start is None)]
        notes.append(
            f"{chain.name} has no transient state, so this shows the time to reach "
            f"'{chain.states[targets[0]]}'. Choose another with --target."
        )
    endings = Endings.of(chain, targets)
    passing = endings.ending_of < 0
    if not passing.any():
        raise InputError(
            f"--target: no other state of {chain.name} leads there, so there is no walk to time. "
            "Choose another target."
        )
    if not passing[given.values > 0].any():
        times = absorption_times(endings.walk).values
        slowest = chain.states[int(np.argmax(times))]
        if start is not None:
            raise InputError(
                f"--start {start}: {_why_not(endings, given)}. Try --start '{slowest}'."
            )
        given = parse_start(slowest, walk)
        notes.append(f"The walkers start on '{slowest}'. Choose another state with --start.")
    if endings.goal is not None and not endings.chances_from(given).values[endings.goal]:
        raise InputError("--target: the chance of reaching it is below 1e-308. Start nearer to it.")
    return Question(endings, given, notes)


def _targets(chain: Chain, typed: Sequence[str]) -> list[int]:
    """A state's own name wins, even if it holds a comma."""
    lists = ([text] if text in chain.states else map(str.strip, text.split(",")) for text in typed)
    try:
        return sorted({chain.index(name) for names in lists for name in names})
    except InputError as error:
        raise InputError(f"--target: {error}") from None


def _far_state(walk: Walk, start: Vector, free: bool) -> int:
    """A seldom visited state in the start's class or, if that is `free` to change, in any."""
    class_of = structure(walk).class_of
    sizes, origin = np.bincount(class_of)[class_of], int(np.argmax(start.values))
    if free and sizes[origin] == 1:
        origin = int(np.argmax(sizes))
    others = np.flatnonzero((class_of == class_of[origin]) & (np.arange(len(walk)) != origin))
    if not len(others):
        raise InputError(
            f"A walker on '{walk.chain.states[origin]}' never moves, so there is no absorption to "
            "show and no --target to reach. Try a chain such as ruin:10."
        )
    shares = class_shares(walk).values[others].round(12)
    usable = shares >= min(_RAREST / sizes[origin], shares.max())
    rarest = others[shares == shares[usable].min()]
    return int(rarest[len(rarest) // 2])


def _why_not(endings: Endings, start: Vector) -> str:
    if endings.goal is None:
        return "the walkers would be in a closed class already, unless you give a --target there"
    if endings.timed[start.values > 0].all():
        return "that is the --target, so its hitting time is 0"
    return "the --target cannot be reached from there"


def _reachable_endings(endings: Endings, start: Vector) -> set[int]:
    graph = endings.walk.float_graph
    origins = np.isin(np.arange(graph.size), np.flatnonzero(start.values))
    reached = can_reach(graph.backwards(), origins)[: len(start)]
    return set(endings.ending_of[reached].tolist()) - {-1}

"""Choosing a start that shows what a chain does, and naming it."""

import numpy as np

from markovcore.longrun import long_run
from markovcore.start import parse_start
from markovcore.structure import structure
from markovcore.vector import Vector
from markovcore.walk import Walk
from markovreel.scenes.style.cast import Cast

DEAD_ENDS_KEEP = "A state with no arrow out keeps whatever reaches it."


def start_at(walk: Walk, state: int) -> Vector:
    return parse_start(walk.chain.states[state], walk)


def telling_start(walk: Walk) -> Vector:
    """The chain's own start, unless that would hide an oscillation that another start shows."""
    usual = parse_start(None, walk)
    periodic = [group for group in structure(walk).recurrent if group.period != 1]
    if periodic and long_run(walk, usual).converges:
        return start_at(walk, int(periodic[0].states[0]))
    return usual


def start_named(cast: Cast, start: Vector) -> str:
    """What follows "from"."""
    states = np.flatnonzero(start.values)
    if len(states) == 1:
        return cast.mention(states[0])
    uniform = len(states) == len(cast) and not np.ptp(start.values)
    return "a uniform start" if uniform else "the given start"

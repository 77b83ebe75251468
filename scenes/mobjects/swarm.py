"""Many walkers on a diagram: packed into the nodes, or streaming along the arrows."""

from functools import lru_cache
from typing import Self

import numpy as np

from markovcore.chain import Bools, Floats, Ints
from markovreel.scenes.layout.curves import polar
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.ink import Dots
from markovreel.scenes.style.colors import Color

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_STAGGER = 0.42
_LANE = 6
_LEAST_ROOM, _WIDEST_SPILL, _SPILLED_INK = 14, 36, 95


class Swarm(Dots):
    def __init__(self, color: Color, diagram: Diagram, states: Ints, capacity: int) -> None:
        """`states` has a row for each step shown and a column for each walker.

        A node holds `capacity` walkers with space between them, and more only by squeezing.
        """
        self._diagram, self._states, self._capacity = diagram, states, max(capacity, 1)
        count = states.shape[1]
        room = float(np.median(diagram.half_sizes.min(axis=1))) - 6
        radius = float(np.clip(0.72 * room / self._capacity**0.5, 1.2, 9))
        self.spills = room < _LEAST_ROOM
        """The nodes are too small to hold a crowd that can be seen, so it gathers over them."""
        if self.spills:
            radius = float(np.clip(_SPILLED_INK / count**0.5, 1.2, 5))
        self._spill = float(np.clip(3 * (room + 6), 16, _WIDEST_SPILL))
        super().__init__(color, radius)
        ranks = np.arange(count)
        self._spiral = polar(ranks * _GOLDEN_ANGLE, np.sqrt(ranks + 0.5))
        # Evenly spread but unrelated to a walker's seat, with no need for a seed.
        self._delays = _STAGGER * (ranks * 0.7548776662 % 1)
        self._lanes = polar(ranks * 2.0, _LANE * np.sqrt(ranks * 0.5698402910 % 1))
        self._seats = lru_cache(maxsize=3)(self._seat_offsets)
        self._moment: tuple[int, int, float] | None = None

    def move(
        self, before: int, after: int, progress: float, teleported: Bools | None = None
    ) -> Self:
        """Everybody, part of the way from row `before` of `states` to row `after`."""
        if (before, after, progress) == self._moment:
            return self
        self._moment = before, after, progress
        sources, targets = self._states[before], self._states[after]
        own = self._own_progress(progress)
        resting = self._diagram.centres.take(np.where(own < 1, sources, targets), axis=0)
        places = resting + np.where((own < 1)[:, None], self._seats(before), self._seats(after))
        moving = np.flatnonzero((own > 0) & (own < 1))
        if len(moving):
            t = own[moving]
            t = t * t * (3 - 2 * t)
            jumps = None if teleported is None else teleported[moving]
            on_arrow = self._diagram.along(sources[moving], targets[moving], t, teleported=jumps)
            leaving = np.clip(1 - t / 0.22, 0, 1)[:, None]
            arriving = np.clip((t - 0.78) / 0.22, 0, 1)[:, None]
            places[moving] = (
                on_arrow
                + leaving * self._seats(before).take(moving, axis=0)
                + arriving * self._seats(after).take(moving, axis=0)
                + (1 - leaving - arriving) * self._lanes.take(moving, axis=0)
            )
        return self.place(places)

    def under_way(self, before: int, after: int, progress: float) -> Bools:
        """Those who are out on an arrow to another state."""
        leaving = self._states[before] != self._states[after]
        return np.asarray(leaving & (np.abs(self._own_progress(progress) - 0.5) < 0.22))

    def _own_progress(self, progress: float) -> Floats:
        return np.asarray(np.clip((progress - self._delays) / (1 - _STAGGER), 0, 1))

    def _seat_offsets(self, row: int) -> Floats:
        """Each walker's place in a sunflower spiral, whose area is in proportion to the count."""
        states = self._states[row]
        counts = np.bincount(states, minlength=len(self._diagram.centres))
        order = np.argsort(states, kind="stable")
        ranks = np.empty(len(states), np.intp)
        ranks[order] = np.arange(len(states)) - (np.cumsum(counts) - counts)[states[order]]
        room = np.maximum(self._diagram.half_sizes.min(axis=1) - 4 - self.radius, 1)
        spacing = room / np.sqrt(np.maximum(counts, self._capacity))
        if self.spills:
            spacing = np.minimum(1.25 * self.radius, self._spill / np.sqrt(np.maximum(counts, 1)))
        return np.asarray(self._spiral[ranks] * spacing[states, None])

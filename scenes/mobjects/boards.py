"""A board's squares with a probability bar on each, bent into a ring or laid out in a row."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box, Point
from markovreel.scenes.layout.curves import (
    NOTHING,
    Curves,
    circles,
    join,
    polar,
    polygons,
    polyline,
    sample,
    segments,
)
from markovreel.scenes.layout.scale import Scale, round_up, tick_label
from markovreel.scenes.mobjects.ink import Label, Panel, Shape
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import DARK, Theme

HUB = 104
"""The radius left free in the middle of a ring."""
_TILE = 44
_DEFAULT_BOX = Box.around((0, 0), 900, 900)


class Track(Panel):
    """A subclass says where things are; heights are measured outwards from the bars' feet."""

    bar_room: float
    square_width: float
    most_ticks: int

    def __init__(self, squares: int, box: Box, theme: Theme, color: Color | None) -> None:
        super().__init__(box)
        self.squares, self._theme = squares, theme
        self._numbers = np.arange(squares, dtype=float)
        self.grid = self.put(Shape(theme.grid, width=2))
        self.add(Shape(theme.tint(theme.text, 0.1), self.tiles(range(squares))))
        self.special = self.put(Shape(theme.tint(theme.bad, 0.3)))
        self.bars = self.put(Shape(color or theme.palette[0]))
        self.marks = self.put(Shape(theme.text, width=3))
        width = theme.width_of("8" * len(str(squares - 1)), 24) + 3
        every = int(round_up(math.ceil(width / self.square_width), (1, 2, 5, 10)))
        for square in range(0, squares - every + 1 if every < squares else 1, every):
            x, y = self.points_at(square, -4 - _TILE / 2)
            self.add(Label(theme, str(square), (x, y), size=24 if self.square_width < 60 else 32))
        self._ticks = [
            self.put(Label(theme, size=26, color=theme.muted, align="right"))
            for _ in range(self.most_ticks + 1)
        ]
        self._scale_top = 0.0
        self._shown = b""
        self._feet = self._edges(np.zeros(squares))
        self._outwards = self._edges(np.ones(squares)) - self._feet
        self.set_values(np.zeros(squares), top=1)

    def points_at(self, squares: ArrayLike, heights: ArrayLike) -> Floats:
        raise NotImplementedError

    def _guide(self, height: float) -> tuple[Curves, Point]:
        """A line of the scale, and where its number goes."""
        raise NotImplementedError

    def arc(self, start: int, end: int) -> Floats:
        """A path between two squares, on the side away from the bars."""
        raise NotImplementedError

    def tiles(self, squares: ArrayLike) -> Curves:
        half = 0.5 - min(0.06, 1.5 / self.square_width) * (self.square_width > 8)
        across = np.linspace(-half, half, 2 + int(self.square_width / 30))
        places = np.asarray(squares, float)[:, None] + np.concatenate([across, across[::-1]])
        return polygons(self.points_at(places, np.repeat([-4, -4 - _TILE], len(across))))

    def set_values(
        self, values: ArrayLike, *, top: float | None = None, marks: ArrayLike | None = None
    ) -> Self:
        """`top` is the probability of a bar of full length; `marks` are levels to compare with."""
        if top is not None and top != self._scale_top:
            self._rescale(top)
        levels = np.asarray(values, float)
        aims = np.empty(0) if marks is None else np.asarray(marks, float)
        if (shown := levels.tobytes() + aims.tobytes()) != self._shown:
            self._shown = shown
            tips = self._tips(levels)
            corners = np.concatenate([self._feet, tips[:, ::-1]], axis=1)
            self.bars.draw(polygons(corners[levels > 0]))
            ends = self._tips(aims)[aims > 0] if len(aims) else None
            self.marks.draw(NOTHING if ends is None else segments(ends[:, 0], ends[:, 1]))
        return self

    def _tips(self, levels: Floats) -> Floats:
        lengths = self.bar_room * np.minimum(levels / self._scale_top, 1)
        return np.asarray(self._feet + lengths[:, None, None] * self._outwards)

    def _edges(self, heights: Floats) -> Floats:
        """Each bar's two corners. Bars keep one width, so that area is in proportion too."""
        centres = self.points_at(self._numbers, heights)
        outwards = self.points_at(self._numbers, heights + 1) - centres
        sideways = outwards[:, ::-1] * (1, -1) * min(0.42 * self.square_width, 45)
        return np.stack([centres - sideways, centres + sideways], axis=1)

    def _rescale(self, top: float) -> None:
        self._scale_top, self._shown = top, b""
        ticks = Scale(0, top).ticks(self.most_ticks)
        guides = [self._guide(self.bar_room * tick / top) for tick in ticks]
        self.grid.draw(join(*(curves for curves, _ in guides)))
        for index, label in enumerate(self._ticks):
            label.write(tick_label(ticks[index]) if index < len(ticks) else "")
            label.place(guides[min(index, len(ticks) - 1)][1])


class Ring(Track):
    """Square 0 is at the top, and the numbers go clockwise."""

    def __init__(
        self,
        squares: int = 36,
        box: Box = _DEFAULT_BOX,
        *,
        theme: Theme = DARK,
        color: Color | None = None,
    ) -> None:
        self.outer = min(box.width, box.height - 28) / 2
        self.radius = max(0.58 * self.outer, min(236, 0.68 * self.outer))
        self.bar_room = self.outer - self.radius
        self.most_ticks = max(1, min(4, int(self.bar_room / 36)))
        self.square_width = min(150, math.tau * (self.radius - 4 - _TILE / 2) / squares)
        self.centre = np.array(box.centre)
        super().__init__(squares, box, theme, color)

    def points_at(self, squares: ArrayLike, heights: ArrayLike) -> Floats:
        angles = math.pi / 2 - math.tau * np.asarray(squares) / self.squares
        return np.asarray(self.centre + polar(angles, self.radius + np.asarray(heights)))

    def _guide(self, height: float) -> tuple[Curves, Point]:
        # Each circle runs off at a tangent to the corner, where no bar can reach its number.
        x, y = self.centre + np.array([0, self.radius + height])
        end = max(self.box.left + 100, x - self.outer)
        ring = circles(self.centre, self.radius + height)
        return (join(ring, segments((x, y), (end, y))), (end - 10, y))

    def arc(self, start: int, end: int) -> Floats:
        # It follows the ring the short way, and so stays clear of the middle.
        inner, half = self.radius - 12 - _TILE, self.squares / 2
        turn = half - (half - (end - start)) % self.squares
        length = inner * math.tau * abs(turn) / self.squares
        depth = min(34 + 0.22 * length, max(30, inner - HUB))
        swing = np.linspace(0, math.pi, 41)
        places = start + turn * (1 - np.cos(swing)) / 2
        if start == end:
            places = start - np.sin(2 * swing) * 14 * self.squares / (inner * math.tau)
        return self.points_at(places, -12 - _TILE - depth * np.sin(swing))


class Row(Track):
    most_ticks = 5

    def __init__(
        self,
        squares: int = 36,
        box: Box = _DEFAULT_BOX,
        *,
        theme: Theme = DARK,
        color: Color | None = None,
    ) -> None:
        self._below = min(100, 0.18 * box.height)
        self.plot = box.inset(left=100, right=16, top=16, bottom=_TILE + 12 + self._below)
        self.bar_room, self.square_width = self.plot.height, self.plot.width / squares
        super().__init__(squares, box, theme, color)

    def points_at(self, squares: ArrayLike, heights: ArrayLike) -> Floats:
        across = self.plot.left + (np.asarray(squares) + 0.5) * self.square_width
        return np.stack(np.broadcast_arrays(across, self.plot.bottom + np.asarray(heights)), -1)

    def _guide(self, height: float) -> tuple[Curves, Point]:
        y = self.plot.bottom + height
        return polyline([(self.plot.left, y), (self.plot.right, y)]), (self.plot.left - 14, y)

    def arc(self, start: int, end: int) -> Floats:
        ends = self.points_at(np.array([start, end]), -12 - _TILE)
        depth = min(1.25 * self._below, 50 + 0.2 * abs(ends[1, 0] - ends[0, 0]))
        flare = np.array([[-30, 0], [30, 0]]) * (start == end)
        return sample(np.array([[ends[0], *(ends + flare - (0, depth)), ends[1]]]), 32)

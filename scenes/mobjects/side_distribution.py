"""A distribution drawn sideways, against the vertical axis of the chart beside it."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import arrowheads, polygons, polyline, rectangles, segments
from markovreel.scenes.layout.scale import Scale, tick_label
from markovreel.scenes.mobjects.axes import heading
from markovreel.scenes.mobjects.ink import Label, Panel, Part, Shape
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme

_MOST_TICKS = 3
_MOST_NUMBERS = 8


class SideDistribution(Panel):
    """Bars where they can be told apart, and otherwise the outline of their ends."""

    def __init__(self, theme: Theme, box: Box, beside: Box, color: Color, title: str) -> None:
        super().__init__(box)
        self.plot = plot = Box(box.left + 10, beside.bottom, box.right - 44, beside.top)
        self._theme, self._top = theme, 0.0
        self.add(heading(theme, title, box))
        self._fill, self._rim = Shape(theme.tint(color, 0.3)), Shape(color, width=3.5)
        self.bell = self.put(Part(self._fill, self._rim))
        self.bars = self.put(Shape(color))
        # Arrowheads say that the axis goes on.
        ends = np.array([plot.point(0, 0), plot.point(0, 1)])
        tips = ends + np.array([(0, -8), (0, 12)])
        self.add(Shape(theme.line, segments(*ends), width=2))
        self.add(Shape(theme.line, arrowheads(tips, [(0, -1), (0, 1)], 16)))
        self._feet = self.put(Shape(theme.line, width=2))
        self._ticks = [
            self.put(Label(theme, size=28, color=theme.muted)) for _ in range(_MOST_TICKS + 1)
        ]
        at = plot.centre[0], plot.bottom - 64
        self.add(Label(theme, "probability", at, size=28, color=theme.muted))
        self._size = 32 if plot.height > 500 else 26
        self._numbers = [Label(theme, size=self._size, align="left") for _ in range(_MOST_NUMBERS)]
        self.numbers = self.put(Part(*self._numbers))

    def rescale(self, top: float) -> Self:
        if top != self._top:
            self._top = top
            spacing = 100 if top >= 0.04 else 150
            ticks = Scale(0, top).ticks(min(_MOST_TICKS, int(self.plot.width / spacing)))
            feet = np.column_stack([self.across(np.array(ticks)), [self.plot.bottom] * len(ticks)])
            self._feet.draw(segments(feet[1:] - (0, 2), feet[1:] - (0, 10)))
            for label, tick, foot in zip(self._ticks, ticks, feet, strict=False):
                label.write(tick_label(tick)).place(foot - (0, 29))
            for label in self._ticks[len(ticks) :]:
                label.write("")
        return self

    def across(self, chances: Floats) -> Floats:
        return self.plot.left + self.plot.width * chances / self._top

    def set_bars(self, heights: Floats, chances: Floats, thickness: float) -> None:
        half = thickness / 2
        self.bars.draw(
            rectangles(self.plot.left, heights - half, self.across(chances), heights + half)
        )

    def set_bell(self, heights: Floats, chances: Floats) -> None:
        rim = np.column_stack([self.across(chances), heights])
        feet = [(self.plot.left, heights[-1]), (self.plot.left, heights[0])]
        self._fill.draw(polygons(np.vstack([rim, feet])))
        self._rim.draw(polyline(rim))

    def write(self, heights: Floats, chances: Floats, texts: Sequence[str]) -> None:
        """A number at the end of each bar, inside it if there is no room beyond."""
        ends = self.across(chances)
        for label, end, height, text in zip(self._numbers, ends, heights, texts, strict=False):
            width = label.write(text).block.width
            fits = end + 14 + width <= self.box.right
            label.place((end + 14 if fits else end - 10 - width, height))
            label.paint(self._theme.text if fits else self._theme.background)
        for label in self._numbers[len(texts) :]:
            label.write("")

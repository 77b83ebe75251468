"""The path X(n) of one walker: a row for each state, and a dot for each recent step."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from markovcore.chain import Bools, Ints
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import circles, segments
from markovreel.scenes.mobjects.axes import HEADING, heading
from markovreel.scenes.mobjects.ink import Label, Panel, Shape
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme

_TICK_ROW = 36
_LEAST_ROW = 28
_STEP_WIDTH = 20


class PathPlot(Panel):
    def __init__(
        self,
        theme: Theme,
        box: Box,
        names: Sequence[str],
        colors: Sequence[Color],
        rows: Ints,
        teleported: Bools,
    ) -> None:
        """`rows` has the walker's row at each step. Teleports leave a gap in the line."""
        super().__init__(box)
        self._rows, self._teleported = rows, teleported
        body = box.inset(top=HEADING, bottom=_TICK_ROW)
        row_height = body.height / len(names)
        size = 28 if row_height >= 38 and max(map(len, names)) < 10 else 24
        longest = min(0.32 * box.width, max(theme.width_of(name, size, True) for name in names))
        self.plot = plot = body.inset(left=longest + 28, right=12)
        self.window = min(len(rows) - 1, int(plot.width / _STEP_WIDTH))
        self._heights = plot.top - (np.arange(len(names)) + 0.5) * row_height

        ends = [[(x, y) for y in self._heights] for x in (plot.left, plot.right)]
        self.add(heading(theme, "The path X(n)", box), Shape(theme.grid, segments(*ends), width=2))
        for name, color, y in zip(names, colors, self._heights, strict=True):
            at = plot.left - 26, y
            self.add(
                Label(
                    theme, name, at, size=size, color=color, align="right", bold=True, width=longest
                )
            )
        self.line = self.put(Shape(theme.line, width=2.5))
        self.dots = [self.put(Shape(color)) for color in colors]
        self.latest = self.put(Shape(theme.accent, width=4))
        y = plot.bottom - 20
        self._first = Label(theme, at=(plot.left - 7, y), size=24, color=theme.muted, align="left")
        self._last = Label(theme, at=(box.right, y), size=24, color=theme.muted, align="right")
        axis_name = Label(theme, "step n", (plot.centre[0], y), size=24, color=theme.muted)
        self.add(self._first, self._last, axis_name.show(plot.width > 360))
        self._step = -1

    @staticmethod
    def room_for(box: Box) -> int:
        return max(1, int((box.height - HEADING - _TICK_ROW) / _LEAST_ROW))

    def advance_to(self, step: int) -> Self:
        if step == self._step:
            return self
        self._step = step
        first = max(0, step - self.window)
        rows = self._rows[first : step + 1]
        across = self.plot.left + np.arange(len(rows)) * self.plot.width / self.window
        points = np.column_stack([across, self._heights[rows]])
        linked = ~self._teleported[first:step]
        self.line.draw(segments(points[:-1][linked], points[1:][linked]))
        for row, dots in enumerate(self.dots):
            dots.draw(circles(points[rows == row], 7))
        self.latest.draw(circles(points[-1], 11))
        self._first.write(f"{first:,}")
        self._last.write(f"{first + self.window:,}")
        return self

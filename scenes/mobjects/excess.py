"""A distribution as columns against marks. What sticks out is the total-variation distance."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import rectangles, segments
from markovreel.scenes.layout.scale import Scale
from markovreel.scenes.mobjects.ink import Label, Panel, Shape
from markovreel.scenes.mobjects.ruler import Ruler
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme

_MOST_NAMED = 12


class Excess(Panel):
    def __init__(
        self, theme: Theme, box: Box, names: Sequence[str], goal: Floats, color: Color, most: int
    ) -> None:
        """With more than `most` states, neighbours share a column."""
        super().__init__(box)
        self._goal = goal
        share = -(-len(goal) // most)
        self._firsts = np.arange(0, len(goal), share)
        self.plot = plot = box.inset(left=80, top=16, bottom=42, right=6)
        self.ruler = self.put(Ruler(theme, plot, upright=True, spacing=70))
        pitch = plot.width / len(self._firsts)
        middles = plot.left + pitch * (np.arange(len(self._firsts)) + 0.5)
        half = min(0.38 * pitch, 60)
        self._sides = middles - half, middles + half
        self._overhang = min(0.12 * pitch, 10)
        self.below, self.above = self.put(Shape(color)), self.put(Shape(color))
        self.add(Shape(theme.line, segments(plot.point(0, 0), plot.point(1, 0)), width=2))
        self.marks = self.put(Shape(theme.text))

        every = 1
        if len(names) > _MOST_NAMED or pitch < 60:
            widest = min(150, max(theme.width_of(name, 26) for name in names[::share])) + 18
            every = next(k for k in (1, 2, 3, 5, 6, 10, 20, 25, 50, 100) if k * pitch >= widest)
        for first, x in zip(self._firsts[::every], middles[::every], strict=True):
            room = min(every * pitch - 8, 2 * (box.right - x), 2 * (x - box.left))
            label = Label(
                theme, names[first], (x, plot.bottom - 25), size=26, color=theme.muted, width=room
            )
            if label.block.lines[0] != "…":
                self.add(label)
        self._shown: tuple[bytes, float] | None = None

    def heights(self, rows: Floats) -> Floats:
        """For each distribution, each column's part up to the mark, and its part beyond."""
        below = np.minimum(rows, self._goal)
        return np.add.reduceat(np.stack([below, rows - below], axis=-2), self._firsts, axis=-1)

    @property
    def mark_heights(self) -> Floats:
        return np.add.reduceat(self._goal, self._firsts)

    def set_heights(self, parts: Floats, top: float) -> Self:
        """`parts` is one row of `heights`."""
        if (shown := (parts.tobytes(), top)) == self._shown:
            return self
        self._shown = shown
        self.ruler.span(Scale(0, top))
        left, right = self._sides
        lower, upper, marks = map(self.ruler.place_of, (*parts.cumsum(axis=0), self.mark_heights))
        if len(self._firsts) == len(self._goal):
            # Between steps too, the colour changes exactly at the mark, so that no band flickers.
            lower = np.minimum(upper, marks)
        self.below.draw(rectangles(left, self.plot.bottom, right, lower))
        self.above.draw(rectangles(left, lower, right, upper))
        self.marks.draw(
            rectangles(left - self._overhang, marks - 2, right + self._overhang, marks + 2)
        )
        return self

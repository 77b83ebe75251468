"""The entries of y, Qy, Q²y and so on as columns of dots, each inside the room its bound allows."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from markovcore.powers import Averaging
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import circles, rounded, segments
from markovreel.scenes.mobjects.axes import HEADING, heading
from markovreel.scenes.mobjects.ink import Label, Panel, Part, Shape
from markovreel.scenes.stories.timeline import smooth
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.numbers import decimal

_LINE = 44
_LEAST_COLUMN = 104
_NAMES = 100


class SpreadChart(Panel):
    """y lies between 0 and 1."""

    def __init__(
        self, cast: Cast, box: Box, found: Averaging, states: Sequence[int], names: Sequence[str]
    ) -> None:
        """`names` head the columns, of which as many are drawn as fit."""
        super().__init__(box)
        theme = cast.theme
        table, plot = box.inset(top=HEADING + 22, left=_NAMES).cut_bottom(3 * _LINE, gap=20)
        self.plot, count = plot, int(np.clip(plot.width / _LEAST_COLUMN, 2, len(names)))
        size = 30 if plot.width / count > 125 else 24
        self.add(heading(theme, "Spread = max − min", box))
        for level in (0, 0.5, 1):
            self.add(
                Shape(theme.grid, segments(plot.point(0, level), plot.point(1, level)), width=2)
            )
            at = plot.left - 16, plot.point(0, level)[1]
            self.add(Label(theme, f"{level:g}", at, size=26, color=theme.muted, align="right"))
        heights = [row.centre[1] for row in table.rows(1, 1, 1, gap=0)]
        colors = theme.text, theme.accent
        for text, y, color in zip(("spread", "bound"), heights[1:], colors, strict=True):
            self.add(
                Label(theme, text, (box.left, y), size=min(size, 27), color=color, align="left")
            )

        self.columns, self.dots, self.places, self.bands = [], [], [], []
        for k, column in enumerate(plot.columns(*[1] * count, gap=0)):
            vector, bound, x = found.vectors[k], float(found.bounds[k]), column.centre[0]
            low = np.clip((vector.max() + vector.min() - bound) / 2, 0, 1 - bound)
            band = Box(x, plot.point(0, low)[1], x, plot.point(0, low + bound)[1])
            self.bands.append(
                band := band.inset(left=-0.42 * column.width, right=-0.42 * column.width)
            )
            slot = Box(band.left, plot.bottom, band.right, plot.top)
            self.add(Shape(theme.surface, rounded(slot, 6)))
            part = self.put(Part(Shape(theme.tint(theme.accent, 0.1), rounded(band, 6))))
            part.add(Shape(theme.accent, rounded(band, 6), width=2))
            self.add(Label(theme, names[k], (x, heights[0]), size=size, bold=True))
            for value, y, color in zip((found.spreads[k], bound), heights[1:], colors, strict=True):
                part.add(Label(theme, decimal(float(value)), (x, y), size=size, color=color))
            self.columns.append(part)
            # Side by side, equal entries can all be seen.
            across = x + 0.76 * column.width * ((np.arange(len(states)) + 0.5) / len(states) - 0.5)
            self.places.append(
                np.column_stack([across, plot.bottom + plot.height * vector[states]])
            )
        self._radius = float(np.clip(0.4 * plot.width / count / len(states), 5, 11))
        self.dots = [[self.put(Shape(cast.color(s))) for s in states] for _ in self.columns]
        self._reached: float | None = None

    def advance_to(self, reached: float) -> Self:
        """Show columns 0 to `reached`. The dots of each set out from those of the one before."""
        if reached != self._reached:
            self._reached = reached
            for k, (column, dots) in enumerate(zip(self.columns, self.dots, strict=True)):
                come = smooth(reached - k + 1)
                column.show(smooth(2 * come - 1))
                start = self.places[max(0, k - 1)]
                for dot, centre in zip(dots, start + come * (self.places[k] - start), strict=True):
                    dot.draw(circles(centre, self._radius)).show(come > 0)
        return self

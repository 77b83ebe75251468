"""A histogram of waiting times, with the exact distribution and its mean to compare it with."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from markovcore.chain import Floats, Ints
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import dashes, polyline, rectangles, rounded
from markovreel.scenes.layout.scale import Scale, round_up
from markovreel.scenes.mobjects.axes import Axes
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme


class TimeHistogram(Axes):
    def __init__(
        self,
        theme: Theme,
        box: Box,
        edges: Ints,
        exact: Floats,
        tallest: float,
        *,
        title: str,
        colors: Sequence[Color],
    ) -> None:
        """Bin k holds the steps from `edges[k]` up to, but not including, `edges[k + 1]`."""
        width, cramped = int(edges[1] - edges[0]), box.height < 300 or box.width < 450
        super().__init__(
            theme,
            box,
            Scale(-0.5, edges[-1] - 0.5, whole=True),
            Scale(0, round_up(max(tallest, exact.max(), 0.01))),
            title=title,
            x_name="steps" if width == 1 or cramped else f"steps, in bins of {width:,}",
        )
        self._edges = self.to_points(edges - 0.5, 0)[:, 0]
        self.bars = [self.put(Shape(color)) for color in colors]
        stairs = self.to_points(np.repeat(edges - 0.5, 2)[1:-1], np.repeat(exact, 2))
        self.stairs = Shape(theme.text, polyline(stairs), width=3.5)
        self.exact = self.put(
            Part(Shape(theme.background, self.stairs.curves, width=7), self.stairs)
        )
        self._shares = np.empty(0)

    def mark_mean(self, mean: float, text: str) -> Part:
        """A dashed line at `mean`, if that is on the axis, with `text` beside its top."""
        plot, theme, mark = self.plot, self.theme, self.put(Part())
        size = 30 if theme.width_of(text, 30) < 0.7 * plot.width else 24
        label = Label(theme, text, size=size, color=theme.accent, align="left", width=plot.width)
        foot = self.to_points(mean, 0)
        if mean <= self.x.high:
            mark.add(
                Shape(theme.accent, dashes(self.to_points(mean, [0, self.y.high]), 8, 9), width=4)
            )
        left = min(foot[0] + 18, plot.right - label.block.width)
        plate = label.place((left, plot.top - 8)).box.inset(-6)
        return mark.add(Shape(theme.background, rounded(plate, 6)), label)

    def set_shares(self, shares: Floats) -> Self:
        """A row for each colour; they are stacked."""
        if not np.array_equal(shares, self._shares):
            self._shares = shares
            levels = self.to_points(0, np.cumsum([0 * shares[0], *shares], axis=0))[..., 1]
            left, right = self._edges[:-1] + 1, self._edges[1:] - 1
            for bars, filled, low, high in zip(
                self.bars, shares > 0, levels, levels[1:], strict=False
            ):
                bars.draw(rectangles(left[filled], low[filled], right[filled], high[filled]))
        return self

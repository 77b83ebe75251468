"""A histogram of waiting times, with the exact distribution and its mean to compare it with."""

from typing import Self

import numpy as np

from markovcore.chain import Floats, Ints
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import dashes, polyline, rectangles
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
        color: Color,
    ) -> None:
        """Bin k holds the steps from `edges[k]` up to, but not including, `edges[k + 1]`."""
        width = int(edges[1] - edges[0])
        super().__init__(
            theme,
            box,
            Scale(-0.5, edges[-1] - 0.5, whole=True),
            Scale(0, round_up(max(tallest, exact.max(), 0.01))),
            title=title,
            x_name="steps" if width == 1 or box.height < 300 else f"steps, in bins of {width:,}",
        )
        self._edges = self.to_points(edges - 0.5, 0)[:, 0]
        self.bars = self.put(Shape(color))
        stairs = self.to_points(np.repeat(edges - 0.5, 2)[1:-1], np.repeat(exact, 2))
        self.outline_of_exact = Shape(theme.text, polyline(stairs), width=3)
        self.exact = self.put(Part(self.outline_of_exact))
        self._shares = np.empty(0)

    def mark_mean(self, mean: float, text: str) -> Part:
        """A dashed line at `mean`, if that is on the axis, and `text` in the chart's corner."""
        plot, theme = self.plot, self.theme
        size = 30 if theme.width_of(text, 30) < 0.6 * plot.width else 24
        label = Label(theme, text, (plot.right - 8, plot.top - 22), size=size, align="right")
        around = label.box.inset(-8)
        mark = self.put(Part())
        if mean <= self.x.high:
            foot = self.to_points(mean, 0)
            if foot[0] + 24 + around.width < plot.right:
                label.place((foot[0] + 8 + around.width, label.at[1]))
            around = label.box.inset(-8)
            line = dashes([foot, (foot[0], plot.top)], 8, 9)
            mark.add(Shape(theme.accent, line, width=4))
        plate = rectangles(around.left, around.bottom, around.right, around.top)
        mark.add(Shape(theme.background, plate), label.paint(theme.accent))
        return mark

    def set_shares(self, shares: Floats) -> Self:
        if not np.array_equal(shares, self._shares):
            self._shares, filled = shares, shares > 0
            tops = self.to_points(0, shares[filled])[:, 1]
            left, right = self._edges[:-1][filled] + 1, self._edges[1:][filled] - 1
            self.bars.draw(rectangles(left, self.plot.bottom, right, tops))
        return self

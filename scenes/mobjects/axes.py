"""A chart's frame: a heading, grid lines, round ticks and the name of the x axis."""

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import segments
from markovreel.scenes.layout.scale import Scale, tick_label
from markovreel.scenes.mobjects.ink import Label, Panel, Shape
from markovreel.scenes.style.theme import Theme
from markovreel.scenes.style.typeset import SMALLEST

HEADING = 44
"""The height of a panel's heading, with the space under it."""


def heading(theme: Theme, text: str, box: Box) -> Label:
    """The line at the top left of a panel that says what it shows."""
    size = next((s for s in (30, 27) if theme.width_of(text, s) <= box.width), SMALLEST)
    return Label(theme, text, (box.left, box.top - 16), size=size, align="left", width=box.width)


class Axes(Panel):
    def __init__(
        self,
        theme: Theme,
        box: Box,
        x: Scale,
        y: Scale,
        *,
        title: str = "",
        x_name: str = "step n",
        right_room: float = 0,
    ) -> None:
        """`title` names the y axis. `right_room` is kept free beside the plot, for line labels."""
        super().__init__(box)
        self.theme, self.x, self.y = theme, x, y
        self.title = self.put(heading(theme, title, box))
        # A low chart puts the axis name in the row of ticks.
        roomy = box.height >= 300
        size = 26 if roomy else SMALLEST
        upright = box.inset(
            top=(HEADING if title else 0) + (22 if roomy else 14), bottom=74 if roomy else 38
        )
        y_ticks = y.ticks(max(1, min(5, int(upright.height / 52))))
        left = max((theme.width_of(tick_label(t), size) for t in y_ticks), default=0) + 14
        widest = max(theme.width_of(tick_label(value), size) for value in x.ticks(6) or [x.high])
        symbol = x_name if roomy else x_name.split(" ")[-1]
        beside = widest / 2 + 2 + (0 if roomy else theme.width_of(symbol, size) + 18)
        self.plot = plot = upright.inset(left=left, right=max(right_room, beside))

        heights = self.to_points(x.low, y_ticks)[:, 1]
        ends = [
            np.column_stack([np.full_like(heights, e), heights]) for e in (plot.left, plot.right)
        ]
        self.add(Shape(theme.grid, segments(*ends), width=2))
        for tick, height in zip(y_ticks, heights, strict=True):
            at = plot.left - 12, height
            self.add(
                Label(theme, tick_label(tick), at, size=size, color=theme.muted, align="right")
            )

        row = plot.bottom - 25
        name_at = (plot.centre[0], row - 35) if roomy else (box.right, row)
        name = Label(
            theme,
            symbol,
            name_at,
            size=size,
            color=theme.muted,
            align="center" if roomy else "right",
            width=plot.width,
        )
        x_ticks = x.ticks(min(6, int(plot.width / (widest + 20))))
        feet = self.to_points(x_ticks, y.low)
        self.add(name, Shape(theme.line, segments(plot.point(0, 0), plot.point(1, 0)), width=2))
        self.add(Shape(theme.line, segments(feet, feet - (0, 7)), width=2))
        for tick, (across, _) in zip(x_ticks, feet, strict=True):
            label = Label(theme, tick_label(tick), (across, row), size=size, color=theme.muted)
            if box.contains(label.box) and not label.box.overlaps(name.box.inset(left=-10)):
                self.add(label)

    def to_points(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Data to design pixels. Values beyond an axis stay on its edge."""
        across = self.plot.left + self.plot.width * self.x.fraction(x)
        up = self.plot.bottom + self.plot.height * self.y.fraction(y)
        return np.stack(np.broadcast_arrays(across, up), axis=-1)

"""Lines that grow from left to right, each named at its end."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import NOTHING, circles, dashes, polyline
from markovreel.scenes.layout.scale import Scale, round_up, spread
from markovreel.scenes.mobjects.axes import Axes
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import DARK, Theme
from markovreel.scenes.style.typeset import SMALLEST

_NAME_SPACING = 27


class Traces(Axes):
    def __init__(
        self,
        box: Box,
        steps: ArrayLike,
        values: ArrayLike,
        *,
        theme: Theme = DARK,
        names: Sequence[str] = (),
        colors: Sequence[Color] = (),
        x: Scale | None = None,
        y: Scale | None = None,
        targets: Sequence[float] = (),
        title: str = "",
        x_name: str = "step n",
    ) -> None:
        """`values` has a row for each of the ascending `steps` and a column for each line.

        Keep to a few hundred rows. `targets` are dashed levels, one for each line, in `marks`.
        """
        self.steps = np.asarray(steps, float)
        table = np.asarray(values, float).reshape(len(self.steps), -1)
        colors = colors or (theme.palette * table.shape[1])[: table.shape[1]]
        size = 28 if box.height >= 300 else SMALLEST
        widest = max((theme.width_of(name, size, True) for name in names), default=0)
        name_room = min(widest, 0.28 * box.width)
        super().__init__(
            theme,
            box,
            x or Scale(self.steps[0], self.steps[-1], whole=True),
            y or Scale(0, round_up(max([table.max(), *targets]))),
            title=title,
            x_name=x_name,
            right_room=name_room + 18 if names else 0,
        )
        self.marks = self.put(Part())
        for level, color in zip(targets, colors, strict=False):
            ends = self.to_points([self.x.low, self.x.high], level)
            self.marks.add(Shape(color, dashes(ends, 6, 10), width=2))

        crowded = len(self.steps) > self.plot.width / 14
        self._corners = [self.to_points(self.steps, column) for column in table.T]
        self._whole = [polyline(corners) for corners in self._corners]
        self.lines = [self.put(Shape(color, width=3 if crowded else 4.5)) for color in colors]
        self.tips = [self.put(Shape(color)) for color in colors]
        self.names = self.put(Part())
        if names:
            wanted = [corners[-1, 1] for corners in self._corners]
            gap = max(_NAME_SPACING, size + 2)
            heights = spread(wanted, gap, self.plot.bottom + 2, self.plot.top + 2)
            for name, color, height in zip(names, colors, heights, strict=True):
                at = self.plot.right + 16, height
                self.names.add(
                    Label(
                        theme,
                        name,
                        at,
                        size=size,
                        color=color,
                        align="left",
                        bold=True,
                        width=name_room,
                    )
                )
        self._reached: float | None = None
        self.grow_to(self.steps[-1])

    @staticmethod
    def room_for(box: Box) -> int:
        """How many named lines a chart in `box` can hold."""
        return max(1, min(6, int((box.height - 100) / (30 if box.height < 300 else 45)) + 1))

    def grow_to(self, step: float) -> Self:
        """Draw the lines as far as `step`, which need not be whole."""
        step = min(step, self.steps[-1])
        if step == self._reached:
            return self
        self._reached = step
        passed = int(self.steps.searchsorted(step, "right")) - 1
        ahead = min(passed + 1, len(self.steps) - 1)
        span = self.steps[ahead] - self.steps[passed]
        amount = (step - self.steps[passed]) / span if span > 0 else 0.0
        for line, tip, corners, whole in zip(
            self.lines, self.tips, self._corners, self._whole, strict=True
        ):
            if passed < 0:
                line.draw(NOTHING)
                tip.draw(NOTHING)
                continue
            end = corners[passed] + amount * (corners[ahead] - corners[passed])
            drawn = whole[:ahead].copy()
            drawn[passed:, 2:] = end
            line.draw(drawn)
            tip.draw(circles(end, 6))
        return self

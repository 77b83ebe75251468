"""Lines that grow from left to right, each named at its tip."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import NOTHING, circles, dashes, join, polyline, rounded
from markovreel.scenes.layout.scale import Scale, round_up, spread
from markovreel.scenes.mobjects.axes import Axes
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import DARK, Theme
from markovreel.scenes.style.typeset import SMALLEST

_NAME_SPACING = 27
_MOST_RIDDEN = 17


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
        # Thick zigzags that are close together would weave into a plaid.
        turns = np.diff(np.sign(np.diff(table, axis=0).round(1)), axis=0)
        zigzag = crowded and (np.abs(turns) == 2).mean() > 0.2
        width = 2 if zigzag else 3 if crowded else 4.5
        self.lines = [self.put(Shape(color, width=width)) for color in colors]
        self.tips = [self.put(Shape(color)) for color in colors]
        style: dict[str, Any] = {"size": size, "align": "left", "bold": True, "width": name_room}
        self._names = [
            Label(theme, name, color=color, **style)
            for name, color in zip(names, colors, strict=False)
        ]
        self._plates = Shape(theme.background)
        self.names = self.put(Part(self._plates, *self._names))
        self._name_paths = _steadied(np.array(self._corners)[:, :, 1])
        self._name_spacing = max(_NAME_SPACING, size + 2)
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
        ends = np.array([c[passed] + amount * (c[ahead] - c[passed]) for c in self._corners])
        earlier, later = self._name_paths[:, [passed, ahead]].T
        self._place_names(ends[0, 0], earlier + amount * (later - earlier), passed >= 0)
        for line, tip, end, whole in zip(self.lines, self.tips, ends, self._whole, strict=True):
            if passed < 0:
                line.draw(NOTHING)
                tip.draw(NOTHING)
                continue
            drawn = whole[:ahead].copy()
            drawn[passed:, 2:] = end
            line.draw(drawn)
            tip.draw(circles(end, 6))
        return self

    def _place_names(self, x: float, wanted: Floats, begun: bool) -> None:
        if self._names:
            # On its way, the lowest name keeps above the axis.
            low = self.plot.bottom + float(np.clip(self.plot.right - x, 2, 18))
            heights = spread(wanted, self._name_spacing, low, self.plot.top + 2)
            for name, height in zip(self._names, heights, strict=True):
                name.place((x + 16, height)).show(begun)
            plates = (rounded(name.box.inset(left=-4, right=-4), 4) for name in self._names)
            self._plates.draw(join(*plates) if begun and x < self.plot.right else NOTHING)


def _steadied(heights: Floats) -> Floats:
    """In a time-lapse, names that rode a zigzag would flicker, so they follow its average."""
    count = heights.shape[1]
    if count <= _MOST_RIDDEN:
        return heights
    reach = count // 8
    padded = np.pad(heights, ((0, 0), (reach, reach)), "reflect")
    weights = np.hanning(2 * reach + 3)[1:-1]
    averaged = np.array([np.convolve(row, weights / weights.sum(), "valid") for row in padded])
    averaged += np.linspace(0, 1, count) ** 12 * (heights[:, -1:] - averaged)
    # The first few steps are shown slowly.
    riding = np.interp(np.arange(count), (4, 8), (1, 0))
    return np.asarray(averaged + riding * (heights - averaged))

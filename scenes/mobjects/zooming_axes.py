"""A chart whose ranges change in plain view, and lines that grow across it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import segments
from markovreel.scenes.layout.scale import Scale, tick_label
from markovreel.scenes.mobjects.axes import HEADING, heading
from markovreel.scenes.mobjects.ink import Label, Panel, Part, Shape
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme

_SIZE = 28
_FINEST = 2
"""A line has at most one corner in this many pixels."""
_MOST_GAPS = 10


@dataclass(frozen=True)
class Window:
    """What a chart shows: y − `tilt`·x against x."""

    x: Scale
    y: Scale
    tilt: float = 0.0
    bend: float | None = None
    """How far x has gone from a linear scale, at 0, to a logarithmic one, at 1."""

    def toward(self, other: "Window", amount: float) -> "Window":
        """Part of the way through a zoom that magnifies at a steady rate."""
        if amount <= 0 or amount >= 1:
            return self if amount <= 0 else other
        up, log = _share(self.y, other.y, amount), self.x.log or other.x.log
        across = amount if log else _share(self.x, other.x, amount)
        return Window(
            _between(replace(self.x, log=log), other.x, across),
            _between(self.y, other.y, up),
            self.tilt + up * (other.tilt - self.tilt),
            self.x.log + amount * (other.x.log - self.x.log),
        )

    def across(self, x: ArrayLike) -> Floats:
        """0 at the left edge and 1 at the right, and beyond those outside."""
        power = 1 - (self.x.log if self.bend is None else self.bend)
        at, low, high = (
            np.power(value, power, dtype=float) if power > 1e-6 else np.log(value)
            for value in (x, self.x.low, self.x.high)
        )
        return np.asarray((at - low) / (high - low))

    def up(self, y: ArrayLike) -> Floats:
        return np.asarray(np.subtract(y, self.y.low) / (self.y.high - self.y.low))


def _share(start: Scale, end: Scale, amount: float) -> float:
    ratio = (end.high - end.low) / (start.high - start.low)
    return amount if abs(ratio - 1) < 1e-6 else float((ratio**amount - 1) / (ratio - 1))


def _between(start: Scale, end: Scale, share: float) -> Scale:
    low, high = (
        a * (b / a) ** share if start.log else a + share * (b - a)
        for a, b in ((start.low, end.low), (start.high, end.high))
    )
    return replace(start, low=low, high=high)


def _tick_text(value: float) -> str:
    """In full, since two figures cannot tell the ticks of a magnified axis apart."""
    if value and abs(value) < 1e-6:
        return tick_label(value)
    return f"{value:,.9f}".rstrip("0").rstrip(".").replace("-", "−")


class ZoomingAxes(Panel):
    def __init__(
        self,
        theme: Theme,
        box: Box,
        windows: Sequence[Window],
        *,
        title: str,
        x_name: str,
        right_room: float = 0,
    ) -> None:
        """It moves through `windows` in turn."""
        super().__init__(box)
        self.windows = windows
        upright = box.inset(top=HEADING + 16, bottom=80)
        up = max(2, min(8, int(upright.height / 70)))
        self._y_ticks = [window.y.ticks(up) for window in windows]
        left = max(theme.width_of(_tick_text(t), _SIZE) for ticks in self._y_ticks for t in ticks)
        widths = [theme.width_of(_tick_text(round(window.x.high)), _SIZE) for window in windows]
        self.plot = plot = upright.inset(
            left=left + 22, right=max(right_room, max(widths) / 2 + 24)
        )
        self._x_ticks = [
            window.x.ticks(min(_MOST_GAPS, int(plot.width / (width + 50))))
            for window, width in zip(windows, widths, strict=True)
        ]
        self.title = self.put(heading(theme, title, box))
        self._grid, self._feet = Shape(theme.grid, width=2), Shape(theme.line, width=2)
        pool = range(_MOST_GAPS + 1)
        self._x_labels = [Label(theme, size=_SIZE, color=theme.muted) for _ in pool]
        self._y_labels = [Label(theme, size=_SIZE, color=theme.muted, align="right") for _ in pool]
        self.under = self.put(Part())
        """For shading that goes behind the grid."""
        self._ticks = self.put(Part(self._grid, self._feet, *self._x_labels, *self._y_labels))
        at = plot.centre[0], plot.bottom - 64
        self._name = self._ticks.put(Label(theme, x_name, at, size=_SIZE, color=theme.muted))
        self._x_name = x_name
        self._stage = -1.0
        self.look(0)

    def look(self, stage: float) -> Self:
        """Show `windows[stage]`; a fraction is on the way to the next."""
        if stage == self._stage:
            return self
        self._stage, plot = stage, self.plot
        whole, amount = int(stage), stage % 1
        self.window = window = self.windows[whole].toward(
            self.windows[whole + (amount > 0)], amount
        )
        # The old ticks fade out as they move, and then the new ones fade in.
        self._ticks.show(max(0.0, 1 - 2.5 * min(amount, 1 - amount)))
        self._name.write(self._x_name + ", on a log scale" * self.windows[round(stage)].x.log)
        xs, ys = (
            [t for t in ticks[round(stage)] if -1e-9 <= share(t) <= 1 + 1e-9]
            for ticks, share in ((self._x_ticks, window.across), (self._y_ticks, window.up))
        )
        feet = np.column_stack([self.across(xs), np.full(len(xs), plot.bottom)])
        sides = np.column_stack([np.full(len(ys), plot.left), self.up(ys)])
        self._feet.draw(segments(feet - (0, 2), feet - (0, 10)))
        self._grid.draw(segments(sides, sides + np.array([plot.width, 0])))
        for labels, ticks, places in (
            (self._x_labels, xs, feet - (0, 29)),
            (self._y_labels, ys, sides - (20, 0)),
        ):
            for label, tick, place in zip(labels, ticks, places, strict=False):
                label.write(_tick_text(tick)).place(place)
            for label in labels[len(ticks) :]:
                label.write("")
        return self

    @property
    def at_rest(self) -> bool:
        return self._stage % 1 == 0

    def across(self, x: ArrayLike) -> Floats:
        return self.plot.left + self.plot.width * self.window.across(x)

    def up(self, y: ArrayLike, x: ArrayLike = 0.0) -> Floats:
        level = np.asarray(y, float) - self.window.tilt * np.asarray(x)
        return self.plot.bottom + self.plot.height * self.window.up(level)

    def to_points(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Data to design pixels. Values beyond an axis fall outside the plot."""
        return np.stack(np.broadcast_arrays(self.across(x), self.up(y, x)), axis=-1)


class Lines(Shape):
    """Lines of one colour on zooming axes. What is outside the plot is not drawn."""

    def __init__(
        self, axes: ZoomingAxes, color: Color, steps: ArrayLike, values: ArrayLike, width: float
    ) -> None:
        """`values` has a row for each of the ascending `steps` and a column for each line."""
        super().__init__(color, width=width)
        self._axes, self._steps = axes, np.asarray(steps, float)
        self._values = np.asarray(values, float).reshape(len(self._steps), -1)
        self._window: Window | None = None
        self._reached = -1.0
        self.tips: Floats = np.empty((0, 2))

    def grow_to(self, step: float) -> Self:
        """Draw the lines as far as `step`, which need not be whole."""
        if self._window != self._axes.window:
            self._project()
        elif step == self._reached:
            return self
        self._reached = step
        ahead = min(int(self._steps.searchsorted(step, "right")), len(self._steps) - 1)
        ends = [max(ahead - 1, 0), ahead]
        start, end = self._corners[ends]
        self.tips = start + np.interp(step, self._steps[ends], (0, 1)) * (end - start)
        passed = self._kept[self._steps[self._kept] < step]
        corners = np.concatenate([self._corners[passed], self.tips[None]])
        plot = self._axes.plot.inset(-1)
        within = (corners >= plot.point(0, 0)) & (corners <= plot.point(1, 1))
        inside = within[..., 0] & within[..., 1]
        if not self._axes.at_rest:
            # Whole lines are quicker to stroke. In order of time, though, only the end changes.
            corners, inside = corners.swapaxes(0, 1), inside.T
            drawn = inside[:, :-1] & inside[:, 1:]
            return self.draw(segments(corners[:, :-1][drawn], corners[:, 1:][drawn]))
        drawn = inside[:-1] & inside[1:]
        return self.draw(segments(corners[:-1][drawn], corners[1:][drawn]))

    def _project(self) -> None:
        self._window = self._axes.window
        self._corners = self._axes.to_points(self._steps[:, None], self._values)
        self._kept = np.unique(self._corners[:, 0, 0] // _FINEST, return_index=True)[1]

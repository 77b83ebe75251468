"""Falling distances on a log scale, with a threshold and a step axis that can zoom out."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Floats, Ints
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import NOTHING, circles, dashes, polyline, segments
from markovreel.scenes.layout.scale import Scale
from markovreel.scenes.mobjects.axes import HEADING, heading
from markovreel.scenes.mobjects.ink import Label, Panel, Part, Shape
from markovreel.scenes.mobjects.ruler import Ruler
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme


class Decay(Panel):
    def __init__(
        self,
        theme: Theme,
        box: Box,
        steps: Ints,
        distances: Sequence[Floats],
        colors: Sequence[Color],
        threshold: float,
        *,
        title: str,
        x_name: str,
    ) -> None:
        super().__init__(box)
        self._steps = steps
        self.floor = 10.0 ** math.floor(math.log10(threshold / 5))
        widest = theme.width_of(f"{steps[-1]:,}", 26)
        self.plot = plot = box.inset(
            left=84, right=max(34, widest / 2 + 2), top=HEADING + 22, bottom=78
        )
        self.add(heading(theme, title, box))
        self.up = self.put(Ruler(theme, plot, upright=True, spacing=52))
        self.up.span(Scale(self.floor, 1, log=True))
        self.across = self.put(Ruler(theme, plot, upright=False, spacing=widest + 44))
        self.add(
            Shape(theme.line, segments(plot.point(0, 0), plot.point(1, 0)), width=2),
            Label(theme, x_name, (plot.centre[0], box.bottom + 16), size=26, color=theme.muted),
        )
        level = float(self.up.place_of(threshold))
        self.threshold_line = self.put(
            Part(
                Shape(theme.accent, segments((plot.left, level), (plot.right, level)), width=2.5),
                Label(theme, "ε", (plot.right + 20, level), color=theme.accent, bold=True),
            )
        )
        self._corners = [self._above_floor(values) for values in distances]
        self.guides = [self.put(Shape(theme.text, width=2.5)) for _ in colors]
        self.lines = [self.put(Shape(color, width=5)) for color in colors]
        self.tips = [self.put(Shape(color)) for color in colors]
        self.paths: list[Floats] = []
        """The corners of each line, as far as it is drawn."""
        self._shown: tuple[float, float] | None = None

    def _above_floor(self, values: Floats) -> tuple[Floats, Floats]:
        """The steps and heights of a line, which ends where it leaves the chart."""
        steps, kept = self._steps.astype(float), int(np.count_nonzero(values > self.floor))
        if 0 < kept < len(values) and values[kept] > 0:
            fall = math.log(values[kept - 1] / self.floor) / math.log(
                values[kept - 1] / values[kept]
            )
            steps[kept] = steps[kept - 1] + fall * (steps[kept] - steps[kept - 1])
        return steps[: kept + 1], self.up.place_of(values[: kept + 1])

    def to_points(self, steps: ArrayLike, values: ArrayLike) -> Floats:
        return np.stack([self.across.place_of(steps), self.up.place_of(values)], axis=-1)

    def grow_to(self, step: float, last: float) -> Self:
        """Draw as far as `step`, on an axis that ends at `last`."""
        if (step, last) == self._shown:
            return self
        self._shown = step, last
        self.across.span(Scale(0, last, whole=True))
        self.paths = []
        for line, tip, (steps, heights) in zip(self.lines, self.tips, self._corners, strict=True):
            reached = np.append(steps[steps < step], min(step, steps[-1]))
            points = np.column_stack(
                [self.across.place_of(reached), np.interp(reached, steps, heights)]
            )
            self.paths.append(points)
            line.draw(polyline(points))
            tip.draw(circles(points[-1], 7) if step <= steps[-1] else NOTHING)
        return self

    def guide(self, index: int, rate: float) -> Floats:
        """Dash in the powers of `rate`, on the axis as it now is, and return their ends."""
        end = min(float(self._steps[-1]), math.log(self.floor) / math.log(rate))
        ends = self.to_points([0, end], [1, rate**end])
        self.guides[index].draw(dashes(ends, 9, 11))
        return ends

"""Eigenvalues in the unit disc, with the spectral gap as a ring inside the rim."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import arrowheads, circles, segments
from markovreel.scenes.layout.plane import as_points
from markovreel.scenes.mobjects.ink import Dots, Label, Panel, Part, Shape
from markovreel.scenes.style.colors import Color, mix
from markovreel.scenes.style.theme import Theme

_MOST_MOVING = 300
_LABEL_ROOM = 46


class Spectrum(Panel):
    def __init__(self, theme: Theme, box: Box, eigenvalues: ArrayLike, color: Color) -> None:
        """`eigenvalues` are by falling modulus."""
        super().__init__(box)
        values = np.asarray(eigenvalues, complex)
        one = int(np.argmin(abs(values - 1)))
        self._others = np.delete(values, one)
        self.radius = radius = min((box.width - _LABEL_ROOM) / 2 - 10, box.height / 2 - 18)
        centre = min(box.centre[0], box.right - _LABEL_ROOM - radius), box.centre[1]
        self._origin, self._theme = complex(*centre), theme
        modulus = min(1.0, abs(self._others[0])) if len(self._others) else 0.0

        self._wash = theme.tint(theme.accent, 0.2)
        self.ring = self.put(Shape(theme.surface, circles(centre, radius)))
        self.inner = self.put(Shape(theme.surface, circles(centre, radius * modulus)))
        axes = segments(self.to_points([-1, -1j]), self.to_points([1, 1j]))
        self.add(Shape(theme.tint(theme.text, 0.25), axes, width=2))
        self.add(Shape(theme.line, circles(centre, radius), width=2.5))
        self.circle = self.put(Shape(theme.accent, self.inner.curves, width=2))

        size = float(np.clip(radius / 3.6 / len(values) ** 0.5, 2.5, min(12, radius / 16)))
        self.ghosts = self.put(Dots(theme.tint(color, 0.35), size).place(self.to_points(values)))
        self.dots = self.put(Dots(color, size))
        self.add(Shape(theme.text, circles(self.to_points(1), max(size, 7))))
        x, y = self.to_points(1)
        self.add(Label(theme, "1", (x + 35, y), size=28, bold=True))
        self.second = self.put(Part())
        if len(self._others):
            self._mark_second(theme, size)
            self._mark_gap(theme, modulus)
        self._power: float | None = None
        self.raise_to(1)

    def _mark_second(self, theme: Theme, size: float) -> None:
        value = self._others[0]
        spot = self.to_points(value)
        self.second.add(Shape(theme.accent, circles(spot, size + 7), width=3.5))
        # Its name goes wherever is farthest from the dots, the axes and the circles, in the
        # upper half, since the gap is marked in the lower.
        ways = np.exp(1j * np.linspace(0, 2 * np.pi, 24, endpoint=False))
        tries = value + np.outer([size + 36, size + 50], ways).ravel() / self.radius
        clear = np.min(
            [
                abs(tries[:, None] - np.append(self._others, 1)).min(axis=1) - size / self.radius,
                abs(tries.real),
                abs(tries.imag),
                abs(abs(tries) - abs(value)),
                1 - abs(tries),
                np.where(tries.imag < 0, 0, 1),
            ],
            axis=0,
        )
        best = tries[np.argmax(np.minimum(clear * self.radius, 28))]
        at, behind = self.to_points(best), self._wash if abs(best) > abs(value) else theme.surface
        name = Label(theme, "λ₂", (at[0], at[1]), size=34 if self.radius > 150 else 26, bold=True)
        self.second.add(Shape(behind, circles(at, 0.72 * name.block.size)), name)

    def _mark_gap(self, theme: Theme, modulus: float) -> None:
        """An arrow across the ring, where it is wide enough."""
        if (1 - modulus) * self.radius < 44:
            return
        ends = self.to_points([-1j * modulus, -1j])
        heads = arrowheads(ends, ends - ends[::-1], 13)
        shaft = segments(ends[0] - (0, 8), ends[1] + (0, 8))
        x, y = ends.mean(axis=0)
        self.second.add(
            Shape(theme.accent, shaft, width=3),
            Shape(theme.accent, heads),
            Label(theme, "gap", (x + 14, y + 4), size=26, align="left"),
        )

    def to_points(self, values: ArrayLike) -> Floats:
        return as_points(np.asarray(self._origin + self.radius * np.asarray(values, complex)))

    def raise_to(self, power: float) -> Self:
        """Move each λ to λ to this power, along a spiral between whole powers."""
        if power != self._power:
            self._power = power
            values = self._others if power == 1 else self._others[:_MOST_MOVING]
            self.dots.place(
                self.to_points(abs(values) ** power * np.exp(1j * power * np.angle(values)))
            )
        return self

    def show_gap(self, amount: float) -> Self:
        self.ring.paint(mix(self._theme.surface, self._wash, amount))
        self.circle.show(amount)
        self.second.show(amount)
        return self

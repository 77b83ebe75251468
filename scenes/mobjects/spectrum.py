"""Eigenvalues in the unit disc, with the spectral gap as a ring inside the rim."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import circles, segments
from markovreel.scenes.layout.plane import as_points
from markovreel.scenes.mobjects.ink import Dots, Label, Panel, Part, Shape
from markovreel.scenes.style.colors import Color, mix
from markovreel.scenes.style.theme import Theme

_MOST_MOVING = 300
_LABEL_ROOM = 38


class Spectrum(Panel):
    def __init__(self, theme: Theme, box: Box, eigenvalues: ArrayLike, color: Color) -> None:
        """`eigenvalues` are by falling modulus."""
        super().__init__(box)
        values = np.asarray(eigenvalues, complex)
        one = int(np.argmin(abs(values - 1)))
        self._others = np.delete(values, one)
        self.radius = radius = min(box.width / 2 - _LABEL_ROOM, box.height / 2 - 18)
        self._origin = complex(*box.centre)
        modulus = min(1.0, abs(self._others[0])) if len(self._others) else 0.0

        self.add(Shape(theme.surface, circles(box.centre, radius)))
        self.ring = Shape(theme.tint(theme.accent, 0.2), circles(box.centre, radius))
        self.inner = Shape(theme.surface, circles(box.centre, radius * modulus))
        # The ring fades by its colour alone, since the inner disc must hide it all the while.
        self.add(self.ring, self.inner)
        self._theme = theme
        axes = segments(self.to_points([-1, -1j]), self.to_points([1, 1j]))
        self.add(Shape(theme.tint(theme.text, 0.25), axes, width=2))
        self.add(Shape(theme.line, circles(box.centre, radius), width=2.5))
        self.second = self.put(Part(Shape(theme.accent, self.inner.curves, width=2)))

        size = float(np.clip(radius / 3.6 / len(values) ** 0.5, 2.5, min(12, radius / 16)))
        self.ghosts = self.put(Dots(theme.tint(color, 0.35), size).place(self.to_points(values)))
        self.dots = self.put(Dots(color, size))
        self.add(Shape(theme.text, circles(self.to_points(1), max(size, 7))))
        x, y = self.to_points(1)
        self.add(Label(theme, "1", (x + 28, y), size=28, bold=True))
        if len(self._others):
            self._mark_second(theme, size)
        self._power: float | None = None
        self.raise_to(1)

    def _mark_second(self, theme: Theme, size: float) -> None:
        value = self._others[0]
        spot = self.to_points(value)
        self.second.add(Shape(theme.accent, circles(spot, size + 7), width=3.5))
        # Its name goes wherever is farthest from the dots, the axes and the circles.
        ways = np.exp(1j * np.linspace(0, 2 * np.pi, 24, endpoint=False))
        tries = value + np.outer([size + 36, size + 50], ways).ravel() / self.radius
        clear = np.min(
            [
                abs(tries[:, None] - np.append(self._others, 1)).min(axis=1) - size / self.radius,
                abs(tries.real),
                abs(tries.imag),
                abs(abs(tries) - abs(value)),
                1 - abs(tries),
            ],
            axis=0,
        )
        at = self.to_points(tries[np.argmax(np.minimum(clear * self.radius, 28))])
        name = Label(theme, "λ₂", (at[0], at[1]), size=34 if self.radius > 150 else 26, bold=True)
        self.second.add(Shape(theme.surface, circles(at, 0.72 * name.block.size)), name)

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
        theme = self._theme
        self.ring.paint(mix(theme.surface, theme.tint(theme.accent, 0.2), amount))
        self.second.show(amount)
        return self

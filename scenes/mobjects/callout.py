"""A short label on a patch of background, set down where it covers no line of a chart."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import rounded
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme

_AIR, _APART = 4, 24
_CORNERS = np.array([(1, 1), (-1, -1), (1, -1), (-1, 1)])


class Callout(Part):
    def __init__(
        self, theme: Theme, text: str, color: Color, size: float, width: float | None = None
    ) -> None:
        self.patch = Shape(theme.background)
        self.label = Label(theme, text, size=size, color=color, bold=True, width=width)
        super().__init__(self.patch, self.label)

    @property
    def box(self) -> Box:
        return self.label.box.inset(-_AIR)

    def settle(
        self, anchors: Floats, gap: float, room: Box, lines: Floats, others: Sequence["Callout"]
    ) -> Self | None:
        """Take the first free corner of one of `anchors`. `lines` are points along the lines."""
        half = np.array([self.box.width, self.box.height]) / 2
        for x, y in (anchors.reshape(-1, 1, 2) + _CORNERS * (half + gap)).reshape(-1, 2):
            box = Box.around((x, y), *2 * half)
            crossed = (abs(lines - (x, y)) < half + 3).all(axis=1).any()
            crowded = any(box.inset(left=-_APART, right=-_APART).overlaps(o.box) for o in others)
            if room.contains(box) and not (crossed or crowded):
                self.label.place((x, y))
                self.patch.draw(rounded(self.box, 8))
                return self
        return None

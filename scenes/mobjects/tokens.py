"""A row of coins, or of drawn numbers, that turn face up one by one."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import rounded
from markovreel.scenes.mobjects.ink import Label, Panel, Shape
from markovreel.scenes.stories.timeline import smooth
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme
from markovreel.scenes.style.typeset import SMALLEST

_GAP = 14


class Tokens(Panel):
    def __init__(
        self, theme: Theme, box: Box, texts: Sequence[str], colors: Sequence[Color]
    ) -> None:
        """Each is centred in an equal share of the width. Letters are coins; numbers, tiles."""
        super().__init__(box)
        coins = max(map(len, texts)) == 1
        widest = max(theme.width_of(text, 1, True) for text in texts)
        pitch = box.width / len(texts)
        # Tiles that are too wide for one row go up and down in turn.
        rows = box.rows(*[1] * (2 if widest * SMALLEST + 2 * _GAP > pitch else 1), gap=_GAP / 2)
        width = min(len(rows) * pitch - _GAP, box.height if coins else widest * 44 + 40)
        height = min(width, rows[0].height - 4)
        width = height if coins else width
        size = max(SMALLEST, int(min(0.46 * height, (width - 20) / widest)))
        self._middles, self._outlines, self._faces, self.labels, self._backs = [], [], [], [], []
        for index, (text, color) in enumerate(zip(texts, colors, strict=True)):
            middle = box.left + (index + 0.5) * pitch, rows[index % len(rows)].centre[1]
            outline = rounded(Box.around(middle, width, height), height if coins else 16)
            self.add(Shape(theme.surface, outline), Shape(theme.grid, outline, width=2))
            self._backs.append(self.put(Label(theme, "?", middle, size=size, color=theme.muted)))
            face = Shape(theme.tint(color, 0.25)), Shape(color, width=4)
            self.add(*face)
            self.labels.append(self.put(Label(theme, text, middle, size=size, bold=True)))
            self._middles.append(np.array(middle))
            self._outlines.append(outline)
            self._faces.append(face)
        self._turned = -1.0

    def turn(self, count: float) -> Self:
        """This many are face up, and the next is part of the way round."""
        if count == self._turned:
            return self
        self._turned = count
        for index, (middle, outline) in enumerate(zip(self._middles, self._outlines, strict=True)):
            progress = smooth((count - index) / 0.45)
            for shape in self._faces[index]:
                shape.draw(middle + (outline - middle) * (progress, 1)).show(progress > 0)
            self._backs[index].show(1 - smooth((count - index) / 0.12))
            self.labels[index].show(smooth((count - index - 0.3) / 0.2))
        return self

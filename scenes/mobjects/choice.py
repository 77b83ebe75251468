"""One random choice: a strip divided among the options, and a needle that lands on one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import polygons, rounded
from markovreel.scenes.mobjects.axes import HEADING, heading
from markovreel.scenes.mobjects.ink import Label, Panel, Shape
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme


@dataclass(frozen=True)
class Option:
    name: str
    chance: float
    label: str
    color: Color


class Choice(Panel):
    def __init__(
        self, theme: Theme, box: Box, title: str, options: Sequence[Option], chosen: int
    ) -> None:
        super().__init__(box)
        body = box.inset(top=HEADING + 48, left=16, right=16)
        self.strip = strip = body.cut_top(min(250, body.height - 4))[0]
        self.add(heading(theme, title, box))
        edges = strip.left + strip.width * np.cumsum([0, *(option.chance for option in options)])
        self._edges, self._rims = edges, []
        written = set()
        for option, left, right in zip(options, edges, edges[1:], strict=False):
            tile = Box(left, strip.bottom, max(right, left + 1), strip.top)
            tile = tile.inset(left=min(4, tile.width / 4), right=min(4, tile.width / 4))
            self.add(Shape(theme.tint(option.color, 0.22), rounded(tile, 14)))
            self.add(Shape(option.color, rounded(tile, 14), width=3))
            self._rims.append(self.put(Shape(theme.accent, rounded(tile, 14), width=7)))
            for text, up, sizes in (
                (option.name, 0.68, (44, 32, 24)),
                (option.label, 0.28, (34, 24)),
            ):
                room = tile.width - float(np.clip(tile.width / 6, 13, 20))
                size = next((s for s in sizes if theme.width_of(text, s, up > 0.5) <= room), 0)
                if size or (up > 0.5 and room > 90):
                    at = tile.point(0.5, up)
                    self.add(Label(theme, text, at, size=size or 24, bold=up > 0.5, width=room))
                    written.add((option, text))
        self._goal = (edges[chosen] + edges[chosen + 1]) / 2
        self.needle = self.put(Shape(theme.accent))
        self.pointed_at = 0
        # A tile too narrow for its words has them beside the needle.
        taken = options[chosen]
        said = {(taken, taken.name), (taken, taken.label)} <= written
        side = 1 if self._goal < strip.centre[0] else -1
        self.outcome = self.put(
            Label(
                theme,
                "" if said else f"{taken.name}, chance {taken.label}",
                (self._goal + 28 * side, strip.top + 26),
                size=28,
                color=theme.accent,
                align="left" if side > 0 else "right",
                bold=True,
                width=strip.width / 2 - 28,
            )
        )

    def spin(self, progress: float) -> Self:
        """The needle crosses the strip, comes back, and slows to rest on the chosen option."""
        strip = self.strip
        travelled = (1 - (1 - progress) ** 2.5) * (strip.width + strip.right - self._goal)
        x, y = strip.right - abs(travelled - strip.width), strip.top + 8
        self.needle.draw(polygons([(x, y), (x + 16, y + 30), (x - 16, y + 30)]))
        self.pointed_at = int(np.clip(self._edges.searchsorted(x) - 1, 0, len(self._rims) - 1))
        self.outcome.show(progress >= 1)
        for index, rim in enumerate(self._rims):
            rim.show(index == self.pointed_at and progress >= 1)
        return self

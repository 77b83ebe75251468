"""The first steps in close-up: a row for each, with every state in reach and its chance."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from markovcore.chain import Chain
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import arrowheads, rounded, segments
from markovreel.scenes.mobjects.axes import HEADING, heading
from markovreel.scenes.mobjects.ink import Label, Panel, Part, Shape
from markovreel.scenes.stories.timeline import smooth
from markovreel.scenes.style.theme import Theme

_TILE_WIDTH, _TILE_HEIGHT = 84, 80
_LEAST_PITCH, _MOST_PITCH = 92, 170
_LEAST_DROP, _MOST_DROP = 122, 170
_ROW_NAMES = 96

Reach = Mapping[int, str]
"""The states in reach, from left to right, with their chances."""


class Branching(Panel):
    def __init__(
        self, theme: Theme, box: Box, chain: Chain, rows: Sequence[Reach], title: str, unit: str
    ) -> None:
        super().__init__(box)
        self.add(heading(theme, title, box))
        body = box.inset(top=HEADING + 10, left=_ROW_NAMES)
        pitch = min(_MOST_PITCH, body.width / max(map(len, rows)))
        drop = min(_MOST_DROP, (body.height - _TILE_HEIGHT) / (len(rows) - 1))
        self.tiles: list[dict[int, Box]] = []
        self.chances: list[list[Label]] = []
        self._rows: list[Part] = []
        self._unknowns: list[Part] = []
        self._arrows: list[tuple[Shape, Shape, np.ndarray]] = []
        for step, reach in enumerate(rows):
            y = body.top - _TILE_HEIGHT / 2 - step * drop
            xs = body.centre[0] + pitch * (np.arange(len(reach)) - (len(reach) - 1) / 2)
            width = max(_TILE_WIDTH, min(pitch - 24, 110))
            tiles = {
                s: Box.around((x, y), width, _TILE_HEIGHT) for s, x in zip(reach, xs, strict=True)
            }
            if step:
                self._add_unknown(theme, Box.around((body.centre[0], y), body.width, _TILE_HEIGHT))
                self._add_arrows(theme, chain, self.tiles[-1], tiles)
            at = box.left, y
            self.add(Label(theme, f"{unit} {step}", at, size=26, color=theme.muted, align="left"))
            row = Part()
            self.chances.append([])
            for state, tile in tiles.items():
                room = tile.width - 6
                row.add(Shape(theme.tint(theme.palette[0], 0.24), rounded(tile, 12)))
                name = chain.states[state]
                row.add(Label(theme, name, tile.point(0.5, 0.72), size=30, bold=True, width=room))
                chance = Label(theme, reach[state], tile.point(0.5, 0.26), size=26, width=room)
                self.chances[-1].append(row.put(chance))
            self.tiles.append(tiles)
            self._rows.append(self.put(row))
        self._theme = theme

    @staticmethod
    def rows_that_fit(box: Box, rows: Sequence[Reach]) -> int:
        most = int((box.height - HEADING - 10 - _TILE_HEIGHT) / _LEAST_DROP) + 1
        fit = [len(reach) * _LEAST_PITCH <= box.width - _ROW_NAMES for reach in rows]
        return min(most, [*fit, False].index(False))

    def _add_unknown(self, theme: Theme, box: Box) -> None:
        """Holds the place of a row that is still to come."""
        mark = Label(theme, "?", box.centre, size=34, color=theme.muted)
        self._unknowns.append(self.put(Part(Shape(theme.surface, rounded(box, 12)), mark)))

    def _add_arrows(
        self, theme: Theme, chain: Chain, above: Mapping[int, Box], below: Mapping[int, Box]
    ) -> None:
        pairs = [(s, int(chain.targets[link])) for s in above for link in chain.links_from(s)]
        ends = np.array([(above[s].point(0.5, 0), below[t].point(0.5, 1)) for s, t in pairs])
        # Arrows that meet at a tile land side by side.
        lean = np.clip(0.25 * (ends[:, 1, 0] - ends[:, 0, 0]), -26, 26)
        inwards = np.column_stack([lean, np.full(len(lean), -3)])
        ends += np.stack([inwards, -inwards], axis=1)
        shafts, heads = Shape(theme.line, width=3), Shape(theme.line)
        self._arrows.append((self.put(shafts), self.put(heads), ends))

    def grow_to(self, step: float) -> Self:
        """The arrows of the step under way are lit, and its row appears as they arrive."""
        for index, (shafts, heads, ends) in enumerate(self._arrows):
            amount = float(np.clip(step - index, 0, 1))
            ways = ends[:, 1] - ends[:, 0]
            tips = ends[:, 0] + max(amount, 0.3) * ways
            necks = tips - 10 * ways / np.hypot(*ways.T)[:, None]
            color = self._theme.accent if step <= index + 1 else self._theme.line
            shafts.draw(segments(ends[:, 0], necks))
            heads.draw(arrowheads(tips, ways, 15))
            for shape in (shafts, heads):
                shape.paint(color).show(smooth(amount / 0.3))
            self._unknowns[index].show(1 - smooth(amount / 0.5))
            self._rows[index + 1].show(smooth((amount - 0.6) / 0.4))
        return self

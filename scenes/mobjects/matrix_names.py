"""The names of a matrix's rows and columns, and the room that they leave for its cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from string import ascii_lowercase

import numpy as np

from markovreel.scenes.layout.box import Box, Point
from markovreel.scenes.mobjects.ink import Label, Part
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme
from markovreel.scenes.style.typeset import SMALLEST, typeset

_LEAST_CELL = 66, 38
"""The width and height of the smallest cell that holds a number."""
_LARGEST_CELL = 230, 150
_NAME_GAP, _LEAST_NAME = 16, 116
_MOST_WHOLE, _MOST_IN_EXCERPT = 12, 8


@dataclass(frozen=True)
class Heading:
    """Names a row or a column."""

    name: str
    color: Color | None = None


def headings(cast: Cast, states: Iterable[int]) -> list[Heading]:
    return [Heading(cast.name(state), cast.color(state)) for state in states]


def holds_a_number(across: float, up: float) -> bool:
    return across > _LEAST_CELL[0] - 1e-6 and up > _LEAST_CELL[1] - 1e-6


class Names:
    """Shares `box` between a square matrix, in `grid`, and the names of its rows and columns.

    `spare` is room for this many more columns and rows, in `grid` too. Names too long for a
    column are replaced there by letters, which the rows explain.
    """

    def __init__(
        self,
        theme: Theme,
        states: Sequence[Heading],
        box: Box,
        spare: tuple[float, float] = (0, 0),
        least_margin: float = 0,
    ) -> None:
        self._theme, self._states = theme, states
        columns, rows = len(states) + spare[0], len(states) + spare[1]
        self._size = int(np.clip(min(box.height / rows / 2.6, box.width / 22), SMALLEST, 36))
        if self._longest(state.name for state in states) > 0.8 * box.width / (columns + 1.3):
            self._size = max(SMALLEST, self._size - 8)
        self._side = self._top = [state.name for state in states]
        across = self._share(box, columns, least_margin)
        blocks = [self._wrapped(name, across - 8) for name in self._top]
        whole = all(" ".join(b) == n for b, n in zip(blocks, self._top, strict=True))
        self._lines = max(map(len, blocks)) if whole else 1
        if not whole and across >= _LEAST_CELL[0] / 2 and len(states) <= len(ascii_lowercase):
            self._top = [f"({letter})" for letter in ascii_lowercase[: len(states)]]
            self._side = [f"{name} {key}" for name, key in zip(self._side, self._top, strict=True)]
            across = self._share(box, columns, least_margin)
        header = 1.28 * self._size * self._lines + 12
        up = min((box.height - header) / rows, _LARGEST_CELL[1], max(across, _LEAST_CELL[1]))
        across = min(across, max(2.6 * up, 140))
        self.box = Box.around(box.centre, self._margin + columns * across, header + rows * up)
        self.grid = self.box.inset(left=self._margin, top=header)
        self.cell_size, self.numbered = (across, up), holds_a_number(across, up)

    @classmethod
    def room_for(
        cls,
        cast: Cast,
        box: Box,
        spare: tuple[float, float] = (0, 0),
        least_margin: float = 0,
    ) -> int:
        """How many of the most important states leave every cell room for a number."""
        for count in range(len(cast) if len(cast) <= _MOST_WHOLE else _MOST_IN_EXCERPT, 1, -1):
            states = cast.featured(count)
            if cls(cast.theme, headings(cast, states), box, spare, least_margin).numbered:
                return count
        return 1

    def beside(self, grid: Box) -> Part:
        """The names of the rows: every one, or evenly spaced ones if the rows are thin."""
        up, part = self.cell_size[1], Part()
        for row in range(0, len(self._states), ceil(1.1 * self._size / up)):
            at = grid.left - _NAME_GAP, grid.top - (row + 0.5) * up
            lines = 2 if up > 2.5 * self._size else 1
            room = self._margin - _NAME_GAP + 1
            part.add(self._label(self._side[row], row, at, room, lines, right=True))
        return part

    def above(self, grid: Box, including: int = 0) -> Part:
        """The names of the columns: every one, or evenly spaced ones `including` that column."""
        across, part = self.cell_size[0], Part()
        longest = min(self._longest(self._top), 150) + 14
        every = 1 if self.numbered else ceil(longest / across)
        for column in range(including % every, len(self._states), every):
            x = grid.left + (column + 0.5) * across
            if column != including and column >= len(self._states) - every // 2:
                break
            at = x, grid.top + 8 + 0.64 * self._size * self._lines
            part.add(self._label(self._top[column], column, at, every * across - 8, self._lines))
        return part

    def _label(
        self, text: str, index: int, at: Point, room: float, lines: int, right: bool = False
    ) -> Label:
        return Label(
            self._theme,
            text,
            at,
            size=self._size,
            color=self._states[index].color,
            align="right" if right else "center",
            bold=True,
            width=room,
            max_lines=lines,
        )

    def _share(self, box: Box, columns: float, least_margin: float) -> float:
        """Set the margin for the names of the rows, and return the width of a cell."""
        allowed, beside_numbers = 0.27 * box.width, box.width - columns * (_LEAST_CELL[0] + 1) - 20
        if beside_numbers >= _LEAST_NAME:
            allowed = min(allowed, beside_numbers)
        self._margin = max(least_margin, min(self._longest(self._side), allowed) + _NAME_GAP)
        return min((box.width - self._margin) / columns, _LARGEST_CELL[0])

    def _longest(self, names: Iterable[str]) -> float:
        return max(self._theme.width_of(name, self._size, True) for name in names)

    def _wrapped(self, name: str, room: float) -> tuple[str, ...]:
        font = self._theme.font
        return typeset(name, self._size, family=font, bold=True, width=room, max_lines=2).lines

"""A matrix as a heat map, with its numbers where they fit. One row or column makes a vector."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from string import ascii_lowercase
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Chain, Floats
from markovreel.scenes.layout.box import Box, Point
from markovreel.scenes.layout.curves import join, rectangles, rounded
from markovreel.scenes.mobjects.ink import Label, Panel, Part, Shape
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.colors import Color, legible, mix
from markovreel.scenes.style.entries import clipped, entries_of, spelled
from markovreel.scenes.style.theme import DARK, Theme
from markovreel.scenes.style.typeset import SMALLEST, typeset

LEAST_CELL = 58, 36
"""The width and height of the smallest cell that holds a number."""
_LARGEST_CELL = 230, 150
_DEFAULT_BOX = Box.around((0, 0), 900, 760)
_SHADES = 16
_FAINTEST = 0.13
_DEEPEST_UNDER_TEXT = 0.52
_NAME_GAP = 16


@dataclass(frozen=True)
class Heading:
    """Names a row or a column."""

    name: str
    color: Color | None = None


def headings(cast: Cast, states: Iterable[int]) -> list[Heading]:
    return [Heading(cast.name(state), cast.color(state)) for state in states]


def _holds_a_number(across: float, up: float) -> bool:
    return across > LEAST_CELL[0] - 1e-6 and up > LEAST_CELL[1] - 1e-6


class Matrix(Panel):
    """The cells fill `box`, and are shaded from 0 up to the `top` given to `set_values`.

    >>> matrix = Matrix.of(preset("weather"))  # doctest: +SKIP
    >>> matrix.set_values(matrix_power(Walk(preset("weather")), 2))  # doctest: +SKIP
    """

    def __init__(
        self,
        box: Box,
        shape: tuple[int, int],
        *,
        theme: Theme = DARK,
        widest: str = "0.000",
        hues: Sequence[Color] = (),
    ) -> None:
        """`widest` is the longest number that will be written, and sets the size of the type.

        `hues` give the numbered cells colours of their own, row by row.
        """
        super().__init__(box)
        self._hues = dict(zip(np.ndindex(shape), hues, strict=False))
        self._theme, self.shape = theme, shape
        self.cell_size = across, up = box.width / shape[1], box.height / shape[0]
        self._gap = float(np.clip(min(across, up) / 14, 1, 6))
        self._text_room = across - self._gap - 4
        fitting = 0.86 * self._text_room / theme.width_of(widest, 1)
        self.type_size = max(SMALLEST, int(min(fitting, 0.46 * up, 46)))
        self.numbered = _holds_a_number(across, up)
        self._offset: Point = 0, 0
        places = list(np.ndindex(shape)) if self.numbered else []
        # Without numbers there may be thousands of cells, so there is one shape for each shade.
        self.tiles = [self.put(Shape(theme.surface)) for _ in places or range(_SHADES + 1)]
        self.numbers = {place: self.put(Label(theme, size=self.type_size)) for place in places}
        self._outlines = [rounded(self.cells(*place), 2 * self._gap) for place in places]
        self._shown: tuple[object, ...] = ()
        self._place()
        self.set_values(np.zeros(shape))

    @classmethod
    def of(cls, subject: Cast | Chain, box: Box = _DEFAULT_BOX) -> Self:
        """A chain's transition matrix with the names of its states, in the middle of `box`."""
        cast = subject if isinstance(subject, Cast) else Cast(subject)
        states = list(range(len(cast)))
        values, texts = entries_of(cast.chain, states)
        names = Names(cast.theme, headings(cast, states), box)
        matrix = cls(names.grid, values.shape, theme=cast.theme, widest=max(texts.flat, key=len))
        matrix.add(names.beside(matrix), names.above(matrix))
        return matrix.set_values(values, texts)

    def cells(self, row: int | None = None, column: int | None = None) -> Box:
        """The box of one cell, or of a whole row or column if the other is left out."""
        (across, up), (rows, columns), box = self.cell_size, self.shape, self.box
        first, last = (0, rows) if row is None else (row, row + 1)
        left, right = (0, columns) if column is None else (column, column + 1)
        edges = box.left + left * across, box.top - last * up
        return Box(*edges, box.left + right * across, box.top - first * up).inset(self._gap / 2)

    def set_values(
        self,
        values: ArrayLike,
        texts: ArrayLike | None = None,
        *,
        top: float = 1.0,
        written: ArrayLike = 1.0,
    ) -> Self:
        """`texts` spell the values, unless they are too wide. `written` fades each cell in."""
        table = np.asarray(values, float).reshape(self.shape)
        fades = np.broadcast_to(np.asarray(written, float), self.shape)
        words = None if texts is None else np.asarray(texts)
        shown = table.tobytes(), top, fades.tobytes(), None if words is None else words.tobytes()
        if shown == self._shown:
            return self
        self._shown, self.values = shown, table
        heat = np.minimum(table / top, 1)
        if self.numbered:
            self._write(spelled(table) if words is None else words.reshape(self.shape), heat, fades)
        else:
            self._shade(np.ceil(heat * _SHADES) * (fades > 0.5))
        return self

    def shade(self, heat: float, hue: Color | None = None) -> Color:
        """The colour of a cell at this share of the top. Only 0 has no tint at all."""
        deepest = _DEEPEST_UNDER_TEXT if self.numbered else 1
        amount = _FAINTEST + (deepest - _FAINTEST) * heat if heat > 0 else 0
        return mix(self._theme.surface, hue or self._theme.palette[0], amount)

    def slide(self, offset: Point) -> Self:
        """Move the numbered cells this far from their box."""
        if offset != self._offset:
            self._offset = offset
            self._place()
        return self

    def _place(self) -> None:
        for (place, number), tile, outline in zip(
            self.numbers.items(), self.tiles, self._outlines, strict=False
        ):
            tile.draw(outline + self._offset)
            number.place(np.add(self.cells(*place).centre, self._offset))

    def _write(self, texts: np.ndarray, heat: Floats, fades: Floats) -> None:
        theme, words = self._theme, texts.ravel().tolist()
        if any(theme.width_of(text, self.type_size) > self._text_room for text in set(words)):
            words = [clipped(value) for value in self.values.flat]
        for (place, number), tile, text in zip(
            self.numbers.items(), self.tiles, words, strict=True
        ):
            shade = self.shade(heat[place], self._hues.get(place))
            tile.paint(mix(theme.surface, shade, fades[place]))
            ink = legible(theme.text, shade, 4.6) if heat[place] > 0 else theme.muted
            number.write(text).paint(ink).show(fades[place])

    def _shade(self, levels: Floats) -> None:
        (across, up), box, gap = self.cell_size, self.box, self._gap
        for level, tile in enumerate(self.tiles):
            rows, columns = np.nonzero(levels == level)
            left, top = box.left + columns * across + gap / 2, box.top - rows * up - gap / 2
            tile.draw(rectangles(left, top - up + gap, left + across - gap, top))
            tile.paint(self.shade(level / _SHADES))


class Outline(Shape):
    """A ring round some cells of a matrix."""

    def __init__(self, color: Color) -> None:
        super().__init__(color, width=4)
        self.boxes: tuple[Box, ...] = ()

    def surround(self, *boxes: Box) -> Self:
        if boxes != self.boxes:
            self.boxes = boxes
            self.draw(join(*(rounded(box.inset(-1), min(12, box.height / 6)) for box in boxes)))
        return self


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
        if not whole and across >= LEAST_CELL[0] / 2 and len(states) <= len(ascii_lowercase):
            self._top = [f"({letter})" for letter in ascii_lowercase[: len(states)]]
            self._side = [f"{name} {key}" for name, key in zip(self._side, self._top, strict=True)]
            across = self._share(box, columns, least_margin)
        header = 1.28 * self._size * self._lines + 12
        up = min((box.height - header) / rows, _LARGEST_CELL[1], max(across, LEAST_CELL[1]))
        across = min(across, max(2.4 * up, 120))
        self.box = Box.around(box.centre, self._margin + columns * across, header + rows * up)
        self.grid = self.box.inset(left=self._margin, top=header)
        self.cell_size, self.numbered = (across, up), _holds_a_number(across, up)

    @classmethod
    def room_for(
        cls,
        cast: Cast,
        box: Box,
        spare: tuple[float, float] = (0, 0),
        least_margin: float = 0,
        at_most: int = 12,
    ) -> list[int]:
        """The most important states, as many as leave every cell room for a number."""
        for count in range(min(at_most, len(cast)), 1, -1):
            states = cast.featured(count)
            if cls(cast.theme, headings(cast, states), box, spare, least_margin).numbered:
                return states
        return cast.featured(1)

    def beside(self, matrix: Matrix) -> Part:
        """The names of the rows: every one, or evenly spaced ones if the rows are thin."""
        up, part = matrix.cell_size[1], Part()
        for row in range(0, len(self._states), ceil(1.1 * self._size / up)):
            at = matrix.box.left - _NAME_GAP, matrix.cells(row).centre[1]
            lines = 2 if up > 2.5 * self._size else 1
            room = self._margin - _NAME_GAP + 1
            part.add(self._label(self._side[row], row, at, room, lines, right=True))
        return part

    def above(self, matrix: Matrix) -> Part:
        across, part = matrix.cell_size[0], Part()
        longest = min(self._longest(self._top), 150) + 14
        every = 1 if matrix.numbered else ceil(longest / across)
        for column in range(0, len(self._states) - every // 2, every):
            x = matrix.cells(column=column).centre[0]
            at = x, matrix.box.top + 8 + 0.64 * self._size * self._lines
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
        allowed = min(0.27 * box.width, max(116, box.width - columns * (LEAST_CELL[0] + 1) - 20))
        self._margin = max(least_margin, min(self._longest(self._side), allowed) + _NAME_GAP)
        return min((box.width - self._margin) / columns, _LARGEST_CELL[0])

    def _longest(self, names: Iterable[str]) -> float:
        return max(self._theme.width_of(name, self._size, True) for name in names)

    def _wrapped(self, name: str, room: float) -> tuple[str, ...]:
        font = self._theme.font
        return typeset(name, self._size, family=font, bold=True, width=room, max_lines=2).lines


class Key(Part):
    """What the shades of a matrix without numbers mean."""

    def __init__(self, theme: Theme, matrix: Matrix, box: Box) -> None:
        super().__init__()
        strip = Box.around(box.centre, min(340, box.width - 260), 22)
        for level, swatch in enumerate(strip.columns(*[1] * (_SHADES + 1), gap=0)):
            outline = rectangles(swatch.left, swatch.bottom, swatch.right, swatch.top)
            self.add(Shape(matrix.shade(level / _SHADES), outline))
        y = strip.centre[1]
        self.add(Label(theme, "0", (strip.left - 14, y), size=26, align="right"))
        self.top_value = self.put(Label(theme, "1", (strip.right + 14, y), size=26, align="left"))

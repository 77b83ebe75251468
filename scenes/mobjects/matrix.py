"""A matrix as a heat map, with its numbers where they fit. One row or column makes a vector."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Chain, Floats
from markovreel.scenes.layout.box import Box, Point
from markovreel.scenes.layout.curves import join, rectangles, rounded
from markovreel.scenes.mobjects.ink import Label, Panel, Part, Shape
from markovreel.scenes.mobjects.matrix_names import Names, headings, holds_a_number
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.colors import Color, legible, mix
from markovreel.scenes.style.entries import clipped, entries_of, spelled
from markovreel.scenes.style.theme import DARK, Theme
from markovreel.scenes.style.typeset import SMALLEST

_DEFAULT_BOX = Box.around((0, 0), 900, 760)
_SHADES = 16
_FAINTEST = 0.13
_DEEPEST_UNDER_TEXT = 0.52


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
        largest: int = 46,
    ) -> None:
        """`widest` is the longest number that will be written, and sets the size of the type.

        `hues` give the numbered cells colours of their own, row by row.
        """
        super().__init__(box)
        self._hues = dict(zip(np.ndindex(shape), hues, strict=False))
        self._theme, self.shape = theme, shape
        self.cell_size = across, up = box.width / shape[1], box.height / shape[0]
        self._gap = float(np.clip(min(across, up) / 14, 1, 6))
        self._text_room = across - self._gap - 6
        fitting = 0.86 * self._text_room / theme.width_of(widest, 1)
        self.type_size = max(SMALLEST, int(min(fitting, 0.46 * up, largest)))
        self.numbered = holds_a_number(across, up)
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
        matrix.add(names.beside(matrix.box), names.above(matrix.box))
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
            warmth, fade = heat.item(place), fades.item(place)
            shade = self.shade(warmth, self._hues.get(place))
            tile.paint(mix(theme.surface, shade, fade))
            ink = legible(theme.text, shade, 4.6) if warmth > 0 else theme.muted
            number.write(text).paint(ink).show(fade)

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

    def enclose(self, *boxes: Box) -> Self:
        if boxes != self.boxes:
            self.boxes = boxes
            self.draw(join(*(rounded(box.inset(-1), min(12, box.height / 6)) for box in boxes)))
        return self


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

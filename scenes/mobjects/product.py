"""A distribution, the transition matrix and their product, lined up state by state."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from markovreel.scenes.layout.box import Box
from markovreel.scenes.mobjects.ink import Label, Panel
from markovreel.scenes.mobjects.matrix import Matrix
from markovreel.scenes.mobjects.matrix_names import Heading, Names
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.theme import Theme

_ROW_GAP, _COLUMN_GAP = 20, 44
_ROOM_FOR_SYMBOL = 132


class Product(Panel):
    """By rows it reads downward, π(n) × P = π(n+1); by columns across, P × π(n) = π(n+1)."""

    def __init__(
        self,
        theme: Theme,
        box: Box,
        states: Sequence[Heading],
        by_rows: bool,
        widest: tuple[str, str],
    ) -> None:
        """`widest` are the longest numbers of the matrix and of the distributions."""
        super().__init__(box)
        self._theme, self._by_rows, count = theme, by_rows, len(states)
        names = Names(theme, states, *_room(box, by_rows))
        (across, up), grid = names.cell_size, names.grid
        size = 36 if up > 80 else 30
        if by_rows:
            header = names.box.top - grid.top
            before = Box(grid.left, 0, grid.right, names.box.top + _ROW_GAP).cut_top(up)[0]
            top = before.bottom - _ROW_GAP - header
            square = Box(grid.left, top - count * up, grid.right, top)
            after = Box(grid.left, grid.bottom - _ROW_GAP, grid.right, square.bottom - _ROW_GAP)
            spots = [(grid.left - 16, b.centre[1]) for b in (before, after)]
            corner = grid.left - 16, square.top + header / 2 + 4
            self._symbol_room = grid.left - 16 - box.left
        else:
            left = grid.left - _COLUMN_GAP
            whole = Box(left, grid.bottom, grid.right + _COLUMN_GAP, grid.top)
            square, before, after = whole.columns(count, 1, 1, gap=_COLUMN_GAP)
            spots = [(b.centre[0], grid.top + 28) for b in (before, after)]
            corner = left - 16, grid.top + 28
            self._symbol_room = across + _COLUMN_GAP - 10
            for sign, b in (("×", before), ("=", after)):
                self.add(Label(theme, sign, (b.left - _COLUMN_GAP / 2, b.centre[1]), size=size))

        hues = [state.color or theme.muted for state in states]
        line = (1, count) if by_rows else (count, 1)
        self.before = self.put(Matrix(before, line, theme=theme, widest=widest[1], hues=hues))
        largest = min(46, self.before.type_size + 8)
        self.matrix = self.put(
            Matrix(square, (count, count), theme=theme, widest=widest[0], largest=largest)
        )
        self.add(names.beside(self.matrix.box), names.above(self.matrix.box))
        self.add(Label(theme, "× P" if by_rows else "P", corner, size=size, align="right"))
        self._symbols = [
            self.put(Label(theme, "", at, size=size, align="right" if by_rows else "center"))
            for at in spots
        ]
        self.after = self.put(Matrix(after, line, theme=theme, widest=widest[1], hues=hues))

    @staticmethod
    def room_for(cast: Cast, box: Box, by_rows: bool) -> int:
        return Names.room_for(cast, *_room(box, by_rows))

    def entry_of_result(self, place: int) -> Box:
        return self.after.cells(column=place) if self._by_rows else self.after.cells(row=place)

    def name_steps(self, step: int, opacity: float = 1.0) -> Self:
        """Call the two distributions π(`step` − 1) and π(`step`), if there is room."""
        sign = "= " * self._by_rows
        texts = f"π({step - 1:,})", f"{sign}π({step:,})"
        if self._theme.width_of(texts[1], self._symbols[1].block.size) > self._symbol_room:
            texts = "π(n−1)", f"{sign}π(n)"
        for symbol, text in zip(self._symbols, texts, strict=True):
            symbol.write(text).show(opacity)
        return self

    def hand_on(self, progress: float) -> Self:
        """Slide the result to the place of the input, ready for the next step."""
        x, y = progress * np.subtract(self.before.box.centre, self.after.box.centre)
        self.after.slide((round(x), round(y)))
        return self


def _room(box: Box, by_rows: bool) -> tuple[Box, tuple[int, int], float]:
    """What is left for cells and names, the spare columns and rows, and the least margin."""
    if by_rows:
        return box.inset(top=_ROW_GAP, bottom=_ROW_GAP), (0, 2), _ROOM_FOR_SYMBOL
    return box.inset(left=_COLUMN_GAP, right=_COLUMN_GAP), (2, 0), 40

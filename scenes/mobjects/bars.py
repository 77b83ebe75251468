"""Named horizontal bars from zero, with marks to aim at, columns of numbers and a scale."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import NOTHING, join, polygons, rectangles, segments
from markovreel.scenes.layout.scale import Scale, tick_label
from markovreel.scenes.mobjects.axes import HEADING, heading
from markovreel.scenes.mobjects.ink import Label, Panel, Part, Shape
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import DARK, Theme

_TICK_ROW = 36
_LEAST_ROW, _MOST_ROW = 36, 150
_MOST_TICKS = 4
_LEAST_PLOT = 160


class Bars(Panel):
    def __init__(
        self,
        box: Box,
        names: Sequence[str],
        *,
        theme: Theme = DARK,
        colors: Sequence[Color] = (),
        top: float = 1.0,
        title: str = "",
        columns: Sequence[str] = (),
        widest: str | Sequence[str] = "0.000",
    ) -> None:
        """`columns` head the numbers beside the bars, of which `widest` is the longest: of all
        columns, or of each."""
        count = len(names)
        # A few bars sit in the middle of a tall box rather than drift apart.
        spare = max(0, box.height - HEADING - _TICK_ROW - count * _MOST_ROW)
        super().__init__(box := box.inset(top=spare / 2, bottom=spare / 2))
        colors = colors or (theme.palette * count)[:count]
        body = box.inset(top=HEADING, bottom=_TICK_ROW)
        self.row_height = body.height / count
        samples = [widest] * len(columns) if isinstance(widest, str) else widest
        usual = float(np.clip(round(0.55 * self.row_height), 26, 34 if box.width > 700 else 28))
        # Text and gaps give way until the bars have room.
        for size, name_share, gap in ((usual, 0.3, 34), (24, 0.32, 34), (24, 0.24, 16)):
            whole = max(theme.width_of(name, size, True) for name in names)
            longest = min(whole, name_share * box.width)
            widths = [
                max(theme.width_of(sample, size), theme.width_of(head, 24)) + gap
                for sample, head in zip(samples, columns, strict=True)
            ]
            if (longest == whole or size == 24) and box.width - longest - sum(widths) > _LEAST_PLOT:
                break
        rights = [box.right - sum(widths[k + 1 :]) for k in range(len(columns))]
        self.plot = body.inset(left=longest + 18, right=sum(widths) + 22)

        self.title = self.put(heading(theme, title, box.inset(right=sum(widths))))
        self.grid = self.put(Shape(theme.grid, width=2))
        self._ticks = [
            self.put(Label(theme, size=24, color=theme.muted)) for _ in range(_MOST_TICKS + 1)
        ]
        self.bars = [self.put(Shape(color)) for color in colors]
        axis = segments(self.plot.point(0, 0), self.plot.point(0, 1))
        self.add(Shape(theme.line, axis, width=2))
        self.mark_lines = Shape(theme.text, width=4)
        self.marks = self.put(Part(self.mark_lines))
        lines = 2 if self.row_height >= 60 else 1
        self.names = [
            self.put(
                Label(
                    theme,
                    name,
                    size=size,
                    color=color,
                    align="right",
                    bold=True,
                    width=longest,
                    max_lines=lines,
                )
            )
            for name, color in zip(names, colors, strict=True)
        ]
        self.cells = [[Label(theme, size=size, align="right") for _ in names] for _ in columns]
        self.columns = [
            self.put(
                Part(
                    Label(
                        theme, head, (x, box.top - 16), size=24, color=theme.muted, align="right"
                    ),
                    *cells,
                )
            )
            for head, x, cells in zip(columns, rights, self.cells, strict=True)
        ]
        self._rights = rights
        self._shown: tuple[bytes, ...] = ()
        self._scale_top = 0.0
        self.set_values(np.zeros(count), top=top)

    @staticmethod
    def room_for(box: Box) -> int:
        """How many bars fit in `box`."""
        return max(1, int((box.height - HEADING - _TICK_ROW) / _LEAST_ROW))

    def set_values(
        self,
        values: ArrayLike,
        *,
        top: float | None = None,
        marks: ArrayLike | None = None,
        places: ArrayLike | None = None,
    ) -> Self:
        """`places` are the rows, from 0 at the top; fractions of a row animate a reordering.

        A bar that is longer than the scale ends in a point.
        """
        if top is not None and top != self._scale_top:
            self._rescale(top)
        lengths = np.asarray(values, float)
        rows = np.arange(len(lengths), dtype=float) if places is None else np.asarray(places, float)
        aims = np.empty(0) if marks is None else np.asarray(marks, float)
        shown = lengths.tobytes(), rows.tobytes(), aims.tobytes()
        if shown == self._shown:
            return self
        self._shown = shown

        plot, half = self.plot, min(0.3 * self.row_height, 32)
        middles = plot.top - (rows + 0.5) * self.row_height
        ends = self._across(lengths)
        outlines = rectangles(plot.left, middles - half, ends, middles + half).reshape(-1, 4, 4, 2)
        for row, y in enumerate(middles.tolist()):
            outline = outlines[row] if lengths[row] > 0 else NOTHING
            if lengths[row] > self._scale_top * (1 + 1e-9):
                point = [(plot.right, y - half), (plot.right + 16, y), (plot.right, y + half)]
                outline = join(outline, polygons(point))
            self.bars[row].draw(outline)
            self.names[row].place((plot.left - 16, y))
            for cells, right in zip(self.cells, self._rights, strict=True):
                cells[row].place((right, y))
        on_scale = np.flatnonzero(aims <= self._scale_top * (1 + 1e-9))
        centres = np.column_stack([self._across(aims[on_scale]), middles[on_scale]])
        reach = (0, min(half + 12, 0.42 * self.row_height))
        self.mark_lines.draw(segments(centres - reach, centres + reach))
        return self

    def write(self, column: int, texts: Sequence[str], opacity: float = 1.0) -> Self:
        for cell, text in zip(self.cells[column], texts, strict=True):
            cell.write(text).show(opacity)
        return self

    def _across(self, values: ArrayLike) -> Floats:
        return self.plot.left + self.plot.width * Scale(0, self._scale_top).fraction(values)

    def _rescale(self, top: float) -> None:
        self._scale_top, self._shown = top, ()
        spacing = 105 if top >= 0.04 else 150
        ticks = Scale(0, top).ticks(min(_MOST_TICKS, int(self.plot.width / spacing)))
        feet = np.column_stack([self._across(ticks), np.full(len(ticks), self.plot.bottom)])
        self.grid.draw(segments(feet, feet + np.array([0, self.plot.height])))
        for index, label in enumerate(self._ticks):
            label.write(tick_label(ticks[index]) if index < len(ticks) else "")
            label.place((feet[min(index, len(ticks) - 1), 0], self.plot.bottom - 22))

"""A value for each state as bars, over the equation that gives one of them."""

from collections.abc import Callable, Sequence

import numpy as np

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import rectangles, rounded, segments
from markovreel.scenes.layout.scale import round_up
from markovreel.scenes.mobjects.axes import HEADING, heading
from markovreel.scenes.mobjects.bars import Bars
from markovreel.scenes.mobjects.ink import Label, Panel, Shape
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.colors import Color

_EQUATION = 76
_MOST_STATES = 16
_COLUMN_TEXT = 28
_LARGEST = 1e300


class StateValues(Panel):
    def __init__(
        self,
        cast: Cast,
        box: Box,
        values: Floats,
        spell: Callable[[int], str],
        *,
        title: str,
        equations: Sequence[str],
        colors: Callable[[int], Color],
    ) -> None:
        """The first of `equations` that fits is shown. A low box has upright bars, if they fit."""
        super().__init__(box)
        self.theme = theme = cast.theme
        strip, chart = box.cut_bottom(_EQUATION, gap=20)
        self.states = states = cast.featured(_MOST_STATES)
        texts = [*map(spell, states), *map(cast.name, states)]
        needed = len(states) * (max(theme.width_of(t, _COLUMN_TEXT, True) for t in texts) + 16)
        upright = Bars.room_for(chart) < len(cast) == len(states) and needed <= chart.width
        if not upright:
            self.states = states = cast.featured(min(12, Bars.room_for(chart)))
        if len(states) < len(cast):
            title += f" ({len(states)} of {len(cast):,} states)"
        # An infinite value has its number but no bar.
        lengths = np.where(values[states] < _LARGEST, values[states], 0)
        draw = self._columns if upright else self._rows
        names, hues = [cast.name(s) for s in states], [colors(s) for s in states]
        draw(chart, title, names, lengths, list(map(spell, states)), hues)

        room = strip.width - 48
        fitting = (
            (line, size)
            for line in equations
            for size in (40, 36, 32, 28)
            if theme.width_of(line, size) <= room
        )
        line, size = next(fitting, (equations[-1], 24))
        self.add(Shape(theme.surface, rounded(strip, 18)))
        self.equation = self.put(Label(theme, line, strip.centre, size=size, width=room))

    def _rows(
        self,
        box: Box,
        title: str,
        names: list[str],
        values: Floats,
        texts: list[str],
        colors: list[Color],
    ) -> None:
        top, widest = round_up(float(values.max())), max(texts, key=len)
        bars = Bars(
            box, names, theme=self.theme, colors=colors, top=top, columns=[""], widest=widest
        )
        self.add(bars.set_values(values).write(0, texts), heading(self.theme, title, bars.box))
        self.bars = bars.bars

    def _columns(
        self,
        box: Box,
        title: str,
        names: list[str],
        values: Floats,
        texts: list[str],
        colors: list[Color],
    ) -> None:
        theme, plot = self.theme, box.inset(top=HEADING + 42, bottom=40)
        pitch = plot.width / len(names)
        size, half = (34 if pitch > 150 else _COLUMN_TEXT), min(0.32 * pitch, 52)
        middles = plot.left + pitch * (np.arange(len(names)) + 0.5)
        tops = plot.bottom + plot.height * values / (values.max() or 1)
        self.bars = []
        for x, top, name, text, color in zip(middles, tops, names, texts, colors, strict=True):
            self.bars.append(
                self.put(Shape(color, rectangles(x - half, plot.bottom, x + half, top)))
            )
            fits = max(theme.width_of(t, size, True) for t in (name, text)) < pitch - 12
            own = size if fits else _COLUMN_TEXT
            self.add(Label(theme, text, (x, top + 24), size=own))
            self.add(Label(theme, name, (x, plot.bottom - 25), size=own, color=color, bold=True))
        self.add(Shape(theme.line, segments(plot.point(0, 0), plot.point(1, 0)), width=2))
        self.add(heading(theme, title, box))

"""An axis whose range can change in plain view."""

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import segments
from markovreel.scenes.layout.scale import Scale, tick_label
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.style.theme import Theme

_MOST_GAPS = 5


class Ruler(Part):
    """The ticks of one axis of `plot`: grid lines if it is upright, and otherwise notches."""

    def __init__(self, theme: Theme, plot: Box, *, upright: bool, spacing: float) -> None:
        super().__init__()
        self._plot, self._upright = plot, upright
        self._gaps = min(_MOST_GAPS, int((plot.height if upright else plot.width) / spacing))
        self._lines = self.put(Shape(theme.grid if upright else theme.line, width=2))
        self.labels = [
            self.put(
                Label(theme, size=26, color=theme.muted, align="right" if upright else "center")
            )
            for _ in range(_MOST_GAPS + 1)
        ]
        self.extent: Scale | None = None

    def place_of(self, values: ArrayLike) -> Floats:
        assert self.extent is not None
        plot, share = self._plot, self.extent.fraction(values)
        return (
            plot.bottom + plot.height * share if self._upright else plot.left + plot.width * share
        )

    def span(self, extent: Scale) -> None:
        if extent == self.extent:
            return
        self.extent, plot = extent, self._plot
        ticks = extent.ticks(self._gaps)
        places = self.place_of(ticks)
        if self._upright:
            starts = np.column_stack([np.full_like(places, plot.left), places])
            ends, spots = starts + np.array([plot.width, 0]), starts - (12, 0)
        else:
            starts = np.column_stack([places, np.full_like(places, plot.bottom)])
            ends, spots = starts - (0, 7), starts - (0, 27)
        self._lines.draw(segments(starts, ends))
        for index, label in enumerate(self.labels):
            label.write(tick_label(ticks[index]) if index < len(ticks) else "")
            label.place(spots[index] if index < len(ticks) else plot.centre)

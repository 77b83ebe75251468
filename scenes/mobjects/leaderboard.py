"""The top of a ranking as bars, whose rows overtake each other, drop out and come in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from markovcore.rank_runs import Leaders
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.scale import round_up
from markovreel.scenes.mobjects.bars import Bars
from markovreel.scenes.stories.timeline import smooth
from markovreel.scenes.style.cast import Cast

_FURTHEST_OVERTAKING = 2


@dataclass(frozen=True, eq=False)
class Standing:
    leaders: Leaders
    title: str
    spell: Callable[[float], str]
    top: float
    """The largest value that its scale must hold."""

    @cached_property
    def texts(self) -> list[str]:
        return [self.spell(value) for value in self.leaders.values.tolist()]


class Leaderboard(Bars):
    def __init__(self, cast: Cast, box: Box, standings: Sequence[Standing]) -> None:
        """`standings` are all that it will show, so that it can leave room for them."""
        self._cast = cast
        self._count = min(len(standings[0].leaders.states), Bars.room_for(box))
        names = {cast.name(s) for one in standings for s in one.leaders.states[: self._count]}
        longest = max(sorted(names), key=lambda name: cast.theme.width_of(name, 30, True))
        super().__init__(
            box,
            [longest] * self._count,
            theme=cast.theme,
            title=max((one.title for one in standings), key=len),
            columns=[""],
            widest=max((text for one in standings for text in one.texts), key=len),
        )
        self._state: tuple[Standing, Standing, float] | None = None
        self.states: list[int] = []
        """The state that each row now shows."""

    def blend(self, before: Standing, after: Standing, amount: float) -> Self:
        """Numbers switch halfway, when a row that drops out hands over to one that comes in."""
        if amount in (0, 1):
            before = after = after if amount else before
            amount = 1.0
        if (before, after, amount) == self._state:
            return self
        self._state, count, late = (before, after, amount), self._count, amount >= 0.5
        old, new = (one.leaders.states[:count].tolist() for one in (before, after))
        entering = (place for place, state in enumerate(new) if state not in old)
        stays = np.array([state in new for state in old])
        starts = np.arange(count)
        ends = np.array([new.index(state) if state in new else next(entering) for state in old])
        # Rows that travelled far would pile up on the way, so they leave and come back.
        stays &= np.abs(ends - starts) <= _FURTHEST_OVERTAKING
        first, last = before.leaders.values[:count], after.leaders.values[ends]
        low, high = round_up(before.top), round_up(after.top)
        top = high if amount == 1 else low + amount * (high - low)
        values = first + amount * (last - first)
        if recast := before.title != after.title:
            # Lengths glide from one quantity to another, while the scale is hidden.
            top = high if late else low
            values = top * (first / low + amount * (last / high - first / low))
        passing = abs(2 * amount - 1)
        places = starts + amount * (ends - starts)
        own = ends if late else starts
        self.set_values(
            np.where(stays, values, last if late else first),
            top=top,
            places=np.where(stays, places, own),
        )
        shown = after if late else before
        self.states = shown.leaders.states[own].tolist()
        self.write(0, [shown.texts[place] for place in own])
        for row, state in enumerate(self.states):
            color, opacity = self._cast.color(state), 1 if stays[row] else smooth(2 * passing - 1)
            self.names[row].write(self._cast.name(state)).paint(color).show(opacity)
            self.bars[row].paint(color).show(opacity)
            self.cells[0][row].show(smooth(2 * passing - 1) if recast else opacity)
        self.title.write(shown.title).show(passing if recast else 1)
        for guide in (self.grid, *self._ticks):
            guide.show(passing if recast else 1)
        return self

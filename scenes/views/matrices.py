"""What the views that show a chain's matrix have in common."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from markovreel.scenes.layout.box import Box
from markovreel.scenes.mobjects.ink import Label
from markovreel.scenes.mobjects.matrix import Matrix
from markovreel.scenes.stories.matrices import MatrixStory
from markovreel.scenes.views.view import View

SceneStory = TypeVar("SceneStory", bound=MatrixStory[Any])


class MatrixView(View[SceneStory]):
    states: list[int]
    """Those with a row and a column in the picture."""

    def oriented(self, table: np.ndarray) -> np.ndarray:
        """A table of [from, to], turned as the lecturer writes it."""
        return table if self.story.by_rows else table.T

    def cells(self, matrix: Matrix, source: int | None, target: int | None) -> list[Box]:
        """The entry for a move, or all those from or to one state; nothing if it is left out."""
        if any(state is not None and state not in self.states for state in (source, target)):
            return []
        places = [None if state is None else self.states.index(state) for state in (source, target)]
        return [matrix.cells(*(places if self.story.by_rows else places[::-1]))]

    def excerpt(self, box: Box, room_in: Callable[[Box], int]) -> tuple[list[int], Box, Label]:
        """The states that fit, the box for them, and a note at its foot if some are left out."""
        cast = self.story.cast
        if room_in(box) >= len(cast):
            return cast.featured(len(cast)), box, Label(self.theme)
        strip, rest = box.cut_bottom(30, gap=6)
        states = cast.featured(room_in(rest))
        text = f"showing {len(states)} of {len(cast):,} states"
        return states, rest, Label(self.theme, text, strip.centre, size=24, color=self.theme.muted)


def turn_of(progress: float, count: int, begin: float = 0.08, end: float = 0.85) -> int:
    """Which of `count` things has its turn at this point of a beat. The last keeps it."""
    return int(np.clip((progress - begin) / (end - begin) * count, 0, count - 1))

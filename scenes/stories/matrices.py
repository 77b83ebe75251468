"""What the scenes that show the transition matrix have in common."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np

from markovcore.dead_ends import with_loops
from markovcore.vector import Numbers
from markovcore.walk import Walk
from markovreel.scenes.options.diagrams import DiagramOptions
from markovreel.scenes.stories.story import Story
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.words import states_listed
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.entries import Texts, entries_of, spelled, uses_fractions

Options = TypeVar("Options", bound=DiagramOptions, covariant=True)

_MOST_DESCRIBED = 8


class MatrixStory(Story[Options]):
    """Dead ends get a loop, so that the diagram and the matrix agree."""

    cast: Cast

    def read_walk(self, source: object) -> None:
        given = self.read_drawable(source)
        self.stuck = np.flatnonzero(given.dead_ends)
        self.chain = with_loops(given)
        self.walk = Walk(self.chain)
        self.by_rows = self.options.convention == "rows"
        self.row, self.column = ("row", "column") if self.by_rows else ("column", "row")
        """What the lecturer calls the moves out of a state, and those into it."""

    def tell_dead_ends(self) -> Iterator[Beat]:
        if len(self.stuck):
            are = "is a dead end, so it" if len(self.stuck) == 1 else "are dead ends, so each"
            names = states_listed(self.cast, self.stuck, 2)
            yield Beat("dead-ends", f"{names} {are} gets a loop and keeps what arrives.")

    def spelled(self, numbers: Numbers) -> Texts:
        return spelled(numbers, uses_fractions(self.chain))

    def entry_name(self, source: int, target: int, matrix: str = "P") -> str:
        """P(A, B), or P(B, A) by columns."""
        row, column = (source, target) if self.by_rows else (target, source)
        return f"{matrix}({self.cast.symbol(row)}, {self.cast.symbol(column)})"

    def matrix_described(self, name: str = "P", texts: Texts | None = None) -> str:
        """For transcripts. `texts` are the entries among `described_states`."""
        states = self.described_states
        table = entries_of(self.chain, states)[1] if texts is None else texts
        names = [self.cast.name(state) for state in states]
        rows = (f"from {n}: {', '.join(row)}" for n, row in zip(names, table, strict=True))
        return f"The entries of {name}, to {', '.join(names)} in turn, are {'; '.join(rows)}."

    @property
    def described_states(self) -> list[int]:
        return self.cast.featured(_MOST_DESCRIBED)

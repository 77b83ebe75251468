"""A finite Markov chain, as the user gave it.

`P[i, j]` is the probability of moving from state `i` to state `j`. Every row sums to 1, except
that of a dead end, which is empty: what happens there is each computation's choice (see `Walk`).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from markovcore.errors import InputError, suggestion

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


@dataclass(frozen=True, eq=False, repr=False)
class Chain:
    """Named states and their links, in compressed rows with ascending targets.

    The links of state `i` are the slice `offsets[i]:offsets[i + 1]` of `targets`,
    `probabilities`, `exact` and `typed`. No link has probability zero.
    """

    states: tuple[str, ...]
    offsets: Ints
    targets: Ints
    probabilities: Floats
    exact: tuple[Fraction, ...] | None = None
    typed: tuple[str, ...] | None = None
    """Each probability as it was spelled ("0.6", "1/3"), where that is its value."""
    name: str = "chain"
    positions: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """Where the source pins states in a drawing: any units, y upwards."""
    start: int = 0
    """The state to start from when the user names none."""

    def __post_init__(self) -> None:
        for array in (self.offsets, self.targets, self.probabilities):
            array.setflags(write=False)
        object.__setattr__(self, "positions", MappingProxyType(dict(self.positions)))

    @classmethod
    def from_rows(
        cls, states: Sequence[str], rows: Sequence[Mapping[int, Fraction | int]], **details: Any
    ) -> Self:
        """An exact chain from each state's `{target: weight}`, scaled to sum to 1."""
        kept = [sorted((j, w) for j, w in row.items() if w) for row in rows]
        totals = [sum(weight for _, weight in row) for row in kept]
        exact = tuple(
            Fraction(weight, total)
            for row, total in zip(kept, totals, strict=True)
            for _, weight in row
        )
        return cls(
            tuple(states),
            np.cumsum([0, *map(len, kept)]),
            np.array([j for row in kept for j, _ in row], dtype=np.int64),
            np.array(exact, dtype=np.float64),
            exact,
            **details,
        )

    def __deepcopy__(self, memo: object) -> Self:
        # Manim copies a diagram, and with it the chain, for most animations.
        return self

    def __len__(self) -> int:
        return len(self.states)

    def __repr__(self) -> str:
        return f"<Chain {self.name!r}: {len(self)} states, {len(self.targets)} links>"

    @cached_property
    def sources(self) -> Ints:
        """The state that each link leaves."""
        return frozen(np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets)))

    @cached_property
    def dead_ends(self) -> Bools:
        return frozen(np.diff(self.offsets) == 0)

    def links_from(self, state: int) -> range:
        """The numbers of the links that leave `state`."""
        return range(self.offsets[state], self.offsets[state + 1])

    def index(self, state: str) -> int:
        try:
            return self.states.index(state)
        except ValueError:
            hint = suggestion(state, self.states)
            raise InputError(f"{self.name} has no state '{state}'. {hint}") from None

    def dense(self) -> Floats:
        matrix = np.zeros((len(self), len(self)))
        matrix[self.sources, self.targets] = self.probabilities
        return matrix

    def sparse(self) -> Any:
        """The matrix as a `scipy.sparse.csr_array` that shares this chain's memory."""
        # Importing SciPy takes longer than analysing a small chain.
        from scipy.sparse import csr_array

        parts = self.probabilities, self.targets, self.offsets
        return csr_array(parts, shape=(len(self), len(self)))


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """`array`, made read-only."""
    array.setflags(write=False)
    return array

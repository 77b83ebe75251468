"""What every reader produces: weighted links between named states, not yet probabilities."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from markovcore.chain import Floats, Ints
from markovcore.errors import InputError
from markovcore.reading.names import clean_name
from markovcore.reading.numerals import is_whole, tidied, weight_of
from markovcore.reading.request import quoted

MOST_EXACT_LINKS = 20_000
"""Past this many links, spellings are dropped and the chain is floating-point only."""


@dataclass(frozen=True)
class Weights:
    states: Sequence[str]
    sources: Ints
    targets: Ints
    values: Floats | None
    """All positive. None where the links carry no weights."""
    spellings: Sequence[str] | None = None
    is_matrix: bool = False
    """A matrix must sum to 1 or hold counts, and may be written by columns."""
    are_probabilities: bool = False
    """The source calls its values probabilities, so they are never taken for counts."""
    are_observed: bool = False
    """The values count observed steps, and so are never taken for probabilities."""
    may_be_grouped: bool = False
    """The values were cells of text, in which 1.200 may be a German 1200."""
    undirected: bool = False
    precision: float = 1e-9
    """How far a program's arithmetic may leave a sum from 1."""
    positions: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    def transposed(self) -> Self:
        return replace(self, sources=self.targets, targets=self.sources)

    def mirrored(self) -> Self:
        """Each link in both directions. A loop has only one."""
        back = np.flatnonzero(self.sources != self.targets)
        return replace(
            self,
            sources=np.concatenate([self.sources, self.targets[back]]),
            targets=np.concatenate([self.targets, self.sources[back]]),
            values=None if self.values is None else np.append(self.values, self.values[back]),
            spellings=self.spellings
            and [*self.spellings, *(self.spellings[i] for i in back.tolist())],
        )

    def in_numeric_order(self) -> Self:
        """With the states in order, if all are whole numbers."""
        if not all(map(is_whole, self.states)):
            return self
        numbers = np.array(self.states, dtype=np.int64)
        order = np.argsort(numbers, kind="stable")
        rank = np.argsort(order).astype(np.int32)
        states = [self.states[i] for i in order.tolist()]
        return replace(self, states=states, sources=rank[self.sources], targets=rank[self.targets])


class LinkCollector:
    """Gathers links one at a time, numbering states as they first appear."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._by_raw_name: dict[str, int] = {}
        self._ends = array("i")
        self._values = array("d")
        self._spellings: list[str] = []
        self._weighted: bool | None = None

    def state(self, raw_name: str) -> int:
        number = self._by_raw_name.get(raw_name)
        if number is None:
            if not (name := clean_name(raw_name)):
                raise InputError("a state's name is missing. A link needs a source and a target.")
            number = self._numbers.setdefault(name, len(self._numbers))
            self._by_raw_name[raw_name] = number
        return number

    def add(self, source: str, target: str, weight: str | None, place: str = "") -> None:
        try:
            ends = self.state(source), self.state(target)
            if self._weighted is None:
                self._weighted = weight is not None
            if self._weighted != (weight is not None):
                raise InputError("some links have a weight and some do not. Give all or none one.")
            if weight is not None:
                if not (value := weight_of(weight)):
                    return
                self._values.append(value)
                if len(self._spellings) <= MOST_EXACT_LINKS:
                    self._spellings.append(tidied(weight))
        except InputError as error:
            place = place or f"{quoted(source)} → {quoted(target)}"
            raise InputError(f"{place}: {error}") from None
        self._ends.extend(ends)

    def weights(self) -> Weights:
        ends = np.array(self._ends, dtype=np.int32)
        return Weights(
            list(self._numbers),
            ends[0::2],
            ends[1::2],
            np.array(self._values) if self._weighted else None,
            self._spellings if 0 < len(self._spellings) <= MOST_EXACT_LINKS else None,
            are_probabilities=any(text.endswith("%") for text in self._spellings),
        )

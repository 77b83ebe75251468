"""A circular board game as a chain.

On each turn, a player on square i first quits with that square's probability, if it has one.
Otherwise a move m is picked by its weight, and the player lands on (i + m) mod the number of
squares. Landing on the foot of a jump carries the player to its other end, where the turn ends.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType

from markovcore.arithmetic import evaluate
from markovcore.chain import Chain
from markovcore.errors import InputError
from markovcore.limits import MAX_MOVES, MAX_SQUARES
from markovcore.rationals import parse_probability, parse_shares, parse_whole

OUT = "out"


@dataclass(frozen=True, eq=False)
class Board:
    squares: int
    moves: tuple[str, ...]
    weights: tuple[Fraction, ...]
    quits: Mapping[int, Fraction]
    jumps: Mapping[int, int]
    _landings: tuple[tuple[int, ...], ...] = field(repr=False)

    def landings(self, square: int) -> tuple[int, ...]:
        """For each move, the square it lands on before any jump."""
        return self._landings[square]

    @cached_property
    def chain(self) -> Chain:
        """The squares, followed by the absorbing state "out" if anybody can quit."""
        states = [str(square) for square in range(self.squares)]
        rows = [self._row(square) for square in range(self.squares)]
        if self.quits:
            states.append(OUT)
            rows.append({self.squares: Fraction(1)})
        return Chain.from_rows(states, rows, name=f"board:{','.join(self.moves)}")

    def _row(self, square: int) -> dict[int, Fraction]:
        leaving = self.quits.get(square, Fraction(0))
        row = defaultdict(Fraction, {self.squares: leaving})
        for landing, weight in zip(self.landings(square), self.weights, strict=True):
            row[self.jumps.get(landing, landing)] += (1 - leaving) * weight
        return row


def board(
    squares: int = 36,
    moves: str = "1,2",
    weights: str | None = None,
    quits: Sequence[str] = (),
    jumps: Sequence[str] = (),
) -> Board:
    """A board from its rules as typed: "1,i^2" or "1..6", "1/3,2/3", ["35:1/6"], ["30:10"]."""
    if not 1 <= squares <= MAX_SQUARES:
        raise InputError(f"A board cannot have {squares:,} squares. Use 1 to {MAX_SQUARES:,}.")
    texts = _moves(moves)
    distances = zip(*(evaluate(text, range(squares)) for text in texts), strict=True)
    landings = tuple(tuple((i + m) % squares for m in row) for i, row in enumerate(distances))
    chances = {
        square: parse_probability(chance, place)
        for square, (chance, place) in _by_square(quits, squares, "Quit", "35:1/6").items()
    }
    ends = {
        square: parse_whole(end, place, 0, squares - 1)
        for square, (end, place) in _by_square(jumps, squares, "Jump", "30:10").items()
    }
    return Board(
        squares,
        texts,
        _weights(weights, len(texts)),
        MappingProxyType({square: chance for square, chance in chances.items() if chance}),
        MappingProxyType(ends),
        landings,
    )


def _moves(text: str) -> tuple[str, ...]:
    moves: list[str] = []
    for item in map(str.strip, text.split(",")):
        if not item:
            raise InputError(f"Moves '{text}': one is empty. Write them like 1,2 or 1..6.")
        if re.fullmatch(r"\d*[dD]\d+", item):
            raise InputError(
                f"Moves '{item}': write one die as 1..6, and two as 2..12 "
                "with the weights 1,2,3,4,5,6,5,4,3,2,1."
            )
        if span := re.fullmatch(r"(-?\d{1,9}) *\.\. *(-?\d{1,9})", item):
            first, last = map(int, span.groups())
            if first > last:
                raise InputError(f"Moves '{item}' run backwards. Write {last}..{first}.")
            moves += map(str, range(first, last + 1)[: MAX_MOVES + 1])
        else:
            moves.append(item)
        if len(moves) > MAX_MOVES:
            raise InputError(f"There are too many moves. Use at most {MAX_MOVES}.")
    return tuple(moves)


def _weights(text: str | None, count: int) -> tuple[Fraction, ...]:
    if text is None:
        return (Fraction(1, count),) * count
    if len(items := text.split(",")) != count:
        raise InputError(
            f"Weights '{text}': found {len(items)}. Give one per move, {count} in all."
        )
    return tuple(parse_shares(items, f"Weights '{text}'"))


def _by_square(
    rules: Sequence[str], squares: int, kind: str, example: str
) -> dict[int, tuple[str, str]]:
    """What follows each rule's colon, and how to name that rule in a message."""
    found = {}
    for rule in rules:
        place = f"{kind} '{rule}'"
        head, colon, rest = rule.partition(":")
        if not colon:
            raise InputError(f"{place} has no colon. Write it like {example}.")
        if (square := parse_whole(head, place, 0, squares - 1)) in found:
            raise InputError(f"{place}: square {square} already has one. Keep one of the two.")
        found[square] = rest, place
    return found

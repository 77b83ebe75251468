"""The distribution of a player's square on a circular board, turn by turn."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from markovcore.chain import Floats, Ints
from markovcore.errors import InputError
from markovcore.evolve import distributions, exact_distributions, total_variation
from markovcore.limits import MAX_STEPS
from markovcore.longrun import long_run, settling_step
from markovcore.structure import structure
from markovcore.walk import Walk, point_mass
from markovreel.scenes.options.boards import BoardRules
from markovreel.scenes.options.common import CommonOptions
from markovreel.scenes.options.declare import option
from markovreel.scenes.stories.story import Story, Table
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.verdicts import conditions, perron_frobenius, ranked, stride_for
from markovreel.scenes.stories.words import counted, entry, listed, short_entry
from markovreel.scenes.style.numbers import decimal, percent, probability, superscript

SLOW_TURNS = 3
_LEAST_TURNS, _CLOSING_TURNS = 15, 12
_STILL_PLAYING = 0.2
_TRACE_POINTS = 240


@dataclass(frozen=True, kw_only=True)
class BoardOptions(BoardRules, CommonOptions):
    start: int = option(0, "The first square.", minimum=0)
    steps: int | None = option(
        None, "How many turns. By default, until the outcome shows.", minimum=1, maximum=MAX_STEPS
    )
    quit: tuple[str, ...] = option(
        (),
        "A chance of leaving the game from a square: 35:1/6. May be repeated.",
        metavar="SQUARE:P",
    )
    view: Literal["ring", "bars"] = option("ring", "Bars round a ring, or in a row.")

    def check(self) -> None:
        if self.start >= self.squares:
            raise InputError(f"--start must be a square from 0 to {self.squares - 1}.")


class BoardStory(Story[BoardOptions]):
    def prepare(self) -> None:
        options = self.options
        self.board = options.board(options.quit)
        self.title, self.subject = "A game on a circular board", options.moves or ""
        self.walk = walk = Walk(self.board.chain)
        self.start = point_mass(len(walk), options.start)
        self.outlook = long_run(walk, self.start)
        self.limit = self.outlook.average.values[: options.squares]
        self.leaving = float(self.outlook.average.values[options.squares :].sum())
        """The chance of quitting sooner or later."""
        self.settled = settling_step(walk, self.start)
        self.stride = stride_for(walk, self.start)
        self.steps = options.steps or self._enough_turns()
        self.final = distributions(walk, self.start, [self.steps])[0]
        self.early = exact_distributions(walk, self.start, range(min(SLOW_TURNS, self.steps) + 1))
        self.conditions = [] if self.board.quits else conditions(walk)

    def _enough_turns(self) -> int:
        if self.leaving > _STILL_PLAYING:
            # By the time nearly all have quit there would be no bars left to see.
            turns = settling_step(self.walk, self.start, _STILL_PLAYING * self.leaving)
            return max(_LEAST_TURNS, MAX_STEPS if turns is None else turns)
        if self.settled is None:
            return MAX_STEPS
        if self.outlook.converges:
            return max(_LEAST_TURNS, self.settled)
        return min(MAX_STEPS, max(36, self.settled + min(self.outlook.period, 36)) + SLOW_TURNS)

    @cached_property
    def bars(self) -> Floats:
        """The distribution over the squares at each turn shown."""
        rows = distributions(self.walk, self.start, self.timeline.steps.tolist())
        return rows[:, : self.options.squares]

    @property
    def early_reach(self) -> list[dict[int, str]]:
        """For each slow turn, the squares in reach, in the board's order, with their chances."""
        squares, first = self.options.squares, self.options.start
        behind = squares // 2 * any(move.startswith("-") for move in self.board.moves)
        rows = []
        for row in self.early:
            reached = np.flatnonzero(row.values).tolist()
            reached.sort(key=lambda s: (s - first + behind) % squares if s < squares else s)
            rows.append({square: short_entry(row, square) for square in reached})
        return rows

    def measure(self, rows: Floats) -> Floats:
        """What the chart follows: the mass still playing, or else the distance left to go."""
        on_board = rows[..., : self.options.squares]
        return on_board.sum(axis=-1) if self.leaving else total_variation(on_board, self.limit)

    @cached_property
    def trace(self) -> tuple[Ints, Floats]:
        even = np.linspace(0, self.steps, _TRACE_POINTS).round().astype(int)
        turns = np.union1d(even, self.timeline.steps)
        return turns, self.measure(distributions(self.walk, self.start, turns.tolist()))

    @property
    def rules(self) -> list[tuple[str, str]]:
        """What can happen on a turn, and its chance."""
        board = self.board
        chances = [probability(float(weight), weight) for weight in board.weights]
        moves = [_move_text(move) for move in board.moves]
        rules = [(f"move {m}", chance) for m, chance in zip(moves, chances, strict=True)]
        if len(moves) > 3 and len(set(chances)) == 1:
            rules = [(f"move {self._moves_listed()}", f"{chances[0]} each")]
        rules += [(f"on {s}, quit", probability(float(p), p)) for s, p in board.quits.items()]
        return rules + [(f"land on {a}, go to {b}", "always") for a, b in board.jumps.items()]

    def _moves_listed(self) -> str:
        moves = [move for move, w in zip(self.board.moves, self.board.weights, strict=True) if w]
        if len(moves) > 3 and all(move.isdecimal() for move in moves):
            numbers = list(map(int, moves))
            if numbers == list(range(numbers[0], numbers[0] + len(moves))):
                return f"{moves[0]} to {moves[-1]}"
        return " or ".join(listed([_move_text(move) for move in moves], 4).rsplit(" and ", 1))

    def tell(self) -> Iterator[Beat]:
        options, board = self.options, self.board
        yield Beat(
            "question",
            f"A player starts on square {options.start} of {options.squares:,}. "
            "Where will they be after many turns?",
            3,
            section="The rules",
            shows="; ".join(f"{what}: {chance}" for what, chance in self.rules).capitalize() + ".",
        )
        if board.jumps or board.quits:
            yield Beat("special-squares", self._special_squares())
        picks = "Each turn the move is"
        if sum(weight > 0 for weight in board.weights) > 1:
            coin = len(board.moves) == 2 and board.weights[0] == board.weights[1]
            picks = f"Each turn, {'a fair coin' if coin else 'chance'} picks a move of"
        square = ", where i is the current square" if "i" in "".join(board.moves) else ""
        rule = f"{picks} {self._moves_listed()}{square}."
        yield Beat("first-turn", rule, 3.5, 1, "Turn by turn")
        splits = "splits among the moves" if max(board.weights) < 1 else "moves along"
        yield Beat(
            "next-turns",
            f"A bar is the chance of being on its square. Every turn, each bar {splits}.",
            5,
            min(SLOW_TURNS, self.steps),
        )
        # Bars that never settle keep moving while the clip says so.
        swinging = not (self.outlook.converges or self.leaving) and self.steps > 2 * _CLOSING_TURNS
        told = self.steps - _CLOSING_TURNS * swinging
        if self.steps > SLOW_TURNS:
            follows = (
                "the chance of still playing"
                if self.leaving
                else "the total-variation distance to the long-run average"
            )
            yield Beat(
                "long-run",
                f"Now faster. The chart follows {follows}.",
                min(12 - 3 * swinging, 1 + 0.6 * (told - SLOW_TURNS)),
                told,
                "The long run",
            )
        tallest = np.argsort(-self.final[: options.squares], kind="stable")[:6]
        heights = "; ".join(f"{s}: {decimal(self.final[s])}" for s in tallest if self.final[s])
        shows = f"The tallest bars at turn {self.steps:,}, by square: {heights or 'none'}."
        yield Beat(
            "outcome", self._outcome(), 4, self.steps, "The outcome", reveal=True, shows=shows
        )
        yield Beat("reason", self._reason(), 4)

    def _special_squares(self) -> str:
        sentences = []
        if jumps := self.board.jumps:
            start, end = next(iter(jumps.items()))
            more = f", one of {len(jumps)} such jumps" if len(jumps) > 1 else ""
            sentences.append(f"Landing on {start} sends the player to {end}{more}.")
        if quits := self.board.quits:
            square, chance = next(iter(quits.items()))
            more = f", one of {len(quits)} such squares" if len(quits) > 1 else ""
            sentences.append(f"On {square}{more}, a player quits with chance {chance}.")
        return " ".join(sentences)

    def _outcome(self) -> str:
        turns, measure = counted(self.steps, "turn"), float(self.measure(self.final))
        if self.leaving:
            chance = decimal(measure) if measure > 1e-300 else "less than 10⁻³⁰⁰"
            return f"After {turns}, the chance of still playing is {chance}."
        if not self.outlook.converges:
            period = self.outlook.period
            return f"The bars never settle. In the long run they repeat every {period:,} turns."
        if self.settled is None or self.settled > self.steps:
            when = f"until turn {self.settled:,}" if self.settled else f"by turn {MAX_STEPS:,}"
            return (
                f"After {turns} the bars have yet to reach the marks. "
                f"The distance is not down to 0.01 {when}."
            )
        if self.settled == 0:
            return f"The bars were at their limit from the start: {self._shape()}."
        return (
            f"By turn {self.settled:,} the distance to the limit is at most 0.01: {self._shape()}."
        )

    def _shape(self) -> str:
        exact, reached = self.outlook.average, np.flatnonzero(self.limit)
        order, places = ranked(exact)
        peaks, height = np.flatnonzero(places == 0), entry(exact, order[0])
        if len(reached) == 1:
            return f"stuck on square {reached[0]}"
        if len(peaks) == self.options.squares:
            return f"uniform, {height} on every square"
        if len(peaks) < len(reached):
            where = listed([str(square) for square in peaks], 3)
            return f"uneven, with a peak of {height} on square{'s' * (len(peaks) > 1)} {where}"
        if len(reached) * 2 == self.options.squares and (np.diff(reached) == 2).all():
            own, other = ("odd", "even") if reached[0] else ("even", "odd")
            return f"{height} on each {own} square, and nothing on {other} ones"
        return f"{height} on each of {len(reached):,} squares, and nothing on the rest"

    def _reason(self) -> str:
        shape = structure(self.walk)
        if self.leaving and not self.limit.any():
            return "Quitting is final and always within reach, so in the end everyone leaves."
        if self.leaving:
            return (
                f"Some players get where no quitting square can be reached: "
                f"{percent(float(self.limit.sum()))} play for ever."
            )
        if self.board.quits:
            return "No quitting square can be reached from this start, so nobody ever quits."
        if shape.irreducible and not self.outlook.converges:
            return (
                f"Every round trip takes a multiple of {shape.classes[0].period:,} turns. "
                "The chain is irreducible but periodic, so Perron–Frobenius does not apply."
            )
        skipped = np.flatnonzero(shape.transient).tolist()
        if skipped and shape.forgets_start and set(skipped) <= self.board.jumps.keys():
            return (
                f"Nobody rests on {listed(list(map(str, skipped)), 3)}, so the chain is reducible. "
                "The other squares form one aperiodic class, so all starts share this limit."
            )
        return perron_frobenius(self.walk)

    def tables(self) -> Iterator[Table]:
        header = ["turn", *map(str, range(self.options.squares))]
        yield Table.by_step("distribution", header, self.timeline.steps.tolist(), self.bars)
        name = "still playing" if self.leaving else "distance"
        turns, values = self.trace
        yield Table.by_step(name.replace(" ", "-"), ["turn", name], turns.tolist(), values[:, None])


def _move_text(move: str) -> str:
    base, caret, power = move.partition("^")
    text = base + superscript(power) if caret and power.isdecimal() else move
    return text.replace("-", "−")

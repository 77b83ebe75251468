"""How fast one or two chains forget their start, and the eigenvalues that explain it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from markovcore.chain import Floats, Ints
from markovcore.errors import InputError
from markovcore.evolve import distributions, total_variation
from markovreel.scenes.options.boards import BoardRules, is_board
from markovreel.scenes.options.chains import ReadingOptions
from markovreel.scenes.options.common import CommonOptions
from markovreel.scenes.options.declare import option
from markovreel.scenes.stories.mixing_run import Run
from markovreel.scenes.stories.starts import DEAD_ENDS_KEEP
from markovreel.scenes.stories.story import Story, Table
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.verdicts import stride_for
from markovreel.scenes.stories.words import counted
from markovreel.scenes.style.numbers import as_typed, quantity

MOST_BARS = 100
_USUAL_CHAINS = "board:1,2", "board:1,i^2"
_SLOW_STEPS = 3
_MOST_POWERS, _POWERS_PER_SECOND = 10, 1.4
_SAMPLES = 120
# A chain this many times quicker than the other would be a vertical line on the other's axis.
_ZOOM_RATIO = 3


@dataclass(frozen=True, kw_only=True)
class MixingOptions(BoardRules, ReadingOptions, CommonOptions):
    chain: tuple[object, ...] = option(
        (),
        "A preset, file or matrix, or two to compare. --moves adds a board, and the other board "
        "rules also apply to board:MOVES. By default, board:1,2 against board:1,i^2.",
        metavar="CHAIN",
        positional=True,
        path=True,
    )
    start: str | None = option(
        None,
        "A state, worst, uniform, or a distribution such as A:0.3,B:0.7. By default, square 0 on "
        "a board, and otherwise the worst: the state that takes longest to mix.",
    )
    epsilon: float = option(
        0.01,
        "The total-variation distance to π that counts as mixed. Many books use 0.25.",
        minimum=1e-12,
        maximum=0.99,
    )

    def check(self) -> None:
        if len(self.sources) > 2:
            boards = ", counting the board of --moves" if self.moves is not None else ""
            raise InputError(f"Give one or two chains, not {len(self.sources)}{boards}.")
        self.require_a_board(*self.sources, remedy="Add --moves, or leave them out.")

    @property
    def sources(self) -> tuple[object, ...]:
        if self.moves is not None or (self.has_rules and not self.chain):
            return (*self.chain, "board")
        return self.chain or _USUAL_CHAINS


class MixingStory(Story[MixingOptions]):
    def prepare(self) -> None:
        options = self.options
        self.title = "How fast does a chain mix?"
        self.runs = runs = [self._run(source) for source in options.sources]
        if len(runs) > 1 and runs[0].name == runs[1].name:
            runs[0].name, runs[1].name = "the first chain", "the second chain"
        for run, place in zip(runs, ("first", "second"), strict=False):
            run.name = f"the {place} chain" if run.name == "chain" and len(runs) > 1 else run.name
        self.subject = runs[0].walk.chain.name if len(runs) == 1 else ""
        self.unit = "turn" if all(run.on_board for run in runs) else "step"
        self.epsilon = as_typed(options.epsilon)
        self.steps, least = max(run.span for run in runs), min(run.span for run in runs)
        self.near = least if least * _ZOOM_RATIO <= self.steps else self.steps
        """How far the chart goes before it zooms out."""
        self.stride = int(np.lcm.reduce([stride_for(run.walk, run.start) for run in runs]))

    def _run(self, source: object) -> Run:
        options = self.options
        on_board = is_board(source)
        chain = options.board_named(str(source)) if on_board else self.read(source)
        return Run(chain, self.theme, options.start, options.epsilon, on_board=on_board)

    @cached_property
    def levels(self) -> list[Floats]:
        """Each chain's π(n) at each step shown."""
        steps = self.timeline.steps.tolist()
        return [distributions(run.walk, run.start, steps) for run in self.runs]

    @cached_property
    def traces(self) -> tuple[Ints, list[Floats]]:
        """Steps, and each chain's distance there. It never rises, so sampling hides nothing."""
        even = [np.linspace(0, last, _SAMPLES + 1).round() for last in (self.near, self.steps)]
        crossings = [[max(0, run.time - 1), run.time] for run in self.runs if run.time is not None]
        steps = np.unique(np.concatenate([*even, *crossings, self.timeline.steps])).astype(int)
        return steps, [
            total_variation(distributions(run.walk, run.start, steps.tolist()), run.goal)
            for run in self.runs
        ]

    @cached_property
    def powers(self) -> int:
        """How far the eigenvalues' powers are followed: less in a hurry, lest they flicker."""
        line = self.timeline
        seconds = line.lengths[line.indices["powers"]] if "powers" in line.indices else 0
        return min(_MOST_POWERS, max(2, 1 + int(_POWERS_PER_SECOND * seconds)))

    def tell(self) -> Iterator[Beat]:
        yield from self._tell_distance()
        yield from self._tell_spectrum()
        yield Beat("conclusion", self._conclusion(), 5, section="The answer", reveal=True)

    def _tell_distance(self) -> Iterator[Beat]:
        runs, unit = self.runs, self.unit
        yield Beat(
            "question",
            f"The bars are π(n), and the marks a stationary π. How many {unit}s until they agree?",
            section="The distance to π",
            shows=" ".join(
                f"{run.name}: {counted(len(run.walk), 'state')}, starting from {run.origin}."
                for run in runs
            ),
        )
        if any(run.on_board for run in runs):
            square = any(run.on_board and "i" in run.walk.chain.name for run in runs)
            rule = "A board is named by its possible moves"
            yield Beat("boards", rule + ("; i is the current square." if square else "."))
        if any(run.walk.chain.dead_ends.any() for run in runs):
            yield Beat("dead-ends", DEAD_ENDS_KEEP)
        if any(len(run.walk) > MOST_BARS for run in runs):
            yield Beat("shared-bars", "With so many states, neighbours share a bar.")
        if any(run.closed_classes > 1 for run in runs):
            caption = "With several closed classes, π here is the long-run average from the start."
            yield Beat("which-limit", caption)
        yield Beat(
            "distance",
            "Add up all that sticks out above the marks: that is the total-variation distance.",
            5.5,
            _SLOW_STEPS,
        )
        yield Beat(
            "threshold",
            f"The mixing time is the first {unit} at which it is at most ε = {self.epsilon}.",
            6,
            self.near,
        )
        if self.steps > self.near:
            slow = max(runs, key=lambda run: run.span)
            yield Beat("zoom", f"Zoom out, to follow {slow.name} for longer.", 5, self.steps)
        yield Beat(
            "times",
            self._times(),
            reveal=True,
            shows="The distance on a log scale. "
            + " ".join(f"The mixing time of {run.name}: {run.time_text}." for run in runs),
        )

    def _takes(self, run: Run) -> str:
        if run.time is not None:
            mixes = "nears its own π" if run.closed_classes > 1 else "mixes"
            mixes = "comes within ε" if run.flaw and run.closed_classes == 1 else mixes
            return f"{mixes} in {counted(run.time, self.unit)}" if run.time else "starts within ε"
        return "never mixes" if run.never else f"needs {run.time_text} {self.unit}s"

    def _times(self) -> str:
        first, last = self.runs[0], self.runs[-1]
        if first is last:
            question = "Why?" if first.never else "What sets the pace?"
            return f"From {first.origin}, the chain {self._takes(first)}. {question}"
        other = "" if first.origin == last.origin else f"from {last.origin}, "
        return (
            f"From {first.origin}, {first.name} {self._takes(first)}; "
            f"{other}{last.name} {self._takes(last)}. Why?"
        )

    def _tell_spectrum(self) -> Iterator[Beat]:
        runs = self.runs
        yield Beat(
            "eigenvalues",
            f"Each eigenvalue λ of P is in the unit disc. One is 1, since {self.times('π')} = π.",
            section="The eigenvalues",
            shows=" ".join(f"The largest of {run.name}: {run.largest()}." for run in runs),
        )
        if all(len(run.walk) == 1 for run in runs):
            yield Beat("gap", "With one state there is no second eigenvalue. We take the gap as 1.")
            return
        yield Beat(
            "powers",
            "Pⁿ has eigenvalues λⁿ. The nearer λ is to the rim, the slower its powers fade.",
            6.5,
            key_at=0.8,
        )
        yield Beat(
            "gap",
            "The second largest in modulus is λ₂. Its distance from the rim is the spectral gap.",
            section="The spectral gap",
            shows=" ".join(
                f"For {run.name}, |λ₂| is {run.modulus_text} and the gap is {run.gap_text}."
                for run in runs
            ),
        )
        if any(run.has_rate for run in runs):
            caption = "In the long run the distance falls roughly like |λ₂|ⁿ (dashed), or faster."
            yield Beat("rate", caption)

    def _conclusion(self) -> str:
        if len(self.runs) == 1:
            run = self.runs[0]
            if run.flaw:
                return f"With {run.flaw} the gap is 0, and the chain never forgets its start."
            return f"With a gap of {run.gap_text}, the chain {self._takes(run)} from {run.origin}."
        narrow, wide = sorted(self.runs, key=lambda run: run.gap)
        if wide.flaw or narrow.flaw:
            flawed, other = (narrow, wide) if narrow.flaw else (wide, narrow)
            return f"With {flawed.flaw}, {flawed.name} never forgets its start (gap 0); " + (
                f"nor does {other.name}." if other.flaw else f"{other.name} {self._takes(other)}."
            )
        if narrow.has_rate and wide.gap > 1.05 * narrow.gap and 0 < wide.waiting < narrow.waiting:
            ratio = wide.gap / narrow.gap
            times = quantity(round(ratio, 1 if ratio < 10 else 0))
            return (
                f"With a gap {times} times as wide, {wide.name} {self._takes(wide)}, "
                f"against {narrow.time_text}."
            )
        return (
            f"With gap {wide.gap_text}, {wide.name} {self._takes(wide)}; "
            f"with gap {narrow.gap_text}, {narrow.name} {self._takes(narrow)}."
        )

    def tables(self) -> Iterator[Table]:
        steps, distances = self.traces
        header = [self.unit, *(run.name for run in self.runs)]
        yield Table.by_step("distance", header, steps.tolist(), np.column_stack(distances))
        for number, run in enumerate(self.runs, 1):
            rows = ([value.real, value.imag, abs(value)] for value in run.spectrum.tolist())
            yield Table(f"eigenvalues-{number}", ["real", "imaginary", "modulus"], rows)

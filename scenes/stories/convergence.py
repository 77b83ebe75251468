"""Chains side by side: whether π(n) settles, and whether one walk's fractions of time do."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from markovcore.chain import Floats, Ints
from markovcore.errors import InputError
from markovcore.evolve import distributions
from markovcore.limits import MAX_STEPS
from markovcore.longrun import long_run, settling_step
from markovcore.simulate import trajectory, visit_fractions
from markovcore.start import parse_start
from markovcore.structure import structure
from markovcore.vector import Vector
from markovcore.walk import Walk, point_mass
from markovreel.scenes.layout.scale import round_up
from markovreel.scenes.options.chains import seed_option, start_option
from markovreel.scenes.options.declare import option
from markovreel.scenes.options.diagrams import DiagramOptions
from markovreel.scenes.stories.course import MOST_USUAL_STEPS, SAMPLES, Course
from markovreel.scenes.stories.starts import DEAD_ENDS_KEEP
from markovreel.scenes.stories.story import Story, Table
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.verdicts import class_periods, conditions, stride_for
from markovreel.scenes.stories.words import described, entry, links_described, listed, states_listed
from markovreel.scenes.style.cast import Cast

_MOST_CHAINS = 3
CLOSE_UP_STEPS = 16
_MOST_WITHOUT_CLOSE_UP = 30
_LOOKS_FLAT = 0.004
_WALK_STEPS = 10_000


@dataclass(frozen=True, kw_only=True)
class ConvergenceOptions(DiagramOptions):
    chain: tuple[object, ...] = option(
        ("periodic3", "aperiodic3", "absorbing3"),
        "One to three presets, files or matrices.",
        metavar="CHAIN",
        positional=True,
        path=True,
    )
    start: str | None = start_option()
    steps: int | None = option(
        None,
        "How many steps. By default, until π(n) settles, and 10,000 for the walk.",
        minimum=1,
        maximum=MAX_STEPS,
    )
    seed: int = seed_option()

    def check(self) -> None:
        if not 1 <= len(self.chain) <= _MOST_CHAINS:
            raise InputError(f"Give one to three chains, not {len(self.chain)}.")


class Case(Course):
    """One of the chains."""

    def __init__(self, walk: Walk, start: Vector, walk_steps: int, seed: int) -> None:
        super().__init__(walk, start)
        self.name = walk.chain.name
        self.conditions = conditions(walk)
        rng = np.random.default_rng(seed)
        first = int(rng.choice(len(walk), p=start.values))
        self.path = trajectory(walk, first, walk_steps, rng).states
        self.walk_outlook = long_run(walk, point_mass(len(walk), int(self.path[-1])))
        self.cast: Cast
        self.steps: int
        """How far its chart of π(n) goes."""

    def steps_to_show(self) -> int:
        """Until the lines are flat, or have repeated themselves a few times."""
        if self.outlook.converges:
            wait = settling_step(self.walk, self.start, _LOOKS_FLAT, MOST_USUAL_STEPS)
        else:
            wait = None if self.settled is None else self.settled + 3 * self.outlook.period
        wait = MOST_USUAL_STEPS if wait is None else min(wait, MOST_USUAL_STEPS)
        return CLOSE_UP_STEPS if wait <= CLOSE_UP_STEPS else int(round_up(wait))

    @property
    def needs_close_up(self) -> bool:
        """On the whole chart, the first steps would be too close together to follow."""
        return self.steps > _MOST_WITHOUT_CLOSE_UP

    def fraction_trace(self) -> tuple[Ints, Floats]:
        steps = len(self.path) - 1
        at = np.unique(np.geomspace(1, steps, 2 * SAMPLES).round().astype(int))
        at = np.arange(steps + 1) if steps <= 2 * SAMPLES else at
        return at, visit_fractions(self.path, len(self.walk), at)

    @property
    def verdict(self) -> str:
        """A few words on π(n), for the chart."""
        return "converges" if self.outlook.converges else f"period {self.outlook.period:,}"

    def explanation(self) -> str:
        shape, periods = structure(self.walk), class_periods(self.walk)
        if not self.outlook.converges:
            cause = "is irreducible but periodic" if shape.irreducible else "has a periodic class"
            return f"{cause}: π(n) oscillates for ever, with period {self.outlook.period:,}."
        late = self.settled is None or self.settled > self.steps
        converges = "converges in the end" if late else "converges"
        if shape.regular:
            return f"is irreducible and aperiodic, so by Perron–Frobenius π(n) {converges}."
        if periods:
            fault = "is periodic" if shape.irreducible else "has a periodic class"
            return f"{fault}, so some starts oscillate. From this one, π(n) {converges}."
        if len(shape.recurrent) > 1:
            closed = f"{len(shape.recurrent):,} closed classes"
            return f"has {closed}. π(n) {converges}, to a limit that depends on the start."
        home = shape.recurrent[0].states
        where = states_listed(self.cast, home, 2)
        return f"is reducible, yet π(n) {converges}: all the probability drains into {where}."


class ConvergenceStory(Story[ConvergenceOptions]):
    def prepare(self) -> None:
        options = self.options
        self.title = "Does the distribution settle?"
        self.walk_steps = options.steps or _WALK_STEPS
        self.cases = []
        for source in options.chain:
            walk = Walk(self.read_drawable(source), dead_ends="absorb")
            start = parse_start(options.start, walk, "--start")
            case = Case(walk, start, self.walk_steps, options.seed)
            case.cast = self.cast_of(walk.chain, case.outlook.average.values + start.values / 10)
            case.steps = options.steps or case.steps_to_show()
            self.cases.append(case)
        names = [case.name for case in self.cases]
        for number, case in enumerate(self.cases, 1):
            case.name += f" {number}" if names.count(case.name) > 1 else ""
        self.steps = max(case.steps for case in self.cases)
        strides = [stride_for(case.walk, case.start) for case in self.cases]
        self.stride = int(np.lcm.reduce(strides))
        if len(self.cases) > 1:
            self.subject = ""

    @cached_property
    def levels(self) -> list[Floats]:
        """Each chain's π(n) at each step shown, as far as the charts of π(n) go."""
        steps = np.minimum(self.timeline.steps, self.steps).tolist()
        return [distributions(case.walk, case.start, steps) for case in self.cases]

    def tell(self) -> Iterator[Beat]:
        several = len(self.cases) > 1
        yield Beat(
            "question",
            "π(n) holds the chance of being in each state after n steps. Does it settle down?",
            3.5,
            section="The question",
            shows=" ".join(f"{case.name}. {links_described(case.cast)}" for case in self.cases),
        )
        if any(case.walk.chain.dead_ends.any() for case in self.cases):
            yield Beat("dead-ends", DEAD_ENDS_KEEP)
        yield Beat(
            "first-steps",
            f"At each step, probability flows along the arrows: π(n+1) = {self.times('π(n)')}.",
            5.5,
            min(4, self.steps),
            "The distribution",
        )
        further = any(case.needs_close_up for case in self.cases)
        if self.steps > 4:
            caption = "Each line follows the chance of being in one state."
            yield Beat("distribution", caption, 5, CLOSE_UP_STEPS if further else self.steps)
        if further:
            slow = [case.name[:20] for case in self.cases if case.needs_close_up]
            whose = f" for {listed(slow)}" * (len(slow) < len(self.cases))
            yield Beat(
                "long-run",
                f"Now take a longer view{whose}, up to step {self.steps:,}.",
                5,
                self.steps,
            )
        for number, case in enumerate(self.cases, 1):
            top = case.cast.featured(10)
            average = described(case.cast, top, (entry(case.outlook.average, s) for s in top))
            yield Beat(
                f"verdict-{number}",
                f"{case.name[:30] if several else 'This chain'} {case.explanation()}",
                reveal=True,
                shows=f"The {'limit' if case.outlook.converges else 'average'} of π(n): {average}.",
            )
        yield Beat(
            "fractions",
            f"Now follow one walker{' on each chain' * several}, "
            "and the fraction of its time spent in each state.",
            7,
            section="Time averages",
        )
        yield Beat("conclusion", self._conclusion(), 4.5, reveal=True)

    def _conclusion(self) -> str:
        if any(np.count_nonzero(case.outlook.weights.values) > 1 for case in self.cases):
            return (
                "Fractions of time always settle in the long run. "
                "With several closed classes, their limit depends on which one the walker enters."
            )
        if not all(case.outlook.converges for case in self.cases):
            return "Fractions of time always settle in the long run, even where π(n) never does."
        return "In the long run, the fractions of time settle on the same values as π(n)."

    def tables(self) -> Iterator[Table]:
        for number, case in enumerate(self.cases, 1):
            header = ["step", *case.walk.chain.states]
            steps = self.timeline.steps.tolist()
            yield Table.by_step(f"distribution-{number}", header, steps, self.levels[number - 1])
            at, fractions = case.fraction_trace()
            yield Table.by_step(f"fractions-of-time-{number}", header, at.tolist(), fractions)

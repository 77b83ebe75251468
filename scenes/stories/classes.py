"""Communicating classes: which can be left, their periods, and where the probability ends up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from markovcore.chain import Floats, Ints
from markovcore.evolve import distributions
from markovcore.limits import MAX_STEPS
from markovcore.longrun import long_run, settling_step
from markovcore.round_trips import RoundTrips
from markovcore.start import parse_start
from markovcore.structure import StateClass, structure
from markovcore.vector import Vector, sum_by
from markovcore.walk import Walk, point_mass
from markovreel.scenes.options.chains import chain_argument
from markovreel.scenes.options.declare import option
from markovreel.scenes.options.diagrams import DiagramOptions
from markovreel.scenes.stories.absorption_words import roughly
from markovreel.scenes.stories.starts import DEAD_ENDS_KEEP, start_named
from markovreel.scenes.stories.story import Story, Table
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.verdicts import stride_for
from markovreel.scenes.stories.words import counted, entry, links_described, listed
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.numbers import decimal, probability

_SLOW_STEPS, _LAST_STEPS, _LEAST_STEPS = 3, 6, 14
_LONGEST_SET = 24
_MOST_DESCRIBED = 12
_DRAINED = 4e-4
_MOST_STEPS_IN_PLACE = 1500


@dataclass(frozen=True, kw_only=True)
class ClassesOptions(DiagramOptions):
    chain: object = chain_argument("three-classes")
    start: str | None = option(
        None,
        "Where the probability starts: a state, uniform, or a distribution such as A:0.3,B:0.7. "
        "By default, a transient state if there is one.",
    )
    steps: int | None = option(
        None,
        "How many steps the probability flows for. By default, until it has drained and settled.",
        minimum=1,
        maximum=MAX_STEPS,
    )


@dataclass(frozen=True)
class Lesson:
    """A class whose period is worked out on screen."""

    key: str
    number: int
    period: int
    trips: RoundTrips
    witnesses: list[list[int]]
    phases: list[Ints]

    @property
    def lengths(self) -> list[int]:
        return [len(trip) for trip in self.witnesses]


class ClassesStory(Story[ClassesOptions]):
    # Each step sends parcels down the same arrows, which is one flash.
    ticks_per_second = 2.5

    def prepare(self) -> None:
        self.title = "Communicating classes"
        self.chain = chain = self.read_drawable(self.options.chain)
        self.walk = walk = Walk(chain, dead_ends="absorb")
        self.shape = shape = structure(walk)
        self.exits = np.flatnonzero(shape.class_of[chain.sources] != shape.class_of[chain.targets])
        """The links that leave a class."""
        self.start = self._start()
        self.drains = bool(self.start.values[shape.transient].any())
        self.outlook = long_run(walk, self.start)
        self.stride = stride_for(walk, self.start)
        self.steps = self.options.steps or self._enough_steps()
        self.final = distributions(walk, self.start, [self.steps])[0]

        sizes = np.bincount(shape.class_of)
        mass = self.by_class(self.outlook.average.values + self.start.values)
        self.ranked: list[int] = np.lexsort((-sizes, -mass.round(9))).tolist()
        """The classes that matter most come first."""
        self.lessons = list(self._lessons())
        self.pair = self._communicating_pair()
        homes = [lesson.trips.home for lesson in self.lessons]
        self.colors = self._colors(own := self.cast_of(chain))
        self.cast = Cast(
            chain,
            self.theme,
            always=[*homes, int(self.start.values.argmax())],
            colors={s: self.colors.get(k, self.theme.muted) for s, k in enumerate(shape.class_of)},
            placement=own.placement,
        )

    def _start(self) -> Vector:
        transient, usual = self.shape.transient, self.chain.start
        if self.options.start is not None or transient[usual] or not transient.any():
            return parse_start(self.options.start, self.walk, "--start")
        entered = np.isin(self.shape.class_of, self.shape.class_of[self.chain.targets[self.exits]])
        return Vector(point_mass(len(self.chain), int(np.argmax(transient & ~entered))))

    def _enough_steps(self) -> int:
        limit = MAX_STEPS if self.drains else _MOST_STEPS_IN_PLACE
        settled = settling_step(self.walk, self.start, _DRAINED, limit)
        return limit if settled is None else max(_LEAST_STEPS, settled)

    def _lessons(self) -> Iterator[Lesson]:
        """One periodic class and one aperiodic, recurrent ones if possible."""
        classes = self.shape.classes
        cyclic = [
            number
            for number in self.ranked
            if classes[number].period and not self.chain.dead_ends[classes[number].states[0]]
        ]
        cyclic.sort(key=lambda k: (len(classes[k].states) == 1, not classes[k].recurrent))
        for key, aperiodic in (("periodic", False), ("aperiodic", True)):
            number = next((k for k in cyclic if (classes[k].period == 1) == aperiodic), None)
            if number is not None:
                states, period = classes[number].states, classes[number].period or 1
                trips = RoundTrips(self.chain, self.shape, int(states[0]))
                phases = [states[self.shape.phase[states] == k] for k in range(period)]
                yield Lesson(key, number, period, trips, trips.witnesses(), phases)

    def _communicating_pair(self) -> tuple[list[int], list[int]] | None:
        """Paths there and back, between two states that are not neighbours if possible."""
        largest = max(self.shape.classes, key=lambda group: len(group.states)).states
        if len(largest) == 1:
            return None
        trips = RoundTrips(self.chain, self.shape, int(largest[0]))
        others = largest[1:]
        far = others[
            np.argmin(abs(trips.steps_out[others] - 2) + abs(trips.steps_back[others] - 2))
        ]
        return trips.out_to(far), trips.back_from(far)

    def _colors(self, own: Cast) -> dict[int, Color]:
        """By class. The least important go without, and a user's colour stands for its class."""
        palette = self.theme.palette
        colors = dict(zip(sorted(self.ranked[: len(palette)]), palette, strict=False))
        for state in sorted(self.options.state_colors(self.chain), reverse=True):
            colors[int(self.shape.class_of[state])] = own.color(state)
        return colors

    def by_class(self, values: Floats) -> Floats:
        return sum_by(self.shape.class_of, values, len(self.shape.classes))

    @cached_property
    def levels(self) -> Floats:
        """π(n) at each step shown."""
        return distributions(self.walk, self.start, self.timeline.steps.tolist())

    def set_of(self, states: Ints, longest: int = _LONGEST_SET) -> str:
        """{A, B}, or as many of the names as fit and then an ellipsis."""
        names = [self.cast.mention(state) for state in states[:longest]]
        while len(names) > 1 and len(", ".join(names)) > longest:
            names.pop()
        return "{" + ", ".join(names + ["…"] * (len(names) < len(states))) + "}"

    def route(self, path: list[int]) -> list[str]:
        """The names of the states along a path of links."""
        states = [self.chain.sources[path[0]], *self.chain.targets[path]]
        return [self.cast.mention(state) for state in states]

    def kind(self, group: StateClass) -> str:
        if not group.recurrent:
            return "transient"
        return "absorbing" if len(group.states) == 1 else "recurrent"

    def rhythm(self, group: StateClass) -> str:
        if group.period is None:
            return "no way back"
        return "aperiodic" if group.period == 1 else f"period {group.period:,}"

    def tell(self) -> Iterator[Beat]:
        yield Beat(
            "question",
            "The arrows alone say a lot about a chain’s long run.",
            4,
            section="Communication",
            shows=links_described(self.cast),
        )
        if self.chain.dead_ends.any():
            yield Beat("dead-ends", DEAD_ENDS_KEEP)
        yield from self._tell_classes()
        yield from self._tell_recurrence()
        yield from self._tell_periods()
        yield from self._tell_flow()

    def _tell_classes(self) -> Iterator[Beat]:
        if self.pair:
            there, back = map(self.route, self.pair)
            yield Beat(
                "communicate",
                f"{there[0]} leads to {back[0]}, and {back[0]} leads back: they communicate.",
                4.5,
                shows=f"The paths {' → '.join(there)} and {' → '.join(back)} light up.",
            )
        if len(self.exits):
            source, target = self.route(self.exits[:1].tolist())
            yield Beat("one-way", f"{source} leads to {target}, but no path leads back.", 3.2)
        classes = self.shape.classes
        found = f"Here there are {len(classes):,}."
        if self.shape.irreducible:
            found = "Here there is just one: the chain is irreducible."
        elif not self.pair:
            found = "Here every state is a class of its own."
        sets = [self.set_of(group.states, 80) for group in classes[:_MOST_DESCRIBED]]
        yield Beat(
            "classes",
            f"States that communicate form a class. {found}",
            reveal=True,
            shows=f"Each class is drawn as a region: {'; '.join(sets)}"
            + ("; and more." if len(sets) < len(classes) else "."),
        )

    def _tell_recurrence(self) -> Iterator[Beat]:
        transient = [group for group in self.shape.classes if not group.recurrent]
        if transient:
            these, are = self._these(transient)
            yield Beat(
                "transient",
                f"A walker can leave {these} and never return: {are} transient.",
                section="Recurrence",
                shows=f"The chain has {counted(len(self.exits), 'arrow')} between classes.",
            )
        these, are = self._these(self.shape.recurrent)
        caption = f"No arrow leaves {these}: {are} recurrent."
        if self.shape.irreducible:
            caption = "There is nowhere else to go, so the class is recurrent."
        elif len(self.shape.recurrent) > 2:
            caption = f"{these} have no way out: {are} recurrent."
        yield Beat("recurrent", caption, section="" if transient else "Recurrence")

    def _these(self, groups: Sequence[StateClass]) -> tuple[str, str]:
        """Their names, and how a sentence about them goes on."""
        if len(groups) > 2:
            return f"{len(groups):,} of the classes", "they are"
        names = " or ".join(self.set_of(group.states) for group in groups)
        return names, "both are" if len(groups) == 2 else "that class is"

    def _tell_periods(self) -> Iterator[Beat]:
        for order, lesson in enumerate(self.lessons):
            home = self.cast.mention(lesson.trips.home)
            lengths = listed([f"{length:,}" for length in lesson.lengths], 12)
            if lesson.period > 1:
                caption = (
                    f"Every round trip from {home} takes a multiple of {lesson.period:,} steps: "
                    f"its class has period {lesson.period:,}."
                )
            elif lesson.lengths[0] == 1:
                caption = f"{home} can return in a single step, so its class has period 1."
            else:
                caption = f"Trips of {lengths} steps have no common factor: {home} is aperiodic."
            yield Beat(
                lesson.key,
                caption,
                min(8, 2.5 + 0.6 * sum(lesson.lengths)),
                section="" if order else "Periods",
                reveal=True,
                shows=f"Round trips from {home} light up, of length {lengths}. "
                f"The greatest common divisor of all such lengths is {lesson.period:,}.",
            )
            if lesson.period > 1:
                stays = "" if self.shape.classes[lesson.number].recurrent else " while it stays"
                sets = " → ".join(map(self.set_of, lesson.phases[:_MOST_DESCRIBED]))
                yield Beat(
                    "phases",
                    f"It splits into {lesson.period:,} cyclic classes, "
                    f"which a walker visits in turn{stays}.",
                    4.8,
                    shows=f"The cyclic classes, in order, begin {sets}.",
                )

    def _tell_flow(self) -> Iterator[Beat]:
        yield Beat(
            "first-steps",
            f"Now start from {start_named(self.cast, self.start)}, and let the probability flow.",
            4.5,
            min(_SLOW_STEPS, self.steps),
            "The long run",
        )
        # A swing that never ends goes on under the conclusion.
        drained = self.steps - _LAST_STEPS * (not self.outlook.converges)
        if drained > _SLOW_STEPS:
            caption = "It moves round inside a recurrent class, but none of it can leave."
            if self.drains:
                caption = "What leaves a transient class never returns, so it drains away."
            yield Beat("drain", caption, 5, drained)
        mass = self.by_class(self.final)
        held = (
            f"{self.set_of(self.shape.classes[number].states)}: {decimal(mass[number])}"
            for number in self.ranked[:_MOST_DESCRIBED]
        )
        yield Beat(
            "conclusion",
            self._conclusion(),
            4,
            self.steps,
            reveal=True,
            shows=f"The probability in each class at step {self.steps:,}: {'; '.join(held)}.",
        )

    def _conclusion(self) -> str:
        outlook, weights = self.outlook, self.outlook.weights
        if not outlook.converges:
            fate = f"π(n) swings for ever, with period {outlook.period:,}."
        elif any(self.shape.recurrent[k].period != 1 for k in np.flatnonzero(weights.values)):
            fate = "From this start π(n) converges, in spite of the period."
        else:
            fate = "π(n) converges."
        if self.shape.regular:
            return "Irreducible and aperiodic: π(n) converges, to one limit from every start."
        if self.shape.irreducible:
            return f"The chain is irreducible but periodic. {fate}"
        likeliest = int(weights.values.argmax())
        home = self.set_of(self.shape.recurrent[likeliest].states)
        if np.count_nonzero(weights.values) == 1:
            return f"The walk is certain to end in {home}. {fate}"
        chance = entry(weights, likeliest)
        if chance == probability(1.0):
            return f"The walk is all but certain to end in {home}. {fate}"
        return f"The walk ends in {home} with chance {roughly(weights, likeliest, entry)}. {fate}"

    def tables(self) -> Iterator[Table]:
        shape = self.shape
        groups = [shape.classes[number] for number in shape.class_of]
        yield Table(
            "classes",
            ["state", "class", "kind", "period", "cyclic class"],
            (
                [name, int(number) + 1, self.kind(group), group.period or "", int(phase) + 1]
                for name, number, group, phase in zip(
                    self.chain.states, shape.class_of, groups, shape.phase, strict=True
                )
            ),
        )
        header = ["step", *self.chain.states]
        yield Table.by_step("distribution", header, self.timeline.steps.tolist(), self.levels)

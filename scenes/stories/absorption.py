"""Where walkers end and how long they take, against the exact chances and mean times."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import lcm

import numpy as np

from markovcore.chain import Floats, Ints
from markovcore.limits import MAX_WALKERS
from markovcore.structure import structure
from markovcore.vector import Vector
from markovreel.scenes.layout.scale import round_up
from markovreel.scenes.options.chains import chain_argument, seed_option
from markovreel.scenes.options.declare import option
from markovreel.scenes.options.diagrams import DiagramOptions
from markovreel.scenes.stories.absorption_question import pose
from markovreel.scenes.stories.absorption_words import (
    FirstStep,
    chance_step,
    mean_time,
    roughly,
    time_step,
)
from markovreel.scenes.stories.story import Story, Table
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.words import (
    counted,
    described,
    entry,
    links_described,
    states_listed,
)
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.numbers import quantity

_SLOW_STEPS = 3, 6
_MOST_STEPS, _MOST_MOVES = 20_000, 40_000_000
_STEPS_IF_HOPELESS = 1000
_MOST_ENDINGS = 6
_MOST_BINS = 30
_LONGEST_ON_CARD = 12
_LONGEST_STRIDE = 12


@dataclass(frozen=True, kw_only=True)
class AbsorptionOptions(DiagramOptions):
    chain: object = chain_argument("ruin:10")
    target: tuple[str, ...] = option(
        (),
        "Stop the walkers at this state, to show hitting times. Several (A,B, or repeated) mean "
        "whichever comes first. By default they stop in the closed classes; a chain with no "
        "transient state is given a target.",
        metavar="STATE",
    )
    start: str | None = option(
        None,
        "A state, uniform, or a distribution such as A:0.3,B:0.7. By default the chain's own "
        "start, or the slowest state if walkers would have nowhere to go from there.",
    )
    walkers: int = option(
        500,
        f"How many walkers. They are followed for at most {_MOST_STEPS:,} steps.",
        minimum=1,
        maximum=MAX_WALKERS,
    )
    seed: int = seed_option()


class AbsorptionStory(Story[AbsorptionOptions]):
    ticks_per_second = 1.6

    def prepare(self) -> None:
        options = self.options
        self.chain = chain = self.read_drawable(options.chain)
        self.question = question = pose(chain, options.target, options.start)
        self.notes += question.notes
        self.endings, self.start = endings, start = question.endings, question.start
        self.has_target = endings.goal is not None
        self.title = "Hitting times" if self.has_target else "Absorption"
        self.chances = endings.chances_from(start)
        self.mean = endings.arrival_time(start)
        self.origin = int(np.argmax(start.values * (endings.ending_of < 0)))
        """The likeliest start, whose equations are worked out."""
        self._choose_rows()
        self._release()
        self._choose_cast()
        passing = (c.period or 1 for c in structure(endings.walk).classes if not c.recurrent)
        self.stride = period if (period := lcm(*passing)) <= _LONGEST_STRIDE else 1
        self.equations = dict(self._equations())
        """By beat, a value for every state and how the first step gives it."""

    def _choose_rows(self) -> None:
        endings, chances = self.endings, self.chances.values
        likeliest = np.argsort(-chances, kind="stable")
        crowded = len(chances) > _MOST_ENDINGS
        self.shown = sorted(likeliest[: _MOST_ENDINGS - crowded].tolist())
        """The endings that have a bar to themselves."""
        if endings.goal is not None:
            self.shown.sort(key=lambda ending: ending != endings.goal)
        self.row_of: Ints = np.full(len(chances), len(self.shown))
        self.row_of[self.shown] = np.arange(len(self.shown))
        self.row_chances = np.bincount(self.row_of, chances)
        best = max(self.shown, key=lambda ending: (chances[ending], ending))
        self.focus = best if endings.goal is None else endings.goal
        """The ending whose chance is worked out."""

    def _release(self) -> None:
        rng = np.random.default_rng(self.options.seed)
        starts = rng.choice(len(self.chain), self.options.walkers, p=self.start.values)
        hopeless = self.endings.arrived_by(self.start, [_STEPS_IF_HOPELESS])[0] < 1e-6
        hopeless &= self.mean.values[0] > 100 * _MOST_STEPS
        limit = _STEPS_IF_HOPELESS if hopeless else _MOST_STEPS
        self.journeys = journeys = self.endings.release(starts, rng, limit, _MOST_MOVES)
        self.steps = max(1, journeys.steps)
        self.ended_in = self.endings.ending_of[journeys.last_states]
        self.arrivals = np.sort(journeys.times[self.endings.timed[journeys.last_states]])
        self.unfinished = int(np.count_nonzero(self.ended_in < 0))

    def _choose_cast(self) -> None:
        """An ending's states share its colour, and those on the way have none."""
        chain, theme, groups = self.chain, self.theme, self.endings.groups
        moments = range(0, self.steps, -(-self.steps // 50))
        seen = np.concatenate([self.journeys.at(step) for step in moments])
        busy = np.bincount(seen, minlength=len(chain)) / len(seen)
        faces = [int(groups[e][np.argmax(busy[groups[e]])]) for e in self.shown]
        # A class goes by its busiest state, whose name the diagram shows.
        self._faces = dict(zip(self.shown, faces, strict=True))
        always = [self.origin, *faces]
        own = self.cast_of(chain, busy, always)
        colors = dict.fromkeys(range(len(chain)), theme.muted)
        for ending, color in zip(self.shown, theme.palette, strict=False):
            colors.update(dict.fromkeys(groups[ending].tolist(), color))
        colors.update({state: own.color(state) for state in self.options.state_colors(chain)})
        self.cast = Cast(chain, theme, busy, always=always, colors=colors, placement=own.placement)
        self.row_names = [self._row_name(ending) for ending in self.shown]
        self.row_colors = [self.cast.color(state) for state in faces]
        if others := len(groups) - len(self.shown):
            self.row_names.append(f"{others:,} others")
            self.row_colors.append(theme.muted)

    def _row_name(self, ending: int) -> str:
        states = self.endings.groups[ending]
        if self.has_target and ending != self.focus:
            return "never"
        names = [self.cast.name(state) for state in states[:4]]
        if len(states) == 1 or (len(states) <= 4 and sum(map(len, names)) <= 12):
            return ", ".join(names)
        return f"class\u00a0of\u00a0{self.cast.mention(self._faces[ending])}"

    def place(self, ending: int) -> str:
        """An ending, in a sentence."""
        states = self.endings.groups[ending]
        if self.has_target and ending == self.focus and len(states) > 1:
            return " or ".join(states_listed(self.cast, states, 3).rsplit(" and ", 1))
        return (
            self._state(states[0])
            if len(states) == 1
            else f"the class of {self.cast.mention(self._faces[ending])}"
        )

    def _state(self, state: int) -> str:
        """A bare number would be lost among the counts and times of a sentence."""
        name = self.cast.mention(state)
        return f"state {name}" if name.isdigit() else name

    def _equations(self) -> Iterator[tuple[str, FirstStep]]:
        endings, place = self.endings, self.place(self.focus)
        if len(endings.groups) > 1:
            title = f"h(i): chance of {'reaching' if self.has_target else 'ending in'} {place}"
            yield "chances", chance_step(self.cast, endings.chances[self.focus], self.origin, title)
        if not self.has_target or self.question.possible == 1:
            title = f"t(i): mean steps {f'to {place}' if self.has_target else 'until absorbed'}"
            yield "times", time_step(self.cast, endings, self.origin, title)

    @cached_property
    def counts(self) -> Ints:
        """At each step shown, the walkers in each row's endings and then those still walking."""
        rows, walking = self.row_of[self.ended_in], len(self.row_names)
        return np.array(
            [
                np.bincount(np.where(self.journeys.times <= n, rows, walking), None, walking + 1)
                for n in self.timeline.steps
            ]
        )

    @cached_property
    def bin_edges(self) -> Ints:
        """A bin runs from one edge up to, but not including, the next."""
        last = max(int(self.arrivals[-1]) if len(self.arrivals) else self.steps, 5)
        last = self.steps if self.unfinished else last
        # Odd widths would give some bins more even steps than others.
        width = max(1, int(round_up((last + 1) / _MOST_BINS, (1, 2, 4, 6, 10))))
        return np.arange(0, last + width + 1, width)

    @cached_property
    def histograms(self) -> Floats:
        """By step shown and by row, the share of all walkers that arrived within each bin."""
        edges = np.minimum(self.bin_edges, self.timeline.steps[:, None] + 1)
        rows = np.where(
            self.endings.timed[self.journeys.last_states], self.row_of[self.ended_in], -1
        )
        arrived = [
            np.sort(self.journeys.times[rows == row]).searchsorted(edges)
            for row in range(len(self.row_names))
        ]
        return np.asarray(np.diff(np.stack(arrived, axis=1)) / self.options.walkers)

    @cached_property
    def exact_histogram(self) -> Floats:
        arrived = self.endings.arrived_by(self.start, (self.bin_edges[1:] - 1).tolist())
        return np.diff(arrived, prepend=0).clip(0)

    def unknowns(self) -> list[tuple[str, str]]:
        """What is given and what is asked, for the opening card."""
        start = self._from.replace("this start", "π(0)")
        facts = [("start", start)] * (len(start) <= _LONGEST_ON_CARD)
        facts += [("walkers", f"{self.options.walkers:,}")]
        if "chances" in self.equations:
            facts += [(self.equations["chances"].title.removeprefix("h(i): "), "?")]
        return [*facts, ("mean steps", "?")]

    def tell(self) -> Iterator[Beat]:
        diagram = links_described(self.cast)
        yield Beat("endings", self._rule(), 4, section="The question", shows=diagram)
        yield Beat("question", self._question())
        # Slowly until the first walkers stop, if that is soon.
        slow = min(self.steps, int(np.clip(self.journeys.times.min(), *_SLOW_STEPS)))
        yield Beat(
            "first-steps",
            "At every step, each walker that is still out picks an arrow at random.",
            1.5 + 1.2 * slow,
            slow,
            "The experiment",
        )
        if self.steps > slow:
            caption = "Now faster. The charts record where each walker stops, and when."
            yield Beat("long-run", caption, min(10, 1 + self.steps), self.steps)
        tally = np.bincount(
            self.row_of[self.ended_in[self.ended_in >= 0]], None, len(self.row_names)
        )
        pairs = "; ".join(f"{name}: {n:,}" for name, n in zip(self.row_names, tally, strict=True))
        yield Beat("observed", self._observed(), shows=f"Walkers by ending: {pairs}.")
        for index, (key, worked) in enumerate(self.equations.items()):
            states = self.cast.featured(12)
            values = described(self.cast, states, (worked.text(state) for state in states))
            yield Beat(
                key,
                worked.explanation,
                7,
                section="" if index else "First-step analysis",
                reveal=not index,
                shows=f"{worked.title}. {values}. {worked.lines[0]}.",
            )
        exact = (f"{self._row_name(e)}: {entry(self.chances, e)}" for e in self.shown)
        yield Beat(
            "conclusion",
            self._conclusion(),
            6,
            section="The answer",
            reveal=True,
            shows=f"The exact chances, marked on the bars: {'; '.join(exact)}.",
        )

    def _rule(self) -> str:
        groups, dead = self.endings.groups, np.flatnonzero(self.chain.dead_ends)
        if self.has_target:
            place = self.place(self.focus)
            if not self.options.target:
                return f"No state here is transient, so set a target: a walker stops at {place}."
            rule = f"A walker stops as soon as it reaches {place}"
            if len(groups) == 1:
                return f"{rule}."
            lost = groups[1 - self.focus]
            stays = " A dead end holds it." if np.isin(dead, lost).any() else ""
            return f"{rule}. From {states_listed(self.cast, lost, 2)} it never can.{stays}"
        if all(len(group) == 1 for group in groups):
            names = states_listed(self.cast, np.concatenate(groups), 4)
            are = "is" if len(groups) == 1 else "are"
            rule = f"{names} {are} absorbing: a walker that arrives never leaves."
        else:
            rule = (
                f"The chain has {counted(len(groups), 'closed class', 'closed classes')}. "
                "A walker that enters can never leave, so we stop it there."
            )
        return rule + " Dead ends absorb." * bool(len(dead))

    @property
    def _from(self) -> str:
        single = np.count_nonzero(self.start.values) == 1
        return self._state(self.origin) if single else "this start"

    def _question(self) -> str:
        walkers = self.options.walkers
        start, they = ("starts", "it") if walkers == 1 else ("start", "they")
        single = np.count_nonzero(self.start.values) == 1
        opening = f"{counted(walkers, 'walker')} {start} "
        opening += f"on {self._from}" if single else "at random, as π(0) says"
        if len(self.endings.groups) == 1:
            return f"{opening}. How long will {they} take to reach {self.place(self.focus)}?"
        if self.has_target:
            return f"{opening}. Will {they} reach {self.place(self.focus)}, and how soon?"
        return f"{opening}. Where will {they} end, and how long will it take?"

    def _observed(self) -> str:
        walkers, place = self.options.walkers, self.place(self.focus)
        if self.unfinished:
            are = "is" if self.unfinished == 1 else "are"
            return (
                f"After {counted(self.steps, 'step')}, {self.unfinished:,} of {walkers:,} {are} "
                "still walking. The equations need not wait."
            )
        count = int(np.count_nonzero(self.ended_in == self.focus))
        who = f"All {count:,}" if count == walkers > 1 else f"{count:,} of {walkers:,}"
        if not len(self.arrivals):
            return f"No walker reached {place} this time. What was the chance?"
        mean = float(self.arrivals.mean())
        took = f"{quantity(round(mean, 1))} step{'s' * (round(mean, 1) != 1)}"
        if self.has_target or len(self.endings.groups) == 1:
            return f"{who} reached {place}, in {took} on average. Can we predict that?"
        return f"{who} ended in {place}. Walks took {took} on average. Can we predict that?"

    def _conclusion(self) -> str:
        opening, place = f"From {self._from}, a walker", self.place(self.focus)
        steps, chance = mean_time(self.mean), roughly(self.chances, self.focus, entry)
        chance = chance.replace(">", "over ")
        if self.question.possible == 1:
            return f"{opening} reaches {place} with probability 1, after {steps} on average."
        if self.has_target:
            return (
                f"{opening} reaches {place} with chance {chance}. It may miss, so the mean time "
                f"is infinite. Those that do arrive average {steps}."
            )
        return f"{opening} ends in {place} with chance {chance}. The mean time is {steps}."

    def tables(self) -> Iterator[Table]:
        steps, endings = self.timeline.steps.tolist(), self.endings
        header = ["step", *self.row_names, "walking"]
        yield Table("walkers", header, np.column_stack([steps, self.counts]).tolist())
        edges = self.bin_edges.tolist()
        bins = zip(
            edges, edges[1:], self.histograms[-1].sum(axis=0), self.exact_histogram, strict=False
        )
        yield Table(
            "times",
            ["from step", "to step", "share of walkers", "exact"],
            ([first, after - 1, float(seen), float(exact)] for first, after, seen, exact in bins),
        )
        columns: dict[str, Vector] = {
            f"chance of {self._row_name(ending)}": endings.chances[ending] for ending in self.shown
        }
        columns.update({w.title: w.values for key, w in self.equations.items() if key == "times"})
        rows = np.column_stack([column.values for column in columns.values()]).tolist()
        yield Table(
            "from-each-state",
            ["state", *columns],
            ([name, *row] for name, row in zip(self.chain.states, rows, strict=True)),
        )

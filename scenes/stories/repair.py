"""A chain that fails to converge, its repaired twin, and what the repair does to π."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from markovcore.chain import Chain, Floats, Ints
from markovcore.errors import InputError
from markovcore.evolve import distributions, total_variation
from markovcore.limits import MAX_STEPS
from markovcore.longrun import class_shares
from markovcore.repairs import lazy, with_hub
from markovcore.start import parse_start
from markovcore.structure import structure
from markovcore.vector import ROUNDING, Vector
from markovcore.walk import Walk
from markovreel.scenes.layout.placement import MAX_DRAWN_STATES
from markovreel.scenes.layout.scale import round_up
from markovreel.scenes.options.chains import DampingOptions, chain_argument
from markovreel.scenes.options.declare import option
from markovreel.scenes.options.diagrams import DiagramOptions
from markovreel.scenes.stories.course import Course
from markovreel.scenes.stories.starts import DEAD_ENDS_KEEP, start_at, start_named, telling_start
from markovreel.scenes.stories.story import Story, Table
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.verdicts import class_periods, stride_for
from markovreel.scenes.stories.words import described, entry, links_described
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.numbers import as_typed, probability

_LEAST_STEPS, _MOST_USUAL_STEPS = 12, 10_000


@dataclass(frozen=True, kw_only=True)
class RepairOptions(DampingOptions, DiagramOptions):
    usual_damping: ClassVar[float] = 0.85

    chain: object = chain_argument("periodic3")
    by: Literal["lazy", "teleport", "hub"] | None = option(
        None,
        "lazy stays put half the time; teleport sometimes jumps to any state (damping 0.85 unless "
        "given); hub adds a state linked both ways with all. By default lazy, or teleport if there "
        "are several closed classes.",
    )
    start: str | None = option(
        None,
        "A state, uniform, stationary, or a distribution such as A:0.3,B:0.7. "
        "By default, a state from which the fault shows.",
    )
    steps: int | None = option(
        None,
        "How many steps each chain runs for. By default, until the repaired one settles.",
        minimum=1,
        maximum=MAX_STEPS,
    )

    def check(self) -> None:
        if self.damped and self.by not in (None, "teleport"):
            raise InputError(
                f"--by {self.by} has no use for --damping or --teleport. Leave it out."
            )
        if self.follow == 1:
            raise InputError("With damping 1 nobody teleports. Give less, such as --damping 0.85.")

    @property
    def damped(self) -> bool:
        return (self.damping, self.teleport) != (None, None)


class Twin:
    """The chain before or after its repair, run from each of the starts."""

    def __init__(self, walk: Walk, starts: list[Vector]) -> None:
        self.walk = walk
        self.cases = [Course(walk, _padded(start, len(walk))) for start in starts]
        self.start, self.outlook = self.cases[0].start, self.cases[0].outlook
        self.closed, self.periods = len(structure(walk).recurrent), class_periods(walk)
        self.sound = structure(walk).forgets_start
        self.conditions = [("one closed class", self.closed == 1), ("aperiodic", not self.periods)]
        self.cast: Cast

    @property
    def verdict(self) -> str:
        """A few words on π(n), for the chart."""
        if self.closed > 1:
            return "start matters"
        return "converges" if self.outlook.converges else "never settles"


def _padded(vector: Vector, size: int) -> Vector:
    """With nothing on a hub."""
    return Vector.of(np.append(vector.numbers, [0] * (size - len(vector))))


def _spelled_like(original: Chain, halved: Chain) -> Chain:
    """Half of a typed 0.6 is 0.3, and not 3/10."""
    if not any("." in text for text in original.typed or ()):
        return halved
    return replace(halved, typed=tuple(f"{p:.12g}" for p in halved.probabilities))


class RepairStory(Story[RepairOptions]):
    def prepare(self) -> None:
        options = self.options
        chain = self.read_drawable(options.chain)
        walk = Walk(chain, dead_ends="absorb")
        split = len(structure(walk).recurrent) > 1
        self.by = options.by or ("teleport" if split or options.damped else "lazy")
        self.watched = self._watched_state(walk) if split else None
        """With several closed classes the charts follow this one state, from several starts."""
        self.starts = self._starts(walk)
        self.before, self.after = self.twins = [
            Twin(each, self.starts) for each in (walk, self._repaired(walk))
        ]
        self._cast()
        how = {"lazy": "by waiting", "teleport": "by teleporting", "hub": "with a hub"}[self.by]
        self.title = f"Repairing a chain {how}"
        self.subject += f" {self.by}"

        # An oscillation shows only once the probability has reached its class.
        cases = self.after.cases + [c for c in self.before.cases if not c.outlook.converges]
        waits = [_MOST_USUAL_STEPS if case.settled is None else case.settled for case in cases]
        cycle = min(2 * self.before.outlook.period, _MOST_USUAL_STEPS)
        self.steps = options.steps or int(round_up(max(_LEAST_STEPS, 1.3 * max(waits), cycle)))
        self.stride = int(np.lcm.reduce([stride_for(t.walk, t.start) for t in self.twins]))

    @staticmethod
    def _watched_state(walk: Walk) -> int:
        home = max(structure(walk).recurrent, key=lambda group: group.period or 1).states
        return int(home[class_shares(walk).values[home].argmax()])

    def _starts(self, walk: Walk) -> list[Vector]:
        typed = self.options.start
        given = [] if typed is None else [parse_start(typed, walk, "--start")]
        if self.watched is None:
            return given or [telling_start(walk)]
        shape = structure(walk)
        other = next(g for g in shape.recurrent if self.watched not in g.states).states[0]
        starts = [*given, start_at(walk, self.watched), start_at(walk, int(other))]
        return list({start.values.tobytes(): start for start in starts}.values())

    def _repaired(self, walk: Walk) -> Walk:
        chain = walk.chain
        if self.by == "teleport":
            return Walk(chain, self.options.follow, "absorb")
        if self.by == "lazy":
            return Walk(_spelled_like(chain, lazy(chain, "absorb")))
        walk.require_at_most(MAX_DRAWN_STATES - 1, "a diagram with a hub as well")
        return Walk(with_hub(chain))

    def _cast(self) -> None:
        chain, repaired = self.before.walk.chain, self.after.walk.chain
        shares = self.after.outlook.average.values
        always = [] if self.watched is None else [int(s.values.argmax()) for s in self.starts]
        importance = shares[: len(chain)] + self.before.outlook.average.values
        self.before.cast = cast = self.cast_of(chain, importance, always)
        hubs = list(range(len(chain), len(repaired)))
        colors = {state: cast.color(state) for state in range(len(chain))}
        self.after.cast = Cast(
            repaired,
            self.theme,
            np.append(importance, shares[hubs]),
            always=[*always, *hubs],
            colors=colors | dict.fromkeys(hubs, self.theme.accent),
            placement=cast.placement,
        )

    @property
    def formula(self) -> str:
        if self.by == "teleport":
            follow, size = self.options.follow, len(self.before.walk)
            return f"{as_typed(follow)} P + {as_typed(round(1 - follow, 14))} J/{size:,}"
        return "(I + P)/2" if self.by == "lazy" else "with a hub"

    def levels(self, twin: Twin, *, second_run: bool) -> Floats:
        """π(n) at each step shown. The timeline counts on through the second run, from `steps`."""
        clock = np.clip(self.timeline.steps - second_run * self.steps, 0, self.steps)
        return distributions(twin.walk, twin.start, clock.tolist())

    def lines(self, twin: Twin, states: list[int]) -> tuple[Ints, Floats]:
        """π(n) at these states, or else at the watched state from each start."""
        traces = [case.distribution_trace(self.steps) for case in twin.cases]
        if self.watched is None:
            return traces[0][0], traces[0][1][:, states]
        return traces[0][0], np.column_stack([rows[:, self.watched] for _, rows in traces])

    def tell(self) -> Iterator[Beat]:
        before, steps = self.before, self.steps
        yield Beat(
            "question",
            "Does π(n) settle on one limit, whatever the start? Two conditions decide.",
            section="The fault",
            shows=links_described(before.cast),
        )
        if before.walk.chain.dead_ends.any():
            yield Beat("dead-ends", DEAD_ENDS_KEEP)
        yield Beat("before", self._watching(), 6, steps)
        yield Beat("fault", self._fault(), 4.5, reveal=True)
        yield Beat(
            "repair",
            self._repair(),
            6,
            section="The repair",
            shows=f"The new chain, {self.formula}. {links_described(self.after.cast)}"
            if self.by != "teleport"
            else f"The new matrix is {self.formula}, where J is all ones.",
        )
        yield Beat("reason", self._reason(), 4.5)
        again = "Now run both again, from the same start" + "s" * (len(self.starts) > 1)
        yield Beat("after", f"{again}.", 6, 2 * steps)
        yield Beat("outcome", self._outcome(), 4, reveal=True)
        yield Beat(
            "stationary",
            self._comparing(),
            section="What became of π",
            shows=" ".join(
                f"{when}: {self._shares_described(twin)}."
                for when, twin in zip(("Before", "After"), self.twins, strict=True)
            ),
        )
        yield Beat("conclusion", self._conclusion(), 5, reveal=True)

    @staticmethod
    def _shares_described(twin: Twin) -> str:
        states = twin.cast.featured(10)
        return described(twin.cast, states, (entry(twin.outlook.average, s) for s in states))

    def _watching(self) -> str:
        cast = self.before.cast
        if self.watched is not None:
            starts = "two" if len(self.starts) == 2 else "three"
            watched = cast.mention(self.watched)
            return f"Follow the chance of being in {watched}, from {starts} starts."
        origin = start_named(cast, self.before.start)
        return f"Start from {origin}. Each line follows the chance of being in one state."

    def _fault(self) -> str:
        before = self.before
        if before.sound:
            return "Both conditions hold, so it needs no repair. Try one, and see what changes."
        if before.closed > 1:
            also = ", and a period too" if before.periods else ""
            return f"It has {before.closed:,} closed classes{also}. It never forgets its start."
        has = "It has" if structure(before.walk).irreducible else "Its closed class has"
        if before.outlook.converges:
            return f"{has} period {before.periods[0]:,}. This start hides it, but others oscillate."
        return f"{has} period {before.periods[0]:,}, so π(n) oscillates for ever."

    def _repair(self) -> str:
        if self.by == "lazy":
            return "Make it lazy: at each step, toss a coin, and on heads stay put."
        if self.by == "hub":
            return (
                "Add a hub, linked both ways with all. From a state with k links it gets 1/(k + 1)."
            )
        chance = as_typed(round(1 - self.options.follow, 14))
        return f"At each step, with chance {chance}, jump to any state at random. J is all ones."

    def _reason(self) -> str:
        after = self.after
        if self.by == "teleport":
            return (
                "Every state has jumps like those dashed, and one to itself: one class, no period."
            )
        if self.by == "lazy":
            if after.closed > 1:
                return "A self-loop rules out any period, but it opens no way out of a class."
            return "A self-loop is a round trip of one step, so no period can survive."
        if after.periods:
            return "The hub joins every state, but with no other link all round trips are even."
        return "The hub makes one class of all states, with round trips of both 2 and 3 steps."

    def _outcome(self) -> str:
        after = self.after
        if after.closed > 1:
            return "Waiting cannot repair this chain: the start still matters. Teleporting would."
        if after.periods:
            return "A hub cannot repair this chain: it now has period 2. Teleporting would."
        late = any(case.settled is None or case.settled > self.steps for case in after.cases)
        opening = "As before," if self.before.sound else "Repaired:"
        return f"{opening} π(n) converges{' in the end' * late}, to one limit from every start."

    def _comparing(self) -> str:
        if self.before.closed > 1:
            origin = start_named(self.before.cast, self.before.start)
            return f"Each closed class had a stationary π. Compare the long run from {origin}."
        even = "" if self.before.sound else "even "
        return f"There was one stationary π = {self.times('π')} {even}before. Has it moved?"

    @cached_property
    def shift(self) -> float:
        """The total-variation distance between the long-run averages, or 0 if they are equal."""
        new = self.after.outlook.average
        old = _padded(self.before.outlook.average, len(new))
        if old.exact and new.exact:
            return float(np.abs(old.numbers - new.numbers).sum() / 2)
        distance = float(total_variation(old.values, new.values))
        return distance if distance > ROUNDING else 0.0

    def _conclusion(self) -> str:
        before, after = self.before, self.after
        if self.by == "lazy":
            if after.closed > 1:
                return "Waiting keeps every stationary distribution, so there are still many."
            return (
                f"π is unchanged: if {self.times('π')} = π, then (π + {self.times('π')})/2 = π too."
            )
        if before.closed > 1:
            new = after.outlook.average.values
            kept = self.by == "teleport" and np.allclose(before.walk.step(new), new, ROUNDING, 0)
            which = "It is uniform, and was one of them." if kept else "It is none of them."
            return f"One stationary distribution replaces the many. {which}"
        if self.by == "hub":
            share = entry(after.outlook.average, len(before.walk))
            return f"π has changed: the hub takes {share} of it from the other states."
        if self.shift:
            distance = probability(self.shift)
            return f"π has changed, by {distance} in total variation: that is the price of jumping."
        uniform = np.allclose(before.outlook.average.values * len(before.walk), 1, ROUNDING, 0)
        if uniform:
            return "π is unchanged, because it was uniform already, as the jumps are."
        return "π has changed, but by too little to see."

    def tables(self) -> Iterator[Table]:
        shown = self.timeline.steps
        runs = shown[shown <= self.steps], shown[shown >= self.steps] - self.steps
        for name, twin, steps in zip(("before", "after"), self.twins, runs, strict=True):
            states = twin.walk.chain.states
            for number, case in enumerate(twin.cases, 1):
                rows = distributions(twin.walk, case.start, steps.tolist())
                title = f"distribution-{name}" + f"-{number}" * (len(twin.cases) > 1)
                yield Table.by_step(title, ["step", *states], steps.tolist(), rows)
            shares = zip(states, twin.outlook.average.values.tolist(), strict=True)
            yield Table(f"long-run-{name}", ["state", "share"], map(list, shares))

"""Four ways to the same ranking, after a hub has made sure that there is only one."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from markovcore.chain import Floats, Ints
from markovcore.errors import InputError
from markovcore.limits import MAX_STEPS
from markovcore.longrun import long_run, stationary
from markovcore.methods import Approach, by_eigenvector, by_linear_system, by_update, by_walk
from markovcore.rank_runs import Leaders
from markovcore.repairs import with_hub
from markovcore.simulate import trajectory, visit_fractions
from markovcore.structure import structure
from markovcore.vector import Vector
from markovcore.walk import Walk, point_mass
from markovreel.scenes.layout.placement import MAX_DRAWN_STATES
from markovreel.scenes.options.chains import chain_argument, seed_option
from markovreel.scenes.options.declare import option
from markovreel.scenes.options.diagrams import DiagramOptions
from markovreel.scenes.stories.pagerank_words import Voice
from markovreel.scenes.stories.story import Story, Table
from markovreel.scenes.stories.sums import balance_equation
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.verdicts import class_periods, ranked
from markovreel.scenes.stories.words import (
    counted,
    described,
    entry,
    links_described,
    listed,
    states_listed,
    teleport_rule,
)
from markovreel.scenes.style.numbers import decimal, scientific

NAMES = {
    "walk": "One walk",
    "update": "Probability update",
    "system": "Linear system",
    "eigen": "Eigenvector",
}
"""The methods, by the keys of their beats."""
_CLASS = "class-network"
_SLOW_HOPS = 5
_TRIAL_HOPS = 7
_CHART_POINTS = 160
_CLOSE, _CLOSE_FOR_A_WALK = 1e-6, 0.1


@dataclass(frozen=True, kw_only=True)
class MethodsOptions(DiagramOptions):
    chain: object = chain_argument(_CLASS)
    start: str | None = option(
        None, "Where the walk and the probability update begin. By default, the first state."
    )
    steps: int = option(100_000, "The length of the one walk.", minimum=1, maximum=MAX_STEPS)
    hub: str = option(
        "Prof",
        "The name of the hub, linked both ways with everyone, which is added "
        "if the chain has several closed classes or a period.",
        metavar="NAME",
    )
    seed: int = seed_option()

    def check(self) -> None:
        if not self.hub.strip():
            raise InputError("--hub needs a name, such as Prof.")


@dataclass(frozen=True, eq=False)
class Trial:
    """A walk on the chain without its hub."""

    key: str
    start: int
    shares: Vector
    """The expected long-run fractions of time."""
    path: Ints


def error_text(error: float) -> str:
    return "0" if error == 0 else f"{error:.2g}" if 0.001 <= error < 10 else scientific(error, 1)


class MethodsStory(Story[MethodsOptions]):
    def prepare(self) -> None:
        options = self.options
        self.title = "Four ways to one ranking"
        self.given = given = self.read_drawable(options.chain)
        self.given_walk = Walk(given)
        self.has_hub = not structure(self.given_walk).forgets_start
        if self.has_hub and len(given) == MAX_DRAWN_STATES:
            raise InputError(f"{given.name} needs a hub, and has no room for one more state.")
        self.chain = chain = with_hub(given, options.hub) if self.has_hub else given
        self.walk = walk = Walk(chain) if self.has_hub else self.given_walk
        self.start = given.start if options.start is None else given.index(options.start)
        self.exact = stationary(walk)[0]
        self.order, self.places = ranked(self.exact)
        self.cast = self.cast_of(chain, self.exact.values)
        self.voice = Voice(self.cast, "state")
        rng = np.random.default_rng(options.seed)
        self.path = trajectory(walk, self.start, options.steps, rng)
        self.trials = list(self._trials(rng)) if self.has_hub else []
        steps = np.unique(np.geomspace(1, options.steps, _CHART_POINTS).round().astype(int))
        eigenvector, self.eigenvalues = by_eigenvector(walk)
        self.approaches: dict[str, Approach] = {
            "walk": by_walk(walk, self.path.states, steps),
            "update": by_update(walk, self.start),
            "system": by_linear_system(walk),
            "eigen": eigenvector,
        }

    def _trials(self, rng: np.random.Generator) -> Iterator[Trial]:
        walk = self.given_walk
        shape, starts = structure(walk), [self.start]
        if len(shape.recurrent) > 1:
            weights = long_run(walk, point_mass(len(walk), self.start)).weights.values
            # The class that the first start favours least, and of those the largest.
            other = min(
                zip(weights, shape.recurrent, strict=True),
                key=lambda pair: (pair[0], -len(pair[1].states)),
            )
            starts.append(int(other[1].states[0]))
        for number, start in enumerate(starts, 1):
            shares = long_run(walk, point_mass(len(walk), start)).average
            path = trajectory(walk, start, _TRIAL_HOPS, rng).states
            yield Trial(f"start-{number}", start, shares, path)

    @cached_property
    def fractions(self) -> Floats:
        """The walk's fraction of time in each state, at each step shown."""
        return visit_fractions(self.path.states, len(self.chain), self.timeline.steps)

    def error(self, method: str) -> float:
        return float(self.approaches[method].errors[-1])

    def formula(self, method: str) -> str:
        return {
            "walk": "visits / steps",
            "update": f"π(n+1) = {self.times('π(n)')}",
            "system": f"π = {self.times('π')},  Σπ = 1",
            "eigen": f"{self.times('v')} = λv,  λ = 1",
        }[method]

    def tell(self) -> Iterator[Beat]:
        steps = self.options.steps
        yield Beat(
            "question",
            "Who worked with whom? Rank the class by the time a random walk spends on each."
            if self.given.name == _CLASS
            else "Which state is most central? Rank by the time a random walk spends on each.",
            section="The question",
            shows=links_described(self.cast) + " The hub comes later." * self.has_hub,
        )
        if rule := teleport_rule(self.given_walk, self.cast, "the walk"):
            yield Beat("dead-ends", rule)
        if self.has_hub:
            yield from self._tell_hub()
        else:
            yield Beat(
                "unique", "Here every start leads to the same ranking. How can we compute it?"
            )
        yield Beat(
            "walk",
            "First way: take one long walk, and count its visits.",
            4.5,
            min(steps, _SLOW_HOPS),
            "One walk",
        )
        yield Beat(
            "walk-error",
            self._walk(),
            5.5,
            steps,
            shows=self._result("walk"),
        )
        yield Beat(
            "update",
            "Second: update the probabilities. Each state needs only its in-neighbours.",
            section="Probability update",
        )
        yield Beat("update-error", self._update(), 5, shows=self._result("update"))
        yield Beat(
            "system",
            f"Third: solve the linear system. {self._direct('system')}",
            section="Linear system",
            shows=f"{balance_equation(self.cast, self.start)}, and so on. {self._result('system')}",
        )
        yield Beat(
            "eigen",
            f"Fourth: find the eigenvector of eigenvalue 1. {self._direct('eigen')}",
            section="Eigenvector",
            shows=self._result("eigen"),
        )
        yield Beat(
            "agree",
            self._conclusion(),
            5.5,
            section="The ranking",
            reveal=True,
            shows=f"Exact long-run fractions: {self._shares(self.exact)}.",
        )

    def _tell_hub(self) -> Iterator[Beat]:
        shape, first = structure(self.given_walk), self.trials[0]
        name = self.voice.named([first.start])
        if len(self.trials) == 1:
            period = class_periods(self.given_walk)[0]
            captions = [
                f"This walk has period {period:,}, so its probabilities can oscillate for ever."
            ]
        else:
            reached = np.unique(shape.recurrent_of[first.shares.values > 0])
            fate = "the walk is trapped in one of several groups"
            if len(reached) == 1:
                fate = f"the walk ends up in {self._group(first)}"
                if not shape.transient[first.start]:
                    fate = f"the walk only ever sees {self._group(first)}"
            captions = [
                f"From {name}, {fate}.",
                f"From {self.voice.named([self.trials[1].start])} the ranks differ. "
                f"With {len(shape.recurrent):,} closed groups, they depend on the start.",
            ]
        for trial, caption in zip(self.trials, captions, strict=True):
            shows = f"Long-run fractions of time: {self._shares(trial.shares)}."
            yield Beat(trial.key, caption, 4.5, shows=shows)
        yield Beat(
            "hub",
            f"Add a hub, {self.cast.mention(len(self.given))}, linked both ways with everyone. "
            "Now the start does not matter.",
            section="Adding a hub",
            reveal=True,
        )

    def _group(self, trial: Trial) -> str:
        return states_listed(self.cast, np.flatnonzero(trial.shares.values), 4)

    def _shares(self, shares: Vector) -> str:
        top = Leaders.of(shares.values).states
        return described(self.cast, top, (entry(shares, state) for state in top))

    def _result(self, method: str) -> str:
        approach, top = self.approaches[method], self.order[:10]
        found = described(self.cast, top, map(decimal, approach.estimates[-1, top]))
        return (
            f"{NAMES[method]}: error {self._error(method)} after about "
            f"{approach.work[-1]:,.0f} operations. It finds {found}."
        )

    def _walk(self) -> str:
        after = f"After {counted(self.options.steps, 'step')}"
        if np.count_nonzero(self.exact.values) == 1:
            return f"The walk ends up in one state. {after} the error is {self._error('walk')}."
        return f"Its error falls only like 1/√N. {after} it is {self._error('walk')}."

    def _error(self, method: str) -> str:
        return error_text(self.error(method))

    def _update(self) -> str:
        error, updates = self.error("update"), int(self.approaches["update"].steps[-1])
        result = f"{error_text(error)} after {counted(updates, 'update')}"
        if error > _CLOSE:
            return f"This chain mixes slowly: the error is still {result}."
        return f"This error falls geometrically, to {result}."

    def _direct(self, method: str) -> str:
        if (error := self.error(method)) > _CLOSE:
            return f"Rounding spoils it here: the error is {error_text(error)}."
        return "Only rounding error is left."

    def _conclusion(self) -> str:
        top, share = self.order[0], entry(self.exact, self.order[0])
        lead = self.voice.lead(self.exact.values, share)
        if self.has_hub and top == len(self.given) and self.places[self.order[1]] == 1:
            others = self.exact.values[:-1]
            lead = f"behind the hub, {self.voice.lead(others, entry(self.exact, self.order[1]))}"
        off = [
            NAMES[method].lower().replace("one ", "")
            for method in NAMES
            if self.error(method) > (_CLOSE_FOR_A_WALK if method == "walk" else _CLOSE)
        ]
        walked = self.approaches["walk"].estimates[-1]
        if self.places[walked.argmax()] > 0 and "walk" not in off:
            off.insert(0, "walk")
        if off:
            fall = "falls" if len(off) == 1 else "fall"
            return f"The {listed(off)} {fall} short here. In truth, {lead}."
        roughly = ", the walk only roughly" * (self.error("walk") > _CLOSE)
        return f"All four agree{roughly}: {lead}."

    def tables(self) -> Iterator[Table]:
        yield Table(
            "error-against-work",
            ["method", "step", "operations", "L1 error"],
            (
                [NAMES[method], *stage]
                for method, way in self.approaches.items()
                for stage in zip(
                    way.steps.tolist(), way.work.tolist(), way.errors.tolist(), strict=True
                )
            ),
        )
        ends = [self.exact.values, *(way.estimates[-1] for way in self.approaches.values())]
        rows = ([self.chain.states[s], *(float(end[s]) for end in ends)] for s in self.order)
        yield Table("ranking", ["state", "exact", *NAMES.values()], rows)
        if self.trials:
            header = ["state", *(f"from {self.given.states[t.start]}" for t in self.trials)]
            shares = np.column_stack([trial.shares.values for trial in self.trials]).tolist()
            yield Table(
                "without-the-hub",
                header,
                ([name, *row] for name, row in zip(self.given.states, shares, strict=True)),
            )

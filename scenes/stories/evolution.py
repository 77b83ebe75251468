"""The diagram as a matrix, and the distribution moving on by π(n+1) = π(n)P."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from markovcore.evolve import distributions, exact_distributions, total_variation
from markovcore.limits import MAX_STEPS
from markovcore.longrun import long_run, settling_step
from markovcore.start import parse_start
from markovcore.structure import structure
from markovcore.vector import ROUNDING, Vector
from markovreel.scenes.options.chains import chain_argument, start_option
from markovreel.scenes.options.declare import option
from markovreel.scenes.options.diagrams import DiagramOptions
from markovreel.scenes.stories.matrices import MatrixStory
from markovreel.scenes.stories.story import Table
from markovreel.scenes.stories.sums import MOST_TERMS, Sum
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.verdicts import stride_for
from markovreel.scenes.stories.words import counted, described, entry, links_described
from markovreel.scenes.style.entries import equated, is_exactly
from markovreel.scenes.style.numbers import decimal, link_label

_SLOW_STEPS = 3
_SUMS_IN_STEP = 3
_MOST_WAYS_OUT = 5
_LEAST_STEPS = 8
_SMALL_CHAIN = 200
# Close enough for three decimal places to stop changing.
_SETTLED = 1e-4
_LEAST_WRITTEN = 0.0005

_MEMORYLESS = {
    "running-max": "The next maximum depends on the present one alone, not on the rolls so far.",
    "wins": "The next score depends on the present one alone, not on who won which game.",
    "ruin": "The next fortune depends on the present one alone, not on how it was won.",
}


@dataclass(frozen=True, kw_only=True)
class EvolutionOptions(DiagramOptions):
    chain: object = chain_argument("weather")
    start: str | None = start_option()
    steps: int | None = option(
        None,
        "How many steps. The first three are worked out, and the rest are a time-lapse. "
        "By default, until π(n) settles or repeats.",
        minimum=1,
        maximum=MAX_STEPS,
    )


class EvolutionStory(MatrixStory[EvolutionOptions]):
    ticks_per_second = 2

    def prepare(self) -> None:
        options = self.options
        self.read_walk(options.chain)
        chain, walk = self.chain, self.walk
        self.title = "How the distribution evolves"
        self.start = parse_start(options.start, walk, "--start")
        self.outlook = long_run(walk, self.start)
        self.stride = stride_for(walk, self.start)
        self.steps = options.steps or self._enough_steps()
        self.slow_steps = min(_SLOW_STEPS, self.steps)
        self.first = exact_distributions(walk, self.start, range(self.slow_steps + 1))
        self.final = distributions(walk, self.start, [self.steps])[0]

        # The example should have a choice to make, and more than one way to be reached.
        leaving, arriving = np.diff(chain.offsets), np.bincount(chain.targets, None, len(chain))
        merit = 8 * (leaving > 1) + 4 * (leaving <= _MOST_WAYS_OUT) + 2 * (arriving > 1)
        merit = merit + self.start.values
        self.focus = int(np.argmax(merit))
        """The state whose row is the example."""
        self.link = max(
            chain.links_from(self.focus),
            key=lambda link: (chain.targets[link] != self.focus, chain.probabilities[link]),
        )
        importance = sum(vector.values for vector in self.first) + self.final / 4
        # If only part of the matrix fits, that part should hold the whole of the example row.
        ways_out = chain.targets[chain.links_from(self.focus)].tolist()
        ways_out = ways_out if len(ways_out) <= _MOST_WAYS_OUT else [int(chain.targets[self.link])]
        self.cast = self.cast_of(chain, importance, [self.focus, *ways_out])

    def _enough_steps(self) -> int:
        most = 5000 if len(self.chain) <= _SMALL_CHAIN else 300
        settled = settling_step(self.walk, self.start, _SETTLED, most)
        return max(_LEAST_STEPS, most if settled is None else settled + 1)

    @cached_property
    def moves(self) -> list[tuple[Vector, Vector]]:
        """For each tick, π(n − 1) and π(n) at the step that it reaches."""
        reached = self.timeline.steps[1:].tolist()
        wanted = sorted({*reached, *(step - 1 for step in reached)})
        found = dict(
            zip(wanted, map(Vector, distributions(self.walk, self.start, wanted)), strict=True)
        )
        found.update(enumerate(self.first))
        return [(found[step - 1], found[step]) for step in reached]

    def row_sum(self) -> Sum:
        links = self.chain.links_from(self.focus)
        terms = [
            (link_label(self.chain, k), int(self.chain.targets[k])) for k in links[:MOST_TERMS]
        ]
        if len(links) == 1:
            return Sum(f"Only one arrow leaves {self.cast.symbol(self.focus)}")
        return Sum("", terms, "= 1", len(links) > MOST_TERMS)

    def worked(self, step: int) -> dict[int, Sum]:
        """How π(`step`) comes about, at states that collect from a few others."""
        chain, before, after = self.chain, self.first[step - 1], self.first[step]
        carrying = before.values[chain.sources] > 0
        arriving = np.bincount(chain.targets[carrying], None, len(chain))
        states = [state for state in self.described_states if arriving[state]]
        # A good example can be checked: its terms are in the picture, and not too small to write.
        unclear = ~np.isin(chain.sources, self.described_states)
        unclear |= before.values[chain.sources] < _LEAST_WRITTEN
        doubts = np.bincount(chain.targets[carrying & unclear], None, len(chain)) > 0
        tiny = after.values < 10 * _LEAST_WRITTEN
        states.sort(key=lambda state: (tiny[state], doubts[state], abs(arriving[state] - 3.2)))
        held, texts = self.spelled(before.numbers), self.spelled(after.numbers)
        sums = {}
        for state in sorted(states[: _SUMS_IN_STEP if step == 2 else 1]):
            links = np.flatnonzero(carrying & (chain.targets == state))
            terms = [
                (self._product(held[chain.sources[k]], link_label(chain, k)), int(chain.sources[k]))
                for k in links[:MOST_TERMS].tolist()
            ]
            result = str(texts[state])
            closing = equated(result, after.numbers[state])
            if result[0] in "<>":
                closing = f"{result[0]} {result[1:]}"
            sums[state] = Sum(
                f"Into {self.cast.symbol(state)}:", terms, closing, len(links) > MOST_TERMS
            )
        return sums

    def _product(self, share: str, chance: str) -> str:
        share, chance = (
            f"({text})" if text[0] in "<>" or "−" in text else text for text in (share, chance)
        )
        return f"{share}\u202f×\u202f{chance}" if self.by_rows else f"{chance}\u202f×\u202f{share}"

    def tell(self) -> Iterator[Beat]:
        chain, cast, row = self.chain, self.cast, self.row
        here, there = cast.mention(self.focus), cast.mention(int(chain.targets[self.link]))
        yield Beat(
            "question",
            "Where is this chain likely to be after n steps?",
            3.5,
            section="The diagram is a matrix",
            shows=links_described(cast),
        )
        yield from self.tell_dead_ends()
        chance = link_label(chain, self.link)
        yield Beat("entry", f"An arrow is an entry of P: {here} → {there} has chance {chance}.", 4)
        yield Beat(
            "row",
            f"A state is a {row}: the chances of its next move, which add up to 1.",
            5,
            shows=self.matrix_described(),
        )
        yield Beat("markov", self._markov_property(), 5, section="The Markov property")
        origins = np.flatnonzero(self.start.values)
        where = f"all on {cast.mention(origins[0])}" if len(origins) == 1 else "shared as shown"
        yield Beat(
            "start",
            f"At step 0 the probability is {where}. That is π(0).",
            3,
            section="One step at a time",
            shows=self._distribution(0),
        )
        captions = (
            f"It flows along the arrows, in their proportions: π(1) = {self.times('π(0)')}.",
            f"Each state adds up what flows in, using its {self.column} of P.",
            f"Every step is the same rule: π(n+1) = {self.times('π(n)')}.",
        )
        for step, caption, seconds in zip(
            range(1, self.slow_steps + 1), captions, (5.5, 10, 5.5), strict=False
        ):
            working = "".join(f" {line}." for line in self.worked(step).values())
            yield Beat(
                f"step-{step}", caption, seconds, step, shows=self._distribution(step) + working
            )
        if (rest := self.steps - self.slow_steps) > 0:
            caption = f"So π(n) = {self.times('π(0)', 'Pⁿ')}. Does it settle down?"
            yield Beat("long-run", caption, min(7.5, 1 + 0.7 * rest), self.steps, "The long run")
        states = self.described_states
        values = described(cast, states, map(decimal, self.final[states]))
        shows = f"After {counted(self.steps, 'step')}: {values}."
        yield Beat("outcome", self._outcome(), 5, reveal=True, shows=shows)

    def _markov_property(self) -> str:
        source = self.options.chain
        if isinstance(source, str) and (sentence := _MEMORYLESS.get(source.partition(":")[0])):
            return sentence
        name = self.cast.mention(self.focus)
        return f"Only the present matters: however it got to {name}, this {self.row} applies."

    def _distribution(self, step: int) -> str:
        states = self.described_states
        texts = self.spelled(self.first[step].numbers)[states]
        return f"π({step}) is {described(self.cast, states, texts)}."

    @property
    def starts_stationary(self) -> bool:
        start, average = self.start, self.outlook.average
        if start.exact and average.exact:
            return start.exact == average.exact
        return bool(np.allclose(start.values, average.values, rtol=ROUNDING, atol=0))

    def _outcome(self) -> str:
        fixed = f"π = {self.times('π')}"
        if self.starts_stationary:
            return f"π(n) never changes, because the start was already stationary: {fixed}."
        if not self.outlook.converges:
            return (
                f"π(n) never settles: in the long run it repeats every {self.outlook.period} steps."
            )
        distance = float(total_variation(self.final, self.outlook.average.values))
        if distance > 0.01:
            return (
                f"π(n) has a limit, but after {counted(self.steps, 'step')} it is still "
                f"{decimal(distance)} from it in total variation."
            )
        if len(structure(self.walk).recurrent) > 1:
            return (
                f"π(n) tends to a stationary distribution, {fixed}. Which one depends on the start."
            )
        return f"π(n) tends to the stationary distribution, which a step leaves alone: {fixed}."

    def conclusion(self) -> Sum:
        """The outcome as a formula."""
        if not self.outlook.converges:
            return Sum(f"π(n+{self.outlook.period}) − π(n) → 0, but π(n) has no limit")
        opening = "π(n) = π" if self.starts_stationary else "π(n) → π"
        if len(self.chain) > 6:
            return Sum(f"{opening}, where π = {self.times('π')}")
        limit, states = self.outlook.average, range(len(self.chain))
        texts = [entry(limit, state) for state in states]
        sign = "=" if all(map(is_exactly, texts, limit.numbers)) else "≈"
        return Sum(f"{opening} {sign} ({', '.join(texts)})")

    def tables(self) -> Iterator[Table]:
        rows = np.array([self.start.values, *(after.values for _, after in self.moves)])
        header = ["step", *self.chain.states]
        yield Table.by_step("distribution", header, self.timeline.steps.tolist(), rows)

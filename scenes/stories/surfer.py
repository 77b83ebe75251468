"""One random walk, the time it spends in each state, and the exact ranking that this nears."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from markovcore.chain import Floats
from markovcore.limits import MAX_STEPS
from markovcore.longrun import long_run
from markovcore.simulate import trajectory, visit_fractions
from markovcore.structure import structure
from markovcore.walk import Walk, point_mass
from markovreel.scenes.options.chains import DampingOptions, chain_argument, seed_option
from markovreel.scenes.options.declare import option
from markovreel.scenes.options.diagrams import DiagramOptions
from markovreel.scenes.stories.story import Story, Table
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.verdicts import ranked, stride_for
from markovreel.scenes.stories.words import (
    counted,
    described,
    entry,
    every,
    is_web,
    links_described,
    listed,
    short_entry,
    states_listed,
    teleport_rule,
)
from markovreel.scenes.style.numbers import decimal, link_label

_SLOW_HOPS = 3
_COUNTED_HOPS = 12
_COMPARED = 5


@dataclass(frozen=True, kw_only=True)
class SurferOptions(DampingOptions, DiagramOptions):
    chain: object = chain_argument("web5")
    start: str | None = option(None, "The first page. By default, the chain's first.")
    steps: int = option(2000, "How many hops.", minimum=1, maximum=MAX_STEPS)
    seed: int = seed_option()


class SurferStory(Story[SurferOptions]):
    ticks_per_second = 5

    def prepare(self) -> None:
        options = self.options
        self.chain = chain = self.read_drawable(options.chain)
        self.title = "The random surfer"
        self.noun = "page" if is_web(chain) else "state"
        self.walk = walk = Walk(chain, options.follow)
        start = chain.start if options.start is None else chain.index(options.start)
        self.path = trajectory(walk, start, options.steps, np.random.default_rng(options.seed))
        # Where the walk has got to decides which closed class it will spend its time in.
        last = point_mass(len(chain), int(self.path.states[-1]))
        self.outlook = long_run(walk, last)
        self.exact = self.outlook.average
        self.order, self.places = ranked(self.exact)
        self.observed = visit_fractions(self.path.states, len(chain), [options.steps])[0]
        self.cast = self.cast_of(chain, self.exact.values + 1e-12 * self.observed)
        self.stride = stride_for(walk, last) if self.outlook.period > 1 else 1
        self.slow_hops = list(range(min(_SLOW_HOPS, options.steps)))
        """The steps whose next hop is shown with its choice."""

    @cached_property
    def fractions(self) -> Floats:
        """The fraction of time in each state, at each step shown."""
        return visit_fractions(self.path.states, len(self.chain), self.timeline.steps)

    def link_taken(self, step: int) -> int | None:
        """The link from X(`step`) to the next state, or None for a teleport."""
        if self.path.teleported[step]:
            return None
        links = self.chain.links_from(self.path.states[step])
        targets = self.chain.targets[links.start : links.stop]
        return links.start + int(targets.searchsorted(self.path.states[step + 1]))

    def tell(self) -> Iterator[Beat]:
        noun, steps = self.noun, self.options.steps
        yield Beat(
            "question",
            f"A surfer follows the arrows at random. Which {noun} will it visit most?",
            3.5,
            section="The question",
            shows=links_described(self.cast),
        )
        if rule := teleport_rule(self.walk, self.cast, "the surfer", noun):
            yield Beat("teleporting", rule)
        for step in self.slow_hops:
            section = "" if step else "One hop at a time"
            caption, there = self._hop(step), self.cast.mention(self.path.states[step + 1])
            shows = f"X({step + 1}) is {there}."
            yield Beat(f"hop-{step + 1}", caption, 3.8, step + 1, section, shows=shows, key_at=0.49)
        yield Beat(
            "count",
            f"Keep count. Each bar is the fraction of time spent so far on that {noun}.",
            5,
            min(steps, _COUNTED_HOPS),
            "Counting visits",
        )
        lapse = steps > _COUNTED_HOPS
        yield Beat("long-run", self._long_run(), 11 if lapse else 3, steps, shows=self._observed())
        yield Beat(
            "ranking",
            self._ranking(),
            4.5,
            section="The ranking",
            reveal=True,
            shows="Exact long-run fractions: "
            + described(self.cast, self.order[:10], (entry(self.exact, s) for s in self.order))
            + ".",
        )
        yield Beat("comparison", self._comparison(), 5)

    def _hop(self, step: int) -> str:
        source, target = self.path.states[step : step + 2]
        here, there = self.cast.mention(source), self.cast.mention(target)
        link, links = self.link_taken(step), self.chain.links_from(source)
        if not links:
            return f"{here} is a dead end, so the surfer teleports. It lands on {there}."
        if link is None:
            return f"This time the surfer ignores the arrows and teleports. It lands on {there}."
        outcome = f"stays on {here}" if source == target else f"goes to {there}"
        if len(links) == 1:
            return f"{here} has only one arrow, and the surfer {outcome}."
        if self.walk.damping < 1:
            return f"It follows one of the {len(links):,} arrows from {here}, and {outcome}."
        if step == 0:
            return f"Chance picks one of the {len(links):,} arrows that leave {here}."
        if step == 1:
            return f"From {here} it has {len(links):,} choices. How it got here does not matter."
        chance = link_label(self.chain, link)
        return (
            f"From {here} it has {len(links):,} choices. It {outcome}, which had chance {chance}."
        )

    def _long_run(self) -> str:
        shape, last = structure(self.walk), self.path.states[-1]
        if np.count_nonzero(self.outlook.weights.values) > 1:
            return (
                "This walk stops before it enters a closed class. "
                "The marks average the long run over the classes it could still enter."
            )
        if len(shape.recurrent) > 1:
            home = states_listed(self.cast, np.flatnonzero(self.exact.values), 3)
            fate = "is bound for" if shape.transient[last] else "ends up in"
            return (
                f"This walk {fate} the closed class of {home}. The marks are its long-run values."
            )
        if self.options.steps < 100:
            return "The marks are the long-run values, which the bars near if the walk goes on."
        return "Now much faster. The marks are the exact long-run fractions, which the bars near."

    def _observed(self) -> str:
        fractions = described(self.cast, self.order[:10], map(decimal, self.observed[self.order]))
        return f"Fractions of time after {counted(self.options.steps, 'step')}: {fractions}."

    def _ranking(self) -> str:
        leaders = np.flatnonzero(self.places == 0)
        share = short_entry(self.exact, self.order[0])
        opening = "In the long run"
        if np.count_nonzero(self.outlook.weights.values) > 1:
            opening = "Averaged over those classes,"
        if len(leaders) == len(self.chain) > 1:
            return f"{opening} {every(len(leaders), self.noun)} tie, each with {share} of the time."
        names = states_listed(self.cast, leaders, 3)
        if len(leaders) > 1:
            return f"{opening} {names} tie for first place, each with {share} of the time."
        if np.count_nonzero(self.exact.values) == 1:
            return f"{opening} the surfer spends all its time on {names}."
        top = self.order[:4]
        distinct = [s for s in top[1:] if np.count_nonzero(self.places == self.places[s]) == 1]
        followers = [s for place, s in enumerate(distinct, 1) if self.places[s] == place]
        after = listed([self.cast.mention(s) for s in followers]) if followers else ""
        return f"{opening} {names} leads, with {share} of the time{after and ', then ' + after}."

    def _comparison(self) -> str:
        walked = f"This walk of {counted(self.options.steps, 'step')}"
        top = self.order[:_COMPARED]
        for better in top:
            ahead = (self.places > self.places[better]) & (self.observed >= self.observed[better])
            if ahead.any():
                worse = int(np.argmax(np.where(ahead, self.observed, -1)))
                tied = self.observed[worse] == self.observed[better]
                names = self.cast.mention(worse), self.cast.mention(better)
                return (
                    f"{walked} puts {names[0]} {'level with' if tied else 'ahead of'} {names[1]}. "
                    "A finite walk can get the order wrong."
                )
        gap = float(np.abs(self.observed - self.exact.values).max())
        if gap < 1e-12:
            return f"{walked} matches the long-run fractions exactly."
        order = "agrees on the order" if len(top) == len(self.chain) else "agrees on the leaders"
        agreement = f"{order}, and " if self.places.any() else ""
        return f"{walked} {agreement}is off by about {decimal(gap)} at most."

    def tables(self) -> Iterator[Table]:
        steps, states = self.timeline.steps.tolist(), self.chain.states
        yield Table(
            "fractions-of-time",
            ["step", "X(n)", *states],
            (
                [step, states[self.path.states[step]], *row]
                for step, row in zip(steps, self.fractions.tolist(), strict=True)
            ),
        )
        rows = (
            [states[s], float(self.exact.values[s]), float(self.observed[s])] for s in self.order
        )
        yield Table("ranking", ["state", "exact", "observed"], rows)

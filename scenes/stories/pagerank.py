"""Power iteration: rank flows along the links until it settles, drains or pools."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from markovcore.chain import Floats
from markovcore.errors import InputError
from markovcore.importance import Excerpt
from markovcore.limits import MAX_STEPS
from markovcore.rank_runs import EARLY_ITERATIONS, TOP, USUAL_DAMPING, Leaders, Recipe
from markovcore.start import parse_start
from markovcore.walk import Walk
from markovreel.scenes.layout.placement import MAX_DRAWN_STATES
from markovreel.scenes.options.chains import DampingOptions, chain_argument
from markovreel.scenes.options.declare import option
from markovreel.scenes.options.diagrams import DiagramOptions
from markovreel.scenes.stories.pagerank_extras import Attempts, Sweep
from markovreel.scenes.stories.pagerank_faults import CHECKS, REMEDY_NAMES, Diagnosis, checks
from markovreel.scenes.stories.pagerank_words import (
    Voice,
    formula,
    rank_text,
    residual_text,
    tolerance_text,
    total_text,
)
from markovreel.scenes.stories.story import Story, Table
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.verdicts import class_periods, stride_for
from markovreel.scenes.stories.words import counted, is_web, links_described, states_listed
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.numbers import as_typed, quantity

_MAX_STUDIED_RHYTHM = 200


@dataclass(frozen=True, kw_only=True)
class PagerankOptions(DampingOptions, DiagramOptions):
    usual_damping = USUAL_DAMPING

    chain: object = chain_argument("web5")
    tolerance: float = option(
        1e-8,
        "Stop once the residual, the L1 change in one iteration, is below this.",
        minimum=1e-300,
        maximum=1,
    )
    max_iterations: int = option(
        2000, "Give up, and say so, after this many iterations.", minimum=1, maximum=MAX_STEPS
    )
    dead_ends: Literal["teleport", "leak", "renormalize"] = option(
        "teleport",
        "What becomes of rank on a page with no links: it teleports, it leaks away, "
        "or it leaks and the rest is rescaled to total 1.",
    )
    personalize: str | None = option(
        None,
        "Where teleports land: a page, several such as A,B, or shares such as A:0.3,B:0.7. "
        "By default, on every page alike.",
        metavar="PAGES",
    )
    attempts: bool = option(
        False, "Open with counting links and splitting votes, and why they fall short."
    )
    sweep: bool = option(
        False,
        "End with the ranks as damping goes from 0 to 1, or to 0.95 above 3,000 pages.",
    )
    unnormalized: bool = option(
        False, "Run p ← d·pP + 1 from all ones, which tends to PageRank times n/(1 − d)."
    )

    def check(self) -> None:
        if self.unnormalized and self.dead_ends == "renormalize":
            raise InputError(
                "--unnormalized ranks are never rescaled. Drop --dead-ends renormalize."
            )


@dataclass(frozen=True, eq=False)
class Shot:
    """What the picture needs of one vector, however large the graph."""

    drawn: Floats
    leaders: Leaders


class PagerankStory(Story[PagerankOptions]):
    def prepare(self) -> None:
        options = self.options
        self.chain = chain = self.read(options.chain)
        self.title = "PageRank" if options.personalize is None else "Personalized PageRank"
        landing = None
        if options.personalize is not None:
            landing = parse_start(options.personalize, Walk(chain), "--personalize")
        self.recipe = recipe = Recipe(
            chain,
            options.follow,
            options.dead_ends,
            landing,
            options.unnormalized,
            options.tolerance,
            options.max_iterations,
        )
        self.run = recipe.run()
        self.cast = self.cast_of(chain, self.run.last.ranks)
        self.evenly = is_web(chain)
        self.voice = Voice(self.cast, "page" if self.evenly else "state")
        self._choose_drawn()
        self.diagnosis = Diagnosis(self.run, self.voice)
        self.attempts = Attempts(self.voice, self.times("p")) if options.attempts else None
        self.sweep = Sweep(recipe, self.voice, self.drawn.states) if options.sweep else None
        if len(chain) <= _MAX_STUDIED_RHYTHM:
            self.stride = stride_for(Walk(chain, recipe.damping), self.uniform)
        elif recipe.damping == 1:
            self.stride = min(math.lcm(*class_periods(recipe.walk)), MAX_STEPS)
        if self.stride > 1:
            # Two bars that swap places at every tick pass each spot twice, which is two flashes.
            self.ticks_per_second = 1.25

    @property
    def uniform(self) -> Floats:
        return np.full(len(self.chain), 1 / len(self.chain))

    def _choose_drawn(self) -> None:
        cast, ranks = self.cast, self.run.last.ranks
        self.whole = len(self.chain) <= MAX_DRAWN_STATES
        if self.whole:
            self.drawn, self.drawn_cast = Excerpt.whole(self.chain), cast
            return
        self.drawn = Excerpt.round_leaders(self.chain, ranks, TOP)
        states, pins = self.drawn.states.tolist(), cast.placement.positions
        self.drawn_cast = Cast(
            self.drawn.chain,
            self.theme,
            ranks[states],
            colors={k: cast.color(state) for k, state in enumerate(states)},
            placement=replace(
                cast.placement, positions={k: pins[s] for k, s in enumerate(states) if s in pins}
            ),
        )

    def shot(self, values: Floats) -> Shot:
        return Shot(values[self.drawn.states], Leaders.of(values))

    @cached_property
    def shots(self) -> list[Shot]:
        """One for each of `timeline.steps`."""
        return [self.shot(ranks) for ranks in self.recipe.ranks_at(self.timeline.steps.tolist())]

    def rule(self, recipe: Recipe) -> str:
        return formula(recipe, self.times("p"))

    def tell(self) -> Iterator[Beat]:
        if self.attempts:
            yield from self.attempts.tell()
        yield self._start()
        *opening, closing = self._first_iteration()
        yield from opening
        yield replace(closing, step=1, shows=self._early(1, 1))
        yield from self._later_iterations()
        last = self.run.last
        yield Beat(
            "verdict",
            self._verdict(),
            section="The result",
            reveal=True,
            shows=f"At iteration {last.iteration:,} the residual is "
            f"{residual_text(self.run.residuals[-1])} and the total mass {total_text(last.mass)}. "
            f"The ranking: {self.voice.top(Leaders.of(last.ranks))}.",
        )
        yield from self.diagnosis.tell_faults()
        if not self.run.faults:
            yield Beat("ranking", self._ranking(), 5)
        yield from self.diagnosis.tell_remedies()
        if self.sweep:
            yield from self.sweep.tell()

    def _start(self) -> Beat:
        noun, n = self.voice.noun, len(self.chain)
        share = "1" if self.recipe.unnormalized or n == 1 else f"1/{n:,}"
        opening = "Solve it by iteration." if self.attempts else f"Which {noun} matters most?"
        return Beat(
            "start",
            f"{opening} Start by giving every {noun} the same rank, {share}.",
            section="Power iteration" if self.attempts else "The question",
            shows=f"{links_described(self.cast)} The rule is {self.rule(self.recipe)}.",
        )

    def _first_iteration(self) -> Iterator[Beat]:
        recipe, noun = self.recipe, self.voice.noun
        d, stuck = recipe.damping, np.flatnonzero(self.chain.dead_ends)
        part = "all its rank" if d == 1 else f"{as_typed(100 * d)}% of its rank"
        split = "split equally" if self.evenly else "split by their probabilities"
        yield Beat(
            "links",
            f"Each {noun} sends {part} along its links, {split}."
            if d
            else "With damping 0, no rank follows the links.",
            5,
            section="" if self.attempts else "One iteration",
            key_at=0.5,
        )
        ends = ""
        if len(stuck) and d:
            are = "is a dead end" if len(stuck) == 1 else "are dead ends"
            ends = f"{states_listed(self.cast, stuck, 2)} {are}"
        jumps = bool(ends) and recipe.dead_ends == "teleport"
        if d < 1 or jumps or recipe.unnormalized:
            yield Beat("teleport", self._teleport(ends if jumps else ""), 5, key_at=0.47)
        if ends and not jumps:
            rescaled = ", and the rest is rescaled" * (recipe.dead_ends == "renormalize")
            yield Beat("dead-ends", f"{ends}. Rank there leaks away{rescaled}.", 4.5, key_at=0.5)

    def _teleport(self, ends: str) -> str:
        recipe, noun = self.recipe, self.voice.noun
        rest = (
            "All of it"
            if recipe.damping == 0
            else f"The other {as_typed(100 - 100 * recipe.damping)}%"
        )
        shared = f"shared equally by all {noun}s"
        if recipe.personalize is not None:
            favoured = np.flatnonzero(recipe.personalize.values)
            shared = f"handed out as v says, to {states_listed(self.cast, favoured, 3)}"
        if recipe.unnormalized:
            dropped = f"{rest} is dropped. " * (recipe.damping < 1)
            fresh = f"Every {noun} gets a fresh 1"
            if recipe.personalize is not None:
                fresh = f"A fresh {len(self.chain):,} is {shared}"
            return f"{dropped}{fresh}." + f" {ends}, where rank teleports." * bool(ends)
        if recipe.damping == 1:
            return f"{ends}. Rank there teleports: it is {shared}."
        if ends:
            return f"{rest} teleports, as does all rank at a dead end. It is {shared}."
        return f"{rest} teleports: it is pooled, then {shared}."

    def _later_iterations(self) -> Iterator[Beat]:
        count, noun = self.run.last.iteration, self.voice.noun
        if count >= 2:
            yield Beat(
                "again",
                f"Repeat. The more rank a {noun} has, the more it passes on.",
                4.5,
                2,
                shows=self._early(2, 2),
                key_at=0.4,
            )
        if count > 2:
            reach = min(count, EARLY_ITERATIONS)
            orders = [leaders.states.tolist() for leaders in self.run.early[2:]]
            board = "top ten" if len(self.chain) > TOP else f"{noun}s"
            moves = any(before != after for before, after in pairwise(orders))
            yield Beat(
                "early",
                f"Rank keeps flowing, and the {board} "
                f"{'change places' if moves else 'keep their order'}.",
                1 + 0.8 * (reach - 2),
                reach,
                "Iterating",
                shows=self._early(3, reach),
            )
        if count > EARLY_ITERATIONS:
            yield Beat(
                "lapse",
                "The residual is the total change in one iteration. "
                f"Will it fall below {tolerance_text(self.recipe)}?",
                7,
                count,
            )

    def _early(self, first: int, last: int) -> str:
        return " ".join(
            f"After iteration {k}: {self.voice.top(self.run.early[k])}."
            for k in range(first, last + 1)
        )

    def _verdict(self) -> str:
        last = self.run.last
        after = f"after {counted(last.iteration, 'iteration')}"
        if last.outcome == "drained":
            left = f"only {total_text(last.mass)}" if last.mass else "none"
            return f"Drained, not converged: {after}, {left} of the mass is left."
        if last.outcome == "converged":
            return f"Converged {after}: the residual is below {tolerance_text(self.recipe)}."
        residual = self.run.residuals[-1]
        if residual < self.recipe.tolerance:
            return f"Not converged {after}: the residual is small, but the mass is still falling."
        return f"Not converged {after}: the residual is still {residual_text(residual)}."

    def _ranking(self) -> str:
        recipe, ranks = self.recipe, self.run.last.ranks
        if (limit := self.run.missed_limit) is not None:
            leader = self.voice.lead(limit, rank_text(limit.max()))
            return f"But it has stopped short of its limit. In the true PageRank, {leader}."
        lead = f"In the end {self.voice.lead(ranks, rank_text(ranks.max()))}"
        if recipe.walk.leaks and recipe.dead_ends == "renormalize":
            return f"{lead}. Rescaling keeps the mass, but these ranks are not quite PageRank."
        if recipe.unnormalized:
            if recipe.walk.leaks or recipe.damping == 1:
                return f"{lead}."
            factor = quantity(len(ranks) / (1 - recipe.damping))
            return f"{lead}. These ranks tend to PageRank times n/(1 − d) = {factor}."
        if self.attempts:
            counted_first = self.voice.first(self.attempts.counts)[0]
            voted_first = self.voice.first(self.attempts.votes)[0]
            if counted_first == voted_first == self.voice.first(ranks)[0]:
                return f"{lead}. Here the simpler attempts agree on first place."
            return f"{lead}. Counting links chose {counted_first}; split votes chose {voted_first}."
        return f"{lead}. PageRank is a random surfer’s long-run share of time."

    def tables(self) -> Iterator[Table]:
        run, names = self.run, self.chain.states
        yield Table(
            "iterations",
            ["iteration", "residual", "total mass"],
            (
                [k, float(run.residuals[k]) if k else "", float(mass)]
                for k, mass in enumerate(run.masses)
            ),
        )
        standings = {**dict(enumerate(run.early)), run.last.iteration: Leaders.of(run.last.ranks)}
        yield Table(
            "top-ten",
            ["iteration", "place", "state", "rank"],
            (
                [k, place + 1, names[state], float(leaders.values[place])]
                for k, leaders in standings.items()
                for place, state in enumerate(leaders.states)
            ),
        )
        if tried := self.diagnosis.remedies:
            rows = ([REMEDY_NAMES[k], *(text for text, _ in checks(r))] for k, r in tried.items())
            yield Table("remedies", ["remedy", *CHECKS], rows)
        yield from (act.table() for act in (self.attempts, self.sweep) if act)

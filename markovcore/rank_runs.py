"""Whole runs of PageRank's power iteration: what each did, what went wrong, and what cures it.

A run keeps a few numbers for each iteration and only one vector, so that it suits large graphs.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from markovcore.chain import Chain, Floats, Ints, frozen
from markovcore.errors import TooLargeError
from markovcore.pagerank import DeadEndRule, Iterate, pagerank, power_iteration, ranking
from markovcore.structure import structure
from markovcore.vector import ROUNDING, Vector
from markovcore.walk import Walk

Fault = Literal["leak", "trap", "no convergence"]
Remedy = Literal["renormalize", "teleport", "damping", "both"]

USUAL_DAMPING = 0.85
TOP = 10
EARLY_ITERATIONS = 10
MAX_LINK_UPDATES = 30_000_000_000
_VISIBLE_ERROR = 2e-6


@dataclass(frozen=True, eq=False)
class Leaders:
    """The top ten, best first."""

    states: Ints
    values: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        states = ranking(values, TOP)
        return cls(states, values[states])


@dataclass(frozen=True, eq=False)
class Transfer:
    """Where each state's rank goes in one iteration, and what it gets, before any rescaling."""

    sent: Floats
    pooled: Floats
    lost: Floats
    received: Floats
    handed: Floats
    """Its share of what teleports."""


@dataclass(frozen=True, eq=False)
class Recipe:
    """The arguments of `power_iteration`."""

    chain: Chain
    damping: float = USUAL_DAMPING
    dead_ends: DeadEndRule = "teleport"
    personalize: Vector | None = None
    unnormalized: bool = False
    tolerance: float = 1e-8
    max_iterations: int = 2000

    @cached_property
    def walk(self) -> Walk:
        rule: Literal["teleport", "leak"] = "teleport" if self.dead_ends == "teleport" else "leak"
        return Walk(self.chain, self.damping, rule, self.personalize)

    def iterates(self) -> Iterator[Iterate]:
        iterates = power_iteration(
            self.chain,
            damping=self.damping,
            dead_ends=self.dead_ends,
            personalize=self.personalize,
            unnormalized=self.unnormalized,
            tolerance=self.tolerance,
            max_iterations=self.max_iterations,
        )
        size, needed = len(self.chain) + len(self.chain.targets), float(self.max_iterations)
        if self.damping < 1:
            # Each iteration multiplies the change by the damping, or less.
            needed = min(needed, math.log(self.tolerance / 2) / math.log(self.damping or 1e-300))
        if size * needed > MAX_LINK_UPDATES:
            raise TooLargeError(
                f"{self.chain.name} is too large for {needed:,.0f} iterations. "
                f"Allow at most {MAX_LINK_UPDATES // size:,}, or lower the damping."
            )
        return iterates

    def ranks_at(self, iterations: Sequence[int]) -> Iterator[Floats]:
        """The ranks at these ascending iterations, computed afresh."""
        iterates = self.iterates()
        for wanted in iterations:
            yield next(it.ranks for it in iterates if it.iteration == wanted)

    def transfer(self, ranks: Floats) -> Transfer:
        d, walk = self.damping, self.walk
        stuck = d * ranks * self.chain.dead_ends
        jumping = stuck * (self.dead_ends == "teleport")
        pooled = jumping if self.unnormalized else jumping + (1 - d) * ranks
        sent = d * ranks - stuck
        supply = jumping.sum() + (len(ranks) if self.unnormalized else 1 - d)
        lost = np.maximum(ranks - sent - pooled, 0)
        return Transfer(sent, pooled, lost, d * walk.follow_links(ranks), supply * walk.landing)

    def run(self) -> "Run":
        residuals, masses, early = [], [], []
        for last in self.iterates():
            masses.append(last.mass)
            residuals.append(math.nan if last.residual is None else last.residual)
            if last.iteration <= EARLY_ITERATIONS:
                early.append(Leaders.of(last.ranks))
        return Run(self, frozen(np.array(residuals)), frozen(np.array(masses)), tuple(early), last)


@dataclass(frozen=True, eq=False)
class Run:
    recipe: Recipe
    residuals: Floats
    """By iteration, as are `masses` and `early`. Iteration 0 has none."""
    masses: Floats
    early: tuple[Leaders, ...]
    last: Iterate

    @cached_property
    def missed_limit(self) -> Floats | None:
        """PageRank itself, if a small residual stopped the run visibly short of it."""
        recipe, d = self.recipe, self.recipe.damping
        # The distance left is at most d/(1 − d) times the last change.
        if recipe.walk.leaks or self.residuals[-1] * d <= (1 - d) * _VISIBLE_ERROR:
            return None
        limit = pagerank(recipe.chain, d, recipe.personalize).values
        reached = self.last.ranks / self.last.ranks.sum()
        return limit if np.abs(reached - limit).max() > _VISIBLE_ERROR else None

    @cached_property
    def traps(self) -> tuple[Ints, ...]:
        """The closed classes, if they are not the whole graph and nothing teleports out."""
        if self.recipe.damping < 1 or self.recipe.unnormalized:
            return ()
        shape = structure(self.recipe.walk)
        return () if shape.irreducible else tuple(group.states for group in shape.recurrent)

    @cached_property
    def trapped(self) -> Ints:
        return np.sort(np.concatenate([np.empty(0, np.intp), *self.traps]))

    @cached_property
    def faults(self) -> frozenset[Fault]:
        recipe, last = self.recipe, self.last
        whole = 1.0
        if recipe.unnormalized:
            whole = len(recipe.chain) * np.sum(recipe.damping ** np.arange(last.iteration + 1))
        found: dict[Fault, bool] = {
            "leak": recipe.walk.leaks and last.mass < whole * (1 - ROUNDING),
            "trap": bool(self.traps),
            "no convergence": last.outcome != "converged",
        }
        return frozenset(fault for fault, present in found.items() if present)


def remedies(run: Run) -> dict[Remedy, Run]:
    """The same iteration with each remedy that it does not use already."""
    recipe = run.recipe
    tried: dict[Remedy, Run] = {}
    if recipe.dead_ends != "renormalize" and not recipe.unnormalized:
        rescaled = replace(recipe, dead_ends="renormalize")
        tried["renormalize"] = rescaled.run() if recipe.walk.leaks else run
    if recipe.walk.leaks:
        tried["teleport"] = replace(recipe, dead_ends="teleport").run()
    if recipe.damping > USUAL_DAMPING:
        tried["damping"] = replace(recipe, damping=USUAL_DAMPING).run()
        if recipe.walk.leaks:
            tried["both"] = replace(recipe, damping=USUAL_DAMPING, dead_ends="teleport").run()
    return tried

"""PageRank: the stationary distribution of a surfer who follows a link with probability d.

`pagerank` gives the answer. `power_iteration` shows the way there, p ← d·pP + (1 − d)v from
uniform, including the ways in which it fails when dead ends leak or d is 1.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from markovcore.chain import Chain, Floats, Ints, frozen
from markovcore.errors import InputError, suggestion
from markovcore.limits import MAX_STEPS
from markovcore.longrun import long_run
from markovcore.structure import structure
from markovcore.vector import Vector
from markovcore.walk import Walk

DeadEndRule = Literal["teleport", "leak", "renormalize"]
Outcome = Literal["converged", "drained", "not converged"]

_SOLVED_DIRECTLY = 250
_MAX_ITERATED_DAMPING = 0.99
_LEAP_EVERY = 6
_NEARLY_EMPTY = 0.01


@dataclass(frozen=True, eq=False)
class Iterate:
    iteration: int
    ranks: Floats
    residual: float | None
    """The L1 change from the iterate before. None at iteration 0."""
    outcome: Outcome | None = None
    """Set on the last iterate only."""

    @property
    def mass(self) -> float:
        return float(self.ranks.sum())


def pagerank(
    chain: Chain,
    damping: float = 0.85,
    personalize: Floats | Vector | None = None,
    tolerance: float = 1e-12,
) -> Vector:
    """The ranks, with an L1 error under `tolerance`. Dead ends teleport.

    At damping 1, this is the limit of the ranks as damping rises to 1.
    """
    walk = Walk(chain, damping, "teleport", personalize)
    _check_tolerance(tolerance)
    if len(walk) <= _SOLVED_DIRECTLY or damping > _MAX_ITERATED_DAMPING:
        return long_run(walk, walk.landing if personalize is None else personalize).average
    ranks = np.maximum(_iterate_to(walk, tolerance), 0)
    return Vector(ranks / ranks.sum())


def power_iteration(
    chain: Chain,
    *,
    damping: float = 0.85,
    dead_ends: DeadEndRule = "teleport",
    personalize: Floats | Vector | None = None,
    unnormalized: bool = False,
    tolerance: float = 1e-8,
    max_iterations: int = 2000,
) -> Iterator[Iterate]:
    """Every iterate from 0 on, until the L1 change is below `tolerance` or iterations run out.

    `unnormalized` runs p ← d·pP + 1 from all ones instead.
    """
    if dead_ends not in get_args(DeadEndRule):
        hint = suggestion(dead_ends, get_args(DeadEndRule))
        raise InputError(f"'{dead_ends}' is not a rule for dead ends. {hint}")
    if unnormalized and dead_ends == "renormalize":
        raise InputError("Unnormalized ranks cannot be renormalized. Use 'teleport' or 'leak'.")
    if not 1 <= max_iterations <= MAX_STEPS:
        raise InputError(f"Cannot run {max_iterations:,} iterations. Use 1 to {MAX_STEPS:,}.")
    _check_tolerance(tolerance)
    walk = Walk(chain, damping, "teleport" if dead_ends == "teleport" else "leak", personalize)
    n = len(walk)
    supply = walk.landing * (n if unnormalized else 1 - damping)

    def update(ranks: Floats) -> Floats:
        followed = walk.follow_links(ranks)
        if dead_ends == "teleport":
            followed += ranks[chain.dead_ends].sum() * walk.landing
        after = damping * followed + supply
        return after / after.sum() if dead_ends == "renormalize" and after.any() else after

    def judge(ranks: Floats, settled: bool) -> Outcome:
        # A small change proves nothing about ranks that are on their way to zero.
        unfed = dead_ends == "leak" and not supply.any()
        if not ranks.any() or (unfed and not structure(walk).recurrent):
            return "drained" if ranks.sum() < _NEARLY_EMPTY else "not converged"
        return "converged" if settled else "not converged"

    first = np.full(n, 1.0 if unnormalized else 1 / n)
    return _iterates(first, update, judge, tolerance, max_iterations)


def ranking(values: Floats, count: int | None = None) -> Ints:
    """The `count` highest states, best first. Ties, but for rounding, go to the earlier state."""
    mantissas, exponents = np.frexp(values)
    keys = -np.ldexp(mantissas.round(11), exponents)
    if count is None or count >= len(keys):
        return frozen(np.argsort(keys, kind="stable"))
    leaders = np.flatnonzero(keys <= np.partition(keys, count)[count])
    return frozen(leaders[np.argsort(keys[leaders], kind="stable")[:count]])


def _iterate_to(walk: Walk, tolerance: float) -> Floats:
    """Power iteration, with a leap ahead every few steps (reduced-rank extrapolation).

    Each step shrinks the error by d, so it is at most d/(1 − d) times the last change.
    """
    d, ranks, bound = walk.damping, walk.landing, 2.0
    changes = np.empty((_LEAP_EVERY, len(walk)))
    while True:
        for change in changes:
            before, ranks = ranks, walk.step(ranks)
            np.subtract(ranks, before, out=change)
            bound = d * min(bound, np.abs(change).sum() / (1 - d))
            if bound <= tolerance:
                return ranks
        # Any blend of the iterates is an iterate, whose change is the same blend of theirs.
        blend = np.linalg.lstsq(changes @ changes.T, np.ones(_LEAP_EVERY))[0]
        if blend.sum() > 0:
            blend /= blend.sum()
            if (leap_bound := d / (1 - d) * np.abs(blend @ changes).sum()) < bound:
                ranks, bound = ranks - (np.cumsum(blend) - blend) @ changes, leap_bound


def _iterates(
    ranks: Floats,
    update: Callable[[Floats], Floats],
    judge: Callable[[Floats, bool], Outcome],
    tolerance: float,
    max_iterations: int,
) -> Iterator[Iterate]:
    yield Iterate(0, frozen(ranks), None)
    for iteration in range(1, max_iterations + 1):
        before, ranks = ranks, frozen(update(ranks))
        residual = float(np.abs(ranks - before).sum())
        if residual < tolerance or iteration == max_iterations:
            yield Iterate(iteration, ranks, residual, judge(ranks, residual < tolerance))
            return
        yield Iterate(iteration, ranks, residual)


def _check_tolerance(tolerance: float) -> None:
    if not 0 < tolerance < math.inf:
        raise InputError(f"The tolerance is {tolerance}. Give a number above 0, such as 1e-8.")

"""How the PageRank clip writes its numbers, its rule and its leaders."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from markovcore.chain import Floats, Ints
from markovcore.rank_runs import Leaders, Recipe
from markovcore.vector import ROUNDING
from markovreel.scenes.stories.words import counted, described, every, states_listed
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.numbers import as_typed, decimal, scientific


def rank_text(value: float) -> str:
    """Six decimal places, unless that would be too few figures or too many."""
    if 0 < value < 1e-4:
        return scientific(value, 3)
    if value >= 1000:
        return f"{value:,.1f}" if value < 1e8 else scientific(value, 4)
    return f"{value:.6f}" if value > 1 + ROUNDING else decimal(value, 6)


def total_text(value: float) -> str:
    """A sum of a million floats misses 1 by more than a single probability would."""
    return "1" if abs(value - 1) < ROUNDING else rank_text(value)


def residual_text(value: float) -> str:
    return scientific(value) if value and not 0.01 <= value < 100 else f"{value:.3g}"


def tolerance_text(recipe: Recipe) -> str:
    return (
        as_typed(recipe.tolerance) if recipe.tolerance >= 0.001 else scientific(recipe.tolerance, 4)
    )


def formula(recipe: Recipe, product: str) -> str:
    """The update. `product` is pP as the lecturer writes it."""
    d, evenly = recipe.damping, recipe.personalize is None
    rescaled = recipe.dead_ends == "renormalize"
    followed = product if d == 1 else f"{as_typed(d)} {product}"
    if recipe.unnormalized:
        return f"p ← {followed} + {'1' if evenly else 'n v'}"
    if d == 1:
        return f"p ← {product} / ‖{product}‖₁" if rescaled else f"p ← {product}"
    return f"p ← {followed} + {as_typed(1 - d)}{'/n' if evenly else ' v'}{', rescaled' * rescaled}"


@dataclass(frozen=True)
class Voice:
    """Phrases about one chain."""

    cast: Cast
    noun: str

    def count(self, number: int) -> str:
        return counted(number, self.noun)

    def named(self, states: Sequence[int] | Ints) -> str:
        """A bare number would read as an amount, so it gets the noun: "page 6"."""
        names = states_listed(self.cast, states, 3)
        numbered = all(self.cast.name(state).isdigit() for state in states[:3])
        return f"{self.noun}{'s' * (len(states) > 1)} {names}" if numbered else names

    def top(self, leaders: Leaders) -> str:
        return described(self.cast, leaders.states, map(rank_text, leaders.values))

    def first(self, values: Floats) -> tuple[str, int]:
        """Who has the largest value, and how many they are."""
        best = np.flatnonzero(values >= values.max() * (1 - ROUNDING))
        if len(best) == len(values) > 1:
            return every(len(best), self.noun), len(best)
        return self.named(best), len(best)

    def lead(self, values: Floats, amount: str) -> str:
        """A leads with 3; or A and B tie with 3."""
        names, number = self.first(values)
        return f"{names} {'leads' if number == 1 else 'tie'} with {amount}"

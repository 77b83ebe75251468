"""The name, colour and place that each state keeps in every panel."""

from collections.abc import Mapping, Sequence

import numpy as np

from markovcore.chain import Chain, Floats
from markovreel.scenes.layout.placement import Placement
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.numbers import subscript
from markovreel.scenes.style.theme import DARK, Theme

_LONGEST_IN_A_SENTENCE, _LONGEST_SYMBOL = 28, 12
_MOST_SUBSCRIPTED = 6


class Cast:
    """When there are more states than colours, the most important get them; the rest are grey.

    `importance` is the share of links that lead to a state, unless given.
    """

    def __init__(
        self,
        chain: Chain,
        theme: Theme = DARK,
        importance: Floats | None = None,
        *,
        always: Sequence[int] = (),
        colors: Mapping[int, Color] | None = None,
        placement: Placement | None = None,
    ) -> None:
        self.placement = placement or Placement()
        self.chain = chain
        self.theme = theme
        if importance is None:
            importance = np.bincount(chain.targets, chain.probabilities, len(chain)).astype(float)
        self.importance = importance
        score = importance.astype(float)
        score[list(always)] = np.inf
        self.ranked = np.argsort(-score, kind="stable")
        """States by importance, with those in `always` first."""
        self._colors = dict(zip(self.featured(len(theme.palette)), theme.palette, strict=False))
        self._colors.update(colors or {})

    def __len__(self) -> int:
        return len(self.chain)

    def featured(self, count: int) -> list[int]:
        """The `count` most important states, in the chain's order."""
        return sorted(self.ranked[:count].tolist())

    def among(self, shown: Sequence[int], noun: str = "states") -> str:
        """What a chart's title adds when only some of the states are in it."""
        return f", {len(shown)} of {len(self):,} {noun}" * (len(shown) < len(self))

    def color(self, state: int) -> Color:
        return self._colors.get(state, self.theme.muted)

    def subdued(self) -> list[Color]:
        """Each state's colour, with the grey ones faint enough to be a backdrop."""
        faint = self.theme.tint(self.theme.line, 0.5)
        return [self._colors.get(state, faint) for state in range(len(self))]

    def name(self, state: int) -> str:
        return self.chain.states[state]

    def mention(self, state: int) -> str:
        """The name, cut short if it would swamp a sentence."""
        # The stop in "1. Jahr" must not pass for the end of a sentence, where a line may break.
        name = " ".join(self.name(state).split()).replace(". ", ".\xa0")
        if len(name) <= _LONGEST_IN_A_SENTENCE:
            return name
        return f"{name[: _LONGEST_IN_A_SENTENCE - 7]}…{name[-6:]}"

    def share(self, state: int) -> str:
        """Its stationary probability: π(A), but π₂, since π(2) is the distribution at step 2."""
        name = self.symbol(state)
        if not (name.isascii() and name.isdigit()):
            return f"π({name})"
        # A long list of equations is set too small for subscripts to be read.
        return "π" + subscript(name) if len(self) <= _MOST_SUBSCRIPTED else f"π[{name}]"

    def symbol(self, state: int) -> str:
        """The name, short enough for a formula."""
        name = self.mention(state)
        if len(name) <= _LONGEST_SYMBOL:
            return name
        opening = name.split(" ")[0][:_LONGEST_SYMBOL]
        if sum(other.startswith(opening) for other in self.chain.states) == 1:
            return opening + "…"
        return f"{name[:5].rstrip()}…{name[-6:].lstrip()}"

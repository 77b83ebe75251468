"""The walk on the integers: sample paths, and the exact distribution spreading like √n."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, floor, log

import numpy as np

from markovcore.chain import Ints
from markovcore.integer_walk import IntegerWalk
from markovcore.limits import MAX_STEPS
from markovcore.vector import Vector
from markovreel.scenes.layout.scale import round_up
from markovreel.scenes.options.chains import seed_option
from markovreel.scenes.options.chances import p_option, spelled
from markovreel.scenes.options.common import CommonOptions
from markovreel.scenes.options.declare import option
from markovreel.scenes.stories.story import Story, Table
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.words import counted
from markovreel.scenes.style.numbers import percent, probability, quantity

WALKERS = 12
_SLOW_STEPS, _NEAR_STEPS = 2, 6
_PLOTTED = 400
_LARGEST_ZOOM = 20
_NEGLIGIBLE = 2e-3
"""A bar this share of the longest is shorter than a pixel."""


@dataclass(frozen=True, kw_only=True)
class DrunkardOptions(CommonOptions):
    p: Fraction = p_option("The chance that a step is +1 rather than −1.")  # noqa: RUF009
    steps: int = option(
        400, "How many steps. The walk has no walls, however many.", minimum=1, maximum=MAX_STEPS
    )
    seed: int = seed_option()


class DrunkardStory(Story[DrunkardOptions]):
    stride = 2

    def prepare(self) -> None:
        options = self.options
        self.title = "The drunkard’s walk"
        self.walk = IntegerWalk(options.p)
        self.up, self.down = spelled(options.p), spelled(1 - options.p)
        self.is_random = 0 < options.p < 1
        steps = options.steps
        self.near_steps = min(steps, _NEAR_STEPS)
        """These are shown close up, with every probability."""
        self.horizons = _horizons(self.near_steps, steps)
        """The last step on the chart, each time that it zooms out."""
        corners = [np.linspace(0, horizon, _PLOTTED + 1) for horizon in self.horizons]
        self.plotted: Ints = np.unique(np.rint(corners).astype(int))
        self.paths = self.walk.paths(self.plotted, WALKERS, np.random.default_rng(options.seed))
        quarter = steps // 4
        self.compared = [quarter, 4 * quarter] if quarter >= 4 else [steps]
        """The steps at which the spread is measured."""
        self.recentres = self.is_random and self.walk.drift != 0 and steps > self.near_steps

    @cached_property
    def distributions(self) -> list[tuple[Ints, Vector]]:
        """At each step shown, the positions with a bar long enough to see, and their chances."""
        found = []
        for step in self.timeline.steps.tolist():
            positions, chances = self.walk.distribution(step)
            if step > self.near_steps:
                seen = chances.values >= _NEGLIGIBLE * chances.values.max()
                positions, chances = positions[seen], Vector(chances.values[seen])
            found.append((positions, chances))
        return found

    def chance_texts(self, step: int) -> list[str]:
        """Over one denominator where that is short, so that Pascal's triangle shows."""
        _, chances = self.walk.distribution(step)
        assert chances.exact is not None
        whole = self.options.p.denominator**step
        if 1 < whole < 1000 and "/" in self.up:
            return [f"{chance * whole}/{whole}" for chance in chances.exact]
        return [probability(float(chance)) for chance in chances.exact]

    def deviation_text(self, step: int) -> str:
        """σ = 20, or σ ≈ 19.6."""
        value = float(self.walk.deviation(step))
        rounded = float(f"{value:.3g}")
        return f"σ {'=' if abs(rounded - value) <= 1e-12 * value else '≈'} {quantity(rounded)}"

    def tell(self) -> Iterator[Beat]:
        steps, near = self.options.steps, self.near_steps
        yield Beat(
            "question",
            "A drunkard sets out from 0 along the integers. How far away is it after n steps?",
            section="The question",
        )
        yield Beat(
            "first-steps",
            f"Each step is +1 with chance {self.up} or −1 with chance {self.down}, "
            "whatever came before.",
            5.5,
            min(steps, _SLOW_STEPS),
            "One step at a time",
        )
        pairs = zip(self.walk.distribution(near)[0].tolist(), self.chance_texts(near), strict=True)
        yield Beat(
            "exact",
            "Each bar is the exact chance of being there: the sum over all paths that lead to it.",
            7,
            near,
            shows=f"After {counted(near, 'step')}: "
            + "; ".join(f"{quantity(place)} with chance {text}" for place, text in pairs)
            + ".",
        )
        yield Beat(
            "others",
            f"Add {WALKERS - 1} more drunkards. There are no walls to stop them.",
            4.6,
            section="The long run",
            key_at=0.62,
        )
        if steps > near:
            ends = self.paths[-1]
            yield Beat(
                "long-run",
                self._long_run(),
                min(10, 2 + steps / 4),
                steps,
                shows=f"After {counted(steps, 'step')} the {WALKERS} drunkards are between "
                f"{quantity(ends.min())} and {quantity(ends.max())}.",
            )
        if self.recentres:
            yield Beat("recentre", "Subtract the drift, to see how far they stray from the mean.")
        if self.is_random:
            yield Beat("spread", self._spread(), 6, section="The spread", reveal=True)
            yield Beat("range", self._range(), 5)
        yield Beat("return", self._return(), 5.5, section="Coming back", reveal=True)

    def _long_run(self) -> str:
        drift = self.walk.drift
        if not self.is_random:
            return "Every step is the same, so they all follow one straight line."
        if drift == 0:
            return "The mean stays at 0, while the distribution grows ever wider and flatter."
        way = "rises" if drift > 0 else "falls"
        return f"The mean {way} by {spelled(abs(drift))} a step, and the distribution spreads out."

    def _spread(self) -> str:
        formula = "√n" if self.walk.drift == 0 else "√(4p(1 − p)n)"
        return f"The standard deviation is σ = {formula}: four times the steps, twice the spread."

    @cached_property
    def likely(self) -> tuple[int, int]:
        """The furthest positions that can be reached within two standard deviations of the mean."""
        steps = self.options.steps
        mean, reach = float(self.walk.drift * steps), 2 * float(self.walk.deviation(steps)) + 1e-9
        low, high = max(-steps, ceil(mean - reach)), min(steps, floor(mean + reach))
        return low + (low + steps) % 2, high - (high + steps) % 2

    def _range(self) -> str:
        steps, (low, high) = self.options.steps, self.likely
        chance = percent(self.walk.chance_between(steps, low, high))
        if (low, high) == (-steps, steps):
            chance = "100%"
        elif chance == "100%":
            chance = ">99.9%"
        opening = f"After {counted(steps, 'step')} it is within 2σ of the mean"
        if self.recentres:
            mean = quantity(float(self.walk.drift * steps))
            return f"{opening}, which is {mean}, with chance {chance}."
        where = f"between {quantity(low)} and {quantity(high)}"
        return f"{opening}, {where if low < high else 'at ' + quantity(low)}, with chance {chance}."

    @cached_property
    def returns(self) -> Ints:
        """When the first drunkard is back at 0; nothing if its path is not drawn step by step."""
        whole = len(self.plotted) == self.options.steps + 1
        return np.asarray(self.plotted[1:][(self.paths[1:, 0] == 0) & whole])

    def _return(self) -> str:
        if self.walk.drift == 0:
            return "It spreads for ever, yet with probability 1 it returns to 0 again and again."
        if not self.is_random:
            return "With no chance of a step back, it never returns to 0."
        return (
            f"The drift wins in the end: the chance that it ever returns to 0 is "
            f"{spelled(self.walk.return_chance)}."
        )

    def tables(self) -> Iterator[Table]:
        header = ["step", *(f"drunkard {number + 1}" for number in range(WALKERS))]
        rows = np.column_stack([self.plotted, self.paths]).tolist()
        yield Table("paths", header, rows)
        positions, chances = self.walk.distribution(self.options.steps)
        pairs = zip(positions.tolist(), chances.values.tolist(), strict=True)
        yield Table("distribution", ["position", "probability"], (p for p in pairs if p[1]))


def _horizons(first: int, last: int) -> list[int]:
    zooms = ceil(log(last / first) / log(_LARGEST_ZOOM))
    between = [int(round_up(value)) for value in np.geomspace(first, last, zooms + 1)[1:-1]]
    return sorted({first, *between, last})

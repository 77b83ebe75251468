"""The strong law of large numbers: several running means closing on p."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, log10
from typing import Literal

import numpy as np

from markovcore.chain import Floats, Ints
from markovcore.errors import InputError
from markovcore.limits import MAX_STEPS
from markovcore.strong_law import Draw, running_means
from markovreel.scenes.options.chains import seed_option
from markovreel.scenes.options.chances import p_option, spelled
from markovreel.scenes.options.common import CommonOptions
from markovreel.scenes.options.declare import option
from markovreel.scenes.stories.story import Story, Table
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.words import counted, listed
from markovreel.scenes.style.numbers import decimal, quantity, scientific

RUNS = "ABCDE"
_SLOW_DRAWS, _DRAWS_SHOWN = 3, 10
_PLOTTED = 500
_MAGNIFIED_SHARE = 100
_LEAST_FOR_LOG, _LEAST_TO_MAGNIFY = 100, 1000
_LEAST_P = Fraction(1, 10**6)
# With fewer heads or tails than this expected, the bell curve's 95% is no guide.
_ENOUGH_FOR_A_BELL = 25


@dataclass(frozen=True, kw_only=True)
class CoinOptions(CommonOptions):
    p: Fraction = p_option("The chance of heads, or the mean of a uniform draw.")  # noqa: RUF009
    steps: int = option(10_000, "How many draws in each run.", minimum=1, maximum=MAX_STEPS)
    draw: Literal["coin", "uniform"] = option(
        "coin", "Toss a coin, or draw a number uniformly between 0 and 2p."
    )
    seed: int = seed_option()

    def check(self) -> None:
        if self.draw == "uniform" and self.p < _LEAST_P:
            raise InputError("--p must be at least 0.000001 to draw numbers between 0 and 2p.")


class CoinStory(Story[CoinOptions]):
    def prepare(self) -> None:
        options = self.options
        self.title = "The strong law of large numbers"
        self.is_coin = options.draw == "coin"
        self.subject = "" if self.is_coin else options.draw
        self.draw = Draw(options.draw, float(options.p))
        self.p, steps = spelled(options.p), options.steps
        self.noun, self.nouns = ("toss", "tosses") if self.is_coin else ("draw", "draws")
        self.mean_name = "fraction of heads" if self.is_coin else "running mean"
        self.first_draws = next(self._runs())[:_DRAWS_SHOWN].copy()
        self.plotted: Ints = np.union1d(
            np.arange(1, min(steps, 60) + 1), np.rint(np.geomspace(1, steps, _PLOTTED)).astype(int)
        )
        self.final = self._means_at(np.array([steps]))[0]
        self.error = float(self.draw.deviation(steps))
        self.places = int(np.clip(ceil(-log10(self.error or 1)) + 1, 3, 9))
        """Enough to show the runs differ."""
        self.log_scale = steps >= _LEAST_FOR_LOG
        magnify = steps >= _LEAST_TO_MAGNIFY and self.error > 0
        self.magnified_from = steps // _MAGNIFIED_SHARE if magnify else None

    def _runs(self) -> Iterator[Floats]:
        for rng in np.random.default_rng(self.options.seed).spawn(len(RUNS)):
            yield self.draw.sample(self.options.steps, rng)

    def _means_at(self, steps: Ints) -> Floats:
        return np.column_stack([running_means(run)[steps - 1] for run in self._runs()])

    @cached_property
    def steps(self) -> Ints:
        """Those of the lines' corners, which include every step that is read out."""
        return np.union1d(self.plotted, self.timeline.steps[1:])

    @cached_property
    def means(self) -> Floats:
        """A row for each of `steps`, and a column for each run."""
        return self._means_at(self.steps)

    def means_after(self, step: int) -> Floats:
        return np.asarray(self.means[self.steps.searchsorted(step)])

    def reading(self, value: float) -> str:
        return decimal(value, self.places) if value < 1 else f"{value:.{self.places}f}"

    def draw_text(self, value: float) -> str:
        if self.is_coin:
            return "H" if value else "T"
        return f"{value:.{max(2, ceil(-log10(self.draw.largest)) + 1)}f}"

    def total_text(self, mean: float, step: int) -> str:
        if self.is_coin:
            return counted(round(mean * step), "head")
        return f"sum {quantity(mean * step)}"

    def division(self, step: int) -> str:
        """The first run's mean, worked out."""
        total = float(self.first_draws[:step].sum())
        mean = f"{total / step:.3g}"
        exact = self.is_coin and float(mean) == total / step
        divided = f"{self.total_text(total / step, step)} ÷ {counted(step, self.noun, self.nouns)}"
        return f"{divided} {'=' if exact else '≈'} {mean}"

    def tell(self) -> Iterator[Beat]:
        steps, first = self.options.steps, self.first_draws
        yield Beat("question", self._question(), section="The question")
        rule = "After each draw, divide the sum so far by the number of draws."
        if self.is_coin:
            rule = "After each toss, divide the number of heads by the number of tosses."
        yield Beat("first", rule, 5, min(steps, _SLOW_DRAWS), f"One {self.noun} at a time")
        if steps > _SLOW_DRAWS:
            yield Beat(
                "early",
                f"Early on, a single {self.noun} can move the {self.mean_name} a long way."
                if self.error
                else "This coin always lands the same way, so the fraction never moves.",
                5.5,
                len(first),
                shows=f"The first {self.nouns}: {', '.join(map(self.draw_text, first))}.",
            )
        yield Beat(
            "others",
            "Do it four more times. Each run has luck of its own."
            if self.error
            else "Four more runs all do just the same.",
            4,
            section="The long run",
        )
        if steps > len(first):
            yield Beat("widen", f"Now on to {counted(steps, self.noun, self.nouns)}.", 2.6)
            fading = f"Each new {self.noun} counts for less than the one before."
            yield Beat("long-run", fading, min(9, 2 + steps / 10), steps)
        finals = [f"{run}: {self.reading(m)}" for run, m in zip(RUNS, self.final, strict=True)]
        yield Beat(
            "outcome", self._outcome(), reveal=True, shows=f"The runs end at {listed(finals)}."
        )
        if self.error:
            yield Beat("band", self._band(), section="How fast")
        if self.magnified_from:
            closer = f"Look closer: 100 times as many {self.nouns} make the band 10 times narrower."
            yield Beat("closer", closer, 6)
        law = f"The strong law: with probability 1, the {self.mean_name} tends to p = {self.p}."
        yield Beat("law", law, 5, section="The law", reveal=True)

    def _question(self) -> str:
        if self.is_coin:
            return (
                f"A coin lands heads with chance {self.p}. What fraction of tosses will be heads?"
            )
        return (
            f"Draw numbers uniformly between 0 and {spelled(2 * self.options.p)}. "
            "What happens to their mean?"
        )

    def _outcome(self) -> str:
        after = f"After {counted(self.options.steps, self.noun, self.nouns)}"
        gap = float(np.abs(self.final - self.draw.p).max())
        if gap == 0:
            return f"{after}, all five runs are exactly at p = {self.p}."
        return f"{after}, all five runs are within {_at_most(gap)} of p = {self.p}."

    def _band(self) -> str:
        p, sigma = self.draw.p, float(self.draw.deviation())
        expected = self.options.steps * (min(p, 1 - p) if self.is_coin else 1)
        band = f"One {self.noun} has standard deviation σ {_about(sigma)}."
        if expected < _ENOUGH_FOR_A_BELL:
            return f"{band} The mean of n {self.nouns} has σ/√n."
        return f"{band} At a large n, about 95% of runs are within 2σ/√n of p."

    def tables(self) -> Iterator[Table]:
        header = ["n", *(f"run {run}" for run in RUNS)]
        yield Table.by_step("running-means", header, self.steps.tolist(), self.means)


def _about(value: float) -> str:
    text = scientific(value) if value < 0.001 else f"{value:.3g}"
    return f"{'=' if float(f'{value:.2g}') == round(value, 15) else '≈'} {text}"


def _at_most(gap: float) -> str:
    """Rounded up to two figures, so that "within" is true."""
    places = 1 - int(np.floor(log10(gap)))
    bound = ceil(gap * 10**places - 1e-9) / 10**places
    return scientific(bound) if bound < 1e-5 else f"{bound:.{places}f}".rstrip("0").rstrip(".")

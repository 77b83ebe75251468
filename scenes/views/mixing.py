"""For each chain its bars, and then its eigenvalues; beside them, the distances on a log scale."""

import numpy as np

from markovcore.chain import Floats
from markovcore.evolve import total_variation
from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import along, circles
from markovreel.scenes.layout.scale import Zoom
from markovreel.scenes.mobjects.callout import Callout
from markovreel.scenes.mobjects.decay import Decay
from markovreel.scenes.mobjects.excess import Excess
from markovreel.scenes.mobjects.facts import Facts
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.mobjects.spectrum import Spectrum
from markovreel.scenes.mobjects.tiles import size_to_fit
from markovreel.scenes.stories.mixing import MOST_BARS, MixingStory
from markovreel.scenes.stories.mixing_run import Run
from markovreel.scenes.stories.timeline import Moment, smooth
from markovreel.scenes.style.colors import Color, mix
from markovreel.scenes.style.numbers import decimal, scientific
from markovreel.scenes.views.view import View

_SWAP = 0.4
_LEAD = 1.15
"""While the chart zooms out, its axis stays this far ahead of the lines."""
_ROUNDING_ERROR = 1e-13


def _distance_text(distance: float) -> str:
    if distance < _ROUNDING_ERROR:
        return "≈ 0" if distance else "0"
    return decimal(distance) if distance >= 0.001 else scientific(distance, 1)


class _Column(Part):
    def __init__(
        self, story: MixingStory, run: Run, levels: Floats, box: Box, color: Color
    ) -> None:
        super().__init__()
        theme, self.run, self.tint = story.theme, run, color
        header, box = box.cut_top(44, gap=10 if box.height > 500 else 0)
        self._add_header(story, header)
        strip, stage = box.cut_bottom(_facts_height(box), gap=14)
        self.bars = self.put(
            Excess(theme, stage, run.walk.chain.states, run.goal, color, MOST_BARS)
        )
        self.heights = self.bars.heights(levels)
        tallest = self.heights.sum(axis=1).max(axis=1)
        self.zoom = Zoom(story.timeline, tallest, min(1, 1.3 * self.bars.mark_heights.max()))
        self.disc = self.put(Spectrum(theme, stage, run.spectrum, color))
        self.distances = [_distance_text(d) for d in total_variation(levels, run.goal)]
        time = "mixing time" if run.closed_classes == 1 else "time to own π", run.time_text
        start = run.origin.removeprefix("a ").removeprefix("the ").removesuffix(" start")
        start = start if theme.width_of(start, 26) < strip.width - 110 else start[:10] + "…"
        self.early = self.put(Facts(theme, strip, [("start", start), ("distance", "0.0000"), time]))
        self.late = self.put(
            Facts(theme, strip, [("|λ₂|", run.modulus_text), ("gap", run.gap_text), time])
        )

    def _add_header(self, story: MixingStory, box: Box) -> None:
        theme, name = story.theme, self.run.name
        size = size_to_fit(theme, name, box.width, 38, bold=True)
        self.heading = self.put(
            Label(theme, name, box.centre, size=size, color=self.tint, bold=True, width=box.width)
        )

    def draw(self, now: Moment, power: float, moved: float) -> None:
        run, accent = self.run, self.run.cast.theme.accent
        early, late = 1 - now.ease("eigenvalues", 0, _SWAP), now.ease("eigenvalues", _SWAP, _SWAP)
        self.bars.show(early).set_heights(now.between(self.heights), self.zoom.at(now.time))
        self.bars.below.paint(run.cast.theme.tint(self.tint, 1 - 0.25 * now.ease("distance")))
        self.bars.above.paint(mix(self.tint, accent, now.ease("distance")))
        self.early.show(early)
        self.early.values[1].write(self.distances[now.nearest]).show(now.settled)
        self.early.values[2].write(
            run.time_text if now.step >= run.waiting or now.reached("times") else "?"
        )

        self.disc.show(late).raise_to(power).show_gap(now.ease("gap", 0.8))
        self.disc.dots.show(now.ease("eigenvalues", 1) * moved)
        self.disc.ghosts.show(now.reached("powers") and now.ease("gap", _SWAP) < 1)
        self.late.show(late)
        known = now.ease("gap", 0.8, 0.8)
        for value, text in zip(self.late.values, (run.modulus_text, run.gap_text), strict=False):
            value.write(text if known > 0.5 else "?").show(abs(2 * known - 1))


def _facts_height(box: Box) -> float:
    return 180 if box.height > 500 else 108


class MixingView(View[MixingStory]):
    def build(self, box: Box) -> None:
        story, theme, count = self.story, self.theme, len(self.story.runs)
        if self.wide:
            *cells, side = box.columns(*([1, 1, 1.5] if count == 2 else [1, 1.2]), gap=40)
        elif box.height > 1.2 * box.width:
            upper, side = box.rows(1, 1.08, gap=36)
            cells = upper.columns(*[1] * count, gap=32)
        else:
            left, side = box.columns(1, 1.4, gap=28)
            cells = left.rows(*[1] * count, gap=12)
        colors = [theme.palette[0], theme.palette[3]][:count]
        self.columns = [
            self.put(_Column(story, *each))
            for each in zip(story.runs, story.levels, cells, colors, strict=True)
        ]
        strip, chart = side.cut_bottom(180, gap=14)
        self.chart = self.put(
            Decay(
                theme,
                chart,
                *story.traces,
                colors,
                story.options.epsilon,
                title="Distance to π, on a log scale",
                x_name=f"{story.unit} n",
            )
        )
        definitions = [
            ("distance", "½ Σ |π(n) − π|"),
            ("mixing time", "first n with distance ≤ ε"),
            ("spectral gap", "1 − |λ₂|"),
        ]
        self.definitions = self.put(Facts(theme, strip, definitions))
        self.chart.grow_to(story.near, story.near)
        self.near_names = self.chart.put(Part())
        if story.near < story.steps:
            self.near_names.add(*self._names(self.chart.paths, []))
        self.chart.grow_to(story.steps, story.steps)
        self._annotate()

    def _annotate(self) -> None:
        """On the finished chart: the mixing times, the lines' names and the dashed rates."""
        story, theme, chart = self.story, self.theme, self.chart
        rates = {run.modulus: index for index, run in enumerate(story.runs) if run.has_rate}
        guides = [chart.guide(index, rate) for rate, index in sorted(rates.items())]
        lines = [*chart.paths, *guides]
        callouts: list[Callout] = []
        steps, distances = story.traces
        self.crossings = chart.put(Part())
        for column, values in zip(self.columns, distances, strict=True):
            if (time := column.run.time) is not None:
                spot = chart.to_points(time, values[steps.searchsorted(time)])
                self.crossings.add(
                    Shape(theme.background, circles(spot, 14)),
                    Shape(column.tint, circles(spot, 10)),
                )
                near = spot + np.outer([0, 1, -1, 2], (0, 18))
                callouts += self._callout(
                    column.run.time_text, column.tint, 34, near, lines, callouts, gap=14
                )
        callouts += self._names(lines, callouts)
        self.crossings.add(*callouts)
        self.rate = chart.put(Part())
        for guide in guides[-1:]:
            self.rate.add(*self._callout("|λ₂|ⁿ", theme.text, 30, _spots(guide), lines, callouts))

    def _names(self, lines: list[Floats], others: list[Callout]) -> list[Callout]:
        names: list[Callout] = []
        for column, path in zip(self.columns, self.chart.paths, strict=True):
            if len(self.columns) > 1:
                spots = _spots(path)
                names += self._callout(
                    column.run.name, column.tint, 28, spots, lines, others + names
                )
        return names

    def _callout(
        self,
        text: str,
        color: Color,
        size: float,
        spots: Floats,
        lines: list[Floats],
        others: list[Callout],
        gap: float = 6,
    ) -> list[Callout]:
        """The callout, if there is room for it."""
        plot, epsilon = self.chart.plot, self.story.options.epsilon
        threshold = self.chart.to_points([0, self.story.steps], [epsilon, epsilon])
        points = np.vstack([along(line, np.linspace(0, 1, 120)) for line in [*lines, threshold]])
        callout = Callout(self.theme, text, color, size, 0.45 * plot.width)
        placed = callout.settle(spots, gap, plot.inset(right=-8, top=-18), points, others)
        return [] if placed is None else [placed]

    def draw(self, now: Moment) -> None:
        story = self.story
        # The powers are left in place as their beat ends, and fade back to λ in the next.
        going = float(np.clip((now.progress("powers") - 0.12) / 0.66, 0, 1))
        back = now.ease("gap", 0, 2 * _SWAP) * now.reached("powers")
        power = 1.0 if back > 0.5 else _eased_power(going, story.powers)
        for order, column in enumerate(self.columns):
            column.show(now.ease("question", 0.3 * order - 0.1)).draw(now, power, abs(2 * back - 1))
        if now.reached("eigenvalues"):
            self.status.write(f"λⁿ, n = {round(_eased_power(going, story.powers))}").show(
                now.during("powers")
            )
        else:
            self.status.write(f"n = {now.step:,}").show(now.ease("question", 0.6))

        last = min(
            story.steps, max(story.near, now.position * (1 + (_LEAD - 1) * now.ease("zoom")))
        )
        self.chart.grow_to(now.position, last).show(now.ease("question", 0.8))
        self.chart.threshold_line.show(now.ease("threshold"))
        self.near_names.show(now.ease("threshold", 4.6, 0.4) * (1 - now.ease("zoom", 0, 0.3)))
        self.crossings.show(now.ease("times", 0.3))
        for guide in (*self.chart.guides, self.rate):
            guide.show(now.ease("rate", 0.4))
        self.definitions.show(now.ease("question", 1.1))
        for value, key in zip(
            self.definitions.values, ("distance", "threshold", "gap"), strict=True
        ):
            value.show(now.ease(key, 0.4))


def _spots(line: Floats) -> Floats:
    """Places along `line` for its name, from the middle outwards."""
    return along(line, [0.5, 0.62, 0.38, 0.75, 0.25, 0.88])


def _eased_power(progress: float, last: int) -> float:
    """From 1 to `last`, slowly at first, with a rest at each whole power."""
    whole, part = divmod((last - 1) * progress**1.5, 1)
    return float(1 + whole + smooth(part))


class MixingScene(StoryScene):
    scene = "mixing"

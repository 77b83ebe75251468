"""The running means, under the first draws and then under a score for each run."""

import numpy as np

from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import circles, dashes, polygons, rounded
from markovreel.scenes.layout.scale import Scale, round_up, spread
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.mobjects.tokens import Tokens
from markovreel.scenes.mobjects.zooming_axes import Lines, Window, ZoomingAxes
from markovreel.scenes.stories.coin import RUNS, CoinStory
from markovreel.scenes.stories.timeline import Moment
from markovreel.scenes.style.typeset import SMALLEST
from markovreel.scenes.views.view import View

_STRIP = 124
_NAME_SPACING = 30


class CoinView(View[CoinStory]):
    def build(self, box: Box) -> None:
        story, theme = self.story, self.theme
        strip, chart = box.cut_top(_STRIP if self.wide else 1.3 * _STRIP, gap=30)
        self.hues = theme.palette[: len(RUNS)]
        self._build_scores(strip)
        level = f"p = {story.p}" if self.wide else "p"
        self.axes = axes = self.put(
            ZoomingAxes(
                theme,
                chart,
                self._windows(),
                title=story.mean_name.capitalize(),
                x_name=f"number of {story.nouns} n",
                right_room=theme.width_of(level, 34, True) + 66,
            )
        )
        self._build_first_draws(strip)
        self.band = axes.under.put(Shape(theme.tint(theme.text, 0.11)))
        self.band_key = self.put(self._band_key())
        self.lines = [
            Lines(axes, color, story.steps, means, 3.5)
            for color, means in zip(self.hues, story.means.T, strict=True)
        ]
        self.tips = [Shape(color) for color in self.hues]
        self.names = [
            Label(theme, run, size=28, color=color, bold=True)
            for run, color in zip(RUNS, self.hues, strict=True)
        ]
        self.level = self.put(Shape(theme.text, width=2.5))
        self.level_name = self.put(Label(theme, level, size=34, bold=True, align="right"))
        self.add(*self.lines[::-1], *self.tips[::-1], *self.names)
        self._window: Window | None = None

    def _windows(self) -> list[Window]:
        story, draw, last = self.story, self.story.draw, self.story.options.steps
        # A rare coin's runs would all lie along the bottom of a scale that went up to 1.
        top = min(draw.largest, round_up(max(story.means.max(), 4 * draw.p)))
        shown = len(story.first_draws)
        windows = [Window(Scale(0.5, shown + 0.5, whole=True), Scale(0, top))]
        if last > shown:
            windows.append(Window(Scale(1, last, story.log_scale, whole=True), Scale(0, top)))
        if first := story.magnified_from:
            late = story.means[story.steps >= first]
            reach = 1.08 * max(np.abs(late - draw.p).max(), 2 * float(draw.deviation(first)))
            heights = Scale(max(0, draw.p - reach), min(top, draw.p + reach))
            windows.append(Window(Scale(first, last, log=True), heights))
        return windows

    def _build_first_draws(self, strip: Box) -> None:
        story, theme = self.story, self.theme
        plot = self.axes.plot
        # Each token sits above its own point of the chart.
        row = Box(plot.left, strip.bottom, plot.right, strip.top)
        colors = [self.hues[0] if value else theme.line for value in story.first_draws]
        texts = [story.draw_text(value) for value in story.first_draws]
        self.tokens = Tokens(theme, row, texts, colors)
        self.sums = ["", *map(story.division, range(1, len(texts) + 1))]
        at = plot.right, self.axes.title.at[1]
        self.sum = Label(theme, at=at, size=40 if self.wide else 32, align="right", bold=True)
        self.first_draws = self.put(Part(self.tokens, self.sum))

    def _build_scores(self, strip: Box) -> None:
        story, theme = self.story, self.theme
        self.scores = self.put(Part())
        self.readings, self.totals = [], []
        tiles = strip.columns(*[1] * len(RUNS), gap=20 if self.wide else 10)
        room = tiles[0].width - (110 if self.wide else 16)
        counts = story.timeline.steps[1:].tolist()
        totals = (story.total_text(mean, n) for n in counts for mean in story.means_after(n))
        longest = max(totals, key=len)
        size, small = (
            int(np.clip(room / theme.width_of(text, 1), SMALLEST, largest))
            for text, largest in (("0." + "0" * story.places, 46), (longest + "0", 28))
        )
        for run, color, tile in zip(RUNS, self.hues, tiles, strict=True):
            self.scores.add(Shape(theme.surface, rounded(tile, 18)))
            name, numbers = tile.cut_top(54)
            if self.wide:
                name, numbers = tile.inset(right=tile.width - 96), tile.inset(left=76)
            self.scores.add(
                Label(theme, run, name.centre, size=52 if self.wide else 34, color=color, bold=True)
            )
            reading = Label(theme, at=numbers.point(0.5, 0.66), size=size)
            total = Label(theme, at=numbers.point(0.5, 0.26), size=small, color=theme.muted)
            self.readings.append(self.scores.put(reading))
            self.totals.append(self.scores.put(total))

    def _band_key(self) -> Part:
        at = self.axes.plot.right, self.axes.title.at[1]
        label = Label(self.theme, "p ± 2σ/√n", at, size=30, align="right")
        swatch = Box.around((label.box.left - 40, at[1]), 52, 30)
        return Part(Shape(self.band.ink, rounded(swatch, 6)), label)

    def draw(self, now: Moment) -> None:
        story, step = self.story, now.step
        zooms = now.ease("widen", 0.4, 1.8) + now.ease("closer", 0.4, 1.6)
        if story.magnified_from:
            zooms -= now.ease("law", 0.2, 1.6)
        self.axes.look(zooms).show(now.ease("question", 0.3))
        if self._window != self.axes.window:
            self._follow_window()
        self.status.write(f"n = {step:,}").show(now.ease("question", 0.3))
        self.level.show(now.ease("question", 1))
        self.level_name.show(now.ease("question", 1))
        self.band.show(now.ease("band", 0.2))
        self.band_key.show(now.ease("band", 0.2))

        shown = len(story.first_draws)
        self.first_draws.show(now.ease("question", 0) * (1 - now.ease("others", 0, 0.3)))
        self.tokens.turn(min(shown, now.before + now.blend))
        self.sum.write(self.sums[min(step, shown)])
        self.scores.show(now.ease("others", 0.3, 0.4))
        counted = max(step, shown)
        for run, mean in enumerate(story.means_after(counted).tolist()):
            self.readings[run].write(story.reading(mean))
            self.totals[run].write(story.total_text(mean, counted))
        self._draw_runs(now)

    def _draw_runs(self, now: Moment) -> None:
        shown = len(self.story.first_draws)
        for run, (line, tip) in enumerate(zip(self.lines, self.tips, strict=True)):
            reached, opacity = max(1.0, now.position), float(np.clip(4 * now.position - 2, 0, 1))
            if run:
                opacity = now.ease("others", 0.3 + 0.4 * run, 0.2)
                if (caught_up := now.ease("others", 0.3 + 0.4 * run, 1.4)) < 1:
                    reached = 1 + (shown - 1) * caught_up
            line.grow_to(reached).show(opacity)
            tip.draw(circles(line.tips, 7 if run else 9)).show(opacity)
        plot = self.axes.plot
        wanted = [line.tips[0, 1] for line in self.lines]
        # Names wait until the lines stop, or they would swap places all the time.
        opacity = now.ease("outcome", 0, 0.4)
        heights = spread(wanted, _NAME_SPACING, plot.bottom + 8, plot.top) if opacity else wanted
        for name, height in zip(self.names, heights, strict=True):
            name.place((plot.right + 30, height)).show(opacity)

    def _follow_window(self) -> None:
        axes, draw = self.axes, self.story.draw
        self._window = window = axes.window
        height = float(axes.up(draw.p))
        self.level.draw(dashes([(axes.plot.left, height), (axes.plot.right, height)]))
        self.level_name.place((axes.box.right, height + 3))
        steps = np.geomspace(max(1, window.x.low), window.x.high, 120)
        reach = 2 * draw.deviation(steps)
        edges = np.concatenate([draw.p + reach, (draw.p - reach)[::-1]])
        edges = edges.clip(window.y.low, window.y.high)
        self.band.draw(polygons(axes.to_points(np.append(steps, steps[::-1]), edges)))


class CoinScene(StoryScene):
    scene = "coin"

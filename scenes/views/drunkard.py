"""Paths against time, and beside them the exact distribution on the same vertical axis."""

from itertools import pairwise

import numpy as np

from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import (
    arrowheads,
    circles,
    dashes,
    join,
    polygons,
    polyline,
    rounded,
    segments,
)
from markovreel.scenes.layout.scale import Scale, Zoom
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.mobjects.side_distribution import SideDistribution
from markovreel.scenes.mobjects.zooming_axes import Lines, Window, ZoomingAxes
from markovreel.scenes.stories.drunkard import DrunkardStory
from markovreel.scenes.stories.timeline import Moment, smooth
from markovreel.scenes.style.colors import mix
from markovreel.scenes.views.view import View

_ZOOM_SECONDS = 1.0
_BELL_POINTS = 81
_THINNEST_BAR = 5
_THICKEST_BAR = 44


class DrunkardView(View[DrunkardStory]):
    def build(self, box: Box) -> None:
        story, theme = self.story, self.theme
        chart, side = box.columns(*((0.76, 0.24) if self.wide else (0.69, 0.31)), gap=0)
        self.axes = axes = self.put(
            ZoomingAxes(theme, chart, self._windows(), title="", x_name="step n", right_room=56)
        )
        self.hue = theme.palette[0]
        self.bands = [axes.under.put(Shape(theme.tint(self.hue, a))) for a in (0.1, 0.2)]
        self.lattice = self.put(self._lattice())
        faint = mix(theme.background, theme.text, 0.5)
        self.others = self.put(Lines(axes, faint, story.plotted, story.paths[:, 1:], 2))
        self.other_tips = self.put(Shape(theme.muted))
        self.mean = self.put(Shape(theme.text, width=2.5))
        self.envelope = self.put(Shape(self.hue, width=4))
        self.path = self.put(Lines(axes, theme.accent, story.plotted, story.paths[:, 0], 3.5))
        self.forks = [self.put(self._fork(step)) for step in range(min(2, story.near_steps))]
        self.drunkard = self.put(Shape(theme.accent))
        self.side = self.put(SideDistribution(theme, side, axes.plot, self.hue, "Distribution"))
        self._prepare_distributions()
        axes.look(len(story.horizons) - 1)
        self.home = self.put(self._home())
        axes.look(len(axes.windows) - 1)
        self.measures = [self.put(self._measure(step)) for step in story.compared]
        self.key = self.put(self._key())
        self._window: Window | None = None

    def _windows(self) -> list[Window]:
        """Each holds every path and all of the distribution that can be seen."""
        story = self.story
        near, *others = story.horizons
        windows = [Window(Scale(0, near, whole=True), Scale(-near - 0.8, near + 0.8, whole=True))]
        windows += [self._window_up_to(horizon, 0) for horizon in others]
        if story.recentres:
            windows.append(self._window_up_to(others[-1], float(story.walk.drift)))
        return windows

    def _window_up_to(self, horizon: int, tilt: float) -> Window:
        story, shown = self.story, self.story.timeline.steps
        levels = [(story.paths - tilt * story.plotted[:, None])[story.plotted <= horizon]]
        for tick in range(int(shown.searchsorted(horizon)) + 1):
            levels.append(story.distributions[tick][0][[0, -1]] - tilt * shown[tick])
        sides = np.array([-2, 2]) * story.walk.deviation(horizon)
        levels.append(sides + (float(story.walk.drift) - tilt) * horizon)
        low, high = min(a.min() for a in levels), max(a.max() for a in levels)
        if tilt or not story.walk.drift:
            low, high = min(low, -high), max(high, -low)
        margin = 0.8 + 0.02 * (high - low)
        heights = Scale(low - margin, high + margin, whole=True)
        return Window(Scale(0, horizon, whole=True), heights, tilt)

    def _zooms(self, now: Moment) -> float:
        """How many times the chart has zoomed out: always before the walkers reach its edge."""
        line, horizons = self.story.timeline, self.story.horizons
        zooms = now.ease("others", 3.3, 1.2) * (len(horizons) > 1)
        arrivals = np.interp(horizons[:-1], line.steps[1:], line.tick_ends).tolist()
        for last, arrival in pairwise(arrivals):
            free = max(last, line.starts[line.indices["long-run"]])
            zooms += smooth(1 + (now.time - arrival) / min(_ZOOM_SECONDS, 0.8 * (arrival - free)))
        return zooms

    def _lattice(self) -> Part:
        """Every path of the first steps."""
        near, p = self.story.near_steps, self.story.options.p
        moves = [move for move, chance in ((1, p), (-1, 1 - p)) if chance]
        places = [(n, x) for n in range(near) for x in self.story.walk.distribution(n)[0].tolist()]
        steps, positions = np.array(places).T
        starts = self.axes.to_points(steps, positions)
        ends = [self.axes.to_points(steps + 1, positions + move) for move in moves]
        theme = self.theme
        return Part(
            Shape(theme.tint(self.hue, 0.3), join(*(segments(starts, e) for e in ends)), width=2),
            Shape(theme.tint(self.hue, 0.7), circles(np.vstack([starts, *ends]), 6)),
        )

    def _fork(self, step: int) -> Part:
        """The two ways on from where the drunkard stands."""
        story, theme, fork = self.story, self.theme, Part()
        position = story.paths[step, 0]
        start = self.axes.to_points(step, position)
        for move, text in ((1, story.up), (-1, story.down)):
            way = self.axes.to_points(step + 1, position + move) - start
            unit = way / np.hypot(*way)
            tip = start + way - 10 * unit
            fork.add(Shape(theme.text, segments(start + 22 * unit, tip - 16 * unit), width=4))
            fork.add(Shape(theme.text, arrowheads(tip, way, 22)))
            label = Label(theme, text, size=32, bold=True)
            clear = 30 + min(1.0, abs(way[1] / way[0])) * (label.block.width / 2 + 10)
            at = start + way / 2 + (0, move * clear)
            at[0] = max(at[0], self.axes.plot.left + label.block.width / 2 + 4)
            fork.add(*self._backed(label.place(at)))
        return fork

    def _backed(self, label: Label) -> tuple[Shape, Label]:
        plate = rounded(label.box.inset(-5, left=-5, right=-5), 10)
        return Shape(self.theme.background, plate), label

    def _measure(self, step: int) -> Part:
        """A ruler from the mean to one standard deviation above it."""
        story, theme, plot = self.story, self.theme, self.axes.plot
        mean = float(story.walk.drift) * step
        ends = self.axes.to_points(step, [mean, mean + float(story.walk.deviation(step))])
        ruler = join(segments(*ends), segments(ends - (11, 0), ends + np.array([11, 0])))
        label = Label(theme, story.deviation_text(step), size=36, bold=True)
        half = label.block.width / 2
        across = np.clip(ends[1, 0], plot.left + half + 12, plot.right + 30 - half)
        label.place((across, min(ends[1, 1] + 40, plot.top - 14)))
        return Part(
            Shape(theme.background, ruler, width=11),
            Shape(theme.text, ruler, width=5),
            *self._backed(label),
        )

    def _home(self) -> Part:
        """The level 0, ringed where the first drunkard comes back to it."""
        axes, theme = self.axes, self.theme
        level = segments(*axes.to_points([0, self.story.options.steps], 0))
        rings = circles(axes.to_points(self.story.returns, 0), 7)
        return Part(
            Shape(theme.text, level, width=3),
            Shape(theme.accent, rings),
            Shape(theme.background, rings, width=2),
        )

    def _key(self) -> Part:
        key, right, height = Part(), self.axes.plot.right, self.axes.title.at[1]
        if self.wide:
            for band, text in zip(self.bands, ("± 2σ", "mean ± σ"), strict=True):
                label = key.put(Label(self.theme, text, (right, height), size=28, align="right"))
                swatch = Box.around((label.box.left - 34, height), 44, 28)
                key.add(Shape(band.ink, rounded(swatch, 6)))
                right = swatch.left - 30
        return key

    def _prepare_distributions(self) -> None:
        story = self.story
        self.texts = [story.chance_texts(step) for step in range(story.near_steps + 1)]
        self.zoom = Zoom(story.timeline, np.array([c.values.max() for _, c in story.distributions]))
        bells = []
        for positions, chances in story.distributions:
            # The same number of points at every step lets the outline slide between steps.
            levels = np.linspace(positions[0], positions[-1], _BELL_POINTS)
            bells.append([levels, np.interp(levels, positions, chances.values)])
        self.bells = np.array(bells)

    def draw(self, now: Moment) -> None:
        story, axes = self.story, self.axes
        zooms = self._zooms(now)
        recentred = now.ease("recentre", 0.4, 1.4) * (1 - now.ease("return", 0.4, 1.2))
        axes.look(zooms + recentred).show(now.ease("question"))
        axes.title.write("X(n) − mean" if recentred > 0.5 else "Position X(n)")
        axes.title.show(abs(1 - 2 * recentred))
        if self._window != axes.window:
            self._follow_window()
        self.status.write(f"n = {now.step:,}").show(now.ease("question"))

        self.lattice.show(now.ease("question", 0.6) * (1 - self._leaving(now)))
        for step, fork in enumerate(self.forks):
            since = now.before + now.blend - step
            appears = smooth((since + 0.1) / 0.1) if step else now.ease("question", 1.6)
            fork.show(appears * smooth((0.9 - since) / 0.1))
        self.path.grow_to(now.position).show(now.ease("question", 1))
        self.drunkard.draw(circles(self.path.tips, 13 - 4 * min(zooms, 1))).show(
            now.ease("question", 1)
        )
        company = now.ease("others", 0.3, 0.5)
        self.others.grow_to(now.position * now.ease("others", 0.4, 2.2))
        self.others.show(company)
        self.other_tips.draw(circles(self.others.tips, 9 - 4 * min(zooms, 1))).show(company)

        self.mean.show(max(now.ease("long-run", 0, 0.3), now.ease("spread")))
        self.envelope.show(now.ease("spread", 0.2))
        self.bands[1].show(now.ease("spread", 0.2))
        self.bands[0].show(now.ease("range", 0.2))
        self.key.show(now.ease("range", 0.2))
        moving_on = now.ease("return", 0, 0.3) * story.recentres
        for index, measure in enumerate(self.measures):
            measure.show(now.ease("spread", 1.6 + 1.2 * index, 0.4) * (1 - moving_on))
        self.home.show(now.ease("return", 1.6 if story.recentres else 0.3))
        self._draw_distribution(now)

    def _leaving(self, now: Moment) -> float:
        """From 0 to 1 as the close-up ends."""
        return now.ease("others", 3, 0.3) * (len(self.story.horizons) > 1)

    def _draw_distribution(self, now: Moment) -> None:
        story, axes, side = self.story, self.axes, self.side
        side.rescale(self.zoom.at(now.time)).show(now.ease("question", 1))
        pitch = 2 * axes.plot.height / (axes.window.y.high - axes.window.y.low)
        thickness = min(0.7 * pitch, _THICKEST_BAR)
        # Every other position is empty, so in a time-lapse bars would flicker.
        lapse = self._leaving(now)
        rested = now.ease("spread") * (1 - now.ease("return", 0, 0.3) * story.recentres)
        bars = max(1 - lapse, rested * (pitch >= _THINNEST_BAR))
        side.bell.show(lapse * (1 - bars))
        side.bars.show(bars)
        if side.bell.own_opacity:
            levels, chances = now.between(self.bells)
            side.set_bell(axes.up(levels, now.position), chances)
        if bars:
            heights, lengths = [], []
            for tick, share in ((now.before, 1 - now.glide), (now.after, now.glide)):
                positions, exact = story.distributions[tick]
                if share:
                    heights.append(axes.up(positions, now.position))
                    lengths.append(share * exact.values)
            side.set_bars(np.concatenate(heights), np.concatenate(lengths), thickness)
        # Numbers are those of a whole step, so they give way while the bars change.
        side.numbers.show((1 - lapse) * smooth(abs(2 * now.glide - 1) * 2 - 1))
        if side.numbers.own_opacity:
            positions, exact = story.distributions[now.nearest]
            side.write(axes.up(positions), exact.values, self.texts[now.step])

    def _follow_window(self) -> None:
        axes, walk = self.axes, self.story.walk
        self._window = window = axes.window
        steps = window.x.high * np.linspace(0, 1, 60) ** 2
        means, deviations = float(walk.drift) * steps, walk.deviation(steps)
        self.mean.draw(dashes(axes.to_points(steps[[0, -1]], means[[0, -1]])))
        for band, count in zip(self.bands, (2, 1), strict=True):
            upper, lower = (axes.to_points(steps, means + k * deviations) for k in (count, -count))
            rim = np.vstack([upper[::-1], lower])
            rim[:, 1] = rim[:, 1].clip(axes.plot.bottom, axes.plot.top)
            band.draw(polygons(rim))
        self.envelope.draw(polyline(rim))


class DrunkardScene(StoryScene):
    scene = "drunkard"

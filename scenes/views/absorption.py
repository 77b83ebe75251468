"""The diagram with its walkers; with it, where and when they stop, and then the equations."""

from itertools import pairwise

import numpy as np

from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.mobjects.bars import Bars
from markovreel.scenes.mobjects.card import Card
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.ink import Dots, Part, Shape
from markovreel.scenes.mobjects.state_values import StateValues
from markovreel.scenes.mobjects.swarm import Swarm
from markovreel.scenes.mobjects.time_histogram import TimeHistogram
from markovreel.scenes.stories.absorption import AbsorptionStory
from markovreel.scenes.stories.absorption_words import mean_time
from markovreel.scenes.stories.timeline import Moment
from markovreel.scenes.stories.words import entry
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.numbers import decimal, probability
from markovreel.scenes.views.view import View

_LINE_STATES = range(6, 15)
_MOST_DOTS, _LEAST_TRAVELLER = 2000, 3.5
_MOST_LIT_STATES = 40
_LEAST_HISTOGRAM = 230


class AbsorptionView(View[AbsorptionStory]):
    def build(self, box: Box) -> None:
        story, cast = self.story, self.story.cast
        stage, side = self._arrange(box)
        self.diagram = self.put(Diagram(cast, stage, node_scale=1.6, names_outside=True))
        self.ring = self.put(Shape(self.theme.accent, self.diagram.outline(story.origin), width=6))
        self._build_walkers()
        where, when = self._divide(side)
        self.results = self.put(Part())
        self._build_bars(where)
        self._build_histogram(when)
        facts = story.unknowns()[-2 if when.height < 300 else 0 :]
        spare = when.height - Card(self.theme, when, ("The question", ""), facts).box.height
        self.card = self.put(
            Card(self.theme, when.inset(top=spare / 3), ("The question", ""), facts)
        )
        self.equations = {
            key: self.put(
                StateValues(
                    cast,
                    side,
                    worked.values.values,
                    worked.text,
                    title=worked.title,
                    equations=worked.lines,
                    colors=self._highlighted,
                )
            )
            for key, worked in story.equations.items()
        }

    def _arrange(self, box: Box) -> list[Box]:
        """A chain that is drawn as a line goes across the top."""
        chain, layout = self.story.chain, self.story.options.layout
        is_path = bool(np.all(np.abs(chain.sources - chain.targets) <= 1))
        short = max(map(len, chain.states)) <= 8 and len(chain) in _LINE_STATES
        if layout == "line" or (layout == "auto" and is_path and short):
            return box.rows(0.36, 0.64, gap=20)
        if self.wide:
            return box.columns(0.53, 0.47, gap=56)
        return box.rows(0.48, 0.52, gap=24)

    def _divide(self, box: Box) -> list[Box]:
        """The bars go above the histogram if that leaves it enough height."""
        rows = len(self.story.row_names) + 1
        needed = max(84 + 37 * rows, min(0.42 * box.height, 84 + 70 * rows))
        if box.width > 1200:
            return box.columns(0.47, 0.53, gap=64)
        if box.height - needed < _LEAST_HISTOGRAM:
            return box.columns(0.63, 0.37, gap=32)
        return list(box.cut_top(needed, gap=28))

    def _highlighted(self, state: int) -> Color:
        story = self.story
        return self.theme.accent if state == story.origin else story.cast.color(state)

    def _build_walkers(self) -> None:
        story, journeys = self.story, self.story.journeys
        # In order of arrival, so that a walker that has stopped never has to change its seat.
        drawn = np.argsort(journeys.times[:_MOST_DOTS], kind="stable")
        self.stop_times = journeys.times[drawn]
        steps = np.repeat(story.timeline.steps, 2)
        steps[2::2] -= 1
        states = np.array([journeys.at(step)[drawn] for step in steps[1:].tolist()])
        fullest = int(np.bincount(states[-1]).max())
        self.swarm = Swarm(self.theme.accent, self.diagram, states, fullest)
        last = len(states) - 1
        self.seats = self.swarm.move(last, last, 1.0).centres.copy()
        rows = np.where(story.ended_in < 0, -1, story.row_of[story.ended_in])[drawn]
        self.members = [np.flatnonzero(rows == row) for row in range(len(story.row_colors))]
        self.piles = [Dots(color, self.swarm.radius) for color in story.row_colors]
        self.walking = Dots(self.theme.accent, self.swarm.radius)
        self.walkers = self.diagram.traffic.put(Part(*self.piles, self.walking))
        # One walker alone on an arrow needs more size to be seen than one in a crowd.
        self.travelling = self.diagram.traffic.put(Dots(self.theme.accent, _LEAST_TRAVELLER))
        self.travelling.show(self.swarm.radius < _LEAST_TRAVELLER)
        if self.swarm.spills:
            self.diagram.recolor(story.cast.subdued())

    def _build_bars(self, box: Box) -> None:
        story = self.story
        self.shares = story.counts / story.options.walkers
        self.readouts = [[decimal(share) for share in row] for row in self.shares]
        exact = [entry(story.chances, ending) for ending in story.shown]
        exact += [probability(chance) for chance in story.row_chances[len(exact) :]]
        self.bars = self.results.put(
            Bars(
                box,
                [*story.row_names, "walking"],
                theme=self.theme,
                colors=[*story.row_colors, self.theme.accent],
                title="Where they stop",
                columns=["share", "exact"],
                widest=max([*exact, *self.readouts[-1], "0.000"], key=len),
            )
        )
        self.bars.write(1, [*exact, "0"])

    def _build_histogram(self, box: Box) -> None:
        story, roomy = self.story, box.width > 560
        title = f"When they {'arrive' if story.has_target else 'stop'}"
        self.histogram = self.results.put(
            TimeHistogram(
                self.theme,
                box,
                story.bin_edges,
                story.exact_histogram,
                story.histograms.sum(axis=1).max(),
                title=title + ": share of walkers" * roomy,
                colors=story.row_colors,
            )
        )
        self.observed_mean, seen = Part(), ""
        if len(story.arrivals) and not story.unfinished:
            mean = float(story.arrivals.mean())
            self.observed_mean = self.histogram.mark_mean(mean, f"average {mean:,.1f}")
            seen = f" (walkers: {mean:,.1f})"
        exact = mean_time(story.mean).replace("about ", "≈ ")
        text = f"exact mean {exact}{seen}" if roomy else f"mean {exact.rsplit(' ', 1)[0]}"
        self.exact_mean = self.histogram.mark_mean(float(story.mean.values[0]), text)

    def draw(self, now: Moment) -> None:
        story = self.story
        self.diagram.reveal(now.ease("endings", 0, 1.8))
        self._draw_walkers(now)
        self.status.write(f"n = {now.step:,}").show(now.ease("question"))

        keys = [*self.equations, "conclusion"]
        working = now.ease(keys[0], 0, 0.3) * (1 - now.ease("conclusion", 0.3, 0.4))
        for key, following in pairwise(keys):
            self.equations[key].show(now.ease(key, 0.3, 0.4) * (1 - now.ease(following, 0, 0.3)))
        lit = now.ease(keys[0], 0.6) * (1 - now.ease("conclusion", 0, 0.3))
        # Among specks, thick arrows would bury the names.
        lit *= len(story.chain) <= _MOST_LIT_STATES
        self.diagram.highlight(dict.fromkeys(story.chain.links_from(story.origin), lit))
        self.ring.show(lit)

        self.results.show(now.ease("endings", 1.4) * (1 - working))
        self.card.show(now.ease("endings", 1.4) * (1 - now.ease("first-steps", 0, 0.3)))
        self.histogram.show(now.ease("first-steps", 0.3, 0.4))
        answered = now.ease("conclusion", 1)
        self.bars.set_values(now.between(self.shares), marks=story.row_chances)
        self.bars.write(0, self.readouts[now.nearest], now.settled).marks.show(answered)
        self.bars.columns[1].show(answered)
        self.histogram.set_shares(now.between(story.histograms)).exact.show(answered)
        self.observed_mean.show(now.ease("observed", 0.3) * (not now.reached("conclusion")))
        self.exact_mean.show(answered)

    def _draw_walkers(self, now: Moment) -> None:
        arrival = 2 * now.after
        places = self.swarm.move(arrival - 1, arrival, now.blend).centres
        # Those that stopped on an earlier step sit still, in their ending's colour.
        step = self.story.timeline.steps[now.after] - (now.blend < 1)
        stopped = int(self.stop_times.searchsorted(step, "right"))
        self.walking.place(places[stopped:])
        self.travelling.place(places[self.swarm.under_way(arrival - 1, arrival, now.blend)])
        for pile, members in zip(self.piles, self.members, strict=True):
            pile.place(self.seats[members[: members.searchsorted(stopped)]])
        self.walkers.show(now.ease("question", 0.2))


class AbsorptionScene(StoryScene):
    scene = "absorption"

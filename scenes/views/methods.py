"""The network, without its hub and then with it; beside it the methods and their errors."""

import math
from dataclasses import replace

import numpy as np

from markovcore.chain import Chain, Floats, Ints
from markovcore.rank_runs import Leaders
from markovcore.structure import structure
from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.placement import Placement
from markovreel.scenes.mobjects.axes import HEADING, heading
from markovreel.scenes.mobjects.balance_equations import Equations
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.ink import Part, Shape
from markovreel.scenes.mobjects.leaderboard import Leaderboard, Standing
from markovreel.scenes.mobjects.scorecard import Scorecard
from markovreel.scenes.mobjects.spectrum import Spectrum
from markovreel.scenes.mobjects.walker import CLEARANCE, Walker
from markovreel.scenes.stories.methods import NAMES, MethodsStory
from markovreel.scenes.stories.timeline import Moment, smooth
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.numbers import decimal
from markovreel.scenes.views.methods_panels import (
    SHORT_NAMES,
    MethodList,
    WorkChart,
    method_colors,
)
from markovreel.scenes.views.view import View

_MOST_ON_A_WHEEL = 16
_MOST_REGIONS = 12
_SLOW_UPDATES, _FAST_UPDATES = 3, 14


def _depth_first(chain: Chain) -> Ints:
    """An order in which linked states are mostly neighbours. Each search sets out from an end."""
    seen: dict[int, None] = {}
    waiting = np.argsort(np.diff(chain.offsets), kind="stable").tolist()[::-1]
    while waiting:
        if (state := waiting.pop()) not in seen:
            seen[state] = None
            waiting += chain.targets[chain.links_from(state)].tolist()[::-1]
    return np.array(list(seen))


class MethodsView(View[MethodsStory]):
    def build(self, box: Box) -> None:
        story, theme = self.story, self.theme
        stage, side = box.split(1.08, 1, gap=56 if self.wide else 36)
        placement = self._placement(stage)
        self.diagram = self._diagram(story.cast, stage, placement)
        self.regions = self.put(Part())
        self.network = self.put(Part(self.diagram))
        self.walker = self.put(Walker(theme, self.diagram))
        if story.has_hub:
            self._build_without_hub(stage, placement)
        body = stage.inset(top=HEADING + 8)
        states = story.cast.featured(Equations.room_for(body))
        title = "One equation for each state"
        title += f": {len(states)} of {len(story.cast):,}" * (len(states) < len(story.cast))
        self.equations = self.put(
            Part(heading(theme, title, stage), Equations(story.cast, body, states))
        )
        self.spectrum = None
        if story.eigenvalues is not None:
            self.spectrum = self.put(
                Part(
                    heading(theme, "The eigenvalues of P", stage),
                    Spectrum(
                        theme, body, story.eigenvalues, method_colors(theme)["eigen"]
                    ).show_gap(0),
                )
            )
        self.table = self.put(self._table(stage))

        self.agenda = self.put(MethodList(story, side))
        upper, lower = side.cut_top(min(250, 0.31 * side.height), gap=26)
        self.methods = MethodList(story, upper)
        self.chart = WorkChart(theme, lower, story.approaches)
        self.progress = self.put(Part(self.methods, self.chart))
        self._largest = 1.1 * float(story.exact.values.max())
        self._inward = np.flatnonzero(story.chain.targets == story.start)[:200].tolist()
        self._updates = self._shown_updates()
        if story.has_hub:
            self._build_board(side)

    def _diagram(self, cast: Cast, box: Box, placement: Placement) -> Diagram:
        return Diagram(
            cast, box, placement=placement, probabilities=False, clearance=CLEARANCE, node_scale=1.2
        )

    def _placement(self, box: Box) -> Placement:
        """A wheel round the hub, with each class on a stretch of the rim, unless overruled."""
        story, chosen = self.story, self.story.cast.placement
        n = len(story.given)
        if not story.has_hub or chosen != Placement() or not 3 <= n <= _MOST_ON_A_WHEEL:
            return chosen
        order = _depth_first(story.given)
        order = order[np.argsort(structure(story.given_walk).class_of[order], kind="stable")]
        # Closed groups stand a little apart.
        home = structure(story.given_walk).recurrent_of[order]
        places = np.cumsum(1 + 0.35 * (home != np.roll(home, 1)))
        angles = math.tau * (0.5 - places / places[-1])
        stretch = min(max(box.width / box.height, 0.7), 1.3)
        pins = {
            int(state): (stretch * math.cos(angle), math.sin(angle))
            for state, angle in zip(order, angles, strict=True)
        }
        return Placement(positions={**pins, n: (0.0, 0.0)})

    def _build_without_hub(self, box: Box, placement: Placement) -> None:
        story, theme, n = self.story, self.theme, len(self.story.given)
        *others, hub = story.chain.states
        self.plain, self.spokes = self.diagram, []
        if self.diagram.drawing.strengths is None:
            self.spokes = [self.diagram[way] for s in others for way in ((s, hub), (hub, s))]
        else:
            # Arrows that are drawn in batches cannot be hidden, so a second diagram stands in.
            colors = {state: story.cast.color(state) for state in range(n)}
            cast = Cast(story.given, theme, story.exact.values[:n], colors=colors)
            pins = {state: pin for state, pin in placement.positions.items() if state < n}
            self.plain = self.put(self._diagram(cast, box, replace(placement, positions=pins)))
        groups = structure(story.given_walk).recurrent[:_MOST_REGIONS]
        wash = theme.tint(theme.text, 0.09)
        self.regions.add(*(Shape(wash, self.plain.region(group.states)) for group in groups))
        self.explorer = self.put(Walker(theme, self.plain))

    def _build_board(self, box: Box) -> None:
        story = self.story
        named = {
            f"Long-run time from {story.cast.mention(trial.start)}": trial.shares.values
            for trial in story.trials
        }
        self._fullest = top = max(float(values.max()) for values in named.values())
        named["Long-run time, any start"] = story.exact.values
        top = max(top, float(story.exact.values.max()))
        count = min(len(story.given), 10)
        self._standings = []
        for title, values in named.items():
            best = Leaders.of(values)
            leaders = Leaders(best.states[:count], best.values[:count])
            self._standings.append(Standing(leaders, title, decimal, top))
        self._standings.insert(0, self._standings[0])
        self.board = self.put(Leaderboard(story.cast, box, self._standings))

    def _table(self, box: Box) -> Scorecard:
        story, theme = self.story, self.theme
        places = 4 if box.width > 700 else 3
        if places == 3 and story.exact.values.max() > 0.999:
            places = 2  # ">0.999" would not fit
        rows = [
            (
                (story.cast.name(state), story.cast.color(state)),
                [
                    (decimal(float(way.estimates[-1, state]), places), theme.text)
                    for way in story.approaches.values()
                ],
            )
            for state in story.order[: min(12, Scorecard.room_for(box))].tolist()
        ]
        heads = [(SHORT_NAMES[method], color) for method, color in method_colors(theme).items()]
        return Scorecard(theme, box, "The ranking, four ways", heads, rows)

    def _shown_updates(self) -> dict[str, list[int]]:
        """For each of the two beats, the stages of the update that it passes through."""
        last = len(self.story.approaches["update"].steps) - 1
        slow = min(last, _SLOW_UPDATES)
        fast = np.unique(np.linspace(slow, last, _FAST_UPDATES).round().astype(int))
        return {"update": list(range(slow + 1)), "update-error": fast.tolist()}

    def draw(self, now: Moment) -> None:
        story = self.story
        self.diagram.reveal(now.ease("question", 0, 1.8))
        arrived = now.ease("hub", 0.45, 0.7) if story.has_hub and not self.spokes else 1
        leaving = now.ease("system", 0, 0.4)
        # With no spectrum to show, the network comes back for the eigenvector.
        eigen = now.ease("eigen", 0.4, 0.4) * (1 - now.ease("agree", 0, 0.4))
        self.network.show(arrived * (1 - leaving) + (0 if self.spectrum else eigen))
        self.equations.show(now.ease("system", 0.4, 0.4) * (1 - now.ease("eigen", 0, 0.4)))
        if self.spectrum:
            self.spectrum.show(eigen)
        self.table.show(now.ease("agree", 0.4, 0.4))
        following = "start-1" if story.has_hub else "walk"
        self.agenda.show(now.ease("question", 0.8) * (1 - now.ease(following, 0, 0.4)))
        self.progress.show(now.ease("walk", 0.4, 0.4))

        arriving = int(story.timeline.steps[now.after])
        source, target = story.path.states[arriving - 1 : arriving + 1].tolist()
        self.walker.hop(source, target, now.glide, bool(story.path.teleported[arriving - 1]))
        self.walker.show(now.ease("walk") * smooth((0.94 - now.progress("walk-error")) / 0.06))
        self.diagram.highlight(dict.fromkeys(self._inward, now.during("update")))
        self._draw_estimate(now)
        if story.has_hub:
            self._draw_trials(now)
        for method in NAMES:
            closing = f"{method}-error" if method in ("walk", "update") else method
            self.methods.outlines[method].show(now.during(method, closing))
            self.chart.names[method].show(smooth((now.progress(closing) - 0.75) / 0.12))
        for method in ("system", "eigen"):
            self.chart.grow(method, 1, now.ease(method, 1.8))

    def _draw_estimate(self, now: Moment) -> None:
        """The discs, the lines and the counter follow the walk, and then the update."""
        update = self.story.approaches["update"]
        key = "update-error" if now.reached("update-error") else "update"
        stages = self._updates[key]
        place = min(1.0, max(0.0, (now.progress(key) - 0.2) / 0.6)) * (len(stages) - 1)
        low, high = stages[int(place)], stages[math.ceil(place)]
        amount = smooth(place % 1)
        updated = update.estimates[low] + amount * (update.estimates[high] - update.estimates[low])
        work = update.work[low] + amount * (update.work[high] - update.work[low])
        self.chart.grow("walk", now.position, now.reached("walk") and now.step > 0)
        self.chart.grow("update", work, now.reached("update") and work >= update.work[1])

        self.diagram.resize(self._areas(now, updated))
        if now.reached("update"):
            self.status.write(f"n = {update.steps[high if amount >= 0.5 else low]:,}")
        else:
            self.status.write(f"N = {now.step:,}")
        self.status.show(now.during("walk", "update-error"))

    def _areas(self, now: Moment, updated: Floats) -> Floats | None:
        """Each beat's shares take over from those before it."""
        story = self.story
        if not now.reached("start-1" if story.has_hub else "walk"):
            return None
        stages = [
            (now.ease(trial.key, 0.6, 1.6), np.append(trial.shares.values, 0) / self._fullest)
            for trial in story.trials
        ]
        stages += [
            (amount, shares / self._largest)
            for amount, shares in (
                (now.ease("hub", 1.6, 1.3), story.exact.values),
                (now.ease("walk", 0, 0.5), now.between(story.fractions)),
                (now.ease("update", 0, 0.5), updated),
                (now.ease("eigen", 0, 0.1), story.approaches["eigen"].estimates[-1]),
            )
        ]
        areas = np.zeros(len(story.chain))
        for amount, aim in stages:
            areas += amount * (aim - areas)
        return areas

    def _draw_trials(self, now: Moment) -> None:
        story = self.story
        staying = 1 - now.ease("hub", 0.1, 0.45)
        self.regions.show(now.ease("start-1") * staying)
        if self.spokes:
            self.diagram[story.chain.states[-1]].show(now.ease("hub", 0.4, 0.5))
            for number, spoke in enumerate(self.spokes):
                spoke.show(now.ease("hub", 0.8 + number / len(self.spokes), 0.4))
        else:
            areas = self._areas(now, story.exact.values)
            self.plain.show(staying).reveal(now.ease("question", 0, 1.8))
            self.plain.resize(None if areas is None or not staying else areas[:-1])
        trial = story.trials[max(0, sum(now.reached(t.key) for t in story.trials) - 1)]
        progress, hops = now.progress(trial.key), len(trial.path) - 1
        place = min(1.0, max(0.0, (progress - 0.12) / 0.76)) * hops
        hop = min(int(place), hops - 1)
        source, target = trial.path[hop : hop + 2].tolist()
        self.explorer.hop(source, target, smooth(place - hop), bool(story.given.dead_ends[source]))
        self.explorer.show(smooth(progress / 0.08) * smooth((1 - progress) / 0.05))

        keys = [*(trial.key for trial in story.trials), "hub"]
        begun = max(1, sum(map(now.reached, keys)))
        amount = now.ease(keys[begun - 1], 1.6 if now.reached("hub") else 0.8, 1.3)
        self.board.blend(self._standings[begun - 1], self._standings[begun], amount)
        self.board.show(now.ease("start-1", 0.4, 0.4) * (1 - now.ease("walk", 0, 0.4)))


class MethodsScene(StoryScene):
    scene = "methods"

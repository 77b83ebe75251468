"""The graph with rank flowing through it; beside it the top ten, the residual and the mass."""

from dataclasses import dataclass, replace

import numpy as np

from markovcore.chain import Floats
from markovcore.rank_runs import TOP, Recipe, Run
from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import segments
from markovreel.scenes.layout.scale import Scale
from markovreel.scenes.mobjects.bars import Bars
from markovreel.scenes.mobjects.ink import Label, Shape
from markovreel.scenes.mobjects.leaderboard import Leaderboard, Standing
from markovreel.scenes.mobjects.traces import Traces
from markovreel.scenes.stories.pagerank import PagerankStory, Shot
from markovreel.scenes.stories.pagerank_extras import votes_text
from markovreel.scenes.stories.pagerank_words import rank_text
from markovreel.scenes.stories.timeline import Moment, smooth
from markovreel.scenes.stories.words import counted
from markovreel.scenes.style.numbers import as_typed, quantity
from markovreel.scenes.views.pagerank_graph import RankGraph
from markovreel.scenes.views.pagerank_panels import AttemptList, Monitor, remedy_card
from markovreel.scenes.views.view import View

_RULE_HEIGHT = 104
_MONITOR_HEIGHT = 290
_WIDENING = 8.0
_MANY_DISCS, _SPECK_RATE = 300, 10


@dataclass(frozen=True, eq=False)
class _Pose:
    """What the graph and the top ten show at rest."""

    areas: Floats
    standing: Standing
    rule: str
    note: str
    status: str


def _widening(so_far: Floats) -> list[float]:
    """A scale for the largest rank so far. If that grows manyfold, it widens now and then."""
    if so_far[-1] < 3 * _WIDENING * so_far[0]:
        return [float(so_far[-1])] * len(so_far)
    widenings = np.floor(np.log(so_far[-1] / so_far) / np.log(_WIDENING))
    return list(map(float, so_far[-1] / _WIDENING**widenings))


class PagerankView(View[PagerankStory]):
    def build(self, box: Box) -> None:
        story, theme = self.story, self.theme
        stage, side = box.split(1.3 if self.wide else 1.1, 1, gap=56 if self.wide else 36)
        strip, stage = stage.cut_top(_RULE_HEIGHT, gap=16)
        self._build_poses()
        self.graph = self.put(RankGraph(story, stage, self._largest))
        longest = max(theme.width_of(pose.rule, 1) for pose in self._all_poses)
        size = max(24, min(44, int(strip.width / longest) - 1))
        self.rule = self.put(Label(theme, at=strip.point(0.5, 0.8), size=size, width=strip.width))
        self.underlines = self._underlines(size)
        at, size = strip.point(0.5, 0.14), 26 if strip.width > 600 else 24
        self.note = self.put(Label(theme, at=at, size=size, color=theme.muted, width=strip.width))

        if side.width > 1.1 * side.height:
            upper, lower = side.columns(1.1, 1)
        else:
            lower, upper = side.cut_bottom(_MONITOR_HEIGHT, gap=22)
            while Bars.room_for(upper) < min(TOP, len(story.chain)) and lower.height > 220:
                lower, upper = side.cut_bottom(lower.height - 10, gap=22)
        self.board = self.put(Leaderboard(story.cast, upper, [p.standing for p in self._all_poses]))
        self.monitor = self.put(Monitor(theme, lower, story.run))
        diagnosis = story.diagnosis
        self.attempts = self.put(AttemptList(theme, lower)) if story.attempts else None
        self.card = self.put(remedy_card(theme, side, diagnosis)) if diagnosis.remedies else None
        self.cured = None
        if diagnosis.cure:
            run = diagnosis.remedies[diagnosis.cure]
            self.cured = self.put(Monitor(theme, lower, run))
            self.cured.advance_to(run.last.iteration, run.last.iteration)
        self.lines = None
        if sweep := story.sweep:
            self.lines = self.put(
                Traces(
                    side,
                    sweep.dampings,
                    sweep.lines,
                    theme=theme,
                    names=[story.cast.name(state) for state in sweep.states],
                    colors=[story.cast.color(state) for state in sweep.states],
                    x=Scale(0, 1),
                    title="PageRank",
                    x_name="damping d",
                )
            )

    def _underlines(self, size: int) -> dict[str, Shape]:
        """Marks under the two terms of the rule, by the beats that explain them."""
        rule, theme = self._steps[0].rule, self.theme
        if " + " not in rule:
            return {}
        (x, y), plus = self.rule.at, rule.index(" + ")
        spans = {"links": (len("p ← "), plus), "teleport": (plus + 3, len(rule.split(",")[0]))}
        marks = {}
        for key, (first, last) in spans.items():
            right = x - theme.width_of(rule, size) / 2 + theme.width_of(rule[:last], size)
            left, low = right - theme.width_of(rule[first:last], size), y - 0.72 * size
            marks[key] = self.put(Shape(theme.accent, segments((left, low), (right, low)), width=4))
        return marks

    def _build_poses(self) -> None:
        story = self.story
        so_far = np.maximum.accumulate([shot.leaders.values[0] for shot in story.shots])
        self._largest = max(float(shot.drawn.max()) for shot in story.shots)
        # The top pages of a large graph grow so much that their discs are relative to the leader's.
        fulls = np.full(len(so_far), self._largest) if story.whole else so_far
        stages = zip(story.shots, story.timeline.steps, fulls, _widening(so_far), strict=True)
        self._steps = [
            self._pose(shot, story.recipe, k, full, top) for shot, k, full, top in stages
        ]
        self._before: dict[str, _Pose] = {}
        if attempts := story.attempts:
            for key, values, title, spell, rule in (
                ("count", attempts.counts, "Links in", quantity, "one link, one vote"),
                (
                    "split",
                    attempts.votes,
                    "Split votes",
                    votes_text,
                    f"one {story.voice.noun}, one vote",
                ),
            ):
                shot, most = story.shot(values), float(values.max()) or 1.0
                standing = Standing(shot.leaders, title, spell, most)
                self._before[key] = _Pose(shot.drawn / most, standing, rule, self._size(), "")
            self._before["weigh"] = replace(self._before["split"], rule=f"p = {story.times('p')}")
            self._before["start"] = self._steps[0]
        self._after = {
            f"remedy-{name}": self._final_pose(run)
            for name, run in story.diagnosis.remedies.items()
        }
        if cure := story.diagnosis.cure:
            self._after["cure"] = self._after[f"remedy-{cure}"]
        if sweep := story.sweep:
            last = [self._steps[-1], *self._after.values()][-1]
            landing = "/n" if story.recipe.personalize is None else " v"
            self._after["sweep-start"] = replace(
                last,
                areas=sweep.ranks[0] / sweep.ranks.max(),
                rule=f"p = d {story.times('p')} + (1 − d){landing}",
                note=self._size(),
                status="d = 0",
            )
        self._all_poses = [*self._before.values(), *self._steps, *self._after.values()]

    def _pose(self, shot: Shot, recipe: Recipe, step: int, largest: float, top: float) -> _Pose:
        story = self.story
        title = "Top ten by rank" if len(story.chain) > TOP else "Rank"
        fate = "teleport" if recipe.dead_ends == "teleport" else "leak"
        note = self._size() + f" · dead ends {fate}" * bool(story.chain.dead_ends.any())
        standing = Standing(shot.leaders, title, rank_text, top)
        status = f"iteration {step:,}" if step < 10_000 else f"k = {step:,}"
        return _Pose(shot.drawn / largest, standing, story.rule(recipe), note, status)

    def _final_pose(self, run: Run) -> _Pose:
        shot, top = self.story.shot(run.last.ranks), float(run.last.ranks.max())
        largest = max(float(r.last.ranks.max()) for r in self.story.diagnosis.remedies.values())
        return self._pose(shot, run.recipe, run.last.iteration, largest, top)

    def _size(self) -> str:
        story = self.story
        pages = f"n = {story.voice.count(len(story.chain))}"
        if not story.whole:
            return f"{pages}; the top ones are drawn" if self.wide else f"the top of {pages}"
        return f"{pages}, {counted(len(story.chain.targets), 'link')}" if self.wide else pages

    def draw(self, now: Moment) -> None:
        story = self.story
        before, after, amount = self._poses_at(now)
        shown = after if amount >= 0.5 else before
        areas = self._areas(now)
        status, first = shown.status, story.timeline.beats[0].key
        if (sweep := story.sweep) and self.lines:
            place = smooth(now.progress("sweep") / 0.95) * (len(sweep.dampings) - 1)
            self.lines.grow_to(float(np.interp(place, range(len(sweep.dampings)), sweep.dampings)))
            self.lines.show(now.ease("sweep-start", 0.4, 0.4))
            self.lines.names.show(smooth((now.progress("sweep") - 0.75) / 0.15))
            if now.reached("sweep"):
                low, high = sweep.ranks[[int(place), int(np.ceil(place))]] / sweep.ranks.max()
                areas = low + place % 1 * (high - low)
                status = f"d = {as_typed(sweep.dampings[round(place)])}"
        self.graph.set_areas(now, areas)

        arrived = now.ease(first, 0.6)
        for label, old, new in (
            (self.rule, before.rule, after.rule),
            (self.note, before.note, after.note),
        ):
            label.write(new if amount >= 0.5 else old)
            label.show(arrived * (1 if old == new else abs(2 * amount - 1)))
        for key, underline in self.underlines.items():
            underline.show(now.during(key))
        self.status.write(status).show(arrived)
        self.board.blend(before.standing, after.standing, amount)
        self._draw_panels(now, now.ease(first, 0.9), int(story.timeline.steps[self._row(now)]))

    def _areas(self, now: Moment) -> Floats:
        if len(self.story.drawn.states) > _MANY_DISCS:
            # Specks grow by a fraction of a pixel, and redrawing them all is most of a frame.
            now = now.timeline.at(int(now.time * _SPECK_RATE) / _SPECK_RATE)
        before, after, amount = self._poses_at(now)
        return before.areas + amount * (after.areas - before.areas)

    def _glide(self, now: Moment) -> float:
        """In the slow iterations, the numbers change as the rank arrives."""
        return smooth((now.blend - 0.72) / 0.26) if self.graph.is_slow(now) else now.glide

    def _row(self, now: Moment) -> int:
        return now.after if self._glide(now) >= 0.5 else now.before

    def _poses_at(self, now: Moment) -> tuple[_Pose, _Pose, float]:
        if self._before and not now.reached("links"):
            keys, poses = list(self._before), [self._before["count"], *self._before.values()]
        elif now.reached("verdict"):
            keys, poses = list(self._after), [self._steps[-1], *self._after.values()]
        else:
            return self._steps[now.before], self._steps[now.after], self._glide(now)
        begun = sum(map(now.reached, keys))
        if not begun:
            return poses[0], poses[0], 1.0
        return poses[begun - 1], poses[begun], now.ease(keys[begun - 1], 0, 1.1)

    def _draw_panels(self, now: Moment, arrived: float, step: int) -> None:
        remedies = [f"remedy-{name}" for name in self.story.diagnosis.remedies]
        staying = 1 - now.ease("sweep-start", 0, 0.4)
        unmended = 1 - now.ease(remedies[0], 0, 0.4) if remedies else 1
        cured = now.ease("cure", 0.4, 0.4)
        self.board.show(arrived * (unmended + cured) * staying)
        steps = self.story.timeline.steps
        position = steps[now.before] + self._glide(now) * (steps[now.after] - steps[now.before])
        started = now.ease("start", 0.4, 0.4) if self.attempts else arrived
        self.monitor.advance_to(step, float(position)).show(started * unmended * staying)
        if self.attempts:
            self.attempts.show(arrived * (1 - now.ease("start", 0, 0.4)))
            lit = [now.during(key, f"{key}-flaw") for key in ("count", "split")]
            failed = [now.ease(f"{key}-flaw", 1) for key in ("count", "split")]
            self.attempts.light([*lit, now.ease("weigh")], failed)
        if self.cured:
            self.cured.show(cured * staying)
        if card := self.card:
            card.show(now.ease(remedies[0], 0.4, 0.4) * (1 - now.ease("cure", 0, 0.4)) * staying)
            for key, result, outline in zip(
                remedies, card.results[1:], card.outlines[1:], strict=True
            ):
                result.show(now.ease(key, 0.9))
                outline.show(now.during(key))


class PagerankScene(StoryScene):
    scene = "pagerank"

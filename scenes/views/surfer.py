"""The diagram with its surfer; beside it the path, the choice being made, and then the bars."""

from fractions import Fraction

import numpy as np

from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.scale import Zoom, round_up
from markovreel.scenes.mobjects.bars import Bars
from markovreel.scenes.mobjects.choice import Choice, Option
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.path_plot import PathPlot
from markovreel.scenes.mobjects.spotlight import Spotlight
from markovreel.scenes.mobjects.walker import CLEARANCE, Walker
from markovreel.scenes.stories.surfer import SurferStory
from markovreel.scenes.stories.timeline import Moment, smooth
from markovreel.scenes.stories.words import entry
from markovreel.scenes.style.entries import equated
from markovreel.scenes.style.numbers import decimal, link_label, probability
from markovreel.scenes.style.rows import Rows
from markovreel.scenes.views.view import View

_CHOOSING, _SETTING_OFF = 0.42, 0.52


class SurferView(View[SurferStory]):
    def build(self, box: Box) -> None:
        story, cast = self.story, self.story.cast
        stage, side = box.columns(1, 1, gap=56) if self.wide else box.rows(1, 1, gap=36)
        self.diagram = self.put(Diagram(cast, stage, clearance=CLEARANCE))
        self.surfer = self.diagram.traffic.put(Walker(self.theme, self.diagram))
        early = story.path.states[: len(story.slow_hops) + 1].tolist()
        self.visited = [
            self.put(Spotlight(self.diagram, early[hop : hop + 2]).words) for hop in story.slow_hops
        ]

        divide = side.columns if side.width > 2 * side.height else side.rows
        upper, lower = divide(0.44, 0.56, gap=28)
        rows = Rows(cast, min(PathPlot.room_for(upper), Bars.room_for(lower)))
        path = story.path
        self.path = self.put(
            PathPlot(
                self.theme,
                upper,
                rows.names,
                rows.colors,
                rows.row_of[path.states],
                path.teleported,
            )
        )
        self.choices = [self.put(self._choice(step, lower)) for step in story.slow_hops]
        self.fractions, self.aims = rows.gather(story.fractions), rows.gather(story.exact.values)
        own = len(rows.states)
        self.zoom = Zoom(story.timeline, self.fractions[:, :own].max(axis=1), self.aims[:own].max())
        self.readouts = [[decimal(value) for value in row] for row in self.fractions]
        self.bars = self.put(
            Bars(
                lower,
                rows.names,
                theme=self.theme,
                colors=rows.colors,
                title="Fraction of time",
                columns=["so far"],
                widest=max((text for row in self.readouts for text in row), key=len),
            )
        )
        self._build_ranking(side)

    def _choice(self, step: int, box: Box) -> Choice:
        story, cast, chain = self.story, self.story.cast, self.story.chain
        here = int(story.path.states[step])
        links, follow = chain.links_from(here), story.walk.damping
        options = []
        for link in links:
            chance, target = follow * float(chain.probabilities[link]), int(chain.targets[link])
            label = link_label(chain, link) if follow == 1 else probability(chance)
            options.append(Option(cast.name(target), chance, label, cast.color(target)))
        if (jump := 1 - follow if links else 1) > 0:
            options.append(Option("teleport", jump, probability(jump), self.theme.muted))
        taken = story.link_taken(step)
        chosen = len(options) - 1 if taken is None else taken - links.start
        return Choice(self.theme, box, f"Where next from {cast.mention(here)}?", options, chosen)

    def _build_ranking(self, box: Box) -> None:
        story = self.story
        rows = Rows(story.cast, min(12, Bars.room_for(box)))
        self.final, self.observed = rows.gather(story.exact.values), rows.gather(story.observed)
        exact = [entry(story.exact, state) for state in rows.states] + [""] * rows.has_others
        columns = {"exact": [decimal(value) for value in self.final]}
        # Short fractions go first, but they cannot be compared with the walk at a glance.
        if any("/" in text for text in exact) and all("." not in t and len(t) <= 6 for t in exact):
            names = max(self.theme.width_of(name, 30, True) for name in rows.names)
            if box.width - min(names, 0.32 * box.width) > 690:
                pairs = zip(exact, columns["exact"], strict=True)
                columns["exact"] = [
                    f"{a} {equated(b, Fraction(a))}" if "/" in a else b for a, b in pairs
                ]
        columns["observed"] = [decimal(value) for value in self.observed]
        own = len(rows.states)
        self.ranking = self.put(
            Bars(
                box,
                rows.names,
                theme=self.theme,
                colors=rows.colors,
                top=round_up(max(self.final[:own].max(), self.observed[:own].max())),
                title="Fraction of time",
                columns=list(columns),
                widest=[max(texts, key=len) for texts in columns.values()],
            )
        )
        for index, texts in enumerate(columns.values()):
            self.ranking.write(index, texts)
        keys = [*story.places[rows.states], *[len(story.chain)] * rows.has_others]
        self.sorted_places = np.argsort(np.argsort(keys, kind="stable"))

    def draw(self, now: Moment) -> None:
        story = self.story
        arriving = int(story.timeline.steps[now.after])
        slow = arriving - 1 in story.slow_hops
        travel = smooth((now.blend - _SETTING_OFF) / (1 - _SETTING_OFF)) if slow else now.glide
        shown = now.after if travel >= 0.8 else now.before
        step = int(story.timeline.steps[shown])

        self.diagram.reveal(now.ease("question", 0, 1.8))
        self.surfer.show(now.ease("question", 1.6) * (1 - now.ease("ranking")))
        source, target = story.path.states[arriving - 1 : arriving + 1].tolist()
        self.surfer.hop(source, target, travel, bool(story.path.teleported[arriving - 1]))
        for hop, choice, visited in zip(story.slow_hops, self.choices, self.visited, strict=True):
            first = "question" if hop == 0 else f"hop-{hop + 1}"
            fading_in = now.ease(first, 1.8 if hop == 0 else 0.15, 0.25)
            following = f"hop-{hop + 2}" if hop + 1 in story.slow_hops else "count"
            choice.show(fading_in * (1 - now.ease(following, 0, 0.15)))
            visited.show(choice.own_opacity)
            choice.spin(min(1, now.blend / _CHOOSING) if arriving == hop + 1 else arriving > hop)
        self.diagram.highlight(self._lit_links(now, source, arriving - 1) if slow else {})

        self.status.write(f"n = {step:,}").show(now.ease("question", 1.6))
        leaving = 1 - now.ease("ranking", 0, 0.4)
        self.path.advance_to(step).show(now.ease("question", 1.2) * leaving)
        self.bars.show(now.ease("count", 0.15, 0.4) * leaving)
        self.bars.set_values(
            now.between(self.fractions), top=self.zoom.at(now.time), marks=self.aims
        )
        self.bars.write(0, self.readouts[shown]).marks.show(now.ease("long-run"))

        self.ranking.show(now.ease("ranking", 0.4, 0.4))
        unsorted = np.arange(len(self.final))
        places = unsorted + now.ease("ranking", 0.9, 1.1) * (self.sorted_places - unsorted)
        self.ranking.set_values(self.observed, marks=self.final, places=places)

    def _lit_links(self, now: Moment, source: int, step: int) -> dict[int, float]:
        """Every way out while the needle moves, and then the one taken."""
        on = smooth(now.blend / 0.08)
        lit = dict.fromkeys(
            self.story.chain.links_from(source), on * (1 - smooth((now.blend - _CHOOSING) / 0.08))
        )
        if (taken := self.story.link_taken(step)) is not None:
            lit[taken] = on * smooth((1 - now.blend) / 0.1)
        return lit


class SurferScene(StoryScene):
    scene = "surfer"

"""The diagram with a region round each class; beside it the classes, or a period's working."""

import numpy as np

from markovcore.chain import Floats
from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import Curves, join, rounded
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.flow import Moves, Parcels
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.mobjects.spotlight import Spotlight
from markovreel.scenes.mobjects.tiles import Tile, is_strip, tile_boxes
from markovreel.scenes.stories.classes import ClassesStory, Lesson
from markovreel.scenes.stories.timeline import Moment, smooth
from markovreel.scenes.style.colors import TEXT_CONTRAST, Color, contrast, mix
from markovreel.scenes.views.classes_panels import PeriodPanel, StateBars, class_tiles
from markovreel.scenes.views.view import View

_QUESTIONS = [
    ("Classes", "Which states reach each other?"),
    ("Recurrence", "Which can be left for good?"),
    ("Periods", "When can a walker return?"),
]
_MARGIN, _RIM = 16, 3
_MOST_LIT, _MOST_EXITS, _MOST_REGIONS = 60, 20, 40
_BEAD = 0.35
_PHASE_STEPS = 4
_SWAP = 0.35
"""Seconds for one panel to go, before the next comes."""

Lit = dict[int, float]


class ClassesView(View[ClassesStory]):
    def build(self, box: Box) -> None:
        story, theme, chain = self.story, self.theme, self.story.chain
        side = self._lay_out(box)
        # Classes too minor for a colour of their own are grey.
        self._colors = {k: story.colors.get(k, theme.muted) for k in story.ranked[:_MOST_REGIONS]}
        self.regions = {
            number: [
                self.put(Shape(color, self.diagram.region(story.shape.classes[number].states, m)))
                for m in (_MARGIN + _RIM, _MARGIN)
            ]
            for number, color in self._colors.items()
        }
        self.add(Shape(theme.background, self._notches()))
        self._washes = {number: self._wash(color) for number, color in self._colors.items()}
        self.beads, self.parcels = Parcels(self.diagram), Parcels(self.diagram)
        for shape in self.beads.shapes:
            shape.paint(theme.accent)
        self.add(self.diagram, self.beads, self.parcels)
        self.paths = {lesson.key: lesson.witnesses for lesson in story.lessons}
        self.paths["communicate"] = list(story.pair or ())
        self.paths["one-way"] = [story.exits[:1].tolist()]
        self.names = {key: self.put(self._names_along(ways)) for key, ways in self.paths.items()}
        self.exits = self._telling_exits()

        self.questions = [
            self.put(Tile(theme, cell, *question))
            for cell, question in zip(tile_boxes(side, 3), _QUESTIONS, strict=True)
        ]
        self.states: StateBars | None = None
        tiles = side
        if story.shape.irreducible:
            # One class always holds everything, so its states are what there is to watch.
            tiles, rest = (
                side.columns(0.4, 0.6, gap=28) if is_strip(side) else side.cut_top(170, 28)
            )
            self.states = self.put(StateBars(story, rest))
        self.tiles = [self.put(tile) for tile in class_tiles(story, tiles)]
        self.periodic = next((lesson for lesson in story.lessons if lesson.period > 1), None)
        self._phase_colors = self._spare_colors(self.periodic) if self.periodic else []
        self.panels = [
            self.put(PeriodPanel(story, side, lesson, self._phase_colors))
            for lesson in story.lessons
        ]
        self._tints: tuple[float, float] | None = None
        self._phase_links: list[list[int]] = []
        if self.periodic:
            links = self.periodic.trips.links
            leaving = story.shape.phase[chain.sources[links]]
            self._phase_links = [
                links[leaving == step % self.periodic.period][:_MOST_LIT].tolist()
                for step in range(_PHASE_STEPS)
            ]
        self._flows = [Moves.along_links(chain, level) for level in story.levels]

    def _lay_out(self, box: Box) -> Box:
        """Make the diagram, and return the room that it leaves. States in a row get the width."""
        cast = self.story.cast

        def diagram(stage: Box) -> Diagram:
            inner = stage.inset(_MARGIN + _RIM)
            return Diagram(cast, inner, clearance=10)

        if self.wide:
            stage, side = box.columns(0.64, 0.36, gap=40)
            self.diagram = diagram(stage)
            if len(cast) < 3 or np.ptp(self.diagram.centres[:, 1]) > 0.1 * stage.height:
                return side
        side, stage = box.cut_bottom(max(250, (0.42 if self.wide else 0.3) * box.height), gap=24)
        self.diagram = diagram(stage)
        return side

    def _names_along(self, paths: list[list[int]]) -> Part:
        """Those that the diagram lacks, starting with each path's end."""
        links = [link for path in paths for link in path[-1:] + path]
        chain = self.story.chain
        states = np.column_stack([chain.targets[links], chain.sources[links]]).ravel().tolist()
        return Spotlight(self.diagram, states).words

    def _telling_exits(self) -> list[int]:
        """Every link between classes, or if they are many, the likeliest way out of each."""
        story, chain = self.story, self.story.chain
        if len(story.exits) <= _MOST_EXITS:
            return list(story.exits.tolist())
        likeliest = story.exits[np.argsort(-chain.probabilities[story.exits], kind="stable")]
        firsts = np.unique(story.shape.class_of[chain.sources[likeliest]], return_index=True)[1]
        return list(likeliest[firsts][:_MOST_LIT].tolist())

    def _notches(self) -> Curves:
        """Gaps in the regions, for the probabilities of the links between them."""
        tags = map(self.diagram.drawing.probabilities.get, self.story.exits.tolist())
        boxes = (
            Box.around((tag.at.real, tag.at.imag), tag.text.width + 8, tag.text.height + 4)
            for tag in tags
            if tag is not None
        )
        return join(*(rounded(box, 10) for box in boxes))

    def _wash(self, color: Color) -> float:
        """As strong a tint as coloured and lit probabilities can still be read on."""
        theme = self.theme
        for amount in (0.13, 0.11, 0.09, 0.07):
            wash = theme.tint(color, amount)
            if min(contrast(ink, wash) for ink in (color, theme.accent)) >= TEXT_CONTRAST + 0.05:
                return amount
        return 0.05

    def _spare_colors(self, lesson: Lesson) -> list[Color]:
        """One for each cyclic class, if there are enough that no class uses."""
        own = self.story.colors.get(lesson.number, self.theme.muted)
        spare = [own, *(c for c in self.theme.palette if c not in self.story.colors.values())]
        return spare if lesson.period <= len(spare) else [own] * lesson.period

    def draw(self, now: Moment) -> None:
        self.diagram.reveal(now.ease("question", 0, 1.8))
        self._color_classes(now)
        self._draw_side(now)
        links, progress, lit = self._walking(now)
        chain, steps = self.story.chain, self.story.timeline.steps
        beads = Moves(chain.sources[links], chain.targets[links], np.full(len(links), _BEAD))
        self.beads.carry(beads, progress)
        self.diagram.highlight(lit)
        for key, names in self.names.items():
            names.show(now.in_turn([key]))
        one_step = steps[now.after] - steps[now.before] == 1
        self.parcels.carry(self._flows[now.before], now.glide * one_step)
        flowing = now.ease("first-steps", 0, 0.3)
        self.diagram.fill(now.between(self.story.levels) * flowing if flowing else None)
        self.status.write(f"n = {now.step:,}").show(flowing)

    def _color_classes(self, now: Moment) -> None:
        story, theme, shape = self.story, self.theme, self.story.shape
        found, split = now.ease("classes", 0.4, 1), now.during("phases")
        for number, (rim, wash) in self.regions.items():
            # While one class or kind of class is the subject, the others stand back.
            other_kind = "transient" if shape.classes[number].recurrent else "recurrent"
            aside = now.during(other_kind) + sum(
                now.during(lesson.key, self._last_beat(lesson))
                for lesson in story.lessons
                if lesson.number != number
            )
            strength = found * (1 - 0.75 * min(1, aside))
            rim.paint(theme.tint(self._colors[number], 0.6 * strength)).show(found > 0)
            wash.paint(theme.tint(self._colors[number], self._washes[number] * strength)).show(
                found > 0
            )
        if (found, split) != self._tints:
            self._tints = found, split
            by_class = {k: mix(theme.muted, color, found) for k, color in story.colors.items()}
            colors = [by_class.get(number, theme.muted) for number in shape.class_of.tolist()]
            if self.periodic and split:
                for states, color in zip(self.periodic.phases, self._phase_colors, strict=False):
                    for state in states:
                        colors[state] = mix(colors[state], color, split)
            self.diagram.recolor(colors)

    @staticmethod
    def _last_beat(lesson: Lesson) -> str:
        return "phases" if lesson.period > 1 else lesson.key

    def _draw_side(self, now: Moment) -> None:
        lessons = self.story.lessons
        first_aside = lessons[0].key if lessons else "first-steps"
        # With one class there is nothing to compare, and the questions stay to be answered.
        asked_until, listed_from = (
            (first_aside, "first-steps") if self.states is not None else ("classes", "classes")
        )
        for order, tile in enumerate(self.questions):
            gone = now.ease(asked_until, 0, _SWAP)
            tile.show(now.ease("question", 0.6 + 0.5 * order) * (1 - gone))
        classes, recurrence, _ = self.questions
        begun = max(now.ease(key) for key in ("communicate", "one-way", "classes"))
        classes.rim.show(begun * (1 - now.ease("recurrent")))
        recurrence.rim.show(now.ease("recurrent"))
        if self.states is not None:
            _swap(classes.detail, _QUESTIONS[0][1], "Just one class.", now.ease("classes", 1))
            _swap(recurrence.detail, _QUESTIONS[1][1], "It is recurrent.", now.ease("recurrent", 1))
            self.states.follow(now).show(now.ease("first-steps", _SWAP, _SWAP))

        away = now.ease(first_aside, 0, _SWAP) - now.ease("first-steps", _SWAP, _SWAP)
        for order, tile in enumerate(self.tiles):
            tile.show(now.ease(listed_from, _SWAP + 0.15 * order) * (1 - away))
            beat = "recurrent" if tile.recurrent else "transient"
            tile.rim.show(now.during(beat))
            summed_up = now.ease("first-steps", 0, _SWAP) == 1
            verdict = tile.summary if summed_up else tile.kind
            _swap(tile.detail, tile.count, verdict, now.ease(beat, 0.3))
            tile.gauge.show(now.ease("first-steps", _SWAP, _SWAP))
            tile.hold(float(now.between(tile.masses)), now.nearest)
            tile.readout.show(now.settled)

        for lesson, panel in zip(lessons, self.panels, strict=True):
            staying = now.during(lesson.key, self._last_beat(lesson), _SWAP)
            panel.show(staying * now.ease(lesson.key, _SWAP, _SWAP))
            for line, share in zip(
                panel.trips, _shares(now, lesson.key, lesson.witnesses), strict=False
            ):
                line.show(smooth(share * 4))
            worked_out = smooth((now.progress(lesson.key) - 0.7) / 0.1)
            panel.divisor.show(worked_out)
            split = lesson.period > 1
            panel.returns.show(1 - split * now.ease("phases", 0, _SWAP))
            panel.phases.show(now.ease("phases", _SWAP, _SWAP))

    def _walking(self, now: Moment) -> tuple[list[int], float, Lit]:
        """The links that carry a bead, how far along it is, and the links that are lit."""
        paths, key = self.paths, now.beat.key
        glow = 1 - smooth((now.progress(key) - 0.96) / 0.04)
        if key in paths:
            shares = _shares(now, key, paths[key])
            current = max(0, int(np.count_nonzero(shares)) - 1)
            path, share = paths[key][current], shares[current]
            hops = share * len(path)
            hop = min(int(hops), len(path) - 1)
            earlier = paths[key][:current] if key == "communicate" else []
            lit = dict.fromkeys([link for done in [*earlier, path[:hop]] for link in done], glow)
            lit.setdefault(path[hop], glow * smooth(3 * (hops - hop)))
            return [path[hop]], hops - hop, lit
        if key == "transient":
            lit = dict.fromkeys(self.exits, glow * now.ease(key))
            return [], 0, lit
        if key == "phases":
            steps = np.clip((now.progress(key) - 0.15) / 0.78, 0, 1) * _PHASE_STEPS
            step = min(int(steps), _PHASE_STEPS - 1)
            links, part = self._phase_links[step], float(steps - step)
            strength = smooth(part / 0.2) * smooth((1 - part) / 0.2)
            return links, smooth(part), dict.fromkeys(links, strength)
        return [], 0, {}


def _swap(label: Label, old: str, new: str, amount: float) -> None:
    label.write(new if amount > 0.5 else old).show(abs(2 * amount - 1))


def _shares(now: Moment, key: str, paths: list[list[int]]) -> Floats:
    """How much of each path is behind the bead, which takes them in turn with a rest between."""
    lengths = np.minimum([len(path) for path in paths], 8)
    ends = np.cumsum(lengths + 0.6) - 0.6
    clock = (now.progress(key) - 0.12) / 0.6 * ends[-1]
    return np.asarray(np.clip((clock - ends + lengths) / lengths, 0, 1))


class ClassesScene(StoryScene):
    scene = "classes"

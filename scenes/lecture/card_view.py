"""The pictures of cards."""

from typing import Any

import numpy as np

from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import (
    along,
    arrowheads,
    circles,
    join,
    polar,
    polyline,
    rounded,
    segments,
)
from markovreel.scenes.lecture.card_layout import MOST_LINES, Placed
from markovreel.scenes.lecture.cards import MOTIF_HEIGHT, CardStory, QuestionStory
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.stories.timeline import Moment, smooth
from markovreel.scenes.style.colors import mix
from markovreel.scenes.style.theme import Theme
from markovreel.scenes.style.typeset import Align
from markovreel.scenes.views.view import View

_STATES, _SPACING, _RADIUS, _BEND = 5, 200, 30, 0.75
_HOPS = (0, 1, 2, 3, 2, 3, 4, 3, 2, 1, 2, 1)
_HOP_SECONDS = 1.1


def _words(theme: Theme, row: Placed, align: Align) -> Label:
    at = row.inner.point(0 if align == "left" else 0.5, 0.5)
    style: dict[str, Any] = {"width": row.inner.width, "max_lines": MOST_LINES, "align": align}
    return Label(theme, row.item.text, at, size=row.size, bold=row.item.bold, **style)


class BannerView(View[CardStory[Any]]):
    """Large words, over a walker on a small chain."""

    def _title(self, box: Box) -> Label:
        return Label(self.theme)

    def build(self, box: Box) -> None:
        theme, rows = self.theme, self.story.rows
        colors = {"label": theme.accent, "heading": theme.text}
        for row in rows:
            self.add(_words(theme, row, "center").paint(colors.get(row.item.role, theme.muted)))
        y = rows[-1].box.bottom - 0.7 * MOTIF_HEIGHT
        self.centres = np.array([((k - _STATES // 2) * _SPACING, y) for k in range(_STATES)])
        arcs = [self._arc(a, b) for k in range(_STATES - 1) for a, b in ((k, k + 1), (k + 1, k))]
        shafts = (polyline(along(arc, np.linspace(0.17, 0.78, 16))) for arc in arcs)
        tips, backs = np.transpose([along(arc, [0.84, 0.76]) for arc in arcs], (1, 0, 2))
        self.add(Shape(theme.line, join(*shafts), width=3))
        self.add(Shape(theme.line, arrowheads(tips, tips - backs)))
        for centre, color in zip(self.centres, theme.palette, strict=False):
            self.add(Shape(theme.tint(color), circles(centre, _RADIUS)))
            self.add(Shape(color, circles(centre, _RADIUS), width=4))
        self.walker = self.put(Shape(theme.accent))

    def _arc(self, source: int, target: int) -> np.ndarray:
        """Over the line going right, and under it going left."""
        curve = polar(np.pi / 2 + np.linspace(_BEND, -_BEND, 32)) - (0, np.cos(_BEND))
        middle = (self.centres[source] + self.centres[target]) / 2
        return np.asarray(middle + (target - source) * curve * _SPACING / 2 / np.sin(_BEND))

    def draw(self, now: Moment) -> None:
        done, part = divmod(now.time / _HOP_SECONDS, 1)
        arc = self._arc(*(_HOPS[(int(done) + k) % len(_HOPS)] for k in (0, 1)))
        self.walker.draw(circles(along(arc, smooth((part - 0.3) / 0.7)), 14))


class SheetView(View[CardStory[Any]]):
    """Everything but an answer is there from the start, and each row lights up as it is read."""

    def build(self, box: Box) -> None:
        story = self.story
        right = story.options.correct if isinstance(story, QuestionStory) else None
        alone = all(row.item.role != "point" for row in story.rows)
        self.rows = [
            self.put(_Row(self.theme, row, alone, row.item.marker == (right or "?").upper()))
            for row in story.rows
        ]
        self.timer = self.put(Shape(self.theme.accent, width=8))

    def draw(self, now: Moment) -> None:
        for row in self.rows:
            row.set_to(now)
        half = self.story.rows[0].box.width / 2 * (1 - now.progress("think"))
        y = self.safe.bottom + 8
        self.timer.draw(segments((-half, y), (half, y))).show(now.during("think") if half else 0)


class _Row(Part):
    def __init__(self, theme: Theme, row: Placed, centred: bool, correct: bool) -> None:
        super().__init__()
        self.theme, self.item, self.correct = theme, row.item, correct
        self.frame = self.put(Shape(theme.good, width=4))
        if correct:
            self.frame.draw(rounded(row.box.inset(-0.3 * row.size), 18))
        if row.item.role == "formula":
            from markovreel.scenes.lecture.formula import formula_outline

            self.add(Shape(theme.surface, rounded(row.box, 22)))
            outline = formula_outline(row.item.text) * row.size + row.inner.centre
            self.words: Label | Shape = Shape(theme.text, outline)
        else:
            if row.item.role == "answer":
                self.add(Shape(theme.tint(theme.good, 0.16), rounded(row.box, 22)))
            self.words = _words(theme, row, "center" if centred else "left")
        at = row.box.left + 0.45 * row.size, row.box.top - row.size / 2
        self.marker = Label(theme, row.item.marker, at, size=row.size, bold=True)
        self.add(self.words, self.marker)

    def set_to(self, now: Moment) -> None:
        theme, key = self.theme, self.item.key
        read = now.ease(key, 0, 0.4)
        if self.item.role == "answer":
            self.show(read)
            return
        right = now.ease("answer", 0, 0.4) * self.correct
        self.frame.show(right)
        lit = theme.good if self.item.marker == "✓" else theme.accent
        self.words.paint(mix(mix(theme.muted, theme.text, read), theme.good, right))
        self.marker.paint(mix(mix(theme.muted, lit, read), theme.good, right))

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
        alone = not any(row.item.marker for row in story.rows)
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
        role, plate = row.item.role, rounded(row.box, 20)
        self.plate = Shape(theme.surface, plate).show(role in ("formula", "choice", "answer"))
        self.rim = Shape(theme.good, plate, width=4)
        if role == "formula":
            from markovreel.scenes.lecture.formula import formula_outline

            outline = formula_outline(row.item.text) * row.size + row.inner.centre
            self.words: Label | Shape = Shape(theme.text, outline)
        else:
            self.words = _words(theme, row, "center" if centred else "left")
        marker, at = row.item.marker, (row.inner.left - row.size, row.inner.top - row.size / 2)
        if role == "answer":
            marker, at = "?", row.box.centre
        self.marker = Label(theme, marker, at, size=row.size, bold=True, color=theme.muted)
        self.add(self.plate, self.rim, self.words, self.marker)

    def set_to(self, now: Moment) -> None:
        theme, told = self.theme, now.ease("answer", 0.25, 0.4)
        self.rim.show(told * self.correct)
        if self.item.role == "answer":
            self.plate.paint(mix(theme.surface, theme.tint(theme.good, 0.16), told))
            self.marker.show(1 - now.ease("answer", 0, 0.25))
            self.words.show(told)
            return
        read = now.ease(self.item.key, 0, 0.4)
        lit = theme.good if self.item.marker == "✓" else theme.accent
        for ink, color in ((self.words, theme.text), (self.marker, lit)):
            ink.paint(mix(mix(theme.muted, color, read), theme.good, told * self.correct))

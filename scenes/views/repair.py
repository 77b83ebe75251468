"""Before and after, side by side: each has a diagram over a chart, and at last its π."""

from typing import Any

import numpy as np

from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import dashes, join
from markovreel.scenes.layout.placement import Placement
from markovreel.scenes.layout.scale import Scale, round_up
from markovreel.scenes.mobjects.bars import Bars
from markovreel.scenes.mobjects.checklist import Checklist
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.mobjects.tiles import Tile, is_strip, size_to_fit, tile_boxes
from markovreel.scenes.mobjects.traces import Traces
from markovreel.scenes.stories.repair import RepairStory, Twin
from markovreel.scenes.stories.starts import start_named
from markovreel.scenes.stories.timeline import Moment
from markovreel.scenes.style.numbers import decimal
from markovreel.scenes.style.rows import Rows
from markovreel.scenes.views.view import View

_SWAP = 0.4
_MOST_JUMPS, _MOST_PINNED, _MOST_LINES = 12, 12, 5
_MEANINGS = ["Does just one set of states trap the walk?", "Do round trips share no common factor?"]


def _titles(story: RepairStory) -> tuple[str, str]:
    return "Before: P", f"After: {story.formula}"


class _Side(Part):
    """One twin's heading and places. The view adds the pictures, which share their scales."""

    def __init__(self, story: RepairStory, twin: Twin, box: Box, title: str) -> None:
        super().__init__()
        theme, self.twin = story.theme, twin
        header, body = box.cut_top(44, gap=14)
        size = size_to_fit(theme, title, header.width, 36, bold=True)
        at = header.point(0, 0.5)
        self.heading = self.put(
            Label(theme, title, at, size=size, bold=True, align="left", width=box.width)
        )
        if body.width > 1.5 * body.height:
            self.stage, self.plot = body.columns(1, 1, gap=24)
        else:
            self.stage, self.plot = body.rows(1.25, 1, gap=14)
        checks = header.inset(left=theme.width_of(_titles(story)[1], 36, True) + 24)
        if checks.width < 400:
            checks, self.plot = self.plot.cut_bottom(36, gap=8)
        else:
            checks = checks.inset(left=max(0, checks.width - 470))
        self.checklist = self.put(Checklist(theme, checks, twin.conditions, size=30))
        self.diagram: Diagram
        self.chart: Traces
        self.verdict: Label
        self.bars: Bars
        self.levels = story.levels(twin, second_run=True)


class RepairView(View[RepairStory]):
    def build(self, box: Box) -> None:
        story = self.story
        cells = box.columns(1, 1, gap=72) if self.wide else box.rows(1, 1, gap=28)
        titles = _titles(story)
        self.before, self.after = self.sides = [
            self.put(_Side(story, *each)) for each in zip(story.twins, cells, titles, strict=True)
        ]
        self._stacked = self.wide and self.before.plot.top < self.before.stage.bottom
        """Until its twin comes, the first chart can then take the whole width."""
        self._add_diagrams()
        self._add_charts()
        self._add_bars()
        self._first_levels = story.levels(story.before, second_run=False)
        self._add_conditions(self.after.stage.inset(top=-58) if self._stacked else cells[1])

    def _add_diagrams(self) -> None:
        story, before, after = self.story, self.before, self.after
        cast = story.before.cast
        before.diagram = before.put(Diagram(cast, before.stage))
        placement = cast.placement
        if story.by != "hub" and len(cast) <= _MOST_PINNED:
            centres = before.diagram.centres.tolist()
            placement = Placement(positions={state: (x, y) for state, (x, y) in enumerate(centres)})
        self.jumps = after.put(Shape(self.theme.accent, width=3))
        # After teleporting, the links' own probabilities would no longer be the whole truth.
        teleports = story.by == "teleport"
        after.diagram = after.put(
            Diagram(story.after.cast, after.stage, placement=placement, probabilities=not teleports)
        )
        chain, size = story.after.walk.chain, len(cast)
        new = np.maximum(chain.sources, chain.targets) == size
        if story.by == "lazy":
            new = chain.sources == chain.targets
        # In an overview, thickened links would run over the names.
        self.new_links = np.flatnonzero(new & (after.diagram.drawing.strengths is None)).tolist()
        if teleports:
            self._draw_jumps(after.diagram, int(story.before.start.values.argmax()))

    def _draw_jumps(self, diagram: Diagram, source: int) -> None:
        """Dashed arcs out of one state stand for those out of all."""
        targets = [state for state in diagram.cast.featured(_MOST_JUMPS) if state != source]
        marks = join(*(dashes(diagram.jump_path(source, t), 8, 10) for t in targets))
        for label in (ink for ink in diagram.inks() if isinstance(ink, Label)):
            box = label.box.inset(-10)
            inside = (marks[:, 0] > box.point(0, 0)) & (marks[:, 0] < box.point(1, 1))
            marks = marks[~inside.all(axis=1)]
        self.jumps.draw(marks)

    def _add_charts(self) -> None:
        story, theme = self.story, self.theme
        room = min(_MOST_LINES, *(Traces.room_for(side.plot) for side in self.sides))
        states = story.after.cast.featured(room)
        drawn = [[s for s in states if s < len(twin.walk)] or [0] for twin in story.twins]
        lines = [story.lines(twin, own) for twin, own in zip(story.twins, drawn, strict=True)]
        top = round_up(max(values.max() for _, values in lines))
        for side, own, (steps, values) in zip(self.sides, drawn, lines, strict=True):
            style = self._line_style(side.twin, own, top)
            side.chart = side.put(Traces(side.plot, steps, values, **style))
            if side is self.before:
                whole = side.plot.inset(right=side.plot.right - self.after.plot.right)
                self.first_chart = side.chart
                if self._stacked:
                    self.first_chart = side.put(Traces(whole, steps, values, **style))
            twin, corner = side.twin, (side.plot.right, side.plot.top - 16)
            color = theme.good if twin.closed == 1 and twin.outlook.converges else theme.bad
            side.verdict = Label(theme, twin.verdict, corner, color=color, align="right", bold=True)
            if not side.verdict.box.overlaps(side.chart.title.box.inset(-8)):
                side.add(side.verdict)

    def _line_style(self, twin: Twin, states: list[int], top: float) -> dict[str, Any]:
        story, cast = self.story, twin.cast
        lines = [(cast.name(state), cast.color(state)) for state in states]
        watched = "i"
        if story.watched is not None:
            watched = cast.mention(story.watched)
            lines = [
                (f"from {start_named(cast, start)}", cast.color(int(start.values.argmax())))
                if start.values.max() == 1
                else ("given start", self.theme.text)
                for start in story.starts
            ]
        names, colors = zip(*lines, strict=True)
        title, y = f"P(X(n) = {watched})", Scale(0, top)
        title += cast.among(states) * (story.watched is None)
        return {"theme": self.theme, "names": names, "colors": colors, "title": title, "y": y}

    def _add_bars(self) -> None:
        story = self.story
        boxes = [side.stage.inset(top=6, bottom=12) for side in self.sides]
        room = min(map(Bars.room_for, boxes))
        hubs = len(story.after.walk) - len(story.before.walk)
        rows = [Rows(story.before.cast, room - hubs), Rows(story.after.cast, room)]
        self.shares = [
            each.gather(twin.outlook.average.values)
            for each, twin in zip(rows, story.twins, strict=True)
        ]
        self._old = rows[1].gather(np.append(story.before.outlook.average.values, [0] * hubs))
        texts = [list(map(decimal, shares)) for shares in self.shares]
        exact = [twin.outlook.average.exact for twin in story.twins]
        # Fractions are easy to compare only while they are all simple.
        if not rows[1].has_others and all(e and max(p.denominator for p in e) < 100 for e in exact):
            texts = [list(map(str, fractions or ())) for fractions in exact]
        own_rows = [s[: len(r.states)].max() for s, r in zip(self.shares, rows, strict=True)]
        titles = ["Stationary π" if t.closed == 1 else "One of many π" for t in story.twins]
        titles[1] += ", with the old one marked" if boxes[1].width > 600 else ""
        for side, box, each, own, title in zip(self.sides, boxes, rows, texts, titles, strict=True):
            side.bars = side.put(
                Bars(
                    box,
                    each.names,
                    theme=self.theme,
                    colors=each.colors,
                    top=round_up(max(own_rows)),
                    title=title,
                    columns=[""],
                    widest=max(texts[0] + texts[1], key=len),
                ).write(0, own)
            )

    def _add_conditions(self, box: Box) -> None:
        theme, before = self.theme, self.story.before
        found = [
            f"there are {before.closed:,}" if before.closed > 1 else "yes",
            f"period {before.periods[0]:,}" if before.periods else "yes",
        ]
        self.conditions, self.findings = [], []
        cells = box.rows(1, 1, gap=20) if is_strip(box) else tile_boxes(box, 2)
        for cell, (name, holds), meaning, text in zip(
            cells, before.conditions, _MEANINGS, found, strict=True
        ):
            mark = f"{'✓' if holds else '✗'} {text}"
            room = theme.width_of(mark, size := 40 if cell.width > 700 else 28, True) + 20
            tile = Tile(theme, cell, name.capitalize() + "?", meaning, right_room=room)
            at, color = (tile.inner.right, tile.headline.at[1]), theme.good if holds else theme.bad
            finding = Label(theme, mark, at, size=size, color=color, align="right", bold=True)
            self.findings.append(tile.put(finding))
            self.conditions.append(self.put(tile))

    def draw(self, now: Moment) -> None:
        story, before, after = self.story, self.before, self.after
        for order, (tile, finding) in enumerate(zip(self.conditions, self.findings, strict=True)):
            tile.show(now.ease("question", 1.6 + 0.6 * order) * (1 - now.ease("repair", 0, _SWAP)))
            finding.show(now.ease("fault", 0.2 + 0.5 * order))
        before.show(now.ease("question", -0.1))
        before.diagram.reveal(now.ease("question", 0, 1.4))
        self.first_chart.grow_to(now.position).show(now.ease("question", 1))
        before.verdict.show(now.ease("fault", 0.7))
        if self._stacked:
            self.first_chart.show(now.ease("question", 1) * (1 - now.ease("repair", 0, _SWAP)))
            before.chart.show(now.ease("repair", _SWAP, _SWAP))
            before.verdict.show(now.ease("repair", _SWAP, _SWAP))
        before.checklist.show(now.ease("repair", _SWAP))

        after.show(now.ease("repair", _SWAP, _SWAP))
        after.diagram.reveal(now.ease("repair", _SWAP, 1.4))
        new = now.ease("repair", 1.6) * (1 - now.ease("after", 0, _SWAP))
        after.diagram.highlight(dict.fromkeys(self.new_links, new))
        after.chart.grow_to(max(0, now.position - story.steps))
        after.chart.names.show(now.ease("after"))
        after.verdict.show(now.ease("outcome", 0.3))
        for order, item in enumerate(after.checklist.items):
            item.show(now.ease("reason", 0.5 + 0.6 * order))

        staying, bars = 1 - now.ease("stationary", 0, _SWAP), now.ease("stationary", _SWAP, _SWAP)
        self.jumps.show(now.ease("repair", 1.8) * staying)
        if refilled := now.ease("reason", 2.5):
            fills = [now.between(side.levels) * refilled for side in self.sides]
        else:
            first = now.ease("question", 1.4) * (1 - now.ease("repair"))
            fills = [now.between(self._first_levels) * first, np.zeros(len(story.after.walk))]
        for side, fill in zip(self.sides, fills, strict=True):
            side.diagram.fill(fill)
            side.diagram.show(staying)
            side.bars.show(bars)
        grown = now.ease("stationary", 2 * _SWAP, 0.9), now.ease("conclusion", 0.3, 1.2)
        # The new bars set out from the old ones, so that any change is seen to happen.
        before.bars.set_values(self.shares[0] * grown[0])
        moved = self._old + grown[1] * (self.shares[1] - self._old)
        after.bars.set_values(moved * now.ease("conclusion", 0, 0.3), marks=self._old)
        after.bars.marks.show(grown[0])
        after.bars.columns[0].show(now.ease("conclusion", 1))

        step = now.step - story.steps * now.reached("reason")
        self.status.write(f"n = {step:,}")
        self.status.show(now.during("question", "fault") + now.ease("after", 0, 0.3))


class RepairScene(StoryScene):
    scene = "repair"

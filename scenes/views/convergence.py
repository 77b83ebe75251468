"""For each chain: its diagram, the traces of π(n), and one walk's fractions of time."""

from typing import Any

import numpy as np

from markovcore.chain import Floats, Ints
from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import rounded
from markovreel.scenes.layout.scale import Scale, round_up
from markovreel.scenes.mobjects.checklist import Checklist
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.mobjects.traces import Traces
from markovreel.scenes.stories.convergence import CLOSE_UP_STEPS, Case, ConvergenceStory
from markovreel.scenes.stories.timeline import Moment
from markovreel.scenes.style.theme import Theme
from markovreel.scenes.views.view import View

_LONGEST_LINEAR_WALK = 300


class _Column(Part):
    def __init__(self, theme: Theme, box: Box, case: Case) -> None:
        super().__init__()
        self.frame = self.put(Shape(theme.accent, rounded(box.inset(-14), 18), width=3))
        if box.width > 3 * box.height:
            top, charts = box.columns(1, 2.2, gap=20)
        elif box.width > 1.3 * box.height:
            top, charts = box.columns(0.42, 0.58)
        else:
            top, charts = box.rows(1.05, 2, gap=16)
        upper, lower = (charts.columns if charts.height < 330 else charts.rows)(1, 1, gap=16)
        header, stage = top.cut_top(36, gap=6)
        name = Label(
            theme,
            case.name,
            header.point(0, 0.5),
            size=32,
            bold=True,
            align="left",
            width=top.width,
        )
        checks = header.inset(left=name.block.width + 16)
        if checks.width < 320:
            checks, stage = stage.cut_bottom(32 if top.width >= 320 else 56, gap=4)
        self.diagram = self.put(Diagram(case.cast, stage))
        self.heading = self.put(name)
        self.checklist = self.put(Checklist(theme, checks, case.conditions, size=28))

        cast = case.cast
        states = cast.featured(Traces.room_for(upper))
        lines: dict[str, Any] = {
            "theme": theme,
            "names": [cast.name(state) for state in states],
            "colors": [cast.color(state) for state in states],
        }
        everything = case.distribution_trace(case.steps), case.fraction_trace()
        whole, walk = ((at, rows[:, states]) for at, rows in everything)
        limits = case.walk_outlook.average.values[states]
        full = Scale(0, round_up(max(whole[1].max(), walk[1].max(), *limits)))
        late, y = whole, full
        # Beside the 1 at its start, the small shares of a large chain would all look like 0.
        if (cap := round_up(2 * max(*limits, *whole[1][-1], *walk[1][-1]))) < full.high / 2:
            trimmed = _once_under(cap, *whole), _once_under(cap, *walk)
            if trimmed[0] and trimmed[1]:
                late, walk, y = trimmed[0], trimmed[1], Scale(0, cap)
        lines["title"] = "P(X(n) = i)" + cast.among(states)
        aims = case.outlook.average.values[states].tolist() if case.outlook.converges else []
        self.distribution = self.put(Traces(upper, *late, y=y, targets=aims, **lines))
        # Until the walk needs its half, the distribution has the room of both charts.
        self.close_up = None
        if case.needs_close_up:
            at, rows = case.distribution_trace(CLOSE_UP_STEPS)
            self.close_up = self.put(Traces(charts, at, rows[:, states], **lines))
            whole, full = late, y
        self.large = self.put(Traces(charts, *whole, y=full, targets=aims, **lines))
        color = theme.good if case.outlook.converges else theme.bad
        corner = charts.right, charts.top - 16
        self.stacked = upper.right == charts.right
        self.verdict = Label(
            theme, case.verdict, corner, size=28, color=color, align="right", bold=True
        )
        if not self.verdict.box.overlaps(self.large.title.box.inset(-8)):
            self.add(self.verdict)
        first, last = walk[0][[0, -1]]
        x = Scale(first, last, log=last > _LONGEST_LINEAR_WALK, whole=True)
        lines["title"] = "Fraction of time"
        self.fractions = self.put(Traces(lower, *walk, x=x, y=y, targets=limits.tolist(), **lines))


def _once_under(cap: float, at: Ints, rows: Floats) -> tuple[Ints, Floats] | None:
    """The part of a trace that stays under `cap`, if that is at least a third of it."""
    over = np.flatnonzero(rows.max(axis=1) > cap)
    first = over[-1] + 1 if len(over) else 0
    return (at[first:], rows[first:]) if len(at) - first >= max(2, len(at) / 3) else None


class ConvergenceView(View[ConvergenceStory]):
    def build(self, box: Box) -> None:
        cases, inner = self.story.cases, box.inset(left=16, right=16, bottom=4)
        cells = (inner.columns if self.wide else inner.rows)(*[1] * len(cases), gap=44)
        self.columns = [
            self.put(_Column(self.theme, cell, case))
            for cell, case in zip(cells, cases, strict=True)
        ]

    def draw(self, now: Moment) -> None:
        story = self.story
        # The walk sets off once its chart is there, and goes evenly along the axis.
        walking = float(np.clip((now.progress("fractions") - 0.12) / 0.82, 0, 1))
        axis = min((column.fractions.x for column in self.columns), key=lambda x: x.low)
        first, last = axis.low, axis.high
        reached = (
            first * (last / first) ** walking if axis.log else first + (last - first) * walking
        )
        for number, (column, levels) in enumerate(zip(self.columns, story.levels, strict=True), 1):
            delay = 0.3 * (number - 1)
            column.heading.show(now.ease("question", delay - 0.1))
            column.diagram.reveal(now.ease("question", delay, 1.4))
            leaving, arriving = now.ease("fractions", 0, 0.3), now.ease("fractions", 0.3, 0.4)
            filled = now.ease("question", delay + 1.4) * (1 - leaving)
            column.diagram.fill(now.between(levels) * filled)
            charted = now.ease("question", 0.9) * (1 - leaving)
            if column.close_up is not None:
                column.close_up.grow_to(now.position)
                column.close_up.show(charted * (1 - now.ease("long-run", 0, 0.25)))
                charted *= now.ease("long-run", 0.25, 0.25)
            column.large.grow_to(now.position).show(charted)
            column.distribution.show(arriving)
            verdict = f"verdict-{number}"
            column.large.marks.show(now.ease(verdict, 1.2))
            column.frame.show(now.during(verdict) * (len(self.columns) > 1))
            column.verdict.show(now.ease(verdict, 1.2) * (column.stacked or 1 - leaving))
            for index, item in enumerate(column.checklist.items):
                item.show(now.ease(verdict, 0.2 + 0.5 * index))
            column.fractions.grow_to(reached if now.reached("fractions") else -1)
            column.fractions.show(arriving)
        step = round(reached) if now.reached("fractions") else now.step
        self.status.write(f"n = {step:,}").show(now.ease("question", 1.6))


class ConvergenceScene(StoryScene):
    scene = "convergence"

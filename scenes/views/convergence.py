"""For each chain: its diagram, the traces of π(n), and one walk's fractions of time."""

from typing import Any

import numpy as np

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
        at, rows = case.distribution_trace(case.steps)
        walked, fractions = case.fraction_trace()
        limits = case.walk_outlook.average.values[states]
        lines["y"] = Scale(
            0, round_up(max(rows[:, states].max(), fractions[:, states].max(), *limits))
        )
        title = "P(X(n) = i)" + cast.among(states)
        aims = case.outlook.average.values[states].tolist() if case.outlook.converges else []
        whole = {"title": title, "targets": aims, **lines}
        self.distribution = self.put(Traces(upper, at, rows[:, states], **whole))
        # Until the walk needs its half, the distribution has the room of both charts.
        self.large = self.put(Traces(charts, at, rows[:, states], **whole))
        self.close_up = None
        if case.needs_close_up:
            at, rows = case.distribution_trace(CLOSE_UP_STEPS)
            lines["y"] = Scale(0, max(lines["y"].high, round_up(rows[:, states].max())))
            self.close_up = self.put(Traces(charts, at, rows[:, states], title=title, **lines))
        color = theme.good if case.outlook.converges else theme.bad
        corner = charts.right, charts.top - 16
        self.stacked = upper.right == charts.right
        self.verdict = Label(
            theme, case.verdict, corner, size=28, color=color, align="right", bold=True
        )
        if not self.verdict.box.overlaps(self.large.title.box.inset(-8)):
            self.add(self.verdict)
        self.log = walked[-1] > _LONGEST_LINEAR_WALK
        self.fractions = self.put(
            Traces(
                lower,
                walked,
                fractions[:, states],
                x=Scale(walked[0], walked[-1], log=self.log, whole=True),
                targets=limits.tolist(),
                title="Fraction of time",
                **lines,
            )
        )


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
            reached = story.walk_steps**walking if column.log else story.walk_steps * walking
            column.fractions.grow_to(reached if now.reached("fractions") else -1)
            column.fractions.show(arriving)
        step = int(reached) if now.reached("fractions") else now.step
        self.status.write(f"n = {step:,}").show(now.ease("question", 1.6))


class ConvergenceScene(StoryScene):
    scene = "convergence"

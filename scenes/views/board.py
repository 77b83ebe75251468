"""The board with its bars; beside it the rules, a chart of progress and the theorem's checklist."""

from dataclasses import replace

import numpy as np

from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import NOTHING, along, arrowheads, circles, join, polyline
from markovreel.scenes.layout.scale import Scale, Zoom
from markovreel.scenes.mobjects.boards import Ring, Row
from markovreel.scenes.mobjects.branching import Branching
from markovreel.scenes.mobjects.card import Card
from markovreel.scenes.mobjects.checklist import Checklist
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.mobjects.traces import Traces
from markovreel.scenes.stories.board import SLOW_TURNS, BoardStory
from markovreel.scenes.stories.timeline import Moment, smooth
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.numbers import decimal
from markovreel.scenes.views.view import View

_MOST_ARROWS = 40


class BoardView(View[BoardStory]):
    def build(self, box: Box) -> None:
        story, theme, board = self.story, self.theme, self.story.board
        ring = story.options.view == "ring"
        if ring and self.wide:
            stage, side = box.columns(0.56, 0.44) if box.width > 1500 else box.columns(0.63, 0.37)
        else:
            stage, side = box.rows(0.62, 0.38, gap=28)
        self.track = self.put((Ring if ring else Row)(board.squares, stage, theme=theme))
        self.track.special.draw(self.track.tiles([*board.quits, *board.jumps]))
        self.jumps = self.put(self._arrows(list(board.jumps.items()), theme.bad))
        self.hops = [self._moves_from(turn) for turn in range(min(SLOW_TURNS, story.steps))]
        self.hop_arrows = [self.put(self._arrows(list(hops), theme.accent)) for hops in self.hops]
        self.beads = self.put(Shape(theme.accent))
        self.zoom = Zoom(
            story.timeline, story.bars.max(axis=1), max(story.limit.max() * 1.3, 1 / board.squares)
        )
        self.counter = None
        if isinstance(self.track, Ring):
            x, y = stage.centre
            self.counter = Label(
                theme, at=(x, y - 12), size=60 if story.steps < 10**4 else 30, bold=True
            )
            self.hub = self.put(
                Part(
                    Label(theme, "turn", (x, y + 42), size=28, color=theme.muted),
                    self.counter,
                )
            )
        self._build_side(side)

    def _build_side(self, side: Box) -> None:
        story, theme = self.story, self.theme
        across = side.width > 1.3 * side.height
        rules, chart = side.columns(0.42, 0.58) if across else (side.cut_top(290)[0], side)
        room = rules.inset(bottom=60 * across * bool(story.conditions))
        self.rules = self.put(Card(theme, room, ("Each turn", "chance"), story.rules))
        if across:
            verdict = rules.cut_bottom(56)[0]
        else:
            chart = chart.inset(top=self.rules.box.height + 34)
            verdict, chart = chart.cut_bottom(56, gap=16) if story.conditions else (chart, chart)
        self.checklist = self.put(Checklist(theme, verdict, story.conditions, size=36))
        title = "Chance of still playing" if story.leaving else "Distance to the long-run average"
        self.chart = self.put(
            Traces(chart, *story.trace, theme=theme, y=Scale(0, 1), title=title, x_name="turn")
        )
        self.readout = Label(
            theme,
            at=(chart.right, chart.top - 16),
            color=theme.palette[0],
            align="right",
            bold=True,
        )
        if self.chart.title.box.right < chart.right - 120:
            self.chart.add(self.readout)
        self.readouts = [decimal(value) for value in story.measure(story.bars)]
        reach, room = story.early_reach, replace(chart, bottom=side.bottom)
        self.close_up = None
        if (rows := Branching.rows_that_fit(room, reach)) > 1:
            title = "Squares in reach, and their chances"
            self.close_up = self.put(
                Branching(theme, room, story.board.chain, reach[:rows], title, "turn")
            )

    def _moves_from(self, turn: int) -> dict[tuple[int, int], float]:
        """The mass that each move carries on this turn, before any jump."""
        story, board = self.story, self.story.board
        carried: dict[tuple[int, int], float] = {}
        here = story.early[turn].values[: board.squares]
        for square in np.flatnonzero(here).tolist():
            staying = here[square] * (1 - board.quits.get(square, 0))
            for landing, weight in zip(board.landings(square), board.weights, strict=True):
                if mass := float(staying * weight):
                    carried[square, landing] = carried.get((square, landing), 0) + mass
        return carried if len(carried) <= _MOST_ARROWS else {}

    def _arrows(self, pairs: list[tuple[int, int]], color: Color) -> Part:
        paths = [self.track.arc(start, end) for start, end in pairs]
        shafts = join(*(polyline(path[:-1]) for path in paths))
        heads = join(*(arrowheads(path[-1], path[-1] - path[-3], 15) for path in paths))
        return Part(Shape(color, shafts, width=3), Shape(color, heads))

    def draw(self, now: Moment) -> None:
        story = self.story
        self.track.show(now.ease("question", -0.1, 0.8))
        self.jumps.show(now.ease("question", 0.6))
        self.rules.show(now.ease("question", 0.6))
        if self.close_up is None:
            self.chart.show(now.ease("question", 1.1))
        else:
            following = "long-run" if story.steps > SLOW_TURNS else "outcome"
            self.close_up.show(now.ease("question", 1.1) * (1 - now.ease(following, 0, 0.3)))
            if self.close_up.visibility:
                self.close_up.grow_to(now.position)
            self.chart.show(now.ease(following, 0.3, 0.3))
        settled = now.ease("outcome") if story.outlook.converges else 0
        self.track.set_values(
            now.between(story.bars),
            top=self.zoom.at(now.time),
            marks=story.limit if settled else None,
        )
        self.track.marks.show(settled)
        if self.counter is None:
            self.status.write(f"turn {now.step:,}")
        else:
            self.counter.write(f"{now.step:,}")
            self.hub.show(now.ease("question", 0.3))

        beads = NOTHING
        for turn, (hops, arrows) in enumerate(zip(self.hops, self.hop_arrows, strict=True)):
            current = story.timeline.steps[now.before : now.after + 1].tolist() == [turn, turn + 1]
            arrows.show(current * smooth(now.blend / 0.12) * smooth((1 - now.blend) / 0.12))
            if arrows.visibility and hops:
                centres = [along(self.track.arc(*hop), now.glide) for hop in hops]
                radii = 3 + 7 * np.sqrt(list(hops.values()))
                beads = circles(centres, radii * arrows.visibility)
        self.beads.draw(beads)
        self.chart.grow_to(now.position)
        self.readout.write(self.readouts[now.nearest]).show(now.settled)
        for index, item in enumerate(self.checklist.items):
            item.show(now.ease("reason", 0.3 + 0.8 * index))


class BoardScene(StoryScene):
    scene = "board"

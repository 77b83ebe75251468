"""Pⁿ as a heat map; beside it the routes, then one column over time, then the spread bound."""

import numpy as np

from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.scale import Scale, round_up, tick_label
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.ink import Label
from markovreel.scenes.mobjects.matrix import Key, Matrix, Outline
from markovreel.scenes.mobjects.matrix_names import Names, headings
from markovreel.scenes.mobjects.spread import SpreadChart
from markovreel.scenes.mobjects.sum_line import SumLine
from markovreel.scenes.mobjects.traces import Traces
from markovreel.scenes.stories.powers import PowersStory, power_name
from markovreel.scenes.stories.sums import Sum
from markovreel.scenes.stories.timeline import Moment
from markovreel.scenes.views.matrices import MatrixView, turn_of

_MOST_LIT_ROUTES = 6
_MOST_DOTS = 12


class PowersView(MatrixView[PowersStory]):
    def build(self, box: Box) -> None:
        story, cast = self.story, self.story.cast
        working, rest = box.cut_bottom(60, gap=20)
        first, side = rest.split(0.53, 0.47, gap=64 if self.wide else 32)
        self._build_matrix(first)
        self.diagram = self.put(Diagram(cast, side))
        self._build_traces(side)
        self.chart = None
        lines = {
            "question": Sum(f"{self._entry('P')} = chance of going from i to j in one step"),
            "square": story.route_sum(),
            "n-step": Sum(f"{self._entry('Pⁿ')} = chance of going from i to j in n steps"),
            "limit": story.conclusion(),
        }
        if story.spread:
            names = [story.averaged(k) for k in range(len(story.spread.vectors))]
            self.chart = self.put(
                SpreadChart(cast, side, story.spread, cast.featured(_MOST_DOTS), names)
            )
            column = f"{story.column} {story.cast.symbol(story.target)}"
            lines["delta"] = Sum(
                f"Every entry of Q is at least δ, and {story.averaged()} is its {column}"
            )
            lines["average"] = Sum(f"spread({story.averaged()}) ≤ (1 − 2δ) × spread(y)")
            lines["shrink"] = Sum(f"spread({story.averaged('n')}) ≤ (1 − 2δ)ⁿ × spread(y) → 0")
        self.lines = {key: self.put(SumLine(cast, working, line)) for key, line in lines.items()}

    def _entry(self, matrix: str) -> str:
        return f"{matrix}(i, j)" if self.story.by_rows else f"{matrix}(j, i)"

    def _build_matrix(self, box: Box) -> None:
        story, cast, theme = self.story, self.story.cast, self.theme
        self.states, box, self.note = self.excerpt(box.inset(top=62), lambda _: len(story.states))
        names = Names(theme, headings(cast, self.states), box)
        values = {
            n: story.numbers(n, self.states, m).astype(float) for n, m in story.powers.items()
        }
        self.values = {power: self.oriented(table) for power, table in values.items()}
        self.texts = {
            power: self.oriented(story.texts(power, self.states, table))
            for power, table in story.powers.items()
            if names.numbered
        }
        widest = max(
            (text for table in self.texts.values() for text in table.flat), key=len, default="0"
        )
        shape = len(self.states), len(self.states)
        self.matrix = self.put(Matrix(names.grid, shape, theme=theme, widest=widest))
        columns = names.above(self.matrix.box, self.states.index(story.target))
        self.add(names.beside(self.matrix.box), columns, self.note)
        y = names.box.top + 36
        self.symbol = self.put(
            Label(theme, "", (names.box.left, y), size=46, align="left", bold=True)
        )
        self.key = None
        if names.numbered and names.box.width > 640:
            hint, at = f"from {story.row} to {story.column}", (names.box.right, y)
            self.add(Label(theme, hint, at, size=26, color=theme.muted, align="right"))
        elif not names.numbered:
            self.key = self.put(Key(theme, self.matrix, Box(names.box.left + 230, y, box.right, y)))
        self.outline = self.put(Outline(theme.accent))
        self.least = []
        if story.spread:
            source, target = np.unravel_index(
                story.regular_power.argmin(), story.regular_power.shape
            )
            self.least = self.cells(self.matrix, int(source), int(target))

    def _build_traces(self, box: Box) -> None:
        story, cast = self.story, self.story.cast
        starts = story.telling_starts(Traces.room_for(box))
        steps, chances = story.chances(starts)
        self.traces = Traces(
            box,
            steps,
            chances,
            theme=self.theme,
            names=[
                f"from {story.cast.symbol(state)}" if box.width > 600 else story.cast.symbol(state)
                for state in starts
            ],
            colors=[cast.color(state) for state in starts],
            x=Scale(0, story.last, whole=True),
            title=f"Chance of being at {story.cast.symbol(story.target)}"
            + cast.among(starts, "starts") * (box.width > 700),
        )
        self.add(self.traces)

    def draw(self, now: Moment) -> None:
        story = self.story
        power, name = max(1, now.step), ""
        if now.beat.key == "square":
            power = 2 if now.has_begun("square") else 1
        if now.beat.key == "positive" and story.positive == 1:
            power = 1
        if self.chart and story.positive:
            count = len(self.chart.columns)
            later = np.clip((now.progress("shrink") - 0.05) / 0.7, 0, 1) * (count - 2)
            reached = now.ease("average", 0.6, 1.6) + float(later)
            self.chart.advance_to(reached).show(now.ease("delta", 0.3, 0.3))
            if now.has_begun("delta"):
                rounds = max(1, round(reached))
                power, name = rounds * story.positive, f"{power_name(rounds, 'Q')} = "
        self._show_power(power, name)

        self.diagram.reveal(now.ease("question", 0.4, 1.8))
        self.diagram.show(1 - now.ease("long-run", 0, 0.3))
        self.traces.show(now.in_turn(["long-run", "limit"]))
        self.traces.grow_to(max(1, now.position))
        spans = {"question": ["question", "dead-ends"], "n-step": ["zeros", "positive", "long-run"]}
        for key, line in self.lines.items():
            line.show(now.in_turn(spans.get(key, [key])))
        self._point(now)

    def _show_power(self, power: int, prefix: str) -> None:
        values = self.values[power]
        top = round_up(float(values.max()))
        self.matrix.set_values(values, self.texts.get(power), top=top)
        self.symbol.write(prefix + power_name(power))
        self.status.write(f"n = {power:,}")
        if self.key:
            self.key.top_value.write(tick_label(top))

    def _point(self, now: Moment) -> None:
        story, lit, boxes = self.story, {}, []
        if strength := now.in_turn(["square"]):
            boxes = self.cells(self.matrix, *story.ends)
            routes = story.routes[:_MOST_LIT_ROUTES]
            # Each route alone, and then all together.
            turn = turn_of(now.progress("square"), len(routes) + 1, 0.08, 0.95)
            chosen = routes[turn : turn + 1] or routes
            lit = {link: strength for route in chosen for link in route}
        elif not story.shape.irreducible and (strength := now.in_turn(["positive"])):
            boxes = self.cells(self.matrix, *story.unreachable)
        elif strength := now.in_turn(["delta"]):
            boxes = self.least
        else:
            strength = now.in_turn(["long-run", "limit"]) + now.in_turn(["average", "shrink"])
            boxes = self.cells(self.matrix, None, story.target)
        self.diagram.highlight(lit)
        self.outline.enclose(*boxes).show(strength)


class PowersScene(StoryScene):
    scene = "powers"

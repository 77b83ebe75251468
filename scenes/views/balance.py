"""The diagram with its flows; beside it P, then in against out, the equations and the pairs."""

from functools import partial

import numpy as np

from markovcore.link_flows import LinkFlows, reverse_links
from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.scale import round_up
from markovreel.scenes.mobjects.axes import HEADING, heading
from markovreel.scenes.mobjects.balance_equations import Equations
from markovreel.scenes.mobjects.bars import Bars
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.flow import Moves, Parcels, Streams
from markovreel.scenes.mobjects.ink import Part
from markovreel.scenes.mobjects.matrix import Matrix, Outline
from markovreel.scenes.mobjects.matrix_names import Names, headings
from markovreel.scenes.mobjects.sum_line import SumLine
from markovreel.scenes.stories.balance import BalanceStory
from markovreel.scenes.stories.sums import Sum
from markovreel.scenes.stories.timeline import Moment
from markovreel.scenes.style.entries import Texts, entries_of, equated, over_one_denominator
from markovreel.scenes.views.matrices import MatrixView, turn_of

_TRAVEL = 2.0
_MOST_LIT = 40
_SHORT_LINES = range(4, 8)
"""A birth–death chain of this many states lies across the top of the frame."""
_PAIR_BEATS = "detailed", "pairs", "verdict", "implies"


class BalanceView(MatrixView[BalanceStory]):
    def build(self, box: Box) -> None:
        story, cast, chain = self.story, self.story.cast, self.story.chain
        stage, side = self._divide(box)
        self.diagram = Diagram(cast, stage, node_scale=1.2)
        self.streams, self.parcels = Streams(self.diagram), Parcels(self.diagram)
        self.add(self.streams, self.diagram, self.parcels)
        self.both = story.guess, story.flows
        self.moves = [Moves.along_links(chain, f.distribution.values) for f in self.both]
        self.reverse = reverse_links(chain)
        self._build_ledger(side)
        self._build_equations(side)
        self._build_tables(side)
        self._filled: float | None = None

    def _divide(self, box: Box) -> list[Box]:
        chain = self.story.chain
        if not self.wide:
            return box.rows(0.42, 0.58, gap=24)
        in_line = np.abs(chain.sources - chain.targets).max() == 1
        if in_line and len(chain) in _SHORT_LINES and self.story.options.layout in ("auto", "line"):
            stage, below = box.rows(0.31, 0.69, gap=24)
            return [stage, Box.around(below.centre, min(below.width, 1100), below.height)]
        return box.columns(0.47, 0.53, gap=56)

    def _build_ledger(self, box: Box) -> None:
        cast = self.story.cast
        self.listed, box, note = self.excerpt(box, lambda room: min(12, Bars.room_for(room)))
        numbers = [np.stack([flows.inflow, flows.outflow]) for flows in self.both]
        self.totals = np.array([pair[:, self.listed] for pair in numbers], float)
        self.readouts = [over_one_denominator(pair)[:, self.listed] for pair in numbers]
        top = round_up(float(self.totals.max()))
        self.bars = Bars(
            box,
            [cast.name(state) for state in self.listed],
            theme=self.theme,
            colors=[cast.color(state) for state in self.listed],
            top=top,
            title="Flow in (bar) and out (mark)" if box.width > 700 else "Flow",
            columns=["in", "out"],
            widest=max(np.ravel(self.readouts), key=len),
        )
        self.ledger = self.put(Part(self.bars, note))
        self.levels = np.array([flows.distribution.values for flows in self.both])
        self.levels /= min(1, 1.25 * self.levels.max())

    def _build_equations(self, box: Box) -> None:
        story = self.story
        states, box, note = self.excerpt(box, Equations.room_for)
        shares = over_one_denominator(story.pi.numbers)[states].tolist()
        answers = [
            text if text[0] in "<>" else equated(text, share)
            for text, share in zip(shares, story.pi.numbers[states], strict=True)
        ]
        self.equations = Equations(story.cast, box, states, answers)
        self.system = self.put(Part(self.equations, note))
        chain = story.chain
        self.ways_in = {
            s: np.flatnonzero(chain.targets == s)[:_MOST_LIT] for s in [*states, story.focus]
        }

    def _build_tables(self, box: Box) -> None:
        story, cast, theme = self.story, self.story.cast, self.theme
        working, body = box.inset(top=HEADING + 6).cut_bottom(60, gap=20)
        self.states, body, note = self.excerpt(body, partial(Names.room_for, cast))
        names = Names(theme, headings(cast, self.states), body)
        self.entries = [self.oriented(table) for table in entries_of(story.chain, self.states)]
        self.carried = [self.oriented(table) for table in self._carried(story.flows)]
        widest = max([*self.entries[1].flat, *self.carried[1].flat], key=len)
        self.matrix = Matrix(names.grid, self.entries[0].shape, theme=theme, widest=widest)
        self.tables = self.put(
            Part(self.matrix, names.beside(self.matrix.box), names.above(self.matrix.box))
        )
        above = Box(box.left, box.bottom, box.right, names.box.top + HEADING + 6)
        self.headings = {
            "P": heading(theme, "The transition matrix P", above),
            "flows": heading(theme, f"Flow from {story.row} to {story.column}", above),
        }
        self.pair_outline = Outline(theme.accent)
        self.tables.add(note, *self.headings.values(), self.pair_outline)
        self.verdicts = self.tables.put(Part())
        chain = story.chain
        judged = np.isin([chain.sources, chain.targets], self.states).all(axis=0)
        judged &= (chain.sources != chain.targets) & ~story.shape.transient[chain.sources]
        for holds, color in ((True, theme.good), (False, theme.bad)):
            links = np.flatnonzero(judged & (story.matched == holds))
            ends = zip(chain.sources[links].tolist(), chain.targets[links].tolist(), strict=True)
            boxes = [cell for pair in ends for cell in self.cells(self.matrix, *pair)]
            self.verdicts.put(Outline(color)).enclose(*boxes)

        sign, pairs = ("=", "all") if story.reversible else ("≠", "some")
        lines = {
            "question": Sum(f"π = {story.times('π')}"),
            "detailed": Sum(f"Is {story.detailed_balance()}?"),
            "verdict": Sum(f"{story.detailed_balance(sign)} for {pairs} i, j"),
            "implies": Sum(f"detailed balance ⇒ π = {story.times('π')}"),
            "symmetric": Sum("P(i, j) = P(j, i)"),
        }
        self.lines = {key: self.put(SumLine(cast, working, line)) for key, line in lines.items()}
        self.comparisons = [
            self.put(SumLine(cast, working, story.comparison(k))) for k in story.examples
        ]

    def _carried(self, flows: LinkFlows) -> tuple[np.ndarray, Texts]:
        chain, states = self.story.chain, self.states
        links = np.flatnonzero(np.isin(chain.sources, states) & np.isin(chain.targets, states))
        table = np.zeros((len(states),) * 2, flows.along.dtype)
        places = (np.searchsorted(states, ends[links]) for ends in (chain.sources, chain.targets))
        table[tuple(places)] = flows.along[links]
        return table.astype(float), over_one_denominator(table)

    def _pair_cells(self, link: int) -> list[Box]:
        one, other = int(self.story.chain.sources[link]), int(self.story.chain.targets[link])
        return self.cells(self.matrix, one, other) + self.cells(self.matrix, other, one)

    def draw(self, now: Moment) -> None:
        self.diagram.reveal(now.ease("question", 0, 1.8))
        solved = now.has_begun("solution")
        self._draw_flow(now, solved)
        lit = self._draw_ledger(now) | self._draw_equations(now) | self._draw_tables(now)
        color = self.pair_outline.ink if now.reached("pairs") else self.theme.accent
        self.diagram.highlight(lit, self.streams.legible(color))

    def _draw_flow(self, now: Moment, solved: bool) -> None:
        moves = self.moves[solved]
        trips = [("flow", 1.2), ("check", 0.8), ("check", 1.0 + _TRAVEL), ("verdict", 0.5)]
        travel = sum(now.evenly(key, delay, _TRAVEL) % 1 for key, delay in trips)
        self.parcels.carry(moves, travel, 1.5 * moves.heaviest)
        shown = now.ease("solution", 1.2) if solved else now.in_turn(["flow", "guess"])
        self.streams.pour(moves, moves.heaviest).show(shown)
        filled = (
            now.ease("flow", 0.3) + now.ease("solution", 0.5, 1.0) if now.reached("flow") else None
        )
        if filled is not None and len(self.story.chain) > 80:
            filled = round(filled)
        if filled != self._filled:
            self._filled = filled
            guess, pi = self.levels
            self.diagram.fill(
                None
                if filled is None
                else min(filled, 1) * guess + max(filled - 1, 0) * (pi - guess)
            )

    def _draw_ledger(self, now: Moment) -> dict[int, float]:
        story, solved = self.story, now.reached("check")
        self.ledger.show(now.in_turn(["flow", "guess"]) + now.in_turn(["check"]))
        arriving, leaving = self.totals[int(solved)]
        key, delay = ("check", 0.8) if solved else ("flow", 1.2)
        arrived = now.ease(key, delay + 0.6 * _TRAVEL, 0.8)
        self.bars.set_values(arrived * arriving, marks=leaving)
        for column, texts in enumerate(self.readouts[solved]):
            self.bars.write(column, texts.tolist())
        self.bars.columns[0].show(arrived)
        strength = now.in_turn(["guess"]) * (not story.uniform_works)
        return dict.fromkeys(self.ways_in[story.focus].tolist(), strength) if strength else {}

    def _draw_equations(self, now: Moment) -> dict[int, float]:
        equations = self.equations
        self.system.show(now.in_turn(["equations", "solution", "periodic"]))
        states = list(equations.lines)
        reached = now.progress("equations") / 0.8 * len(states)
        equations.write_to(reached).answers.show(now.ease("solution", 0.4))
        turn, phase = divmod(reached, 1)
        if not 0 < reached < len(states):
            return {}
        return dict.fromkeys(
            self.ways_in[states[int(turn)]].tolist(), min(1, 6 * phase, 6 - 6 * phase)
        )

    def _draw_tables(self, now: Moment) -> dict[int, float]:
        story = self.story
        opening = now.ease("question", 1.4) * now.in_turn(["question", "dead-ends"])
        paired = now.in_turn(_PAIR_BEATS)
        self.tables.show(opening + paired + now.in_turn(["symmetric"]))
        self.headings["P"].show(not paired)
        self.headings["flows"].show(paired > 0)
        if paired:
            self.matrix.set_values(*self.carried, top=self.carried[0].max() or 1)
        else:
            self.matrix.set_values(*self.entries)
        self.verdicts.show(now.ease("verdict", 0.3) * (paired > 0))
        for key, line in self.lines.items():
            line.show(opening if key == "question" else now.in_turn([key]))

        strength = now.in_turn(["pairs"])
        turn = turn_of(now.progress("pairs"), len(story.examples), 0, 1)
        for index, line in enumerate(self.comparisons):
            line.show(strength * (index == turn))
        self.pair_outline.show(strength)
        if not strength:
            return {}
        link = story.examples[turn]
        self.pair_outline.paint(self.theme.good if story.matched[link] else self.theme.bad)
        self.pair_outline.enclose(*self._pair_cells(link))
        return dict.fromkeys({link, int(self.reverse[link])} - {-1}, strength)


class BalanceScene(StoryScene):
    scene = "balance"

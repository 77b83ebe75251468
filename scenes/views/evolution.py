"""The diagram beside the product π(n)P, with the arithmetic written out under it."""

from functools import partial

import numpy as np

from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.flow import Moves, Parcels, Streams
from markovreel.scenes.mobjects.ink import Label
from markovreel.scenes.mobjects.matrix import Outline
from markovreel.scenes.mobjects.matrix_names import headings
from markovreel.scenes.mobjects.product import Product
from markovreel.scenes.mobjects.sum_line import SumLine
from markovreel.scenes.stories.evolution import EvolutionStory
from markovreel.scenes.stories.sums import Sum
from markovreel.scenes.stories.timeline import Moment, smooth
from markovreel.scenes.style.entries import entries_of
from markovreel.scenes.style.numbers import link_label
from markovreel.scenes.views.matrices import MatrixView, turn_of

_WORKING_HEIGHT = 60
_GAUGED_STATES = 12
# Seconds into a slow step: the last result slides into place, and then the parcels travel.
_SLIDE, _TRAVEL = 0.8, 2.2
_MOST_LIT = 40


class EvolutionView(MatrixView[EvolutionStory]):
    def build(self, box: Box) -> None:
        story, cast = self.story, self.story.cast
        self.worked = [story.worked(step) for step in range(1, story.slow_steps + 1)]
        longest = max(
            (SumLine.length_of(cast, s) for sums in self.worked for s in sums.values()), default=0
        )
        if self.wide and 32 * longest < 0.5 * box.width:
            stage, side = box.columns(0.47, 0.53, gap=56)
            working, side = side.cut_bottom(_WORKING_HEIGHT, gap=20)
        else:
            working, rest = box.cut_bottom(_WORKING_HEIGHT, gap=20)
            # By columns the product is wide, so a square frame stacks it under the diagram.
            divide = rest.split if self.wide or story.by_rows else rest.rows
            stage, side = divide(0.45, 0.55, gap=56 if self.wide else 32)
        self.diagram = Diagram(cast, stage, node_scale=1.2)
        self.streams, self.parcels = Streams(self.diagram), Parcels(self.diagram)
        self.add(self.streams, self.diagram, self.parcels)
        self._build_product(side)
        self._build_working(working)

        self.moves = [Moves.along_links(story.chain, before.values) for before, _ in story.moves]
        self.gauged = len(cast) <= _GAUGED_STATES
        levels = np.array([story.start.values, *(after.values for _, after in story.moves)])
        self.levels = levels if self.gauged else levels / levels.max(axis=1, keepdims=True)
        self._filled: object = None

    def _build_product(self, box: Box) -> None:
        story, cast = self.story, self.story.cast
        room_in = partial(Product.room_for, cast, by_rows=story.by_rows)
        self.states, box, self.note = self.excerpt(box, room_in)
        self.entries = [self.oriented(table) for table in entries_of(story.chain, self.states)]
        self.vectors = [
            [(v.values[self.states], story.spelled(v.numbers)[self.states]) for v in pair]
            for pair in story.moves
        ]
        shares = (text for pair in self.vectors for _, texts in pair for text in texts)
        widest = max(self.entries[1].flat, key=len), max(shares, key=len)
        names = headings(cast, self.states)
        self.product = self.put(Product(self.theme, box, names, story.by_rows, widest))
        self.outline = self.put(Outline(self.theme.accent))
        self.add(self.note)

        source, target = story.focus, int(story.chain.targets[story.link])
        cell = self.cells(self.product.matrix, source, target)
        route = self.diagram.route(story.link)
        self.flight = np.array([route[len(route) // 2], (cell or [box])[0].centre])
        text, size = link_label(story.chain, story.link), self.product.matrix.type_size
        self.flier = self.put(Label(self.theme, text, size=size, color=self.theme.accent))
        in_row = np.equal.outer(self.states, [source] * len(self.states))
        self.in_row = self.oriented(in_row)
        self.in_cell = self.oriented(in_row & np.equal(self.states, target))

    def _build_working(self, box: Box) -> None:
        story, chain = self.story, self.story.chain
        entry = story.entry_name(story.focus, int(chain.targets[story.link]))
        lines = {
            "entry": Sum(f"{entry} = {link_label(chain, story.link)}"),
            "row": story.row_sum(),
            "markov": Sum("Pr(next | present, past) = Pr(next | present)"),
            "start": Sum("π(n) is the distribution at step n"),
            "long-run": Sum(f"π(n) = {story.times('π(0)', 'Pⁿ')}"),
            "outcome": story.conclusion(),
        }
        self.lines = {key: self.put(SumLine(story.cast, box, s)) for key, s in lines.items()}
        self.sums = [
            {state: self.put(SumLine(story.cast, box, line)) for state, line in sums.items()}
            for sums in self.worked
        ]
        heaviest = np.lexsort((-chain.probabilities, chain.sources == chain.targets))
        examples = {story.focus, *(state for sums in self.sums for state in sums)}
        self.ways_in = {s: heaviest[chain.targets[heaviest] == s][:_MOST_LIT] for s in examples}
        self.ways_out = chain.links_from(story.focus)[:_MOST_LIT]

    def draw(self, now: Moment) -> None:
        story, product = self.story, self.product
        self.diagram.reveal(now.ease("question", 0, 1.8))
        for part in (product, self.note):
            part.show(now.ease("question", 1.4))
        for key, line in self.lines.items():
            line.show(now.in_turn([key]))
        flown = now.ease("entry", 0.8, 1.2)
        self.flier.place(self.flight[0] + flown * (self.flight[1] - self.flight[0]))
        landed = now.ease("entry", 2.0, 0.3)
        self.flier.show(now.ease("entry", 0.6, 0.2) * (1 - landed))
        written = np.where(self.in_row, now.ease("row", 0.6), now.ease("row", 2.6, 0.9))
        product.matrix.set_values(*self.entries, written=np.where(self.in_cell, landed, written))

        begun = [n for n in range(1, story.slow_steps + 1) if now.has_begun(f"step-{n}")]
        step = max(begun, default=1)
        summed = self._lapse(now) if now.has_begun("long-run") else self._slow_step(now, step)
        for number, sums in enumerate(self.sums, 1):
            for state, line in sums.items():
                line.show(summed.get(state, 0) * (number == step))
        self._point(now, step, summed)

    def _slow_step(self, now: Moment, step: int) -> dict[int, float]:
        """Returns how strongly each state's sum is shown."""
        key, product, moves = f"step-{step}", self.product, self.moves[step - 1]
        setting_off = 0.4 + _SLIDE * (step > 1)
        travel = now.evenly(key, setting_off, _TRAVEL)
        self.parcels.carry(moves, travel, moves.heaviest)
        self.streams.pour(moves, moves.heaviest)
        self.streams.show(now.ease(key, setting_off) * now.in_turn([key]))
        left = now.ease("start", 0.3) * (1 - smooth(travel / 0.3))
        self._fill(now, (step - 1, left), (step, smooth((travel - 0.7) / 0.3)))
        self.status.write(f"n = {step - (travel < 0.8)}").show(now.ease("start", 0.3))

        states, arrival = list(self.sums[step - 1]), setting_off + 0.8 * _TRAVEL
        length = now.timeline.beats[now.timeline.indices[key]].length
        turn = turn_of(now.progress(key), len(states), arrival / length, 1)
        arrived = now.ease(key, arrival, 0.3)
        if (slid := now.ease(key, 0.3, _SLIDE) if step > 1 else 1) < 1:
            before, after = self.vectors[step - 2]
            product.before.set_values(*before, written=1 - smooth(2 * slid))
            product.after.set_values(*after).show(1)
            product.hand_on(slid).name_steps(step - 1, 1 - smooth(3 * slid))
            return {}
        before, after = self.vectors[step - 1]
        known = arrived * np.less_equal(self.states, states[turn] if states[turn + 1 :] else np.inf)
        renewed = now.ease(key, 0.3 + _SLIDE, 0.3) if step > 1 else 1
        product.before.set_values(*before, written=now.ease("start", 0.3))
        product.after.set_values(*after, written=known.reshape(product.after.shape)).show(renewed)
        product.hand_on(0).name_steps(step, renewed)
        return {states[turn]: arrived * now.in_turn([key])} if states else {}

    def _lapse(self, now: Moment) -> dict[int, float]:
        product, moves = self.product, self.moves[now.before]
        before, after = self.vectors[now.nearest - 1]
        product.before.set_values(*before)
        product.after.set_values(*after).show(1)
        product.hand_on(0).name_steps(now.step, 1)
        self.status.write(f"n = {now.step:,}").show(1)
        self.parcels.carry(moves, now.glide, moves.heaviest)
        last = self.moves[-1]
        self.streams.pour(last, last.heaviest).show(now.ease("outcome", 0.3))
        self._fill(now, (now.before, 1 - now.glide), (now.after, now.glide))
        return {}

    def _fill(self, now: Moment, *parts: tuple[int, float]) -> None:
        """Fill the nodes with a weighted sum of the distributions at these ticks."""
        if not self.gauged:
            parts = tuple((tick, round(weight)) for tick, weight in parts)
        if (wanted := now.reached("start") and parts) != self._filled:
            self._filled = wanted
            self.diagram.fill(sum(w * self.levels[tick] for tick, w in parts) if wanted else None)

    def _point(self, now: Moment, step: int, summed: dict[int, float]) -> None:
        """Light the arrows that are being talked about, and ring their entries."""
        story, product, matrix = self.story, self.product, self.product.matrix
        lit, strength, boxes = {}, 0.0, []
        if strength := now.in_turn(["entry"]):
            lit = {story.link: strength}
            boxes = self.cells(matrix, story.focus, int(story.chain.targets[story.link]))
        elif strength := now.in_turn(["row", "markov"]):
            boxes = self.cells(matrix, story.focus, None)
            # However the state is entered, the same arrows lead on.
            ways = self.ways_in[story.focus][:3].tolist() if now.reached("markov") else []
            turn, phase = divmod(min(now.progress("markov") / 0.9, 0.999) * len(ways), 1)
            entering = smooth(phase / 0.12) * (1 - smooth((phase - 0.4) / 0.12)) if ways else 0
            lit = dict.fromkeys(self.ways_out, strength * (1 - entering))
            if entering:
                lit[ways[int(turn)]] = max(entering, lit.get(ways[int(turn)], 0))
        for state, shown in summed.items():
            if shown:
                strength, boxes = shown, self.cells(matrix, None, state)
                if boxes:
                    place = self.states.index(state)
                    boxes += [product.before.cells(), product.entry_of_result(place)]
                held = story.first[step - 1].values[story.chain.sources[self.ways_in[state]]]
                lit = dict.fromkeys(self.ways_in[state][held > 0].tolist(), shown)
        self.diagram.highlight(lit, self.streams.legible(self.theme.accent))
        self.outline.enclose(*boxes).show(strength)


class EvolutionScene(StoryScene):
    scene = "evolution"

"""Rank on the move: a steady current along the links, a pool for teleports, and leaks."""

from typing import Self

import numpy as np

from markovcore.chain import Floats, Ints
from markovreel.scenes.layout.curves import NOTHING, circles
from markovreel.scenes.layout.plane import as_points, compass, overflow
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.ink import Dots, Label, Part, Shape
from markovreel.scenes.stories.timeline import smooth
from markovreel.scenes.style.colors import Color

_TRIP_SECONDS = 1.3
_GRAIN_SPACING, _MOST_GRAINS = 48, 420
_MOST_DROPS = 40
_DRIP, _SMALLEST_DRIP = 70, 9
_AIR = 7
_GOLDEN = (5**0.5 - 1) / 2


class Current(Dots):
    """Equal grains that cross the links in numbers in proportion to the flow."""

    def __init__(self, diagram: Diagram, ranks: Floats, times: Floats) -> None:
        """Row `k` of `ranks` holds from `times[k]`. Grains run out as its total falls below 1."""
        length = diagram.drawing.arrows.lengths.sum()
        count = int(np.clip(length / _GRAIN_SPACING, 12, _MOST_GRAINS))
        radius = float(
            np.clip(diagram.half_sizes[:, 1].max() / 8, 3, 8 if count < _MOST_GRAINS else 3.5)
        )
        super().__init__(diagram.cast.theme.accent, radius)
        self._diagram, self._times, self._grains = diagram, times, np.arange(count)
        # Neighbours are evenly spread along a link; in a crowd that would show as stripes.
        self._phases = self._grains ** (2 if count == _MOST_GRAINS else 1) * _GOLDEN % 1
        self.links: Ints = np.array([self._deal(row) for row in ranks])
        """For each row of `ranks`, each grain's link, or −1."""
        boxes = [ink.box for ink in diagram.inks() if isinstance(ink, Label) and ink.text]
        self._label_centres = np.array([box.centre for box in boxes]).reshape(-1, 2)
        sizes = np.array([(box.width, box.height) for box in boxes]).reshape(-1, 2)
        self._label_reach = sizes / 2 + radius + 3

    def _deal(self, ranks: Floats) -> Ints:
        """Share the grains among the states by rank, and each state's among its links."""
        chain, ends = self._diagram.cast.chain, np.cumsum(ranks)
        tickets = (self._grains + 0.5) / len(self._grains)
        states = np.minimum(ends.searchsorted(tickets), len(ranks) - 1)
        links = np.full(len(tickets), -1)
        for state in np.unique(states[(tickets <= ends[-1]) & ~chain.dead_ends[states]]).tolist():
            own, out = np.flatnonzero(states == state), chain.links_from(state)
            own = own[tickets[own] <= ends[-1]]
            within = 1 - (ends[state] - tickets[own]) / ranks[state]
            shares = np.cumsum(chain.probabilities[out.start : out.stop])
            links[own] = out.start + shares[:-1].searchsorted(within)
        return links

    def run(self, time: float, begin: float, end: float) -> Self:
        """The grains that set off between `begin` and `end`, where they are at `time`."""
        if not begin < time < end + _TRIP_SECONDS:
            return self.place(np.empty((0, 2)))
        diagram, chain = self._diagram, self._diagram.cast.chain
        gone = (time / _TRIP_SECONDS + self._phases) % 1
        left = time - gone * _TRIP_SECONDS
        links = self.links[np.maximum(self._times.searchsorted(left) - 1, 0), self._grains]
        moving = (links >= 0) & (left >= begin) & (left <= end)
        ends = np.stack([chain.sources[links[moving]], chain.targets[links[moving]]])
        spots = diagram.along(ends[0], ends[1], gone[moving])
        nodes = diagram.drawing.nodes[ends]
        outside = (nodes.gap(spots[:, 0] + 1j * spots[:, 1]) > 0).all(axis=0)
        near = np.abs(spots[:, None] - self._label_centres) < self._label_reach
        return self.place(spots[outside & ~(near[..., 0] & near[..., 1]).any(axis=1)])


class Drops(Part):
    """Discs that pass between the states and somewhere off the links. They go under the diagram."""

    def __init__(self, diagram: Diagram, color: Color, full: float) -> None:
        """An amount of `full` is as large as the largest node."""
        super().__init__()
        self._diagram = diagram
        self._unit = float(diagram.half_sizes[:, 1].max()) / full**0.5
        self.discs = self.put(Shape(color))

    def _largest(self, amounts: Floats) -> Ints:
        states = np.flatnonzero(amounts > 0)
        # Equal amounts are picked from all over the diagram.
        order = np.lexsort((states * _GOLDEN % 1, -amounts[states].round(12)))
        return states[order[:_MOST_DROPS]]

    def _radii(self, amounts: Floats) -> Floats:
        largest = float(self._diagram.half_sizes[:, 1].max() + 4)
        return np.asarray(np.clip(self._unit * np.sqrt(amounts), 4, largest))

    def _clearance(self, spots: np.ndarray) -> Floats:
        """How far these points are from the nodes, their names and, if few, the arrows."""
        drawing = self._diagram.drawing
        gaps = drawing.nodes[:300].gap(spots[..., None]).min(axis=-1)
        for tag in drawing.names.values():
            gaps = np.minimum(gaps, np.abs(spots - tag.at) - tag.text.width / 2 - _AIR)
        if 0 < len(drawing.arrows) <= 60:
            gaps = np.minimum(gaps, drawing.arrows.distance(spots[..., None]).min(axis=-1) + _AIR)
        return np.asarray(gaps)


class Pool(Drops):
    """What teleports gathers at a free spot, and is handed out from there."""

    def __init__(self, diagram: Diagram, full: float, pooled: float, name: str) -> None:
        """`name` is written on the full pool, if there is room."""
        theme = diagram.cast.theme
        super().__init__(diagram, theme.tint(theme.text, 0.3), full)
        radius = float(self._radii(np.array(pooled)))
        room = diagram.box.inset(radius)
        grid = np.linspace(room.left, room.right, 25) + 1j * np.linspace(
            room.bottom, room.top, 25
        ).reshape(-1, 1)
        spots = grid.ravel()
        free = self._clearance(spots)
        cost = 8 * np.maximum(radius + 14 - free, 0) + np.abs(spots - complex(*room.centre))
        best = int(cost.argmin())
        self.spot = as_points(spots[best])
        fits = theme.width_of(name, 30, True) / 2 + 12 < min(radius, free[best] - _AIR)
        self.label = self.put(Label(theme, name * bool(fits), bold=True).place(self.spot))

    def pour(self, pooled: Floats, handed: Floats, progress: float, named: bool) -> Self:
        """In the first half the pool fills, and in the second it empties."""
        self.label.show(named * smooth((0.17 - abs(progress - 0.5)) / 0.06))
        if not 0 < progress < 1:
            self.discs.draw(NOTHING)
            return self
        filling = progress < 0.5
        amounts = pooled if filling else handed
        inward = smooth(min(progress, 1 - progress) / 0.42)
        states = self._largest(amounts)
        homes = self._diagram.centres[states]
        radii = self._radii(amounts[states]) * min(1, 6 * inward)
        level = self._radii(np.array([amounts.sum()])) * smooth((inward - 0.45) / 0.55) ** 0.5
        centres = np.vstack([homes + inward * (self.spot - homes), self.spot])
        self.discs.draw(circles(centres, np.append(radii, level * bool(len(states)))))
        return self


class Leak(Drops):
    """Rank that drifts away from its state and is gone."""

    def __init__(self, diagram: Diagram, full: float, lost: Floats) -> None:
        theme = diagram.cast.theme
        super().__init__(diagram, theme.bad, full)
        self._states = self._largest(lost)
        nodes = diagram.drawing.nodes[self._states][:, None]
        ends = nodes.rim(compass(16), _DRIP)
        halfway = (ends + nodes.centres) / 2
        room = np.minimum(self._clearance(ends), self._clearance(halfway) + _DRIP / 2)
        best = (room - 3 * overflow(ends, diagram.box.inset(10))).argmax(axis=1)
        box = diagram.box
        self._ends = as_points(ends[np.arange(len(best)), best]).clip(
            (box.left, box.bottom), (box.right, box.top)
        )

    def drip(self, lost: Floats, progress: float) -> Self:
        if not 0 < progress < 1:
            self.discs.draw(NOTHING)
            return self
        homes, amounts = self._diagram.centres[self._states], lost[self._states]
        radii = (
            np.maximum(0.7 * self._radii(amounts), _SMALLEST_DRIP)
            * (amounts > 0)
            * min(1, 6 * progress)
        )
        self.discs.draw(circles(homes + progress * (self._ends - homes), radii * (1 - progress**3)))
        return self

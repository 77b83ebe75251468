"""One attempt at a textbook figure: a given arrangement at given sizes, with every detail."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from markovcore.chain import Floats
from markovreel.scenes.layout.diagram import labels, routing
from markovreel.scenes.layout.diagram.appraisal import mingling
from markovreel.scenes.layout.diagram.arcs import Arcs
from markovreel.scenes.layout.diagram.candidates import Candidate
from markovreel.scenes.layout.diagram.drawing import Drawing, Tag, half_size
from markovreel.scenes.layout.diagram.nodes import Nodes
from markovreel.scenes.layout.diagram.sizes import Sizes
from markovreel.scenes.layout.plane import Spots, compass, corners, extent, middle, overflow

_EDGE = 6
_TANGLED = 2.0
_BETWEEN_CLASSES = 44
"""Room for a region round each."""
_LONGEST_SIDE = 620
"""Neighbours any further apart would look lost."""


@dataclass(frozen=True, eq=False)
class Figure:
    drawing: Drawing
    faults: int
    """How many things overlap or stick out."""
    blemish: float
    """How awkward the rest is, in units of one crossing."""


def spread(candidate: Candidate, sizes: Sizes, margins: complex | None = None) -> Nodes:
    """The nodes, as far apart as the box allows."""
    halves = sizes.halves
    largest = complex(halves.real.max(), halves.imag.max())
    if margins is None:
        margins = largest + (sizes.brief.clearance + _EDGE) * (1 + 1j)
    longest = (_LONGEST_SIDE + 2 * (largest.real - largest.imag)) / candidate.unit
    return Nodes(candidate.fitted(sizes.brief.box, margins, longest), halves)


def cramped(nodes: Nodes, sizes: Sizes) -> bool:
    """Whether nodes are too close for an arrow to run between them, or to be told apart."""
    gaps, (low, high) = nodes.gaps_between(), sizes.brief.skeleton.pairs
    too_close = gaps.min() < sizes.shortest_arrow / 2 + sizes.brief.clearance
    return bool(too_close or gaps[low, high].min(initial=np.inf) < sizes.shortest_arrow)


class Attempt:
    def __init__(
        self, candidate: Candidate, sizes: Sizes, style: routing.RoadStyle, *, labelled: bool
    ) -> None:
        self._candidate, self._sizes, self._style = candidate, sizes, style
        self._labelled = labelled
        self._brief = brief = sizes.brief
        self._is_loop = brief.chain.sources == brief.chain.targets
        self._looped = brief.chain.sources[self._is_loop]
        self._lane_offset = max(0.42 * sizes.head, 0.14 * sizes.radius)
        self._nodes = spread(candidate, sizes)

    def figure(self) -> Figure | None:
        """None if the nodes are too large for the room that is left to them."""
        for _ in range(2):
            before = self._nodes.centres
            self._route()
            self._fit()
            if cramped(self._nodes, self._sizes):
                return None
            if np.abs(self._nodes.centres - before).max() < self._sizes.radius / 2:
                break
        return self._finish()

    @cached_property
    def _label_halves(self) -> Spots:
        return np.array([half_size(label) for label in self._sizes.labels], complex)

    @cached_property
    def _name_halves(self) -> Spots:
        return np.array([half_size(name) for name in self._sizes.names])

    def _route(self) -> None:
        """Decide how each road bends, and on which side each loop and outside name goes."""
        brief, sizes, nodes, skeleton = self._brief, self._sizes, self._nodes, self._brief.skeleton
        lens = (skeleton.lanes - 1) * (self._lane_offset + 24 * self._style.bow)
        air = 0.75 * sizes.label_size + brief.clearance + lens
        self._dodges = routing.bends(skeleton, nodes, brief.box, air, untangle=True)
        bulges = self._style.bulge * routing.outsides(skeleton, nodes)
        self._sweeps = np.where(self._dodges, self._dodges, bulges)
        lanes, looped = self._lanes(), self._looped
        self._name_sides = sides = routing.open_sides(
            nodes, lanes, skeleton.sources, skeleton.targets
        )
        self._loop_sides = sides[looped]
        if len(looped):
            reaches = np.full(len(looped), sizes.loop * (1 + 1j))
            if self._labelled:
                reaches = reaches + self._label_halves[self._is_loop] * 0.5
            self._loop_sides = routing.free_directions(
                nodes, looped, sides[looped], reaches, lanes, brief.box
            )
        if brief.names_outside and extent(nodes.centres).imag < 1:
            # Between two nodes of a line, a name could belong to either.
            self._name_sides = np.full(len(nodes), -1j)
            self._name_sides[looped[self._loop_sides.imag < -0.5]] = 1j
        elif brief.names_outside:
            reaches = self._name_halves + (labels.AIR + brief.clearance) * (1 + 1j)
            self._name_sides = routing.free_directions(
                nodes, np.arange(len(nodes)), sides, reaches, self._arrows(), brief.box
            )

    def _lanes(self) -> Arcs:
        skeleton = self._brief.skeleton
        return routing.lanes(
            skeleton, self._nodes, self._sweeps, self._lane_offset, self._style.bow
        )

    def _arrows(self) -> Arcs:
        """By link, and not yet trimmed."""
        loops = routing.loops(self._nodes[self._looped], self._loop_sides, self._sizes.loop)
        return Arcs.merged(self._is_loop, loops, self._lanes())

    def _fit(self) -> None:
        """Scale and centre the nodes, so that everything that hangs on them just fits the box."""
        box = self._brief.box.inset(_EDGE)
        for _ in range(4):
            ink, centres = self._ink(), self._nodes.centres
            fringe = (extent(ink) - extent(centres)) / 2
            nodes = spread(self._candidate, self._sizes, fringe + _EDGE * (1 + 1j))
            self._nodes = Nodes(nodes.centres + middle(centres) - middle(ink), nodes.halves)
            if abs(extent(nodes.centres) - extent(centres)) < 2:
                break
        # Bent arrows can be too tall for the box even when the nodes are all on one line.
        for _ in range(4):
            size = extent(ink := self._ink())
            excess = max(size.real / box.width, size.imag / box.height)
            centres = (self._nodes.centres - middle(ink)) / (excess**1.5 if excess > 1.005 else 1)
            self._nodes = Nodes(centres + complex(*box.centre), self._nodes.halves)
            if excess <= 1.005:
                break

    def _ink(self) -> Spots:
        """Points that span the figure, with each label in its favourite place."""
        nodes, arrows, clearance = self._nodes, self._arrows(), self._brief.clearance
        parts = [corners(nodes.centres, nodes.halves + clearance * (1 + 1j)), arrows.sample(17)]
        if self._labelled:
            ways = 1j * arrows.heading(0.5) * labels.outer_sides(arrows, nodes.centres.mean())
            halves = self._label_halves
            parts.append(corners(labels.beside(arrows.at(0.5), ways, halves), halves))
        if self._brief.names_outside:
            ways, halves = self._name_sides, self._name_halves
            parts.append(corners(labels.beside(nodes.rim(ways, clearance), ways, halves), halves))
        ink = np.concatenate([part.ravel() for part in parts])
        # A line of states stays halfway up if it can, so that neighbouring diagrams are level.
        balanced = np.append(ink, ink.conj() + 2j * nodes.centres[0].imag)
        on_a_line = len(nodes) > 1 and extent(nodes.centres).imag < 1
        fits = extent(balanced).imag < self._brief.box.height - 2 * _EDGE
        return balanced if on_a_line and fits else ink

    def _finish(self) -> Figure:
        brief, sizes, nodes, chain = self._brief, self._sizes, self._nodes, self._brief.chain
        arrows = nodes.trim(self._arrows(), chain.sources, chain.targets)
        spots, costs = self._place_labels(arrows)
        count = len(arrows) * self._labelled
        name_spots = spots[count:] if brief.names_outside else nodes.centres
        widths, heads = np.full(len(arrows), sizes.line), np.full(len(arrows), sizes.head)
        if not self._labelled:
            widths = sizes.line * (0.35 + 1.3 * np.sqrt(chain.probabilities))
            heads = sizes.head * (0.85 + 0.4 * chain.probabilities)
        heads[self._is_loop] = np.minimum(heads[self._is_loop], 0.85 * sizes.loop)
        tangle = self._tangle(arrows)
        drawing = Drawing(
            nodes,
            brief.links,
            arrows,
            widths,
            heads,
            dict(enumerate(map(Tag, sizes.names, name_spots.tolist()))),
            dict(enumerate(map(Tag, sizes.labels, spots[:count].tolist()))) if count else {},
            color_coded=tangle > _TANGLED and len(nodes) <= len(brief.cast.theme.palette),
        )
        unplaced = np.isinf(costs)
        faults = int(unplaced.sum()) + self._collisions(arrows)
        blemish = 0.7 * costs[~unplaced].sum() + tangle + self._mingling(arrows, spots[:count])
        return Figure(drawing, faults, blemish)

    def _mingling(self, arrows: Arcs, label_spots: Spots) -> float:
        """Counting, as part of a class, the arrows within it and their probabilities."""
        chain, skeleton = self._brief.chain, self._brief.skeleton
        internal = skeleton.classes[chain.sources] == skeleton.classes[chain.targets]
        hung = arrows.sample(9)
        if len(label_spots):
            hung = np.hstack([hung, corners(label_spots, self._label_halves).T])
        rims = self._nodes[:, None].rim(compass(12))
        states = np.append(
            np.repeat(np.arange(len(rims)), rims.shape[1]),
            np.repeat(chain.sources[internal], hung.shape[1]),
        )
        return mingling(skeleton, np.append(rims, hung[internal]), states, _BETWEEN_CLASSES)

    def _place_labels(self, arrows: Arcs) -> tuple[Spots, Floats]:
        """Probabilities, and then names that stand outside."""
        brief, nodes, wanted = self._brief, self._nodes, []
        if self._labelled and len(arrows):
            wanted.append(labels.along_arrows(arrows, self._label_halves, nodes.centres.mean()))
        if brief.names_outside:
            halves, sides = self._name_halves, self._name_sides
            wanted.append(labels.round_nodes(nodes, halves, sides, brief.clearance))
        if not wanted:
            return np.zeros(0, complex), np.zeros(0)
        choices = sum(wanted[1:], wanted[0])
        costs = labels.hindered(choices, nodes, brief.box, brief.clearance)
        return labels.settle(
            choices, costs + labels.among_arrows(choices, arrows, self._sizes.head)
        )

    def _collisions(self, arrows: Arcs) -> int:
        """Arrows that touch a foreign node or leave the box, and loops that touch other arrows."""
        brief, chain, links = self._brief, self._brief.chain, self._brief.links
        points = arrows.sample(48)
        gaps = self._nodes.gap(points[..., None]).min(axis=1)
        gaps[links, chain.sources] = gaps[links, chain.targets] = np.inf
        near_loops = arrows.distance(points[self._is_loop, ::3, None]).min(axis=1)
        near_loops[np.arange(len(near_loops)), links[self._is_loop]] = np.inf
        ink = np.append(points, corners(self._nodes.centres, self._nodes.halves))
        return int(
            (gaps < 6 + brief.clearance).sum()
            + (near_loops < 7).sum()
            + overflow(ink, brief.box.inset(2)).any()
        )

    def _tangle(self, arrows: Arcs) -> float:
        """The cost of bends, of arrows that cross or run together, and of heads that overlap."""
        pair, lanes = self._brief.skeleton.pair_of, arrows[~self._is_loop]
        strangers = pair[:, None] != pair
        nearness = np.maximum(1 - lanes.distance(lanes.sample(32)[..., None]) / 16, 0).sum(axis=1)
        together = (nearness * strangers * lanes.lengths[:, None]).sum() / (32 * 16 * 2)
        heads = np.abs(lanes.ends[:, None] - lanes.ends) < 0.7 * self._sizes.head
        return float(
            0.5 * np.abs(self._dodges).sum() + 0.4 * together + (heads & strangers).sum() / 4
        )

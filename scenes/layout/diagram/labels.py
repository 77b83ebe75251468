"""Finds each label a place where it touches nothing and plainly belongs to its arrow or node."""

from dataclasses import dataclass

import numpy as np

from markovcore.chain import Bools, Floats, Ints
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.diagram.arcs import Arcs
from markovreel.scenes.layout.diagram.nodes import Nodes
from markovreel.scenes.layout.plane import Spots, gap_to_rectangles, overflow, support

AIR = 7.0
"""Between a label and what it names."""
_TOUCHING = 3.5
_BETWEEN_LABELS = 11 + 4j
_DESCENT = 0.15
"""How far the tails of letters hang below a label, as a share of its half height."""
_FORBIDDEN = 100.0
_FRACTIONS = 0.5 + np.array([0, *(side * k for k in range(1, 10) for side in (-1, 1))]) * 0.042
_TURNS = np.exp(2j * np.pi * np.arange(4 * len(_FRACTIONS)) / (4 * len(_FRACTIONS)))


@dataclass(frozen=True, eq=False)
class Choices:
    """For each label, a row of places that it could go."""

    spots: Spots
    costs: Floats
    halves: Spots
    arrows: Ints
    """The arrow that each label belongs to, or -1."""
    on_line: Bools
    """Which places interrupt that arrow."""

    def __add__(self, other: "Choices") -> "Choices":
        return Choices(
            *map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True))
        )


def beside(spots: Spots, directions: Spots, halves: Spots) -> Spots:
    """The centres of rectangles that stand just off these spots, in these directions."""
    return np.asarray(spots + directions * (support(directions, halves) + AIR))


def outer_sides(arrows: Arcs, centre: complex) -> Floats:
    """1 for an arrow's left and -1 for its right: where it bulges, or else away from `centre`."""
    left = 1j * arrows.heading(0.5)
    outward = ((arrows.at(0.5) - centre + 2j + 1) * left.conj()).real
    return np.where(np.where(np.abs(arrows.sweeps) > 0.02, -arrows.sweeps, outward) > 0, 1.0, -1.0)


def along_arrows(arrows: Arcs, halves: Spots, centre: complex) -> Choices:
    """Best on the outer side, halfway along; next on the inner side; or else on the line."""
    points, left = arrows[:, None].at(_FRACTIONS), 1j * arrows[:, None].heading(_FRACTIONS)
    outer = left * outer_sides(arrows, centre)[:, None]
    # Astride the line, but off centre, a label clears the other lane of a narrow road.
    astride = points + outer * (support(outer, halves[:, None]) - AIR)
    spots = [beside(points, side, halves[:, None]) for side in (outer, -outer)] + [points, astride]
    turns = np.abs(arrows.sweeps)[:, None]
    off_centre = np.abs(_FRACTIONS - 0.5) + 0.02 * (_FRACTIONS > 0.5) + 0 * turns
    stub = arrows.lengths[:, None] * _FRACTIONS < 2 * np.abs(halves)[:, None]
    costs = [
        off_centre,
        off_centre + 0.12 + 0.2 * turns + _FORBIDDEN * (turns > np.pi),
        *(off_centre + cost + _FORBIDDEN * ((turns > np.pi) | stub) for cost in (0.75, 1.0)),
    ]
    on_line = np.tile(np.repeat([False, False, True, True], len(_FRACTIONS)), (len(arrows), 1))
    return Choices(np.hstack(spots), np.hstack(costs), halves, np.arange(len(arrows)), on_line)


def round_nodes(nodes: Nodes, halves: Spots, wishes: Spots, clearance: float) -> Choices:
    ways = wishes[:, None] * _TURNS
    spots = beside(nodes[:, None].rim(ways, clearance), ways, halves[:, None])
    costs = 0.4 * np.abs(ways - wishes[:, None])
    return Choices(spots, costs, halves, np.full(len(nodes), -1), np.zeros(ways.shape, bool))


def hindered(choices: Choices, nodes: Nodes, box: Box, clearance: float) -> Floats:
    """The costs, with the places ruled out that touch a node or leave the box."""
    spots, halves = choices.spots, choices.halves[:, None]
    gaps = nodes.gap(spots[..., None], halves[..., None]).min(axis=-1) - clearance
    inked = halves + (1 + 1j) + _DESCENT * 1j * halves.imag
    blocked = (gaps < _TOUCHING) | (overflow(spots, box, inked) > 0)
    return np.asarray(choices.costs + _FORBIDDEN * blocked + 0.3 * np.maximum(1 - gaps / 14, 0))


def among_arrows(choices: Choices, arrows: Arcs, head: float) -> Floats:
    """The further cost of touching an arrow, or of being so near one as to seem its label."""
    if not len(arrows):
        return np.zeros(choices.costs.shape)
    spots, halves = choices.spots[..., None], choices.halves[:, None, None]
    gaps = arrows.gap(spots, halves)
    own = choices.arrows[:, None, None] == np.arange(len(arrows))
    foreign = np.where(own, np.inf, gaps).min(axis=-1)
    on_own = (own & (gaps < _TOUCHING)).any(axis=-1) & ~choices.on_line
    heads = gap_to_rectangles(arrows.at(arrows.necks(0.7 * head)) - spots, halves).min(axis=-1)
    touching = (foreign < _TOUCHING) | on_own | (heads < 0.45 * head + 1)
    doubt = np.maximum(1 - foreign / (4 * AIR), 0) ** 2 * np.where(choices.on_line, 0.5, 3)
    return np.asarray(_FORBIDDEN * touching + doubt)


def settle(choices: Choices, costs: Floats) -> tuple[Spots, Floats]:
    """Each label's place, and what that costs: infinity if no free place was found."""
    spots, labels = choices.spots, np.arange(len(costs))
    reach = choices.halves[:, None] + choices.halves + _BETWEEN_LABELS
    picks = costs.argmin(axis=1)
    # A label that has to give way often grows stubborn, which breaks deadlocks.
    grudges = np.zeros(costs.shape)

    def clashes(label: int) -> Ints:
        offsets, limit = spots[label, :, None] - spots[labels, picks], reach[label]
        hits = (np.abs(offsets.real) < limit.real) & (np.abs(offsets.imag) < limit.imag)
        hits[:, label] = False
        return np.asarray(hits.sum(axis=1))

    def clashing() -> Bools:
        offsets = spots[labels, picks][:, None] - spots[labels, picks]
        hits = (np.abs(offsets.real) < reach.real) & (np.abs(offsets.imag) < reach.imag)
        return np.asarray(hits.sum(axis=1) > 1)

    for _ in range(20):
        if not (troubled := clashing()).any():
            break
        for label in np.flatnonzero(troubled).tolist():
            counts = clashes(label)
            grudges[label, picks[label]] += counts[picks[label]] > 0
            picks[label] = (costs[label] + counts * (2 + grudges[label])).argmin()
    paid = costs[labels, picks]
    return spots[labels, picks], np.where(clashing() | (paid >= _FORBIDDEN), np.inf, paid)

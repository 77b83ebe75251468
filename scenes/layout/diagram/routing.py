"""How arrows get round nodes and each other, and which way loops point."""

from dataclasses import dataclass

import numpy as np

from markovcore.chain import Bools, Floats, Ints
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.diagram.arcs import Arcs
from markovreel.scenes.layout.diagram.nodes import Nodes
from markovreel.scenes.layout.diagram.skeleton import Skeleton
from markovreel.scenes.layout.plane import Spots, compass, middle, overflow, support, unit

_SWEEPS = np.array([0, *(side * k for k in (0.3, 0.6, 0.95, 1.4, 1.9, 2.5) for side in (-1, 1))])
_SAMPLES = 28
_ALONGSIDE = 24
"""Arrows closer than this many pixels are hard to tell apart."""
_LOOP_OUT = 0.66
"""How far a loop's centre is outside the rim, in loop radii."""


@dataclass(frozen=True)
class RoadStyle:
    bow: float
    """The sweep by which the two lanes of a two-way road part."""
    bulge: float = 0.0
    """The sweep by which roads on the outside make room for those within."""
    handicap: float = 0.0


def road_styles(skeleton: Skeleton) -> list[RoadStyle]:
    """Those worth trying, from the roomiest to the one that packs most in."""
    bows = (0.95, 0.6) if skeleton.is_path else (0.6, 0.1)
    styles = [RoadStyle(bows[0])]
    if (skeleton.lanes == 2).any():
        styles.append(RoadStyle(bows[1], handicap=0.5))
    if len(skeleton.lanes) >= 2 * skeleton.size:
        packed = skeleton.is_two_way and len(skeleton.lanes) > skeleton.size**2 / 3
        styles.append(RoadStyle(bows[1], bulge=0.95, handicap=-2.0 if packed else 0.7))
    return styles


def outsides(skeleton: Skeleton, nodes: Nodes) -> Floats:
    """For each road, 1 if every other node is on its left, -1 if on its right, and otherwise 0."""
    starts, ends = nodes.centres[skeleton.pairs][..., None]
    left = ((nodes.centres - starts) * unit(ends - starts).conj()).imag
    others = len(nodes) - 2
    return np.asarray(
        1.0 * ((left > 1).sum(axis=1) == others) - ((left < -1).sum(axis=1) == others)
    )


def bends(skeleton: Skeleton, nodes: Nodes, box: Box, air: Floats, *, untangle: bool) -> Floats:
    """The sweep of the road between each pair: straight, unless something is in the way.

    Each road keeps its `air` from other nodes. With `untangle`, roads also avoid each other.
    """
    low, high = skeleton.pairs
    sweeps = np.zeros(len(low))
    roads = Arcs.between(nodes.centres[low], nodes.centres[high], sweeps)
    if not len(low):
        return sweeps
    straight = roads.sample(_SAMPLES)
    trouble = _blockage(straight[:, None], skeleton.pairs, nodes, air)[:, 0] > 0
    if untangle:
        trouble |= _shadowed(roads, nodes.gap(straight[..., None]).min(axis=-1) > 0, straight)
    moved = np.flatnonzero(trouble)
    if not len(moved):
        return sweeps
    moved = moved[np.argsort(roads.lengths[moved], kind="stable")]
    options = Arcs.between(roads.starts[moved, None], roads.ends[moved, None], _SWEEPS)
    points = options.sample(_SAMPLES)
    costs = _blockage(points, skeleton.pairs[:, moved], nodes, air[moved])
    costs += 0.9 * np.abs(_SWEEPS) + overflow(points, box).max(axis=-1) / 70
    if untangle:
        in_open = nodes.gap(points[..., None]).min(axis=-1) > 0
        weights = in_open * (options.lengths / _SAMPLES / _ALONGSIDE)[..., None]
    else:
        # With no one to dodge, bend inwards: that leaves the outside of a ring clean.
        costs += 1e-3 * np.abs(options.at(0.5) - middle(nodes.centres))
        sweeps[moved] = _SWEEPS[costs.argmin(axis=1)]
        return sweeps
    settled = ~trouble
    for row in [*range(len(moved))] * 2:
        road = moved[row]
        settled[road] = False
        nearness = np.maximum(1 - roads[settled].distance(points[row, ..., None]) / _ALONGSIDE, 0)
        choice = (costs[row] + (nearness.sum(axis=-1) * weights[row]).sum(axis=-1)).argmin()
        sweeps[road], settled[road] = _SWEEPS[choice], True
        roads = roads.replaced(road, options[row, choice])
    return sweeps


def _blockage(points: Spots, pairs: Ints, nodes: Nodes, air: Floats) -> Floats:
    """For points by road, option and place along it: how badly other nodes are in the way."""
    gaps = nodes.gap(points[..., None]).min(axis=2)
    roads = np.arange(len(points))
    gaps[roads, :, pairs[0]] = gaps[roads, :, pairs[1]] = np.inf
    short = np.maximum(1 - gaps / air[:, None, None], 0)
    return np.asarray((3 * short + 10 * (short > 0.5)).sum(axis=-1))


def _shadowed(roads: Arcs, in_open: Bools, points: Spots) -> Bools:
    """Which roads run beside a shorter one for most of its way."""
    close = (roads.distance(points[..., None]) < _ALONGSIDE) & in_open[..., None]
    shares = close.sum(axis=1) / np.maximum(in_open.sum(axis=1), 1)[:, None]
    return np.asarray(((shares > 0.5) & (roads.lengths[:, None] < roads.lengths)).any(axis=0))


def lanes(
    skeleton: Skeleton, nodes: Nodes, sweeps: Floats, offset: Floats | float, bow: float
) -> Arcs:
    """An arc for each link between two states, from centre to centre.

    Where traffic is two-way, each lane moves `offset` to its left, and bows out by a further sweep.
    """
    sources, targets, pair = skeleton.sources, skeleton.targets, skeleton.pair_of
    starts, ends = nodes.centres[sources], nodes.centres[targets]
    road = Arcs.between(starts, ends, np.where(sources < targets, 1, -1) * sweeps[pair])
    shared = skeleton.lanes[pair] == 2
    aside = 1j * offset * shared
    bows = shared * bow * np.clip(300 / road.lengths, 0.55, 1) * np.where(sweeps[pair], 0.3, 1)
    return Arcs.between(
        starts + aside * road.heading(0), ends + aside * road.heading(1), road.sweeps - bows
    )


def loops(nodes: Nodes, directions: Spots, radius: Floats | float) -> Arcs:
    """Clockwise circles that begin and end inside their nodes."""
    centres = nodes.rim(directions) + directions * radius * _LOOP_OUT
    inward = -directions * radius
    return Arcs.between(
        centres + inward * np.exp(-0.05j), centres + inward * np.exp(0.05j), 0.1 - 2 * np.pi
    )


def open_sides(nodes: Nodes, arrows: Arcs, sources: Ints, targets: Ints) -> Spots:
    """For each node, the direction away from its arrows; or, if they balance, across them."""
    pulls = np.zeros(len(nodes), complex)
    np.add.at(pulls, sources, -arrows.heading(0))
    np.add.at(pulls, targets, arrows.heading(1))
    grain = np.zeros(len(nodes), complex)
    np.add.at(grain, sources, arrows.heading(0) ** 2)
    np.add.at(grain, targets, arrows.heading(1) ** 2)
    across = unit(np.sqrt(-grain))
    outward = (nodes.centres - nodes.centres.mean()).real + 1e3j
    across = np.where((across * outward.conj()).real < 0, -across, across)
    return unit(np.where(np.abs(pulls) > 0.2, pulls, across))


def free_directions(
    nodes: Nodes, states: Ints, wishes: Spots, reaches: Spots, arrows: Arcs, box: Box
) -> Spots:
    """For each of `states`, the side with most room for something of half-size `reaches`."""
    ways = np.column_stack([wishes, np.tile(compass(16), (len(states), 1))])
    reach = reaches[:, None]
    depth = np.minimum(support(ways, reach), np.maximum(reach.real, reach.imag))
    spots = nodes[states, None].rim(ways) + ways * depth
    radius = (reach.real + reach.imag) / 2
    gaps = nodes.gap(spots[..., None])
    gaps[np.arange(len(states)), :, states] = np.inf
    room = np.minimum(gaps.min(axis=-1), arrows.distance(spots[..., None]).min(-1, initial=1e9))
    costs = 12 * np.maximum(1.25 - room / radius, 0) ** 2 + 0.3 * np.abs(ways - wishes[:, None])
    costs += 0.4 * overflow(spots, box, reach) / radius - 0.03 * ways.imag
    costs += 0.15 * (np.abs(ways.real * ways.imag) > 0.01) * (np.arange(17) > 0)
    chosen = np.zeros(len(states), complex)
    for row in range(len(states)):
        best = costs[row].argmin()
        chosen[row] = ways[row, best]
        apart = np.abs(spots - spots[row, best]) / (radius + radius[row])
        costs += 12 * np.maximum(1 - apart, 0) ** 2
    return chosen

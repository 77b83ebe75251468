"""For a chain too full for a figure: probabilities become widths, and few states are named."""

import numpy as np
from scipy.spatial import KDTree

from markovcore.chain import Bools, Floats, Ints
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.diagram import labels, routing
from markovreel.scenes.layout.diagram.arcs import Arcs
from markovreel.scenes.layout.diagram.brief import Brief
from markovreel.scenes.layout.diagram.candidates import Candidate
from markovreel.scenes.layout.diagram.drawing import Drawing, Tag, half_size
from markovreel.scenes.layout.diagram.nodes import Nodes
from markovreel.scenes.layout.diagram.sizes import node_halves
from markovreel.scenes.layout.diagram.springs import spacing
from markovreel.scenes.layout.plane import Spots, as_points, overflow, unit
from markovreel.scenes.style.typeset import SMALLEST, Block

_LEADERS = 10
_MOST_NAMED = 60
_LARGEST_BLANK = 14.0
_LARGEST_COVERED = 11.0
_MOST_TWIN_LANES = 100
"""With more links than this, the two lanes of a road merge into one line with two heads."""
_LARGEST_RADIUS = 26.0
_NAMED_RADIUS = 19.0
_MOST_DODGES = 9000
"""Arrows bend round nodes only up to this many combinations of a road and a node."""


def overview(brief: Brief, candidate: Candidate) -> Drawing:
    nodes, inside = _nodes(brief, candidate)
    arrows = _arrows(brief, nodes)
    names = {state: Tag(name, nodes.centres[state]) for state, name in inside.items()}
    names |= _names_beside(brief, nodes, arrows, [s for s in _leaders(brief) if s not in inside])
    widths, heads, strengths = _weights(brief, candidate, nodes, arrows)
    return Drawing(nodes, brief.links, arrows, widths, heads, names, strengths=strengths)


def _leaders(brief: Brief) -> list[int]:
    """The states to name: as many as take up no more than a small share of the box."""
    ranked: list[int] = brief.cast.ranked[:_LEADERS].tolist()
    areas = np.cumsum([(_name(brief, state).width + 40) * 50 for state in ranked])
    return ranked[: max(1, int((areas < 0.16 * brief.box.width * brief.box.height).sum()))]


def _name(brief: Brief, state: int) -> Block:
    return brief.name(state, SMALLEST, ems=min(10, brief.box.width / 2.6 / SMALLEST))


def _nodes(brief: Brief, candidate: Candidate) -> tuple[Nodes, dict[int, Block]]:
    """Discs as large as their neighbours allow, and the names that go inside them."""
    box, count = brief.box, len(brief.chain)
    largest = min(_LARGEST_RADIUS * brief.node_scale, min(box.width, box.height) / 12)
    has_loops = (brief.chain.sources == brief.chain.targets).any()
    field = box.inset(0.9 * largest * has_loops + brief.clearance + 4)
    centres = candidate.fitted(field, complex(1.6 * largest, largest))
    nearest = np.minimum(spacing(centres), 1e4)
    if candidate.free_form:
        radii = np.full(count, 0.22 * np.median(nearest))
    elif candidate.parents is None:
        radii = 0.28 * np.minimum(nearest, np.quantile(nearest, 0.2))
    else:
        radii = 0.34 * nearest
    radii = np.minimum(radii, largest)
    if brief.names_outside:
        return _apart(Nodes(centres, radii * (1 + 1j)), field, candidate), {}

    if count <= _MOST_NAMED:
        names = [_name(brief, state) for state in range(count)]
        halves = node_halves(names, max(min(0.3 * nearest.min(), largest), _NAMED_RADIUS))
        if 4 * halves.real @ halves.imag < 0.2 * box.width * box.height:
            named = _apart(Nodes(centres, halves), field, candidate)
            if named.gaps_between().min() > 10 and _within(named, field.inset(-1)).all():
                return named, dict(enumerate(names))
    return _with_leaders_named(brief, candidate, Nodes(centres, radii * (1 + 1j)), field)


def _with_leaders_named(
    brief: Brief, candidate: Candidate, nodes: Nodes, field: Box
) -> tuple[Nodes, dict[int, Block]]:
    """Leaders grow to hold their names if they can. Others are named if they have the room."""
    leaders, least = _leaders(brief), _NAMED_RADIUS + 6 * candidate.free_form
    spacious = np.flatnonzero(nodes.radii >= _NAMED_RADIUS)[
        : _MOST_NAMED * (not candidate.free_form)
    ]
    names = {state: _name(brief, state) for state in [*leaders, *spacious.tolist()]}
    halves = np.minimum(nodes.radii, _LARGEST_BLANK * brief.node_scale) * (1 + 1j)
    wanted = halves.copy()
    for state, name in names.items():
        wanted[state] = node_halves([name], max(least, nodes.radii[state]))[0]
    nodes = Nodes(_apart(Nodes(nodes.centres, wanted), field, candidate).centres, halves)
    inside = {}
    for state, name in names.items():
        grown = Nodes(nodes.centres[state], wanted[state])
        gaps = np.delete(grown.gap(nodes.centres, nodes.flats + 0j) - nodes.radii, state)
        free = gaps.min(initial=np.inf) > (0 if candidate.free_form else 10)
        if free and _within(grown, brief.box.inset(2)) and (state in leaders or not grown.flats):
            halves[state], inside[state] = wanted[state], name
    return nodes, inside


def _within(nodes: Nodes, box: Box) -> Bools:
    return np.asarray(overflow(nodes.centres, box, nodes.halves) == 0)


def _apart(nodes: Nodes, box: Box, candidate: Candidate) -> Nodes:
    """Push overlapping nodes of a free-form arrangement away from each other."""
    if not candidate.free_form:
        return nodes
    centres, halves, usual = nodes.centres.copy(), nodes.halves, float(np.median(nodes.radii))
    large = np.flatnonzero(halves.real > usual * 1.01)
    room, centre = complex(box.width, box.height) / 2 - halves, complex(*box.centre)
    for _ in range(60):
        close = KDTree(as_points(centres)).query_pairs(3.2 * usual, output_type="ndarray").T
        one = np.append(close[0], np.repeat(large, len(nodes)))
        other = np.append(close[1], np.tile(np.arange(len(nodes)), len(large)))
        offsets = centres[other] - centres[one]
        across = np.maximum(np.abs(offsets.real) - nodes.flats[one] - nodes.flats[other], 0)
        offsets = np.copysign(across, offsets.real) + 1j * offsets.imag
        radii = nodes.radii[one], nodes.radii[other]
        depth = radii[0] + radii[1] + 1.1 * np.minimum(*radii) + 1 - np.abs(offsets)
        hit = (depth > 0) & (one != other)
        pushes = 0.7 * depth[hit] * unit(offsets[hit])
        # The smaller of two nodes gives more ground.
        yielding = (radii[0] ** 2 / (radii[0] ** 2 + radii[1] ** 2))[hit]
        np.add.at(centres, other[hit], pushes * yielding)
        np.add.at(centres, one[hit], -pushes * (1 - yielding))
        local = centres - centre
        centres = centre + local.real.clip(-room.real, room.real)
        centres += 1j * local.imag.clip(-room.imag, room.imag)
        if depth[hit].max(initial=0) < 0.2 * usual:
            break
    return Nodes(centres, halves)


def _arrows(brief: Brief, nodes: Nodes) -> Arcs:
    skeleton, roads = brief.skeleton, len(brief.skeleton.lanes)
    sources, targets = brief.chain.sources[brief.links], brief.chain.targets[brief.links]
    smaller = nodes.radii[skeleton.pairs].min(axis=0)
    offsets = np.minimum(0.3 * smaller, 5)[skeleton.pair_of] * (len(sources) <= _MOST_TWIN_LANES)
    sweeps = np.zeros(roads)
    if roads * len(nodes) <= _MOST_DODGES:
        sweeps = routing.bends(skeleton, nodes, brief.box, 0.5 * smaller + 2, untangle=False)
    lanes = routing.lanes(skeleton, nodes, sweeps, offsets, 0)
    stray = overflow(lanes.sample(17), brief.box.inset(4)).any(axis=1)
    sweeps[skeleton.pair_of[stray]] = 0
    lanes = routing.lanes(skeleton, nodes, sweeps, offsets, 0)
    looped = sources[sources == targets]
    sides = routing.open_sides(nodes, lanes, skeleton.sources, skeleton.targets)[looped]
    loops = routing.loops(nodes[looped], sides, 0.5 * nodes.radii[looped])
    return nodes.trim(Arcs.merged(sources == targets, loops, lanes), sources, targets)


def _names_beside(brief: Brief, nodes: Nodes, arrows: Arcs, states: list[int]) -> dict[int, Tag]:
    """Names for those of `states` that have a free place next to them."""
    if not states:
        return {}
    names = [_name(brief, state) for state in states]
    halves: Spots = np.array([half_size(name) for name in names])
    choices = labels.round_nodes(nodes[states], halves, np.full(len(states), 1j), 0)
    costs = labels.hindered(choices, nodes, brief.box, 0)
    # In a dense cloud a name has to cover something: let it be specks of no importance.
    spared = nodes.radii > _LARGEST_COVERED
    spared[brief.cast.ranked[: len(brief.cast.theme.palette)]] = True
    costs = np.minimum(costs, labels.hindered(choices, nodes[spared], brief.box, 0) + 3)
    if len(arrows) <= 400:
        costs += np.minimum(labels.among_arrows(choices, arrows, 0), 2)
    spots, paid = labels.settle(choices, costs)
    placed = zip(states, names, spots.tolist(), np.isfinite(paid), strict=True)
    return {state: Tag(name, spot) for state, name, spot, free in placed if free}


def _weights(
    brief: Brief, candidate: Candidate, nodes: Nodes, arrows: Arcs
) -> tuple[Floats, Floats, Floats]:
    """Each arrow's width, head and strength, in a few steps so that they can be batched."""
    chain, links = brief.chain, brief.links
    sources, targets = chain.sources[links], chain.targets[links]
    scale = np.clip(np.minimum(nodes.radii[sources], nodes.radii[targets]) / 9, 0.5, 2)
    scale = 2 ** np.rint(np.log2(scale))
    grade: Ints = np.digitize(chain.probabilities[links], [0.15, 0.45])
    widths = np.maximum(scale * np.array([0.6, 0.95, 1.4])[grade], 0.6)
    # The more of the box the arrows would cover, the fainter they are; the longest most of all.
    cover = arrows.lengths @ widths / (brief.box.width * brief.box.height)
    strength = float(np.clip(0.26 / np.sqrt(cover + 1e-9), 0.24, 1))
    long = arrows.lengths > 2 * np.median(arrows.lengths) if len(links) else np.zeros(0, bool)
    strengths = np.where(long & (strength < 0.8), 0.6, 1) * strength
    heads = 4 + 2.6 * widths + 2 * scale
    heads = heads * (nodes.radii[targets] >= 4) * (strengths > 0.25)
    if (parents := candidate.parents) is not None:
        branch = (parents[sources] == targets) | (parents[targets] == sources)
        # Twigs are so close together that at full strength they would merge into a wall.
        twig = np.minimum(nodes.radii[sources], nodes.radii[targets]) < 3
        strengths = np.where(branch, np.where(twig, 0.5, 1), np.where(long, 0.7, 1) * strengths)
        heads = np.where(branch & ~twig, 4 + 4 * scale, heads * (strengths > 0.25))
    return widths, np.minimum(heads, 0.6 * arrows.lengths), strengths

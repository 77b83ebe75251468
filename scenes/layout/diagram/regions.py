"""Blobs round groups of states."""

from collections.abc import Iterable

import numpy as np

from markovcore.chain import Chain
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import NOTHING, Curves, circles, join, polygons, rounded
from markovreel.scenes.layout.diagram.drawing import Drawing, half_size
from markovreel.scenes.layout.diagram.nodes import Nodes
from markovreel.scenes.layout.plane import as_points, compass

_DIRECTIONS = compass(120)[::-1]


def outline(nodes: Nodes, state: int, margin: float = 0) -> Curves:
    centre, half = nodes.centres[state], nodes.halves[state]
    radius = half.imag + margin
    if half.real == half.imag:
        return circles((centre.real, centre.imag), radius)
    box = Box.around((centre.real, centre.imag), 2 * (half.real + margin), 2 * radius)
    return rounded(box, radius)


def region(chain: Chain, drawing: Drawing, states: Iterable[int], margin: float) -> Curves:
    """A rounded hull; or, if that would take in another state, a band along the links."""
    member = np.zeros(len(chain), bool)
    member[list(states)] = True
    if not member.any():
        return NOTHING
    internal = member[chain.sources[drawing.links]] & member[chain.targets[drawing.links]]
    nodes, arrows = drawing.nodes, drawing.arrows[internal]
    tags = [tag for state, tag in drawing.names.items() if member[state]]
    tags += [
        drawing.probabilities[link]
        for link in drawing.links[internal].tolist()
        if link in drawing.probabilities
    ]
    # As pills, labels keep the hull's corners round.
    halves = np.array([half_size(tag.text) for tag in tags], complex)
    shapes = Nodes(
        np.append(nodes.centres[member], [tag.at for tag in tags]),
        np.append(nodes.halves[member], np.maximum(halves.real, halves.imag) + 1j * halves.imag),
    )
    rims = shapes[:, None].rim(_DIRECTIONS[:: 1 if len(shapes) < 100 else 10])
    points = np.append(rims, arrows.sample(33 if len(arrows) < 100 else 3))
    reach = as_points(_DIRECTIONS) @ as_points(points).T
    others = nodes[~member]
    beyond = (others[:, None].rim(-_DIRECTIONS) * _DIRECTIONS.conj()).real - reach.max(axis=1)
    if (beyond.max(axis=1) > 0).all():
        return polygons(as_points(points[reach.argmax(axis=1)] + margin * _DIRECTIONS))
    discs = (outline(nodes, state, margin) for state in np.flatnonzero(member).tolist())
    return join(*discs, arrows.ribbons(2 * min(margin, 2 * nodes.radii.min())))

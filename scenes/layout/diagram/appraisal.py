"""A quick opinion of an arrangement, before any arrow is routed. A crossing costs about 1."""

import numpy as np

from markovcore.chain import Ints
from markovcore.graph import members_by_label
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.diagram.seating import crossing, grazing
from markovreel.scenes.layout.diagram.skeleton import Skeleton
from markovreel.scenes.layout.diagram.springs import spacing
from markovreel.scenes.layout.plane import Spots, compass, extent, middle

_DIRECTIONS = compass(24)


def tangle(skeleton: Skeleton, spots: Spots, reach: float) -> float:
    """Crossings of straight links, and links that would have to bend round a node."""
    starts, ends = spots[skeleton.pairs]
    weights = 0.5 + 0.5 * skeleton.lanes
    crossings = weights @ crossing(starts[:, None], ends[:, None], starts, ends) @ weights / 2
    detours = weights @ grazing(starts, ends, spots[:, None], reach).sum(axis=0)
    # Bent arrows get in each other's way.
    return float(0.6 * crossings + 0.8 * detours + 0.15 * detours**2)


def awkwardness(skeleton: Skeleton, spots: Spots, box: Box) -> float:
    """Empty space, uneven links, a lack of symmetry, and classes that mingle."""
    size = extent(spots)
    filled = min(size.real / box.width + 0.25, 1) * min(size.imag / box.height + 0.25, 1)
    cost = 1.6 * (1 - filled)
    cost += mingling(skeleton, spots, np.arange(len(spots)), 0.7 * np.median(spacing(spots)))
    if len(skeleton.lanes):
        starts, ends = spots[skeleton.pairs]
        lengths = np.abs(ends - starts)
        cost += 2 * lengths.std() / lengths.mean() + _asymmetry(
            np.append(spots, (starts + ends) / 2)
        )
    return float(cost)


def _asymmetry(points: Spots) -> float:
    local = points - middle(points)
    unmatched = (
        np.abs(local[:, None] - image).min(axis=1) > 2 for image in (local.conj(), -local.conj())
    )
    return float(min(misses.mean() for misses in unmatched))


def mingling(skeleton: Skeleton, points: Spots, states: Ints, margin: float) -> float:
    """The cost of classes that no straight road this wide can part. Each point is of a state."""
    if skeleton.classes.max() in (0, skeleton.size - 1):
        return 0.0
    along = (points[:, None] * _DIRECTIONS.conj()).real
    members = members_by_label(skeleton.classes[states])
    near = np.array([along[group].min(axis=0) for group in members])
    far = np.array([along[group].max(axis=0) for group in members])
    return float(2 * np.triu((near[:, None] - far).max(axis=-1) < margin, 1).sum())

"""Moves states one at a time to wherever their links cross and graze least."""

import numpy as np

from markovcore.chain import Floats
from markovreel.scenes.layout.diagram.seating import crossing, grazing
from markovreel.scenes.layout.diagram.skeleton import Skeleton
from markovreel.scenes.layout.plane import Spots, extent, middle, stretched

_PASSES = 4


def polished(skeleton: Skeleton, spots: Spots, aspect: float, *, in_rows: bool = False) -> Spots:
    """The states on a fine lattice of this shape. With `in_rows`, each keeps to its row."""
    # In these units, each state has an area of 1 to itself.
    height = (skeleton.size / aspect) ** 0.5
    width, size = height * aspect, extent(spots)
    spots = stretched(spots - middle(spots), width / (size.real or 1), height / (size.imag or 1))
    across, up = (
        np.linspace(-0.5, 0.5, 2 * round(min(1.4 * s, s + 1)) + 1) * s for s in (width, height)
    )
    lattice = (across + 1j * up[:, None]).ravel()
    for _ in range(_PASSES):
        before = spots.copy()
        for state in np.argsort(-skeleton.degrees, kind="stable").tolist():
            places = across + 1j * spots[state].imag if in_rows else lattice
            spots[state] = places[_costs(skeleton, spots, state, places[:, None]).argmin()]
        if np.array_equal(before, spots):
            break
    return spots


def _costs(skeleton: Skeleton, spots: Spots, state: int, places: Spots) -> Floats:
    own = (skeleton.pairs == state).any(axis=0)
    weights = 0.5 + 0.5 * skeleton.lanes
    neighbours = spots[skeleton.pairs[:, own].sum(axis=0) - state]
    starts, ends = spots[skeleton.pairs[:, ~own]]
    others, lines = np.delete(spots, state), (places[..., None], neighbours[:, None])
    costs = 0.7 * crossing(*lines, starts, ends) @ weights[~own] @ weights[own]
    costs += 1.3 * grazing(*lines, others, 0.45).sum(axis=-1) @ weights[own]
    costs += 1.3 * grazing(starts, ends, places, 0.45) @ weights[~own]
    distances = np.abs(places - others)
    costs += (16 * np.maximum(1.1 - distances, 0) ** 2 + 1e3 * (distances < 0.6)).sum(axis=1)
    return np.asarray(costs + 0.2 * (np.abs(places - neighbours) ** 1.5).sum(axis=1))

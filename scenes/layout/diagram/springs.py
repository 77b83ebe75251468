"""Free-form arrangements, in which links act as springs."""

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.spatial import KDTree

from markovcore.chain import Floats
from markovreel.scenes.layout.diagram.skeleton import Skeleton
from markovreel.scenes.layout.plane import Spots, as_points, extent, middle, stretched, unit

_CHILD = Path(__file__).with_name("graphviz_child.py")
_BETWEEN_CLASSES = 1.4
_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


def springs(jobs: Sequence[tuple[Skeleton, int]]) -> list[Spots]:
    """Graphviz's arrangement of each skeleton from each seed, lying on its long side."""
    if not jobs:
        return []
    request = json.dumps([(skeleton.size, _edges(skeleton), seed) for skeleton, seed in jobs])
    child = subprocess.run(
        [sys.executable, "-P", str(_CHILD)], input=request, capture_output=True, text=True
    )
    if child.returncode:
        raise RuntimeError(f"Graphviz could not lay out the diagram:\n{child.stderr}")
    return [
        _levelled(np.array(points) @ (1, 1j), skeleton)
        for points, (skeleton, _) in zip(json.loads(child.stdout), jobs, strict=True)
    ]


def _edges(skeleton: Skeleton) -> list[tuple[int, int, float]]:
    classes = skeleton.classes.tolist()
    return [
        (a, b, 1.0 if classes[a] == classes[b] else _BETWEEN_CLASSES)
        for a, b in skeleton.pairs.T.tolist()
    ]


def _levelled(spots: Spots, skeleton: Skeleton) -> Spots:
    """Turned so that a lattice's links are level, and the first state is at the top left."""
    spots = spots - spots.mean()
    low, high = skeleton.pairs
    grain = (unit(spots[high] - spots[low]) ** 4).sum() / max(len(low), 1)
    angle = np.angle(grain) / 4 if abs(grain) > 0.7 else np.angle((spots**2).sum()) / 2
    spots = spots * np.exp(-1j * angle)
    return stretched(spots, -1 if spots[0].real > 0 else 1, -1 if spots[0].imag < 0 else 1)


def round_pins(skeleton: Skeleton, start: Spots, pins: Mapping[int, complex]) -> Spots:
    """Let the states that are not pinned settle, from `start`, among those that are."""
    size = abs(extent(start)) or 1
    found = nx.spring_layout(
        skeleton.graph,
        k=0.6 / skeleton.size**0.5,
        pos=dict(enumerate(as_points(start / size))),
        fixed=list(pins),
        seed=0,
    )
    return np.asarray(np.array([found[state] for state in range(skeleton.size)]) @ (1, 1j) * size)


def spacing(spots: Spots) -> Floats:
    """From each point to the nearest other."""
    points = as_points(spots)
    return np.asarray(KDTree(points).query(points, k=2)[0][:, 1])


def evened(spots: Spots, aspect: float = 1.0) -> Spots:
    """Spread a knot with stragglers over a rounded field, with points about one unit apart."""
    nearest, count = spacing(spots), len(spots)
    if nearest.min() > 0.8 * np.median(nearest) > 0:
        return np.asarray(spots / np.median(nearest))
    spots = spots - complex(np.median(spots.real), np.median(spots.imag))
    spots = stretched(spots, 1 / (spots.real.std() or 1), 1 / (spots.imag.std() or 1))
    ranks = np.argsort(np.argsort(np.abs(spots)))
    # The nudge parts states that the springs left on one spot.
    nudges = 1e-3 * np.exp(1j * _GOLDEN_ANGLE * ranks)
    spots = _field(unit(spots + nudges) * np.sqrt((ranks + 0.5) / count), aspect)
    seeds = np.arange(count * (30 if count < 300 else 10))
    ground = _field(np.sqrt(seeds / len(seeds)) * np.exp(1j * _GOLDEN_ANGLE * seeds), aspect)
    for _ in range(12):
        # Lloyd's relaxation: each point moves to the middle of the ground nearest to it.
        owners = KDTree(as_points(spots)).query(as_points(ground))[1]
        totals = spots.copy()
        np.add.at(totals, owners, ground)
        spots = totals / (1 + np.bincount(owners, minlength=count))
    return np.asarray((spots - middle(spots)) / np.median(spacing(spots)))


def _field(disc: Spots, aspect: float) -> Spots:
    """The unit disc, pushed out into a rectangle with very round corners."""
    way = unit(disc)
    return stretched(disc / np.cbrt(np.abs(way.real) ** 3 + np.abs(way.imag) ** 3), aspect, 1)

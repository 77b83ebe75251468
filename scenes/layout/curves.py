"""Outlines as cubic Béziers: arrays of shape (curves, 4, 2) in design pixels.

A curve that does not begin where the last one ended starts a new piece, as in Manim. A straight
line has its handles on its ends, which lets the painter take a faster route. The builders take
arrays, so that many like things make one shape.
"""

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box

Curves = Floats

NOTHING: Curves = np.empty((0, 4, 2))

_HANDLE = 4 / 3 * np.tan(np.pi / 8)
_QUARTERS = np.array([1, 1 + _HANDLE * 1j, _HANDLE + 1j, 1j]) * 1j ** np.arange(4)[:, None]
_CIRCLE = np.stack([_QUARTERS.real, _QUARTERS.imag], axis=-1)
_AS_CURVE = np.array([0, 0, 1, 1])


def join(*parts: Curves) -> Curves:
    return np.concatenate([NOTHING, *parts])


def segments(starts: ArrayLike, ends: ArrayLike) -> Curves:
    """Separate straight lines; either argument may be one point or many."""
    a, b = np.broadcast_arrays(np.asarray(starts, float), np.asarray(ends, float))
    return np.stack([a, a, b, b], axis=-2).reshape(-1, 4, 2)


def polyline(points: ArrayLike) -> Curves:
    corners = np.asarray(points, float)
    return np.asarray(corners[np.arange(len(corners) - 1)[:, None] + _AS_CURVE].reshape(-1, 4, 2))


def polygons(corners: ArrayLike) -> Curves:
    """One closed polygon, shape (corners, 2), or many, shape (polygons, corners, 2)."""
    points = np.asarray(corners, float)
    count = points.shape[-2]
    return points[..., (np.arange(count)[:, None] + _AS_CURVE) % count, :].reshape(-1, 4, 2)


def rectangles(left: ArrayLike, bottom: ArrayLike, right: ArrayLike, top: ArrayLike) -> Curves:
    corners = np.empty((*np.broadcast(left, bottom, right, top).shape, 8))
    for place, value in enumerate((left, bottom, right, bottom, right, top, left, top)):
        corners[..., place] = value
    return polygons(corners.reshape(-1, 4, 2))


def circles(centres: ArrayLike, radii: ArrayLike) -> Curves:
    at = np.asarray(centres, float).reshape(-1, 1, 1, 2)
    return np.asarray(at + np.reshape(radii, (-1, 1, 1, 1)) * _CIRCLE).reshape(-1, 4, 2)


def rounded(box: Box, radius: float) -> Curves:
    """A rectangle with round corners; a pill if `radius` is large."""
    radius = min(radius, box.width / 2, box.height / 2)
    inner = box.inset(radius)
    pivots = np.array([inner.point(*corner) for corner in ((1, 1), (0, 1), (0, 0), (1, 0))])
    bends = pivots[:, None] + radius * _CIRCLE
    sides = segments(bends[:, 3], np.roll(bends[:, 0], -1, axis=0))
    return np.stack([bends, sides], axis=1).reshape(-1, 4, 2)


def polar(angles: ArrayLike, radii: ArrayLike = 1.0) -> Floats:
    """Points at these angles (radians, anticlockwise from the right) and distances from 0."""
    return np.stack([np.cos(angles) * radii, np.sin(angles) * radii], axis=-1)


def dashes(points: ArrayLike, dash: float = 12, gap: float = 11) -> Curves:
    """A dashed line through `points`."""
    path = np.asarray(points, float)
    length = _distances(path)[-1]
    starts = np.arange(0, length, dash + gap)
    ends = np.minimum(starts + dash, length)
    return segments(along(path, starts / (length or 1)), along(path, ends / (length or 1)))


def along(points: Floats, fractions: ArrayLike) -> Floats:
    """The points at these fractions of a polyline's length."""
    distances = _distances(points)
    wanted = np.asarray(fractions) * distances[-1]
    return np.stack([np.interp(wanted, distances, axis) for axis in points.T], axis=-1)


def sample(curves: Curves, per_curve: int = 16) -> Floats:
    """A polyline that follows connected curves."""
    t = np.linspace(0, 1, per_curve + 1)[:, None]
    basis = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    points = basis @ curves
    return np.vstack([points[0, :1], points[:, 1:].reshape(-1, 2)])


def arrowheads(tips: ArrayLike, directions: ArrayLike, length: ArrayLike = 18) -> Curves:
    """Triangles with their points at `tips`."""
    tip = np.asarray(tips, float).reshape(-1, 2)
    way = np.asarray(directions, float).reshape(-1, 2)
    back = -way / np.linalg.norm(way, axis=1, keepdims=True) * np.reshape(length, (-1, 1))
    side = back[:, ::-1] * (0.42, -0.42)
    return polygons(np.stack([tip, tip + back + side, tip + back - side], axis=1))


def _distances(points: Floats) -> Floats:
    return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])

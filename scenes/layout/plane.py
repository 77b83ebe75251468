"""Diagram geometry holds points as complex numbers, so that turning is multiplying."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box

Spots = NDArray[np.complexfloating[Any, Any]]


def as_points(spots: ArrayLike) -> Floats:
    """The same points with x and y along a new last axis."""
    return np.array(spots, dtype=complex, order="C")[..., None].view(float)


def unit(vectors: Spots) -> Spots:
    """Vectors of length 1. One with no direction points up."""
    lengths = np.abs(vectors)
    return np.where(lengths > 1e-9, vectors / np.maximum(lengths, 1e-9), 1j)


def compass(count: int) -> Spots:
    """Evenly spread directions, clockwise from straight up."""
    return np.asarray(1j * np.exp(-2j * np.pi * np.arange(count) / count))


def extent(spots: Spots) -> complex:
    """The width and height of the points' bounding box."""
    x, y = spots.real, spots.imag
    return complex(x.max() - x.min(), y.max() - y.min())


def middle(spots: Spots) -> complex:
    """The centre of the points' bounding box."""
    return complex(spots.real.min(), spots.imag.min()) + extent(spots) / 2


def stretched(spots: Spots, across: ArrayLike, up: ArrayLike) -> Spots:
    return np.asarray(spots.real * np.asarray(across) + 1j * spots.imag * np.asarray(up))


def corners(centres: Spots, halves: Spots) -> Spots:
    """The corners of rectangles, along a new first axis."""
    mirrored = halves.conj()
    return np.stack([centres + halves, centres - mirrored, centres - halves, centres + mirrored])


def support(directions: Spots, halves: Spots) -> Floats:
    """How far rectangles reach from their centres in these directions."""
    return np.asarray(np.abs(directions.real) * halves.real + np.abs(directions.imag) * halves.imag)


def gap_to_rectangles(offsets: Spots, halves: Spots | complex) -> Floats:
    """How far points lie outside rectangles, given their offsets from the centres; 0 inside."""
    across = np.maximum(np.abs(offsets.real) - halves.real, 0)
    up = np.maximum(np.abs(offsets.imag) - halves.imag, 0)
    return np.asarray(np.sqrt(across * across + up * up))


def overflow(spots: Spots, box: Box, halves: Spots | complex = 0j) -> Floats:
    """How far points, or rectangles round them, stick out of `box`."""
    room = complex(box.width, box.height) / 2 - halves
    return gap_to_rectangles(spots - complex(*box.centre), room)

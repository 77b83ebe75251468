"""Regular arrangements of points about one unit apart, in reading order or clockwise."""

from collections.abc import Sequence

import numpy as np

from markovcore.chain import Ints
from markovreel.scenes.layout.plane import Spots, compass, stretched


def ring(count: int, aspect: float = 1.0) -> Spots:
    """Evenly spaced round an ellipse, from the top; but four make a square."""
    if count <= 2:
        return np.arange(count) + 0j
    if count == 4:
        return rows([2, 2])[[0, 1, 3, 2]]
    fine = stretched(compass(count * 16), aspect, 1)
    steps = np.abs(np.diff(fine, append=fine[0]))
    wanted = np.arange(count) * steps.sum() / count
    spots = np.interp(wanted, np.cumsum(steps) - steps, fine)
    return np.asarray(spots / abs(spots[1] - spots[0]))


def wheel(count: int, hubs: int = 1) -> Spots:
    """A ring with a smaller one, or a single point, inside it."""
    outer, inner = ring(count - hubs), ring(hubs)
    outer, inner = outer - outer.mean(), inner - inner.mean()
    return np.append(outer * max(1, (abs(inner[0]) + 1) / abs(outer[0])), inner)


def rows(counts: Sequence[int]) -> Spots:
    """Centred rows of these lengths."""
    lines = [np.arange(count) - (count - 1) / 2 - 1j * row for row, count in enumerate(counts)]
    return np.concatenate(lines)


def grid(count: int, columns: int) -> Spots:
    row, column = np.divmod(np.arange(count), columns)
    return np.asarray(column - 1j * row)


def snake(count: int, columns: int) -> Spots:
    """A grid whose every other row runs backwards, so that neighbours stay neighbours."""
    spots = grid(count, columns)
    return np.where(spots.imag % 2 == 1, columns - 1 - spots.conj(), spots)


def arch(count: int, aspect: float) -> Spots:
    """From left to right over the top half of an ellipse, in a box of this shape."""
    right_half = ring(4 * (count - 1), 2 / aspect)[: 2 * count - 1 : 2] / 2
    return np.asarray(1j * right_half)


def columns_for(count: int, aspect: float) -> int:
    """How many columns give a grid about this shape, with the last row as full as can be."""
    lines = max(1, round((count / aspect) ** 0.5))
    return -(-count // lines)


def in_order(spots: Spots, order: Ints) -> Spots:
    """The position of each state, if `order` lists who takes each spot."""
    return spots[np.argsort(order)]

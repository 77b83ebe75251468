"""Coverage masks: a shape is rasterised once, then stamped in any colour and opacity."""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import cairo
import numpy as np

from markovcore.chain import Floats
from markovreel.scenes.frames.paths import finish, trace
from markovreel.scenes.layout.curves import Curves, circles
from markovreel.scenes.style.fonts import Font
from markovreel.scenes.style.typeset import Block

Rect = tuple[int, int, int, int]
"""Left, top, right and bottom, in the picture's own pixels."""


class Mask(NamedTuple):
    surface: cairo.ImageSurface
    left: int
    top: int

    @property
    def rect(self) -> Rect:
        width, height = self.surface.get_width(), self.surface.get_height()
        return self.left, self.top, self.left + width, self.top + height


def bounds(points: Floats, matrix: cairo.Matrix, margin: float = 0) -> Rect:
    """The pixels that can be touched by anything within `margin` of these points' hull."""
    x, y = points[..., 0], points[..., 1]
    left, top = matrix.transform_point(x.min() - margin, y.max() + margin)
    right, bottom = matrix.transform_point(x.max() + margin, y.min() - margin)
    return math.floor(left) - 1, math.floor(top) - 1, math.ceil(right) + 1, math.ceil(bottom) + 1


def shape_mask(curves: Curves, line_width: float, matrix: cairo.Matrix, rect: Rect) -> Mask:
    mask, context = _blank(rect, matrix)
    trace(context, curves)
    finish(context, line_width)
    return mask


def label_mask(block: Block, at: tuple[float, float], matrix: cairo.Matrix) -> Mask:
    x, y = (round(value, 3) for value in matrix.transform_point(*at))
    mask = _block_mask(block, matrix.xx, round(x % 1, 3), round(y % 1, 3))
    return Mask(mask.surface, mask.left + math.floor(x), mask.top + math.floor(y))


@lru_cache(maxsize=256)
def _block_mask(block: Block, scale: float, x: float, y: float) -> Mask:
    em = block.size * scale
    matrix = cairo.Matrix(em, 0, 0, -em, x, y)
    glyphs = [(*_glyph(font, glyph), dx, dy) for font, glyph, dx, dy in block.glyphs]
    corners = [(cx + dx, cy + dy) for _, extent, dx, dy in glyphs for cx, cy in extent]
    mask, context = _blank(bounds(np.array(corners), matrix), matrix)
    for path, _, dx, dy in glyphs:
        context.save()
        context.translate(dx, dy)
        context.scale(1 / _PATH_SCALE, 1 / _PATH_SCALE)
        context.append_path(path)
        context.restore()
    context.fill()
    return mask


# Cairo stores paths to 1/256 of a unit, which is too coarse for ems.
_PATH_SCALE = 1000


@lru_cache(maxsize=4096)
def _glyph(font: Font, glyph: int) -> tuple[cairo.Path, list[list[float]]]:
    context: cairo.Context[cairo.Surface] = cairo.Context(cairo.ImageSurface(cairo.FORMAT_A8, 0, 0))
    outline = font.outline(glyph)
    trace(context, outline * _PATH_SCALE)
    points = outline.reshape(-1, 2) if len(outline) else np.zeros((1, 2))
    return context.copy_path(), [points.min(axis=0).tolist(), points.max(axis=0).tolist()]


def dots_mask(centres: Floats, radius: float, matrix: cairo.Matrix) -> Mask:
    """Stamp all the dots with NumPy: Cairo takes milliseconds for each thousand."""
    left, top, right, bottom = bounds(centres, matrix, radius + 2 / matrix.xx)
    stride = cairo.FORMAT_A8.stride_for_width(right - left)
    columns = np.rint(centres[:, 0] * matrix.xx + (matrix.x0 - left)).astype(np.intp)
    rows = np.rint(centres[:, 1] * matrix.yy + (matrix.y0 - top)).astype(np.intp)
    places = rows * stride + columns
    down, across, coverage = _stamp(radius * matrix.xx)
    pixels = np.zeros((bottom - top) * stride, np.uint8)
    for offset, level in zip((down * stride + across).tolist(), coverage.tolist(), strict=True):
        under = places + offset
        if level < 255:
            # Where the edges of two dots meet, each covers a share of what the other leaves.
            pixels[under] = _over(level).take(pixels.take(under))
        else:
            pixels[under] = level
    surface = cairo.ImageSurface.create_for_data(
        pixels.data, cairo.FORMAT_A8, right - left, bottom - top, stride
    )
    return Mask(surface, left, top)


@cache
def _over(level: int) -> np.ndarray:
    return np.rint(level + np.arange(256) * (1 - level / 255)).astype(np.uint8)


@lru_cache(maxsize=16)
def _stamp(radius: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A dot's pixels, faintest first, so that the solid middles are stamped last."""
    reach = math.ceil(radius)
    mask = shape_mask(circles((0, 0), radius), 0, cairo.Matrix(), (-reach, -reach, reach, reach))
    pixels = np.frombuffer(mask.surface.get_data(), np.uint8).reshape(2 * reach, -1)
    down, across = np.nonzero(pixels)
    order = np.argsort(pixels[down, across])
    return down[order] - reach, across[order] - reach, pixels[down, across][order]


def _blank(rect: Rect, matrix: cairo.Matrix) -> tuple[Mask, "cairo.Context[cairo.Surface]"]:
    left, top, right, bottom = rect
    surface = cairo.ImageSurface(cairo.FORMAT_A8, right - left, bottom - top)
    context: cairo.Context[cairo.Surface] = cairo.Context(surface)
    context.translate(-left, -top)
    context.transform(matrix)
    return Mask(surface, left, top), context

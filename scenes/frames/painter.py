"""Keeps a picture of some mobjects up to date, repainting only the rectangles that changed."""

from dataclasses import dataclass

import cairo
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from markovreel.scenes.frames.logo import Logo
from markovreel.scenes.frames.masks import Mask, Rect, bounds, dots_mask, label_mask, shape_mask
from markovreel.scenes.frames.paths import design_matrix, finish, trace
from markovreel.scenes.layout.curves import Curves
from markovreel.scenes.mobjects.ink import Dots, Ink, Label, Part
from markovreel.scenes.style.colors import Color, rgb

Pixels = NDArray[np.uint8]

_NOWHERE: Rect = (0, 0, 0, 0)
# Each rectangle has a fixed cost of about this many pixels, so near ones are merged.
_RECT_COST = 30_000
_LONG_STROKE = 24


@dataclass
class _Painted:
    """An ink as it was last painted."""

    geometry: object = None
    rgba: tuple[float, ...] = ()
    rect: Rect = _NOWHERE
    mask: Mask | None = None
    moving: bool = False
    """It has just changed shape and may again, so a mask would be used only once."""


class Painter:
    def __init__(
        self, root: Part, size: tuple[int, int], background: Color | None, logo: Logo | None = None
    ) -> None:
        """With no `background`, the picture is transparent, with premultiplied alpha."""
        width, height = self.size = size
        self.pixels: Pixels = np.zeros((height, width, 4), np.uint8)
        """Blue, green, red and alpha. It is the same array for every frame."""
        surface = cairo.ImageSurface.create_for_data(self.pixels.data, cairo.FORMAT_ARGB32, *size)
        self._context: cairo.Context[cairo.Surface] = cairo.Context(surface)
        self._matrix = design_matrix(width, height)
        self._background = (*rgb(background), 1.0) if background else (0.0, 0.0, 0.0, 0.0)
        self._logo = logo.pattern(self._matrix) if logo else None
        self._inks = list(root.inks())
        self._order = {ink: index for index, ink in enumerate(self._inks)}
        self._painted = [_Painted() for _ in self._inks]
        self._rects = np.zeros((4, len(self._inks)), np.int32)
        self._changes = set(self._inks)
        for ink in self._inks:
            ink.changes = self._changes
        self._damage: list[Rect] = [(0, 0, width, height)]

    def update(self) -> list[Rect]:
        """Repaint, and return the rectangles that changed. Their edges are even."""
        changed = sorted(self._order[ink] for ink in self._changes)
        self._changes.clear()
        for index in changed:
            self._note_change(index)
        damage, self._damage = _merged(self._damage), []
        for rect in damage:
            self._repaint(rect)
        for index in changed:
            self._painted[index].moving = False
        return damage

    def image(self) -> Image.Image:
        return Image.frombytes("RGB", self.size, self.pixels.data, "raw", "BGRX")

    def _note_change(self, index: int) -> None:
        ink, painted = self._inks[index], self._painted[index]
        rgba = (*rgb(ink.ink), ink.visibility)
        geometry = _geometry(ink) if ink.visibility > 0 else None
        old_geometry, old_rect, recolored = painted.geometry, painted.rect, rgba != painted.rgba
        painted.rgba = rgba
        if geometry is old_geometry or (isinstance(ink, Label) and geometry == old_geometry):
            if recolored:
                self._mark(old_rect)
            return
        painted.geometry, painted.mask, painted.rect = geometry, None, _NOWHERE
        if geometry is not None:
            if isinstance(ink, Label):
                painted.mask = label_mask(ink.block, ink.at, self._matrix)
            elif isinstance(ink, Dots):
                painted.mask = dots_mask(ink.centres, ink.radius, self._matrix)
            painted.rect = painted.mask.rect if painted.mask else self._bounds(ink.outline(), ink)
            painted.moving = True
        self._rects[:, index] = painted.rect
        comparable = isinstance(geometry, np.ndarray) and isinstance(old_geometry, np.ndarray)
        if ink.line_width and comparable and not recolored:
            # A growing trace costs the same however long it already is.
            for part in _differing(np.asarray(old_geometry), np.asarray(geometry)):
                self._mark(self._bounds(part, ink))
        else:
            self._mark(old_rect)
            self._mark(painted.rect)

    def _bounds(self, curves: Curves, ink: Ink) -> Rect:
        return self._clipped(bounds(curves, self._matrix, ink.line_width / 2))

    def _clipped(self, rect: Rect) -> Rect:
        (left, top, right, bottom), (width, height) = rect, self.size
        left, top, right, bottom = max(left, 0), max(top, 0), min(right, width), min(bottom, height)
        return (left, top, right, bottom) if left < right and top < bottom else _NOWHERE

    def _mark(self, rect: Rect) -> None:
        left, top, right, bottom = rect
        # Video stores colour for blocks of 2×2 pixels.
        even = self._clipped((left & ~1, top & ~1, right + 1 & ~1, bottom + 1 & ~1))
        if even != _NOWHERE:
            self._damage.append(even)

    def _repaint(self, rect: Rect) -> None:
        left, top, right, bottom = rect
        context, edges = self._context, self._rects
        context.reset_clip()
        context.rectangle(left, top, right - left, bottom - top)
        context.clip()
        context.set_operator(cairo.OPERATOR_SOURCE)
        context.set_source_rgba(*self._background)
        context.paint()
        context.set_operator(cairo.OPERATOR_OVER)
        if self._logo:
            context.set_source(self._logo)
            context.paint()
        touching = (edges[0] < right) & (edges[2] > left) & (edges[1] < bottom) & (edges[3] > top)
        for index in np.flatnonzero(touching).tolist():
            ink, painted = self._inks[index], self._painted[index]
            context.set_source_rgba(*painted.rgba)
            if painted.mask is None and not painted.moving:
                painted.mask = shape_mask(ink.outline(), ink.line_width, self._matrix, painted.rect)
            if painted.mask is None:
                context.set_matrix(self._matrix)
                trace(context, self._within(rect, ink))
                finish(context, ink.line_width)
                context.identity_matrix()
            else:
                context.mask_surface(*painted.mask)

    def _within(self, rect: Rect, ink: Ink) -> Curves:
        """The outline, less the curves of a long stroke that cannot reach `rect`."""
        curves = ink.outline()
        if not ink.line_width or len(curves) < _LONG_STROKE:
            return curves
        x = curves[..., 0] * self._matrix.xx + self._matrix.x0
        reach = ink.line_width * self._matrix.xx + 2
        near = (x > rect[0] - reach).any(axis=1) & (x < rect[2] + reach).any(axis=1)
        return curves[near]


def _geometry(ink: Ink) -> object:
    """Something that stays the same object, or an equal tuple, while the shape does."""
    if isinstance(ink, Label):
        return (ink.block, ink.at) if ink.block.glyphs else None
    points = ink.centres if isinstance(ink, Dots) else ink.outline()
    return points if len(points) else None


def _differing(old: Curves, new: Curves) -> list[Curves]:
    """What is left of each stroke after the beginning that they share."""
    shared = min(len(old), len(new))
    unequal = np.flatnonzero(old[:shared] != new[:shared])
    first = unequal[0] // 8 if len(unequal) else shared
    return [rest for rest in (old[first:], new[first:]) if len(rest)]


def _merged(rects: list[Rect]) -> list[Rect]:
    merged: list[Rect] = []
    for rect in rects:
        index = 0
        while index < len(merged):
            a, b, c, d = rect
            e, f, g, h = merged[index]
            union = min(a, e), min(b, f), max(c, g), max(d, h)
            apart = (c - a) * (d - b) + (g - e) * (h - f) + _RECT_COST
            if (union[2] - union[0]) * (union[3] - union[1]) <= apart:
                del merged[index]
                rect, index = union, 0
            else:
                index += 1
        merged.append(rect)
    return merged

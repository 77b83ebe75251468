"""The states of a diagram: one mobject each where they are large, and batches of specks."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import NOTHING, Curves, circles, polygons, rounded
from markovreel.scenes.layout.diagram.drawing import Tag
from markovreel.scenes.layout.diagram.nodes import Nodes
from markovreel.scenes.layout.diagram.regions import outline
from markovreel.scenes.layout.plane import as_points
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.style.colors import TEXT_CONTRAST, Color, contrast, rgb
from markovreel.scenes.style.theme import Theme

_LATITUDES = np.linspace(-np.pi / 2, np.pi / 2, 41)
_SPECK_COLORS = 20
_SMALLEST_SPECK = 1.0


def tag_label(theme: Theme, tag: Tag, color: Color, *, bold: bool = False) -> Label:
    text, at = "\n".join(tag.text.lines), (tag.at.real, tag.at.imag)
    return Label(theme, text, at, size=tag.text.size, color=color, bold=bold)


def plate(tag: Tag) -> Curves:
    """What keeps a web of arrows from running through a name."""
    return rounded(Box.around((tag.at.real, tag.at.imag), tag.text.width + 6, tag.text.height), 6)


class Node(Part):
    def __init__(self, theme: Theme, nodes: Nodes, state: int, name: Tag | None) -> None:
        super().__init__()
        self._theme = theme
        self._centre = as_points(nodes.centres[state])
        self._flat, radius = float(nodes.flats[state]), float(nodes.radii[state])
        rim_width = float(np.clip(radius / 11, 2, 4.5))
        self._radius = radius - rim_width / 2
        self._outline = outline(nodes, state, -rim_width / 2)
        self._look: tuple[object, ...] = ()
        self.body = self.put(Shape(theme.surface, self._outline))
        self.gauge = self.put(Shape(theme.surface))
        self.rim = self.put(Shape(theme.line, self._outline, width=rim_width))
        self.label = self.put(tag_label(theme, name, theme.text, bold=True)) if name else None

    def restyle(self, color: Color, shown: float, level: float | None, scale: float | None) -> None:
        if (look := (color, shown, level, scale)) == self._look:
            return
        self._look, theme = look, self._theme
        plain = level is None and scale is None
        whole = self._scaled(self._outline, 0.6 + 0.4 * shown)
        self.show(shown)
        self.body.draw(whole).paint(theme.tint(color, 0.2 if plain else 0.06))
        self.rim.draw(whole).paint(color if scale is None else theme.tint(color, 0.45))
        inside = NOTHING if plain else self._outline if level is None else self._filled(level)
        size = (0.6 + 0.4 * shown) * (1 if scale is None else scale**0.5)
        self.gauge.draw(self._scaled(inside, size)).paint(_strongest_wash(theme, color))

    def _scaled(self, curves: Curves, factor: float) -> Curves:
        return curves if factor == 1 else self._centre + (curves - self._centre) * factor

    def _filled(self, level: float) -> Curves:
        """The lowest part of the node, with this share of its area."""
        if level <= 0:
            return NOTHING
        below = self._radius * (_LATITUDES + np.sin(2 * _LATITUDES) / 2 + np.pi / 2)
        below += 2 * self._flat * (np.sin(_LATITUDES) + 1)
        surface = np.interp(level * below[-1], below, _LATITUDES)
        right = self._flat + self._radius * np.exp(1j * np.linspace(-np.pi / 2, surface, 25))
        return polygons(self._centre + as_points(np.append(right, -right[::-1].conj())))


class Specks(Part):
    """Small discs, as one shape for each colour."""

    def __init__(self, theme: Theme, nodes: Nodes, full_radius: float) -> None:
        """A disc of scale 1 has `full_radius`, if it has the room."""
        super().__init__()
        self._theme = theme
        self._centres, self._rooms, self._full = as_points(nodes.centres), nodes.radii, full_radius
        self._sockets = self.put(Shape(theme.grid, circles(self._centres, self._rooms)).show(0))
        self._batches = [self.put(Shape(theme.muted)) for _ in range(_SPECK_COLORS)]
        self._batch_of = np.zeros(len(nodes), int)
        self._radii = self._rooms

    def recolor(self, colors: Sequence[Color]) -> None:
        distinct, which, counts = np.unique(colors, return_inverse=True, return_counts=True)
        kept = np.argsort(-counts, kind="stable")[:_SPECK_COLORS]
        channels = np.array([rgb(color) for color in distinct.tolist()])
        nearest = np.abs(channels[:, None] - channels[kept]).sum(axis=2).argmin(axis=1)
        self._batch_of = nearest[which]
        for batch, color in zip(self._batches, distinct[kept].tolist(), strict=False):
            # Hundreds of bright grey discs would outshine the few with a colour.
            batch.paint(self._theme.line if color == self._theme.muted else color)
        self._redraw()

    def resize(self, levels: Floats | None, scales: Floats | None) -> None:
        """Too small for a gauge, a speck shows its level as its area."""
        radii = self._rooms
        if scales is not None:
            radii = np.minimum(np.maximum(self._full * np.sqrt(scales), _SMALLEST_SPECK), radii)
        if levels is not None:
            radii = radii * np.sqrt(levels)
        self._sockets.show(levels is not None or scales is not None)
        if radii is not self._rooms:
            # Changes too small to see then cost no painting.
            radii = np.floor(radii * 8) / 8
        if not np.array_equal(radii, self._radii):
            self._radii = radii
            self._redraw()

    def _redraw(self) -> None:
        for number, batch in enumerate(self._batches):
            members = (self._batch_of == number) & (self._radii > 0)
            batch.draw(circles(self._centres[members], self._radii[members]))


@lru_cache(maxsize=256)
def _strongest_wash(theme: Theme, color: Color) -> Color:
    """As much of `color` as a name can be read on."""
    washes = (theme.tint(color, amount / 20) for amount in range(11, 4, -1))
    readable = (wash for wash in washes if contrast(theme.text, wash) >= TEXT_CONTRAST)
    return next(readable, theme.tint(color))

"""Probability on the move along a diagram's arrows.

`Streams` go under the diagram and `Parcels` over it. Both take the same `Moves`, and both give
probability the colour of the state that it leaves.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Bools, Chain, Floats, Ints
from markovreel.scenes.layout.curves import circles, join, polygons, rounded
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.colors import Color, legible

_MOST_MOVES, _MOST_AT_FULL_SIZE = 200, 40
_SMALLEST_PARCEL, _LARGEST_PARCEL = 3.0, 34.0
_THINNEST_STREAM, _WIDEST_STREAM = 2.0, 36.0
_STREAM_POINTS = 41


@dataclass(frozen=True, eq=False)
class Moves:
    """Amounts that go from state to state in one step. A pair with no arrow takes a jump's arc."""

    sources: Ints
    targets: Ints
    amounts: Floats

    @classmethod
    def along_links(cls, chain: Chain, distribution: ArrayLike) -> Self:
        """What `distribution` sends along each link. Of very many links, only the heaviest."""
        amounts = np.asarray(distribution, float)[chain.sources] * chain.probabilities
        links = np.flatnonzero(amounts)
        links = links[np.argsort(-amounts[links], kind="stable")[:_MOST_MOVES]]
        return cls(chain.sources[links], chain.targets[links], amounts[links])

    def only(self, chosen: Bools) -> "Moves":
        return Moves(self.sources[chosen], self.targets[chosen], self.amounts[chosen])

    @property
    def heaviest(self) -> float:
        return float(self.amounts.max(initial=0))


def _scale(diagram: Diagram) -> float:
    """The radius of the largest node, or less where arrows are crowded."""
    crowding = max(1, len(diagram.drawing.links) / _MOST_AT_FULL_SIZE)
    return float(diagram.half_sizes[:, 1].max() / crowding**0.5)


class _ByColor(Part):
    """One shape for each colour that a state has."""

    def __init__(self, cast: Cast, wash: float) -> None:
        super().__init__()
        colors: list[Color] = [cast.color(state) for state in range(len(cast))]
        distinct, self._shape_of = np.unique(colors, return_inverse=True)
        self.shapes = [self.put(Shape(cast.theme.tint(color, wash))) for color in distinct.tolist()]

    def _groups(self, moves: Moves) -> Iterator[tuple[Shape, Bools]]:
        numbers = self._shape_of[moves.sources]
        return ((shape, numbers == number) for number, shape in enumerate(self.shapes))


class Parcels(_ByColor):
    """A disc for each move, whose area is in proportion to its amount."""

    def __init__(self, diagram: Diagram) -> None:
        super().__init__(diagram.cast, 1)
        self._diagram, self.anchor = diagram, diagram.anchor
        self._hand_down(self.shapes)
        self.full_radius = float(np.clip(0.62 * _scale(diagram), 9, _LARGEST_PARCEL))
        self.centres: Floats = np.empty((0, 2))
        self.radii: Floats = np.empty(0)
        self._moment: tuple[object, ...] = ()

    def carry(self, moves: Moves, progress: float, full: float = 1.0) -> Self:
        """Part of the way from centre to centre. An amount of `full` has `full_radius`."""
        if (moves, progress, full) == self._moment:
            return self
        self._moment, diagram = (moves, progress, full), self._diagram
        if not 0 < progress < 1:
            moves = moves.only(np.zeros(len(moves.amounts), bool))
        self.centres = diagram.along(moves.sources, moves.targets, progress)
        ends = np.stack([moves.sources, moves.targets])
        away = np.linalg.norm(
            (self.centres - diagram.centres[ends]) / diagram.half_sizes[ends], axis=-1
        )
        # A parcel shrinks into a node, so that it never covers the name.
        emerged = np.clip((away.min(axis=0) - 0.55) / 0.65, 0, 1)
        radii = self.full_radius * np.sqrt(np.minimum(moves.amounts / full, 1))
        self.radii = emerged * np.maximum(radii, _SMALLEST_PARCEL)
        for shape, own in self._groups(moves):
            shape.draw(circles(self.centres[own], self.radii[own]))
        return self


class Streams(_ByColor):
    """A pale band under each move's arrow, whose width is in proportion to its amount."""

    def __init__(self, diagram: Diagram) -> None:
        super().__init__(diagram.cast, 0.25)
        self._diagram, self.anchor = diagram, diagram.anchor
        self._hand_down(self.shapes)
        self.full_width = float(np.clip(0.75 * _scale(diagram), 8, _WIDEST_STREAM))
        self.widths: Floats = np.empty(0)
        self._legible: dict[Color, Color] = {}
        # The bands give way to coloured labels, which could not be read on them.
        labels = (ink for ink in diagram.inks() if isinstance(ink, Label))
        faint = [label.box.inset(-3) for label in labels if self.legible(label.ink) != label.ink]
        plates = join(*(rounded(box, 8) for box in faint))
        self.add(Shape(diagram.cast.theme.background, plates))
        self._moment: tuple[object, ...] = ()

    def legible(self, color: Color) -> Color:
        """`color` for highlighted arrows, adjusted so that their labels can be read on any band."""
        if color not in self._legible:
            self._legible[color] = reduce(legible, (shape.ink for shape in self.shapes), color)
        return self._legible[color]

    def pour(self, moves: Moves, full: float = 1.0) -> Self:
        """An amount of `full` has `full_width`."""
        if (moves, full) == self._moment:
            return self
        self._moment = moves, full
        if len(moves.amounts) == _MOST_MOVES:
            # Equal flows must look equal, so only those well clear of the cut get a band.
            moves = moves.only(moves.amounts > 2 * moves.amounts[-1])
        widths = self.full_width * np.minimum(moves.amounts / full, 1)
        self.widths = np.maximum(widths, _THINNEST_STREAM)
        sources, targets = (np.repeat(e, _STREAM_POINTS) for e in (moves.sources, moves.targets))
        fractions = np.tile(np.linspace(0, 1, _STREAM_POINTS), len(widths))
        paths = self._diagram.along(sources, targets, fractions).reshape(-1, _STREAM_POINTS, 2)
        ways = np.gradient(paths, axis=1)
        ways /= np.maximum(np.linalg.norm(ways, axis=-1, keepdims=True), 1e-9)
        right = ways[..., ::-1] * (0.5, -0.5) * self.widths[:, None, None]
        outlines = np.concatenate([paths + right, (paths - right)[:, ::-1]], axis=1)
        for shape, own in self._groups(moves):
            shape.draw(join(polygons(outlines[own])))
        return self

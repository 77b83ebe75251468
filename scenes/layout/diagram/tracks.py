"""The ways that walkers take from the centre of one state to the centre of another."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Chain, Floats, Ints
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.diagram.arcs import Arcs
from markovreel.scenes.layout.diagram.drawing import Drawing
from markovreel.scenes.layout.plane import Spots, as_points, overflow, unit

_STEPS = 96
_JUMP_BOW = 0.22
_SMALLEST_HOP = 16


class Tracks:
    def __init__(self, chain: Chain, drawing: Drawing, box: Box) -> None:
        self._chain, self._drawing, self._box = chain, drawing, box
        self._centres = drawing.nodes.centres
        self._sources, self._targets = chain.sources[drawing.links], chain.targets[drawing.links]

    def along(
        self,
        sources: ArrayLike,
        targets: ArrayLike,
        fractions: ArrayLike,
        teleported: ArrayLike | None = None,
    ) -> Floats:
        start, end, share = np.broadcast_arrays(
            *np.atleast_1d(np.asarray(sources, np.intp), np.asarray(targets, np.intp)),
            np.clip(fractions, 0.0, 1.0),
        )
        rows = self._row_of_pair.take(start * len(self._centres) + end).astype(np.intp)
        steps = share * _STEPS
        whole = steps.astype(np.intp)
        places = rows * (_STEPS + 1) + whole
        points, strides = self._table
        spots = points.take(places) + strides.take(places) * (steps - whole)
        jumping = rows == 0 if teleported is None else (rows == 0) | np.asarray(teleported, bool)
        if len(who := np.flatnonzero(jumping)):
            spots[who] = self._jumps(start[who], end[who], share[who])
        return as_points(spots)

    def jump_path(self, source: int, target: int) -> Floats:
        return self.along(source, target, np.linspace(0, 1, 49), teleported=True)

    def arrows(self, links: Ints) -> Arcs:
        """From rim to rim. A link that was left out of the drawing goes straight."""
        drawing = self._drawing
        sources, targets = self._chain.sources[links], self._chain.targets[links]
        rows = np.minimum(np.searchsorted(drawing.links, links), len(drawing.links) - 1)
        arrows, missing = drawing.arrows[rows], drawing.links[rows] != links
        if not missing.any():
            return arrows
        sources, targets = sources[missing], targets[missing]
        direct = Arcs.between(self._centres[sources], self._centres[targets] + 1e-3, 0)
        return arrows.replaced(missing, drawing.nodes.trim(direct, sources, targets))

    @cached_property
    def _row_of_pair(self) -> Ints:
        """The row of `_table` for each source and target; row 0 stands for no arrow."""
        rows = np.zeros((len(self._centres),) * 2, np.int16)
        rows[self._sources, self._targets] = 1 + np.arange(len(self._sources))
        return rows.ravel()

    @cached_property
    def _table(self) -> tuple[Spots, Spots]:
        """Evenly spaced points of every track, and the stride from each to the next."""
        arrows = self._drawing.arrows[:, None]
        start, end = self._centres[self._sources, None], self._centres[self._targets, None]
        lead_in, lead_out = np.abs(arrows.starts - start), np.abs(end - arrows.ends)
        gone = np.linspace(0, 1, _STEPS + 1) * (lead_in + arrows.lengths + lead_out)
        points = (
            arrows.at(np.clip((gone - lead_in) / arrows.lengths, 0, 1))
            + unit(start - arrows.starts) * np.maximum(lead_in - gone, 0)
            + unit(end - arrows.ends) * np.maximum(gone - lead_in - arrows.lengths, 0)
        )
        points = np.vstack([np.zeros(_STEPS + 1), points])
        return points.ravel(), np.diff(points, append=points[:, -1:]).ravel()

    def _jumps(self, sources: Ints, targets: Ints, fractions: Floats) -> Spots:
        start, end = self._centres[sources], self._centres[targets]
        bow = (end - start) * (2j * _JUMP_BOW)
        # The curve stays in the box if its control point does.
        halfway = (start + end) / 2
        bow = np.where(
            overflow(halfway + bow, self._box) > overflow(halfway - bow, self._box), -bow, bow
        )
        box, control = self._box, halfway + bow
        control = control.real.clip(box.left, box.right) + 1j * control.imag.clip(
            box.bottom, box.top
        )
        rest = 1 - fractions
        spots = rest * rest * start + 2 * rest * fractions * control + fractions * fractions * end
        same = np.flatnonzero(sources == targets)
        spots[same] += self._hops[sources[same]] * (1 - np.exp(-2j * np.pi * fractions[same]))
        return np.asarray(spots)

    @cached_property
    def _hops(self) -> Spots:
        """From each state to the centre of the circle of a jump to itself."""
        inward = unit(complex(*self._box.centre) - self._centres)
        return np.asarray(inward * np.maximum(self._drawing.nodes.radii, _SMALLEST_HOP))

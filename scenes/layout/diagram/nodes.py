"""The shapes of states: circles, and pills, which are circles pulled apart sideways."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from markovcore.chain import Floats, Ints
from markovreel.scenes.layout.diagram.arcs import Arcs
from markovreel.scenes.layout.plane import Spots, gap_to_rectangles


@dataclass(frozen=True, eq=False)
class Nodes:
    centres: Spots
    halves: Spots
    """Half of each width and height. The half height is also the radius of the ends."""

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, index: Any) -> "Nodes":
        return Nodes(self.centres[index], self.halves[index])

    @property
    def radii(self) -> Floats:
        return np.asarray(self.halves.imag)

    @property
    def flats(self) -> Floats:
        """Half the length of the straight part."""
        return self.halves.real - self.halves.imag

    def gap(self, spots: Spots, halves: Spots | complex = 0j) -> Floats:
        """From the rims to points, or to rectangles round them. It is negative for an overlap."""
        return gap_to_rectangles(spots - self.centres, halves + self.flats) - self.radii

    def gaps_between(self) -> Floats:
        """From each rim to each other one."""
        gaps = self[:, None].gap(self.centres, self.flats + 0j) - self.radii
        np.fill_diagonal(gaps, np.inf)
        return gaps

    def pivots(self, directions: Spots) -> Spots:
        """The centre of the round end, or the middle, whichever faces each direction."""
        return np.asarray(self.centres + self.flats * np.sign(directions.real.round(6)))

    def rim(self, directions: Spots, margin: float = 0) -> Spots:
        """The points that lie furthest in these directions."""
        return np.asarray(self.pivots(directions) + directions * (self.radii + margin))

    def trim(self, arcs: Arcs, sources: Ints, targets: Ints) -> Arcs:
        """Arcs from centre to centre, cut down to run from rim to rim."""
        ends = self[np.stack([sources, targets])]
        inside = np.array([[0.0], [1.0]]) + np.zeros(len(arcs))
        step = np.array([[0.4], [-0.4]])
        for _ in range(13):
            inside += step * (ends.gap(arcs.at(inside + step)) < 0)
            step = step / 2
        return arcs.part(inside[0], np.maximum(inside[1], inside[0] + 1e-3))

"""Circular arcs, many at a time. Every arrow is one: straight, bent or a loop."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Bools, Floats
from markovreel.scenes.layout.curves import Curves, arrowheads, segments
from markovreel.scenes.layout.plane import Spots, as_points, support, unit

# A straight line is an arc of a very large circle, so that one formula serves both.
STRAIGHT = 1e-5


@dataclass(frozen=True, eq=False)
class Arcs:
    """The three arrays have one shape. Arguments of methods broadcast against it."""

    starts: Spots
    ends: Spots
    sweeps: Floats
    """The angle turned through. A negative arc turns clockwise, and so bulges to its left."""

    @classmethod
    def between(cls, starts: ArrayLike, ends: ArrayLike, sweeps: ArrayLike) -> Self:
        turns = np.where(np.abs(sweeps) < STRAIGHT, STRAIGHT, sweeps)
        return cls(*np.broadcast_arrays(starts, ends, turns))

    @staticmethod
    def merged(first: Bools, these: "Arcs", those: "Arcs") -> "Arcs":
        """One of `these` wherever `first` is true, and one of `those` everywhere else."""
        nowhere = np.zeros(len(first), complex)
        blank = Arcs(nowhere, nowhere, np.zeros(len(first)))
        return blank.replaced(first, these).replaced(~first, those)

    def __len__(self) -> int:
        return len(self.sweeps)

    def __getitem__(self, index: Any) -> "Arcs":
        return Arcs(self.starts[index], self.ends[index], self.sweeps[index])

    def replaced(self, index: Any, others: "Arcs") -> "Arcs":
        starts, ends, sweeps = self.starts.copy(), self.ends.copy(), self.sweeps.copy()
        starts[index], ends[index], sweeps[index] = others.starts, others.ends, others.sweeps
        return Arcs(starts, ends, sweeps)

    @cached_property
    def _spokes(self) -> Spots:
        """From each circle's centre to the start of its arc."""
        return np.asarray((self.ends - self.starts) / np.expm1(1j * self.sweeps))

    @cached_property
    def lengths(self) -> Floats:
        return np.asarray(np.abs(self._spokes * self.sweeps))

    def at(self, fractions: ArrayLike) -> Spots:
        turned = np.exp(1j * (self.sweeps * np.asarray(fractions)))
        return np.asarray(self.starts + self._spokes * (turned - 1))

    def heading(self, fractions: ArrayLike) -> Spots:
        angles = np.angle(self.ends - self.starts) + self.sweeps * (np.asarray(fractions) - 0.5)
        return np.asarray(np.exp(1j * angles))

    def sample(self, count: int) -> Spots:
        """Evenly spaced points, along a new last axis."""
        return self[..., None].at(np.arange(count) / (count - 1))

    def part(self, begin: ArrayLike, end: ArrayLike) -> "Arcs":
        return Arcs.between(self.at(begin), self.at(end), self.sweeps * np.subtract(end, begin))

    def _reach(self, spots: Spots) -> tuple[Spots, Bools]:
        """From each arc's nearest point to each spot, and whether that is on its hollow side."""
        outward = spots - (self.starts - self._spokes)
        span, radius = np.abs(outward) + 1e-9, np.abs(self._spokes)
        # Past the arc's ends, the bearing from the centre has turned by over half the sweep.
        bearing = outward / span - self._spokes / radius * np.exp(0.5j * self.sweeps)
        abreast = np.abs(bearing) <= 2 * np.sin(np.abs(self.sweeps) / 4)
        first = (
            (spots - (self.starts + self.ends) / 2) * (self.ends - self.starts).conj()
        ).real < 0
        from_end = spots - np.where(first, self.starts, self.ends)
        return np.where(abreast, outward * (1 - radius / span), from_end), span < radius

    def distance(self, spots: Spots) -> Floats:
        return np.abs(self._reach(spots)[0])

    def gap(self, centres: Spots, halves: Spots) -> Floats:
        """The room between the arcs and rectangles, or a little less."""
        reach, hollow = self._reach(centres)
        curl = hollow * np.abs(halves) ** 2 / (2 * np.abs(self._spokes))
        return np.asarray(np.abs(reach) - support(unit(reach), halves) - curl)

    def beziers(self, pieces: int) -> Curves:
        """Each arc as this many curves, along a new axis after the arcs' own."""
        arcs, cuts = self[..., None], np.arange(pieces + 1) / pieces
        reach = 4 / 3 * np.tan(np.abs(arcs.sweeps) / pieces / 4) * np.abs(arcs._spokes)
        joints, handles = arcs.at(cuts), arcs.heading(cuts) * reach
        first, last = joints[..., :-1], joints[..., 1:]
        controls = first, first + handles[..., :-1], last - handles[..., 1:], last
        return as_points(np.stack(controls, axis=-1))

    def ribbons(self, widths: ArrayLike) -> Curves:
        """Anticlockwise outlines of the arcs drawn this wide, with square ends."""
        tail, tip = (self.heading(end) * 0.5j * np.asarray(widths) for end in (0, 1))
        right = Arcs(self.starts - tail, self.ends - tip, self.sweeps).beziers(4)
        left = Arcs(self.ends + tip, self.starts + tail, -self.sweeps).beziers(4)
        far = segments(right[:, -1, 3], left[:, 0, 0])[:, None]
        near = segments(left[:, -1, 3], right[:, 0, 0])[:, None]
        return np.concatenate([right, far, left, near], axis=1).reshape(-1, 4, 2)

    def necks(self, head: ArrayLike) -> Floats:
        """The fraction of each arc at which a head of this length begins."""
        return np.asarray(1 - np.minimum(np.asarray(head) / self.lengths, 0.9))

    def heads(self, head: ArrayLike) -> Curves:
        ways = self.ends - self.at(self.necks(head))
        return arrowheads(as_points(self.ends), as_points(ways), np.abs(ways))

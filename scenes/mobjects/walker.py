"""One walker on a diagram: a ring round the state it is on, and a bead while it travels."""

from typing import Self

import numpy as np

from markovreel.scenes.layout.curves import NOTHING, circles, dashes
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.ink import Part, Shape
from markovreel.scenes.stories.timeline import smooth
from markovreel.scenes.style.theme import Theme

CLEARANCE = 12
"""The room that the ring needs round each node."""


class Walker(Part):
    def __init__(self, theme: Theme, diagram: Diagram) -> None:
        super().__init__()
        self._diagram, self._theme = diagram, theme
        self.trail = self.put(Shape(theme.accent, width=4))
        self.leaving = self.put(Shape(theme.accent, width=6))
        self.arriving = self.put(Shape(theme.accent, width=6))
        self._rim = self.put(Shape(theme.background))
        self.bead = self.put(Shape(theme.accent))
        self._hollow = self.put(Shape(theme.background))
        self._hop = -1, -1, False
        self.position = np.zeros(2)

    def hop(self, source: int, target: int, progress: float, teleported: bool = False) -> Self:
        """A teleport is a hollow bead on a dashed arc."""
        diagram = self._diagram
        if (source, target, teleported) != self._hop:
            self._hop = source, target, teleported
            self.leaving.draw(diagram.outline(source, CLEARANCE - 3))
            self.arriving.draw(diagram.outline(target, CLEARANCE - 3))
            self.trail.draw(self._dashed(source, target) if teleported else NOTHING)
        self.leaving.show(1 - smooth(progress / 0.3))
        self.arriving.show(smooth((progress - 0.7) / 0.3))
        self.trail.show(smooth(progress / 0.1) * smooth((1 - progress) / 0.1))

        ends = np.array([source, target])
        self.position = diagram.along(
            ends[:1], ends[1:], np.array([progress]), teleported=np.array([teleported])
        )[0]
        # The bead shrinks into a node, so that it never covers the name.
        outside = np.hypot(*((self.position - diagram.centres[ends]) / diagram.half_sizes[ends]).T)
        radius = 17 * smooth((float(outside.min()) - 0.6) / 0.7)
        for disc, share in ((self._rim, 1.25), (self.bead, 1), (self._hollow, 0.6 * teleported)):
            disc.draw(circles(self.position, radius * share) if radius * share else NOTHING)
        return self

    def _dashed(self, source: int, target: int) -> np.ndarray:
        diagram = self._diagram
        marks = dashes(diagram.jump_path(source, target))
        offsets = np.abs(marks[:, 0, None] - diagram.centres[[source, target]])
        clear = np.all(np.any(offsets > diagram.half_sizes[[source, target]] + 4, axis=2), axis=1)
        return np.asarray(marks[clear])

"""Beads that travel along a diagram's arrows."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from markovreel.scenes.layout.curves import NOTHING, circles
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.ink import Shape

_RADIUS = 17


class Beads(Shape):
    """Add them before the diagram, so that they pass behind its names."""

    def __init__(self, diagram: Diagram) -> None:
        super().__init__(diagram.cast.theme.accent)
        self._diagram = diagram

    def carry(self, links: ArrayLike, progress: float, amounts: ArrayLike = 1.0) -> Self:
        """A bead on each link, with an area in proportion to its amount, at most 1."""
        chain, chosen = self._diagram.cast.chain, np.asarray(links, int)
        if not (len(chosen) and 0 < progress < 1):
            return self.draw(NOTHING)
        fractions = np.full(len(chosen), progress)
        centres = self._diagram.along(chain.sources[chosen], chain.targets[chosen], fractions)
        return self.draw(circles(centres, _RADIUS * np.sqrt(amounts)))

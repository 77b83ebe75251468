"""How large a diagram's parts are drawn: a ladder from generous to the least that can be read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from markovreel.scenes.layout.diagram.brief import Brief
from markovreel.scenes.layout.diagram.drawing import half_size
from markovreel.scenes.layout.plane import Spots
from markovreel.scenes.style.typeset import SMALLEST, Block

# Radius of a node, size of a name, size of a probability, and how much worse that is.
_RUNGS = (
    (76, 64, 44, -0.1),
    (62, 52, 38, 0.0),
    (52, 44, 34, 0.1),
    (44, 38, 30, 0.3),
    (37, 32, 28, 0.7),
    (31, 28, 26, 1.3),
    (28, 26, SMALLEST, 1.9),
    (21, SMALLEST, SMALLEST, 3.2),
)
_WRAPPINGS = ((7, 2), (9, 2), (8, 3), (10, 3), (12, 3))


@dataclass(frozen=True, eq=False)
class Sizes:
    brief: Brief
    radius: float
    name_size: float
    label_size: float
    handicap: float

    @property
    def line(self) -> float:
        return round(self.label_size / 9.5, 1)

    @property
    def head(self) -> float:
        return self.label_size * 0.72 - 1

    @property
    def loop(self) -> float:
        """The radius of a self-loop."""
        return 5 + 0.48 * min(self.radius, 2 * self.label_size) + self.brief.clearance / 3

    @property
    def shortest_arrow(self) -> float:
        return max(5.4 * self.label_size - 92, 2 * self.brief.clearance + self.head)

    @cached_property
    def names(self) -> list[Block]:
        states = range(len(self.brief.chain))
        widest = max(self.brief.name(state, SMALLEST).width for state in states) / SMALLEST
        # A word needs less height than a lone letter to look as large.
        size = self.name_size if widest < 1.5 else self.label_size
        return [wrapped_name(self.brief, state, size) for state in states]

    @cached_property
    def halves(self) -> Spots:
        """Half of each node's width and height."""
        if self.brief.names_outside:
            return np.full(len(self.names), self.radius * (1 + 1j))
        return node_halves(self.names, self.radius)

    @cached_property
    def labels(self) -> list[Block]:
        """By link."""
        links = range(len(self.brief.chain.targets))
        return [self.brief.probability(link, self.label_size) for link in links]


def ladder(brief: Brief) -> list[Sizes]:
    scale = brief.node_scale
    rungs = [Sizes(brief, radius * scale, *rest) for radius, *rest in _RUNGS]
    # The more there is to show, the smaller it must be not to look crowded.
    things = len(brief.skeleton.lanes) * (2 if brief.skeleton.is_two_way else 1.3) + len(
        brief.chain
    )
    largest = (brief.box.width * brief.box.height / things) ** 0.5 / 5.1
    rungs = [sizes for sizes in rungs if sizes.label_size <= max(largest, 26)]
    if not brief.skeleton.is_path:
        # Only a line leaves enough of the box empty for the very largest.
        rungs = [sizes for sizes in rungs if sizes.handicap >= 0]
    last = rungs[-1]
    if scale > 1:
        rungs += [
            replace(last, radius=last.radius / scale**share, handicap=last.handicap + 2 * share)
            for share in (0.5, 1)
        ]
    return rungs


def wrapped_name(brief: Brief, state: int, size: float) -> Block:
    """On two lines or else three, which are as long as they must be to keep words whole."""
    for ems, lines in _WRAPPINGS:
        block = brief.name(state, size, ems, lines)
        if " ".join(block.lines).split() == brief.cast.name(state).split():
            break
    return block


def node_halves(names: Sequence[Block], radius: float) -> Spots:
    """Equal circles if the names allow, or else pills of one height."""
    text = np.array([half_size(name) for name in names])
    air = 0.2 * names[0].size
    # Letters do not reach the corners of their line.
    tall = text.imag - 0.12 * names[0].size
    needed = float(np.hypot(text.real, tall).max() + air)
    if needed <= 1.3 * radius:
        return np.full(len(names), max(radius, needed) * (1 + 1j))
    height = max(0.8 * radius, tall.max() + 2.2 * air)
    widths = text.real + 1.6 * air + height - np.sqrt(height**2 - tall**2)
    widths = np.where(widths > 0.7 * widths.max(), widths.max(), np.maximum(widths, 1.3 * height))
    return np.asarray(np.maximum(widths, height) + 1j * height)

"""A finished diagram as plain geometry, ready to be inked."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from markovcore.chain import Floats, Ints
from markovreel.scenes.layout.diagram.arcs import Arcs
from markovreel.scenes.layout.diagram.nodes import Nodes
from markovreel.scenes.style.typeset import Block


@dataclass(frozen=True)
class Tag:
    text: Block
    at: complex


@dataclass(frozen=True, eq=False)
class Drawing:
    nodes: Nodes
    links: Ints
    """The numbers of the links that are drawn, ascending: all, unless there are thousands."""
    arrows: Arcs
    """From rim to rim, one for each of `links`, as are `widths`, `heads` and `strengths`."""
    widths: Floats
    heads: Floats
    """The length of each arrowhead, or 0 where there is no room for one."""
    names: Mapping[int, Tag]
    """By state."""
    probabilities: Mapping[int, Tag] = field(default_factory=dict)
    """By link. One that lies on its own arrow interrupts it."""
    strengths: Floats | None = None
    """In an overview, how opaque each arrow is."""
    color_coded: bool = False
    """Whether so many arrows cross that each, with its label, should take its source's colour."""


def half_size(text: Block) -> complex:
    return complex(text.width, text.height) / 2

"""Everything that a diagram's layout depends on."""

from dataclasses import dataclass
from functools import cached_property

from markovcore.chain import Chain, Ints
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.diagram.skeleton import Skeleton, drawn_links
from markovreel.scenes.layout.placement import Placement
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.numbers import link_label
from markovreel.scenes.style.typeset import SMALLEST, Block, typeset

MOST_COMPARED = 40
"""Beyond this many states, the structure alone picks the arrangement."""


@dataclass(frozen=True, eq=False)
class Brief:
    cast: Cast
    box: Box
    placement: Placement
    probabilities: bool
    clearance: float
    node_scale: float
    names_outside: bool

    @property
    def chain(self) -> Chain:
        return self.cast.chain

    @cached_property
    def elongation(self) -> float:
        """How much more room the names need sideways than upwards."""
        if (count := len(self.cast)) > MOST_COMPARED:
            return 1.0
        total = sum(self.name(state, SMALLEST, ems=8, lines=3).width for state in range(count))
        return max(1.0, (total / count + 110) / 150)

    @property
    def aspect(self) -> float:
        """How many columns of states the box holds for each row."""
        return self.box.width / self.box.height / self.elongation

    @cached_property
    def links(self) -> Ints:
        return drawn_links(self.chain)

    @cached_property
    def skeleton(self) -> Skeleton:
        return Skeleton.of(self.chain, self.links)

    @cached_property
    def pins(self) -> dict[int, complex]:
        """The lecturer's; or, if no layout was asked for either, the chain's own."""
        given, own = self.placement.positions, self.chain.positions
        if not given and self.placement.layout == "auto":
            given = {k: own[name] for k, name in enumerate(self.chain.states) if name in own}
        return {state: complex(*point) for state, point in given.items()}

    def name(self, state: int, size: float, ems: float = 12, lines: int = 1) -> Block:
        """A state's name, wrapped to lines that are at most `ems` long."""
        text, font = self.cast.name(state), self.cast.theme.font
        return typeset(text, size, family=font, bold=True, width=ems * size, max_lines=lines)

    def probability(self, link: int, size: float) -> Block:
        return typeset(link_label(self.chain, link), size, family=self.cast.theme.font)

"""The transition diagram."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Chain, Floats, frozen
from markovcore.errors import InputError
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import Curves, join
from markovreel.scenes.layout.diagram.arrange import arrange
from markovreel.scenes.layout.diagram.brief import Brief
from markovreel.scenes.layout.diagram.regions import outline, region
from markovreel.scenes.layout.diagram.tracks import Tracks
from markovreel.scenes.layout.placement import MAX_DRAWN_STATES, Placement
from markovreel.scenes.layout.plane import as_points
from markovreel.scenes.mobjects.diagram_arrows import Arrow, Web, solid_arrows
from markovreel.scenes.mobjects.diagram_nodes import Node, Specks, plate, tag_label
from markovreel.scenes.mobjects.ink import Fading, Panel, Part, Shape
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.colors import Color

_DEFAULT_BOX = Box.around((0, 0), 1100, 860)
_SMALLEST_OWN_NODE = 12
_MOST_OWN_NODES = 80
# When each kind of thing starts and finishes appearing.
_NODES_APPEAR, _ARROWS_APPEAR, _LABELS_APPEAR = (0.0, 0.4), (0.3, 0.85), (0.75, 1.0)


class Diagram(Panel):
    """A chain's states, arrows and probabilities, laid out to fill `box`.

    `clearance` is room kept free round each node. `node_scale` asks for larger nodes where they
    fit, and `names_outside` leaves them empty. `diagram["A"]` is a node and `diagram["A", "B"]`
    an arrow. Each setter's effect depends only on its latest argument.
    """

    def __init__(
        self,
        subject: Cast | Chain,
        box: Box = _DEFAULT_BOX,
        *,
        placement: Placement | None = None,
        probabilities: bool = True,
        clearance: float = 0.0,
        node_scale: float = 1.0,
        names_outside: bool = False,
    ) -> None:
        super().__init__(box)
        self.cast = cast = subject if isinstance(subject, Cast) else Cast(subject)
        if len(cast) > MAX_DRAWN_STATES:
            raise InputError(
                f"{cast.chain.name} has {len(cast):,} states, and a diagram holds at most "
                f"{MAX_DRAWN_STATES:,}. Draw a part of it."
            )
        placement = placement or cast.placement
        brief = Brief(cast, box, placement, probabilities, clearance, node_scale, names_outside)
        self.drawing = arrange(brief)
        self.centres: Floats = frozen(as_points(self.drawing.nodes.centres))
        self.half_sizes: Floats = frozen(as_points(self.drawing.nodes.halves))
        self._tracks = Tracks(cast.chain, self.drawing, box)

        self._progress = 1.0
        self._strengths: dict[int, float] = {}
        self._accent = cast.theme.accent
        self._levels: Floats | None = None
        self._scales: Floats | None = None
        self._own_colors = tuple(map(cast.color, range(len(cast))))
        self._colors: tuple[Color, ...] = ()
        self._add_arrows()
        self._add_nodes()
        self.recolor(None)
        self._restyle_arrows(self._arrows)

    def _add_arrows(self) -> None:
        theme, drawing = self.cast.theme, self.drawing
        self._arrows: dict[int, Arrow] = {}
        self._web = None
        if drawing.strengths is None:
            for row, link in enumerate(drawing.links.tolist()):
                self._arrows[link] = self.put(Arrow(theme, drawing, row))
        else:
            self._web = self.put(Web(theme, drawing, self._tracks))

    def _add_nodes(self) -> None:
        theme, nodes, names = self.cast.theme, self.drawing.nodes, self.drawing.names
        own = nodes.radii >= _SMALLEST_OWN_NODE
        if own.sum() > _MOST_OWN_NODES:
            own[:] = False
        own[[state for state, tag in names.items() if tag.at == nodes.centres[state]]] = True
        self._small = np.flatnonzero(~own)
        self._specks = None
        if len(self._small):
            self._specks = self.put(Specks(theme, nodes[self._small], nodes.radii.max()))
        # In a web, names that stand beside their nodes go over everything else.
        apart = {
            state: tag
            for state, tag in names.items()
            if not own[state] or (self._web is not None and tag.at != nodes.centres[state])
        }
        self._nodes = {
            state: self.put(Node(theme, nodes, state, None if state in apart else names.get(state)))
            for state in np.flatnonzero(own).tolist()
        }
        # A node with less room than the largest is full sooner, so that areas can be compared.
        self._area_shares = (nodes.radii / nodes.radii.max()) ** 2
        self.traffic = self.put(Part())
        """For what moves over the nodes, and under the names that stand beside them."""
        self._names_apart = self.put(
            Part(Shape(theme.background, join(*map(plate, apart.values()))))
        )
        for state, tag in apart.items():
            color = theme.text if own[state] else self._own_colors[state]
            self._names_apart.add(tag_label(theme, tag, color, bold=True))

    def __getitem__(self, key: Any) -> Any:
        """Where nodes or arrows are drawn in batches, this is a copy in the same place."""
        chain = self.cast.chain
        if isinstance(key, str):
            state = chain.index(key)
            if state in self._nodes:
                return self._nodes[state]
            return self._stand_in(self._colors[state], self.outline(state))
        if not isinstance(key, tuple):
            return super().__getitem__(key)
        source, target = map(chain.index, key)
        link = next((k for k in chain.links_from(source) if chain.targets[k] == target), None)
        if link is None:
            raise InputError(f"{chain.name} has no link from '{key[0]}' to '{key[1]}'.")
        if link in self._arrows:
            return self._arrows[link]
        curves = solid_arrows(self._tracks.arrows(np.array([link])), 2, 10)
        return self._stand_in(self.cast.theme.line, curves)

    def _stand_in(self, color: Color, curves: Curves) -> Fading:
        shape = Shape(color, curves)
        shape.anchor = self.anchor
        return shape

    def along(
        self,
        sources: ArrayLike,
        targets: ArrayLike,
        fractions: ArrayLike,
        teleported: ArrayLike | None = None,
    ) -> Floats:
        """Where walkers are, these fractions of the way from centre to centre along the arrows.

        Those `teleported`, and those with no arrow to follow, take their `jump_path`.
        """
        return self._tracks.along(sources, targets, fractions, teleported)

    def jump_path(self, source: int, target: int) -> Floats:
        """A gentle arc from centre to centre, or a small loop from a state to itself."""
        return self._tracks.jump_path(source, target)

    def route(self, link: int) -> Floats:
        """Points along a link's arrow, from rim to rim."""
        return as_points(self._tracks.arrows(np.array([link])).sample(49)[0])

    def outline(self, state: int, margin: float = 0) -> Curves:
        return outline(self.drawing.nodes, state, margin)

    def region(self, states: Iterable[int], margin: float = 18) -> Curves:
        """A blob to fill, round these states and their links. Its margin may pass the box."""
        return region(self.cast.chain, self.drawing, states, margin)

    def reveal(self, progress: float) -> None:
        """From 0 to 1 the nodes appear, the arrows draw on, and the probabilities fade in."""
        if (progress := min(max(progress, 0.0), 1.0)) == self._progress:
            return
        self._progress = progress
        self._restyle_nodes()
        self._restyle_arrows(self._arrows)
        for batch, span in (
            (self._specks, _NODES_APPEAR),
            (self._web, _ARROWS_APPEAR),
            (self._names_apart, _LABELS_APPEAR),
        ):
            if batch is not None:
                batch.show(self._appeared(span))

    def highlight(self, links: Mapping[int, float], color: Color | None = None) -> None:
        """Colour and thicken these links, each by a strength from 0 to 1, and no others."""
        strengths = {int(link): min(float(s), 1.0) for link, s in links.items() if s > 0}
        accent = color or self.cast.theme.accent
        if (strengths, accent) == (self._strengths, self._accent):
            return
        touched = strengths.keys() | self._strengths.keys()
        self._strengths, self._accent = strengths, accent
        if self._web is None:
            self._restyle_arrows(touched)
        else:
            self._web.highlight(strengths, accent)

    def fill(self, levels: ArrayLike | None) -> None:
        """Fill this share of each node with its colour."""
        if _differ(shares := _shares(levels), self._levels):
            self._levels = shares
            self._resize_nodes()

    def resize(self, scales: ArrayLike | None) -> None:
        """Give each state a disc of this area, where 1 fills the largest node."""
        if _differ(shares := _shares(scales), self._scales):
            self._scales = shares
            self._resize_nodes()

    def recolor(self, colors: Sequence[Color] | None) -> None:
        """Give each state a colour; None restores the cast's."""
        chosen = self._own_colors if colors is None else tuple(colors)
        if chosen != self._colors:
            self._colors = chosen
            self._restyle_nodes()
            if self._specks is not None:
                self._specks.recolor([chosen[state] for state in self._small.tolist()])
            if self.drawing.color_coded:
                for link, arrow in self._arrows.items():
                    arrow.key_to(chosen[self.cast.chain.sources[link]])
                self._restyle_arrows(self._arrows)

    def _resize_nodes(self) -> None:
        self._restyle_nodes()
        if self._specks is not None:
            shares = self._levels, self._scales
            self._specks.resize(*(None if s is None else s[self._small] for s in shares))

    def _restyle_nodes(self) -> None:
        levels, scales = self._levels, self._scales
        if scales is not None:
            scales = np.minimum(scales / self._area_shares, 1)
        for state, node in self._nodes.items():
            node.restyle(
                self._colors[state],
                self._appeared(_NODES_APPEAR, state),
                None if levels is None else round(float(levels[state]), 3),
                None if scales is None else round(float(scales[state]), 3),
            )

    def _restyle_arrows(self, links: Iterable[int]) -> None:
        sources, labelled = self.cast.chain.sources, self._appeared(_LABELS_APPEAR)
        for link in links:
            drawn = self._appeared(_ARROWS_APPEAR, int(sources[link]))
            self._arrows[link].restyle(drawn, labelled, self._strengths.get(link, 0), self._accent)

    def _appeared(self, span: tuple[float, float], state: int | None = None) -> float:
        """How far something has come in. What belongs to a state waits for that state's turn."""
        share = (self._progress - span[0]) / (span[1] - span[0])
        if state is not None:
            share = (share - 0.4 * state / len(self.cast)) / 0.6
        share = min(max(share, 0.0), 1.0)
        return share * share * (3 - 2 * share)


def _shares(values: ArrayLike | None) -> Floats | None:
    return None if values is None else np.clip(np.asarray(values, float), 0, 1)


def _differ(new: Floats | None, old: Floats | None) -> bool:
    return new is not old if new is None or old is None else not np.array_equal(new, old)

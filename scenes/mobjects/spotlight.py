"""Points out the states and arrows that a caption speaks of, in a diagram too full to label."""

from collections.abc import Sequence

import numpy as np

from markovreel.scenes.layout.curves import join
from markovreel.scenes.layout.diagram import labels
from markovreel.scenes.layout.diagram.drawing import Tag, half_size
from markovreel.scenes.layout.plane import Spots, overflow, unit
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.diagram_nodes import plate, tag_label
from markovreel.scenes.mobjects.ink import Part, Shape
from markovreel.scenes.style.numbers import link_label
from markovreel.scenes.style.typeset import SMALLEST, Block, typeset

_LEAST_RING, _MARGIN = 13.0, 5.0
_REACHES = 0, 22, 48
_WAYS = 1j * np.exp(2j * np.pi * np.array([0, 8, 4, 12, 2, 14, 6, 10, 1, 15, 7, 9]) / 16)
_ALONG_ROUTE = [24, 28, 20, 32, 16, 36, 12]
_MOST_WRITTEN = 12


class Spotlight(Part):
    """Add it above the diagram. Its words may cover nameless nodes and arrows, but no others."""

    def __init__(self, diagram: Diagram, states: Sequence[int], links: Sequence[int] = ()) -> None:
        """`states` get rings and names, and `links` their chances, unless the diagram has those."""
        super().__init__()
        self._diagram, self._color = diagram, diagram.cast.theme.accent
        drawing, nodes = diagram.drawing, diagram.drawing.nodes
        states, named = list(dict.fromkeys(states)), list(drawing.names)
        margins = np.maximum(_LEAST_RING - nodes.radii, _MARGIN)
        tags = [*drawing.names.values(), *drawing.probabilities.values()]
        self._taken = [(tag.at, half_size(tag.text)) for tag in tags]
        self._taken += [(nodes.centres[s], nodes.halves[s]) for s in named]
        few = states[:_MOST_WRITTEN]
        self._taken += [(nodes.centres[s], nodes.halves[s] + margins[s] * (1 + 1j)) for s in few]
        outlines = (diagram.outline(state, margins[state]) for state in states)
        self.add(Shape(self._color, join(*outlines), width=4))
        self.words = self.put(Part())
        for state in few:
            if state not in named:
                self._name(state, margins[state])
        if len(links) <= _MOST_WRITTEN:
            for link in links:
                if link not in drawing.probabilities:
                    self._chance(link)

    def _name(self, state: int, margin: float) -> None:
        text = self._typeset(self._diagram.cast.name(state), SMALLEST)
        self._write(text, self._round(state, margin, text))

    def _round(self, state: int, margin: float, text: Block) -> Spots:
        node, half = self._diagram.drawing.nodes[[state]], np.array(half_size(text))
        rims = (node.rim(_WAYS, margin + reach) for reach in _REACHES)
        return np.concatenate([labels.beside(rim, _WAYS, half) for rim in rims])

    def _chance(self, link: int) -> None:
        chain, nodes = self._diagram.cast.chain, self._diagram.drawing.nodes
        text = self._typeset(link_label(chain, link), 28)
        spots = self._diagram.route(link)[_ALONG_ROUTE] @ np.array([1, 1j])
        if chain.sources[link] == chain.targets[link]:
            outwards = unit(spots - nodes.centres[chain.sources[link]])
            spots = labels.beside(spots, outwards, np.array(half_size(text)))
            # At the edge of the box, the nearest free place round the node will do.
            others = self._round(int(chain.sources[link]), _MARGIN, text)
            spots = np.append(spots, others[np.argsort(np.abs(others - spots[0]))])
        self._write(text, spots)

    def _typeset(self, text: str, size: float) -> Block:
        width = min(10 * SMALLEST, self._diagram.box.width / 2.6)
        return typeset(text, size, family=self._diagram.cast.theme.font, bold=True, width=width)

    def _write(self, text: Block, spots: Spots) -> None:
        """At the first of `spots` that is free, if any is."""
        half, theme = half_size(text), self._diagram.cast.theme
        centres, halves = np.array(self._taken).reshape(-1, 2).T
        offsets, limits = spots[:, None] - centres, half + halves + (4 + 3j)
        clashes = (np.abs(offsets.real) < limits.real) & (np.abs(offsets.imag) < limits.imag)
        free = ~clashes.any(axis=1) & (overflow(spots, self._diagram.box, np.array(half)) == 0)
        if free.any():
            tag = Tag(text, complex(spots[free.argmax()]))
            self._taken.append((tag.at, half))
            self.words.add(Shape(theme.background, plate(tag)))
            self.words.add(tag_label(theme, tag, self._color, bold=True))

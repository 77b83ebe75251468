"""The links of a diagram: one mobject each where they are few, and a web where they are many."""

from collections.abc import Mapping

import numpy as np

from markovreel.scenes.layout.curves import NOTHING, Curves, join, segments
from markovreel.scenes.layout.diagram.arcs import STRAIGHT, Arcs
from markovreel.scenes.layout.diagram.drawing import Drawing, Tag, half_size
from markovreel.scenes.layout.diagram.tracks import Tracks
from markovreel.scenes.layout.plane import as_points, gap_to_rectangles
from markovreel.scenes.mobjects.diagram_nodes import tag_label
from markovreel.scenes.mobjects.ink import Part, Shape
from markovreel.scenes.style.colors import Color, legible, mix
from markovreel.scenes.style.theme import Theme

_TUCKED_UNDER_RIM = 2
_AIR_ROUND_LABEL = 5
_THICKENING = 3.0
_GLOW_STEPS = 4


class Arrow(Part):
    """Filled rather than stroked, so that its width can change."""

    def __init__(self, theme: Theme, drawing: Drawing, row: int) -> None:
        super().__init__()
        self._theme, self._arc = theme, drawing.arrows[row : row + 1]
        self._width, self._head = float(drawing.widths[row]), float(drawing.heads[row])
        tag = drawing.probabilities.get(int(drawing.links[row]))
        self._gap = _interruption(self._arc, tag) if tag else None
        self._form: tuple[float, float] | None = None
        self.line = self.put(Shape(theme.line))
        self.label = self.put(tag_label(theme, tag, theme.text)) if tag else None
        self.key_to(None)

    def key_to(self, color: Color | None) -> None:
        """From the next `restyle`, rest in a shade of `color` rather than in grey."""
        theme = self._theme
        self._line_color, self._text_color = theme.line, theme.tint(theme.text, 0.86)
        if color is not None:
            self._line_color = mix(theme.line, color, 0.6)
            self._text_color = legible(color, theme.background)

    def restyle(self, drawn: float, labelled: float, strength: float, color: Color) -> None:
        if (drawn, strength) != self._form:
            self._form = drawn, strength
            self.line.draw(self._outline(drawn, strength) if drawn > 0 else NOTHING)
        self.line.paint(mix(self._line_color, color, strength))
        if self.label is not None:
            self.label.show(labelled).paint(mix(self._text_color, color, strength))

    def _outline(self, drawn: float, strength: float) -> Curves:
        arc, length = self._arc, float(self._arc.lengths[0])
        head = self._head * (1 + 0.25 * strength)
        so_far = arc if drawn == 1 else arc.part(0, drawn)
        # The shaft ends just inside the head, so that no seam shows.
        cuts = [-_TUCKED_UNDER_RIM / length, drawn * float(so_far.necks(head - 1)[0])]
        if self._gap and self._gap[0] < cuts[1]:
            cuts[1:1] = self._gap[0], min(self._gap[1], cuts[1] - 1e-3)
        shaft = arc.part(cuts[::2], cuts[1::2]).ribbons(self._width + _THICKENING * strength)
        return join(shaft, so_far.heads(head))


class Web(Part):
    """Many arrows, as one shape for each width and strength."""

    def __init__(self, theme: Theme, drawing: Drawing, tracks: Tracks) -> None:
        super().__init__()
        assert drawing.strengths is not None
        self._tracks = tracks
        self._glow_width = min(float(drawing.widths.max(initial=1)) + 2, 5)
        self._glow_head = max(float(drawing.heads.max(initial=0)), 9) * 1.25
        styles = np.column_stack([drawing.strengths, drawing.widths])
        for strength, width in np.unique(styles, axis=0).tolist():
            chosen = (styles == (strength, width)).all(axis=1)
            arrows, heads = drawing.arrows[chosen], drawing.heads[chosen]
            shafts = _strokes(arrows.part(0, arrows.necks(heads * 0.9)))
            self.add(Shape(theme.line, shafts, width=width).show(strength))
            tips = arrows[heads > 0].heads(heads[heads > 0])
            self.add(Shape(theme.tint(theme.line, min(1.0, strength + 0.25)), tips))
        self._glows = [
            self.put(Shape(theme.accent).show((step + 1) / _GLOW_STEPS))
            for step in range(_GLOW_STEPS)
        ]

    def highlight(self, strengths: Mapping[int, float], color: Color) -> None:
        links = np.array(list(strengths), int)
        steps = np.rint(np.array(list(strengths.values())) * _GLOW_STEPS)
        for step, glow in enumerate(self._glows, 1):
            arrows = self._tracks.arrows(links[steps == step])
            glow.paint(color).draw(solid_arrows(arrows, self._glow_width, self._glow_head))


def solid_arrows(arrows: Arcs, width: float, head: float) -> Curves:
    if not len(arrows):
        return NOTHING
    return join(arrows.part(0, arrows.necks(head - 1)).ribbons(width), arrows.heads(head))


def _strokes(arcs: Arcs) -> Curves:
    """As few curves as will do, since there may be thousands."""
    turns = np.abs(arcs.sweeps)
    lines = arcs[turns <= STRAIGHT]
    return join(
        segments(as_points(lines.starts), as_points(lines.ends)),
        arcs[(turns > STRAIGHT) & (turns <= 2)].beziers(1).reshape(-1, 4, 2),
        arcs[turns > 2].beziers(3).reshape(-1, 4, 2),
    )


def _interruption(arc: Arcs, tag: Tag) -> tuple[float, float] | None:
    """The stretch of an arrow that gives way to a label lying on it."""
    gaps = gap_to_rectangles(arc.sample(201)[0] - tag.at, half_size(tag.text))
    if gaps.min() > 0:
        return None
    hidden = np.flatnonzero(gaps < _AIR_ROUND_LABEL) / 200
    return float(hidden[0]), float(hidden[-1])

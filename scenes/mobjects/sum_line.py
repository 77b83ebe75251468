"""A line of working whose terms have the colours of their states."""

from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import rounded
from markovreel.scenes.mobjects.ink import Label, Panel, Shape
from markovreel.scenes.stories.sums import Sum
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.typeset import SMALLEST

_SPACE, _PADDING = 0.3, 22
_SMALLEST_WITH_ALL_TERMS = 26


class SumLine(Panel):
    """The type shrinks to fit `box`, and then the last terms give way to "…".

    A centred line has a plate behind it, which tells it from a caption.
    """

    def __init__(
        self, cast: Cast, box: Box, line: Sum, size: float = 38, *, centred: bool = True
    ) -> None:
        super().__init__(box)
        theme, box = cast.theme, box.inset(left=_PADDING, right=_PADDING) if centred else box
        for kept in range(len(line.terms), -1, -1):
            pieces = _pieces(cast, line, kept)
            length = sum(theme.width_of(text, 1) + _SPACE for text, _ in pieces) - _SPACE
            if length * _SMALLEST_WITH_ALL_TERMS <= box.width:
                break
        self.type_size = size = max(SMALLEST, min(size, int(box.width / length)))
        x = max(box.left, box.centre[0] - length * size / 2) if centred else box.left
        if centred:
            plate = Box.around(box.centre, min(box.width, length * size) + 2 * _PADDING, box.height)
            self.add(Shape(theme.surface, rounded(plate, 16)))
        self.pieces = []
        for text, color in pieces:
            if (room := box.right - x + 1) > size or theme.width_of(text, size) <= room:
                at = x, box.centre[1]
                label = Label(theme, text, at, size=size, color=color, align="left", width=room)
                self.pieces.append(self.put(label))
                x += label.block.width + _SPACE * size

    @staticmethod
    def length_of(cast: Cast, line: Sum) -> float:
        """In ems, with every term."""
        pieces = _pieces(cast, line, len(line.terms))
        return sum(cast.theme.width_of(text, 1) + _SPACE for text, _ in pieces)


def _pieces(cast: Cast, line: Sum, kept: int) -> list[tuple[str, Color | None]]:
    terms: list[tuple[str, Color | None]] = [(t, cast.color(s)) for t, s in line.terms[:kept]]
    if line.incomplete or kept < len(line.terms):
        terms.append(("…", None))
    pieces = [(line.opening, None), *[p for term in terms for p in (("+", None), term)][1:]]
    return [piece for piece in [*pieces, (line.closing, None)] if piece[0]]

"""Rounded tiles that fill a box, each with a headline and a line under it."""

from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import rounded
from markovreel.scenes.mobjects.ink import Label, Panel, Shape
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme
from markovreel.scenes.style.typeset import SMALLEST

_GAP, _TALLEST, _LOWEST, _NARROWEST = 20, 250, 100, 420


def is_strip(box: Box) -> bool:
    """Whether things in `box` go side by side."""
    return box.width > 2.2 * box.height


def _most_across(box: Box) -> int:
    return max(1, int(box.width / _NARROWEST)) if is_strip(box) else 1


def tile_room(box: Box) -> int:
    """How many tiles fit in `box`."""
    return _most_across(box) * max(1, int((box.height + _GAP) / (_LOWEST + _GAP)))


def tile_boxes(box: Box, count: int) -> list[Box]:
    down = -(-count // _most_across(box))
    spare = max(0, box.height + _GAP - down * (_TALLEST + _GAP))
    rows = box.inset(top=spare / 2, bottom=spare / 2).rows(*[1] * down, gap=_GAP)
    across = -(-count // down)
    # The last row's tiles widen to fill it.
    counts = [min(across, count - row * across) for row in range(down)]
    return [c for row, n in zip(rows, counts, strict=True) for c in row.columns(*[1] * n, gap=_GAP)]


def size_to_fit(theme: Theme, text: str, width: float, largest: float, bold: bool = False) -> int:
    """The size, up to `largest`, at which `text` takes one line, or else the smallest allowed."""
    return int(max(SMALLEST, min(largest, (width - 1) / (theme.width_of(text, 1, bold) or 1))))


class Tile(Panel):
    def __init__(
        self,
        theme: Theme,
        box: Box,
        headline: str,
        detail: str,
        color: Color | None = None,
        right_room: float = 0,
    ) -> None:
        """`right_room` is kept free beside the headline."""
        super().__init__(box)
        self.add(Shape(theme.surface, rounded(box, 18)))
        self.rim = self.put(Shape(theme.accent, rounded(box.inset(1.5), 17), width=3).show(0))
        self.inner = inner = box.inset(left=26, right=26)
        roomy, middle = box.height >= 150, box.centre[1]
        room = inner.width - right_room
        self.headline = self.put(
            Label(
                theme,
                headline,
                (inner.left, middle + (32 if roomy else 24)),
                size=size_to_fit(theme, headline, room, 44 if roomy else 34, True),
                color=color,
                align="left",
                bold=True,
                width=room,
            )
        )
        self.detail = self.put(
            Label(
                theme,
                detail,
                (inner.left, middle - (28 if roomy else 16)),
                size=size_to_fit(theme, detail, inner.width, 34 if roomy else 28),
                align="left",
                width=inner.width,
            )
        )

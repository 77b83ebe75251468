"""Rounded tiles that fill a box, each with a headline and a line under it."""

from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import rounded
from markovreel.scenes.mobjects.ink import Label, Panel, Shape
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme
from markovreel.scenes.style.typeset import SMALLEST

_GAP, _TALLEST, _LOWEST = 20, 250, 100


def tile_room(box: Box) -> int:
    """How many tiles fit in `box`."""
    if box.width > 2 * box.height:
        return 2 * max(1, int((box.height + _GAP) / (_LOWEST + _GAP)))
    return int((box.height + _GAP) / (_LOWEST + _GAP))


def tile_boxes(box: Box, count: int) -> list[Box]:
    """One under another, in two columns if that would make them too low."""
    across = 1 if count * (_LOWEST + _GAP) <= box.height + _GAP else 2
    down = -(-count // across)
    spare = max(0, box.height + _GAP - down * (_TALLEST + _GAP))
    rows = box.inset(top=spare / 2, bottom=spare / 2).rows(*[1] * down, gap=_GAP)
    return [cell for row in rows for cell in row.columns(*[1] * across, gap=_GAP)][:count]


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

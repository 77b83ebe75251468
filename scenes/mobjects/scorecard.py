"""A small table of results, whose rows and columns can come in one at a time."""

from collections.abc import Sequence

from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import rounded
from markovreel.scenes.mobjects.axes import HEADING, heading
from markovreel.scenes.mobjects.ink import Label, Panel, Part, Shape
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme
from markovreel.scenes.style.typeset import SMALLEST

Text = tuple[str, Color]

_HEADS, _PADDING, _GUTTER = 48, 18, 16
_LEAST_ROW = 38


class Scorecard(Panel):
    def __init__(
        self,
        theme: Theme,
        box: Box,
        title: str,
        heads: Sequence[Text],
        rows: Sequence[tuple[Text, Sequence[Text]]],
        *,
        stacked: bool = False,
    ) -> None:
        """A row is a name and its cells. If `stacked`, the name has a line of its own."""
        height = min((box.height - HEADING - _HEADS) / len(rows), 170 if stacked else 96)
        spare = box.height - HEADING - _HEADS - height * len(rows)
        super().__init__(box := box.inset(top=spare / 2, bottom=spare / 2))
        inner = box.inset(left=_PADDING, right=_PADDING, top=HEADING)
        texts = [[text for text, _ in column] for column in zip(*(c for _, c in rows), strict=True)]
        ems = [max(theme.width_of(text, 1) for text in column) for column in texts]
        name_ems = 0 if stacked else min(7, max(theme.width_of(r[0][0], 1, True) for r in rows))
        across = (inner.width - _GUTTER * len(heads)) / (name_ems + sum(ems))
        size = max(SMALLEST, int(min(34, across, height * (0.32 if stacked else 0.62))))
        head_size = 28 if box.width > 700 else SMALLEST
        widths = [
            max(em * size, theme.width_of(head, head_size))
            for em, (head, _) in zip(ems, heads, strict=True)
        ]
        name_room = max(0, min(name_ems * size, inner.width - sum(widths) - _GUTTER * len(heads)))
        gap = (inner.width - name_room - sum(widths)) / (len(heads) - stacked)
        middles = [
            inner.right - sum(widths[k:]) - gap * (len(heads) - 1 - k) + widths[k] / 2
            for k in range(len(heads))
        ]
        self.add(heading(theme, title, box))
        for (head, color), x in zip(heads, middles, strict=True):
            self.add(Label(theme, head, (x, inner.top - _HEADS / 2), size=head_size, color=color))

        self.rows: list[Part] = []
        self.outlines: list[Shape] = []
        self.results: list[Part] = []
        self.cells: list[list[Label]] = []
        for number, ((name, color), cells) in enumerate(rows):
            y = inner.top - _HEADS - (number + 0.5) * height
            tile = Box.around((box.centre[0], y), box.width, height - (12 if stacked else 4))
            lift = 0.19 * height * stacked
            room = inner.width if stacked else name_room
            at = inner.left, y + lift
            label = Label(
                theme, name, at, size=size, color=color, align="left", bold=True, width=room
            )
            self.cells.append(
                [
                    Label(theme, text, (x, y - lift), size=size, color=ink)
                    for (text, ink), x in zip(cells, middles, strict=True)
                ]
            )
            self.results.append(Part(*self.cells[-1]))
            self.outlines.append(Shape(theme.accent, rounded(tile, 12), width=3).show(0))
            tile_shape = Shape(theme.surface, rounded(tile, 12))
            self.rows.append(self.put(Part(tile_shape, self.outlines[-1], label, self.results[-1])))

    @staticmethod
    def room_for(box: Box) -> int:
        """How many rows of one line fit in `box`."""
        return max(1, int((box.height - HEADING - _HEADS) / _LEAST_ROW))

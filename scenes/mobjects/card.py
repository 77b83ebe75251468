"""A card of short facts: a phrase on the left of each line, and a value on the right."""

from collections.abc import Sequence

from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import rounded
from markovreel.scenes.mobjects.ink import Label, Panel, Shape
from markovreel.scenes.style.theme import Theme

_LINE, _PADDING = 48, 22


class Card(Panel):
    def __init__(
        self, theme: Theme, box: Box, header: tuple[str, str], facts: Sequence[tuple[str, str]]
    ) -> None:
        """It hangs from the top of `box`, and `self.box` is the part that it needs."""
        room = max(2, int((box.height - 2 * _PADDING) / _LINE) - 1)
        if len(facts) > room:
            facts = [*facts[: room - 1], (f"and {len(facts) - room + 1} more", "")]
        super().__init__(box.cut_top(2 * _PADDING - 12 + _LINE * (len(facts) + 1))[0])
        self.add(Shape(theme.surface, rounded(self.box, 18)))
        inner = self.box.inset(left=30, right=30, top=_PADDING - 6)
        self.values = []
        for line, (phrase, value) in enumerate([header, *facts]):
            y = inner.top - (line + 0.5) * _LINE
            size, color = (34 if box.width > 600 else 28, None) if line else (26, theme.muted)
            right = Label(theme, value, (inner.right, y), size=size, color=color, align="right")
            room_left = inner.width - right.block.width - 20
            left = Label(
                theme,
                phrase,
                (inner.left, y),
                size=size,
                color=color,
                align="left",
                width=room_left,
            )
            self.add(left, right)
            self.values += [right] if line else []

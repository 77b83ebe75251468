"""Conditions, each ticked or crossed."""

from collections.abc import Sequence

from markovreel.scenes.layout.box import Box
from markovreel.scenes.mobjects.ink import Label, Panel
from markovreel.scenes.style.theme import Theme
from markovreel.scenes.style.typeset import SMALLEST


class Checklist(Panel):
    """In one centred line if they fit, and otherwise one under another."""

    def __init__(
        self, theme: Theme, box: Box, conditions: Sequence[tuple[str, bool]], size: float = 32
    ) -> None:
        super().__init__(box)
        texts = [f"{'✓' if holds else '✗'} {text}" for text, holds in conditions]
        length = sum(theme.width_of(text, 1) for text in texts) + len(texts) - 1
        in_line = length * SMALLEST <= box.width
        size = min(size, int(box.width / length)) if in_line else SMALLEST
        left = box.centre[0] - length * size / 2
        self.items = []
        for row, (text, (_, holds)) in enumerate(zip(texts, conditions, strict=True)):
            width = theme.width_of(text, size)
            at = box.point(0.5, 1 - (row + 0.5) / len(texts))
            if in_line:
                at, left = (left + width / 2, box.centre[1]), left + width + size
            color = theme.good if holds else theme.bad
            self.items.append(self.put(Label(theme, text, at, size=size, color=color)))

"""Lines of facts on a card that fills its box, with type as large as the box allows."""

from collections.abc import Sequence

from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import rounded
from markovreel.scenes.mobjects.ink import Label, Panel, Part, Shape
from markovreel.scenes.mobjects.tiles import size_to_fit
from markovreel.scenes.style.theme import Theme


class Facts(Panel):
    def __init__(self, theme: Theme, box: Box, facts: Sequence[tuple[str, str]]) -> None:
        """Each fact is a phrase and the longest value that it will have."""
        super().__init__(box)
        self.add(Shape(theme.surface, rounded(box, 18)))
        side = 26 if box.width > 480 else 16
        inner = box.inset(left=side, right=side, top=0.07 * box.height, bottom=0.07 * box.height)
        cells = inner.rows(*[1] * len(facts), gap=0)
        largest = min(36, 0.7 * cells[0].height)
        size = min(size_to_fit(theme, "  ".join(fact), inner.width - 8, largest) for fact in facts)
        self.values: list[Label] = []
        self.lines: list[Part] = []
        for (phrase, text), cell in zip(facts, cells, strict=True):
            value = Label(theme, text, cell.point(1, 0.5), size=size, align="right")
            name = Label(
                theme,
                phrase,
                cell.point(0, 0.5),
                size=size,
                color=theme.muted,
                align="left",
                width=cell.width - value.block.width - 8,
            )
            self.values.append(value)
            self.lines.append(self.put(Part(name, value)))

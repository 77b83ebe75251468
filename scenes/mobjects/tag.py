"""A short label on a patch of background, which can sit over a chart's grid."""

from collections.abc import Iterable, Sequence

from markovreel.scenes.layout.box import Box, Point
from markovreel.scenes.layout.curves import rounded
from markovreel.scenes.mobjects.ink import Label, Part, Shape
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme

_AIR = 4


class Tag(Part):
    def __init__(
        self, theme: Theme, text: str, color: Color, size: float, width: float | None = None
    ) -> None:
        self.patch = Shape(theme.background)
        self.label = Label(theme, text, size=size, color=color, bold=True, width=width)
        super().__init__(self.patch, self.label)

    @property
    def box(self) -> Box:
        return self.label.box.inset(-_AIR)

    def place_by(
        self, point: Point, corners: Iterable[Point], room: Box, taken: Sequence[Box], gap: float
    ) -> bool:
        """Go to the first free corner of `point`, where (1, 1) is top right, if there is one."""
        width, height = self.box.width, self.box.height
        for across, up in corners:
            at = point[0] + across * (width / 2 + gap), point[1] + up * (height / 2 + gap)
            box = Box.around(at, width, height)
            if room.contains(box) and not any(map(box.overlaps, taken)):
                self.label.place(at)
                self.patch.draw(rounded(self.box, 8))
                return True
        return False

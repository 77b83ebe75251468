"""A view's frames, at any time and in any order."""

from collections.abc import Iterator
from typing import Any

from PIL import Image

from markovreel.scenes.frames.masks import Rect
from markovreel.scenes.frames.painter import Painter, Pixels
from markovreel.scenes.views.view import View


class Film:
    """A view tells one painter of its changes, so only the newest film of a view is valid."""

    def __init__(
        self, view: View[Any], size: tuple[int, int] | None = None, transparent: bool = False
    ) -> None:
        self.view, self.timeline, self.transparent = view, view.story.timeline, transparent
        self.size: tuple[int, int] = size or view.story.options.pixels
        background = None if transparent else view.theme.background
        self._painter = Painter(view, self.size, background, view.logo)

    def frames(self) -> Iterator[tuple[Pixels, list[Rect]]]:
        """Each frame in the same array, with the rectangles that differ from the frame before."""
        for frame in range(self.timeline.frame_count):
            self.view.seek(self.timeline.frame_time(frame))
            damage = self._painter.update()
            yield self._painter.pixels, damage if frame else [(0, 0, *self.size)]

    def still(self, time: float) -> Image.Image:
        self.view.seek(time)
        self._painter.update()
        if self.transparent:
            return Image.frombytes("RGBA", self.size, self._painter.pixels.data, "raw", "BGRa")
        return self._painter.image()

"""The reel of one scene."""

from collections.abc import Iterable, Iterator
from typing import Any

import cairo
from PIL import Image

from markovreel.scenes.files.reel import Audio, Frame, Reel, cues_of, steps_of
from markovreel.scenes.frames.film import Film
from markovreel.scenes.frames.vectors import draw_view
from markovreel.scenes.stories.story import Table
from markovreel.scenes.views.view import View


class ViewReel(Reel):
    def __init__(self, view: View[Any], audio: Audio | None = None) -> None:
        story, timeline = view.story, view.story.timeline
        super().__init__(
            title=story.title,
            theme=story.theme,
            size=story.options.pixels,
            frame_rate=timeline.frame_rate,
            frame_count=timeline.frame_count,
            cues=cues_of(timeline),
            steps=steps_of(timeline),
            captioned=not story.options.no_captions,
            audio=audio,
        )
        self.view = view

    def frames(self, transparent: bool = False) -> Iterator[Frame]:
        return Film(self.view, transparent=transparent).frames()

    def still(
        self, time: float, size: tuple[int, int] | None = None, transparent: bool = False
    ) -> Image.Image:
        return Film(self.view, size, transparent).still(time)

    def draw(
        self, context: "cairo.Context[cairo.Surface]", time: float, transparent: bool = False
    ) -> None:
        self.view.seek(time)
        draw_view(context, self.view, transparent)

    def tables(self) -> Iterable[Table]:
        return self.view.story.tables()  # type: ignore[no-any-return]

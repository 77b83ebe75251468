"""A story as a `manim.Scene`: the one place that touches Manim's renderer."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from manim import Animation, Camera, ManimColor, Scene, config

from markovreel.scenes.frames.painter import Painter
from markovreel.scenes.mobjects.ink import UNIT, Part
from markovreel.scenes.registry import scene_named
from markovreel.scenes.views.view import View


class StoryScene(Scene):
    """Renders with the stock `manim` command, which sets the size and the frame rate.

    Subclass a scene and set `options`, with the keys that `markovreel.render` takes.
    """

    scene: ClassVar[str]
    options: ClassVar[Mapping[str, Any]] = {}

    def construct(self) -> None:
        entry = scene_named(self.scene)
        picture = {"size": f"{config.pixel_width}x{config.pixel_height}", "fps": config.frame_rate}
        story = entry.story(entry.options.parse({**self.options, **picture}))
        story.print_notes()
        self.view = view = entry.view(story)
        camera = self.camera
        assert isinstance(camera, Camera), "markovreel's scenes need Manim's Cairo renderer"
        camera.background_color = ManimColor(view.theme.background)
        camera.frame_width, camera.frame_height = view.frame.width * UNIT, view.frame.height * UNIT
        if view.logo:
            backdrop = Painter(Part(), story.options.pixels, view.theme.background, view.logo)
            backdrop.update()
            camera.set_background(np.asarray(backdrop.image().convert("RGBA")))
        self.add(view)
        self.play(_Tell(view))


class _Tell(Animation):
    def __init__(self, view: View[Any]) -> None:
        timeline = view.story.timeline
        # Manim counts frames with np.arange, which a rounding error could take one frame further.
        super().__init__(view, run_time=timeline.duration - 1e-9)
        self.view = view

    def begin(self) -> None:
        """The usual copy of the starting state is not needed."""
        self.interpolate(0)

    def update_mobjects(self, dt: float) -> None:
        """There is no starting copy to update."""

    def interpolate(self, alpha: float) -> None:
        timeline = self.view.story.timeline
        frame = min(round(alpha * timeline.frame_count), timeline.frame_count - 1)
        self.view.seek(timeline.frame_time(frame))

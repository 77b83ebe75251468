"""One scene, from options to files. All input is checked before Manim is imported."""

import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer

from markovcore.errors import InputError
from markovreel.scenes.errors import RenderError
from markovreel.scenes.files.destination import Destination
from markovreel.scenes.options.common import CommonOptions
from markovreel.scenes.options.declare import declarations
from markovreel.scenes.registry import Entry, scene_named
from markovreel.scenes.stories.story import Story


@dataclass(frozen=True)
class Clip:
    """What was written. It can be used wherever a path can."""

    paths: tuple[Path, ...]
    story: Story[Any]

    @property
    def path(self) -> Path:
        return self.paths[0]

    def __fspath__(self) -> str:
        return str(self.path)


def render(scene: str, chain: object = None, **options: Any) -> Clip:
    """Render a scene. The options are the command line's, with underscores for hyphens.

    >>> render("surfer", "web5", steps=250, output="surfer.mp4")  # doctest: +SKIP
    """
    entry = scene_named(scene)
    chosen = entry.options.parse(options if chain is None else {"chain": chain, **options})
    still = chosen.storyboard or chosen.at is not None
    suffixes = [".png"] if still else [".mp4", ".png"]
    destinations = [Destination.checked(name, suffixes, _inputs(chosen)) for name in chosen.output]
    story = entry.story(chosen)
    story.print_notes()
    if chosen.at is not None and chosen.at > story.timeline.duration:
        raise InputError(f"--at {chosen.at:g}: the clip ends at {story.timeline.duration:.1f} s.")
    if not destinations:
        words = f"{scene} {story.subject} {'storyboard' * chosen.storyboard}"
        destinations = [Destination.default(words, suffixes[0])]
    clip = Clip(_write(entry, story, destinations), story)
    if chosen.preview:
        typer.launch(str(clip.path.resolve()))
    return clip


def _inputs(options: CommonOptions) -> list[Path]:
    values = [getattr(options, d.name) for d in declarations(type(options)) if d.path]
    items = [item for value in values for item in (value if isinstance(value, tuple) else [value])]
    # Unlike pathlib's, this test accepts inline matrices too long to be file names.
    return [Path(i) for i in items if isinstance(i, str | Path) and os.path.isfile(i)]  # noqa: PTH113


def _write(entry: Entry, story: Story[Any], destinations: list[Destination]) -> tuple[Path, ...]:
    import av
    from tqdm import tqdm

    from markovreel.scenes.files.mp4 import write_mp4
    from markovreel.scenes.files.storyboard import storyboard
    from markovreel.scenes.frames.film import Film

    options, timeline, view = story.options, story.timeline, entry.view(story)
    try:
        with TemporaryDirectory(prefix="markovreel-") as scratch:
            made = {d.suffix: Path(scratch, "clip" + d.suffix) for d in destinations}
            if ".mp4" in made:
                film = Film(view)
                frames = tqdm(film.frames(), entry.name, timeline.frame_count, False, disable=None)
                write_mp4(made[".mp4"], frames, film.size, timeline.frame_rate)
            if ".png" in made:
                time = timeline.closing_time if options.at is None else options.at
                image = storyboard(view) if options.storyboard else Film(view).still(time)
                image.save(made[".png"], compress_level=3)
            return tuple(d.publish(made[d.suffix]) for d in destinations)
    except (OSError, av.FFmpegError) as error:
        cause = error.strerror or error
        raise RenderError(f"Could not write {destinations[0].path}: {cause}.") from error

"""One scene, from options to files. All input is checked before Manim is imported."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import typer

from markovcore.errors import InputError
from markovreel.scenes.files.outputs import (
    STILLS,
    SUFFIXES,
    Output,
    default_output,
    named_outputs,
    workshop,
    write_outputs,
)
from markovreel.scenes.files.reel import Audio
from markovreel.scenes.files.written import Written
from markovreel.scenes.narration import narrated_story
from markovreel.scenes.options.common import CommonOptions
from markovreel.scenes.options.declare import declarations
from markovreel.scenes.registry import Entry, scene_named
from markovreel.scenes.stories.story import Story


@dataclass(frozen=True)
class Clip(Written):
    story: Story[Any] = field(repr=False)


def render(scene: str, chain: object = None, **options: Any) -> Clip:
    """Render a scene. The options are the command line's, with underscores for hyphens.

    >>> render("surfer", "web5", steps=250, output="surfer.mp4")  # doctest: +SKIP
    """
    entry = scene_named(scene)
    chosen = entry.options.parse(options if chain is None else {"chain": chain, **options})
    stills = [".png"] if chosen.storyboard else STILLS if chosen.at is not None else None
    destinations = named_outputs(chosen, _inputs(chosen), stills or SUFFIXES)
    story, audio = narrated_story(entry, chosen)
    story.print_notes()
    if chosen.at is not None and chosen.at > story.timeline.duration:
        raise InputError(f"--at {chosen.at:g}: the clip ends at {story.timeline.duration:.1f} s.")
    if not destinations:
        words = f"{scene} {story.subject} {'storyboard' * chosen.storyboard}"
        suffix = stills[0] if stills else ".mp4" if audio else story.default_suffix
        destinations = [default_output(chosen, words + suffix)]
    clip = _write(entry, story, audio, destinations)
    if chosen.preview:
        typer.launch(str(clip.path.resolve()))
    return clip


def _inputs(options: CommonOptions) -> list[Path]:
    values = [getattr(options, d.name) for d in declarations(type(options)) if d.path]
    items = [item for value in values for item in (value if isinstance(value, tuple) else [value])]
    # Unlike pathlib's, this test accepts inline matrices too long to be file names.
    return [Path(i) for i in items if isinstance(i, str | Path) and os.path.isfile(i)]  # noqa: PTH113


def _write(
    entry: Entry, story: Story[Any], audio: Audio | None, destinations: list[Output]
) -> Clip:
    from markovreel.scenes.files.view_reel import ViewReel

    options, reel = story.options, ViewReel(entry.view(story), audio)
    if options.storyboard:
        from markovreel.scenes.files.storyboard import storyboard

        with workshop(destinations) as scratch:
            storyboard(reel.view).save(sheet := scratch / "storyboard.png", compress_level=3)
            paths = tuple(destination.publish(sheet) for destination in destinations)
    else:
        paths = write_outputs(reel, destinations, options, at=options.at)
    return Clip(paths, reel, options.language, story)

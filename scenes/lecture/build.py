"""A lecture, from its file to its outputs. All input is checked before Manim is imported."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import typer

from markovcore.errors import InputError
from markovreel.scenes.cache import Cache
from markovreel.scenes.files.outputs import (
    STILLS,
    SUFFIXES,
    Output,
    check_outputs,
    workshop,
    write_outputs,
)
from markovreel.scenes.files.written import Written
from markovreel.scenes.lecture.chapters import chapter_list
from markovreel.scenes.lecture.document import Lecture, read_lecture
from markovreel.scenes.lecture.identity import input_files
from markovreel.scenes.lecture.joined import JoinedReel
from markovreel.scenes.lecture.overview import storyboard
from markovreel.scenes.lecture.plan import Plan
from markovreel.scenes.lecture.site import is_site, write_site
from markovreel.scenes.lecture.studio import checked_takes, render_takes

_WITHOUT_VIDEO = {*STILLS, ".pdf"}


@dataclass(frozen=True)
class LectureFiles(Written):
    duration: float
    chapter_list: str
    """To paste into a video site."""
    rendered: tuple[int, ...]
    """The numbers of the clips whose video was not in the cache, and had to be made."""
    inputs: tuple[Path, ...]


def render_lecture(file: str | os.PathLike[str], **options: Any) -> LectureFiles:
    """Render a lecture file. The options are the command line's, with underscores for hyphens.

    >>> render_lecture("week1.toml", output="week1.mp4", quality="m")  # doctest: +SKIP
    """
    lecture = read_lecture(Path(file), options)
    chosen, plans, cache = lecture.options, chosen_clips(lecture), Cache.of_user()
    inputs = lecture_inputs(lecture)
    stills = [".png"] if chosen.storyboard else STILLS if chosen.at is not None else None
    clip = f"clip {chosen.only}" if chosen.only else ""
    words = f"{lecture.path.stem} {clip} {'storyboard' * chosen.storyboard}"
    name = words + (stills[0] if stills else ".mp4")
    outputs = check_outputs(chosen, inputs, name, stills or SUFFIXES)
    if chosen.only and (sites := [out.path for out in outputs if is_site(out.path)]):
        raise InputError(
            f"'{sites[0]}' holds a whole lecture, which one clip would replace. Choose another "
            "folder, or leave out --only: clips that have not changed are not drawn again."
        )
    with workshop(outputs) as scratch:
        takes = checked_takes(plans, cache, scratch)
        moving = any(output.suffix not in _WITHOUT_VIDEO for output in outputs)
        fresh = [take for take in takes if not take.rendered and (moving or take.plan.spliced)]
        render_takes(fresh, cache, chosen.jobs)
        title = takes[0].record.title if chosen.only else lecture.title
        reel = JoinedReel(title, takes, exact=any(output.suffix in STILLS for output in outputs))
        if chosen.at is not None and chosen.at > reel.duration:
            raise InputError(f"--at {chosen.at:g}: the lecture ends at {reel.duration:.1f} s.")
        reel.keep_poster()
        paths = _write(reel, outputs, lecture, scratch)
    if chosen.preview:
        typer.launch(str(paths[0].resolve()))
    read = [Path(name) for take in takes for name in take.record.read]
    numbers = tuple(take.plan.number for take in fresh)
    chapters = chapter_list(reel.chapters)
    return LectureFiles(
        paths, reel, chosen.language, reel.duration, chapters, numbers, (*inputs, *read)
    )


def chosen_clips(lecture: Lecture) -> Sequence[Plan]:
    if (only := lecture.options.only) is None:
        return lecture.clips
    if only > len(lecture.clips):
        raise InputError(f"--only {only}: the last clip of {lecture.path} is {len(lecture.clips)}.")
    return [lecture.clips[only - 1]]


def lecture_inputs(lecture: Lecture) -> list[Path]:
    """The files that the lecture names, of those that exist."""
    files = [lecture.path]
    for plan in lecture.clips:
        with plan.place.blamed():
            files += filter(os.path.exists, input_files(plan))
    return files


def _write(
    reel: JoinedReel, outputs: list[Output], lecture: Lecture, scratch: Path
) -> tuple[Path, ...]:
    options = lecture.options
    if options.storyboard:
        storyboard(reel).save(sheet := scratch / "storyboard.png", compress_level=3)
        return tuple(output.publish(sheet) for output in outputs)
    decks = [output for output in outputs if output.suffix == ".pptx"]
    written: dict[Output, Path] = {}
    if others := [output for output in outputs if output not in decks]:
        paths = write_outputs(reel, others, options, at=options.at, fill_folder=write_site)
        written.update(zip(others, paths, strict=True))
    if decks:
        # A slide should rest on its conclusion, not fade away.
        unfaded = JoinedReel(reel.title, reel.takes, fades=False)
        written.update(zip(decks, write_outputs(unfaded, decks, options), strict=True))
    return tuple(written[output] for output in outputs)

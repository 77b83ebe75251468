"""The options of the `lecture` and `cache` commands."""

from dataclasses import dataclass
from typing import ClassVar

from markovreel.scenes.options.common import CommonOptions
from markovreel.scenes.options.declare import Options, option


@dataclass(frozen=True, kw_only=True)
class LectureOptions(CommonOptions):
    """Given on the command line, they replace the keys at the top of the file."""

    # These two belong to one clip.
    duration: ClassVar[None] = None  # type: ignore[misc]
    recording: ClassVar[None] = None  # type: ignore[misc]

    title: str | None = option(None, "Replaces the lecture's title.", group="Look")
    output: tuple[str, ...] = option(
        (),
        "What to write: anything that a scene can, or folder/ for a course site. May be repeated. "
        "By default, a new .mp4 in this folder.",
        short="-o",
        metavar="FILE",
        group="Output",
    )
    only: int | None = option(
        None, "Render just this clip, counting from 1.", minimum=1, group="Output"
    )
    jobs: int | None = option(
        None,
        "How many clips to render at once. By default, one for each core, up to 6.",
        minimum=1,
        maximum=60,
        group="Output",
    )


@dataclass(frozen=True, kw_only=True)
class LectureCommand(LectureOptions):
    file: str = option("", "The lecture's TOML file.", positional=True, metavar="FILE")
    init: bool = option(
        False, "Write a commented starter to FILE, or lecture.toml.", group="Output"
    )
    outline: bool = option(
        False, "Check the file and print every caption, ready for rewording.", group="Output"
    )
    watch: bool = option(False, "Rebuild whenever a file is saved, until Ctrl+C.", group="Output")


@dataclass(frozen=True, kw_only=True)
class CacheCommand(Options):
    clear: bool = option(False, "Empty the cache.", group="Output")

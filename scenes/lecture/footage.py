"""The stories of a lecturer's own videos and Manim scenes."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import av

from markovcore.errors import InputError
from markovreel.scenes.narration.sound import open_media
from markovreel.scenes.options.common import MAX_SECONDS, CommonOptions
from markovreel.scenes.options.declare import option
from markovreel.scenes.registry import Entry
from markovreel.scenes.stories.story import Story
from markovreel.scenes.stories.timeline import Beat

_STYLING = re.compile(r"</?(?:[biuc]|v|font|lang)\b[^>]*>")
_SHORTEST_BEAT = 0.01


@dataclass(frozen=True, kw_only=True)
class SpliceOptions(CommonOptions):
    # Footage plays at its own speed.
    duration: ClassVar[None] = None  # type: ignore[misc]

    description: str = option("", "What it shows, for the transcript.")
    subtitles: str | None = option(None, "An SRT or WebVTT file.", path=True)


@dataclass(frozen=True, kw_only=True)
class VideoOptions(SpliceOptions):
    video: str = option("", "A video file.", path=True)
    from_: float = option(0, "The second at which to begin.", minimum=0)
    to: float | None = option(None, "The second at which to end.", minimum=0)


@dataclass(frozen=True, kw_only=True)
class ManimOptions(SpliceOptions):
    manim: str = option("", "A Python file with Manim scenes.", path=True)
    class_: str | None = option(None, "Which scene, if the file has several.")
    uses: tuple[str, ...] = option((), "More files on which the picture depends.", path=True)


class _Stretch(Beat):
    """A piece of the footage, which does not wait for its caption to be read."""

    @property
    def length(self) -> float:
        return self.seconds


class VideoStory(Story[VideoOptions]):
    def prepare(self) -> None:
        options, path = self.options, Path(self.options.video)
        self.title = path.stem
        with open_media(path) as container:
            if not container.streams.video:
                raise InputError(f"video: {path} has no picture.")
            length = _length(container)
            self.has_own_sound = bool(container.streams.audio)
            self.pixel_shape = float(container.streams.video[0].sample_aspect_ratio or 1)
        self.end = length if options.to is None else min(length, options.to)
        if self.end - options.from_ < 2 * _SHORTEST_BEAT:
            raise InputError(f"from must be before the end, at {self.end:g} s.")
        if self.end - options.from_ > MAX_SECONDS:
            raise InputError(f"video: use {MAX_SECONDS // 60} minutes at most, with from and to.")

    def tell(self) -> Iterator[Beat]:
        options = self.options
        lines = _subtitles(Path(options.subtitles)) if options.subtitles else []
        stretches, now = [], options.from_
        for number, (start, end, text) in enumerate(lines, 1):
            stretches += [(f"before-{number}", "", start), (f"line-{number}", text, end)]
        stretches.append(("end" if lines else "video", "", self.end))
        shows = options.description
        for key, text, until in stretches:
            if (seconds := min(until, self.end) - now) >= _SHORTEST_BEAT:
                yield _Stretch(key, text, seconds, shows=shows, key_at=0.9)
                now, shows = now + seconds, ""


def _length(container: av.container.InputContainer) -> float:
    stream = container.streams.video[0]
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    # Screen recorders often leave the length out of the header.
    try:
        ends = [(p.pts + (p.duration or 0)) for p in container.demux(stream) if p.pts is not None]
    except av.FFmpegError as error:
        raise InputError(f"video: {container.name} is damaged: {error.strerror}.") from None
    return float((max(ends, default=0) - (stream.start_time or 0)) * (stream.time_base or 0))


def _subtitles(path: Path) -> list[tuple[float, float, str]]:
    try:
        with av.open(str(path), options={"format_whitelist": "srt,webvtt"}) as container:
            return [
                (
                    float(packet.pts * packet.time_base),
                    float((packet.pts + (packet.duration or 0)) * packet.time_base),
                    " ".join(html.unescape(_STYLING.sub("", bytes(packet).decode())).split()),
                )
                for packet in container.demux()
                if packet.pts is not None
            ]
    except (av.FFmpegError, UnicodeDecodeError):
        raise InputError(f"subtitles: {path} is not an SRT or WebVTT file in UTF-8.") from None


class SpliceEntry(Entry):
    """A Manim scene is first rendered to a video, and then has that video's story."""

    def _load(self, folder: str, suffix: str) -> Any:
        return VideoStory if suffix == "Story" else globals()[self.name.capitalize() + suffix]


SPLICES = {name: SpliceEntry(name, "", "") for name in ("video", "manim")}

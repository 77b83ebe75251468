"""What every writer consumes: a clip or a whole lecture, as words, times, pictures and sound."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from markovreel.scenes.stories.story import Table
from markovreel.scenes.stories.timeline import Timeline
from markovreel.scenes.style.theme import Theme

if TYPE_CHECKING:
    import cairo
    from PIL import Image

    from markovreel.scenes.frames.masks import Rect

Frame = tuple[NDArray[np.uint8], "list[Rect]"]
"""Blue, green, red and premultiplied alpha, and the even-edged rectangles that have changed."""

_FADE = 0.3
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")


@dataclass(frozen=True)
class Cue:
    """A beat, with its times in seconds. Cues follow one another without gaps."""

    start: float
    end: float
    caption: str
    key_time: float
    """When it shows its most telling frame."""
    section: str = ""
    """The chapter that begins here, if one does."""
    reveal: bool = False
    shows: str = ""

    def __post_init__(self) -> None:
        for name in ("caption", "section", "shows"):
            object.__setattr__(self, name, one_line(getattr(self, name)))

    @property
    def description(self) -> str:
        """All that it says and shows, for someone who cannot see it."""
        return f"{self.caption} {self.shows}".strip()


class Step(NamedTuple):
    """The moment at which the picture shows the chain at exactly this step."""

    time: float
    number: int


class Audio(NamedTuple):
    samples: NDArray[np.float32]
    """One channel, from −1 to 1. It is cut, or padded with silence, to the picture's length."""
    rate: int


@dataclass(frozen=True)
class Chapter:
    title: str
    cues: Sequence[Cue]

    @property
    def start(self) -> float:
        return self.cues[0].start

    @property
    def end(self) -> float:
        return self.cues[-1].end


@dataclass(kw_only=True, eq=False)
class Reel(ABC):
    title: str
    theme: Theme
    size: tuple[int, int]
    frame_rate: Fraction
    frame_count: int
    cues: Sequence[Cue]
    steps: Sequence[Step] = ()
    captioned: bool = True
    """The picture already shows the captions."""
    audio: Audio | None = None
    segments: Sequence[Path] = ()
    """The picture as files from `mp4.write_mp4(..., cuts)`, joined without encoding it again."""

    def __post_init__(self) -> None:
        self.title = one_line(self.title)

    @abstractmethod
    def frames(self, transparent: bool = False) -> Iterator[Frame]:
        """Every frame, perhaps in the same array. See `decoding.decoded_frames` for segments."""

    @abstractmethod
    def still(
        self, time: float, size: tuple[int, int] | None = None, transparent: bool = False
    ) -> "Image.Image":
        """RGB, or RGBA if transparent. It is never asked for while `frames` is running."""

    @abstractmethod
    def draw(
        self, context: "cairo.Context[cairo.Surface]", time: float, transparent: bool = False
    ) -> None:
        """Draw one frame as vectors, from (0, 0) at the top left to `size`."""

    def tables(self) -> Iterable[Table]:
        """Their names are distinct, and fit for file names."""
        return ()

    @property
    def duration(self) -> float:
        return float(self.frame_count / self.frame_rate)

    @property
    def closing_time(self) -> float:
        return float((self.frame_count - 1) / self.frame_rate)

    @property
    def chapters(self) -> list[Chapter]:
        firsts = [index for index, cue in enumerate(self.cues) if cue.section or not index]
        return [
            Chapter(self.cues[first].section or self.title, self.cues[first:after])
            for first, after in zip(firsts, [*firsts[1:], None], strict=True)
        ]

    @property
    def cuts(self) -> list[int]:
        """The frames at which a slide may begin. As keyframes, they can be cut without loss."""
        return [self.frame_from(cue.start) for cue in self.cues if cue.section or cue.reveal]

    @property
    def stops(self) -> dict[Cue, float]:
        """For each reveal, when to ask what happens next: before the caption ahead of it fades."""
        pairs = pairwise(self.cues)
        return {cue: max(ahead.key_time, cue.start - _FADE) for ahead, cue in pairs if cue.reveal}

    @property
    def poster_time(self) -> float:
        """A full picture that gives nothing away: the last key frame before the first reveal."""
        return [self.cues[0], *takewhile(lambda cue: not cue.reveal, self.cues)][-1].key_time

    def size_within(self, longest_side: int) -> tuple[int, int]:
        scale = min(1, longest_side / max(self.size))
        return round(self.size[0] * scale), round(self.size[1] * scale)

    def cue_at(self, time: float) -> Cue:
        return next((cue for cue in self.cues if time < cue.end), self.cues[-1])

    def frame_from(self, time: float) -> int:
        """The first frame at or after `time`."""
        return math.ceil(time * self.frame_rate - 1e-6)


def one_line(text: str) -> str:
    """Line breaks would end a subtitle, and XML cannot hold control characters."""
    return _UNPRINTABLE.sub(" ", text).strip()


def cues_of(timeline: Timeline, offset: float = 0.0) -> list[Cue]:
    """A story's cues, in a reel where it begins at `offset` seconds."""
    edges = [offset + time for time in (*timeline.starts, timeline.duration)]
    return [
        Cue(
            edges[index],
            edges[index + 1],
            beat.caption,
            offset + timeline.key_time(index),
            beat.section,
            beat.reveal,
            beat.shows,
        )
        for index, beat in enumerate(timeline.beats)
    ]


def steps_of(timeline: Timeline, offset: float = 0.0) -> list[Step]:
    """The steps that a story shows, in a reel where it begins at `offset` seconds."""
    times = [*timeline.tick_starts[:1], *timeline.tick_ends]
    return [Step(offset + t, n) for t, n in zip(times, timeline.steps.tolist(), strict=False)]

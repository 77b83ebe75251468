"""One clip on its way into a lecture: fetched from the cache, or checked and then rendered."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np

from markovreel.scenes.cache import Cache
from markovreel.scenes.files.mp4 import write_mp4
from markovreel.scenes.files.reel import Audio, Cue, Frame, Reel, Step, cues_of, steps_of
from markovreel.scenes.lecture.footage import ManimOptions, VideoStory
from markovreel.scenes.lecture.footage_frames import footage_frames, footage_sound
from markovreel.scenes.lecture.identity import clip_key, contents
from markovreel.scenes.lecture.own_scene import filmed, scene_class
from markovreel.scenes.lecture.pixels import Pixels, fade, fade_length
from markovreel.scenes.lecture.plan import Plan
from markovreel.scenes.narration import narrated_story
from markovreel.scenes.narration.sound import Samples
from markovreel.scenes.stories.story import Story, Table
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.style.typeset import typeset

_RECORD, _TABLES, _SOUND = "record.json", "tables.json", "sound.npy"


@dataclass(frozen=True)
class Record:
    """What a lecture needs to know of a clip, so that a cached one is never worked out again."""

    title: str
    frame_count: int
    cues: list[Cue]
    steps: list[Step]
    holds: dict[str, float]
    """Each beat's key, and the seconds that its narration needs."""
    notes: list[str]
    read: dict[str, str] = field(default_factory=dict)
    """The files that the lecturer's own code read, and their fingerprints."""

    @classmethod
    def of(cls, story: Story[Any]) -> Self:
        line = story.timeline
        holds = {beat.key: beat.at_least for beat in line.beats}
        return cls(story.title, line.frame_count, cues_of(line), steps_of(line), holds, story.notes)

    @classmethod
    def load(cls, folder: Path) -> Self:
        data = json.loads((folder / _RECORD).read_bytes())
        data["cues"] = [Cue(**cue) for cue in data["cues"]]
        data["steps"] = [Step(*step) for step in data["steps"]]
        return cls(**data)


class Take:
    record = Record("", 0, [], [], {}, [])
    """Empty until the clip is fetched or rehearsed, and for a Manim scene until it has run."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        """`folder` is this build's own, for the clip's files."""
        self.plan, self.folder = plan, folder
        self.fade_in, self.body, self.fade_out = (
            folder / f"{n}.mp4" for n in ("in", "body", "out")
        )
        self.rendered = False
        with plan.place.blamed():
            self.key = clip_key(plan)

    def fetch(self, cache: Cache) -> bool:
        if cache.fetch(self.key, self.folder):
            record = Record.load(self.folder)
            if contents(list(map(Path, record.read))) == record.read:
                self.record, self.rendered = record, True
            else:
                shutil.rmtree(self.folder)
        return self.rendered

    def check(self) -> None:
        """Find what faults can be found without speaking or drawing."""
        with self.plan.place.blamed():
            if isinstance(self.plan.options, ManimOptions):
                scene_class(self.plan.options)
                return
            story = self.silent_story
            for text in (story.title, *(beat.caption for beat in story.timeline.beats)):
                typeset(text, 1, family=story.theme.font)

    def rehearse(self) -> None:
        """Settle the timing, which takes speaking the captions if they are narrated."""
        if not isinstance(self.plan.options, ManimOptions):
            with self.plan.place.blamed():
                self.record = Record.of(self._told[0])

    def render(self, cache: Cache, on_frame: Callable[[int], object]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with self.plan.place.blamed(), TemporaryDirectory(dir=self.folder.parent) as scratch:
            source, read = self, dict[str, str]()
            if isinstance(self.plan.options, ManimOptions):
                plan, read = filmed(self.plan, Path(scratch))
                source = Take(plan, self.folder)
            story, audio = source._told
            self.record = replace(Record.of(story), read=read)
            self._write_picture(story, on_frame)
            if audio:
                np.save(self.folder / _SOUND, audio.samples.astype(np.float16))
            tables = [[t.name, list(t.header), list(map(list, t.rows))] for t in story.tables()]
            (self.folder / _TABLES).write_text(json.dumps(tables, default=_plain))
            (self.folder / _RECORD).write_text(json.dumps(asdict(self.record)))
            # A file saved meanwhile may or may not be the one that was drawn.
            if clip_key(self.plan) == self.key:
                cache.store(self.key, self.folder)
        self.rendered = True

    def adopt(self) -> None:
        """Take over what another process has rendered."""
        self.record, self.rendered = Record.load(self.folder), True

    @property
    def sound(self) -> Samples | None:
        file = self.folder / _SOUND
        return np.load(file) if file.exists() else None

    def tables(self) -> Iterable[Table]:
        return (Table(*table) for table in json.loads((self.folder / _TABLES).read_bytes()))

    @cached_property
    def silent_story(self) -> Story[Any]:
        return self.plan.entry.story(self.plan.options, self.plan.reworded)

    @cached_property
    def live(self) -> Reel:
        """The clip itself, for vectors and transparency, which its video cannot give."""
        from markovreel.scenes.files.view_reel import ViewReel

        def held(beats: list[Beat]) -> list[Beat]:
            return [
                replace(b, at_least=self.record.holds[b.key]) for b in self.plan.reworded(beats)
            ]

        with self.plan.place.blamed():
            stretched = any(self.record.holds.values())
            story = (
                self.plan.entry.story(self.plan.options, held) if stretched else self.silent_story
            )
            return ViewReel(self.plan.entry.view(story))

    @cached_property
    def _told(self) -> tuple[Story[Any], Audio | None]:
        plan = self.plan
        if plan.spliced:
            story = self.silent_story
            assert isinstance(story, VideoStory)
            if story.has_own_sound and plan.options.recording is None:
                return story, footage_sound(story)
        if not plan.options.has_sound:
            return self.silent_story, None
        return narrated_story(plan.entry, plan.options, plan.reworded)

    def _write_picture(self, story: Story[Any], on_frame: Callable[[int], object]) -> None:
        size, rate, record = story.options.pixels, story.timeline.frame_rate, self.record
        ends: list[Pixels] = []

        def watched(frames: Iterable[Frame]) -> Iterator[Frame]:
            for number, frame in enumerate(frames):
                ends.extend(frame[0].copy() for end in (0, record.frame_count - 1) if end == number)
                on_frame(number)
                yield frame

        if isinstance(story, VideoStory):
            write_mp4(self.body, watched(footage_frames(story)), size, rate)
        else:
            write_mp4(self.body, watched(self.live.frames()), size, rate, self.live.cuts)
            del self.live
        for path, still in zip((self.fade_in, self.fade_out), ends, strict=True):
            frames = fade(still, story.theme.background, fade_length(rate), path == self.fade_in)
            write_mp4(path, frames, size, rate)


def _plain(cell: object) -> object:
    return cell.item() if isinstance(cell, np.generic) else str(cell)

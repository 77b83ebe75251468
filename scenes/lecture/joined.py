"""Clips on one timeline: the reel of a lecture."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import av
import cairo
from PIL import Image

from markovreel.scenes.files.decoding import decoded_frames
from markovreel.scenes.files.reel import Audio, Cue, Frame, Reel, Step
from markovreel.scenes.lecture.chapters import chapter_names
from markovreel.scenes.lecture.pixels import fade, fade_length, pixels_of, surface_of
from markovreel.scenes.lecture.take import Take
from markovreel.scenes.narration import SAMPLE_RATE
from markovreel.scenes.narration.sound import lay, silence
from markovreel.scenes.stories.story import Table
from markovreel.scenes.style.theme_file import load_theme


class JoinedReel(Reel):
    def __init__(
        self, title: str, takes: Sequence[Take], *, fades: bool = True, exact: bool = False
    ) -> None:
        """Stills are drawn afresh if `exact`, and otherwise decoded, which needs no Manim."""
        options = takes[0].plan.options
        theme = load_theme(options.theme)[0]
        self.takes, self.exact = takes, exact
        self._poster: Image.Image | None = None
        self.fade = fade_length(options.frame_rate) if fades else 0
        spans = [take.record.frame_count + 2 * self.fade for take in takes]
        *self.firsts, after = accumulate(spans, initial=0)
        """The frame at which each clip has faded in."""
        worded = [t.plan for t in takes if t.plan.kind != "card"]
        super().__init__(
            title=title,
            theme=replace(theme, font=options.font or theme.font),
            size=options.pixels,
            frame_rate=options.frame_rate,
            frame_count=after - 2 * self.fade,
            cues=(),
            captioned=not any(plan.options.no_captions for plan in worded),
        )
        self.cues = list(self._cues())
        self.steps = [
            Step(self._time(first) + step.time, step.number)
            for take, first in zip(takes, self.firsts, strict=True)
            for step in take.record.steps
        ]
        if all(take.rendered for take in takes):
            parts = [path for t in takes for path in (t.fade_in, t.body, t.fade_out)]
            self.segments = parts[1:-1] if fades else parts[1::3]
            self.audio = self._audio()

    @property
    def poster_time(self) -> float:
        """From the first clip, which is usually the title card."""
        return min(super().poster_time, self.takes[0].record.cues[-1].key_time)

    def keep_poster(self) -> None:
        """A notebook asks for it after the clips' files have gone."""
        if self.segments:
            self._poster = _decoded_still(*self._clip_at(self.poster_time))

    def _time(self, frame: int) -> float:
        return float(frame / self.frame_rate)

    def _cues(self) -> Iterator[Cue]:
        """A clip's first and last cues take in its fades. Alone, it keeps its own chapters."""
        edges = [0, *(first - self.fade for first in self.firsts[1:]), self.frame_count]
        names = chapter_names(self.takes)
        for index, take in enumerate(self.takes):
            offset, cues = self._time(self.firsts[index]), take.record.cues
            inner = [offset + cue.start for cue in cues[1:]]
            times = [self._time(edges[index]), *inner, self._time(edges[index + 1])]
            for place, cue in enumerate(cues):
                section = cue.section if len(self.takes) == 1 else "" if place else names[index]
                start, end = times[place : place + 2]
                yield replace(
                    cue, start=start, end=end, key_time=offset + cue.key_time, section=section
                )

    def _audio(self) -> Audio | None:
        """Each clip's sound is placed by its frame number, so no error can build up."""
        track = None
        for take, first in zip(self.takes, self.firsts, strict=True):
            if (sound := take.sound) is not None:
                track = silence(self.frame_count / self.frame_rate) if track is None else track
                lay(sound, track, first / self.frame_rate)
        return None if track is None else Audio(track, SAMPLE_RATE)

    def _clip_at(self, time: float) -> tuple[Take, float]:
        """The clip, and the time in it. A moment of a fade counts as the frame that fades."""
        index = max(0, bisect_right(self.firsts, time * self.frame_rate + self.fade + 1e-6) - 1)
        take = self.takes[index]
        last = self._time(take.record.frame_count - 1)
        return take, min(max(0.0, time - self._time(self.firsts[index])), last)

    def frames(self, transparent: bool = False) -> Iterator[Frame]:
        if not transparent:
            yield from decoded_frames(self.segments)
            return
        for take in self.takes:
            frames = decoded_frames([take.body]) if take.plan.spliced else take.live.frames(True)
            for number, frame in enumerate(frames):
                if number == 0 and take is not self.takes[0]:
                    yield from fade(frame[0], None, self.fade, rising=True)
                yield frame
            if take is not self.takes[-1]:
                yield from fade(frame[0], None, self.fade, rising=False)

    def still(
        self, time: float, size: tuple[int, int] | None = None, transparent: bool = False
    ) -> Image.Image:
        kept = self._poster if time == self.poster_time else None
        take, time = self._clip_at(time)
        if not take.plan.spliced and (self.exact or transparent or not take.rendered):
            return take.live.still(time, size, transparent)
        image = (kept or _decoded_still(take, time)).resize(
            size or self.size, Image.Resampling.LANCZOS
        )
        return image.convert("RGBA" if transparent else "RGB")

    def draw(
        self, context: "cairo.Context[cairo.Surface]", time: float, transparent: bool = False
    ) -> None:
        take, time = self._clip_at(time)
        if take.plan.spliced:
            context.set_source_surface(surface_of(pixels_of(_decoded_still(take, time))))
            context.paint()
        else:
            take.live.draw(context, time, transparent)

    def tables(self) -> Iterable[Table]:
        """On a site, each clip's own page has them."""
        return self.takes[0].tables() if len(self.takes) == 1 else ()


def _decoded_still(take: Take, time: float) -> Image.Image:
    with av.open(str(take.body)) as container:
        container.streams.video[0].codec_context.thread_type = "AUTO"
        container.seek(int(time * av.time_base))
        near_enough = time - 0.51 / take.plan.options.frame_rate
        frame = next(f for f in container.decode(video=0) if (f.time or 0) >= near_enough)
        return Image.fromarray(frame.to_ndarray(format="rgb24"))

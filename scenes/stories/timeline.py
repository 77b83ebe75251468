"""Beats laid out in time, and which step of the chain is on screen at each moment.

A time-lapse does not show every step. It shows a few *ticks* a second, so that numbers can be
read and a periodic chain cannot strobe. Each tick skips a whole number of periods, so the
pattern moves on by exactly one phase, and no period is hidden or invented.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

import numpy as np

from markovcore.chain import Ints

CHARACTERS_PER_SECOND = 17
_LEAD_IN, _LEAD_OUT = 0.3, 0.4
_KEY_FRAME_BEFORE_END = 0.3
_FADE = 0.3
_SLOW_TICK, _REST_SHARE, _LONGEST_REST = 0.9, 0.32, 0.6


@dataclass(frozen=True)
class Beat:
    key: str
    """Names the beat, for its scene and for rewording."""
    caption: str
    seconds: float = 1.5
    """What the action needs. The beat lasts longer if the caption does."""
    step: int | None = None
    """The step that the chain reaches by the end, if it moves."""
    section: str = ""
    """The chapter that begins here, if one does."""
    reveal: bool = False
    """It answers a question, so a lecturer may want to pause before it."""
    shows: str = ""
    """What the picture adds to the caption, with its numbers, for someone who cannot see it."""
    key_at: float | None = None
    """How far through the beat its most telling frame is, if not at the end."""
    at_least: float = 0.0
    """Seconds that it must really last, such as those of its narration."""

    @property
    def length(self) -> float:
        reading = 0.8 + len(self.caption) / CHARACTERS_PER_SECOND if self.caption else 0
        return max(self.seconds, reading)


def smooth(t: float) -> float:
    """Ease in and out, from 0 below 0 to 1 above 1."""
    return 0.0 if t <= 0 else 1.0 if t >= 1 else t * t * t * (t * (6 * t - 15) + 10)


class Timeline:
    def __init__(
        self,
        beats: Sequence[Beat],
        frame_rate: Fraction,
        duration: float | None = None,
        *,
        stride: int = 1,
        ticks_per_second: float = 4,
    ) -> None:
        self.beats = tuple(beats)
        self.frame_rate = frame_rate
        self.indices = {beat.key: index for index, beat in enumerate(beats)}
        if len(self.indices) != len(beats):
            raise ValueError("two beats have the same key")
        natural = sum(max(beat.length, beat.at_least) for beat in beats)
        self.frame_count = max(1, round((duration or natural) * frame_rate))
        self.duration = float(self.frame_count / frame_rate)
        self.lengths = _fitted(self.beats, self.duration)
        self.starts = [0.0, *accumulate(self.lengths)][:-1]
        # Transitions hurry when a beat is squeezed, but do not drag when it is stretched.
        self.paces = [
            max(1.0, beat.length / length) for beat, length in zip(beats, self.lengths, strict=True)
        ]

        steps, self.tick_starts, self.tick_ends = [0], [], []
        self.slow_ticks: list[bool] = []
        for beat, start, length, pace in zip(
            beats, self.starts, self.lengths, self.paces, strict=True
        ):
            if beat.step is not None and beat.step > steps[-1]:
                first, last = start + _LEAD_IN / pace, start + length - _LEAD_OUT / pace
                room = max(1, int((last - first) * min(ticks_per_second, float(frame_rate))))
                jumps = _jumps(beat.step - steps[-1], room, stride)
                # Slow steps rest in between, so that each can be seen with its numbers.
                spell = (last - first) / len(jumps)
                slow = spell > _SLOW_TICK
                rest = min(_REST_SHARE * spell, _LONGEST_REST) * slow
                self.slow_ticks += [slow] * len(jumps)
                edges = np.linspace(first, last + rest, len(jumps) + 1)
                self.tick_starts += edges[:-1].tolist()
                self.tick_ends += (edges[1:] - rest).tolist()
                steps += (steps[-1] + np.cumsum(jumps)).tolist()
        self.steps: Ints = np.array(steps)
        """The steps that are shown: tick `k` goes from `steps[k]` to `steps[k + 1]`."""

    def at(self, time: float) -> "Moment":
        index = max(0, bisect_right(self.starts, time) - 1)
        tick = max(0, bisect_right(self.tick_starts, time) - 1)
        if not self.tick_starts:
            return Moment(self, time, index, 0, 0, 0.0, 0.0)
        length = self.tick_ends[tick] - self.tick_starts[tick]
        blend = min(1.0, max(0.0, (time - self.tick_starts[tick]) / length))
        # Easing every tick of a time-lapse would make it stutter.
        glide = smooth(blend) if length > 0.4 else blend
        return Moment(self, time, index, tick, tick + 1, blend, glide)

    def frame_time(self, frame: int) -> float:
        return float(frame / self.frame_rate)

    @property
    def closing_time(self) -> float:
        return self.frame_time(self.frame_count - 1)

    def key_time(self, index: int) -> float:
        """When beat `index` shows its most telling frame."""
        beat, start, length = self.beats[index], self.starts[index], self.lengths[index]
        if beat.key_at is not None:
            return start + beat.key_at * length
        return start + length - _KEY_FRAME_BEFORE_END / self.paces[index]


@dataclass(frozen=True)
class Moment:
    """One instant of a story. A beat that the story does not have never begins."""

    timeline: Timeline
    time: float
    index: int
    before: int
    """The chain is going from `timeline.steps[before]` to `timeline.steps[after]`."""
    after: int
    blend: float
    """How far it has gone, from 0 to 1, evenly in time."""
    glide: float
    """The same, eased when steps are slow."""

    @property
    def beat(self) -> Beat:
        return self.timeline.beats[self.index]

    @property
    def nearest(self) -> int:
        """The place in `timeline.steps` of the whole step whose numbers are shown."""
        return self.after if self.blend >= 0.5 else self.before

    @property
    def settled(self) -> float:
        """The opacity for numbers: they fade while a slow step is under way and neither is true."""
        if self.blend in (0, 1) or not self.timeline.slow_ticks[self.before]:
            return 1.0
        return smooth((abs(2 * self.blend - 1) - 0.3) / 0.6)

    @property
    def step(self) -> int:
        return int(self.timeline.steps[self.nearest])

    @property
    def position(self) -> float:
        """The step as a real number, for the tip of a trace."""
        steps = self.timeline.steps
        return float(steps[self.before] + self.glide * (steps[self.after] - steps[self.before]))

    def between(self, rows: np.ndarray) -> np.ndarray:
        """Interpolate an array that has one row for each of `timeline.steps`."""
        start, end = rows[self.before], rows[self.after]
        return np.asarray(end if self.glide == 1 else start + self.glide * (end - start))

    def progress(self, key: str) -> float:
        """0 before that beat, 1 after it, and evenly between."""
        line = self.timeline
        if (index := line.indices.get(key)) is None:
            return 0.0
        return min(1.0, max(0.0, (self.time - line.starts[index]) / line.lengths[index]))

    def reached(self, key: str) -> bool:
        return self.index >= self.timeline.indices.get(key, self.index + 1)

    def ease(self, key: str, delay: float = 0, seconds: float = 0.6) -> float:
        """Goes smoothly from 0 to 1, `delay` seconds into that beat, and stays at 1."""
        line = self.timeline
        if (index := line.indices.get(key)) is None or self.index < index:
            return 0.0
        if self.index > index:
            return 1.0
        return smooth(((self.time - line.starts[index]) * line.paces[index] - delay) / seconds)

    def evenly(self, key: str, delay: float, seconds: float) -> float:
        """Like `ease`, at a steady speed."""
        line = self.timeline
        if (index := line.indices.get(key)) is None:
            return 0.0
        elapsed = (self.time - line.starts[index]) * line.paces[index]
        return min(1.0, max(0.0, (elapsed - delay) / seconds))

    def has_begun(self, key: str) -> bool:
        """Whether that beat has been reached, and the one before it has faded."""
        return self.ease(key, 0, _FADE) == 1

    def in_turn(self, keys: Sequence[str]) -> float:
        """1 through these consecutive beats. It comes in only after what went before has gone."""
        if not (told := [key for key in keys if key in self.timeline.indices]):
            return 0.0
        return self.ease(told[0], _FADE, _FADE) * (1 - self._over(told[-1], _FADE))

    def _over(self, key: str, seconds: float) -> float:
        line = self.timeline
        following = line.indices.get(key, len(line.beats)) + 1
        return (
            self.ease(line.beats[following].key, 0, seconds) if following < len(line.beats) else 0
        )

    def during(self, first: str, last: str | None = None, seconds: float = 0.4) -> float:
        """1 from beat `first` through beat `last`, easing in and then out as the next begins."""
        return self.ease(first, 0, seconds) * (1 - self._over(last or first, seconds))


def _fitted(beats: Sequence[Beat], duration: float) -> list[float]:
    """Lengths in their natural proportions that add up to `duration`, none under its minimum."""
    natural = np.array([max(beat.length, beat.at_least) for beat in beats])
    least = np.array([beat.at_least for beat in beats])
    if duration >= natural.sum() or duration <= least.sum():
        return list(map(float, natural * duration / natural.sum()))
    spare = natural - least
    return list(map(float, least + spare * (duration - least.sum()) / spare.sum()))


def _jumps(advance: int, room: int, stride: int) -> list[int]:
    """At most `room` growing jumps that add up to `advance`, each 1 more than whole strides."""
    if advance <= room:
        return [1] * advance
    count = room - (room - advance) % stride
    if count < room / 3:
        # No even pace ends on the right phase, so the last tick makes up the difference.
        regular = room - 1 + (advance - room) // stride * stride if room > 1 else 0
        return [*_jumps(regular, room - 1, stride), advance - regular]
    low, high = 1.0, float(advance)
    for _ in range(60):
        growth = (low * high) ** 0.5
        too_fast = (count - 1) * np.log(growth) > 40 or (growth ** np.arange(count)).sum() > advance
        low, high = (low, growth) if too_fast else (growth, high)
    skipped = np.floor((low ** np.arange(count) - 1) / stride).astype(int)
    spare, extra = divmod((advance - count) // stride - int(skipped.sum()), count)
    skipped += spare + (np.arange(count) >= count - extra)
    return [1 + stride * int(strides) for strides in skipped]

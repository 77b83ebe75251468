"""Axis ranges with round ticks, and a range that changes in plain view."""

import math
from bisect import bisect_right
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from markovcore.chain import Floats
from markovreel.scenes.stories.timeline import Timeline, smooth
from markovreel.scenes.style.numbers import scientific

_ROUND_STEPS = (1, 2, 2.5, 5, 10)
_ROUND_TOPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
_ZOOM_SECONDS = 0.7


def round_up(value: float, mantissas: tuple[float, ...] = _ROUND_TOPS) -> float:
    """The least round number that is at least `value`, or 1 for 0."""
    if value <= 0:
        return 1.0
    exponent = math.floor(math.log10(max(value, 1e-300)))
    candidates = (float(f"{mantissa}e{exponent}") for mantissa in mantissas)
    return next(top for top in candidates if top >= value * (1 - 1e-9))


def tick_label(value: float) -> str:
    if value and not 0.001 <= abs(value) < 1e6:
        return scientific(value)
    return f"{value:,.6f}".rstrip("0").rstrip(".").replace("-", "−")


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    log: bool = False
    whole: bool = False
    """Ticks only at whole numbers, as for steps."""

    def fraction(self, values: ArrayLike) -> Floats:
        """0 at `low` and 1 at `high`. Values outside are held at the ends."""
        held = np.clip(np.asarray(values, float), self.low, self.high)
        if self.log:
            return np.asarray(np.log(held / self.low) / (math.log(self.high / self.low) or 1))
        return np.asarray((held - self.low) / ((self.high - self.low) or 1))

    def ticks(self, at_most: int) -> list[float]:
        """Round values in the range, with no more than `at_most` gaps between them."""
        low, high = (math.log10(v) if self.log else v for v in (self.low, self.high))
        step = round_up((high - low) / max(1, at_most), _ROUND_STEPS)
        if low == 0 < high < step and not self.log:
            # A scale that showed only its 0 would say nothing.
            step = round_up(high / 2 * (1 + 1e-6), _ROUND_STEPS)
        if self.whole or self.log:
            step = 5 if step == 2.5 else max(1, step)
        first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
        ticks = [k * step + 0.0 for k in range(first, last + 1)]
        return [10**power for power in ticks] if self.log else ticks


class Zoom:
    """The top of a scale, which only ever comes down, gently, and never cuts a bar off."""

    def __init__(self, timeline: Timeline, tallest: Floats, least: float = 0.0) -> None:
        """`tallest` has the largest value drawn at each of `timeline.steps`."""
        still_to_come = np.maximum(np.maximum.accumulate(tallest[::-1])[::-1], least)
        needed = [round_up(float(value)) for value in still_to_come]
        self._times, self._tops = [-math.inf], needed[:1]
        for arrival, top in zip(timeline.tick_ends, needed[1:], strict=True):
            free, final = self._times[-1] + _ZOOM_SECONDS, top == needed[-1]
            if top <= (0.8 if final else 0.65) * self._tops[-1] and (final or arrival >= free):
                self._times.append(max(arrival, free))
                self._tops.append(top)

    def at(self, time: float) -> float:
        index = bisect_right(self._times, time) - 1
        old, new = self._tops[max(0, index - 1)], self._tops[index]
        amount = smooth((time - self._times[index]) / _ZOOM_SECONDS)
        return new if amount == 1 else float(old * (new / old) ** amount)


def spread(wanted: ArrayLike, gap: float, low: float, high: float) -> Floats:
    """Positions near those `wanted`, in the same order, at least `gap` apart and within limits."""
    targets = np.asarray(wanted, float)
    order = np.argsort(targets, kind="stable")
    offsets = gap * np.arange(len(order))
    # With the gaps taken out, the positions only have to ascend.
    packed = targets[order] - offsets
    pushed_up = np.maximum.accumulate(packed)
    pushed_down = np.minimum.accumulate(packed[::-1])[::-1]
    placed = np.empty_like(targets)
    placed[order] = np.clip((pushed_up + pushed_down) / 2, low, high - gap * (len(order) - 1))
    placed[order] += offsets
    return placed

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from markovreel.scenes.layout.scale import Zoom, spread
from markovreel.scenes.stories.timeline import Beat, Timeline


@pytest.mark.parametrize("seed", range(200))
def test_a_time_lapse_ends_on_its_step_keeps_the_phase_and_does_not_strobe(seed):
    rng = np.random.default_rng(seed)
    steps, stride = int(10 ** rng.uniform(0, 6)), int(rng.choice([1, 2, 3, 6, 24, 36, 1000]))
    beats = [Beat("lapse", "", rng.uniform(2, 15), steps)]
    timeline = Timeline(beats, Fraction(60), rng.choice([None, 1, 20]), stride=stride)
    jumps = np.diff(timeline.steps)
    assert timeline.at(timeline.closing_time).step == steps
    assert jumps.min() >= 1
    assert ((jumps[:-1] - 1) % stride == 0).all()
    if stride <= len(jumps) / 2:
        assert (jumps[-1] - 1) % stride == 0
    assert (np.diff(timeline.tick_starts) >= 0.25 - 1e-9).all()


def test_duration_is_kept_to_the_frame_without_cutting_speech():
    beats = [Beat("a", "", 4, at_least=3.5), Beat("b", "", 8)]
    timeline = Timeline(beats, Fraction(30000, 1001), 6)
    assert timeline.frame_count == 180
    assert sum(timeline.lengths) == pytest.approx(6.006)
    assert timeline.lengths[0] >= 3.5


@pytest.mark.parametrize("seed", range(20))
def test_a_zooming_scale_never_cuts_a_bar_off_or_jumps(seed):
    timeline = Timeline([Beat("lapse", "", 10, 500), Beat("end", "")], Fraction(60))
    count = len(timeline.steps)
    tallest = np.random.default_rng(seed).uniform(0.5, 1, count) * np.geomspace(1, 0.01, count)
    zoom, times = Zoom(timeline, tallest), np.arange(timeline.frame_count) / 60
    tops = np.array([zoom.at(time) for time in times])
    assert (tops >= [timeline.at(time).between(tallest) for time in times]).all()
    assert ((tops[1:] <= tops[:-1]) & (tops[1:] > 0.9 * tops[:-1])).all()
    assert tops[-1] < 0.03


@pytest.mark.parametrize("seed", range(20))
def test_spread_labels_keep_their_order_and_distance(seed):
    wanted = np.random.default_rng(seed).normal(100, 60, 6)
    placed = spread(wanted, 30, 0, 200)[np.argsort(wanted)]
    assert np.diff(placed).min() >= 30 - 1e-9 and placed[0] >= 0 and placed[-1] <= 200


def test_slow_steps_rest_and_hide_their_numbers_while_they_switch():
    timeline = Timeline([Beat("slow", "", 7, 3), Beat("fast", "", 5, 500)], Fraction(60))
    moments = [timeline.at(timeline.frame_time(n)) for n in range(timeline.frame_count)]
    switches = [now for last, now in pairwise(moments) if now.step != last.step]
    assert [now.settled for now in switches[:3]] == [0, 0, 0]
    assert all(now.settled == 1 for now in moments if now.reached("fast"))
    assert timeline.tick_starts[1] - timeline.tick_ends[0] > 0.5


def test_numbers_stay_lit_through_steps_too_quick_to_rest():
    timeline = Timeline([Beat("lapse", "", 8, 100)], Fraction(60), ticks_per_second=1.6)
    times = map(timeline.frame_time, range(timeline.frame_count))
    assert {timeline.at(time).settled for time in times} == {1}

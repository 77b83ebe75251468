import re

import numpy as np
import pytest

from audit import audit, view_of
from markovcore.errors import InputError


def captions(view):
    return {beat.key: beat.caption for beat in view.story.timeline.beats}


def seek(view, key):
    line = view.story.timeline
    view.seek(line.key_time(line.indices[key]))


@pytest.mark.parametrize("draw", ["coin", "uniform"])
def test_a_million_draws_close_on_p_within_the_stated_gap(draw):
    view = view_of("coin", p="0.3", steps=1_000_000, draw=draw)
    stated = float(re.search(r"within ([\d.]+) of p = 0.3", captions(view)["outcome"])[1])
    (table,) = view.story.tables()
    step, *means = list(table.rows)[-1]
    gap = max(abs(mean - 0.3) for mean in means)
    assert step == 1_000_000
    assert gap <= stated < min(1.1 * gap, 0.002)
    assert captions(view)["law"].endswith("tends to p = 0.3.")


def test_the_first_line_counts_the_coins_that_are_shown():
    view = view_of("coin", seed=4)
    seek(view, "early")
    heads = np.cumsum([label.text == "H" for label in view.tokens.labels])
    plot, curves = view.axes.plot, view.lines[0].curves
    corners = np.vstack([curves[:1, 0], curves[:, 3]])
    assert (corners[:, 1] - plot.bottom) / plot.height == pytest.approx(heads / np.arange(1, 11))
    assert corners[:, 0] == pytest.approx([label.at[0] for label in view.tokens.labels], abs=1)
    assert view.sum.text.startswith(f"{heads[-1]} heads ÷ 10 tosses")


def test_each_score_is_its_count_of_heads_and_the_end_of_its_line():
    view = view_of("coin")
    seek(view, "outcome")
    plot = view.axes.plot
    for line, reading, total in zip(view.lines, view.readings, view.totals, strict=True):
        fraction = int(re.sub(r"\D", "", total.text)) / 10_000
        assert float(reading.text) == fraction
        assert line.curves[-1, 3] == pytest.approx(plot.point(1, fraction))


def test_the_seed_decides_the_runs():
    one, same, other = (view_of("coin", seed=seed).story.means for seed in (1, 1, 2))
    assert np.array_equal(one, same)
    assert not np.array_equal(one, other)


def test_the_bell_curve_is_not_invoked_for_a_rare_coin():
    assert "95%" in captions(view_of("coin"))["band"]
    assert "95%" not in captions(view_of("coin", p="0.001", steps=1000))["band"]


@pytest.mark.parametrize(
    "options",
    [
        {"steps": 1},
        {"steps": 11, "p": 1},
        {"steps": 1_000_000, "p": "1/3", "size": "1080x1080"},
        {"draw": "uniform", "p": "0.001", "size": "1080x1920"},
    ],
)
def test_extreme_options_pass_the_audit(options):
    assert audit(view_of("coin", **options)) == []


@pytest.mark.parametrize(
    ("options", "flag"),
    [
        ({"p": "1.5"}, "--p"),
        ({"steps": 1_000_001}, "--steps"),
        ({"p": 0, "draw": "uniform"}, "--p"),
    ],
)
def test_bad_options_are_named(options, flag):
    with pytest.raises(InputError, match=flag):
        view_of("coin", **options)

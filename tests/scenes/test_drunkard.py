import numpy as np
import pytest
from scipy import stats

from audit import audit, view_of
from markovreel.scenes.mobjects.ink import Label


def captions(view):
    return {beat.key: beat.caption for beat in view.story.timeline.beats}


def seek(view, key):
    line = view.story.timeline
    view.seek(line.key_time(line.indices[key]))


def texts(part):
    return [ink.text for ink in part.inks() if isinstance(ink, Label) and ink.text]


def test_six_fair_steps_show_pascals_triangle():
    view = view_of("drunkard")
    seek(view, "exact")
    assert texts(view.side.numbers) == [f"{ways}/64" for ways in (1, 6, 15, 20, 15, 6, 1)]


def test_four_times_the_steps_give_twice_the_spread():
    view = view_of("drunkard")
    assert [texts(measure) for measure in view.measures] == [["σ = 10"], ["σ = 20"]]
    chance = stats.binom(400, 0.5).pmf(range(180, 221)).sum()
    assert f"between −40 and 40, with chance {chance:.0%}" in captions(view)["range"]


@pytest.mark.parametrize(
    ("p", "ending"),
    [("1/2", "again and again."), ("0.6", "is 0.8."), ("1/4", "is 1/2."), ("1", "returns to 0.")],
)
def test_only_the_fair_walk_is_called_recurrent(p, ending):
    said = captions(view_of("drunkard", p=p))["return"]
    assert said.endswith(ending)
    assert ("probability 1" in said) == (p == "1/2")


@pytest.mark.parametrize(("p", "steps"), [(0.5, 400), (0.6, 101)])
def test_the_bars_are_the_binomial_distribution(p, steps):
    view = view_of("drunkard", p=p, steps=steps)
    seek(view, "range")
    corners = view.side.bars.curves[:, 0].reshape(-1, 4, 2)
    window, plot = view.axes.window, view.axes.plot
    shares = (corners[..., 1].mean(axis=1) - plot.bottom) / plot.height
    positions = window.y.low + shares * (window.y.high - window.y.low) + window.tilt * steps
    chances = stats.binom(steps, p).pmf(np.rint((positions + steps) / 2))
    assert positions == pytest.approx(np.rint(positions))
    assert chances.sum() > 0.999
    assert corners[..., 0].max(axis=1) == pytest.approx(view.side.across(chances))


@pytest.mark.parametrize(
    ("p", "steps", "duration"),
    [(0.5, 7, None), (0.5, 400, 5), (0.5, 1_000_000, None), (0.6, 5000, None), (0.01, 130, 20)],
)
def test_nothing_ever_reaches_the_edge_of_the_chart(p, steps, duration):
    view = view_of("drunkard", p=p, steps=steps, duration=duration)
    plot = view.axes.plot
    for time in np.linspace(0, view.story.timeline.duration, 200):
        view.seek(time)
        tips = np.vstack([view.path.tips, view.others.tips])
        assert tips[:, 0].max() <= plot.right + 1e-6
        drawn = [ink.curves[..., 1].ravel() for ink in view.side.bell.inks() if ink.visibility]
        heights = np.concatenate([tips[:, 1], *drawn])
        assert plot.bottom < heights.min() <= heights.max() < plot.top


@pytest.mark.parametrize(
    "options",
    [
        {"steps": 1},
        {"steps": 7, "p": 0},
        {"steps": 1_000_000, "p": "0.6", "size": "1080x1080"},
        {"p": "1e-120", "size": "1080x1920"},
    ],
)
def test_extreme_options_pass_the_audit(options):
    assert audit(view_of("drunkard", **options)) == []

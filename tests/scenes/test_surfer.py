from fractions import Fraction

import numpy as np
import pytest

from audit import view_of


def captions(view):
    return {beat.key: beat.caption for beat in view.story.timeline.beats}


def lengths(bars):
    return [
        np.ptp(bar.curves[..., 0]) / bars.plot.width if len(bar.curves) else 0 for bar in bars.bars
    ]


def test_web5_ends_on_the_exact_ranking_with_the_observed_fractions():
    view = view_of("surfer", steps=250)
    view.seek(view.story.timeline.closing_time)
    ranking = view.ranking
    assert [name.text for name in sorted(ranking.names, key=lambda n: -n.at[1])] == list("ACBDE")
    exact, rounded = zip(*(cell.text.split(" ≈ ") for cell in ranking.cells[0]), strict=True)
    assert [Fraction(text) * 39 for text in exact] == [12, 9, 10, 6, 2]
    assert rounded == ("0.308", "0.231", "0.256", "0.154", "0.051")
    counted = np.bincount(view.story.path.states) / 251
    assert [float(cell.text) for cell in ranking.cells[-1]] == pytest.approx(counted, abs=5e-4)
    assert lengths(ranking) == pytest.approx(counted / 0.4)


def test_damping_gives_pagerank():
    exact = view_of("surfer", teleport=0.15).story.exact.values
    assert exact == pytest.approx([0.290206, 0.227998, 0.255013, 0.153338, 0.073446], abs=1e-6)


def test_the_surfer_and_the_bars_follow_the_walk():
    view = view_of("surfer", steps=5000, start="C")
    timeline, states = view.story.timeline, view.story.path.states
    assert states[0] == 2
    for step, end in zip(timeline.steps[1:], timeline.tick_ends, strict=True):
        view.seek(end - 1e-9)
        assert view.surfer.position == pytest.approx(view.diagram.centres[states[step]], abs=0.01)
        counted = np.bincount(states[: step + 1], minlength=5) / (step + 1)
        assert lengths(view.bars) == pytest.approx(counted / view.zoom.at(end), abs=1e-5)
        assert view.status.text == f"n = {step:,}"


def test_a_slow_hop_shows_its_choice_and_follows_the_drawn_arrow():
    view = view_of("surfer")
    story = view.story
    for hop, choice in enumerate(view.choices):
        start, end = story.timeline.tick_starts[hop], story.timeline.tick_ends[hop]
        view.seek(start + 0.76 * (end - start))
        link = story.chain.links_from(story.path.states[hop])[choice.pointed_at]
        assert story.chain.targets[link] == story.path.states[hop + 1]
        route = view.diagram.route(link)
        points = np.linspace(route[:-1], route[1:], 50).reshape(-1, 2)
        assert np.hypot(*(points - view.surfer.position).T).min() < 3


def test_a_dead_end_teleports_visibly_and_the_clip_says_so():
    view = view_of("surfer", chain="A->B")
    assert "B is a dead end" in captions(view)["teleporting"]
    assert "B is a dead end, so the surfer teleports" in captions(view)["hop-2"]
    for beat, dashed in (("hop-1", False), ("hop-2", True)):
        view.seek(view.story.timeline.key_time(view.story.timeline.indices[beat]) + 1)
        assert bool(len(view.surfer.trail.curves)) == dashed


def test_the_marks_are_those_of_the_class_that_this_walk_entered():
    endings = set()
    for seed in range(8):
        story = view_of("surfer", chain="ruin:4", seed=seed).story
        endings.add(last := story.path.states[-1])
        assert story.exact.values.tolist() == np.eye(5)[last].tolist()
    assert endings == {0, 4}


def test_a_walk_that_has_entered_no_class_does_not_claim_one():
    assert "before it enters" in captions(view_of("surfer", chain="ruin:10", steps=2))["long-run"]


@pytest.mark.parametrize("seed", range(10))
def test_the_comparison_is_true_of_this_walk(seed):
    view = view_of("surfer", steps=80, seed=seed)
    a, b, c, d, e = np.bincount(view.story.path.states, minlength=5)
    assert ("agrees on the order" in captions(view)["comparison"]) == (a > c > b > d > e)


def test_ties_are_called_ties():
    assert "both pages tie, each with 1/2" in captions(view_of("surfer", chain="swap"))["ranking"]

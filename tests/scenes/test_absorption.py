from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from audit import view_of
from markovcore import Chain
from markovcore.errors import InputError
from markovreel.scenes.stories.absorption import AbsorptionOptions, AbsorptionStory

CASES = Path(__file__).parents[1] / "cases"


def story_of(chain, **options):
    return AbsorptionStory(AbsorptionOptions.parse({"chain": chain, **options}))


def captions(story):
    return {beat.key: beat.caption for beat in story.timeline.beats}


def test_the_fair_gambler():
    story = story_of("ruin:10", start="3")
    assert captions(story)["conclusion"] == (
        "From state 3, a walker ends in state 0 with chance 7/10. The mean time is 21 steps."
    )
    times = story.equations["times"]
    assert [times.text(i) for i in range(11)] == [str(i * (10 - i)) for i in range(11)]
    assert times.lines[0] == "t(3) = 1 + 1/2 · t(2) + 1/2 · t(4) = 1 + 1/2 · 16 + 1/2 · 24 = 21"


def test_the_unfair_gambler():
    story, odds = story_of("ruin:10,0.45"), Fraction(55, 45)
    wins = (1 - odds**5) / (1 - odds**10)
    assert story.chances.exact == (1 - wins, wins)
    assert story.mean.exact == ((5 - 10 * wins) * 10,)
    assert f"chance about {float(1 - wins):.3f}" in captions(story)["conclusion"]


@pytest.mark.parametrize(("start", "steps"), [("A", 17), ("B", 19), ("C", 18), ("D", 13)])
def test_the_mean_steps_to_page_e(start, steps):
    said = captions(story_of("web5", target="E", start=start))["conclusion"]
    assert f"reaches E with probability 1, after {steps} steps" in said


@pytest.mark.parametrize("target", ["C,D", ["C", "D"]])
def test_several_targets_mean_the_first_of_them(target):
    said = captions(story_of("web5", target=target))["conclusion"]
    assert "reaches C or D with probability 1, after 3/2 steps" in said


def test_a_target_that_can_be_missed_has_an_infinite_mean_time():
    said = captions(story_of("ruin:10", target="10", start="2"))["conclusion"]
    assert "chance 1/5. It may miss, so the mean time is infinite" in said
    assert said.endswith("average 32 steps.")


def test_states_that_may_miss_the_target_are_shown_as_infinite():
    chain = Chain.from_rows("abcd", [{0: 1, 1: 1}, {}, {1: 1, 3: 1}, {}])
    times = story_of(chain, target="b").equations["times"]
    assert [times.text(state) for state in range(4)] == ["2", "0", "∞", "∞"]


def test_a_chance_that_rounds_to_one_is_not_called_certain():
    chain = Chain.from_rows("abc", [{1: 10**120, 2: 1}, {}, {}])
    said = captions(story_of(chain))
    assert "probability 1" not in said["conclusion"]
    assert "1−10⁻¹²⁰" in said["conclusion"]
    assert "Dead ends absorb" in said["endings"]


def test_a_start_may_be_a_distribution_that_is_partly_absorbed():
    story = story_of("ruin:4", start="uniform")
    assert story.mean.exact == (Fraction(0 + 3 + 4 + 3 + 0, 5),)
    assert story.exact_histogram[0] == pytest.approx(2 / 5)


def test_a_chain_with_no_transient_state_is_given_a_target():
    story = story_of("web5")
    assert "--target" in story.notes[-1]
    assert "reaches E with probability 1, after 17 steps" in captions(story)["conclusion"]


def test_walkers_that_would_take_for_ever_are_reported_as_still_walking():
    story = story_of(Chain.from_rows("ab", [{0: 10**13 - 1, 1: 1}, {1: 1}]))
    assert "500 of 500 are still walking" in captions(story)["observed"]
    assert "10¹³ steps" in captions(story)["conclusion"]


@pytest.mark.parametrize(
    ("chain", "options", "message"),
    [
        (CASES / "single_state.csv", {}, "never moves.*--target"),
        ("web5", {"target": "F"}, "--target: .*no state 'F'"),
        ("web5", {"target": "A", "start": "A"}, "hitting time is 0"),
        ("ruin:10", {"start": "0"}, "closed class already.*Try --start '5'"),
        ("ruin:10", {"start": "0", "target": "4"}, "cannot be reached"),
        ("running-max", {"target": "1"}, "no other state"),
    ],
)
def test_an_empty_question_is_refused_with_a_remedy(chain, options, message):
    with pytest.raises(InputError, match=message):
        story_of(chain, **options)


def test_many_walkers_agree_with_the_exact_answers():
    story = story_of("ruin:10,0.45", walkers=50_000)
    assert story.counts[-1] / 50_000 == pytest.approx([*story.chances.values, 0], abs=0.01)
    assert story.histograms[-1].sum(axis=0) == pytest.approx(story.exact_histogram, abs=0.01)
    assert story.arrivals.mean() == pytest.approx(story.mean.values[0], rel=0.02)


def test_the_dots_the_bars_and_the_histogram_count_the_same_walkers():
    view = view_of("absorption")
    line, story = view.story.timeline, view.story
    for tick in (2, 8, len(line.tick_ends) - 1):
        view.seek(line.tick_ends[tick] - 1e-6)
        dots = np.vstack([ink.centres for ink in view.walkers.inks()])
        nearest = np.linalg.norm(dots[:, None] - view.diagram.centres, axis=2).argmin(axis=1)
        on = np.bincount(nearest, minlength=11)
        assert np.array_equal(on, np.bincount(story.journeys.at(line.steps[tick + 1]), None, 11))
        shares = np.array([on[0], on[10], on[1:10].sum()]) / 500
        assert [float(cell.text) for cell in view.bars.cells[0]] == pytest.approx(shares)
        chart = view.histogram
        heights = [np.ptp(b.curves[:, 0, 1].reshape(-1, 4), axis=1).sum() for b in chart.bars]
        assert np.array(heights) / chart.plot.height * chart.y.high == pytest.approx(shares[:2])

from fractions import Fraction

import numpy as np
import pytest

from audit import view_of
from corpus import dense, generate
from markovcore import Chain
from markovcore.errors import InputError
from markovreel.scenes.stories.powers import PowersOptions, PowersStory


def story_of(chain, **options):
    return PowersStory(PowersOptions(chain=chain, **options))


def captions(chain, **options):
    return {beat.key: beat.caption for beat in story_of(chain, **options).timeline.beats}


def test_the_web_is_first_positive_at_the_sixth_power():
    said = captions("web5")
    assert said["positive"].startswith("P⁶ is the first power with no zero")
    assert "δ = 1/72" in said["delta"]
    assert str(story_of("web5").conclusion()).endswith("π(A) = 4/13")


@pytest.mark.parametrize("convention", ["rows", "columns"])
def test_the_matrix_on_screen_is_always_the_power_it_is_called(convention):
    view = view_of("powers", convention=convention)
    matrix, seen = view.story.chain.dense(), set()
    for time in np.arange(0, view.story.timeline.duration, 0.35):
        view.seek(time)
        seen.add(power := int(view.status.text.removeprefix("n = ")))
        truth = np.linalg.matrix_power(matrix if convention == "rows" else matrix.T, power)
        drawn = [float(Fraction(label.text)) for label in view.matrix.numbers.values()]
        assert drawn == pytest.approx(truth.ravel(), abs=5.1e-4)
    assert seen >= {1, 2, 3, 4, 5, 6, 12, 18, 24}


@pytest.mark.parametrize("seed", range(10))
def test_the_routes_and_the_spread_agree_with_numpy(seed):
    story = story_of(generate(dense, 4, seed=seed))
    matrix = story.chain.dense()
    chances = story.chain.probabilities
    routes = sum(chances[first] * chances[second] for first, second in story.routes)
    assert routes == pytest.approx((matrix @ matrix)[story.ends])
    first = next(n for n in range(1, 11) if np.linalg.matrix_power(matrix, n).all())
    assert story.positive == first
    q = np.linalg.matrix_power(matrix, first)
    spreads = [np.ptp(np.linalg.matrix_power(q, k)[:, story.target]) for k in range(5)]
    assert story.spread.spreads == pytest.approx(spreads, abs=1e-14)
    assert story.spread.bounds == pytest.approx((1 - 2 * q.min()) ** np.arange(5))
    assert (story.spread.spreads <= story.spread.bounds + 1e-15).all()


def test_the_dots_are_the_column_and_lie_within_the_bound():
    view = view_of("powers", chain="weather", target="rainy")
    chart = view.chart
    for k, (places, band) in enumerate(zip(chart.places, chart.bands, strict=True)):
        column = np.linalg.matrix_power(view.story.chain.dense(), k)[:, 2]
        assert (places[:, 1] - chart.plot.bottom) / chart.plot.height == pytest.approx(column)
        assert band.height / chart.plot.height == pytest.approx(0.8**k)
        assert band.bottom - 1e-9 <= places[:, 1].min() <= places[:, 1].max() <= band.top + 1e-9


@pytest.mark.parametrize(
    ("chain", "positive", "limit"),
    [
        ("swap", "period 2", "repeats every 2 steps"),
        ("absorbing3", "no route leads from 3 to", "every row tends"),
        ("two-islands", "no route", "2 closed classes"),
        (
            Chain.from_rows("ABCDE", [{j: 1} for j in (1, 0, 3, 4, 2)]),
            "no route",
            "repeats every 6 steps",
        ),
        (Chain.from_rows("A", [{0: 1}]), "regular", "one state"),
        (Chain.from_rows("AB", [{0: 10**9, 1: 1}, {0: 1, 1: 10**9}]), "regular", "still differ"),
    ],
)
def test_the_conclusions_suit_the_chain(chain, positive, limit):
    said = captions(chain)
    assert positive in said["positive"]
    assert limit in said["limit"]
    assert ("shrink" in said) == ("still" in limit)


def test_the_traces_of_a_periodic_chain_skip_no_phase():
    powers, chances = story_of("swap", steps=5000).chances([0])
    assert chances[:, 0].tolist() == [1 - power % 2 for power in powers]
    assert np.abs(np.diff(chances[:-1, 0])).all()


def test_bad_input_is_refused():
    with pytest.raises(InputError, match=r"--target: .* no state 'Z'"):
        story_of("web5", target="Z")
    with pytest.raises(InputError, match="limit is 2,000"):
        story_of("cycle:2001")

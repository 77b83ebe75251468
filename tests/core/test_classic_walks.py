"""The drunkard's walk, the strong law and stopped walks, against independent answers."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from core import oracle
from scipy import stats

from markovcore import InputError, Vector, preset
from markovcore.endings import Endings
from markovcore.integer_walk import IntegerWalk
from markovcore.strong_law import Draw, running_means


@pytest.mark.parametrize("p", ["1/2", "3/5", "1/7", "0", "1"])
def test_the_distribution_is_the_one_that_stepping_gives(p):
    p, mass = Fraction(p), {0: Fraction(1)}
    for n in range(70):
        positions, chances = IntegerWalk(p).distribution(n)
        assert positions.tolist() == sorted(mass)
        assert chances.values == pytest.approx([mass[x] for x in sorted(mass)], rel=1e-12, abs=0)
        after = Counter()
        for x, share in mass.items():
            after[x + 1] += p * share
            after[x - 1] += (1 - p) * share
        mass = +after


@pytest.mark.parametrize("n", [400, 10_001, 1_000_000])
@pytest.mark.parametrize("p", ["1/2", "0.6", "0.999", "1e-120"])
def test_a_long_walk_meets_no_boundary_and_spreads_like_root_n(p, n):
    walk = IntegerWalk(Fraction(p))
    positions, chances = walk.distribution(n)
    binomial, ups = stats.binom(n, float(walk.p)), (positions + n) // 2
    assert chances.values == pytest.approx(binomial.pmf(ups), rel=1e-8, abs=1e-290)
    assert binomial.pmf([ups[0] - 1, ups[-1] + 1]).tolist() == [0, 0]
    assert walk.deviation(n) == pytest.approx(2 * binomial.std())
    assert float(walk.drift * n) == pytest.approx(2 * binomial.mean() - n, abs=1e-6)


@pytest.mark.parametrize("p", ["0.6", "0.25", "1"])
def test_the_return_chance_agrees_with_the_mean_number_of_visits(p):
    walk = IntegerWalk(Fraction(p))
    visits = sum(walk.chance_between(n, 0, 0) for n in range(0, 1200, 2))
    assert 1 - 1 / visits == pytest.approx(float(walk.return_chance), abs=1e-8)


def test_paths_take_unit_steps_and_have_the_right_law_where_they_are_seen():
    paths = IntegerWalk(Fraction(3, 5)).paths(
        np.array([0, 1, 2, 10_000]), 20_000, np.random.default_rng(0)
    )
    assert not paths[0].any()
    assert set(np.diff(paths[:3], axis=0).ravel()) == {-1, 1}
    assert paths[-1].mean() == pytest.approx(2000, abs=3)
    assert paths[-1].std() == pytest.approx(9600**0.5, rel=0.02)


@pytest.mark.parametrize(
    ("kind", "law"), [("coin", stats.bernoulli(0.3)), ("uniform", stats.uniform(0, 0.6))]
)
def test_the_running_mean_tends_to_p(kind, law):
    draw = Draw(kind, 0.3)
    draws = draw.sample(1_000_000, np.random.default_rng(0))
    means = running_means(draws)
    assert draw.deviation(100) == pytest.approx(law.std() / 10)
    assert np.mean(draws <= 0.45) == pytest.approx(law.cdf(0.45), abs=0.002)
    assert means[99] == pytest.approx(sum(draws[:100]) / 100)
    for n in (10**2, 10**4, 10**6):
        assert np.abs(means[n - 1 :] - 0.3).max() < 4 * law.std() / n**0.5


def test_a_chance_above_one_is_refused():
    for build in (lambda: Draw("coin", 1.5), lambda: IntegerWalk(Fraction(3, 2))):
        with pytest.raises(InputError, match="from 0 to 1"):
            build()


@pytest.mark.parametrize("seed", range(60))
def test_a_target_is_reached_as_the_textbook_equations_say(seed):
    chain = oracle.random_case(seed)[0].chain
    n, rng = len(chain), np.random.default_rng(seed)
    matrix = [[Fraction(int(i == j and chain.dead_ends[i])) for j in range(n)] for i in range(n)]
    for i, j, p in zip(chain.sources, chain.targets, chain.exact, strict=True):
        matrix[i][j] = p
    goals = sorted(set(rng.integers(n, size=2).tolist()))
    endings = Endings.of(chain, goals)
    chances = oracle.chance_of_reaching(matrix, set(goals))
    expected = [float(chances[i]) for i in range(n)]
    assert endings.chances[endings.goal].values == pytest.approx(expected, rel=1e-9, abs=0)
    assert endings.may_miss.tolist() == [chances[i] < 1 for i in range(n)]
    times = oracle.time_to_reach(matrix, set(goals))
    assert endings.times.values == pytest.approx([float(times[i]) for i in range(n)], rel=1e-9)


def test_the_winners_of_a_fair_game_take_the_known_time():
    endings = Endings.of(preset("ruin:10"), [10])
    for fortune in range(1, 10):
        start = Vector.of(np.array([Fraction(i == fortune) for i in range(11)]))
        assert endings.arrival_time(start).exact == (Fraction(100 - fortune**2, 3),)


def test_released_walkers_follow_links_until_they_first_arrive():
    chain = preset("web5")
    journeys = Endings.of(chain, [4]).release(
        np.zeros(4000, int), np.random.default_rng(0), 10_000, 10**8
    )
    states = np.array([journeys.at(step) for step in range(journeys.steps + 1)])
    assert np.array_equal((states == 4).argmax(axis=0), journeys.times)
    walking = states[:-1] != 4
    assert (chain.dense()[states[:-1], states[1:]][walking] > 0).all()
    assert (states[1:][~walking] == 4).all()
    assert journeys.times.mean() == pytest.approx(17, abs=1)


@pytest.mark.parametrize(("steps", "moves", "followed"), [(40, 10**6, 40), (10**4, 6500, 64)])
def test_walkers_are_given_up_at_either_limit(steps, moves, followed):
    endings = Endings.of(preset("ruin:200"))
    journeys = endings.release(np.full(100, 100), np.random.default_rng(0), steps, moves)
    assert journeys.steps == followed
    assert np.isinf(journeys.times).all()

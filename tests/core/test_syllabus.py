"""The reference values that a lecturer will compare with the textbook."""

from fractions import Fraction as F

import numpy as np
import pytest

import markovcore as mc


def begin(name):
    walk = mc.Walk(mc.preset(name))
    return walk, mc.point_mass(len(walk), walk.chain.start)


def over(denominator, *numerators):
    return tuple(F(numerator, denominator) for numerator in numerators)


def six_places(value):
    return pytest.approx(value, abs=5e-7)


def last_iterate(name, **options):
    *_, last = mc.power_iteration(mc.preset(name), **options)
    return last


def test_swap_has_a_stationary_distribution_but_no_limit():
    walk, start = begin("swap")
    (pi,) = mc.stationary(walk)
    assert pi.exact == over(2, 1, 1)
    assert not mc.long_run(walk, start).converges
    assert not mc.long_run(walk, start[::-1]).converges
    assert mc.long_run(walk, pi).converges


def test_web5():
    walk, start = begin("web5")
    (pi,) = mc.stationary(walk)
    assert pi.exact == over(39, 12, 9, 10, 6, 2)
    assert [walk.chain.states[i] for i in mc.ranking(pi.values)] == list("ACBDE")
    assert mc.exact_distributions(walk, start, [3])[0].exact == over(12, 6, 2, 3, 1, 0)
    assert mc.first_positive_power(walk) == 6
    assert mc.second_modulus(walk) == six_places(0.631281)
    assert mc.hitting_times(walk, 4).exact == (17, 19, 18, 13, 0)
    ranks = mc.pagerank(walk.chain).values
    assert ranks == six_places([0.290206, 0.227998, 0.255013, 0.153338, 0.073446])


@pytest.mark.parametrize(
    ("name", "irreducible", "period", "pi"),
    [
        ("periodic3", True, 2, over(10, 3, 5, 2)),
        ("aperiodic3", True, 1, over(92, 27, 45, 20)),
        ("absorbing3", False, 1, (0, 0, 1)),
    ],
)
def test_three_state_chains(name, irreducible, period, pi):
    walk, start = begin(name)
    outcome = mc.long_run(walk, start)
    assert mc.structure(walk).irreducible == irreducible
    assert [c.period for c in mc.structure(walk).recurrent] == [period]
    assert mc.stationary(walk)[0].exact == outcome.average.exact == pi
    assert outcome.period == period
    path = mc.trajectory(walk, 0, 50_000, np.random.default_rng(1)).states
    assert mc.visit_fractions(path, 3, [50_000])[0] == pytest.approx(np.array(pi, float), abs=0.01)


@pytest.mark.parametrize(
    ("moves", "periods"),
    [("1", [36]), ("1,2", [1]), ("1,i^2", [1]), ("1,7", [6]), ("2,4", [1, 1])],
)
def test_board_structure(moves, periods):
    walk, start = begin(f"board:{moves}")
    assert [(c.recurrent, c.period) for c in mc.structure(walk).classes] == [
        (True, period) for period in periods
    ]
    assert mc.long_run(walk, start).period == periods[0]


@pytest.mark.parametrize(
    ("moves", "modulus", "turn"), [("1,2", 0.996195, 1090), ("1,i^2", 0.707107, 15)]
)
def test_board_mixing(moves, modulus, turn):
    walk, start = begin(f"board:{moves}")
    assert mc.second_modulus(walk) == six_places(modulus)
    assert mc.mixing_time(walk, start) == mc.settling_step(walk, start) == turn


def test_board_limits():
    assert mc.long_run(*begin("board:1,2")).average.exact == (F(1, 36),) * 36
    assert mc.long_run(*begin("board:2,4")).average.exact == (F(1, 18), 0) * 18
    uneven = mc.long_run(*begin("board:1,i^2")).average.exact
    assert max(uneven) == F(236, 2565)
    assert [square for square, p in enumerate(uneven) if p == max(uneven)] == [6, 24]


@pytest.mark.parametrize(
    ("moves", "playing"), [("1,2", 0.438435), ("1,i^2", 0.945085), ("1,7", 0.433158), ("2,4", 1)]
)
def test_quitting(moves, playing):
    walk = mc.Walk(mc.board(moves=moves, quits=["35:1/6"]).chain)
    out = mc.distributions(walk, mc.point_mass(37, 0), [180])[0, -1]
    assert 1 - out == six_places(playing)
    assert (out == 0) == (playing == 1)


def test_tree_converges():
    chain, last = mc.preset("tree:9"), last_iterate("tree:9", damping=1)
    assert (len(chain), len(chain.targets)) == (1023, 2555)
    assert (last.iteration, last.outcome) == (352, "converged")
    assert mc.ranking(last.ranks, 10).tolist() == list(range(10))
    assert last.ranks[0] == six_places(0.057727)


def test_tail_leaks_until_renormalized():
    leaking = last_iterate("tree-tail:9", damping=1, dead_ends="leak")
    assert (leaking.iteration, leaking.outcome) == (2000, "not converged")
    assert leaking.mass == six_places(0.918869)
    mended = last_iterate("tree-tail:9", damping=1, dead_ends="renormalize")
    assert (mended.iteration, mended.outcome) == (352, "converged")
    assert mended.ranks[0] == six_places(0.057721)


def test_trap_pools_until_damped():
    pooling = last_iterate("tree-trap:9", damping=1, dead_ends="renormalize")
    assert pooling.outcome == "not converged"
    assert mc.ranking(pooling.ranks, 3).tolist()[1:] == [1032, 1031]
    damped = last_iterate("tree-trap:9")
    assert (damped.iteration, damped.outcome) == (83, "converged")
    assert mc.ranking(damped.ranks, 10).tolist() == list(range(10))
    assert damped.ranks[0] == six_places(0.019630)


def test_damping_does_not_cure_a_leak():
    assert last_iterate("tree-tail:9", dead_ends="leak").mass == six_places(0.995528)


def test_drained_is_not_converged():
    last = last_iterate("tree-tail:2", damping=1, dead_ends="leak")
    assert last.outcome == "drained"
    assert last.residual < 1e-8
    assert last.mass < 1e-5


def test_unnormalized_ranks_are_a_multiple_of_pagerank():
    ranks = mc.pagerank(mc.preset("web5")).values
    assert last_iterate("web5", unnormalized=True).ranks == pytest.approx(ranks * 5 / 0.15)


def test_a_hub_joins_the_class_network():
    chain = mc.preset("class-network")
    assert len(mc.structure(mc.Walk(chain)).recurrent) == 3
    joined = mc.Walk(mc.with_hub(chain))
    assert mc.structure(joined).regular
    degrees = [*(np.diff(chain.offsets) + 1).tolist(), len(chain)]
    assert mc.stationary(joined)[0].exact == over(sum(degrees), *degrees)


def test_rows_of_a_regular_power_become_equal_within_the_bound():
    walk, _ = begin("web5")
    assert mc.matrix_power(walk, 200) == pytest.approx(np.tile([12, 9, 10, 6, 2], (5, 1)) / 39)
    q, y = mc.matrix_power(walk, 6), np.arange(5.0)
    assert 0 < np.ptp(q @ y) <= (1 - 2 * q.min()) * np.ptp(y)


@pytest.mark.parametrize("name", ["periodic3", "cycle:6", "board:1,7", "tree-tail:2"])
def test_the_lazy_chain_keeps_pi_and_is_regular(name):
    walk, _ = begin(name)
    lazy = mc.Walk(mc.lazy(walk.chain))
    assert lazy.dense() == pytest.approx((np.eye(len(walk)) + walk.dense()) / 2)
    assert mc.structure(lazy).regular
    assert mc.stationary(lazy)[0].exact == mc.stationary(walk)[0].exact


@pytest.mark.parametrize(
    ("name", "pi"),
    [
        ("complete:5", over(5, 1) * 5),
        ("cycle:6", over(6, 1) * 6),
        ("ehrenfest:4", over(16, 1, 4, 6, 4, 1)),
    ],
)
def test_reversible_presets(name, pi):
    walk, _ = begin(name)
    assert mc.stationary(walk)[0].exact == pi
    assert mc.reversible(walk) == (True,)
    assert not walk.dense().diagonal().any()


def test_gamblers_ruin():
    fair, start = begin("ruin:10")
    assert start[5] == 1
    assert mc.absorption_probabilities(fair)[1].exact == over(10, *range(11))
    assert mc.absorption_times(fair).exact == tuple(k * (10 - k) for k in range(11))
    odds = F(3, 2)
    assert mc.long_run(*begin("ruin:10,0.4")).weights.exact[1] == (odds**5 - 1) / (odds**10 - 1)


def test_running_maximum_and_series():
    walk, start = begin("running-max")
    after_two = mc.exact_distributions(walk, start, [2])[0].exact
    assert after_two == over(36, 1, 3, 5, 7, 9, 11)
    walk, start = begin("wins:2")
    final = dict(zip(walk.chain.states, mc.long_run(walk, start).average.exact, strict=True))
    assert {score: p for score, p in final.items() if p} == dict.fromkeys(
        ["2-0", "2-1", "1-2", "0-2"], F(1, 4)
    )

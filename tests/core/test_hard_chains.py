"""Chains on which the usual methods go wrong: tiny entries, subtle periods and sheer size."""

from fractions import Fraction as F

import numpy as np
import pytest
from core.oracle import chain_of
from scipy.sparse import csr_array
from scipy.stats import binom

import markovcore as mc
from markovcore import sparse


def from_weights(weights):
    rows = csr_array(weights)
    shares = rows.data / np.repeat(rows.sum(axis=1), np.diff(rows.indptr))
    return mc.Chain(tuple(map(str, range(rows.shape[0]))), rows.indptr, rows.indices, shares)


def symmetric_weights(n, links, decades=0):
    rng = np.random.default_rng(n)
    sources = np.append(np.arange(n), rng.integers(n, size=links))
    targets = np.append(np.roll(np.arange(n), 1), rng.integers(n, size=links))
    sizes = 10 ** rng.uniform(-decades, 0, len(sources))
    half = csr_array((sizes, (sources, targets)), shape=(n, n))
    return half + half.T


@pytest.mark.parametrize(("n", "links"), [(200, 5000), (3000, 1000)])
def test_entries_across_120_decades_keep_their_digits(n, links):
    weights = symmetric_weights(n, links, decades=120)
    walk = mc.Walk(from_weights(weights))
    truth = weights.sum(axis=1) / weights.sum()
    np.testing.assert_allclose(mc.stationary(walk)[0].values, truth, rtol=1e-12)
    assert mc.reversible(walk) == (True,)


@pytest.mark.skipif(np.finfo(np.longdouble).maxexp < 2000, reason="needs extended floats")
def test_two_wells_share_the_mass_across_a_valley_too_deep_for_floats():
    climb, n = F(1, 10**30), 41
    rows = [{i - 1: 1, i + 1: climb} for i in range(n // 2)] + [{19: 1, 21: 1}]
    rows += [{i - 1: climb, i + 1: 1} for i in range(21, n)]
    rows[0], rows[-1] = {0: 1, 1: climb}, {n - 2: climb, n - 1: 1}
    pi = mc.stationary(mc.Walk(chain_of(rows, exact=False)))[0].values
    assert (pi[0], pi[-1]) == pytest.approx((0.5, 0.5))


def test_probabilities_below_the_smallest_float_do_no_harm():
    walk = mc.Walk(mc.preset("ehrenfest:3000"))
    pi = mc.stationary(walk)[0].values
    np.testing.assert_allclose(pi, binom.pmf(np.arange(3001), 3000, 0.5), 1e-10, atol=1e-290)
    assert mc.reversible(walk) == (True,)
    assert np.isinf(mc.hitting_times(walk, 0).values[1:]).all()


def test_a_long_ruin_is_solved_without_a_dense_matrix():
    walk, k = mc.Walk(mc.preset("ruin:10000")), np.arange(10_001)
    np.testing.assert_allclose(mc.absorption_probabilities(walk)[1].values, k / 10_000, rtol=1e-11)
    np.testing.assert_allclose(mc.absorption_times(walk).values, k * (10_000 - k), rtol=1e-11)
    weights = mc.long_run(walk, mc.point_mass(10_001, 2500)).weights
    assert weights.values == pytest.approx([0.75, 0.25], rel=1e-11)
    with pytest.raises(mc.TooLargeError):
        walk.dense()


def test_a_long_ring_has_the_right_phases():
    shape = mc.structure(mc.Walk(mc.preset("cycle:20000")))
    assert shape.classes[0].period == 2
    assert np.array_equal(shape.phase, np.arange(20_000) % 2)
    assert mc.structure(mc.Walk(mc.preset("cycle:20001"))).regular


def test_a_graph_that_fills_in_is_solved_by_iteration(monkeypatch):
    monkeypatch.setattr(sparse, "_LINK_BUDGET", 0)
    weights = symmetric_weights(6000, 30_000, decades=1)
    walk, truth = mc.Walk(from_weights(weights)), weights.sum(axis=1) / weights.sum()
    np.testing.assert_allclose(mc.stationary(walk)[0].values, truth, rtol=1e-9)
    times = mc.hitting_times(walk, 0).values
    assert 1 + (walk.chain.sparse() @ times)[0] == pytest.approx(1 / truth[0], rel=1e-7)


def test_many_closed_classes_are_each_solved():
    rows = [row for k in range(400) for row in ({2 * k + 1: 1}, {2 * k: 1, 2 * k + 1: k})]
    pis = mc.stationary(mc.Walk(chain_of(rows)))
    assert [pi.values[2 * k] for k, pi in enumerate(pis)] == pytest.approx(1 / np.arange(2, 402))


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(
    ("entry", "period"),
    [
        ({1: 1}, 4),
        ({1: 1, 3: 1}, 2),
        ({1: 1, 2: 1, 3: 1, 4: 1}, 1),
        ({1: 1, 5: 1}, 2),
        ({1: 1, 3: 1, 6: 2}, 6),
    ],
)
def test_the_period_of_pi_depends_on_how_a_class_is_entered(entry, period, exact):
    rows = [entry, {2: 1}, {3: 1}, {4: 1}, {1: 1}, {4: 1}, {7: 1}, {8: 1}, {6: 1}]
    walk = mc.Walk(chain_of(rows, exact))
    assert mc.long_run(walk, mc.point_mass(9, 0)).period == period


@pytest.mark.parametrize("exact", [True, False])
def test_a_delay_can_even_out_the_phases(exact):
    walk = mc.Walk(chain_of([{1: 1, 2: 1}, {2: 1}, {3: 1}, {2: 1}], exact))
    assert mc.long_run(walk, mc.point_mass(4, 0)).converges
    assert not mc.long_run(walk, mc.point_mass(4, 1)).converges


def test_leaked_mass_ends_in_no_class():
    walk = mc.Walk(chain_of([{1: 1, 2: 2}, {}, {2: 1}]), dead_ends="leak")
    start = mc.point_mass(3, 0)
    assert [c.recurrent for c in mc.structure(walk).classes] == [False, False, True]
    assert mc.long_run(walk, start).average.exact == (0, 0, F(2, 3))
    assert mc.absorption_probabilities(walk)[0].exact == (F(2, 3), 0, 1)
    assert mc.distributions(walk, start, [1, 10**6]).sum(axis=1) == pytest.approx([1, 2 / 3])
    drained = mc.Walk(mc.preset("tree-tail:2"), dead_ends="leak")
    assert mc.stationary(drained) == ()
    assert not mc.long_run(drained, drained.landing).average.values.any()


def test_a_million_steps_do_not_drift():
    walk = mc.Walk(mc.preset("periodic3"))
    rows = mc.distributions(walk, mc.point_mass(3, 0), [999_999, 1_000_000])
    np.testing.assert_allclose(rows, [[0, 1, 0], [0.6, 0, 0.4]], rtol=1e-14)


def test_eigenvalues_of_a_very_lopsided_reversible_chain():
    values = mc.eigenvalues(mc.Walk(mc.preset("ehrenfest:300")))
    np.testing.assert_allclose(np.sort(values), np.linspace(-1, 1, 301), atol=1e-12)
    assert values[:2].real == pytest.approx([1, -1])


def test_a_streak_forgets_its_start_exactly():
    streak = chain_of([{0: 2, min(length + 1, 11): 1} for length in range(12)])
    assert mc.second_modulus(mc.Walk(streak)) == 0
    assert mc.second_modulus(mc.Walk(mc.lazy(streak))) == 0.5


def test_mixing_time_from_the_worst_start():
    walk = mc.Walk(mc.preset("web5"))
    each = [mc.mixing_time(walk, mc.point_mass(5, state)) for state in range(5)]
    assert mc.mixing_time(walk) == max(each) > min(each)
    for name in "swap", "two-islands":
        assert mc.mixing_time(mc.Walk(mc.preset(name))) is None
        assert mc.spectral_gap(mc.Walk(mc.preset(name))) == 0


def test_a_distance_of_exactly_epsilon_counts_as_mixed():
    walk = mc.Walk(chain_of([[6, 4], [4, 6]]))
    assert mc.mixing_time(walk, epsilon=0.02) == 2


def test_the_slowest_primitive_matrix_meets_wielandts_bound():
    rows = [{i + 1: 1} for i in range(29)] + [{0: 1, 1: F(1, 10**100)}]
    assert mc.first_positive_power(mc.Walk(chain_of(rows))) == 29**2 + 1


def test_a_drift_round_a_ring_is_not_reversible():
    assert mc.reversible(mc.Walk(mc.board(300, "-1,1", "1001,1000").chain)) == (False,)
    assert mc.reversible(mc.Walk(mc.board(300, "-1,1").chain)) == (True,)


@pytest.mark.parametrize("damping", [0, 0.5, 0.85, 0.99, 0.999])
@pytest.mark.parametrize("personal", [False, True])
def test_pagerank_meets_its_tolerance(damping, personal):
    chain = mc.preset("tree-tail:8")
    n, matrix = len(chain), chain.dense()
    landing = mc.point_mass(n, 7) if personal else np.full(n, 1 / n)
    matrix[chain.dead_ends] = landing
    truth = np.linalg.solve(np.eye(n) - damping * matrix.T, (1 - damping) * landing)
    ranks = mc.pagerank(chain, damping, landing if personal else None, tolerance=1e-9)
    assert np.abs(ranks.values - truth).sum() < 1e-9


def test_a_large_tree_stays_sparse():
    chain = mc.preset("tree-trap:15")
    damped = mc.Walk(chain, 0.85)
    ranks = mc.pagerank(chain).values
    np.testing.assert_allclose(ranks, mc.stationary(damped)[0].values, rtol=1e-7)
    assert mc.structure(mc.Walk(chain)).recurrent[0].states.tolist() == [65_543, 65_544]


def test_an_iteration_stopped_early_by_a_loose_tolerance_has_not_converged_to_zero():
    chain = mc.preset("tree-tail:9")
    *_, last = mc.power_iteration(chain, damping=1, dead_ends="leak", tolerance=1e-3)
    assert last.iteration < 2000
    assert last.outcome == "not converged"


@pytest.mark.parametrize("rule", ["leak", "renormalize"])
def test_a_path_drains_completely(rule):
    *_, last = mc.power_iteration(chain_of([{1: 1}, {2: 1}, {}]), damping=1, dead_ends=rule)
    assert (last.outcome, last.mass) == ("drained", 0)


def test_ties_in_a_ranking_go_to_the_earlier_state():
    values = np.array([0.1, 0.3, 0.1 + 0.2, 0.7, 0.3])
    assert mc.ranking(values).tolist() == [3, 1, 2, 4, 0]
    assert mc.ranking(values, 2).tolist() == [3, 1]

"""Seeded random walks, each solved in fractions and in floats and compared with the oracle."""

from fractions import Fraction

import numpy as np
import pytest
from core import oracle

import markovcore as mc
from markovcore.solve import accumulate

SEEDS = range(150)


@pytest.fixture(params=SEEDS)
def case(request):
    return oracle.random_case(request.param)


def check(vectors, expected):
    assert len(vectors) == len(expected)
    for vector, numbers in zip(vectors, expected, strict=True):
        floats = [float(min(x, Fraction(10**300))) for x in numbers]
        np.testing.assert_allclose(np.minimum(vector.values, 1e300), floats, 1e-12, atol=1e-290)
        if vector.exact is not None:
            assert list(vector.numbers) == list(numbers)


def test_the_cases_cover_the_awkward_kinds():
    walks = [oracle.random_case(seed)[0] for seed in SEEDS]
    shapes = [mc.structure(walk) for walk in walks]
    periodic = [shape for shape in shapes if any(c.period > 1 for c in shape.recurrent)]
    assert sum(len(shape.recurrent) > 1 for shape in shapes) >= 10
    assert sum(shape.transient.any() for shape in periodic) >= 10
    assert sum(mc.stationary(walk)[0].exact is not None for walk in walks) >= 140


def test_structure(case):
    walk, _, matrix = case
    shape = mc.structure(walk)
    found = [(c.states.tolist(), c.recurrent, c.period) for c in shape.classes]
    assert found == oracle.classes(matrix)
    for i, j in np.argwhere(np.array(matrix) > 0):
        if shape.class_of[i] == shape.class_of[j]:
            assert shape.phase[j] == (shape.phase[i] + 1) % shape.classes[shape.class_of[i]].period
    signs = np.array(matrix) > 0
    positive = (k for k in range(1, 65) if np.linalg.matrix_power(signs, k).all())
    assert mc.first_positive_power(walk) == next(positive, None)


def test_stationary_absorption_and_times(case):
    *walks, matrix = case
    closed, states = oracle.closed_classes(matrix), range(len(matrix))
    pis = [oracle.stationary(matrix, group) for group in closed]
    chances = [oracle.chance_of_reaching(matrix, group) for group in closed]
    hitting = [oracle.time_to_reach(matrix, [target]) for target in states]
    absorbed = oracle.time_to_reach(matrix, [i for group in closed for i in group])
    returns = [1 + sum(p * hitting[i][j] for j, p in enumerate(matrix[i]) if p) for i in states]
    for walk in walks:
        check(mc.stationary(walk), pis)
        check(mc.absorption_probabilities(walk), chances)
        check(mc.all_hitting_times(walk), hitting)
        check([mc.absorption_times(walk), mc.return_times(walk)], [absorbed, returns])
    assert mc.reversible(walks[0]) == tuple(
        all(pi[i] * matrix[i][j] == pi[j] * matrix[j][i] for i in states for j in states)
        for pi in pis
    )


def test_distributions_and_long_run(case):
    *walks, matrix = case
    n, closed = len(matrix), oracle.closed_classes(matrix)
    start = [Fraction(int(i == 0), 3) + Fraction(2 * int(i == n // 3), 3) for i in range(n)]
    floats = np.array(start, dtype=float)
    first = oracle.step(matrix, start)
    third = oracle.step(matrix, oracle.step(matrix, first))
    weights = [np.dot(start, oracle.chance_of_reaching(matrix, group)) for group in closed]
    average = np.dot(weights, [oracle.stationary(matrix, group) for group in closed])
    for walk in walks:
        check(mc.exact_distributions(walk, floats, [0, 1, 3]), [start, first, third])
        check([mc.Vector(walk.step(floats))], [first])
        outcome = mc.long_run(walk, floats)
        check([outcome.weights, outcome.average], [weights, average])


@pytest.mark.parametrize("seed", [seed for seed in range(300) if seed % 5])
def test_the_limiting_cycle_is_what_powers_of_the_matrix_reach(seed):
    *walks, matrix = oracle.random_case(seed)
    matrix, start = np.array(matrix, dtype=float), mc.point_mass(len(matrix), 0)
    late = np.array([start @ np.linalg.matrix_power(matrix, 20_000 + k) for k in range(13)])
    period = next(k for k in range(1, 13) if np.allclose(late[0], late[k], atol=1e-9, rtol=0))
    for walk in walks:
        outcome = mc.long_run(walk, start)
        assert (outcome.period, outcome.converges) == (period, period == 1)
        np.testing.assert_allclose([outcome.at(20_000 + k) for k in range(13)], late, atol=1e-9)
    p, steps = start, 0
    while np.abs(p - late[(steps - 20_000) % period]).sum() / 2 > 0.0123:
        p, steps = p @ matrix, steps + 1
    assert mc.settling_step(walks[0], start, 0.0123) == steps
    assert mc.settling_step(walks[0], start, 0.0123, limit=steps) == steps
    assert steps == 0 or mc.settling_step(walks[0], start, 0.0123, limit=steps - 1) is None


def test_blocked_elimination_spans_several_blocks():
    rng = np.random.default_rng(0)
    walk = mc.Walk(oracle.chain_of(rng.integers(0, 5, (150, 150)).tolist(), exact=False))
    matrix = walk.dense()
    pi = mc.stationary(walk)[0].values
    np.testing.assert_allclose(pi @ matrix, pi, rtol=1e-13)
    rewards = rng.random((149, 2))
    totals = accumulate(walk.graph.leaving(np.arange(149)), rewards)
    np.testing.assert_allclose(totals, np.linalg.solve(np.eye(149) - matrix[:-1, :-1], rewards))


def test_powers_of_the_eigenvalues_sum_to_the_traces(case):
    walk, _, matrix = case
    values, matrix = mc.eigenvalues(walk), np.array(matrix, dtype=float)
    for k in range(len(matrix) + 1):
        trace = np.trace(np.linalg.matrix_power(matrix, k))
        assert (values**k).sum() == pytest.approx(trace, abs=1e-10)

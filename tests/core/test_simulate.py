import numpy as np
import pytest
from core.oracle import chain_of, random_case

import markovcore as mc


def rng(seed=0):
    return np.random.default_rng(seed)


def check_transitions(states, matrix):
    counts = np.zeros(matrix.shape)
    np.add.at(counts, (states[:-1], states[1:]), 1)
    expected = counts.sum(axis=1, keepdims=True) * matrix
    assert not counts[matrix < 1e-20].any()
    assert (np.abs(counts - expected) <= 5 * np.sqrt(expected) + 2).all()


@pytest.mark.parametrize("seed", range(30))
def test_moves_are_made_with_their_probabilities(seed):
    walk, _, matrix = random_case(seed)
    matrix = np.array(matrix, dtype=float)
    check_transitions(mc.trajectory(walk, 0, 20_000, rng(seed)).states, matrix)
    check_transitions(mc.crowd(walk, np.arange(2000) % len(walk), 20, rng(seed)).states, matrix)


def test_many_rare_moves_in_one_cell_of_the_guide_table():
    walk = mc.Walk(chain_of([[1] * 299 + [3000]] * 300, exact=False))
    after = mc.crowd(walk, np.zeros(100_000, dtype=int), 4, rng()).states[1:]
    expected = after.size * walk.dense()[0]
    assert after.dtype == np.uint16
    assert (np.abs(np.bincount(after.ravel()) - expected) < 5 * np.sqrt(expected)).all()


@pytest.mark.parametrize("many", [False, True])
def test_teleports_are_marked(many):
    chain = mc.preset("tree-tail:2")
    walk = mc.Walk(chain, damping=0.8)
    if many:
        path = mc.crowd(walk, np.zeros(200, dtype=int), 100, rng())
    else:
        path = mc.trajectory(walk, 0, 20_000, rng())
    before, after = path.states[:-1], path.states[1:]
    assert chain.dense()[before, after][~path.teleported].all()
    assert path.teleported[chain.dead_ends[before]].all()
    assert path.teleported[~chain.dead_ends[before]].mean() == pytest.approx(0.2, abs=0.01)


def test_a_seed_fixes_the_path_whatever_its_length():
    walk = mc.Walk(mc.preset("web5"), damping=0.85)
    long, short, other = (
        mc.trajectory(walk, 2, steps, rng(seed)).states
        for steps, seed in [(500, 1), (50, 1), (50, 2)]
    )
    assert (len(short), short[0]) == (51, 2)
    assert np.array_equal(long[:51], short)
    assert not np.array_equal(short, other)


def test_no_steps_at_all():
    walk = mc.Walk(mc.preset("web5"))
    assert mc.trajectory(walk, 3, 0, rng()).states.tolist() == [3]
    assert mc.crowd(walk, np.array([1, 2]), 0, rng()).states.tolist() == [[1, 2]]


def test_visit_fractions_include_the_start():
    fractions = mc.visit_fractions(np.array([0, 2, 2, 1, 0], dtype=np.uint8), 3, [0, 2, 2, 3])
    expected = [[1, 0, 0], [1 / 3, 0, 2 / 3], [1 / 3, 0, 2 / 3], [0.25, 0.25, 0.5]]
    np.testing.assert_allclose(fractions, expected)


@pytest.mark.parametrize(
    ("starts", "steps", "message"),
    [
        ([0], 10**6 + 1, "steps"),
        ([0], -1, "steps"),
        ([], 5, "walkers"),
        ([0] * 100_001, 5, "walkers"),
        ([0] * 1000, 10**6, "fewer"),
        ([5], 5, "from 0 to 4"),
    ],
)
def test_impossible_crowds_are_refused(starts, steps, message):
    with pytest.raises(mc.InputError, match=message):
        mc.crowd(mc.Walk(mc.preset("web5")), np.array(starts), steps, rng())

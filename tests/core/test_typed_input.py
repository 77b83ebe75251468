"""Presets, board rules and starts, as they are typed."""

import re
from fractions import Fraction as F

import numpy as np
import pytest
from core.oracle import chain_of

import markovcore as mc


def row(chain, state):
    return {chain.states[chain.targets[k]]: chain.exact[k] for k in chain.links_from(state)}


@pytest.mark.parametrize("name", [*mc.PRESETS, "ruin:4,0.05", "ruin:4,1", "cycle:2", "tree:1"])
def test_presets_are_exact_chains(name):
    chain = mc.preset(name)
    assert mc.is_preset(name)
    assert chain.name == name
    assert all(sum(row(chain, i).values()) == 1 for i in np.flatnonzero(~chain.dead_ends))
    assert chain.probabilities.tolist() == [float(p) for p in chain.exact]
    assert chain.typed is None or tuple(map(F, chain.typed)) == chain.exact


def test_decimals_are_kept_as_typed():
    assert mc.preset("aperiodic3").typed == ("1", "0.6", "0.4", "0.9", "0.1")
    assert mc.preset("ruin:2,0.4").typed == ("1", "0.6", "0.4", "1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("web", "Did you mean 'web5'"),
        ("web5:3", "no parameters"),
        ("ruin:1", "from 2 to"),
        ("ruin:10,1.5", "not a probability"),
        ("ruin:10,0.4,3", "ruin:n,p"),
        ("ruin:10,1e999999999", "not a number"),
        ("ruin:10,1/0", "not a number"),
        ("tree:99", "from 1 to 19"),
        ("cycle:x", "whole number"),
        ("board:9^9^9", "too large"),
    ],
)
def test_bad_presets(text, message):
    with pytest.raises(mc.InputError, match=message):
        mc.preset(text)


@pytest.mark.parametrize(
    ("moves", "landings"),
    [
        ("1..3", (6, 7, 8)),
        ("-7..-6, 40", (34, 35, 9)),
        ("i^2,i**2,-i^2", (30, 30, 16)),
        ("2i+1,i(i-3),i//2,i%3", (16, 15, 7, 7)),
        ("2^3^2", ((5 + 512) % 36,)),
    ],
)
def test_moves_from_square_5(moves, landings):
    assert mc.board(moves=moves).landings(5) == landings


def test_weights_quits_and_jumps_combine():
    game = mc.board(10, "1,2", "1,2", quits=["3:1/4"], jumps=["5:0", "0:7"])
    assert game.weights == mc.board(weights="1/3,2/3").weights == (F(1, 3), F(2, 3))
    assert game.landings(3) == (4, 5)
    assert row(game.chain, 3) == {"0": F(1, 2), "4": F(1, 4), "out": F(1, 4)}
    assert row(game.chain, 10) == {"out": 1}
    assert "out" not in mc.board(quits=["3:0"]).chain.states


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"squares": 0}, "1 to 1,000"),
        ({"moves": "1,,2"}, "empty"),
        ({"moves": "6..1"}, "Write 1..6"),
        ({"moves": "1..999999999"}, "too many"),
        ({"moves": "i/2"}, "integer arithmetic"),
        ({"moves": "1.5"}, "integer arithmetic"),
        ({"moves": "abs(i)"}, "integer arithmetic"),
        ({"moves": "()"}, "integer arithmetic"),
        ({"moves": "1+" * 99 + "1"}, "too long"),
        ({"moves": "6//i"}, "divides by zero"),
        ({"moves": "2^-1"}, "negative power"),
        ({"moves": "(9^999)^999"}, "too large"),
        ({"weights": "1"}, "one per move"),
        ({"weights": "0.3,0.6"}, "sum to 0.9"),
        ({"weights": "0,0"}, "sum to 0"),
        ({"weights": "-1,2"}, "'-1'"),
        ({"quits": ["36:1/6"]}, "from 0 to 35"),
        ({"quits": ["35"]}, "35:1/6"),
        ({"quits": ["35:2"]}, "not a probability"),
        ({"jumps": ["3:36"]}, "from 0 to 35"),
        ({"jumps": ["3:4", "3:5"]}, "already"),
    ],
)
def test_bad_board_rules(rules, message):
    with pytest.raises(mc.InputError, match=re.escape(message)):
        mc.board(**rules)


def test_any_typed_move_gives_a_board_or_a_clear_error():
    rng, made = np.random.default_rng(0), 0
    for _ in range(1500):
        try:
            mc.board(7, "".join(rng.choice(list("ii1299+-*/%^().. ,"), rng.integers(1, 8))))
            made += 1
        except mc.InputError:
            pass
    assert made > 100


def named(*states):
    return mc.Walk(mc.Chain.from_rows(states, [{0: 1}] * len(states), start=1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (None, (0, 1, 0)),
        ("A", (1, 0, 0)),
        ("x, y:1", (0, 0, 1)),
        ("uniform", (F(1, 3),) * 3),
        ("stationary", (1, 0, 0)),
        ("0.5,0.5,0", (F(1, 2), F(1, 2), 0)),
        ("[25%, 0, 3/4]", (F(1, 4), 0, F(3, 4))),
        ("A:1/2, 7:1/2", (F(1, 2), F(1, 2), 0)),
        ("x, y:1:0.1,A:0.9", (F(9, 10), 0, F(1, 10))),
        ("A,7", (F(1, 2), F(1, 2), 0)),
    ],
)
def test_starts(text, expected):
    assert mc.parse_start(text, named("A", "7", "x, y:1")).exact == expected


def test_a_state_may_be_called_uniform():
    assert mc.parse_start("uniform", named("A", "uniform")).exact == (0, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a", "Did you mean 'A'"),
        ("", "no state"),
        ("0.5,0.5", "2 numbers for 6 states"),
        ("A:0.5,B:0.4", "sum to 0.9"),
        ("A:-1,B:2", "'-1'"),
        ("A:1/2,A:1/2", "twice"),
        ("stationary", "2 recurrent classes"),
    ],
)
def test_bad_starts(text, message):
    with pytest.raises(mc.InputError, match=message):
        mc.parse_start(text, mc.Walk(mc.preset("two-islands")))


@pytest.mark.parametrize(
    "call",
    [
        lambda chain: mc.Walk(chain, damping=1.1),
        lambda chain: mc.Walk(chain, damping=float("nan")),
        lambda chain: mc.Walk(chain, dead_ends="stay"),
        lambda chain: mc.Walk(chain, personalize=np.ones(2)),
        lambda chain: mc.distributions(mc.Walk(chain), np.ones(3) / 3, [1]),
        lambda chain: mc.distributions(mc.Walk(chain), np.ones(2) / 2, [2, 1]),
        lambda chain: mc.power_iteration(chain, tolerance=0),
        lambda chain: mc.power_iteration(chain, max_iterations=0),
        lambda chain: mc.power_iteration(chain, dead_ends="renormalize", unnormalized=True),
        lambda chain: mc.analyze(chain, epsilon=0),
        lambda chain: mc.analyze(chain, steps=-1),
    ],
)
def test_bad_settings_are_refused_before_any_work(call):
    with pytest.raises(mc.InputError):
        call(chain_of([[1, 1], [1, 0]]))


def test_results_are_shared_and_cannot_be_changed():
    walk = mc.Walk(mc.preset("web5"))
    outcome = mc.long_run(walk, mc.point_mass(5, 0))
    assert outcome is mc.long_run(walk, mc.point_mass(5, 0))
    for array in outcome.average.values, mc.structure(walk).classes[0].states, mc.eigenvalues(walk):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_a_hub_takes_a_free_name_and_rescues_dead_ends():
    chain = mc.with_hub(mc.Chain.from_rows(["hub", "end"], [{1: 1}, {}]))
    assert len(set(chain.states)) == 3
    assert chain.dense().tolist() == [[0, 0.5, 0.5], [0, 0, 1], [0.5, 0.5, 0]]

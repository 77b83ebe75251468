import re
from fractions import Fraction

import numpy as np
import pytest

from audit import view_of
from corpus import birth_death, dense, generate, reducible
from markovcore import Chain
from markovreel.scenes.stories.balance import BalanceOptions, BalanceStory
from markovreel.scenes.stories.sums import balance_equation


def story_of(chain, **options):
    return BalanceStory(BalanceOptions(chain=chain, **options))


def captions(chain):
    return {beat.key: beat.caption for beat in story_of(chain).timeline.beats}


def test_the_web_has_the_equations_and_solution_of_the_syllabus():
    view = view_of("balance")
    answers = [label.text for label in view.equations.answers]
    assert answers == [f"= {share}/39" for share in (12, 9, 10, 6, 2)]
    assert str(balance_equation(view.story.cast, 0)).split() == [
        "π(A)",
        "=",
        "π(C)",
        "+",
        "1/3",
        "π(D)",
    ]
    said = captions("web5")
    assert said["guess"] == "That fails: E sends out 6/30 but takes in 2/30."
    assert "fails for all 8 pairs" in said["verdict"]


@pytest.mark.parametrize("shape", [dense, birth_death, reducible])
@pytest.mark.parametrize("seed", range(4))
def test_the_solution_satisfies_the_written_equations_and_the_pairs_are_counted(shape, seed):
    story = story_of(generate(shape, 5, seed=seed))
    pi = dict(zip(story.chain.states, story.pi.exact, strict=True))
    assert sum(pi.values()) == 1
    for state, name in enumerate(story.chain.states):
        terms = re.findall(
            r"([\d/]*)\s?π\((\w)\)", str(balance_equation(story.cast, state)).split("=")[1]
        )
        assert sum(Fraction(chance or 1) * pi[source] for chance, source in terms) == pi[name]
    flows = story.pi.values[:, None] * story.chain.dense()
    unequal = np.triu(~np.isclose(flows, flows.T), 1).sum()
    assert len(story.pairs) == np.count_nonzero(np.triu(flows + flows.T, 1))
    assert np.count_nonzero(~story.matched[story.pairs]) == unequal
    assert ("fails" in captions(story.chain)["verdict"]) == bool(unequal)


@pytest.mark.parametrize(
    ("chain", "key", "words"),
    [
        ("ehrenfest:4", "verdict", "holds for all 4 pairs"),
        ("ehrenfest:4", "implies", "makes π stationary"),
        ("swap", "periodic", "period 2"),
        ("cycle:5", "symmetric", "It is the only one"),
        (Chain.from_rows("AB", [{0: 1}, {1: 1}]), "symmetric", "not the only one"),
        ("board:1,2", "guess", "That works"),
        ("board:1,2", "verdict", "fails for all 72 pairs"),
        ("two-islands", "solution", "2 closed classes"),
        ("absorbing3", "solution", "transient states nothing"),
        ("ruin:4", "verdict", "nothing flows"),
        (Chain.from_rows("AB", [{0: 10**13, 1: 1}, {0: 3, 1: 10**13}]), "guess", "10⁻¹³"),
    ],
)
def test_the_sentences_suit_the_chain(chain, key, words):
    assert words in captions(chain)[key]


def test_a_doubly_stochastic_matrix_is_not_called_symmetric():
    assert "symmetric" not in captions("board:1,2")


@pytest.mark.parametrize("convention", ["rows", "columns"])
def test_the_table_holds_the_flows(convention):
    view = view_of("balance", convention=convention)
    view.seek(view.story.timeline.closing_time)
    flows = np.array([12, 9, 10, 6, 2])[:, None] / 39 * view.story.chain.dense()
    drawn = [float(Fraction(label.text)) for label in view.matrix.numbers.values()]
    assert drawn == pytest.approx((flows if convention == "rows" else flows.T).ravel())
    widths = np.sort(view.streams.widths)
    assert widths / widths.sum() == pytest.approx(np.sort(flows[flows > 0]))

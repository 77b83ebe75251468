"""The four methods: the class network before and after its hub, their errors, and the picture."""

from fractions import Fraction

import numpy as np
import pytest

from audit import view_of
from corpus import dead_ends, generate, islands, periodic, reducible, web
from markovcore.chain import Chain
from markovcore.errors import InputError
from markovreel.scenes.stories.methods import MethodsOptions, MethodsStory
from markovreel.scenes.stories.sums import balance_equation

PARTNERS = dict(zip("ABCDEFGHIJK", (3, 2, 2, 1, 2, 2, 2, 2, 2, 3, 1), strict=True))
# On an undirected graph, time is shared in proportion to degree.
WITH_HUB = [Fraction(degree + 1, 44) for degree in PARTNERS.values()] + [Fraction(11, 44)]


def story_of(chain="class-network", **options):
    return MethodsStory(MethodsOptions.parse({"chain": chain, **options}))


def beat(story, key):
    return story.timeline.beats[story.timeline.indices[key]]


def seek(view, key):
    timeline = view.story.timeline
    view.seek(timeline.key_time(timeline.indices[key]))


def test_without_the_hub_ranks_depend_on_the_start():
    story = story_of()
    for trial, group in zip(story.trials, ("ABCD", "HIJK"), strict=True):
        shares = [Fraction(degree, 8) * (name in group) for name, degree in PARTNERS.items()]
        assert list(trial.shares.exact) == shares
        assert {story.given.states[state] for state in trial.path} <= set(group)
    assert beat(story, "start-1").caption == "From A, the walk only ever sees A, B, C and D."
    assert "3 closed groups" in beat(story, "start-2").caption
    assert "J: 3/8; H: 1/4; I: 1/4; K: 1/8; A: 0" in beat(story, "start-2").shows


@pytest.mark.parametrize("start", ["A", "F", "K"])
def test_with_the_hub_four_methods_agree_from_any_start(start):
    story = story_of(start=start, hub="Dr X")
    assert story.chain.states[-1] == "Dr X"
    assert story.chain.states[story.path.states[0]] == start
    assert list(story.exact.exact) == WITH_HUB
    for method, way in story.approaches.items():
        slack = 0.005 if method == "walk" else 1e-13
        assert way.estimates[-1] == pytest.approx(np.array(WITH_HUB, float), abs=slack)
    assert beat(story, "agree").caption.startswith("All four agree")
    assert beat(story, "agree").caption.endswith("A and J tie with 1/11.")


def test_the_walk_s_error_falls_like_one_over_root_n():
    walks = [story_of(seed=seed, steps=20_000).approaches["walk"] for seed in range(8)]
    steps, errors = walks[0].steps, np.mean([walk.errors for walk in walks], axis=0)
    slope = np.polyfit(np.log(steps[steps > 100]), np.log(errors[steps > 100]), 1)[0]
    assert slope == pytest.approx(-0.5, abs=0.1)


def test_the_update_s_error_falls_by_the_second_eigenvalue():
    story = story_of(steps=10)
    update = story.approaches["update"]
    second = np.sort(np.abs(np.linalg.eigvals(story.chain.dense())))[-2]
    late = (update.steps > 30) & (update.errors > 1e-11)
    slope = np.polyfit(update.steps[late], np.log(update.errors[late]), 1)[0]
    assert np.exp(slope) == pytest.approx(second, abs=0.01)
    assert (update.work == 44 * update.steps).all()


@pytest.mark.parametrize(
    ("shape", "n", "needs_hub"),
    [
        (islands, 9, True),
        (periodic, 6, True),
        (reducible, 10, True),
        (dead_ends, 9, False),
        (web, 320, False),
    ],
)
def test_any_chain_ends_on_a_row_of_a_high_power(shape, n, needs_hub):
    story = story_of(generate(shape, n), steps=1000)
    assert len(story.chain) == n + needs_hub
    matrix = story.chain.dense()
    matrix[~matrix.any(axis=1)] = 1 / len(matrix)
    limit = np.linalg.matrix_power(matrix, 4096)[0]
    for method, way in story.approaches.items():
        assert way.errors[-1] == pytest.approx(np.abs(way.estimates[-1] - limit).sum(), abs=1e-9)
        assert method == "walk" or way.errors[-1] < 1e-9


def test_a_method_that_fails_is_not_said_to_agree():
    story = story_of(Chain.from_rows("AB", [{0: 10**9, 1: 1}, {0: 2, 1: 10**9}]))
    assert "mixes slowly" in beat(story, "update-error").caption
    assert "The walk and probability update fall short" in beat(story, "agree").caption
    assert beat(story_of(steps=10), "agree").caption.startswith("The walk falls short")


def test_equations_and_formulas():
    story = story_of(
        Chain.from_rows("ABC", [{1: 1, 2: 1}, {0: 1}, {}]), convention="columns", steps=10
    )
    assert str(balance_equation(story.cast, 0)) == "π(A) = π(B) + 1/3\u202fπ(C)"
    assert "".join(story.formula("update").split()) == "π(n+1)=Pπ(n)"


@pytest.mark.parametrize(
    ("options", "words"), [({"start": "Z"}, "no state"), ({"hub": " "}, "name")]
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        story_of(**options)


def test_the_picture_shows_what_was_computed():
    view = view_of("methods")
    story, chart = view.story, view.chart
    seek(view, "start-1")
    hub = [view.diagram["Prof"], view.diagram["Prof", "A"], view.diagram["K", "Prof"]]
    assert [part.visibility for part in (view.diagram["A", "B"], *hub)] == [1, 0, 0, 0]
    assert [cell.text for cell in view.board.cells[0][:5]] == [
        "0.375",
        *["0.250"] * 2,
        "0.125",
        "0",
    ]

    seek(view, "walk")
    assert [part.visibility for part in hub] == [1, 1, 1]
    assert view.walker.position == pytest.approx(view.diagram.centres[story.path.states[5]])

    seek(view, "agree")
    for method, way in story.approaches.items():
        tip = chart.tips[method].curves[:, 0].mean(axis=0)
        assert tip == pytest.approx(chart.to_points(way.work[-1], way.errors[-1]))
    visits = np.mean(story.path.states == 11)
    assert [cell.text for cell in view.table.cells[0]] == [f"{visits:.4f}", *["0.2500"] * 3]

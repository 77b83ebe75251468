from fractions import Fraction

import numpy as np
import pytest

from audit import audit, view_of
from corpus import dead_ends, generate, sparse
from markovcore import Chain
from markovreel.scenes.stories.evolution import EvolutionOptions, EvolutionStory

WEATHER = np.array([[0.7, 0.2, 0.1], [0.3, 0.4, 0.3], [0.2, 0.4, 0.4]])


def story_of(chain, **options):
    return EvolutionStory(EvolutionOptions(chain=chain, **options))


def captions(story):
    return {beat.key: beat.caption for beat in story.timeline.beats}


def seek(view, key):
    timeline = view.story.timeline
    view.seek(timeline.key_time(timeline.indices[key]))


def written(matrix):
    return np.reshape([label.text for label in matrix.numbers.values()], matrix.shape)


def test_the_web_from_a_has_the_third_distribution_of_the_syllabus():
    view = view_of("evolution", chain="web5", start="A")
    seek(view, "step-3")
    assert written(view.product.after).tolist() == [["1/2", "1/6", "1/4", "1/12", "0"]]
    assert str(view.story.conclusion()) == "π(n) → π = (4/13, 3/13, 10/39, 2/13, 2/39)"


@pytest.mark.parametrize("seed", range(8))
def test_every_worked_sum_is_true(seed):
    story = story_of(generate(sparse, 4, seed=seed), start="uniform" if seed % 2 else None)
    for step in (1, 2, 3):
        truth = story.start.values @ np.linalg.matrix_power(story.chain.dense(), step)
        for state, line in story.worked(step).items():
            factors = [[Fraction(x.strip()) for x in text.split("×")] for text, _ in line.terms]
            assert float(sum(a * b for a, b in factors)) == pytest.approx(truth[state], abs=2e-3)
            sign, result = line.closing.split()
            error = abs(float(Fraction(result)) - truth[state])
            assert error < (1e-12 if sign == "=" else 5.1e-4)


@pytest.mark.parametrize("convention", ["rows", "columns"])
def test_the_product_on_screen_is_true_as_it_is_written(convention):
    view = view_of("evolution", convention=convention, start="0.2,0.5,0.3")
    product = view.product
    for key in ("step-1", "step-2", "step-3", "outcome"):
        seek(view, key)
        before, matrix, after = (
            written(part).astype(float) for part in (product.before, product.matrix, product.after)
        )
        assert matrix.tolist() == (WEATHER if convention == "rows" else WEATHER.T).tolist()
        result = before @ matrix if convention == "rows" else matrix @ before
        assert result == pytest.approx(after, abs=1.1e-3)
    assert audit(view) == []


def test_parcels_have_the_areas_of_the_flows():
    view = view_of("evolution")
    timeline = view.story.timeline
    view.seek(timeline.starts[timeline.indices["step-2"]] + 2.3)
    flows = np.sort((WEATHER[0][:, None] * WEATHER).ravel())
    areas = np.sort(view.parcels.radii**2)
    assert areas / areas.sum() == pytest.approx(flows, rel=0.02)


@pytest.mark.parametrize(
    ("chain", "options", "words"),
    [
        ("swap", {}, "repeats every 2 steps"),
        ("swap", {"start": "stationary"}, "never changes"),
        (Chain.from_rows("A", [{0: 1}]), {}, "never changes"),
        ("two-islands", {}, "depends on the start"),
        ("absorbing3", {}, "tends to the stationary"),
        ("cycle:7", {"steps": 1}, "still 0.714 from it"),
    ],
)
def test_the_outcome_suits_the_chain(chain, options, words):
    assert words in captions(story_of(chain, **options))["outcome"]


@pytest.mark.parametrize(("chain", "words"), [("running-max", "rolls"), ("wins:3", "score")])
def test_the_markov_property_is_put_in_the_terms_of_the_example(chain, words):
    assert words in captions(story_of(chain))["markov"]


def test_dead_ends_keep_what_arrives_and_the_clip_says_so():
    chain = generate(dead_ends, 12)
    story = story_of(chain, steps=9)
    matrix = chain.dense() + np.diag(chain.dead_ends)
    assert story.chain.dense().tolist() == matrix.tolist()
    assert [float(p) for p in story.chain.exact] == story.chain.probabilities.tolist()
    assert story.final == pytest.approx(np.linalg.matrix_power(matrix, 9)[0])
    assert "gets a loop" in captions(story)["dead-ends"]


@pytest.mark.parametrize("steps", [1, 2, 4, 1_000_000])
def test_any_number_of_steps_ends_on_that_step(steps):
    view = view_of("evolution", chain="swap", steps=steps)
    view.seek(view.story.timeline.closing_time)
    assert view.status.text == f"n = {steps:,}"
    assert view.product.after.values[0, steps % 2] == 1

import math
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from audit import view_of
from corpus import corpus, dead_ends, generate, periodic, reducible, sparse
from markovcore.round_trips import RoundTrips
from markovcore.structure import structure
from markovcore.walk import Walk
from markovreel.scenes.stories.classes import ClassesOptions, ClassesStory


def story_of(chain="three-classes", **options):
    return ClassesStory(ClassesOptions(chain=chain, **options))


def captions(story):
    return {beat.key: beat.caption for beat in story.timeline.beats}


def seek(view, key, share):
    line = view.story.timeline
    view.seek(line.starts[line.indices[key]] + share * line.lengths[line.indices[key]])


@pytest.fixture(scope="module")
def view():
    return view_of("classes")


def test_the_default_chain_shows_every_kind_of_class():
    said = captions(story_of())
    assert "{A, B}" in said["transient"]
    assert "{C, D, E, F} or {G, H, I}" in said["recurrent"]
    assert "period 2" in said["periodic"]
    assert "2 and 3 steps" in said["aperiodic"]
    # From A: 1/2 + 1/8 + 1/32 + ..., always entering C at an odd step.
    assert said["conclusion"] == (
        "The walk ends in {C, D, E, F} with chance 2/3. π(n) swings for ever, with period 2."
    )


@pytest.mark.parametrize(
    ("chain", "start", "conclusion"),
    [
        ("periodic3", None, "irreducible but periodic. π(n) swings for ever, with period 2."),
        ("periodic3", "stationary", "π(n) converges, in spite of the period."),
        ("aperiodic3", None, "Irreducible and aperiodic"),
        ("absorbing3", None, "certain to end in {3}. π(n) converges."),
        ("board:1,7", None, "with period 6."),
        ("ruin:5", "4", "ends in {5} with chance 4/5."),
        ("two-islands", "E", "certain to end in {D, E, F}."),
        ("[[1]]", None, "Irreducible and aperiodic"),
        ("A->B, B->C", None, "certain to end in {C}."),
    ],
)
def test_the_conclusion_fits_the_chain(chain, start, conclusion):
    assert conclusion in captions(story_of(chain, start=start))["conclusion"]


def test_the_probability_starts_upstream_of_everything_transient():
    story = story_of("A->A, B->A, C->B")
    assert story.start.values.tolist() == [0, 0, 1]


def test_a_dead_end_absorbs_and_the_clip_says_so():
    said = captions(story_of("A->B, B->A, B->C"))
    assert "no arrow out" in said["dead-ends"]
    assert "No arrow leaves {C}" in said["recurrent"]


def test_a_period_can_need_three_round_trips():
    loops = [[0, *range(100 * size + 1, 101 * size), 0] for size in (6, 10, 15)]
    links = ", ".join(f"s{a}->s{b}" for loop in loops for a, b in pairwise(loop))
    (lesson,) = story_of(links).lessons
    assert (lesson.lengths, lesson.period) == ([6, 10, 15], 1)


@pytest.mark.parametrize("shape", [sparse, periodic, reducible, dead_ends])
def test_round_trips_are_real_and_prove_the_period(shape):
    for seed in range(15):
        chain = generate(shape, 12, seed=seed)
        found, matrix = structure(Walk(chain, dead_ends="absorb")), chain.dense()
        for group in (group for group in found.classes if len(group.states) > 1):
            home = int(group.states[-1])
            trips = RoundTrips(chain, found, home)
            returns = [np.linalg.matrix_power(matrix, n)[home, home] > 0 for n in range(1, 37)]
            assert trips.possible_lengths(36).tolist() == returns
            for trip in trips.witnesses():
                assert [*chain.sources[trip], home] == [home, *chain.targets[trip]]
            period = math.gcd(*(np.flatnonzero(returns) + 1).tolist())
            assert math.gcd(*map(len, trips.witnesses())) == period


def test_the_table_of_classes_agrees_with_networkx():
    for chain in (chain for chain in corpus() if chain.name.startswith(("reducible", "absorbing"))):
        graph = nx.from_numpy_array(chain.dense(), create_using=nx.DiGraph)
        rows = list(next(story_of(chain).tables()).rows)
        closed = set().union(*nx.attracting_components(graph))
        assert {i for i, row in enumerate(rows) if row[2] != "transient"} == closed
        members = {frozenset(i for i, r in enumerate(rows) if r[1] == row[1]) for row in rows}
        assert members == set(map(frozenset, nx.strongly_connected_components(graph)))


def test_each_region_holds_its_own_states_and_no_others(view):
    for number, (_, wash) in view.regions.items():
        starts, ends = (wash.curves[:, k] - view.diagram.centres[:, None] for k in (0, 3))
        winding = np.angle((ends @ [1, 1j]) / (starts @ [1, 1j])).sum(axis=1)
        assert ((abs(winding) > 1) == (view.story.shape.class_of == number)).all()


def test_the_gauges_show_the_probability_in_each_class(view):
    seek(view, "first-steps", 0.99)
    assert view.status.text == "n = 3"
    assert [tile.readout.text for tile in view.tiles] == ["0.125", "0.625", "0.250"]
    lengths = np.array([np.ptp(tile.bar.curves[..., 0]) for tile in view.tiles])
    assert lengths / view.tiles[0].inner.width == pytest.approx([1 / 8, 5 / 8, 1 / 4])


def test_the_bead_follows_the_round_trip(view):
    chain = view.story.chain
    routes = {link: view.diagram.route(link) for link in range(len(chain.targets))}
    visited = []
    for share in np.linspace(0.1, 0.75, 60):
        seek(view, "aperiodic", share)
        if len(view.beads.radii) and view.beads.radii[0] > 15:
            gaps = {k: np.hypot(*(r - view.beads.centres[0]).T).min() for k, r in routes.items()}
            link = min(gaps, key=gaps.get)
            assert gaps[link] < 6
            visited.append(chain.states[chain.sources[link]] + chain.states[chain.targets[link]])
    assert [a for a, b in pairwise([*visited, None]) if a != b] == ["GH", "HG", "GH", "HI", "IG"]


def test_many_classes_share_tiles_that_still_hold_all_the_probability():
    tiles = view_of("classes", chain="wins:3").tiles
    assert any("more classes" in tile.headline.text for tile in tiles)
    assert sum(tile.masses for tile in tiles) == pytest.approx(1)


def test_a_colour_given_to_a_state_goes_to_its_class():
    story = story_of(colors="D=#ffffff")
    assert [state for state in range(9) if story.cast.color(state) == "#ffffff"] == [2, 3, 4, 5]


def test_a_rounded_chance_is_not_given_as_exact():
    story = view_of("classes", chain="ruin:10,0.45").story
    assert "with chance about 0.732" in story.timeline.beats[-1].caption

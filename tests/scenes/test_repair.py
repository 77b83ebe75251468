import numpy as np
import pytest

from audit import view_of
from corpus import generate, islands, periodic, reducible, sparse
from markovcore.chain import Chain
from markovcore.errors import InputError
from markovreel.scenes.stories.repair import RepairOptions, RepairStory


def story_of(chain="periodic3", **options):
    return RepairStory(RepairOptions(chain=chain, **options))


def captions(story):
    return {beat.key: beat.caption for beat in story.timeline.beats}


@pytest.mark.parametrize(
    ("chain", "options", "expected"),
    [
        ("periodic3", {}, ["period 2, so π(n) oscillates", "Repaired", "π is unchanged"]),
        ("periodic3", {"start": "stationary"}, ["This start hides it", "Repaired", "unchanged"]),
        ("periodic3", {"by": "teleport"}, ["period 2", "Repaired", "π has changed, by"]),
        ("swap", {"by": "teleport"}, ["period 2", "Repaired", "uniform already"]),
        ("swap", {"by": "hub"}, ["period 2", "Repaired", "the hub takes 1/3"]),
        ("two-islands", {}, ["2 closed classes", "Repaired", "none of them"]),
        ("two-islands", {"by": "lazy"}, ["2 closed classes", "cannot repair", "still many"]),
        ("board:2,4", {}, ["2 closed classes", "Repaired", "uniform, and was one of them"]),
        ("class-network", {"by": "hub"}, ["3 closed classes", "Repaired", "none of them"]),
        ("three-classes", {}, ["and a period too", "Repaired", "none of them"]),
        ("web5", {}, ["needs no repair", "As before", "unchanged"]),
        ("[[1]]", {"by": "teleport"}, ["needs no repair", "As before", "unchanged"]),
    ],
)
def test_the_fault_the_outcome_and_the_fate_of_pi(chain, options, expected):
    said = captions(story_of(chain, **options))
    for key, words in zip(("fault", "outcome", "conclusion"), expected, strict=True):
        assert words in said[key]


def test_a_hub_cannot_repair_a_chain_without_links():
    assert (
        "A hub cannot" in captions(story_of(Chain.from_rows("AB", [{}, {}]), by="hub"))["outcome"]
    )


def repaired_matrix(matrix, by):
    n = len(matrix)
    if by == "lazy":
        return (np.eye(n) + matrix) / 2
    if by == "teleport":
        return 0.85 * matrix + 0.15 / n
    to_hub = 1 / (np.count_nonzero(matrix, axis=1, keepdims=True) + 1)
    return np.block([[matrix * (1 - to_hub), to_hub], [np.full(n, 1 / n), 0]])


@pytest.mark.parametrize("by", ["lazy", "teleport", "hub"])
@pytest.mark.parametrize("shape", [sparse, periodic, islands, reducible])
def test_the_outcome_agrees_with_a_high_power_of_the_matrix(shape, by):
    for seed in range(3):
        chain = generate(shape, 6, seed=seed)
        story = story_of(chain, by=by)
        limit = np.linalg.matrix_power(repaired_matrix(chain.dense(), by), 2**14)
        works = np.ptp(limit, axis=0).max() < 1e-9
        assert ("cannot repair" not in captions(story)["outcome"]) == works
        assert story.after.outlook.average.values == pytest.approx(story.after.start.values @ limit)


def test_the_default_start_is_one_that_oscillates():
    # From A, the two phases of {B, C} get equal shares.
    story = story_of("A->B, A->C, B->C, C->B")
    assert story.before.start.values.tolist() == [0, 1, 0]


def test_a_damping_chooses_teleporting_and_sets_the_formula():
    assert story_of(teleport=0.3).formula == "0.7 P + 0.3 J/3"


def test_columns_put_the_matrix_first():
    assert "P\u202fπ = π" in captions(story_of(convention="columns"))["conclusion"]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"by": "lazy", "damping": 0.5}, "no use for"), ({"teleport": 0}, "nobody teleports")],
)
def test_options_that_make_no_repair_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        RepairOptions(**options)


def test_the_charts_and_bars_show_the_computed_numbers():
    view = view_of("repair")
    view.seek(view.story.timeline.closing_time)
    matrix = np.array([[0, 1, 0], [0.6, 0, 0.4], [0, 1, 0]])
    for side, own in zip(view.sides, (matrix, repaired_matrix(matrix, "lazy")), strict=True):
        rows = np.array([np.linalg.matrix_power(own, n)[0] for n in range(1, 13)])
        for line, column in zip(side.chart.lines, rows.T, strict=True):
            assert line.curves[:, 3] == pytest.approx(side.chart.to_points(range(1, 13), column))
        assert [cell.text for cell in side.bars.cells[0]] == ["3/10", "1/2", "1/5"]
        lengths = np.array([np.ptp(bar.curves[..., 0]) for bar in side.bars.bars])
        assert lengths / lengths.sum() == pytest.approx([0.3, 0.5, 0.2])


def test_lines_from_two_starts_meet_only_after_the_repair():
    story = story_of("two-islands", steps=200)
    before, after = (story.lines(twin, [])[1][-1] for twin in story.twins)
    assert before == pytest.approx([0.4, 0])
    assert after[0] == pytest.approx(after[1])

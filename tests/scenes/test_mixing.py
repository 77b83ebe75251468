import numpy as np
import pytest

from audit import view_of
from corpus import dense, generate
from markovcore.errors import InputError
from markovreel.scenes.stories.mixing import MixingOptions, MixingStory


def story_of(*chains, **options):
    return MixingStory(MixingOptions(chain=chains, **options))


def captions(story):
    return {beat.key: beat.caption for beat in story.timeline.beats}


def distances(matrix, steps):
    """From each state, by brute force: [step, start]."""
    limit = np.linalg.matrix_power(matrix, 2**20)
    return np.array([abs(np.linalg.matrix_power(matrix, n) - limit).sum(1) / 2 for n in steps])


def seek(view, key):
    view.seek(view.story.timeline.key_time(view.story.timeline.indices[key]))


@pytest.fixture(scope="module")
def view():
    return view_of("mixing")


def test_the_syllabus_boards(view):
    seek(view, "conclusion")
    shown = [[value.text for value in column.late.values] for column in view.columns]
    assert shown == [["0.996195", "0.003805", "1,090"], ["0.707107", "0.292893", "15"]]
    said = captions(view.story)
    assert "square 0, board 1,2 mixes in 1,090 turns; board 1,i² mixes in 15" in said["times"]
    assert "77 times as wide" in said["conclusion"]


def test_the_five_page_web():
    assert story_of("web5").runs[0].modulus_text == "0.631281"


@pytest.mark.parametrize("epsilon", [0.25, 0.01, 1e-6])
def test_the_worst_start_takes_longest(epsilon):
    for seed in range(8):
        chain = generate(dense, 6, seed=seed)
        times = (distances(chain.dense(), range(150)) > epsilon).sum(axis=0)
        (run,) = story_of(chain, epsilon=epsilon).runs
        assert run.time == times.max() == times[run.start.values.argmax()]
        assert story_of(chain, epsilon=epsilon, start="3").runs[0].time == times[3]


def test_board_rules_make_a_board_and_apply_to_board_presets():
    rules = {"squares": 5, "weights": "1/4,3/4", "jump": ["1:4"]}
    preset, moves = story_of("board:0,1", moves="1,2", **rules).runs
    assert preset.walk.dense()[0].tolist() == [0.25, 0, 0, 0, 0.75]
    assert moves.walk.dense()[0].tolist() == [0, 0, 0.75, 0, 0.25]
    assert [run.name for run in story_of(squares=10).runs] == ["board 1,2"]


@pytest.mark.parametrize(
    ("chains", "options", "times", "conclusion"),
    [
        (["swap"], {}, "never mixes", "With period 2 the gap is 0"),
        (["swap"], {"start": "stationary"}, "starts within ε", "never forgets its start"),
        ([], {"moves": "2,4"}, "nears its own π", "With 2 closed classes the gap is 0"),
        (["[[1]]"], {}, "starts within ε", "gap of 1"),
        (["[0.5 0.5; 0.5 0.5]"], {}, "mixes in 1 step", "gap of 1"),
        (["[1 1e-120; 1e-120 1]"], {}, "over 1,000,000", "gap of under 10⁻¹²"),
        (["swap", "weather"], {}, "swap never mixes", "swap never forgets"),
        (["swap", "two-islands"], {}, "swap never mixes", "nor does two-islands"),
        # A start at π makes the narrower gap the quicker, so the gap must not get the credit.
        (["cycle:9", "weather"], {"start": "uniform"}, "cycle:9 starts within", "With gap 0.54"),
    ],
)
def test_awkward_chains(chains, options, times, conclusion):
    said = captions(story_of(*chains, **options))
    assert times in said["times"]
    assert conclusion in said["conclusion"]


@pytest.mark.parametrize(
    ("chains", "options", "message"),
    [
        (["web5", "swap"], {"moves": "1,2"}, "one or two chains"),
        (["web5"], {"squares": 10}, "are for boards"),
        (["swap"], {"start": "worst"}, "has period 2"),
        (["web5"], {"epsilon": 0}, "--epsilon must be"),
        (["cycle:2001"], {}, "too many for its eigenvalues"),
    ],
)
def test_refusals(chains, options, message):
    with pytest.raises(InputError, match=message):
        story_of(*chains, **options)


def test_the_dots_are_the_eigenvalues_and_then_their_powers(view):
    roots = np.exp(2j * np.pi * np.arange(1, 36) / 36)
    disc = view.columns[0].disc
    for key, power in (("eigenvalues", 1), ("powers", 10), ("gap", 1)):
        seek(view, key)
        expected = disc.to_points(((roots + roots**2) / 2) ** power)
        gaps = np.linalg.norm(expected[:, None] - disc.dots.centres, axis=2)
        assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 1


def test_a_short_clip_shows_fewer_powers_rather_than_flicker():
    assert story_of("swap", duration=15).powers <= 4


def test_the_line_is_the_distance_on_a_log_scale(view):
    seek(view, "threshold")
    plot, (x, y) = view.chart.plot, view.chart.lines[1].curves[:, 3].T
    assert (x - plot.left) / plot.width * 20 == pytest.approx(range(1, 21))
    expected = distances(view.story.runs[1].walk.chain.dense(), range(1, 21))[:, 0]
    assert 1000 ** ((y - plot.top) / plot.height) == pytest.approx(expected)


def test_between_steps_only_what_is_above_the_mark_is_lit():
    view = view_of("mixing", chain="swap")
    line, bars = view.story.timeline, view.columns[0].bars
    view.seek(0.7 * line.tick_starts[0] + 0.3 * line.tick_ends[0])
    lit = bars.above.curves[..., 1].reshape(2, -1)
    assert lit[0].min() == pytest.approx(bars.ruler.place_of(0.5))
    assert np.ptp(lit[1]) == 0


def test_what_sticks_out_adds_up_to_the_distance(view):
    seek(view, "distance")
    column = view.columns[0]
    heights = np.ptp(column.bars.above.curves[..., 1].reshape(36, -1), axis=1)
    # After three turns, four squares hold everything.
    assert heights.sum() / column.bars.plot.height * column.bars.ruler.extent.high == (
        pytest.approx(32 / 36)
    )
    assert column.early.values[1].text == "0.889"

import numpy as np
import pytest

from audit import audit, view_of


def ending(**options):
    return " ".join(beat.caption for beat in view_of("board", **options).story.timeline.beats[-2:])


@pytest.mark.parametrize(
    ("moves", "phrases"),
    [
        ("1", ["repeat every 36 turns", "multiple of 36"]),
        ("1,2", ["turn 1,090", "1/36 on every square", "irreducible and aperiodic"]),
        ("1,i^2", ["turn 15", "236/2565 on squares 6 and 24"]),
        ("1,7", ["never settle", "every 6 turns", "irreducible but periodic"]),
        ("2,4", ["1/18 on each even square", "2 closed classes"]),
        ("-1,1", ["every 2 turns"]),
        ("0", ["stuck on square 0"]),
    ],
)
def test_the_ending_says_what_happened_and_why(moves, phrases):
    said = ending(moves=moves)
    assert all(phrase in said for phrase in phrases), said


def test_a_short_run_does_not_claim_to_have_converged():
    assert "not down to 0.01 until turn 1,090" in ending(steps=60)


@pytest.mark.parametrize(
    ("moves", "playing"), [("1,2", "0.438"), ("1,i^2", "0.945"), ("1,7", "0.433")]
)
def test_the_mass_still_playing_after_180_turns(moves, playing):
    assert f"still playing is {playing}" in ending(moves=moves, quit="35:1/6", steps=180)


def test_nobody_quits_from_a_square_that_is_never_reached():
    assert "nobody ever quits" in ending(moves="2,4", quit="35:1/6")


@pytest.mark.parametrize("shape", ["ring", "bars"])
def test_bar_lengths_are_the_probabilities(shape):
    view = view_of("board", moves="1,3", weights="1/4,3/4", start=5, steps=200, view=shape)
    timeline, p, turn = view.story.timeline, np.eye(36)[5], 0
    for step, end in zip(timeline.steps[1:], timeline.tick_ends, strict=True):
        while turn < step:
            p, turn = np.roll(p, 1) / 4 + 3 * np.roll(p, 3) / 4, turn + 1
        view.seek(end)
        corners = view.track.bars.curves[:, 0].reshape(-1, 4, 2)
        drawn = np.hypot(*(corners[:, 2] - corners[:, 1]).T) / view.track.bar_room
        assert drawn == pytest.approx(p[p > 0] / view.zoom.at(end), abs=1e-9)
        feet = view.track.points_at(np.flatnonzero(p), 0)
        assert corners[:, :2].mean(axis=1) == pytest.approx(feet)


@pytest.mark.parametrize("size", ["1920x1080", "1440x1080", "1080x1080", "1080x1920"])
@pytest.mark.parametrize(
    "options",
    [
        {"squares": 2, "moves": "1"},
        {"squares": 7, "moves": "0,-2,i*i+1", "weights": "1,2,7"},
        {"squares": 40, "moves": "2..12", "jump": "30:10", "theme": "light"},
        {"squares": 100, "moves": "1..6", "jump": [f"{s}:{s * 7 % 100}" for s in range(3, 99, 9)]},
        {"squares": 400, "view": "bars", "quit": "35:1/6"},
        {"moves": "2,4", "view": "bars", "steps": 1_000_000},
    ],
)
def test_other_boards_pass_the_audit(options, size):
    assert audit(view_of("board", **options, size=size)) == []


def test_the_close_up_of_a_fair_coin_is_pascals_triangle():
    close_up = view_of("board", start=34).close_up
    assert list(close_up.tiles[3]) == [1, 2, 3, 4]
    assert [[label.text for label in row] for row in close_up.chances] == [
        ["1"],
        ["1/2", "1/2"],
        ["1/4", "1/2", "1/4"],
        ["1/8", "3/8", "3/8", "1/8"],
    ]


def test_the_close_up_stops_at_a_row_that_is_too_wide():
    assert [len(row) for row in view_of("board", moves="1..6").close_up.tiles] == [1, 6]
    assert view_of("board", moves="1..20").close_up is None

"""Rounding and tolerances must not make a sentence false."""

import pytest

from audit import view_of
from markovcore import matrix_power

STICKY = "[0.9999999999 1e-10; 3e-10 0.9999999997]"


@pytest.mark.parametrize(
    ("scene", "options", "true", "false"),
    [
        ("absorption", {"chain": "ruin:100,0.7", "target": "100"}, "over 0.999", "chance 1"),
        ("pagerank", {"chain": STICKY, "damping": 1}, "leads with 0.750000", "In the end"),
        ("pagerank", {"tolerance": 0.5}, "A leads with 0.290206", "In the end"),
        ("pagerank", {"chain": STICKY, "damping": 1, "sweep": True}, "too close", "last changes"),
        ("mixing", {"chain": "board:1,2", "epsilon": 0.0025}, "ε = 0.0025", "ε = 0.003"),
        ("mixing", {"chain": "periodic3", "epsilon": 0.5}, "comes within ε", "mixes in"),
        ("surfer", {"damping": 0.9875}, "chance 0.0125", "0.012,"),
        ("board", {"quit": "35:1/6", "steps": 200_000}, "less than", "playing is 0"),
        ("board", {"weights": "1,0"}, "the move is 1", "chance picks"),
        ("crowd", {"chain": "swap"}, "is fixed", "at random"),
        (
            "methods",
            {"chain": "[0.51 0.49; 0.5 0.5]", "steps": 1000, "seed": 0},
            "falls short",
            "All four agree",
        ),
    ],
)
def test_what_is_said(scene, options, true, false):
    said = " ".join(beat.caption for beat in view_of(scene, **options).story.timeline.beats)
    assert true in said and false not in said


def test_a_power_that_underflows_is_not_shown_as_zero():
    story = view_of("powers", chain="[0.5 0.5; 0 1]", steps=2000).story
    numbers = story.numbers(2000, [0, 1], matrix_power(story.walk, 2000))
    assert (numbers > 0).tolist() == [[True, True], [False, True]]

import pytest

from audit import view_of
from markovcore import Chain
from markovreel.scenes.mobjects.ink import Label
from markovreel.scenes.stories.diagram import DiagramOptions, DiagramStory

NAMES = {"sunny", "cloudy", "rainy"}
CHANCES = {"0.1", "0.2", "0.3", "0.4", "0.7"}


@pytest.mark.parametrize(
    ("options", "texts"),
    [
        ({}, NAMES | CHANCES),
        ({"title": "Week 1"}, NAMES | CHANCES | {"Week 1"}),
        ({"no_probabilities": True}, NAMES),
        ({"duration": 1, "fps": 15}, NAMES | CHANCES),
    ],
)
def test_the_closing_frame_is_only_the_figure(options, texts):
    view = view_of("diagram", **options)
    view.seek(view.story.timeline.closing_time)
    labels = [ink for ink in view.inks() if isinstance(ink, Label) and ink.visibility and ink.text]
    assert {label.text for label in labels} == texts
    assert all(label.visibility == 1 for label in labels)
    assert view.figure.box.bottom == view.safe.bottom
    assert (view.figure.box == view.safe) == ("title" not in options)


@pytest.mark.parametrize(
    ("chain", "key", "words"),
    [
        ("web5", "draw", "5 states and 9 arrows"),
        ("web5", "structure", "irreducible, and aperiodic"),
        ("periodic3", "structure", "irreducible, with period 2"),
        ("ruin:4", "absorbing", "0 and 4 are absorbing"),
        ("ruin:4", "structure", "2 closed classes and 3 transient states"),
        ("two-islands", "structure", "no route between them"),
        (Chain.from_rows("AB", [{1: 1}, {}]), "dead-ends", "B is a dead end"),
    ],
)
def test_the_facts_suit_the_chain(chain, key, words):
    beats = DiagramStory(DiagramOptions(chain=chain)).timeline.beats
    assert words in {beat.key: beat.caption for beat in beats}[key]

import numpy as np
import pytest

from audit import audit
from markovreel import InputError
from markovreel.scenes.lecture.cards import CARDS
from markovreel.scenes.lecture.formula import formula_outline
from markovreel.scenes.mobjects.ink import Label

AWKWARD = '$x_1$ #read("a") <b> a & b Zürich'
SENTENCE = "A finite chain always has a stationary distribution, even a periodic one."
CONTENTS = {
    "title": {
        "title": "Markov chains and the law of large numbers",
        "text": AWKWARD,
        "byline": "x",
    },
    "section": {"title": "PageRank", "label": "Part 2", "text": AWKWARD},
    "text": {"text": AWKWARD, "formula": "mat(1, 2; 3, 4) sqrt(x) / 2", "points": [SENTENCE] * 2},
    "question": {"text": AWKWARD, "choices": ["Yes", "No"], "correct": "b", "answer": SENTENCE},
    "recap": {"points": [AWKWARD, *[SENTENCE] * 4]},
}


def view_of(card, **options):
    entry = CARDS[card]
    return entry.view(entry.story(entry.options.parse(CONTENTS[card] | options)))


def words_at(view, key):
    line = view.story.timeline
    view.seek(line.key_time(line.indices[key]))
    labels = (ink for ink in view.inks() if isinstance(ink, Label) and ink.visibility)
    return [" ".join(label.block.lines) for label in labels]


@pytest.mark.parametrize("card", CARDS)
@pytest.mark.parametrize(
    ("size", "theme"), [("1920x1080", "light"), ("1080x1080", "dark"), ("1080x1920", "light")]
)
def test_cards_are_readable_and_draw_text_as_typed(card, size, theme):
    view = view_of(card, size=size, theme=theme)
    assert audit(view) == []
    assert AWKWARD in words_at(view, view.story.timeline.beats[-1].key)


def test_an_answer_waits_for_the_time_to_think():
    view = view_of("question", think=9)
    line = view.story.timeline
    assert line.lengths[line.indices["think"]] == pytest.approx(9, abs=0.02)
    assert SENTENCE not in words_at(view, "think")
    assert SENTENCE in words_at(view, "answer")
    assert [beat.key for beat in line.beats if beat.reveal] == ["answer"]


def test_a_fraction_has_its_bar():
    bar = formula_outline("1/2")[len(formula_outline("1")) + len(formula_outline("2")) :]
    width, height = np.ptp(bar.reshape(-1, 2), axis=0)
    # New Computer Modern's digits are half an em wide.
    assert (len(bar), width) == (4, pytest.approx(0.5))
    assert 0.03 < height < 0.06


@pytest.mark.parametrize(
    "formula",
    ['#read("FILE")', 'std.read("FILE")', '2std.read("FILE")', 'read("FILE")', "x $ y $ z", '"日"'],
)
def test_a_formula_is_only_mathematics(formula, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "FILE").write_text("words")
    with pytest.raises(InputError, match=r"^formula: "):
        formula_outline(formula)


def test_typst_sees_no_files_even_past_the_check_for_code(tmp_path, monkeypatch):
    from markovreel.scenes.lecture.formula import _compiled

    monkeypatch.chdir(tmp_path)
    (tmp_path / "FILE").write_text("words")
    with pytest.raises(InputError, match="file not found"):
        _compiled('std.read("FILE")')

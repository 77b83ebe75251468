"""Where a diagram cannot label everything, it still labels what the caption speaks of."""

import numpy as np
import pytest

from audit import view_of
from markovreel.scenes.mobjects.ink import Label


@pytest.fixture(scope="module")
def web():
    rng = np.random.default_rng(3)
    return ", ".join(
        f"s{source} -> s{target}"
        for source in range(150)
        for target in {(source + 1) % 150, *rng.choice(150, 3).tolist()}
    )


def on_the_diagram(view, key):
    timeline = view.story.timeline
    view.seek(timeline.key_time(timeline.indices[key]))
    labels = (ink for ink in view.inks() if isinstance(ink, Label) and ink.visibility == 1)
    return {label.text for label in labels if view.diagram.box.contains(label.box)}


def test_the_surfers_first_hops_are_named(web):
    view = view_of("surfer", chain=web)
    names = [view.story.chain.states[state] for state in view.story.path.states[:4]]
    for hop in range(3):
        assert set(names[hop : hop + 2]) <= on_the_diagram(view, f"hop-{hop + 1}")


def test_the_crowds_start_has_a_name_and_a_bar_and_its_dots_can_be_seen(web):
    view = view_of("crowd", chain=web, start="s77")
    assert "s77" in on_the_diagram(view, "question")
    assert "s77" in [name.text for name in view.bars.names]
    assert view.swarm.radius >= 3


def test_the_states_that_communicate_are_named(web):
    view = view_of("classes", chain=web)
    there, _ = map(view.story.route, view.story.pair)
    assert {there[0], there[-1]} <= on_the_diagram(view, "communicate")


def test_a_lit_arrow_shows_its_chance(web):
    view = view_of("diagram", chain=web)
    caption = view.story.timeline.beats[1].caption
    source, _, target, *_, chance = caption.rstrip(".").partition(": ")[2].split()
    assert {source, target, chance} <= on_the_diagram(view, "arrow")


def test_powers_follow_the_closed_class_that_most_starts_reach():
    story = view_of("powers", chain="A->B, B->C, B->A, D->D, C->C").story
    assert story.chain.states[story.target] == "C"


def test_a_preview_is_laid_out_like_the_final_video():
    preview, final = (view_of("classes", quality=quality).diagram for quality in "lh")
    assert np.array_equal(preview.centres, final.centres)

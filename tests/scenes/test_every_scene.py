"""What holds for every scene in the registry."""

import numpy as np
import pytest

from audit import audit, chains, takes_a_chain, view_of
from markovcore.errors import InputError
from markovreel.scenes.frames.film import Film
from markovreel.scenes.registry import SCENES

CHAINS = chains()
WITH_A_CHAIN = [scene for scene in SCENES if takes_a_chain(scene)]


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize(
    ("size", "theme"),
    [("1920x1080", "dark"), ("1440x1080", "light"), ("1080x1080", "dark"), ("1080x1920", "light")],
)
def test_the_default_clip_passes_the_audit(scene, size, theme):
    assert audit(view_of(scene, size=size, theme=theme)) == []


@pytest.mark.parametrize(
    ("scene", "name"),
    # Each scene takes a different slice. `python tests/audit.py` runs them all.
    [
        (scene, name)
        for offset, scene in enumerate(WITH_A_CHAIN)
        for name in ["single_state.csv", *list(CHAINS)[offset::24]]
    ],
)
def test_other_chains_pass_the_audit(scene, name):
    try:
        view = view_of(scene, chain=CHAINS[name], theme="light")
    except InputError as refusal:
        pytest.skip(str(refusal))
    assert audit(view) == []


@pytest.mark.parametrize("scene", SCENES)
def test_the_default_clip_has_a_sensible_length_and_a_story(scene):
    story = view_of(scene).story
    assert 20 <= story.timeline.duration <= 60
    assert story.timeline.beats[0].section
    assert any(beat.shows for beat in story.timeline.beats)
    for table in story.tables():
        assert {len(row) for row in table.rows} == {len(table.header)}


@pytest.mark.parametrize("scene", SCENES)
def test_a_frame_depends_only_on_its_time(scene):
    played = Film(view_of(scene, size="640x360", fps=2))
    frames = [pixels[..., 2::-1].astype(int) for pixels, _ in played.frames()]
    sought = Film(view_of(scene, size="640x360", fps=2))
    for index in np.random.default_rng(0).permutation(len(frames))[:40]:
        still = np.asarray(sought.still(sought.timeline.frame_time(int(index))))
        # A clipped stroke and a cached one may round their edge pixels differently.
        assert np.abs(still - frames[index]).max() <= 24, f"frame {index}"

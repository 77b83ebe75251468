"""WCAG 2.3.1 on decoded video, and more strictly: for areas far below its size threshold."""

import av
import numpy as np
import pytest

import markovreel

FPS, CELL = 30, 10
# WCAG counts a swing of a tenth of full luminance, over a quarter of a third of the screen's sides.
SWING, AREA = 0.1, 0.005


def most_flashes(luminance):
    """The most flashes in any one second that cover `AREA` of the picture."""
    extreme, direction = luminance[0], np.zeros_like(luminance[0])
    reversals = []
    for frame in luminance:
        change = frame - extreme
        turned = (np.abs(change) >= SWING) & (np.sign(change) != direction)
        direction = np.where(turned, np.sign(change), direction)
        extreme = np.where(change * direction > 0, frame, extreme)
        reversals.append(turned)
    running = np.cumsum(reversals, axis=0)
    flashes = (running[FPS:] - running[:-FPS]) // 2
    return np.quantile(flashes.reshape(len(flashes), -1), 1 - AREA, axis=1).max()


def luminance_of(path):
    with av.open(str(path)) as video:
        frames = [frame.to_ndarray(format="gray") for frame in video.decode(video=0)]
    linear = ((np.arange(256) / 255 + 0.055) / 1.055).astype(np.float32) ** 2.4
    return np.array([linear[f].reshape(-1, CELL, 32, CELL).mean(axis=(1, 3)) for f in frames])


@pytest.mark.parametrize("steps", [30, 251, 5000])
@pytest.mark.parametrize(
    ("scene", "options"),
    [
        ("surfer", {"chain": "swap"}),
        ("crowd", {"chain": "swap"}),
        ("crowd", {"chain": "periodic3"}),
        ("convergence", {"chain": ["swap", "periodic3"]}),
        ("evolution", {"chain": "swap"}),
        ("powers", {"chain": "periodic3"}),
        ("classes", {"chain": "periodic3"}),
        ("repair", {"chain": "swap"}),
        ("board", {"moves": "1,7"}),
        ("board", {"moves": "1,7", "view": "bars"}),
    ],
)
def test_periodic_chains_flash_at_most_three_times_a_second(tmp_path, scene, options, steps):
    picture = {"size": "320x180", "fps": FPS, "duration": 15, "theme": "light"}
    clip = markovreel.render(scene, **options, **picture, steps=steps, output=tmp_path / "a.mp4")
    assert most_flashes(luminance_of(clip.path)) <= 3


@pytest.mark.parametrize("damping", [1, 0.99])
def test_ranks_that_keep_changing_places_do_not_flash(tmp_path, damping):
    picture = {"size": "320x180", "fps": FPS, "duration": 25, "theme": "light"}
    output = tmp_path / "a.mp4"
    markovreel.render("pagerank", "periodic3", damping=damping, **picture, output=output)
    assert most_flashes(luminance_of(output)) <= 3


def test_the_measure_sees_a_strobe():
    luminance = np.zeros((60, 18, 32))
    luminance[np.arange(60) % 6 < 3, :2, :3] = 0.5
    assert most_flashes(luminance) == 5

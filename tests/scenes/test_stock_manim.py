"""The contract with Manim: its own renderer draws what the fast painter draws."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import av
import numpy as np
import pytest
from manim import RIGHT, Camera, tempconfig
from PIL import Image

from audit import view_of
from markovreel.scenes.frames.film import Film
from markovreel.scenes.layout.box import Box
from markovreel.scenes.mobjects.bars import Bars
from markovreel.scenes.registry import SCENES

EXAMPLES = Path(__file__).parents[2] / "examples"


def stock_frames(scene, tmp_path, size, options):
    """The frames that Manim hands to its encoder."""
    base = getattr(import_module(f"markovreel.scenes.views.{scene}"), scene.capitalize() + "Scene")
    settings = {
        "pixel_width": size[0],
        "pixel_height": size[1],
        "frame_rate": 1,
        "dry_run": True,
        "disable_caching": True,
        "progress_bar": "none",
        "verbosity": "ERROR",
        "media_dir": str(tmp_path),
    }
    frames = []
    with tempconfig(settings):
        clip = type("Clip", (base,), {"options": options})()
        assert type(clip.camera) is Camera
        clip.renderer.add_frame = lambda frame: frames.append(frame[..., :3])
        clip.render()
    return frames


def assert_alike(scene, tmp_path, size, **options):
    stock = stock_frames(scene, tmp_path, size, options)
    fast = Film(view_of(scene, size="{}x{}".format(*size), fps=1, **options))
    for index, ((pixels, _), expected) in enumerate(zip(fast.frames(), stock, strict=True)):
        ours = pixels[..., 2::-1]
        difference = np.maximum(ours, expected) - np.minimum(ours, expected)
        # Only edge pixels may differ: where dots overlap, and where a stroke closes on itself.
        assert np.count_nonzero(difference > 40) < 4e-4 * difference.size, f"frame {index}"
        assert difference.mean() < 0.15, f"frame {index}"


@pytest.mark.parametrize("scene", SCENES)
def test_both_paths_draw_the_same_frames(scene, tmp_path):
    assert_alike(scene, tmp_path, (1920, 1080), duration=7)


def test_they_agree_through_fades_and_moving_labels_in_portrait_with_a_logo(tmp_path):
    Image.new("RGB", (90, 60), "teal").save(tmp_path / "logo.png")
    (tmp_path / "theme.toml").write_text('logo = "logo.png"')
    options = {"theme": tmp_path / "theme.toml", "damping": 0.5, "duration": 120}
    assert_alike("surfer", tmp_path, (540, 960), **options)


@pytest.mark.parametrize(
    ("file", "scene"), [("stock_manim.py", "WeatherSurfer"), ("own_scene.py", "MyScene")]
)
def test_the_manim_command_renders_the_examples(tmp_path, file, scene):
    line = [sys.executable, "-m", "manim", "-r", "320,180", "--fps", "3", "--silent"]
    subprocess.run([*line, EXAMPLES / file, scene], cwd=tmp_path, check=True, timeout=240)
    with av.open(str(next(tmp_path.rglob(f"{scene}.mp4")))) as video:
        frames = [frame.to_ndarray(format="gray") for frame in video.decode(video=0)]
    assert len(frames) > 20 and frames[-1].std() > 5


def test_a_panel_that_manim_has_moved_updates_in_its_new_place():
    home, moved = (Bars(Box.around((0, 0), 800, 400), ["a", "b"]) for _ in range(2))
    moved.scale(0.5, about_point=(0, 0, 0)).shift(RIGHT)
    for bars in (home, moved):
        bars.set_values([0.25, 0.75])
    np.testing.assert_allclose(moved.bars[1].points, home.bars[1].points / 2 + RIGHT, atol=1e-12)

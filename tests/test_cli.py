import json
import os
import signal
import subprocess
import sys
import time
from importlib.metadata import version

import av
import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import markovreel
from markovreel.cli import build_app
from markovreel.scenes.registry import SCENES

QUICK = ("--size", "320x180", "--fps", "10", "--duration", "2.5")


def decoded(path):
    with av.open(str(path)) as video:
        return np.array([frame.to_ndarray() for frame in video.decode(video=0)])


@pytest.mark.parametrize("name", [*SCENES, "analyze", "list"])
def test_every_help_has_an_example(name):
    result = CliRunner().invoke(build_app([name]), [name, "--help"])
    assert result.exit_code == 0
    assert f"Example: markovreel {name}" in result.output


@pytest.mark.parametrize("arguments", [["--help"], ["list"], ["pagerank", "--help"]])
def test_help_and_list_do_not_import_manim(command, arguments):
    result = command(*arguments)
    assert (result.returncode, result.stderr) == (0, "")
    assert "pagerank" in result.stdout


def test_analyze_prints_strict_json_without_manim(command):
    result = command("analyze", "-", "--json", input="A,B\nB,A\nB,B\n")
    assert "MANIM" not in result.stderr
    assert json.loads(result.stdout)["stationary"] == [pytest.approx({"A": 1 / 3, "B": 2 / 3})]


@pytest.mark.parametrize(
    ("arguments", "mentions"),
    [
        (["surfer", "[0.5 0.4 0; 0 0.5 0.5; 1 0 0]"], "0.9"),
        (["surfer", "[1.5 -0.5; 0.5 0.5]"], "negative"),
        (["surfer", "wbe5"], "web5"),
        (["surfer", "missing.csv"], "missing.csv"),
        (["surfer", "--start", "Z"], "'Z'"),
        (["surfer", "--steps", "1000001"], "1,000,000"),
        (["surfer", "--damping", "nan"], "--damping"),
        (["surfer", "--damping", "0.8", "--teleport", "0.2"], "not both"),
        (["surfer", "--size", "641x480"], "642x480"),
        (["surfer", "--theme", "drak"], "dark"),
        (["surfer", "--colors", "A=blurple"], "blurple"),
        (["surfer", "--positions", "A=left"], "A=0,1"),
        (["surfer", "--font", "No Such Font"], "No Such Font"),
        (["surfer", "--title", "\U0010fffd"], "Install"),
        (["surfer", "-o", "no/such/folder.mp4"], "no/such"),
        (["surfer", "-o", "clip.avi"], ".mp4"),
        (["surfer", "--at", "900"], "--at"),
        (["board", "--moves", "9^9^9"], "9^9^9"),
        (["board", "--moves", "__import__('os')"], "__import__"),
        (["board", "--start", "36"], "35"),
        (["crowd", "--walkers", "100001"], "100,000"),
        (["convergence", "swap", "swap", "swap", "swap"], "three"),
    ],
)
def test_bad_input_gets_one_short_message_before_manim(command, tmp_path, arguments, mentions):
    result = command(*arguments)
    assert result.returncode == 2
    assert mentions in result.stderr
    assert result.stderr.count("\n") == 1 and len(result.stderr) < 300
    assert list(tmp_path.iterdir()) == []


def test_the_default_name_is_numbered_and_nothing_else_is_left(command, tmp_path):
    runs = [command("surfer", *QUICK) for _ in range(2)]
    assert [run.stdout for run in runs] == ["surfer-web5.mp4\n", "surfer-web5-2.mp4\n"]
    assert runs[0].stderr == "MANIM IMPORTED\n"
    first, second = sorted(tmp_path.iterdir())
    assert len(decoded(first)) == 25
    assert np.array_equal(decoded(first), decoded(second))


def test_python_renders_twice_in_one_process_and_the_seed_matters(tmp_path):
    for seed in (1, 2):
        markovreel.render("surfer", "web5", seed=seed, quality="l", output=tmp_path / f"{seed}.png")
    one, two = (np.asarray(Image.open(tmp_path / f"{seed}.png")) for seed in (1, 2))
    assert one.shape[:2] == (480, 854)
    assert (one != two).any()


def test_python_names_the_nearest_option():
    with pytest.raises(markovreel.InputError, match="Did you mean 'steps'"):
        markovreel.render("surfer", stpes=3)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_render_leaves_the_earlier_file_whole(tmp_path, stop):
    work, scratch = tmp_path / "work", tmp_path / "scratch"
    work.mkdir(), scratch.mkdir()
    (work / "clip.mp4").write_bytes(b"earlier")
    process = subprocess.Popen(
        [sys.executable, "-m", "markovreel.cli", "board", "--duration", "900", "-o", "clip.mp4"],
        cwd=work,
        env={**os.environ, "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background of a shell inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        while process.poll() is None and not any(scratch.rglob("*.mp4")):
            time.sleep(0.05)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    finally:
        process.kill()
    assert process.returncode == 128 + stop
    assert [path.read_bytes() for path in work.iterdir()] == [b"earlier"]
    assert list(scratch.iterdir()) == []


def test_analyze_takes_a_boards_rules(command):
    result = command("analyze", "board:1,2", "--squares", "4", "--jump", "3:0", "--json")
    # 0 → 1 or 2, 1 → 2 or 0, and 2 → 0.
    expected = {"0": 4 / 9, "1": 2 / 9, "2": 1 / 3}
    assert json.loads(result.stdout)["stationary"] == [pytest.approx(expected)]


def test_version(command):
    assert command("--version").stdout.strip() == version("markovreel")

"""Nothing that the user did not name is replaced."""

import json
from pathlib import Path

import pytest

from markovreel import InputError, render
from markovreel.scenes.files.folder import Folder
from markovreel.scenes.options.common import OutputOptions

TINY = {"size": "320x180", "fps": 5, "duration": 1}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(folder):
    files = (p for p in Path(folder).rglob("*") if p.is_file() and p.name != ".markovreel.json")
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.fixture
def publish(tmp_path_factory):
    def published(files, inputs=()):
        finished = tmp_path_factory.mktemp("finished")
        for name, text in files.items():
            (finished / name).parent.mkdir(exist_ok=True)
            (finished / name).write_text(text)
        Folder.checked("kit/", inputs).publish(finished)

    return published


def test_a_kit_replaces_its_own_files_and_keeps_the_rest(publish):
    publish({"index.html": "1", "data/stale.csv": "1", "edited.csv": "1"})
    Path("kit/notes.txt").write_text("mine")
    Path("kit/edited.csv").write_text("mine")
    publish({"index.html": "2"})
    assert contents("kit") == {"index.html": "2", "notes.txt": "mine", "edited.csv": "mine"}
    assert not Path("kit/data").exists()


@pytest.mark.parametrize("mine", ["index.html", "data/a.csv", "data"])
def test_a_kit_refuses_to_replace_another_file_and_changes_nothing(publish, mine):
    Path("kit", mine).parent.mkdir(parents=True)
    Path("kit", mine).write_text("mine")
    with pytest.raises(InputError, match="not from an earlier kit"):
        publish({"a.txt": "1", "data/a.csv": "1", "index.html": "1"})
    assert contents("kit") == {mine: "mine"}


def test_a_kit_spares_its_own_file_if_that_is_the_input(publish):
    publish({"data/links.csv": "1"})
    with pytest.raises(InputError, match="one of the inputs"):
        publish({"data/links.csv": "2"}, [Path("kit/data/links.csv")])
    publish({"a.txt": "2"}, [Path("kit/data/links.csv")])
    assert contents("kit") == {"data/links.csv": "1", "a.txt": "2"}


def test_a_kits_list_cannot_reach_outside_it(publish):
    publish({"a.txt": "same"})
    Path("outside.txt").write_text("same")
    manifest = Path("kit/.markovreel.json")
    manifest.write_text(json.dumps({"../outside.txt": json.loads(manifest.read_text())["a.txt"]}))
    publish({"b.txt": "2"})
    assert Path("outside.txt").exists()


def test_a_kit_can_be_made_twice_and_in_a_new_place():
    first = render("surfer", output="course/week/", **TINY).path
    assert render("board", output="course/week", **TINY).path == first
    assert "board" in (first / "week-transcript.txt").read_text("utf-8").lower()
    assert not (first / "data/ranking.csv").exists()


def test_default_names_follow_the_scene_and_never_replace():
    names = [
        render("diagram", "weather", **TINY),
        render("diagram", "weather", **TINY),
        render("surfer", "web5", **TINY),
        render("surfer", "web5", transparent=True, **TINY),
    ]
    expected = [
        "diagram-weather.png",
        "diagram-weather-2.png",
        "surfer-web5.mp4",
        "surfer-web5.mov",
    ]
    assert [clip.path.name for clip in names] == expected
    assert {path.name for path in Path().iterdir()} == set(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "a.avi"}, r"\.mp4, .*or / for a course kit"),
        ({"output": "a.mp4", "at": 1}, r"\.png or \.svg"),
        ({"output": "kit/", "storyboard": True}, r"end the name with \.png"),
        ({"output": "a.mp4", "transparent": True}, "--transparent needs"),
        ({"output": "chain.html"}, "one of the inputs"),
        ({"output": "chain.html/"}, "Cannot write"),
        ({"output": "nowhere/a.pdf"}, "there is no folder"),
        ({"output": "kit/", "base_url": "javascript:alert(1)"}, "--base-url"),
        ({"output": "kit/", "base_url": "https://example.edu/files?id=3"}, "--base-url"),
    ],
)
def test_refusals(options, message):
    Path("chain.html").write_text("0,1\n1,0\n")
    with pytest.raises(InputError, match=message):
        render("surfer", "chain.html", **options)
    assert contents(".") == {"chain.html": "0,1\n1,0\n"}


@pytest.mark.parametrize(
    ("given", "used"),
    [("/media", "/media/"), ("/", "/"), ("../a b/", "../a%20b/"), ("http://a.edu:8/~x", None)],
)
def test_base_urls(given, used):
    assert OutputOptions(base_url=given).hosted_at == (used or given + "/")

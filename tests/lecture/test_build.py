import re
import shutil
import signal
import subprocess
import sys
from urllib.parse import unquote
from zipfile import ZipFile

import numpy as np
import pytest
from lecture_media import chapters, packets, pictures, subtitles
from PIL import Image

from markovreel import InputError, render, render_lecture
from markovreel.scenes.files.reel import Chapter, Cue
from markovreel.scenes.lecture import identity, take
from markovreel.scenes.lecture.chapters import chapter_list
from markovreel.scenes.lecture.document import read_lecture
from markovreel.scenes.style import fonts

# At 5 frames a second a fade is 2 frames, so the clips' own frames begin at 0, 14, 28 and 92.
LECTURE = """
title = "A </title> & b"
duration = 2

[[clip]]
card = "title"

[[clip]]
card = "section"
title = "Boards"

[[clip]]
scene = "board"
squares = 6
steps = 3
duration = 12
captions = { question = "Wo steht sie?", reason = "" }

[[clip]]
card = "question"
text = "Why?"
answer = "Because."
"""
BACKGROUND = (15, 19, 27)


@pytest.fixture
def build(tmp_path):
    return lambda path, output="out.mp4", **options: render_lecture(
        path, output=f"{tmp_path}/{output}", jobs=1, **options
    )


def test_clips_share_one_timeline(lecture, build, tmp_path):
    video = build(lecture(LECTURE))
    frames = pictures(video)
    assert len(frames) == 102 == video.duration * 5
    assert chapters(video) == [("A </title> & b", 0), ("Boards", 2.4), ("Question", 18)]
    lines = subtitles(video)
    assert (lines["Wo steht sie?"], lines["Why?"]) == (5.2, 18)
    assert not any("Perron" in line for line in lines)
    # The encoder leaves a trace of the frame before; half-faded text differs by over 100.
    blank = np.abs(frames - BACKGROUND).max(axis=(1, 2, 3)) <= 30
    assert np.flatnonzero(blank).tolist() == [11, 12, 25, 26, 89, 90]

    alone = build(lecture(LECTURE), "alone.mp4", only=3)
    assert alone.rendered == ()
    assert packets(alone) == packets(video)[28:88]
    assert [title for title, _ in chapters(alone)][:2] == ["The rules", "Turn by turn"]
    with pytest.raises(InputError, match=r"last clip .* is 4"):
        build(lecture(LECTURE), only=5)


def test_a_clip_is_the_scene_as_it_renders_alone(lecture, build, tmp_path):
    video = build(lecture('[[clip]]\nscene = "board"\nduration = 2'))
    alone = render("board", size="256x144", fps=5, duration=2, output=tmp_path / "alone.mp4")
    assert np.array_equal(pictures(video), pictures(alone.path))


def test_only_what_changed_is_rendered_again(lecture, build, command, cache_folder):
    first = build(lecture(LECTURE))
    assert first.rendered == (1, 2, 3, 4)
    picture = packets(first)
    done = command(
        "lecture", lecture(LECTURE), *["-o", "a.mp4", "-o", "a.html", "-o", "a.pptx", "-o", "site/"]
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("0:00 Boards\n\na.mp4\n")
    assert packets(first.path.with_name("a.mp4")) == picture
    assert build(lecture(LECTURE.replace("Because.", "So."))).rendered == (4,)
    moved = LECTURE.replace("[[clip]]", '[[clip]]\ncard = "recap"\npoints = "x"\n[[clip]]', 1)
    assert build(lecture(moved)).rendered == (1,)
    for entry in cache_folder.iterdir():
        data = bytearray(entry.read_bytes())
        data[len(data) // 2] ^= 1
        entry.write_bytes(data)
    assert build(lecture(LECTURE)).rendered == (1, 2, 3, 4)
    assert packets(first) == picture


def test_the_key_follows_everything_that_affects_a_clip(lecture, monkeypatch):
    text = 'theme = "uni.toml"\n[[clip]]\nscene = "surfer"\nchain = "c.csv"\nrecording = "takes"\n'
    path = lecture(text)
    path.with_name("c.csv").write_text("0,1\n1,0\n")
    path.with_name("uni.toml").write_text('logo = "logo.png"\nfont = "own.otf"')
    path.with_name("takes").mkdir()
    Image.new("RGB", (4, 4), "red").save(path.with_name("logo.png"))
    shutil.copy(fonts.BUNDLED / "Inter-Bold.otf", path.with_name("own.otf"))

    def key(**options):
        return identity.clip_key(read_lecture(path, options).clips[0])

    keys = [key(), key(fps=6), key(size="258x144"), key(convention="columns")]
    assert key(output="x.html", pause=True, jobs=2) == keys[0]
    for change in (
        lambda: path.with_name("c.csv").write_text("1,0\n1,0\n"),
        lambda: path.with_name("uni.toml").write_text('font = "own.otf"\nlogo = "logo.png"'),
        lambda: Image.new("RGB", (4, 4), "blue").save(path.with_name("logo.png")),
        lambda: shutil.copy(fonts.BUNDLED / "Inter-Medium.otf", path.with_name("own.otf")),
        lambda: (path.parent / "takes" / "question.wav").write_text("a"),
        lambda: lecture(text + "seed = 2"),
        lambda: lecture(text + 'captions.ranking = ""'),
        lambda: lecture(text + 'descriptions.ranking = ""'),
        lambda: monkeypatch.setattr(identity, "_code", lambda: "a later release"),
    ):
        change()
        keys.append(key())
    assert len(set(keys)) == len(keys)


def test_an_interrupted_build_resumes(lecture, build, tmp_path, monkeypatch):
    write = take.write_mp4

    def interrupted(path, *details):
        write(path, *details)
        if path.parent.name == "clip-3":
            raise KeyboardInterrupt

    (tmp_path / "out.mp4").write_text("last year's")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(take, "write_mp4", interrupted)
        build(lecture(LECTURE))
    assert (tmp_path / "out.mp4").read_text() == "last year's"
    assert build(lecture(LECTURE)).rendered == (3, 4)


def test_a_file_saved_during_a_build_is_not_cached(lecture, build, monkeypatch, cache_folder):
    path = lecture('[[clip]]\nscene = "surfer"\nchain = "c.csv"\nduration = 1')
    path.with_name("c.csv").write_text("0,1\n1,0\n")
    rehearse = take.Take.rehearse
    save = path.with_name("c.csv").write_text
    monkeypatch.setattr(take.Take, "rehearse", lambda self: (rehearse(self), save("1,0\n1,0\n")))
    build(path)
    assert not cache_folder.exists()


def test_parallel_jobs_give_the_same_video_even_with_no_cache(
    lecture, build, tmp_path, monkeypatch
):
    monkeypatch.setenv("MARKOVREEL_CACHE_MB", "0")
    parallel = render_lecture(lecture(LECTURE), output=tmp_path / "two.mp4", jobs=2)
    serial = build(lecture(LECTURE))
    assert serial.rendered == parallel.rendered == (1, 2, 3, 4)
    assert packets(parallel) == packets(serial)


def test_the_site_has_an_index_and_a_page_for_each_clip(lecture, build):
    site = build(lecture(LECTURE), "site/").path
    pages = sorted(site.glob("*/index.html"))
    assert [page.parent.name[:9] for page in pages] == [
        "01-a-titl",
        "02-boards",
        "03-a-game",
        "04-questi",
    ]
    reached = set()
    for page in [site / "index.html", site / "lecture.html", *pages]:
        text = page.read_text("utf-8")
        assert text.count("</title>") == 1
        for address in re.findall(r'(?:href|src|poster)="(?!data:)([^"]+)"', text):
            reached.add((page.parent / unquote(address)).resolve(strict=True))
    assert reached >= {*pages, site / "lecture.html", site / "index.html"}
    assert len(pictures(next(pages[2].parent.glob("*.mp4")))) == 60
    assert "1,0.0,0.5,0.5" in (pages[2].parent / "data/distribution.csv").read_text("utf-8")
    assert "[0:05] Wo steht sie?" in (site / "site-transcript.txt").read_text("utf-8")
    assert "00:00:05.200 -->" in (site / "site.vtt").read_text("utf-8")


def test_every_other_output_works(lecture, tmp_path):
    path = lecture(LECTURE)
    names = [tmp_path / f"a.{suffix}" for suffix in ("pdf", "svg", "png")]
    assert render_lecture(path, output=names).rendered == ()
    assert b"<image" not in names[1].read_bytes()
    names = [tmp_path / f"a.{suffix}" for suffix in ("mp4", "webm", "gif", "pptx")]
    files = render_lecture(path, output=names, jobs=1)
    assert "<video" in files._repr_html_()
    assert np.abs(pictures(names[0]) - pictures(names[1])).mean() < 2
    assert sum(name.endswith(".mp4") for name in ZipFile(names[3]).namelist()) == 3
    still = render_lecture(path, output=tmp_path / "at.png", at=10)
    difference = np.asarray(Image.open(still)) - pictures(files)[50]
    assert np.abs(difference).mean() < 2
    clear = render_lecture(path, output=tmp_path / "a.mov", transparent=True)
    assert len(pictures(clear)) == 102
    sheet = Image.open(render_lecture(path, output=tmp_path / "sheet.png", storyboard=True))
    assert sheet.width > 3 * 256


def test_the_list_has_no_chapter_too_short_for_a_video_site():
    edges = [0, 4, 30, 35, 38, 3700, 3704]
    spans = zip("abcdef", edges, edges[1:], strict=False)
    listed = chapter_list([Chapter(name, [Cue(a, b, "", a)]) for name, a, b in spans])
    assert listed == "0:00 b\n0:30 e\n"


def test_watching_rebuilds_on_save_and_survives_a_fault(lecture, tmp_path):
    text = '[[clip]]\nscene = "surfer"\nchain = "c.csv"\nduration = 1\n'
    path = lecture(text)
    line = [sys.executable, "-m", "markovreel.cli", "lecture", path, "--watch"]
    with subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:

        def said():
            return "".join(iter(lambda: re.sub("^Watching.*\n", "", process.stderr.readline()), ""))

        try:
            assert "c.csv" in said()
            path.with_name("c.csv").write_text("0,1\n1,0\n")
            assert "Error" not in said()
            assert len(pictures(tmp_path / "week.mp4")) == 5
            lecture(text.replace("duration = 1", "duration = 2"))
            assert "Error" not in said()
            assert len(pictures(tmp_path / "week.mp4")) == 10
        finally:
            process.send_signal(signal.SIGTERM)


def test_one_clip_does_not_replace_a_whole_site(lecture, tmp_path):
    path, site = lecture(LECTURE), tmp_path / "site"
    render_lecture(path, output=f"{site}/", jobs=1)
    before = sorted(site.rglob("*"))
    with pytest.raises(InputError, match="holds a whole lecture"):
        render_lecture(path, output=f"{site}/", only=3)
    assert sorted(site.rglob("*")) == before

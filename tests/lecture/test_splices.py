import numpy as np
import pytest
from lecture_media import onsets, pictures, subtitles, tone, write_video, write_wav

from markovreel import InputError, render_lecture

BACKGROUND = (15, 19, 27)
OWN_SCENE = """
from pathlib import Path
from manim import *
from helper import SIDE

class Own(Scene):
    def construct(self):
        color = Path("color.txt").read_text()
        self.add(Square(SIDE, color=color, fill_opacity=1))
        self.add_subcaption("A square.", 0.6)
        self.wait(1)
"""


def test_a_video_is_cut_fitted_and_kept_in_step_with_its_sound(lecture, tmp_path):
    path = lecture(
        '[[clip]]\ncard = "title"\nduration = 1\n'
        '[[clip]]\nvideo = "own.mp4"\nfrom = 2\nto = 4\nsubtitles = "own.vtt"\n'
    )
    # Each frame's grey is its number, and a beep begins at 3 s.
    images = [np.full((64, 64, 3), 2 * number, np.uint8) for number in range(125)]
    beep = np.concatenate([np.zeros(3 * 44_100), tone(2, 0.01, 44_100)])
    write_video(path.with_name("own.mp4"), images, 25, beep)
    cues = "00:00.000 --> 00:01.000\nCut.\n\n00:03.000 --> 00:03.400\n<i>Beep</i> &amp; x < y\n"
    path.with_name("own.vtt").write_text(f"WEBVTT\n\n{cues}")
    video = render_lecture(path, output=tmp_path / "out.mp4", jobs=1)
    frames = pictures(video)[9:]
    assert frames[:, 72, 128, 0] == pytest.approx(np.arange(100, 200, 10), abs=3)
    assert np.abs(frames[:, :, :50] - BACKGROUND).max() <= 3
    assert onsets(video) == pytest.approx([2.8], abs=0.01)
    assert subtitles(video)["Beep & x < y"] == pytest.approx(2.8)
    assert "Cut." not in subtitles(video)
    captioned = np.ptp(frames[:, 125:138, 110:146], axis=(1, 2, 3)) > 50
    assert np.flatnonzero(captioned).tolist() == [5, 6]


def test_a_phone_video_is_upright_and_waits_for_a_longer_recording(lecture, tmp_path):
    path = lecture('[[clip]]\nvideo = "own.mp4"\nrecording = "own.wav"')
    image = np.zeros((32, 64, 3), np.uint8)
    image[:, :32] = 200, 40, 40
    write_video(path.with_name("own.mp4"), [image] * 5, 5, rotation=-90)
    write_wav(path.with_name("own.wav"), tone(3))
    frames = pictures(render_lecture(path, output=tmp_path / "out.mp4"))
    assert len(frames) == 15
    # Turned clockwise, the left half is on top.
    assert frames[-1, 30, 128] == pytest.approx((200, 40, 40), abs=5)
    assert frames[-1, 110, 128] == pytest.approx((0, 0, 0), abs=5)


def test_an_own_manim_scene_is_cached_by_the_files_that_it_reads(lecture, tmp_path):
    path = lecture('[[clip]]\nmanim = "scenes.py"')
    files = {"scenes.py": OWN_SCENE, "helper.py": "SIDE = 4", "color.txt": "#2060c0"}
    for name, text in files.items():
        path.with_name(name).write_text(text)
    video = render_lecture(path, output=tmp_path / "out.mp4")
    frames = pictures(video)
    assert len(frames) == 5
    assert frames[0, 72, 128] == pytest.approx((32, 96, 192), abs=5)
    assert frames[0, 5, 5] == pytest.approx((0, 0, 0), abs=4), "Manim's own background"
    assert subtitles(video) == {"A square.": 0}
    assert {file.name for file in path.parent.iterdir()} == {*files, "week.toml"}
    assert {file.name for file in video.inputs} == {*files, "week.toml"}
    assert render_lecture(path, output=video).rendered == ()
    path.with_name("helper.py").write_text("SIDE = 1 / 0")
    with pytest.raises(InputError, match=r"(?s)clip 1.*Own failed.*line 4.*ZeroDivisionError"):
        render_lecture(path, output=video)


@pytest.mark.parametrize(("keys", "message"), [("", "say which"), ('class = "Onw"', "'Own'")])
def test_the_scene_is_found_without_running_the_file(lecture, tmp_path, keys, message):
    path = lecture(f'[[clip]]\nmanim = "scenes.py"\n{keys}')
    path.with_name("scenes.py").write_text(OWN_SCENE + "class Other(Scene): ...")
    with pytest.raises(InputError, match=f"class: .*{message}"):
        render_lecture(path, output=tmp_path / "out.mp4")

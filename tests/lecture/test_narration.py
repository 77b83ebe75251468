import re
from importlib.metadata import PackageNotFoundError

import av
import numpy as np
import pytest
from lecture_media import RATE, onsets, tone, write_wav

from markovreel import InputError, render_lecture
from markovreel.scenes.narration import narrated_story, voice
from markovreel.scenes.narration.sound import levelled
from markovreel.scenes.narration.speech import respelled, spoken
from markovreel.scenes.options.narration import USUAL_VOICE
from markovreel.scenes.registry import SCENES


def board(**options):
    return narrated_story(SCENES["board"], SCENES["board"].options.parse({"steps": 3, **options}))


@pytest.mark.parametrize(
    ("caption", "words"),
    [
        ("π(n+1) = π(n)\u202fP.", "pi at step n plus 1 equals pi at step n times P."),
        ("4/13, 1/2, 3/2 and 1/4", "four thirteenths, one half, three halves and one quarter"),
        ("236/2565 or 1/1,033", "236 over 2565 or 1 over 1,033"),
        ("1−5×10⁻¹⁰", "1 minus 5 times 10 to the minus 10"),
        ("P², Pⁿ and Qy", "P squared, P to the n and Q times y"),
        ("|λ₂|ⁿ", "the modulus of lambda 2, to the n"),
        ("2σ/√n", "2 sigma over the square root of n"),
        ("n/(1 − d).", "n over the quantity 1 minus d."),
        ("(π + πP)/2", "pi plus pi times P, all over 2"),
        (
            "P(X(n) = i) ≤ 43.8%",
            "the probability that X at step n equals i is at most 43.8 percent",
        ),
        ("board 1,2 takes 1,090", "board 1, 2 takes 1,090"),
        ("{C, D} or -1", "the set C, D, or minus 1"),
        ("i%3 or 2*i", "i mod 3 or 2 times i"),
        ("A self-loop (dashed).", "A self-loop (dashed)."),
    ],
)
def test_mathematics_is_said_as_a_lecturer_would(caption, words):
    assert spoken(caption) == words


def test_the_state_a_is_not_the_article():
    assert respelled("A walker is on A. A leads.") == "A walker is on eigh. Eigh leads."


@pytest.mark.parametrize("scene", SCENES)
def test_no_notation_in_a_scene_is_left_unspoken(scene):
    entry = SCENES[scene]
    for beat in entry.story(entry.options()).timeline.beats:
        assert re.fullmatch(r"[A-Za-z0-9 .,:;?!'’“”()-]*", spoken(beat.caption)), beat.caption


@pytest.mark.parametrize("amplitude", [0.003, 0.9])
def test_loudness_is_evened(amplitude):
    # BS.1770: a full-scale tone of 997 Hz measures −3.01 LUFS.
    peak = levelled(tone(8, amplitude).astype("f")).max()
    assert 20 * np.log10(peak) - 3.01 == pytest.approx(-19, abs=0.3)


def test_a_click_in_a_quiet_recording_does_not_clip_and_silence_stays_silent():
    quiet = tone(3, 0.01).astype("f")
    quiet[RATE] = 1
    assert np.abs(levelled(quiet)).max() < 0.9
    assert not levelled(np.zeros(RATE, "f")).any()


def test_a_clip_stretches_to_a_long_recording_and_keeps_its_length_for_a_short_one(tmp_path):
    write_wav(tmp_path / "long.wav", tone(50, rate=8000), 8000)
    write_wav(tmp_path / "short.wav", tone(1))
    story, audio = board(recording=tmp_path / "long.wav")
    assert story.timeline.duration == 50 == len(audio.samples) / audio.rate
    starts = board(recording=tmp_path / "short.wav")[0].timeline.starts
    assert starts == pytest.approx(board()[0].timeline.starts)
    with pytest.raises(InputError, match=r"--duration 49 is too short.* at least 50,"):
        board(recording=tmp_path / "long.wav", duration=49)
    assert board(recording=tmp_path / "long.wav", duration=50)[0].timeline.duration == 50


def test_a_folder_gives_each_beat_its_own_recording(tmp_path):
    write_wav(tmp_path / "outcome.wav", tone(12))
    story, audio = board(recording=tmp_path, duration=15)
    line, heard = story.timeline, np.flatnonzero(np.abs(audio.samples) > 0.01) / audio.rate
    index = line.indices["outcome"]
    assert line.starts[index] < heard[0] < heard[-1] < line.starts[index + 1]
    assert heard[-1] - heard[0] == pytest.approx(12, abs=0.01)
    write_wav(tmp_path / "reasn.wav", tone(1))
    with pytest.raises(InputError, match=r"reasn\.wav.*'reason'"):
        board(recording=tmp_path)


def test_sound_and_picture_agree_at_the_end_of_ten_minutes(lecture, tmp_path):
    clip = '[[clip]]\ncard = "recap"\npoints = "x"\nduration = 9.7\nrecording = "beep.wav"\n'
    path = lecture(clip * 59, 'size = "128x128"\nfps = 7.01\n')
    write_wav(path.with_name("beep.wav"), tone(0.5, rate=44_100), 44_100)
    render_lecture(path, output=tmp_path / "out.mp4", only=1)
    video = render_lecture(path, output=tmp_path / "out.mp4")
    with av.open(str(video.path)) as container:
        times = [float(p.pts * p.time_base) for p in container.demux(video=0) if p.size]
    assert times[-1] > 600
    # Each clip has 68 frames, and 4 more of fading. A frame at 60 a second is 0.017 s.
    assert onsets(video) == pytest.approx(times[::72], abs=0.002)


def test_missing_pieces_say_how_to_get_them(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=f"such as {USUAL_VOICE}"):
        board(narrate=True, voice="posh")
    with pytest.raises(InputError, match=r"no \.onnx file"):
        board(narrate=True, voice=tmp_path)
    (tmp_path / "v.onnx").write_text("")
    with pytest.raises(InputError, match=r"v\.onnx\.json beside"):
        board(narrate=True, voice=tmp_path)
    (tmp_path / "v.onnx.json").write_text("")
    with pytest.raises(InputError, match="Download it again"):
        board(narrate=True, voice=tmp_path)

    def offline(*_):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(InputError, match=r"rhasspy/piper-voices in a folder"):
        board(narrate=True, voice="xx_XX-nobody-low")

    def absent(name):
        raise PackageNotFoundError(name)

    monkeypatch.setattr(voice, "version", absent)
    with pytest.raises(InputError, match="pip install"):
        board(narrate=True)


def test_piper_speaks_each_caption_within_its_beat(lecture, tmp_path):
    path = lecture('[[clip]]\ncard = "recap"\npoints = ["π(n) ≈ 1/1,033.", "Yes."]')
    files = render_lecture(path, output=tmp_path / "out.mp4", narrate=True)
    (first, second), (samples, rate) = files.reel.cues, files.reel.audio
    assert first.end > 3.5, "unspoken, the beat lasts 2.5 s"
    for cue in (first, second):
        speech = samples[round(cue.start * rate) : round(cue.end * rate)]
        assert np.abs(speech).max() > 0.2
        assert not speech[: rate // 5].any() and not speech[-rate // 5 :].any()
    assert render_lecture(path, output=files, narrate=True).rendered == ()
    with pytest.raises(InputError, match=r"clip 1.*duration 2 is too short for the narration"):
        render_lecture(
            lecture(path.read_text("utf-8") + "\nduration = 2", ""), narrate=True, output=files
        )

"""What a decoder finds in the videos."""

import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from io import BytesIO

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence
from pptx import Presentation
from scipy.io import wavfile
from scipy.ndimage import maximum_filter, minimum_filter

from markovreel import RenderError, render
from markovreel.scenes.files import yuv
from markovreel.scenes.files.animation import Animation
from markovreel.scenes.files.decoding import decoded_frames
from markovreel.scenes.files.encoding import encode_all
from markovreel.scenes.files.mp4 import write_mp4
from markovreel.scenes.files.outputs import check_outputs, write_outputs
from markovreel.scenes.files.reel import Audio, Cue, Reel
from markovreel.scenes.files.view_reel import ViewReel
from markovreel.scenes.options.common import OutputOptions
from markovreel.scenes.style.theme import DARK

TINY = {"size": "320x180", "fps": 10, "duration": 3}


def channels(color):
    return list(bytes.fromhex(color[1:]))


def test_mp4_is_what_browsers_and_slides_need(clip):
    with av.open(clip.path) as container:
        video = container.streams.video[0]
        codec = video.codec_context
        assert (codec.name, codec.profile, codec.pix_fmt) == ("h264", "High", "yuv420p")
        assert (codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 1)
        packets = [p for p in container.demux(video) if p.size]
        assert sorted(p.pts * p.time_base for p in packets) == [Fraction(n, 15) for n in range(180)]
        keyframes = [float(p.pts * p.time_base) for p in packets if p.is_keyframe]
        assert np.diff([*keyframes, 12]).max() <= 4.01
        assert container.duration == 12 * av.time_base
    data = clip.path.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_mp4_carries_chapters_and_subtitles_that_are_off(clip):
    timeline = clip.story.timeline
    beats = list(zip(timeline.beats, timeline.starts, strict=True))
    with av.open(clip.path) as container:
        assert container.metadata["title"] == clip.story.title
        chapters = [
            (c["metadata"]["title"], float(c["start"] * c["time_base"]))
            for c in container.chapters()
        ]
        assert chapters == [(b.section, pytest.approx(t, abs=1e-3)) for b, t in beats if b.section]
        track = container.streams.subtitles[0]
        assert not track.disposition & av.stream.Disposition.default
        found = [
            (subtitle.dialogue.decode(), float(packet.pts * packet.time_base))
            for packet in container.demux(track)
            if packet.size > 2
            for subtitle in packet.decode()
        ]
        raw = clip.path.read_bytes()
    assert [time for _, time in found] == pytest.approx(timeline.starts, abs=1e-3)
    assert found[0][0] == beats[0][0].caption
    assert all(beat.caption.encode() in raw for beat, _ in beats)


def test_subtitles_are_on_if_the_picture_has_no_captions(tmp_path):
    made = render("surfer", output=tmp_path / "a.mp4", no_captions=True, **TINY)
    with av.open(made.path) as container:
        assert container.streams.subtitles[0].disposition & av.stream.Disposition.default


@pytest.mark.parametrize(
    ("suffix", "codec"), [(".mp4", "h264"), (".webm", "vp9"), (".mov", "h264")]
)
def test_every_frame_is_the_one_that_was_drawn(clip, drawn, decode, psnr, suffix, codec):
    path = clip.path.with_suffix(suffix)
    with av.open(path) as container:
        assert container.streams.video[0].codec_context.name == codec
    frames = decode(path)
    assert len(frames) == len(drawn)
    assert min(psnr(a, b) for a, b in zip(frames[::3], drawn[::3], strict=True)) > 30
    assert np.abs(frames[-1][2, 2].astype(int) - channels(DARK.background)).max() <= 3


def test_gif_keeps_flat_colors_exactly_and_lasts_as_long(clip, drawn):
    elapsed = 0
    keys = {round(cue.key_time * 15) for cue in clip.reel.cues}
    with Image.open(clip.path.with_suffix(".gif")) as gif:
        assert gif.info["loop"] == 0
        for frame in ImageSequence.Iterator(gif):
            first, elapsed = round(elapsed * 0.015), elapsed + frame.info["duration"]
            for key in keys.intersection(range(first, round(elapsed * 0.015))):
                keys.remove(key)
                truth, shown = drawn[key], np.asarray(frame.convert("RGB"))
                colors = truth @ [65536, 256, 1]
                flat = minimum_filter(colors, 5) == maximum_filter(colors, 5)
                assert len(np.unique(colors[flat])) > 1
                assert (shown[flat] == truth[flat]).all()
                assert np.abs(shown.astype(int) - truth).max() < 48
    assert (elapsed, keys) == (12_000, set())


def test_gif_is_shrunk_and_thinned_unless_told_otherwise(tmp_path, psnr):
    made = render("surfer", output=tmp_path / "a.gif", quality="m", duration=2)
    with Image.open(made.path) as gif:
        assert gif.size == (960, 540)
        assert gif.n_frames <= 30
        gif.seek(gif.n_frames - 1)
        whole = made.reel.still(58 / 30).resize(gif.size, Image.Resampling.BOX)
        assert psnr(np.asarray(gif.convert("RGB")), np.asarray(whole)) > 40


def test_transparent_files_composite_to_the_opaque_ones(tmp_path, decode, psnr, monkeypatch):
    passes, frames = [], ViewReel.frames
    monkeypatch.setattr(ViewReel, "frames", lambda *given: passes.append(1) or frames(*given))
    names = ["a.mov", "a.webm", "a.png", "a.mp4", "a.gif", "a.svg"]
    made = render("surfer", output=[tmp_path / n for n in names], transparent=True, **TINY)
    assert len(passes) == 1
    opaque = [pixels[..., 2::-1].copy() for pixels, _ in made.reel.frames()]
    with av.open(tmp_path / "a.webm") as container:
        # FFmpeg's own VP9 decoder ignores alpha.
        assert {k.lower(): v for k, v in container.streams[0].metadata.items()}["alpha_mode"] == "1"
        decoder = av.CodecContext.create("libvpx-vp9", "r")
        webm = [f.to_ndarray(format="rgba") for p in container.demux() for f in decoder.decode(p)]

    def flattened(rgba):
        assert rgba[0, 0, 3] <= 2
        alpha = rgba[..., 3:] / 255
        return rgba[..., :3] * alpha + (1 - alpha) * channels(DARK.background)

    for clear, least in ((decode(tmp_path / "a.mov", "rgba"), 48), (webm, 28)):
        assert min(psnr(flattened(a), b) for a, b in zip(clear, opaque, strict=True)) > least
    assert psnr(flattened(np.asarray(Image.open(tmp_path / "a.png"))), opaque[-1]) > 48
    assert psnr(decode(tmp_path / "a.mp4")[-1], opaque[-1]) > 28


@pytest.mark.parametrize("seed", range(3))
def test_animation_is_lossless_for_any_changes(tmp_path, decode, seed):
    random, (width, height), truth = np.random.default_rng(seed), (600, 24), []

    def frames():
        pixels = np.zeros((height, width, 4), np.uint8)
        for _ in range(30):
            damage = []
            for _ in range(random.integers(4)):
                left, right = sorted(2 * random.choice(width // 2 + 1, 2, replace=False))
                top, bottom = sorted(2 * random.choice(height // 2 + 1, 2, replace=False))
                part = pixels[top:bottom, left:right]
                part[:] = 255 * random.integers(2, size=random.choice([1, right - left]))[:, None]
                part[..., 0] &= np.uint8(random.integers(256))
                damage.append((left, top, right, bottom))
            truth.append(pixels.copy())
            yield (pixels, damage), (pixels, damage)

    encode_all(frames(), [Animation(tmp_path / "a.mov", (width, height), Fraction(3))])
    assert np.array_equal(decode(tmp_path / "a.mov", "bgra"), truth)


class Joined(Reel):
    """Segments in which each frame's stripes spell its number in binary."""

    def frames(self, transparent=False):
        return decoded_frames(self.segments)

    def still(self, time, size=None, transparent=False):
        return Image.new("RGB", size or self.size)

    def draw(self, context, time, transparent=False):
        context.paint()


def numbered(numbers):
    for number in numbers:
        pixels = np.full((128, 128, 4), 255, np.uint8)
        pixels[64:, :, :3] = np.repeat(255 * (number >> np.arange(8) & 1), 16)[:, None]
        yield pixels, [(0, 0, 128, 128)]


def numbers_in(frames):
    return [int((frame[96, 8::16, 1] > 127) @ 2 ** np.arange(8)) for frame in frames]


def beep_time(source):
    with av.open(source) as container:
        for frame in container.decode(audio=0):
            samples = np.abs(frame.to_ndarray()[0] / (32768 if frame.format.bits == 16 else 1))
            if samples.max() > 0.25:
                return frame.time + np.argmax(samples > 0.25) / frame.sample_rate
    return None


def test_segments_and_sound_reach_every_video(tmp_path, decode):
    rate, segments = Fraction(10), [tmp_path / "one.mp4", tmp_path / "two.mp4"]
    write_mp4(segments[0], numbered(range(15)), (128, 128), rate)
    write_mp4(segments[1], numbered(range(15, 40)), (128, 128), rate)
    samples = np.zeros(3 * 22_050, np.float32)
    samples[55_125:58_000] = 0.8 * np.sin(np.arange(2875) / 4)
    first = Cue(0, 2, "One", 1, "First")
    # The second chapter begins between keyframes.
    cues = [first, replace(first, start=2, end=4, key_time=3, section="Second")]
    reel = Joined(
        title="Lecture",
        theme=DARK,
        size=(128, 128),
        frame_rate=rate,
        frame_count=40,
        cues=cues,
        audio=Audio(samples, 22_050),
        segments=segments,
    )
    names = ["a.mp4", "a.mov", "a.webm", "a.pptx"]
    options = OutputOptions(output=[tmp_path / name for name in names])
    *videos, deck = write_outputs(reel, check_outputs(options, [], "unused.mp4"), options)
    for path in videos:
        assert numbers_in(decode(path)) == list(range(40))
        assert beep_time(path) == pytest.approx(2.5, abs=0.02)
    assert np.array_equal(decode(videos[0]), decode(segments[0]) + decode(segments[1]))
    relations = Presentation(deck).slides[1].part.rels.values()
    excerpt = next(r.target_part.blob for r in relations if r.reltype.endswith("/video"))
    assert numbers_in(decode(BytesIO(excerpt))) == list(range(20, 40))
    assert beep_time(BytesIO(excerpt)) == pytest.approx(0.5, abs=0.02)


def test_a_failed_encoder_is_a_clear_error_and_spares_the_old_file(tmp_path, monkeypatch):
    encode = yuv.YuvEncoder.encode

    def failing(self, number, work):
        if number == 5:
            raise av.error.ExternalError(1, "The encoder broke")
        return encode(self, number, work)

    monkeypatch.setattr(yuv.YuvEncoder, "encode", failing)
    (tmp_path / "a.mp4").write_text("old")
    with pytest.raises(RenderError, match=r"a\.mp4.*The encoder broke"):
        render("surfer", output=[tmp_path / "a.mp4", tmp_path / "a.gif"], **TINY)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.mp4": "old"}


def test_a_full_disk_is_a_clear_error_in_every_format(tmp_path):
    pytest.importorskip("resource")
    names = ["a.mp4", "a.webm", "a.gif", "a.pdf", "a.svg", "a.png", "a.pptx", "kit/"]
    script = f"""
import resource, markovreel
resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))
for name in {names}:
    try:
        markovreel.render("surfer", output=name, **{TINY})
    except markovreel.RenderError as error:
        print(error)
"""
    command = [sys.executable, "-B", "-c", script]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    expected = [f"Could not write {name.rstrip('/')}: File too large." for name in names]
    assert (done.stdout.splitlines(), done.stderr) == (expected, "")
    assert not list(tmp_path.iterdir())


def test_a_recording_is_heard_in_a_scenes_video(tmp_path):
    samples = np.zeros(3 * 16_000, np.float32)
    samples[16_000:32_000] = 0.5 * np.sin(np.arange(16_000) / 4)
    wavfile.write(tmp_path / "voice.wav", 16_000, samples)
    options = {"size": "320x180", "fps": 5, "recording": tmp_path / "voice.wav"}
    with av.open(render("surfer", output=tmp_path / "a.mp4", **options).path) as container:
        loudest = max(np.abs(frame.to_ndarray()).max() for frame in container.decode(audio=0))
    assert loudest > 0.05

"""Reading sound, and bringing it to one rate and one loudness."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import av.filter
import numpy as np
from numpy.typing import NDArray

from markovcore.errors import InputError
from markovreel.scenes.narration import SAMPLE_RATE
from markovreel.scenes.options.common import MAX_SECONDS

Samples = NDArray[np.float32]

LOUDNESS = -19.0
"""In LUFS. One channel at this level, played on two speakers, is the usual −16 for speech."""
_SILENCE = -69.0
_LIMITER = "limit=0.84:level=0:latency=1"


def silence(seconds: float | Fraction) -> Samples:
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def lay(piece: Samples, track: Samples, seconds: float | Fraction) -> None:
    """Mix `piece` into `track` from that moment, as far as `track` goes."""
    room = track[round(seconds * SAMPLE_RATE) :][: len(piece)]
    room += piece[: len(room)]


def open_media(path: Path) -> av.container.InputContainer:
    """A sound or video file itself. Playlists, which name other files, are not opened."""
    formats = "wav,w64,aiff,caf,mp3,aac,flac,ogg,mov,matroska,avi,asf,mpeg,mpegts,gif"
    try:
        return av.open(str(path.absolute()), options={"format_whitelist": formats})
    except av.FFmpegError:
        cause = "is not a sound or video file" if path.exists() else "does not exist"
        raise InputError(f"{path} {cause}.") from None


def read_sound(path: Path) -> Samples:
    with open_media(path) as container:
        if not container.streams.audio:
            raise InputError(f"{path} has no sound.")
        if (container.duration or 0) > MAX_SECONDS * av.time_base:
            raise InputError(f"{path} is longer than {MAX_SECONDS // 60} minutes. Split it.")
        try:
            return mono(container.decode(audio=0))
        except av.FFmpegError as error:
            raise InputError(f"{path} is damaged: {error.strerror}.") from None


def resampled(samples: Samples, rate: int) -> Samples:
    return mono(_frames(samples, rate))


def levelled(samples: Samples) -> Samples:
    """At `LOUDNESS`, as ITU-R BS.1770 measures it, with any peaks that would clip held down."""
    # The meter needs 0.4 s, which a single word may not last.
    padded = np.concatenate([samples, silence(0.5)])
    readings = (f.metadata.get("lavfi.r128.I") for f in _filtered(padded, "ebur128", "metadata=1"))
    loudness = [_SILENCE, *(float(reading) for reading in readings if reading)][-1]
    if loudness <= _SILENCE:
        return samples
    louder = samples * np.float32(10 ** ((LOUDNESS - loudness) / 20))
    return mono(_filtered(louder, "alimiter", _LIMITER))


def _frames(samples: Samples, rate: int) -> Iterator[av.AudioFrame]:
    for start in range(0, len(samples), rate):
        frame = av.AudioFrame.from_ndarray(samples[None, start : start + rate], "flt", "mono")
        frame.sample_rate, frame.time_base, frame.pts = rate, Fraction(1, rate), start
        yield frame


def mono(frames: Iterable[av.AudioFrame]) -> Samples:
    resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
    parts = (part for frame in chain(frames, [None]) for part in resampler.resample(frame))
    return np.concatenate([silence(0), *(part.to_ndarray()[0] for part in parts)])


def _filtered(samples: Samples, name: str, settings: str) -> Iterator[av.AudioFrame]:
    graph = av.filter.Graph()
    source = graph.add_abuffer(
        sample_rate=SAMPLE_RATE, format="flt", layout="mono", time_base=Fraction(1, SAMPLE_RATE)
    )
    graph.link_nodes(source, graph.add(name, settings), graph.add("abuffersink")).configure()
    for frame in chain(_frames(samples, SAMPLE_RATE), [None]):
        graph.push(frame)
        while True:
            try:
                ready = graph.pull()
            except (av.BlockingIOError, av.EOFError):
                break
            assert isinstance(ready, av.AudioFrame)
            yield ready

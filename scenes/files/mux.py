"""Encoded pictures into a finished video: joined or cut, with sound, chapters and subtitles."""

import heapq
import mmap
import struct
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import OutputContainer

from markovreel.scenes.files.reel import Audio, Cue, Reel

_MILLISECOND = Fraction(1, 1000)
_SOUND = {".mp4": "aac", ".mov": "pcm_s16le", ".webm": "libopus"}
_SOUND_BIT_RATE = 96_000
_OPUS_RATE = 48_000
_LONGEST_SUBTITLE = 2000
# FFmpeg reads the subtitle track's default style from a SubStation header.
_SUBTITLE_STYLE = b"[Script Info]\nScriptType: v4.00+\n"

Packets = Iterator["av.Packet[Any]"]


def write_video(
    reel: Reel, pictures: Sequence[Path], path: Path, frames: range | None = None
) -> None:
    """The suffix picks the container. With `frames`, an excerpt, which has no chapters."""
    span = frames or range(reel.frame_count)
    start, end = float(span.start / reel.frame_rate), float(span.stop / reel.frame_rate)
    options = {} if path.suffix == ".webm" else {"movflags": "+faststart"}
    subtitled = path.suffix == ".mp4" and not frames and any(cue.caption for cue in reel.cues)
    with av.open(str(path), "w", options=options) as container:
        container.metadata["title"] = reel.title
        with av.open(str(pictures[0])) as first:
            template = first.streams.video[0]
            video = container.add_stream_from_template(template, opaque=True)
            video.metadata.update({k: v for k, v in template.metadata.items() if _is_alpha(k)})
        tracks = [_picture(video, pictures, reel.frame_rate, span)]
        if reel.audio:
            tracks.append(_sound(container, _SOUND[path.suffix], reel.audio, start, end))
        if subtitled:
            tracks.append(_subtitles(container, reel.cues))
        if not frames:
            _add_chapters(container, reel)
        for packet in heapq.merge(*tracks, key=lambda p: (p.dts or 0) * p.time_base):
            container.mux(packet)
    if subtitled and reel.captioned:
        _switch_off_subtitles(path)


def _is_alpha(key: str) -> bool:
    return key.lower() == "alpha_mode"


def _picture(
    stream: av.VideoStream, pictures: Sequence[Path], rate: Fraction, span: range
) -> Packets:
    """Frames between a keyframe and the span's start get negative times, which players skip."""
    lead_in: list[av.Packet[Any]] = []
    for packet in _joined(pictures, rate, -span.start):
        assert packet.pts is not None
        if packet.is_keyframe and packet.pts <= 0:
            lead_in.clear()
        packet.stream = stream
        if packet.pts < 0:
            lead_in.append(packet)
        elif packet.pts < len(span):
            yield from (*lead_in, packet)
            lead_in.clear()
        elif packet.is_keyframe:
            return


def _joined(pictures: Sequence[Path], rate: Fraction, offset: int) -> Packets:
    """Packets timed in frames, the first at `offset`."""
    for picture in pictures:
        with av.open(str(picture)) as source:
            count = 0
            for packet in source.demux(video=0):
                if packet.pts is None:
                    continue
                scale = packet.time_base * rate
                decoded = packet.pts if packet.dts is None else packet.dts
                packet.pts, packet.dts = (offset + round(t * scale) for t in (packet.pts, decoded))
                packet.time_base, packet.duration = 1 / rate, 1
                count += 1
                yield packet
            offset += count


def _sound(
    container: OutputContainer, codec: str, audio: Audio, start: float, end: float
) -> Packets:
    rate = _OPUS_RATE if codec == "libopus" else audio.rate
    options = {"aac_coder": "fast"} if codec == "aac" else {}
    stream = container.add_stream(codec, rate, options, layout="mono", bit_rate=_SOUND_BIT_RATE)
    assert isinstance(stream, av.AudioStream)
    first, last = round(start * audio.rate), round(end * audio.rate)

    def packets() -> Packets:
        for place in range(first, last, audio.rate):
            second = np.zeros((1, min(audio.rate, last - place)), np.float32)
            samples = audio.samples[place : place + second.size]
            second[0, : len(samples)] = samples
            frame = av.AudioFrame.from_ndarray(second, format="fltp", layout="mono")
            frame.sample_rate, frame.time_base = audio.rate, Fraction(1, audio.rate)
            frame.pts = place - first
            yield from stream.encode(frame)
        yield from stream.encode()

    return packets()


def _subtitles(container: OutputContainer, cues: Iterable[Cue]) -> Packets:
    stream: Any = container.add_stream("mov_text", time_base=_MILLISECOND)
    stream.codec_context.subtitle_header = _SUBTITLE_STYLE
    packets = []
    for cue in cues:
        # A sample is its length and its text. FFmpeg's encoder would read markup in the text.
        text = cue.caption[:_LONGEST_SUBTITLE].encode()
        packet: av.Packet[Any] = av.Packet(struct.pack(">H", len(text)) + text)
        start, end = round(1000 * cue.start), round(1000 * cue.end)
        packet.stream, packet.time_base = stream, _MILLISECOND
        packet.pts, packet.dts, packet.duration = start, start, end - start
        if end > start:
            packets.append(packet)
    return iter(packets)


def _add_chapters(container: OutputContainer, reel: Reel) -> None:
    container.set_chapters(
        [
            {
                "id": number,
                "start": round(1000 * chapter.start),
                "end": round(1000 * chapter.end),
                "time_base": _MILLISECOND,
                "metadata": {"title": chapter.title},
            }
            for number, chapter in enumerate(reel.chapters, 1)
        ]
    )


def _switch_off_subtitles(path: Path) -> None:
    """FFmpeg always enables the first track of a kind, and players would show captions twice."""
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as data:

        def boxes(kind: bytes, place: int, end: int) -> Iterator[tuple[int, int]]:
            while place < end:
                size, found = struct.unpack_from(">I4s", data, place)
                if found == kind:
                    yield place + 8, place + size
                place += size

        # With fast start, the movie's box comes before the data.
        for track in boxes(b"trak", *next(boxes(b"moov", 0, len(data)))):
            handler, _ = next(boxes(b"hdlr", *next(boxes(b"mdia", *track))))
            if data[handler + 8 : handler + 12] == b"sbtl":
                header, _ = next(boxes(b"tkhd", *track))
                data[header + 3] &= ~1

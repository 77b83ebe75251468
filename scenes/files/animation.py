"""QuickTime Animation: lossless, with alpha, for video editors.

FFmpeg's encoder searches every pixel of every frame. This one codes only what was repainted.
A frame is a band of rows, and a row is a list of codes: skip pixels, or repeat one.
"""

import struct
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from markovreel.scenes.files.alpha import unmultiplied
from markovreel.scenes.files.encoding import KEYFRAME_SECONDS, Encoded, Encoder
from markovreel.scenes.files.reel import Frame

_LONGEST_RUN = 127
_BAND_FOLLOWS = 8
_ROW_START, _ROW_END = 1, 0xFF
_ALPHA_RED_GREEN_BLUE = [3, 2, 1, 0]


class Animation(Encoder[bytes]):
    def __init__(self, path: Path, size: tuple[int, int], rate: Fraction) -> None:
        super().__init__(path, transparent=True)
        self._size, self._rate = size, rate
        self._keyframes = round(KEYFRAME_SECONDS * rate)
        self._shown = np.zeros(size[::-1], np.uint32)

    def add_stream(self, container: av.container.OutputContainer) -> av.VideoStream:
        stream = container.add_stream("qtrle", rate=self._rate)
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        (codec.width, codec.height), codec.pix_fmt = self._size, "argb"
        return stream

    def take(self, number: int, frame: Frame) -> bytes:
        pixels, damage = frame[0].view(np.uint32)[..., 0], frame[1]
        if number % self._keyframes == 0:
            np.invert(pixels, out=self._shown)
            damage = [(0, 0, *self._size)]
        # With nothing to change, one row that skips everything keeps the frame rate constant.
        rects = np.array(damage or [(0, 0, 1, 1)])
        top, (width, bottom) = rects[:, 1].min(), rects[:, 2:].max(axis=0)
        changed = np.zeros((bottom - top, width), bool)
        for left, upper, right, lower in damage:
            new, old = pixels[upper:lower, left:right], self._shown[upper:lower, left:right]
            changed[upper - top : lower - top, left:right] |= new != old
            old[:] = new
        rows = _coded_rows(pixels[top:bottom], changed)
        header = struct.pack(">IHHxxHxx", len(rows) + 15, _BAND_FOLLOWS, top, bottom - top)
        return header + rows + b"\0"

    def encode(self, number: int, work: bytes) -> Encoded:
        packet: av.Packet[Any] = av.Packet(work)
        packet.stream, packet.time_base = self.stream, 1 / self._rate
        packet.pts = packet.dts = number
        packet.duration, packet.is_keyframe = 1, number % self._keyframes == 0
        return [packet]


def _coded_rows(pixels: NDArray[np.uint32], changed: NDArray[np.bool_]) -> bytes:
    width = changed.shape[1]
    begins = np.empty_like(changed)
    np.not_equal(pixels[:, 1:width], pixels[:, : width - 1], out=begins[:, 1:])
    begins &= changed
    begins[:, 1:] |= changed[:, 1:] != changed[:, :-1]
    begins[:, ::_LONGEST_RUN] = True
    starts = np.flatnonzero(begins)
    lengths = np.diff(starts, append=changed.size)
    rows, columns = np.divmod(starts, width)
    painted = changed[rows, columns]
    colors = unmultiplied(pixels[rows, columns].view(np.uint8).reshape(1, -1, 4))[0]

    # Each run has room for: the row's start, a code, a pixel or a count, and the row's end.
    slots, used = np.empty((len(starts), 7), np.uint8), np.ones((len(starts), 7), bool)
    slots[:, 0], used[:, 0] = _ROW_START, columns == 0
    slots[:, 1] = np.where(lengths == 1, 1, 256 - lengths) * painted
    slots[:, 2:6], used[:, 3:6] = colors[:, _ALPHA_RED_GREEN_BLUE], painted[:, None]
    slots[:, 2] = np.where(painted, slots[:, 2], lengths + 1)
    slots[:, 6], used[:, 6] = _ROW_END, columns + lengths == width
    return slots[used].tobytes()

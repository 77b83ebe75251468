"""A looping GIF, shrunk and thinned from the video's own frames."""

import math
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from markovreel.scenes.files.encoding import Encoded, Encoder
from markovreel.scenes.files.palette import Palette
from markovreel.scenes.files.reel import Frame, Reel

_TICK = Fraction(1, 100)
# Browsers slow down a frame that lasts less than two ticks.
_FASTEST = 50
_MOST_SAMPLES = 24
_TILE = 64
_H264_NOISE = 4


class Gif(Encoder[NDArray[np.uint8]]):
    def __init__(self, path: Path, reel: Reel, longest_side: int, rate: float) -> None:
        super().__init__(path)
        self._reel = reel
        self._stride = math.ceil(reel.frame_rate / min(rate, _FASTEST) - 1e-3)
        width, height = self._size = reel.size_within(longest_side)
        cues = reel.cues[:: math.ceil(len(reel.cues) / _MOST_SAMPLES)]
        samples = (reel.still(cue.key_time, self._size) for cue in cues)
        self._palette = Palette(reel.theme, samples, _H264_NOISE if reel.segments else 0)
        self._indices = np.zeros((height, width), np.uint8)
        self._stale = np.zeros([-(-side // _TILE) for side in reel.size[::-1]], bool)

    def add_stream(self, container: av.container.OutputContainer) -> av.VideoStream:
        stream = container.add_stream("gif", rate=self._reel.frame_rate / self._stride)
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        (codec.width, codec.height), codec.pix_fmt = self._size, "pal8"
        codec.time_base = _TICK
        return stream

    def take(self, number: int, frame: Frame) -> NDArray[np.uint8] | None:
        pixels, damage = frame
        for left, top, right, bottom in damage:
            self._stale[top // _TILE : -(-bottom // _TILE), left // _TILE : -(-right // _TILE)] = 1
        remaining = self._reel.frame_count - number
        if number % self._stride or not (self._stale.any() or remaining <= self._stride):
            return None
        picture = Image.frombuffer("RGBX", self._reel.size, pixels, "raw", "RGBX", 0, 1)
        edges = np.argwhere(np.diff(self._stale, prepend=False, append=False)) * _TILE
        for top, left, _, right in edges.reshape(-1, 4).tolist():
            self._update(picture, (left, top, right, top + _TILE))
        self._stale[:] = False
        return self._indices.copy()

    def _update(self, picture: Image.Image, rect: tuple[int, int, int, int]) -> None:
        (width, height), (full_width, full_height) = self._size, picture.size
        left, right = rect[0] * width // full_width, -(-rect[2] * width // full_width)
        top, bottom = rect[1] * height // full_height, -(-rect[3] * height // full_height)
        right, bottom = min(right, width), min(bottom, height)
        across, down = left * full_width / width, top * full_height / height
        box = across, down, right * full_width / width, bottom * full_height / height
        # Plain averaging keeps flat colours exact, and has no ringing to be coded.
        part = picture.resize((right - left, bottom - top), Image.Resampling.BOX, box)
        colors = np.asarray(part).view(np.uint32)[..., 0] & np.uint32(0xFFFFFF)
        self._indices[top:bottom, left:right] = self._palette.indices(colors)

    def encode(self, number: int, work: NDArray[np.uint8]) -> Encoded:
        indexed: Any = work, self._palette.argb
        frame = av.VideoFrame.from_ndarray(indexed, format="pal8")
        after = min(number + self._stride, self._reel.frame_count)
        start, end = (round(n / self._reel.frame_rate / _TICK) for n in (number, after))
        frame.pts, frame.time_base = start, _TICK
        packets = self.stream.encode(frame)
        for packet in packets:
            packet.duration = max(2, end - start)
        return packets

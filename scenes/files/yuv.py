"""BT.709 4:2:0 video, from a picture kept up to date by converting only what changed."""

from collections.abc import Collection
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.frame import PictureType
from av.video.reformatter import Colorspace, VideoReformatter
from numpy.typing import NDArray

from markovreel.scenes.files.alpha import unmultiplied
from markovreel.scenes.files.encoding import KEYFRAME_SECONDS, Encoded, Encoder
from markovreel.scenes.files.reel import Frame

_BT709, _LIMITED_RANGE = 1, 1

Patches = list[tuple[int, int, av.VideoFrame]]


class YuvEncoder(Encoder[Patches]):
    def __init__(
        self,
        path: Path,
        codec: str,
        options: dict[str, str],
        size: tuple[int, int],
        rate: Fraction,
        *,
        cuts: Collection[int] = (),
        transparent: bool = False,
    ) -> None:
        super().__init__(path, transparent)
        self._codec, self._options, self._rate, self._cuts = codec, options, rate, set(cuts)
        self._format = "yuva420p" if transparent else "yuv420p"
        self._converter = VideoReformatter()
        # Encoders copy each frame as they take it, so one frame can be patched again and again.
        self._frame = av.VideoFrame(*size, self._format)
        self._planes = planes(self._frame)

    def add_stream(self, container: av.container.OutputContainer) -> av.VideoStream:
        stream = container.add_stream(self._codec, rate=self._rate, options=self._options)
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width, codec.height = self._frame.width, self._frame.height
        codec.pix_fmt, codec.thread_type = self._format, "FRAME"
        codec.gop_size = round(KEYFRAME_SECONDS * self._rate)
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = _LIMITED_RANGE
        return stream

    def take(self, number: int, frame: Frame) -> Patches:
        pixels, damage = frame
        return [
            (left, top, self._converted(pixels[top:bottom, left:right]))
            for left, top, right, bottom in damage
        ]

    def _converted(self, pixels: NDArray[np.uint8]) -> av.VideoFrame:
        straight = unmultiplied(pixels) if self.transparent else pixels
        # AREA averages each 2×2 block by itself, so patches join without seams.
        return self._converter.reformat(
            av.VideoFrame.from_numpy_buffer(straight, format="bgra"),
            format=self._format,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range="MPEG",
            interpolation="AREA",
            threads=1,
        )

    def encode(self, number: int, work: Patches) -> Encoded:
        for left, top, patch in work:
            for plane, part, shrink in zip(self._planes, planes(patch), (1, 2, 2, 1), strict=False):
                plane[top // shrink :, left // shrink :][: len(part), : part.shape[1]] = part
        self._frame.pts = number
        self._frame.pict_type = PictureType.I if number in self._cuts else PictureType.NONE
        return self.stream.encode(self._frame)


def planes(frame: av.VideoFrame) -> list[NDArray[np.uint8]]:
    return [
        np.ndarray(
            (plane.height, plane.width), np.uint8, memoryview(plane), 0, (plane.line_size, 1)
        )
        for plane in frame.planes
    ]

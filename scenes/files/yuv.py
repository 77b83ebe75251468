"""A BT.709 4:2:0 picture that is kept up to date by converting only what changed."""

from fractions import Fraction
from typing import TYPE_CHECKING

import av
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter
from numpy.typing import NDArray

from markovreel.scenes.files.alpha import unmultiplied
from markovreel.scenes.files.reel import Frame

if TYPE_CHECKING:
    from markovreel.scenes.frames.masks import Rect

KEYFRAME_SECONDS = 4
_BT709, _LIMITED_RANGE = 1, 1

Patches = list[tuple["Rect", av.VideoFrame]]


class YuvPicture:
    def __init__(self, size: tuple[int, int], alpha: bool = False) -> None:
        self._size, self._alpha = size, alpha
        self._format = "yuva420p" if alpha else "yuv420p"
        self._converter = VideoReformatter()
        # Encoders copy each frame as they take it, so one frame can be patched again and again.
        self._frame = av.VideoFrame(*size, self._format)
        self._planes = planes(self._frame)

    def add_stream(
        self,
        container: av.container.OutputContainer,
        codec_name: str,
        rate: Fraction,
        options: dict[str, str],
    ) -> av.VideoStream:
        stream = container.add_stream(codec_name, rate=rate, options=options)
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width, codec.height = self._size
        codec.pix_fmt, codec.thread_type = self._format, "FRAME"
        codec.gop_size = round(KEYFRAME_SECONDS * rate)
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = _LIMITED_RANGE
        return stream

    def patches(self, frame: Frame) -> Patches:
        pixels, damage = frame
        return [
            (rect, self._converted(pixels[rect[1] : rect[3], rect[0] : rect[2]])) for rect in damage
        ]

    def _converted(self, pixels: NDArray[np.uint8]) -> av.VideoFrame:
        part = av.VideoFrame.from_numpy_buffer(
            unmultiplied(pixels) if self._alpha else pixels, format="bgra"
        )
        # AREA averages each 2×2 block by itself, so patches join without seams.
        return self._converter.reformat(
            part,
            format=self._format,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range="MPEG",
            interpolation="AREA",
            threads=1,
        )

    def patched(self, number: int, patches: Patches, keyframe: bool) -> av.VideoFrame:
        for (left, top, right, bottom), patch in patches:
            for plane, part, shrink in zip(self._planes, planes(patch), (1, 2, 2, 1), strict=False):
                plane[top // shrink : bottom // shrink, left // shrink : right // shrink] = part
        kinds = av.video.frame.PictureType
        self._frame.pts, self._frame.pict_type = number, kinds.I if keyframe else kinds.NONE
        return self._frame


def planes(frame: av.VideoFrame) -> list[NDArray[np.uint8]]:
    return [
        np.ndarray(
            (plane.height, plane.width), np.uint8, memoryview(plane), 0, (plane.line_size, 1)
        )
        for plane in frame.planes
    ]

"""H.264 for browsers and slides: High profile, 4:2:0, BT.709, constant rate, fast start."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter

from markovreel.scenes.frames.masks import Rect
from markovreel.scenes.frames.painter import Pixels

_BT709, _LIMITED_RANGE = 1, 1
_KEYFRAME_SECONDS = 4
_FRAMES_AHEAD = 12
# A fixed quantiser needs no look-ahead, which is half of x264's work on frames that barely change.
_X264 = "qp=25:bframes=0:scenecut=0:weightp=0"

Patch = tuple[Rect, av.VideoFrame]


def write_mp4(
    path: Path, frames: Iterable[tuple[Pixels, list[Rect]]], size: tuple[int, int], rate: Fraction
) -> None:
    """Colour-converts only what changed, and encodes on another thread while drawing goes on."""
    converter = VideoReformatter()

    def converted(pixels: Pixels, rect: Rect) -> Patch:
        left, top, right, bottom = rect
        part = av.VideoFrame.from_numpy_buffer(pixels[top:bottom, left:right], format="bgra")
        # AREA averages each 2×2 block by itself, so patches join without seams.
        return rect, converter.reformat(
            part,
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range="MPEG",
            interpolation="AREA",
            threads=1,
        )

    with av.open(str(path), "w", "mp4", options={"movflags": "+faststart"}) as container:
        encoder = _Encoder(container, size, rate)
        with ThreadPoolExecutor(1) as thread:
            waiting: deque[Future[None]] = deque()
            for pixels, damage in frames:
                patches = [converted(pixels, rect) for rect in damage]
                waiting.append(thread.submit(encoder.encode, patches))
                if len(waiting) > _FRAMES_AHEAD:
                    waiting.popleft().result()
            for task in waiting:
                task.result()
        container.mux(encoder.stream.encode())


class _Encoder:
    def __init__(
        self, container: av.container.OutputContainer, size: tuple[int, int], rate: Fraction
    ) -> None:
        keyframes = round(_KEYFRAME_SECONDS * rate)
        options = {"preset": "veryfast", "x264-params": f"{_X264}:keyint={keyframes}"}
        self.container = container
        self.stream = container.add_stream("libx264", rate=rate, options=options)
        codec = self.stream.codec_context
        codec.width, codec.height = size
        codec.pix_fmt, codec.thread_type = "yuv420p", "FRAME"
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = _LIMITED_RANGE
        # x264 copies each frame as it takes it, so one frame can be patched again and again.
        self.frame = av.VideoFrame(*size, "yuv420p")
        self.planes = _planes(self.frame)
        self.count = 0

    def encode(self, patches: list[Patch]) -> None:
        for (left, top, right, bottom), patch in patches:
            for plane, part, shrink in zip(self.planes, _planes(patch), (1, 2, 2), strict=True):
                plane[top // shrink : bottom // shrink, left // shrink : right // shrink] = part
        self.frame.pts = self.count
        self.count += 1
        self.container.mux(self.stream.encode(self.frame))


def _planes(frame: av.VideoFrame) -> list[Pixels]:
    return [
        np.ndarray(
            (plane.height, plane.width), np.uint8, memoryview(plane), 0, (plane.line_size, 1)
        )
        for plane in frame.planes
    ]

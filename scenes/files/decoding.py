"""Frames from video that is already encoded."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from markovreel.scenes.files.reel import Frame
from markovreel.scenes.files.yuv import planes

_BAND = 64


def decoded_frames(segments: Iterable[Path]) -> Iterator[Frame]:
    """Only the bands of rows that differ from the frame before are converted, and reported."""
    converter = VideoReformatter()
    for segment in segments:
        with av.open(str(segment)) as container:
            stream = container.streams.video[0]
            width, height = stream.codec_context.width, stream.codec_context.height
            pixels = np.empty((height, width, 4), np.uint8)
            everything = 0, 0, width, height
            before: list[NDArray[np.uint8]] = []
            for frame in container.decode(stream):
                now = planes(frame)
                damage = list(_changes(before, now)) if before else [everything]
                for left, top, right, bottom in damage:
                    part = av.VideoFrame(right - left, bottom - top, "yuv420p")
                    for plane, whole, shrink in zip(planes(part), now, (1, 2, 2), strict=True):
                        corner = whole[top // shrink :, left // shrink :]
                        plane[:] = corner[: len(plane), : plane.shape[1]]
                    part.colorspace, part.color_range = frame.colorspace, frame.color_range
                    converted = converter.reformat(part, format="bgra", threads=1)
                    pixels[top:bottom, left:right] = converted.to_ndarray()
                before = now
                yield pixels, damage


def _changes(
    before: list[NDArray[np.uint8]], now: list[NDArray[np.uint8]]
) -> Iterator[tuple[int, int, int, int]]:
    height = len(now[0])
    for top in range(0, height, _BAND):
        full, half = slice(top, top + _BAND), slice(top // 2, (top + _BAND) // 2)
        luma, blue, red = (
            (old[rows] != new[rows]).any(axis=0)
            for old, new, rows in zip(before, now, (full, half, half), strict=True)
        )
        if len(columns := np.flatnonzero(luma[::2] | luma[1::2] | blue | red)):
            yield 2 * int(columns[0]), top, 2 * int(columns[-1]) + 2, min(top + _BAND, height)

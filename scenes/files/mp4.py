"""H.264 for browsers and slides: High profile, 4:2:0, BT.709, constant rate."""

import math
from collections.abc import Collection, Iterable
from fractions import Fraction
from pathlib import Path

from markovreel.scenes.files.encoding import encode_all
from markovreel.scenes.files.reel import Frame
from markovreel.scenes.files.yuv import YuvEncoder

# A fixed quantiser needs no look-ahead, which is half of x264's work on frames that barely change.
# Searching between pixels (subme) is a quarter of the rest, and gains little on flat drawings.
# Small moving dots need small blocks and a wide search.
_X264 = "trellis=1:subme=0:me=umh:partitions=all:bframes=0:scenecut=0:weightp=0"


def write_mp4(
    path: Path,
    frames: Iterable[Frame],
    size: tuple[int, int],
    rate: Fraction,
    cuts: Collection[int] = (),
) -> None:
    """The picture alone, as one of a reel's `segments`. Pass `Reel.cuts`, for the slides' sake."""
    encode_all(((frame, frame) for frame in frames), [h264(path, size, rate, cuts)])


def h264(path: Path, size: tuple[int, int], rate: Fraction, cuts: Collection[int]) -> YuvEncoder:
    # In a smaller picture the same text has thinner strokes, which need a finer quantiser.
    quantiser = min(max(round(27 + 5 * math.log2(min(size) / 1080)), 20), 27)
    options = {"preset": "veryfast", "forced-idr": "1", "x264-params": f"qp={quantiser}:{_X264}"}
    return YuvEncoder(path, "libx264", options, size, rate, cuts=cuts)

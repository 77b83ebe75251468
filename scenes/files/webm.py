"""VP9 in WebM, with or without alpha."""

from fractions import Fraction
from pathlib import Path

from markovreel.scenes.files.yuv import YuvEncoder

# The real-time mode is the only one near x264's speed. It skips blocks that have not changed, so
# a fixed quantiser is needed: a block that was once coded coarsely would stay so.
_VP9 = {
    "deadline": "realtime",
    "cpu-used": "8",
    "lag-in-frames": "0",
    "tune-content": "screen",
    "static-thresh": "100",
    "crf": "28",
    "qmin": "28",
    "qmax": "28",
    "b": "0",
}


def vp9(path: Path, size: tuple[int, int], rate: Fraction, transparent: bool) -> YuvEncoder:
    return YuvEncoder(path, "libvpx-vp9", _VP9, size, rate, transparent=transparent)

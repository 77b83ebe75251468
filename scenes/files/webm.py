"""VP9 in WebM, with or without alpha."""

from fractions import Fraction
from pathlib import Path

from markovreel.scenes.files.yuv import YuvEncoder

# The real-time mode is the only one near x264's speed. It skips blocks that have not changed, so
# the quantiser is capped: a block that was once coded coarsely would stay so.
_VP9 = {
    "deadline": "realtime",
    "cpu-used": "8",
    "row-mt": "1",
    "tile-columns": "1",
    "lag-in-frames": "0",
    "tune-content": "screen",
    "static-thresh": "100",
    "qmin": "0",
    "b": "0",
}
# Errors in alpha show as a haze round whatever moves.
_QUANTISER, _ALPHA_QUANTISER = "28", "18"


def vp9(path: Path, size: tuple[int, int], rate: Fraction, transparent: bool) -> YuvEncoder:
    level = _ALPHA_QUANTISER if transparent else _QUANTISER
    options = {**_VP9, "crf": level, "qmax": level}
    return YuvEncoder(path, "libvpx-vp9", options, size, rate, transparent=transparent)

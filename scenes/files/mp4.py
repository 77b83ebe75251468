"""H.264 for browsers and slides: High profile, 4:2:0, BT.709, constant rate."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from pathlib import Path

import av

from markovreel.scenes.files.encoding import Encoder, encode_all
from markovreel.scenes.files.reel import Frame
from markovreel.scenes.files.yuv import Patches, YuvPicture

# A fixed quantiser needs no look-ahead, which is half of x264's work on frames that barely change.
_X264 = "qp=25:bframes=0:scenecut=0:weightp=0"


def write_mp4(
    path: Path,
    frames: Iterable[Frame],
    size: tuple[int, int],
    rate: Fraction,
    cuts: Collection[int] = (),
) -> None:
    """The picture alone, as one of a reel's `segments`. Pass `Reel.cuts`, for the slides' sake."""
    encode_all(((frame, frame) for frame in frames), [H264(path, size, rate, cuts)])


class H264(Encoder[Patches]):
    def __init__(
        self, path: Path, size: tuple[int, int], rate: Fraction, cuts: Collection[int]
    ) -> None:
        super().__init__(path)
        self._picture, self._rate, self._cuts = YuvPicture(size), rate, set(cuts)

    def open(self) -> av.container.OutputContainer:
        container = av.open(str(self.path), "w", "mp4")
        options = {"preset": "veryfast", "forced-idr": "1", "x264-params": _X264}
        self._stream = self._picture.add_stream(container, "libx264", self._rate, options)
        return container

    def take(self, number: int, frame: Frame) -> Patches:
        return self._picture.patches(frame)

    def encode(self, number: int, work: Patches) -> None:
        frame = self._picture.patched(number, work, number in self._cuts)
        self.container.mux(self._stream.encode(frame))

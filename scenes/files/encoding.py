"""One pass over the frames feeds every encoder, each on a thread of its own."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Generic, TypeVar

import av

from markovreel.scenes.files.reel import Frame

Work = TypeVar("Work")
Encoded = list["av.Packet[av.VideoStream]"]

KEYFRAME_SECONDS = 4
_FRAMES_AHEAD = 12


class Encoder(ABC, Generic[Work]):
    """Writes a file with a picture and nothing else."""

    stream: av.VideoStream

    def __init__(self, path: Path, transparent: bool = False) -> None:
        """The suffix of `path` picks the container."""
        self.path, self.transparent = path, transparent

    @abstractmethod
    def add_stream(self, container: av.container.OutputContainer) -> av.VideoStream: ...

    @abstractmethod
    def take(self, number: int, frame: Frame) -> Work | None:
        """Copy what `encode` needs before the frame is painted over, or skip the frame."""

    @abstractmethod
    def encode(self, number: int, work: Work) -> Encoded: ...


def encode_all(frames: Iterable[tuple[Frame, Frame]], encoders: Sequence[Encoder[Any]]) -> None:
    """Each frame comes twice: for the opaque encoders, then for the transparent ones."""
    with ExitStack() as stack:
        files, threads = [], []
        for encoder in encoders:
            files.append(stack.enter_context(av.open(str(encoder.path), "w")))
            encoder.stream = encoder.add_stream(files[-1])
            threads.append(ThreadPoolExecutor(1))
            stack.callback(threads[-1].shutdown, cancel_futures=True)

        def write(index: int, number: int, work: object) -> None:
            files[index].mux(encoders[index].encode(number, work))

        waiting: deque[Future[None]] = deque()
        for number, versions in enumerate(frames):
            for index, encoder in enumerate(encoders):
                if (work := encoder.take(number, versions[encoder.transparent])) is not None:
                    waiting.append(threads[index].submit(write, index, number, work))
            while len(waiting) > _FRAMES_AHEAD:
                waiting.popleft().result()
        for task in waiting:
            task.result()
        for file, encoder in zip(files, encoders, strict=True):
            file.mux(encoder.stream.encode())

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

_FRAMES_AHEAD = 12


class Encoder(ABC, Generic[Work]):
    """Writes a file with a picture and nothing else."""

    container: av.container.OutputContainer
    transparent = False

    def __init__(self, path: Path) -> None:
        self.path = path

    @abstractmethod
    def open(self) -> av.container.OutputContainer: ...

    @abstractmethod
    def take(self, number: int, frame: Frame) -> Work | None:
        """Copy what `encode` needs before the frame is painted over, or skip the frame."""

    @abstractmethod
    def encode(self, number: int, work: Work) -> None: ...

    def finish(self) -> None:
        self.container.mux(self.container.streams.video[0].encode())


def encode_all(frames: Iterable[tuple[Frame, Frame]], encoders: Sequence[Encoder[Any]]) -> None:
    """Each frame comes twice: for the opaque encoders, then for the transparent ones."""
    with ExitStack() as stack:
        for encoder in encoders:
            encoder.container = stack.enter_context(encoder.open())
        threads = [ThreadPoolExecutor(1) for _ in encoders]
        for thread in threads:
            stack.callback(thread.shutdown, cancel_futures=True)
        waiting: deque[Future[None]] = deque()
        for number, versions in enumerate(frames):
            for encoder, thread in zip(encoders, threads, strict=True):
                if (work := encoder.take(number, versions[encoder.transparent])) is not None:
                    waiting.append(thread.submit(encoder.encode, number, work))
            while len(waiting) > _FRAMES_AHEAD:
                waiting.popleft().result()
        for task in waiting:
            task.result()
        for encoder in encoders:
            encoder.finish()

"""One reel on its way to files."""

from dataclasses import dataclass
from pathlib import Path

from markovreel.scenes.files.reel import Reel
from markovreel.scenes.options.common import OutputOptions


@dataclass(frozen=True)
class Job:
    """What a writer is given: `write_page(job, path)`, `write_kit(job, folder)` and the rest."""

    reel: Reel
    options: OutputOptions
    mp4: Path
    """The reel's finished MP4, in a scratch folder. It exists if any output holds video."""
    at: float | None = None

    @property
    def still_time(self) -> float:
        return self.reel.closing_time if self.at is None else self.at

"""Checking and writing the files that the user asked for. Checking imports no writer."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from markovreel.scenes.errors import RenderError
from markovreel.scenes.files.destination import Destination
from markovreel.scenes.files.job import Job
from markovreel.scenes.files.reel import Reel
from markovreel.scenes.options.common import OutputOptions


def check_outputs(
    options: OutputOptions,
    inputs: Collection[Path],
    default_name: str,
    suffixes: Collection[str] = (".mp4", ".png"),
) -> list[Destination]:
    """Where `options` say to write. `default_name` is a few words and a suffix."""
    words, dot, suffix = default_name.rpartition(".")
    named = [Destination.checked(name, suffixes, inputs) for name in options.output]
    return named or [Destination.default(words, dot + suffix)]


def write_outputs(
    reel: Reel,
    destinations: Sequence[Destination],
    options: OutputOptions,
    *,
    at: float | None = None,
    fill_folder: Callable[[Job, Path], None] | None = None,
) -> tuple[Path, ...]:
    """Stills are of time `at`, or of the closing frame.

    `fill_folder` writes into an empty folder what `-o folder/` gets instead of `kit.write_kit`'s.
    """
    from markovreel.scenes.files.mp4 import write_mp4

    try:
        with TemporaryDirectory(prefix="markovreel-") as scratch:
            made = {d.suffix: Path(scratch, "clip" + d.suffix) for d in destinations}
            if ".mp4" in made:
                write_mp4(made[".mp4"], reel.frames(), reel.size, reel.frame_rate)
            if ".png" in made:
                reel.still(reel.closing_time if at is None else at).save(made[".png"])
            return tuple(d.publish(made[d.suffix]) for d in destinations)
    except OSError as error:
        raise RenderError(f"Could not write {destinations[0].path}: {error.strerror}.") from error

"""Checking and writing the files that the user asked for. Only the writers needed are imported."""

import os
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from markovcore.errors import InputError
from markovreel.scenes.errors import RenderError
from markovreel.scenes.files.destination import Destination, expanded
from markovreel.scenes.files.folder import Folder
from markovreel.scenes.files.job import Job
from markovreel.scenes.files.reel import Reel
from markovreel.scenes.options.common import OutputOptions

Output = Destination | Folder
Writer = Callable[[Job, Path], None]

STILLS = (".png", ".svg")
_VIDEOS = (".mp4", ".webm", ".mov", ".gif")
_HOLDING_VIDEO = (".html", ".pptx", Folder.suffix)
_WITH_ALPHA = (".mov", ".webm", *STILLS)
_WRITERS = {
    ".html": "page.write_page",
    ".pptx": "slides.write_slides",
    ".pdf": "handout.write_handout",
    ".png": "stills.write_png",
    ".svg": "stills.write_svg",
    Folder.suffix: "kit.write_kit",
}
SUFFIXES = (*_VIDEOS, *_WRITERS)


def check_outputs(
    options: OutputOptions,
    inputs: Collection[Path],
    default_name: str,
    suffixes: Collection[str] = SUFFIXES,
) -> list[Output]:
    """Where `options` say to write. `default_name` is a few words and a suffix."""
    return named_outputs(options, inputs, suffixes) or [default_output(options, default_name)]


def named_outputs(
    options: OutputOptions,
    inputs: Collection[Path],
    suffixes: Collection[str] = SUFFIXES,
) -> list[Output]:
    outputs: dict[Path, Output] = {}
    for name in options.output:
        path = expanded(name)
        is_folder = name.endswith(("/", os.sep)) or (
            bool(name) and path.suffix.lower() not in suffixes and os.path.isdir(path)  # noqa: PTH112
        )
        if is_folder and Folder.suffix in suffixes:
            output: Output = Folder.checked(name, inputs)
        else:
            output = Destination.checked(name, suffixes, inputs)
        outputs.setdefault(path.resolve(), output)
    if outputs:
        _check_options(options, {output.suffix for output in outputs.values()})
    return list(outputs.values())


def default_output(options: OutputOptions, name: str) -> Output:
    words, dot, ending = name.rpartition(".")
    suffix = ".mov" if options.transparent and dot + ending not in _WITH_ALPHA else dot + ending
    _check_options(options, {suffix})
    return Destination.default(words, suffix)


def _check_options(options: OutputOptions, wanted: set[str]) -> None:
    if options.transparent and wanted.isdisjoint(_WITH_ALPHA):
        raise InputError("--transparent needs -o with a .mov, .webm, .png or .svg.")
    if options.pause and wanted.isdisjoint(_HOLDING_VIDEO):
        print("--pause affects only .html, .pptx and folder/.", file=sys.stderr)
    if options.base_url and Folder.suffix not in wanted:
        print("--base-url affects only the snippets of -o folder/.", file=sys.stderr)


def write_outputs(
    reel: Reel,
    destinations: Sequence[Output],
    options: OutputOptions,
    *,
    at: float | None = None,
    fill_folder: Writer | None = None,
) -> tuple[Path, ...]:
    """Stills are of time `at`, or of the closing frame. All is made before any is published.

    `fill_folder` writes into an empty folder what `-o folder/` gets instead of `kit.write_kit`'s.
    """
    wanted = {destination.suffix for destination in destinations}
    videos = wanted.intersection(_VIDEOS) | {
        ".mp4" for suffix in wanted if suffix in _HOLDING_VIDEO
    }
    with workshop(destinations) as scratch:
        job = Job(reel, options, scratch / "clip.mp4", at)
        if videos:
            from markovreel.scenes.files.videos import write_videos

            write_videos(reel, options, videos, scratch / "clip")
        made = []
        for number, destination in enumerate(destinations):
            if isinstance(destination, Folder):
                path = scratch / str(number) / (destination.path.resolve().name or "clip")
                path.mkdir(parents=True)
                (fill_folder or _writer(Folder.suffix))(job, path)
            elif not (path := scratch / f"clip{destination.suffix}").exists():
                _writer(destination.suffix)(job, path)
            made.append((destination, path))
        # A folder may yet refuse, and a file that was named inside one must not be replaced by it.
        made.sort(key=lambda pair: not isinstance(pair[0], Folder))
        published = {destination: destination.publish(path) for destination, path in made}
    return tuple(published[destination] for destination in destinations)


def _writer(suffix: str) -> Writer:
    module, name = _WRITERS[suffix].split(".")
    return getattr(import_module(f"markovreel.scenes.files.{module}"), name)  # type: ignore[no-any-return]


@contextmanager
def workshop(destinations: Sequence[Output]) -> Iterator[Path]:
    """A scratch folder. A full disk or a failed encoder becomes a `RenderError`."""
    import av

    try:
        with TemporaryDirectory(prefix="markovreel-") as scratch:
            yield Path(scratch)
    except (OSError, av.FFmpegError) as error:
        names = ", ".join(str(destination.path) for destination in destinations)
        raise RenderError(f"Could not write {names}: {error.strerror or error}.") from error

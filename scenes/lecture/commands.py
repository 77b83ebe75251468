"""What the `lecture` and `cache` commands do."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from markovcore.errors import InputError
from markovreel.scenes.cache import MEGABYTE, Cache
from markovreel.scenes.lecture.options import CacheCommand, LectureCommand

if TYPE_CHECKING:
    from markovreel.scenes.lecture.build import LectureFiles

_MODES = ("init", "outline", "watch")


def run_lecture(given: dict[str, Any]) -> None:
    command = LectureCommand.parse(given)
    options = {key: value for key, value in given.items() if key not in ("file", *_MODES)}
    if len(modes := [mode for mode in _MODES if getattr(command, mode)]) > 1:
        raise InputError(f"Give either --{modes[0]} or --{modes[1]}, not both.")
    file = Path(command.file or "lecture.toml")
    if command.init:
        _start(file)
    elif not command.file:
        raise InputError("Name a lecture file, or write a starter with: markovreel lecture --init")
    elif command.outline:
        _outline(file, options)
    elif command.watch:
        from markovreel.scenes.lecture.watch import watch

        watch(file, options, _report)
    else:
        from markovreel.scenes.lecture.build import render_lecture

        _report(render_lecture(file, **options))


def run_cache(given: dict[str, Any]) -> None:
    cache = Cache.of_user()
    if CacheCommand.parse(given).clear:
        cache.clear()
    sizes = cache.sizes()
    used, limit = sum(sizes) / MEGABYTE, cache.limit // MEGABYTE
    print(
        f"Entries: {len(sizes):,}, using {used:,.1f} MB of {limit:,} MB, in", cache.folder, sep="\n"
    )


def _report(files: "LectureFiles") -> None:
    print(files.chapter_list, *files.paths, sep="\n", flush=True)


def _start(file: Path) -> None:
    try:
        with file.open("xb") as starter:
            starter.write(Path(__file__).with_name("starter.toml").read_bytes())
    except FileExistsError:
        raise InputError(f"{file} is already there. Name a new file.") from None
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from None
    print(f"Edit it, then run: markovreel lecture {file}", file=sys.stderr)
    print(file)


def _outline(file: Path, options: dict[str, Any]) -> None:
    from markovreel.scenes.lecture.build import chosen_clips
    from markovreel.scenes.lecture.document import read_lecture
    from markovreel.scenes.lecture.overview import outline
    from markovreel.scenes.lecture.studio import checked_takes

    lecture = read_lecture(file, options)
    with TemporaryDirectory(prefix="markovreel-") as scratch:
        takes = checked_takes(chosen_clips(lecture), Cache.of_user(), Path(scratch))
        # It is TOML, which is UTF-8 whatever the locale.
        sys.stdout.buffer.writelines(f"{line}\n".encode() for line in outline(lecture, takes))

"""Rebuilding a lecture whenever it, or a file that it uses, is saved."""

import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from markovcore.errors import InputError
from markovreel.scenes.errors import RenderError
from markovreel.scenes.lecture.build import LectureFiles, render_lecture
from markovreel.scenes.lecture.document import read_lecture
from markovreel.scenes.lecture.identity import input_files
from markovreel.scenes.narration.track import recordings_in

# Looking at a few files works on network drives too, and sees a save made during a build.
_SECONDS_BETWEEN_LOOKS = 0.25

Stamps = dict[Path, object]


def watch(file: Path, options: dict[str, Any], report: Callable[[LectureFiles], None]) -> None:
    watched, chosen_for_us = {file}, None
    if not file.is_file():
        read_lecture(file, options)
    with suppress(KeyboardInterrupt):
        while True:
            stamps = _stamps(watched)
            try:
                lecture = read_lecture(file, options)
                watched.update(path for plan in lecture.clips for path in input_files(plan))
                stamps = _stamps(watched) | stamps
                # Without a name, each build would write a new, numbered file.
                output = lecture.options.output or chosen_for_us
                files = render_lecture(file, **options | {"output": output})
                chosen_for_us = chosen_for_us if lecture.options.output else files.paths
                options = options | {"preview": False}
                watched.update(files.inputs)
                stamps = _stamps(watched) | stamps
                report(files)
            except (InputError, RenderError) as error:
                print(f"Error: {error}", file=sys.stderr)
            print(f"Watching {file}. Press Ctrl+C to stop.", file=sys.stderr, flush=True)
            _await_change(stamps)


def _await_change(stamps: Stamps) -> None:
    """Until the files have changed and then stood still, since editors save in several steps."""
    last = stamps
    while (now := _stamps(stamps)) == stamps or now != last:
        last = now
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _stamps(paths: Iterable[Path]) -> Stamps:
    return {path: _stamp(path) for path in paths}


def _stamp(path: Path) -> object:
    try:
        files = recordings_in(path) if path.is_dir() else [path]
        return [(file, file.stat().st_mtime_ns, file.stat().st_size) for file in files]
    except OSError:
        return None

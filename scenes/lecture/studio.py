"""Getting a lecture's clips ready: checking them all, then rendering those that are not cached."""

import math
import signal
import sys
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, wait
from pathlib import Path
from typing import Any

from tqdm import tqdm

from markovcore.errors import InputError
from markovreel.scenes.cache import Cache
from markovreel.scenes.errors import RenderError
from markovreel.scenes.lecture.identity import input_files
from markovreel.scenes.lecture.plan import Plan
from markovreel.scenes.lecture.take import Take

MAX_HOURS = 2
_USUAL_JOBS = 6
_IDLE_SECONDS = 10
_FRAMES_PER_MARK = 20
_FONT_FILES = {".otf", ".ttf", ".ttc", ".otc"}


def checked_takes(plans: Sequence[Plan], cache: Cache, scratch: Path) -> list[Take]:
    """Quick faults are all found before the slow work of speaking begins."""
    takes = [Take(plan, scratch / f"clip-{plan.number}") for plan in plans]
    fresh = [take for take in takes if not take.fetch(cache)]
    for take in fresh:
        take.check()
    for take in tqdm(fresh, "Preparing", leave=False, unit="clip", disable=None if fresh else True):
        take.rehearse()
    if (
        sum(take.record.frame_count for take in takes) / plans[0].options.frame_rate
        > 3600 * MAX_HOURS
    ):
        raise InputError(f"A lecture lasts at most {MAX_HOURS} hours. Split it.")
    for take in takes:
        for note in take.record.notes:
            print(f"Clip {take.plan.number}: {note}", file=sys.stderr)
    return takes


def render_takes(takes: Sequence[Take], cache: Cache, jobs: int | None) -> None:
    """Each clip is cached as it is finished, so an interrupted build loses little."""
    if not takes:
        return
    from loky import cpu_count

    workers = min(len(takes), jobs or min(cpu_count(), _USUAL_JOBS))
    # A process keeps the fonts that it has read, and a font file may have changed since.
    own_font = any(f.suffix.lower() in _FONT_FILES for t in takes for f in input_files(t.plan))
    total = sum(take.record.frame_count for take in takes)
    with tqdm(None, "Rendering", total, leave=False, unit="frame", disable=None) as progress:
        if workers > 1 or own_font:
            _in_parallel(takes, cache, workers, progress, total)
            return
        for take in takes:
            take.render(cache, lambda _: progress.update(progress.n < total))


def _in_parallel(
    takes: Sequence[Take], cache: Cache, workers: int, progress: Any, total: int
) -> None:
    # Unlike the standard pool, loky's does not run the caller's script again in each process.
    from loky import BrokenProcessPool, ProcessPoolExecutor

    # Ctrl+C is this process's to act on. If it is killed, idle workers leave by themselves.
    deaf = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    pool = ProcessPoolExecutor(workers, timeout=_IDLE_SECONDS, **deaf)
    try:
        longest_first = sorted(takes, key=lambda take: -(take.record.frame_count or math.inf))
        pending = {pool.submit(_render, t.plan, t.folder, cache) for t in longest_first}
        while pending:
            done, pending = wait(pending, 0.2, FIRST_EXCEPTION)
            for task in done:
                task.result()
            drawn = _FRAMES_PER_MARK * sum(_marks_made(take.folder) for take in takes)
            progress.update(min(drawn, total) - progress.n)
    except BrokenProcessPool as error:
        raise RenderError(
            "A clip's process died, perhaps for lack of memory. Try --jobs 1."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)
    for take in takes:
        take.adopt()


def _render(plan: Plan, folder: Path, cache: Cache) -> None:
    """In a worker, which reports its progress by the length of a file."""
    with folder.with_suffix(".marks").open("wb", buffering=0) as marks:
        Take(plan, folder).render(
            cache, lambda frame: frame % _FRAMES_PER_MARK or marks.write(b".")
        )


def _marks_made(folder: Path) -> int:
    marks = folder.with_suffix(".marks")
    return marks.stat().st_size if marks.exists() else 0

"""A reel's words and numbers as plain files: subtitles, a transcript and CSV."""

import csv
import html
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from markovreel.scenes.files.reel import Reel
from markovreel.scenes.stories.story import Table

_WORD_JOINER = "\u2060"
_SRT_MARKUP = re.compile(r"<(?=\S)|[{\\]|--(?=>)|&(?=#?\w+;)")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?")


def clock(seconds: float) -> str:
    """As a player shows it: 0:07, 12:30 or 1:02:03."""
    minutes, second = divmod(int(seconds + 1e-6), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def webvtt(reel: Reel) -> str:
    return "\n".join(["WEBVTT\n", *_subtitles(reel, ".", lambda text: html.escape(text, False))])


def srt(reel: Reel) -> str:
    # SRT has no escapes, but an invisible character keeps players from seeing tags and arrows.
    return "\n".join(_subtitles(reel, ",", lambda t: _SRT_MARKUP.sub(rf"\g<0>{_WORD_JOINER}", t)))


def _subtitles(reel: Reel, point: str, escaped: Callable[[str], str]) -> Iterator[str]:
    def stamp(time: float) -> str:
        seconds, milliseconds = divmod(round(1000 * time), 1000)
        hours, minutes = divmod(seconds // 60, 60)
        return f"{hours:02}:{minutes:02}:{seconds % 60:02}{point}{milliseconds:03}"

    for number, cue in enumerate((cue for cue in reel.cues if cue.caption), 1):
        yield f"{number}\n{stamp(cue.start)} --> {stamp(cue.end)}\n{escaped(cue.caption)}\n"


def transcript(reel: Reel) -> str:
    """What is said and what is shown, for a student who cannot see or hear the video."""
    sound = "The captions are spoken." if reel.audio else "The video has no sound."
    lines = [reel.title, f"Length {clock(reel.duration)}. {sound}"]
    for chapter in reel.chapters:
        lines += ["", chapter.title]
        for cue in chapter.cues:
            if cue.caption:
                lines.append(f"[{clock(cue.start)}] {cue.caption}")
            if cue.shows:
                lines.append(f"    On screen: {cue.shows}")
    return "\n".join(lines) + "\n"


def write_table(table: Table, path: Path) -> None:
    # Excel needs the byte-order mark to read UTF-8.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_inert, table.header))
        writer.writerows(map(_inert, row) for row in table.rows)


def _inert(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a name such as =1+1."""
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if risky else cell

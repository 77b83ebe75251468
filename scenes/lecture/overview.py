"""A lecture at a glance: its outline as text, and its storyboard as one image."""

import json
import re
from collections.abc import Iterator

import cairo
from PIL import Image

from markovreel.scenes.files.reel import one_line
from markovreel.scenes.files.texts import clock
from markovreel.scenes.lecture.document import Lecture
from markovreel.scenes.lecture.joined import JoinedReel
from markovreel.scenes.lecture.pixels import context_on, fill, pixels_of
from markovreel.scenes.lecture.take import Take
from markovreel.scenes.style.typeset import typeset

_TILE_SIDE, _STRIP, _GAP = 640, 84, 10
_TEXT_SIZE = 16
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


def outline(lecture: Lecture, takes: list[Take]) -> Iterator[str]:
    """Lines that can be pasted under a [[clip]] and reworded."""
    yield f"# {one_line(lecture.title)}"
    for take in takes:
        plan, record = take.plan, take.record
        length = clock(record.cues[-1].end) if record.cues else "not yet rendered"
        yield f"\n# Clip {plan.number}, {plan.entry.name}: {one_line(record.title)} ({length})"
        for key, cue in zip(record.holds, record.cues, strict=True):
            name = key if _BARE_KEY.fullmatch(key) else _quoted(key)
            yield f"captions.{name} = {_quoted(cue.caption)}"
            if cue.shows:
                yield f"# descriptions.{name} = {_quoted(cue.shows)}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def storyboard(reel: JoinedReel) -> Image.Image:
    theme, (width, height) = reel.theme, reel.size_within(_TILE_SIDE)
    names = [f"clip {t.plan.number} · {key}" for t in reel.takes for key in t.record.holds]
    columns = min(len(names), max(3, round(0.85 * len(names) ** 0.5)))
    across, down = width + _GAP, height + _STRIP + _GAP
    size = columns * across + _GAP, -(-len(names) // columns) * down + _GAP
    sheet = Image.new("RGB", size, theme.line)
    for index, (name, cue) in enumerate(zip(names, reel.cues, strict=True)):
        text = f"{clock(cue.start)} · {name} · {cue.caption}"
        block = typeset(text, _TEXT_SIZE, family=theme.font, width=width - 2 * _GAP, max_lines=4)
        strip = pixels_of(Image.new("RGB", (width, _STRIP), theme.surface))
        context = context_on(strip)
        context.set_matrix(cairo.Matrix(1, 0, 0, -1, width / 2, _STRIP / 2))
        fill(context, theme.muted, block.curves())
        left, top = _GAP + index % columns * across, _GAP + index // columns * down
        sheet.paste(reel.still(cue.key_time, (width, height)), (left, top))
        sheet.paste(Image.fromarray(strip[..., 2::-1]), (left, top + height))
    return sheet

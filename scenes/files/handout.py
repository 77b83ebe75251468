"""A PDF with each beat's key frame on a page of its own, as vectors."""

import textwrap
from io import BytesIO
from pathlib import Path

import cairo

from markovreel.scenes.files.job import Job
from markovreel.scenes.files.reel import Cue, Reel
from markovreel.scenes.frames.paths import trace
from markovreel.scenes.layout.box import Box
from markovreel.scenes.style.colors import rgb
from markovreel.scenes.style.typeset import Block, typeset

_POINTS_PER_DESIGN_PIXEL = 0.5
_CAPTION_SIZE, _CAPTION_MARGIN = 38, 64
_HIDDEN_SIZE = 16
# Cairo leaves out text that is wholly transparent, or covered.
_ALL_BUT_CLEAR = 0.004


def write_handout(job: Job, path: Path) -> None:
    reel, data = job.reel, BytesIO()
    frame = Box.frame(*reel.size)
    added = {} if reel.captioned else {c: _typeset(reel, c, frame) for c in reel.cues if c.caption}
    strip = max((block.height + _CAPTION_MARGIN for block in added.values()), default=0)
    width, height = frame.width, frame.height + strip
    scale = _POINTS_PER_DESIGN_PIXEL
    with cairo.PDFSurface(data, width * scale, height * scale) as surface:
        surface.set_metadata(cairo.PDFMetadata.TITLE, reel.title)
        surface.set_metadata(cairo.PDFMetadata.CREATOR, "markovreel")
        for page, cue in enumerate(reel.cues, 1):
            context: cairo.Context[cairo.Surface] = cairo.Context(surface)
            context.scale(scale, scale)
            context.set_source_rgb(*rgb(reel.theme.background))
            context.paint()
            context.save()
            context.scale(width / reel.size[0], width / reel.size[0])
            reel.draw(context, cue.key_time)
            context.restore()
            context.set_source_rgba(*rgb(reel.theme.background), _ALL_BUT_CLEAR)
            _hidden_text(context, [reel.title, cue.description], width)
            if cue in added:
                middle = frame.height + (strip - _CAPTION_MARGIN / 2) / 2
                context.transform(cairo.Matrix(1, 0, 0, -1, width / 2, middle))
                context.set_source_rgb(*rgb(reel.theme.text))
                trace(context, added[cue].curves())
                context.fill()
            if cue.section:
                link, flags = f"page={page} pos=[0 0]", cairo.PDFOutlineFlags.OPEN
                surface.add_outline(cairo.PDF_OUTLINE_ROOT, cue.section, link, flags)
            surface.show_page()
    path.write_bytes(data.getvalue())


def _typeset(reel: Reel, cue: Cue, frame: Box) -> Block:
    room = frame.width - 2 * _CAPTION_MARGIN
    return typeset(cue.caption, _CAPTION_SIZE, family=reel.theme.font, width=room, max_lines=8)


def _hidden_text(
    context: "cairo.Context[cairo.Surface]", paragraphs: list[str], width: float
) -> None:
    """The frame's text is outlines. Real text, unseen, can be searched, and read aloud."""
    context.select_font_face("sans-serif")
    context.set_font_size(_HIDDEN_SIZE)
    columns = int(width / _HIDDEN_SIZE) - 4
    lines = [line for text in paragraphs for line in textwrap.wrap(text, columns)]
    for row, line in enumerate(lines, 2):
        context.move_to(2 * _HIDDEN_SIZE, 1.3 * _HIDDEN_SIZE * row)
        context.show_text(line)
    context.new_path()

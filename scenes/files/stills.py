"""One frame, as PNG or SVG."""

from html import escape
from io import BytesIO
from pathlib import Path

import cairo

from markovreel.scenes.files.job import Job


def write_png(job: Job, path: Path) -> None:
    job.reel.still(job.still_time, None, job.options.transparent).save(path, compress_level=3)


def write_svg(job: Job, path: Path) -> None:
    reel, data = job.reel, BytesIO()
    with cairo.SVGSurface(data, *reel.size) as surface:
        surface.set_document_unit(cairo.SVGUnit.PX)
        reel.draw(cairo.Context(surface), job.still_time, job.options.transparent)
    # The text is drawn as outlines, so screen readers need it in words.
    description = reel.cue_at(job.still_time).description
    words = f"<title>{escape(reel.title)}</title>\n<desc>{escape(description)}</desc>"
    prolog, _, root = data.getvalue().decode().partition("<svg ")
    attributes, _, content = root.partition(">")
    path.write_text(f'{prolog}<svg role="img" {attributes}>\n{words}{content}', "utf-8")

"""A PowerPoint deck: each section's video on a slide, with its words in the notes."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.util import Emu, Inches, Pt

from markovreel.scenes.files.job import Job
from markovreel.scenes.files.mux import write_video
from markovreel.scenes.files.reel import Cue, Reel
from markovreel.scenes.style.colors import Color

_SHORT_SIDE = Inches(7.5)
_TITLE_ONLY = 5
_HEADING = 0.14
"""The share of a slide's height that its title takes."""
_LONGEST_PROPERTY = 255


def write_slides(job: Job, path: Path) -> None:
    reel, deck = job.reel, _Deck(job.reel)
    stops = reel.stops if job.options.pause else {}
    for title, cues in _runs(reel, stops):
        if cues[0] in stops:
            deck.add_question(stops[cues[0]])
        first = min(reel.frame_from(cues[0].start), reel.frame_count - 1)
        frames = range(first, max(first + 1, reel.frame_from(cues[-1].end)))
        excerpt = job.mp4.with_name("section.mp4")
        write_video(reel, [job.mp4], excerpt, frames)
        deck.add_video(title, cues, excerpt)
    deck.file.save(str(path))


def _runs(reel: Reel, stops: dict[Cue, float]) -> Iterator[tuple[str, Sequence[Cue]]]:
    """The chapters, split where they stop for a question."""
    for chapter in reel.chapters:
        firsts = [index for index, cue in enumerate(chapter.cues) if cue in stops or not index]
        for first, after in pairwise([*firsts, len(chapter.cues)]):
            yield chapter.title, chapter.cues[first:after]


class _Deck:
    def __init__(self, reel: Reel) -> None:
        self.reel = reel
        self.file: Any = Presentation()
        self.width, self.height = (round(_SHORT_SIDE * n / min(reel.size)) for n in reel.size)
        self.file.slide_width, self.file.slide_height = Emu(self.width), Emu(self.height)
        about = self.file.core_properties
        about.title = reel.title[:_LONGEST_PROPERTY]
        about.author = about.last_modified_by = about.comments = ""

    def add_video(self, title: str, cues: Sequence[Cue], video: Path) -> None:
        """The video covers the title, which is there for the outline and for screen readers."""
        slide = self._slide(title, "\n".join(cue.description for cue in cues if cue.description))
        poster = self._picture(cues[0].key_time)
        box = 0, 0, self.width, self.height
        movie = slide.shapes.add_movie(str(video), *box, poster, "video/mp4")
        _describe(movie, title, " ".join([f"Video: {title}.", *(cue.caption for cue in cues)]))
        # Play as the slide appears, so that a clicker is enough.
        slide.element.xpath(".//p:video//p:cond")[0].set("delay", "0")

    def add_question(self, time: float) -> None:
        so_far = self.reel.cue_at(time).description
        slide = self._slide("What happens next?", f"Ask the class to predict. So far: {so_far}")
        width, height = (round(side * (1 - _HEADING)) for side in (self.width, self.height))
        box = (self.width - width) // 2, self.height - height, width, height
        _describe(slide.shapes.add_picture(self._picture(time), *box), "So far", so_far)

    def _slide(self, title: str, notes: str) -> Any:
        theme = self.reel.theme
        slide = self.file.slides.add_slide(self.file.slide_layouts[_TITLE_ONLY])
        slide.background.fill.solid()
        slide.background.fill.fore_color.rgb = _color(theme.background)
        heading = slide.shapes.title
        heading.left = heading.top = 0
        heading.width, heading.height = self.width, round(_HEADING * self.height)
        run = heading.text_frame.paragraphs[0].add_run()
        run.text, run.font.bold, run.font.size = title, True, Pt(40)
        run.font.color.rgb = _color(theme.accent)
        slide.notes_slide.notes_text_frame.text = notes
        return slide

    def _picture(self, time: float) -> BytesIO:
        data = BytesIO()
        self.reel.still(time).save(data, "PNG", compress_level=3)
        return data


def _color(color: Color) -> RGBColor:
    return RGBColor(*bytes.fromhex(color[1:]))  # type: ignore[no-untyped-call]


def _describe(shape: Any, name: str, alt_text: str) -> None:
    shape.name = name
    shape.element.xpath(".//p:cNvPr")[0].set("descr", alt_text)

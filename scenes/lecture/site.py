"""A lecture as a static course site: an index, the whole lecture, and a kit for each clip."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self
from urllib.parse import quote

from markovreel.scenes.files.destination import slug
from markovreel.scenes.files.folder import KitNames
from markovreel.scenes.files.job import Job
from markovreel.scenes.files.kit import write_kit
from markovreel.scenes.files.markup import TEMPLATES
from markovreel.scenes.files.mux import write_video
from markovreel.scenes.files.page import page_colors
from markovreel.scenes.lecture.chapters import chapter_list
from markovreel.scenes.lecture.joined import JoinedReel
from markovreel.scenes.lecture.take import Take

_INDEX, _WHOLE = "index.html", "lecture.html"


@dataclass(frozen=True)
class _Page:
    reel: JoinedReel
    folder: str

    @classmethod
    def of(cls, take: Take) -> Self:
        title = take.plan.chapter if isinstance(take.plan.chapter, str) else take.record.title
        return cls(JoinedReel(title, [take]), slug(f"{take.plan.number:02} {title}").lower())

    @property
    def address(self) -> str:
        return quote(f"{self.folder}/{_INDEX}")

    @property
    def poster(self) -> str:
        return quote(f"{self.folder}/{KitNames.of(Path(self.folder)).poster}")


def is_site(folder: Path) -> bool:
    return (folder / _WHOLE).is_file()


def write_site(job: Job, folder: Path) -> None:
    lecture = job.reel
    assert isinstance(lecture, JoinedReel)
    if len(lecture.takes) == 1:
        write_kit(job, folder)
        return
    write_kit(job, folder, [("All clips", _INDEX)])
    (folder / _INDEX).rename(folder / _WHOLE)
    (folder / "chapters.txt").write_text(chapter_list(lecture.chapters), "utf-8")
    pages = [_Page.of(take) for take in lecture.takes]
    for index, page in enumerate(pages):
        links = [(lecture.title, f"../{_INDEX}")]
        for word, other in (("Previous", index - 1), ("Next", index + 1)):
            if 0 <= other < len(pages):
                links.append((f"{word}: {pages[other].reel.title}", f"../{pages[other].address}"))
        write_video(page.reel, page.reel.segments, video := job.mp4.with_name("page.mp4"))
        hosted = job.options.hosted_at
        options = replace(job.options, base_url=hosted and hosted + quote(page.folder))
        write_kit(Job(page.reel, options, video), folder / page.folder, links)
    TEMPLATES.from_string(Path(__file__).with_name("site.html").read_text("utf-8")).stream(
        title=lecture.title,
        language=job.options.language,
        duration=lecture.duration,
        colors=page_colors(lecture.theme),
        whole=_WHOLE,
        names=KitNames.of(folder),
        pages=pages,
    ).dump(str(folder / _INDEX), "utf-8")

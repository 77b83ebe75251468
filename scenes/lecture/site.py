"""A lecture as a static course site: the whole of it at the top, and a kit for each clip."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from markovreel.scenes.files.destination import slug
from markovreel.scenes.files.job import Job
from markovreel.scenes.files.kit import write_kit
from markovreel.scenes.files.mux import write_video
from markovreel.scenes.lecture.chapters import chapter_list
from markovreel.scenes.lecture.joined import JoinedReel

_PAGE = "index.html"


def write_site(job: Job, folder: Path) -> None:
    lecture = job.reel
    assert isinstance(lecture, JoinedReel)
    takes = lecture.takes if len(lecture.takes) > 1 else []
    titles = [t.plan.chapter if isinstance(t.plan.chapter, str) else t.record.title for t in takes]
    names = [slug(f"{number:02} {title}").lower() for number, title in enumerate(titles, 1)]
    pages = [f"{quote(name)}/{_PAGE}" for name in names]
    contents = [
        (f"{n}. {title}", page)
        for n, (title, page) in enumerate(zip(titles, pages, strict=True), 1)
    ]
    write_kit(job, folder, contents)
    (folder / "chapters.txt").write_text(chapter_list(lecture.chapters), "utf-8")
    for index, take in enumerate(takes):
        reel = JoinedReel(titles[index], [take])
        write_video(reel, reel.segments, video := job.mp4.with_name("page.mp4"))
        links = [(lecture.title, f"../{_PAGE}")]
        for word, other in (("Previous", index - 1), ("Next", index + 1)):
            if 0 <= other < len(takes):
                links.append((f"{word}: {titles[other]}", f"../{pages[other]}"))
        hosted = job.options.hosted_at
        options = replace(job.options, base_url=hosted and hosted + quote(names[index]))
        write_kit(Job(reel, options, video), folder / names[index], links)

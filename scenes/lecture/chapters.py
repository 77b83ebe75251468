"""Where a lecture's chapters begin, and the list of them for a video site."""

from collections.abc import Sequence

from markovreel.scenes.files.reel import Chapter
from markovreel.scenes.files.texts import clock
from markovreel.scenes.lecture.take import Take

_SHORTEST_LISTED = 10


def chapter_names(takes: Sequence[Take]) -> list[str]:
    """For each clip, the chapter that it begins, or "" if it carries one on."""
    names, announced = [], False
    for take in takes:
        plan = take.plan
        section = plan.kind == "card" and plan.entry.name == "section"
        begins = (section or not announced) if plan.chapter is None else plan.chapter
        names.append(begins if isinstance(begins, str) else take.record.title * begins)
        announced = section and bool(begins)
    return names


def chapter_list(chapters: Sequence[Chapter]) -> str:
    """YouTube ignores a list with a chapter under 10 s, so a short one joins the next."""
    lines, start = [], 0.0
    for chapter in chapters:
        if int(chapter.end) - int(start) >= _SHORTEST_LISTED:
            lines.append(f"{clock(start)} {chapter.title}\n")
            start = chapter.end
    return "".join(lines) or f"{clock(0)} {chapters[0].title}\n"

"""A web page with the video, its chapters and its transcript. It needs no network."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

from markovreel.scenes.files.job import Job
from markovreel.scenes.files.markup import TEMPLATES, data_url
from markovreel.scenes.files.reel import Reel
from markovreel.scenes.files.texts import webvtt
from markovreel.scenes.style.colors import legible, luminance
from markovreel.scenes.style.theme import Theme

Link = tuple[str, str]
"""A label and its address."""


def write_page(
    job: Job,
    path: Path,
    *,
    video: str | None = None,
    poster: str | None = None,
    navigation: Sequence[Link] = (),
    downloads: Sequence[Link] = (),
) -> None:
    """The page holds the video and the poster, unless their addresses are given."""
    reel = job.reel
    TEMPLATES.get_template("page.html").stream(
        reel=reel,
        language=job.options.language,
        colors=page_colors(reel.theme),
        video=[video] if video else data_url("video/mp4", job.mp4),
        poster=[poster] if poster else embedded_poster(reel),
        # A browser refuses a subtitle file beside a page that was opened from disk.
        captions=data_url("text/vtt", webvtt(reel).encode()),
        navigation=navigation,
        downloads=downloads,
        marks=_marks(reel, job.options.pause),
    ).dump(str(path), "utf-8")


def page_colors(theme: Theme) -> dict[str, str]:
    """The variables of `page.css`. Text in any of them can be read on `surface`."""
    inks = {"text": theme.text, "muted": theme.muted, "accent": theme.accent, "line": theme.line}
    grounds = {"background": theme.background, "surface": theme.surface}
    grounds["scheme"] = "dark" if luminance(theme.background) < luminance(theme.text) else "light"
    return grounds | {name: legible(ink, theme.surface) for name, ink in inks.items()}


def embedded_poster(reel: Reel) -> Iterable[str]:
    data = BytesIO()
    reel.still(reel.poster_time, reel.size_within(1280)).save(data, "PNG", compress_level=3)
    return data_url("image/png", data.getvalue())


def _marks(reel: Reel, pause: bool) -> dict[str, Any]:
    """Where the player can go, in frames."""
    rate, last = float(reel.frame_rate), reel.frame_count - 1

    def nearest(time: float) -> int:
        return min(round(time * rate), last)

    beats = []
    for cue in reel.cues:
        first = min(reel.frame_from(cue.start), last)
        key = max(first, min(nearest(cue.key_time), reel.frame_from(cue.end) - 1))
        beats.append({"first": first, "key": key, "caption": cue.caption})
    return {
        "rate": rate,
        "beats": beats,
        "steps": [{"key": nearest(step.time), "number": step.number} for step in reel.steps],
        "stops": [int(time * rate) for time in reel.stops.values()] if pause else [],
        "captioned": reel.captioned,
    }

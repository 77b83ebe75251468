"""Clips and chains as Jupyter shows them."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from markovcore.chain import Chain
from markovcore.errors import InputError
from markovreel.scenes.files.folder import KitNames
from markovreel.scenes.files.markup import TEMPLATES, data_url
from markovreel.scenes.files.page import embedded_poster
from markovreel.scenes.files.reel import Reel
from markovreel.scenes.files.texts import webvtt

_KINDS = {
    ".mp4": "video/mp4",
    ".webm": "video/webm",
    ".html": "text/html",
    ".gif": "image/gif",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
"""What a browser can show, the best first."""


def inline(paths: Sequence[Path], reel: Reel, language: str) -> str | None:
    """HTML that holds the best of these files, so that a saved notebook still shows it."""
    files = [path / KitNames.of(path.resolve()).video if path.is_dir() else path for path in paths]
    for suffix, kind in _KINDS.items():
        for file in files:
            if file.suffix.lower() == suffix and file.is_file():
                return TEMPLATES.get_template("notebook.html").render(
                    reel=reel,
                    language=language,
                    kind=kind.partition("/")[0],
                    source=[file.read_text("utf-8")]
                    if kind == "text/html"
                    else data_url(kind, file),
                    poster=embedded_poster(reel) if kind.startswith("video") else None,
                    captions=data_url("text/vtt", webvtt(reel).encode()),
                )
    return None


def diagram_png(chain: Chain) -> bytes | None:
    """None if the chain is too large to draw, and Jupyter then shows its summary."""
    from markovreel.scenes.render import render

    with TemporaryDirectory(prefix="markovreel-") as scratch:
        try:
            clip = render("diagram", chain, output=Path(scratch, "diagram.png"), size="960x540")
        except InputError:
            return None
        return clip.path.read_bytes()

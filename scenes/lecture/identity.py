"""Everything that affects a clip, as one key for the cache."""

import hashlib
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from pathlib import Path

import markovcore
from markovcore.errors import InputError
from markovreel.scenes.cache import file_fingerprint, fingerprint
from markovreel.scenes.lecture.footage import ManimOptions
from markovreel.scenes.lecture.plan import Plan, named_files
from markovreel.scenes.narration.track import recordings_in
from markovreel.scenes.narration.voice import Voice
from markovreel.scenes.style.fonts import named_font
from markovreel.scenes.style.theme_file import load_theme

_LIBRARIES = (
    *("av", "manim", "networkx", "numpy", "pillow", "pycairo", "pygraphviz", "scipy"),
    *("svgelements", "typst", "uharfbuzz"),
)


def clip_key(plan: Plan) -> str:
    """A clip's number and chapter are left out, so that moving it costs nothing."""
    options = plan.options
    settings = asdict(options)
    speaks = options.narrate and options.recording is None
    settings["voice"] = Voice(options.voice).identity if speaks else None
    font = options.font or load_theme(options.theme)[0].font
    installed = font is not None and not Path(font).is_file()
    faces = [named_font(font, bold).face.blob.data for bold in (False, True) if installed]
    return fingerprint(
        _code(),
        plan.kind,
        plan.entry.name,
        settings,
        plan.captions,
        plan.descriptions,
        contents(input_files(plan)),
        [hashlib.sha256(face).hexdigest() for face in faces],
    )


def input_files(plan: Plan) -> list[Path]:
    theme = load_theme(plan.options.theme)[0]
    branding = [Path(name) for name in (theme.logo, theme.font) if name and Path(name).is_file()]
    voice = Path(plan.options.voice)
    named = [path for path in named_files(plan.options) if path != voice]
    if isinstance(plan.options, ManimOptions):
        named.append(Path(plan.options.manim).parent / "manim.cfg")
    return named + branding


def contents(paths: list[Path]) -> dict[str, str]:
    files = (file for path in paths for file in (path, *recordings_in(path)) if file.is_file())
    try:
        return {str(file): file_fingerprint(file) for file in files}
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None


@cache
def _code() -> str:
    packages = Path(markovcore.__file__).parent, Path(__file__).parents[1]
    files = sorted(f for p in packages for kind in ("*.py", "*.otf") for f in p.rglob(kind))
    return fingerprint(list(map(file_fingerprint, files)), list(map(version, _LIBRARIES)))

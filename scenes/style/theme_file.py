"""Themes by name, or from a small TOML file with an institution's colours, font and logo."""

import tomllib
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageColor

from markovcore.errors import InputError, suggestion
from markovreel.scenes.style.colors import TEXT_CONTRAST, Color, legible, luminance
from markovreel.scenes.style.theme import DARK, LIGHT, THEMES, Theme

_KEYS = ("base", "background", "text", "accent", "palette", "font", "logo")
# Muted text and lines are mixed from the text colour, so it needs contrast to spare.
_BODY_CONTRAST = 12.0


def parse_color(text: object, where: str) -> Color:
    try:
        return "#" + bytes(ImageColor.getrgb(str(text).strip())[:3]).hex()
    except ValueError:
        raise InputError(f"{where}: '{text}' is not a colour. Write #1f77b4 or teal.") from None


def load_theme(name: str) -> tuple[Theme, list[str]]:
    """The theme, and a note for each colour that had to be changed to be legible."""
    if name.lower() in THEMES:
        return THEMES[name.lower()], []
    path = Path(name)
    if not path.is_file():
        raise InputError(f"--theme: '{name}' is not dark, light or a theme file.")
    try:
        given = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path} is not a TOML theme file: {error}.") from None
    for key, value in given.items():
        if key not in _KEYS:
            raise InputError(f"{path}: unknown key '{key}'. {suggestion(key, _KEYS)}")
        if not isinstance(value, list if key == "palette" else str) or not value:
            kind = "a list of colours" if key == "palette" else "text in quotes"
            raise InputError(f"{path}: '{key}' must be {kind}.")
    if given.get("base", "light") not in THEMES:
        raise InputError(f"{path}: 'base' must be dark or light.")

    theme = THEMES[given.get("base", "light")]
    background = parse_color(given.get("background", theme.background), f"{path}: background")
    theme = replace(LIGHT if luminance(background) > 0.18 else DARK, background=background)
    notes = []

    def color(key: str, value: object, ratio: float = TEXT_CONTRAST) -> Color:
        wanted = parse_color(value, f"{path}: {key}")
        used = legible(wanted, theme.surface, ratio)
        if used != wanted and key in given:
            notes.append(f"{path}: {key} {value} is too faint on this background; using {used}.")
        return used

    own = [color("palette", value) for value in given.get("palette", [])]
    rest = [legible(value, theme.surface) for value in theme.palette[len(own) :]]
    font = given.get("font")
    if font and (path.parent / font).is_file():
        font = str(path.parent / font)
    return replace(
        theme,
        text=color("text", given.get("text", theme.text), _BODY_CONTRAST),
        accent=color("accent", given.get("accent", theme.accent)),
        good=color("good", theme.good),
        bad=color("bad", theme.bad),
        palette=(*own, *rest),
        font=font,
        logo=_checked_logo(path.parent / given["logo"]) if "logo" in given else None,
    ), notes


def _checked_logo(path: Path) -> Path:
    try:
        with Image.open(path) as image:
            image.load()
    except (OSError, Image.DecompressionBombError):
        raise InputError(f"The logo {path} is not a PNG or JPEG file that can be read.") from None
    return path

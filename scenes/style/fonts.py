"""Finding a font for every character: the chosen one, the bundled one, then the machine's."""

import os
import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import uharfbuzz as hb

from markovcore.chain import Floats
from markovcore.errors import InputError, suggestion

BUNDLED = Path(__file__).with_name("fonts")
_SUFFIXES = {".otf", ".ttf", ".ttc", ".otc"}
_REGULAR_WEIGHT, _BOLD_WEIGHT = 450, 700


class Font:
    """One face of a font file. Lengths are in ems."""

    def __init__(self, face: Any) -> None:
        self.face = face
        self.shaper = hb.Font(face)
        self.em: int = face.upem
        self._outlines: dict[int, Floats] = {}

    def __deepcopy__(self, memo: object) -> Self:
        # Manim copies mobjects deeply, and HarfBuzz's handles cannot be copied.
        return self

    @cached_property
    def family(self) -> str:
        names = hb.OTNameIdPredefined
        name = self.face.get_name(names.TYPOGRAPHIC_FAMILY) or self.face.get_name(names.FONT_FAMILY)
        return str(name)

    def distance_from(self, bold: bool) -> float:
        """How far this face is from an upright one of normal width and the wanted weight."""
        style = self.shaper.get_style_value
        weight = abs(style(hb.StyleTag.WEIGHT) - (_BOLD_WEIGHT if bold else _REGULAR_WEIGHT))
        slanted = style(hb.StyleTag.ITALIC) or style(hb.StyleTag.SLANT_ANGLE)
        return float(weight + 1000 * bool(slanted) + 10 * abs(style(hb.StyleTag.WIDTH) - 100))

    def has(self, character: str) -> bool:
        glyph = self.shaper.get_nominal_glyph(ord(character))
        # Colour emoji fonts list characters but hold bitmaps, which have no outline.
        return bool(glyph) and (is_blank(character) or len(self.outline(glyph)) > 0)

    def outline(self, glyph: int) -> Floats:
        if glyph not in self._outlines:
            pen = _Pen()
            self.shaper.draw_glyph_with_pen(glyph, pen)
            self._outlines[glyph] = np.array(pen.curves, float).reshape(-1, 4, 2) / self.em
        return self._outlines[glyph]


class _Pen:
    """Collects a glyph as cubic Béziers, under the method names that HarfBuzz calls."""

    def __init__(self) -> None:
        self.curves: list[tuple[Any, ...]] = []
        self.at: Any = (0, 0)

    def moveTo(self, point: Any) -> None:
        self.at = point

    def lineTo(self, point: Any) -> None:
        self.curveTo(self.at, point, point)

    def qCurveTo(self, handle: Any, point: Any) -> None:
        first, second = (np.array([self.at, point]) + 2 * np.array(handle)) / 3
        self.curveTo(first, second, point)

    def curveTo(self, first: Any, second: Any, point: Any) -> None:
        self.curves.append((self.at, first, second, point))
        self.at = point

    def closePath(self) -> None:
        """HarfBuzz has already drawn the closing line."""


def is_blank(character: str) -> bool:
    return unicodedata.category(character) in ("Zs", "Cf") or "\ufe00" <= character <= "\ufe0f"


@cache
def font_for(character: str, family: str | None, bold: bool) -> Font:
    """The font that draws `character`, preferring `family` (a name or a font file)."""
    preferred = [_bundled(bold)] if family is None else [named_font(family, bold), _bundled(bold)]
    for font in preferred:
        if font.has(character):
            return font
    if is_blank(character):
        return preferred[0]
    if able := [font for font in _installed() if font.has(character)]:
        return min(able, key=lambda font: (font.distance_from(bold), "Sans" not in font.family))
    raise InputError(
        f"No installed font has '{character}' (U+{ord(character):04X}). Install "
        f"{_noto_family(character)}, or name a font file that has it with --font."
    )


@cache
def named_font(family: str, bold: bool) -> Font:
    if Path(family).suffix.lower() in _SUFFIXES:
        faces = list(_faces(Path(family))) if Path(family).is_file() else []
        if not faces:
            raise InputError(f"--font: '{family}' is not a font file that can be read.")
    else:
        known = [_bundled(False), _bundled(True), *_installed()]
        faces = [font for font in known if font.family.casefold() == family.casefold()]
        if not faces:
            hint = suggestion(family, sorted({font.family for font in known}))
            raise InputError(f"--font: no font called '{family}' is installed. {hint}")
    return min(faces, key=lambda font: font.distance_from(bold))


@cache
def _bundled(bold: bool) -> Font:
    return next(_faces(BUNDLED / ("Inter-Bold.otf" if bold else "Inter-Medium.otf")))


@cache
def _installed() -> list[Font]:
    home = Path.home()
    folders = [
        *(home / name for name in (".fonts", ".local/share/fonts", "Library/Fonts")),
        home / "AppData/Local/Microsoft/Windows/Fonts",
        *map(Path, ("/usr/share/fonts", "/usr/local/share/fonts")),
        *map(Path, ("/Library/Fonts", "/System/Library/Fonts")),
        Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"),
    ]
    files = sorted(path for folder in folders for path in folder.rglob("*"))
    # macOS has a LastResort font that draws every character as a box.
    wanted = (f for f in files if f.suffix.lower() in _SUFFIXES and f.stem != "LastResort")
    return [font for path in wanted if os.access(path, os.R_OK) for font in _faces(path)]


def _faces(path: Path) -> Iterator[Font]:
    blob = hb.Blob.from_file_path(str(path))
    for index in range(hb.Face(blob).count):
        yield Font(hb.Face(blob, index))


def _noto_family(character: str) -> str:
    script = unicodedata.name(character, "?").split()[0]
    if script in ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH"):
        return "Noto Sans CJK (Debian: fonts-noto-cjk)"
    if unicodedata.category(character)[0] in "LM":
        return f"Noto Sans {script.title()} (Debian: fonts-noto-core)"
    return "Noto Emoji or Symbola (Debian: fonts-symbola)"

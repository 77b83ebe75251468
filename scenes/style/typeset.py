"""Plain text to glyph outlines. There is no markup, so every character is drawn as typed.

HarfBuzz shapes a label in microseconds, where Manim's `Text` takes tens of milliseconds and
writes a file.
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import uharfbuzz as hb

from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import Curves, join
from markovreel.scenes.style.fonts import Font, font_for

Align = Literal["left", "center", "right"]

SMALLEST = 24
"""No text is smaller than this, in design pixels."""
LINE_SPACING = 1.28
_CAP_HEIGHT = 0.73
_SLACK = 1e-6
_SHARE_LEFT_OF_ANCHOR = {"left": 0.0, "center": 0.5, "right": 1.0}
# Contextual alternates would turn a typed "->" into an arrow. cv05 and cv08 tell l, I and 1 apart.
_FEATURES = {"calt": False, "cv05": True, "cv08": True}
_STEADY_DIGITS = {**_FEATURES, "tnum": True}

Glyph = tuple[Font, int, float, float]


@dataclass(frozen=True, eq=False)
class Block:
    """Typeset lines around their anchor, which is halfway up the capitals of all the lines."""

    lines: tuple[str, ...]
    size: float
    width: float
    align: Align
    glyphs: tuple[Glyph, ...]

    @property
    def height(self) -> float:
        return self.size * (1 + LINE_SPACING * (len(self.lines) - 1))

    @cached_property
    def box(self) -> Box:
        left = -self.width * _SHARE_LEFT_OF_ANCHOR[self.align]
        return Box(left, -self.height / 2, left + self.width, self.height / 2)

    def curves(self) -> Curves:
        return self.size * join(*(font.outline(g) + (x, y) for font, g, x, y in self.glyphs))  # noqa: RUF005


@lru_cache(maxsize=2048)
def typeset(
    text: str,
    size: float,
    *,
    family: str | None = None,
    bold: bool = False,
    align: Align = "center",
    width: float | None = None,
    max_lines: int = 1,
) -> Block:
    """Set `text`. With a `width`, it wraps onto at most `max_lines` and then ends in "…"."""
    shaper = _Shaper(family, bold)
    paragraphs = [_printable(paragraph) for paragraph in text.split("\n")]
    lines = paragraphs if width is None else shaper.wrap(paragraphs, width / size, max_lines)
    glyphs: list[Glyph] = []
    widest, baseline = 0.0, (LINE_SPACING * (len(lines) - 1) - _CAP_HEIGHT) / 2
    for line in lines:
        placed, length = _shape(line, family, bold)
        left = -length * _SHARE_LEFT_OF_ANCHOR[align]
        glyphs += [(font, glyph, left + x, baseline + y) for font, glyph, x, y in placed]
        widest, baseline = max(widest, length), baseline - LINE_SPACING
    return Block(tuple(lines), size, widest * size, align, tuple(glyphs))


def _printable(text: str) -> str:
    spaced = (" " if unicodedata.category(c) in ("Cc", "Zl", "Zp") else c for c in text)
    return unicodedata.normalize("NFC", "".join(spaced))


@dataclass(frozen=True)
class _Shaper:
    family: str | None
    bold: bool

    def length(self, text: str) -> float:
        return _shape(text, self.family, self.bold)[1]

    def wrap(self, paragraphs: list[str], room: float, max_lines: int) -> list[str]:
        if max_lines == 1:
            return [self.shortened(" ".join(paragraphs), room)]
        lines = [line for text in paragraphs for line in self.balanced(text, room)]
        rest = " ".join(lines[max_lines - 1 :])
        return [*lines[: max_lines - 1], self.shortened(rest, room)] if rest else lines

    def balanced(self, text: str, room: float) -> list[str]:
        """As few lines as fit, of about equal length, so that no word is left dangling."""
        if self.length(text) <= room + _SLACK:
            return [text]
        lines = self.filled(text, room)
        if len(lines) == 2 and (clauses := self.at_punctuation(text, room)):
            return clauses
        longest_word = max(map(self.length, text.split(" ")))
        narrower = max(self.length(text) / len(lines), longest_word)
        while len(lines) > 1 and narrower < room:
            if len(even := self.filled(text, narrower)) == len(lines):
                return even
            narrower += 0.5
        return lines

    def at_punctuation(self, text: str, room: float) -> list[str]:
        """Two lines that break between sentences, or else between clauses, if that can be done."""
        for marks in (".?", ":;", ","):
            cuts = [k + 1 for k in range(len(text) - 1) if text[k] in marks and text[k + 1] == " "]
            for cut in sorted(cuts, key=lambda cut: abs(2 * cut - len(text))):
                halves = [text[:cut], text[cut + 1 :]]
                shorter, longer = sorted(map(self.length, halves))
                if longer <= room and shorter >= longer / 3.5:
                    return halves
        return []

    def filled(self, text: str, room: float) -> list[str]:
        lines: list[str] = []
        used = space = self.length(" ")
        for word in text.split(" "):
            used += space + self.length(word)
            if lines and used <= room:
                lines[-1] += " " + word
                continue
            while len(word) > 1 and self.length(word) > room:
                cut = max(1, self.fitting(word, room))
                lines.append(word[:cut])
                word = word[cut:]
            lines.append(word)
            used = self.length(word)
        return lines

    def shortened(self, text: str, room: float) -> str:
        if self.length(text) <= room + _SLACK:
            return text
        # Names often differ only at the end ("page 11", "page 12"), so the end stays.
        *others, last = text.split(" ")
        if not others or not last.isalpha():
            last = text[-3:].lstrip()
        tail = "…" + last if room > 4 and self.length(last) < max(2.2, room / 3) else "…"
        return text[: self.fitting(text, room - self.length(tail))].rstrip() + tail

    def fitting(self, text: str, room: float) -> int:
        """How many leading characters fit."""
        count = 0
        while count < len(text) and self.length(text[: count + 1]) <= room:
            count += 1
        return count


@lru_cache(maxsize=4096)
def _shape(text: str, family: str | None, bold: bool) -> tuple[tuple[Glyph, ...], float]:
    glyphs: list[Glyph] = []
    pen = 0.0
    for font, run in _runs(text, family, bold):
        buffer = hb.Buffer()
        buffer.add_str(run)
        buffer.guess_segment_properties()
        hb.shape(font.shaper, buffer, _STEADY_DIGITS if _is_number(run) else _FEATURES)
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            x, y = pen + place.x_offset / font.em, place.y_offset / font.em
            glyphs.append((font, info.codepoint, x, y))
            pen += place.x_advance / font.em
    return tuple(glyphs), pen


def _is_number(text: str) -> bool:
    """Changing numbers get digits of one width, so that they do not jiggle."""
    return text.strip("−%").replace(",", "").replace(".", "").isdigit()


def _runs(text: str, family: str | None, bold: bool) -> Iterator[tuple[Font, str]]:
    """Stretches in one font and one direction, from left to right."""
    run, current = "", None
    for place, character in enumerate(text):
        # Spaces inside a right-to-left name belong to it, or its words would be swapped.
        ahead = text[place:].lstrip(" ")[:1] if character == " " else character
        backwards = bool(ahead) and unicodedata.bidirectional(ahead) in ("R", "AL")
        attached = unicodedata.category(character) in ("Mn", "Mc", "Cf")
        if current and (attached or (character == " " and backwards and current[1])):
            run += character
            continue
        style = font_for(character, family, bold), backwards and character != " "
        if current and style != current:
            yield current[0], run
            run = ""
        run, current = run + character, style
    if current:
        yield current[0], run

"""Stacking a card's words and formula at the largest size that fits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from markovcore.errors import InputError
from markovreel.scenes.layout.box import Box
from markovreel.scenes.style.theme import Theme
from markovreel.scenes.style.typeset import typeset

Role = Literal[
    "label", "heading", "subtitle", "byline", "text", "formula", "point", "choice", "answer"
]

MOST_LINES = 100
INDENT = 1.5
"""Room for a point's marker, in ems."""
_SIZES = range(58, 30, -2)
_LONGEST_LINE = 1560
_SCALES: dict[Role, float] = {"label": 0.8, "heading": 1.8, "byline": 0.8, "formula": 1.7}
_PADDINGS: dict[Role, float] = {"formula": 0.5, "choice": 0.36, "answer": 0.55}
_GAP = 0.95


@dataclass(frozen=True)
class Item:
    key: str
    """The beat in which it is read."""
    role: Role
    text: str
    marker: str = ""

    @property
    def bold(self) -> bool:
        return self.role in ("label", "heading")


@dataclass(frozen=True)
class Placed:
    item: Item
    size: float
    box: Box
    """Its row."""
    inner: Box
    """The room for its words or formula."""


def stacked(items: Sequence[Item], theme: Theme, box: Box) -> list[Placed]:
    """One under another, in the middle of `box`."""
    width = min(box.width, _LONGEST_LINE)
    for size in _SIZES:
        rows: list[Placed] = []
        top = 0.0
        for item in items:
            if rows and rows[-1].item.role == item.role == "choice":
                top += 0.6 * size
            row = _placed(item, theme, size, Box(-width / 2, top, width / 2, top))
            rows.append(row)
            top = row.box.bottom - _GAP * size
        height = -rows[-1].box.bottom
        if height <= box.height and all(row.size >= 0.8 * _SIZES[-1] for row in rows):
            x, y = box.centre[0], box.centre[1] + height / 2
            return [
                Placed(r.item, r.size, _moved(r.box, x, y), _moved(r.inner, x, y)) for r in rows
            ]
    raise InputError("This is too much for one card to be readable. Shorten it, or split it.")


def _placed(item: Item, theme: Theme, size: float, line: Box) -> Placed:
    size *= _SCALES.get(item.role, 1)
    padding = size * _PADDINGS.get(item.role, 0)
    room = line.inset(left=padding + INDENT * size * bool(item.marker), right=padding)
    if item.role == "formula":
        from markovreel.scenes.lecture.formula import formula_outline

        across, up = np.ptp(formula_outline(item.text).reshape(-1, 2), axis=0)
        size = min(size, room.width / across)
        height = float(size * up)
    else:
        style = {"family": theme.font, "bold": item.bold, "max_lines": MOST_LINES}
        height = typeset(item.text, size, width=room.width, **style).height
    inner = Box(room.left, line.top - padding - height, room.right, line.top - padding)
    return Placed(item, size, Box(line.left, inner.bottom - padding, line.right, line.top), inner)


def _moved(box: Box, x: float, y: float) -> Box:
    return Box(box.left + x, box.bottom + y, box.right + x, box.top + y)

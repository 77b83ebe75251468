"""Options of the scenes that draw a chain's diagram."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from markovcore.chain import Chain
from markovcore.errors import InputError
from markovreel.scenes.layout.placement import Placement
from markovreel.scenes.options.chains import ReadingOptions
from markovreel.scenes.options.common import CommonOptions
from markovreel.scenes.options.declare import option
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme_file import parse_color

_look = partial(option, group="Look")
_POINT = re.compile(r"\(?\s*(-?\d{0,9}\.?\d+)\s*[, ]\s*(-?\d{0,9}\.?\d+)\s*\)?")


@dataclass(frozen=True, kw_only=True)
class DiagramOptions(ReadingOptions, CommonOptions):
    layout: Literal["auto", "line", "ring", "layers", "spring", "grid"] = _look(
        "auto", "How to arrange the states."
    )
    positions: str | None = _look(
        None, "Pin states, in any units with y up: 'A=0,1; B=2,0'.", metavar="PINS"
    )
    colors: str | None = _look(
        None, "Colours in the states' order, 'teal, #d95f02', or by name, 'A=teal; B=#d95f02'."
    )

    def placement(self, chain: Chain) -> Placement:
        pins = {}
        for state, text in _assignments(self.positions or "", chain, "--positions", "A=0,1; B=2,0"):
            if not (point := _POINT.fullmatch(text)):
                raise InputError(f"--positions: '{text}' is not a point. Write 'A=0,1; B=2,0'.")
            pins[state] = float(point[1]), float(point[2])
        return Placement(self.layout, pins)

    def state_colors(self, chain: Chain) -> dict[int, Color]:
        text = self.colors or ""
        if "=" in text:
            text = text if ";" in text or text.count("=") == 1 else text.replace(",", ";")
            given = dict(_assignments(text, chain, "--colors", "A=teal; B=#d95f02"))
        else:
            given = dict(enumerate(filter(None, re.split(r"[,;\s]+", text))))
            if len(given) > len(chain):
                raise InputError(f"--colors gives {len(given)} colours for {len(chain)} states.")
        return {state: parse_color(color, "--colors") for state, color in given.items()}


def _assignments(text: str, chain: Chain, flag: str, example: str) -> Iterator[tuple[int, str]]:
    for item in filter(str.strip, text.split(";")):
        name, equals, value = item.rpartition("=")
        if not equals:
            raise InputError(f"{flag}: '{item.strip()}' names no state. Write '{example}'.")
        try:
            yield chain.index(name.strip()), value.strip()
        except InputError as error:
            raise InputError(f"{flag}: {error}") from None

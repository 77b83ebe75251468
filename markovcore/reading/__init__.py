"""Readers that turn a preset name, a file, inline text or a Python object into a `Chain`."""

import csv
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple

from markovcore.chain import Chain
from markovcore.errors import InputError


class Reading(NamedTuple):
    chain: Chain
    notes: tuple[str, ...] = ()


def read_chain(
    source: object,
    *,
    orientation: Literal["rows", "columns"] | None = None,
    layout: Literal["matrix", "links"] | None = None,
    undirected: bool = False,
    variable: str | None = None,
    from_sequence: bool = False,
) -> Reading:
    from markovcore.presets import is_preset, preset

    if isinstance(source, Chain):
        return Reading(source)
    if isinstance(source, str) and is_preset(source):
        return Reading(preset(source))
    path = Path(str(source))
    if not path.is_file():
        raise InputError(f"'{source}' is neither a file nor a preset.")
    header, *body = [row for row in csv.reader(path.read_text().splitlines()) if row]
    if header[0] == "source":
        states = list(dict.fromkeys(name for row in body for name in row))
        links = [{states.index(b): 1 for a, b in body if a == state} for state in states]
        return Reading(Chain.from_rows(states, links, name=path.stem))
    rows = [dict(enumerate(map(Fraction, row[1:]))) for row in body]
    typed = tuple(cell for row in body for cell in row[1:] if Fraction(cell))
    return Reading(Chain.from_rows(header[1:], rows, name=path.stem, typed=typed))

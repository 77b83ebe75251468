"""Read millions of links with array operations, where every line has the same plain form.

Anything else is declined, and read row by row, which is slower but can name a line at fault.
"""

import io
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from markovcore.chain import Floats, Ints
from markovcore.reading.delimited import SPACES, WIDE_GAPS, DelimitedText
from markovcore.reading.link_columns import LinkColumns
from markovcore.reading.names import clean_name
from markovcore.reading.sizes import check_states
from markovcore.reading.weights import Weights

Words = NDArray[np.uint64]

_NEWLINE = ord("\n")
_BLOCK = 1 << 16
_LONGEST_NAME = 2000
_BYTE_MASKS = np.array([(1 << 8 * count) - 1 for count in range(9)], dtype=np.uint64)
_MULTIPLIER = 0x9E3779B97F4A7C15


def read_in_bulk(text: DelimitedText, lines: range, columns: LinkColumns) -> Weights | None:
    if text.separator == WIDE_GAPS or not text.separator.isascii():
        return None
    data = _plain_lines(text, lines)
    cells = _cell_ends(data, ord(text.separator))
    used = columns.source, columns.target, columns.weight or 0
    if cells is None or max(used) >= cells.shape[1]:
        return None
    values = None
    if columns.weight is not None:
        values = _weights(data, text.separator, columns.weight)
        if values is None or len(values) != len(cells):
            return None
    all_starts = np.append(np.int32(0), cells.ravel()[:-1] + 1).reshape(cells.shape)
    starts = all_starts[:, used[:2]].ravel()
    lengths = cells[:, used[:2]].ravel() - starts
    del cells, all_starts
    if lengths.max() > _LONGEST_NAME:
        return None
    firsts, codes = _distinct(_Cells(data, starts, lengths))
    check_states(len(firsts))
    spans = zip(starts[firsts].tolist(), lengths[firsts].tolist(), strict=True)
    names = [_name(data[start : start + length].decode()) for start, length in spans]
    if not all(names) or (columns.header and columns.header.cell(columns.source) in names):
        return None
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    if len(numbers) < len(names):
        codes = np.array([numbers[name] for name in names], dtype=np.int32)[codes]
    kept = slice(None) if values is None or values.all() else values > 0
    return Weights(
        list(numbers),
        codes[0::2][kept],
        codes[1::2][kept],
        None if values is None else values[kept],
    )


def _plain_lines(text: DelimitedText, lines: range) -> bytes:
    """The lines, each closed by a newline, without comments, blank lines or runs of spaces."""
    body = f"\n{text.text[text.offset(lines.start) : text.offset(lines.stop) or None]}\n"
    if text.separator == SPACES:
        body = body.replace("\t", " ")
        while "  " in body:
            body = body.replace("  ", " ")
        body = body.replace("\n ", "\n").replace(" \n", "\n")
    if any(mark in body for mark in "#%") or "\n//" in body:
        body = re.sub(r"\n *([#%/].*)", lambda m: "" if text.is_comment(m[1]) else m[0], body)
    while "\n\n" in body:
        body = body.replace("\n\n", "\n")
    return body[1:].encode(errors="replace")


def _cell_ends(data: bytes, separator: int) -> Ints | None:
    """The offset just past each cell, by line and column."""
    characters = np.frombuffer(data, dtype=np.uint8)
    step = 64 * _BLOCK
    ends = np.concatenate(
        [
            np.flatnonzero((block == separator) | (block == _NEWLINE)).astype(np.int32) + start
            for start in range(0, len(data), step)
            for block in [characters[start : start + step]]
        ]
    )
    line_count = data.count(b"\n")
    if len(ends) % line_count:
        return None
    ends = ends.reshape(line_count, -1)
    return ends if (characters[ends[:, -1]] == _NEWLINE).all() else None


def _weights(data: bytes, separator: str, column: int) -> Floats | None:
    lines = io.BytesIO(data if separator == "," else data.replace(b",", b"."))
    try:
        values = np.loadtxt(
            lines, delimiter=separator, usecols=column, comments=None, quotechar='"'
        )
    except ValueError:
        return None
    return values if values.min() >= 0 and values.max() < np.inf else None


def _name(cell: str) -> str:
    """The state's name, or nothing if the cell needs the care of the row-by-row reader."""
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        cell = cell[1:-1]
    return "" if '"' in cell or " # " in cell else clean_name(cell)


class _Cells:
    """Byte strings inside one buffer, hashed and compared eight bytes at a time."""

    def __init__(self, data: bytes, starts: Ints, lengths: Ints) -> None:
        self.starts, self.lengths = starts, lengths
        padded = data + bytes(8)
        self._words: Words = np.ndarray((len(data) + 1,), "<u8", padded, strides=(1,))

    def hashes(self, cells: Ints, seed: int) -> Words:
        starts, lengths = self.starts[cells], self.lengths[cells]
        hashes = np.full(len(cells), seed, dtype=np.uint64)
        for offset in range(0, lengths.max(), 8):
            longer = _longer_than(lengths, offset)
            mixed = hashes[longer] ^ self._word(starts[longer], lengths[longer], offset)
            mixed *= _MULTIPLIER
            hashes[longer] = (mixed ^ (mixed >> 29)) * _MULTIPLIER
        return hashes

    def equal(self, cells: Ints, others: Ints) -> NDArray[np.bool_]:
        starts, other_starts, lengths = self.starts[cells], self.starts[others], self.lengths[cells]
        same: NDArray[np.bool_] = lengths == self.lengths[others]
        lengths = lengths * same
        for offset in range(0, lengths.max(), 8):
            longer = _longer_than(lengths, offset)
            own = self._word(starts[longer], lengths[longer], offset)
            same[longer] &= own == self._word(other_starts[longer], lengths[longer], offset)
        return same

    def _word(self, starts: Ints, lengths: Ints, offset: int) -> Words:
        return self._words[starts + offset] & _BYTE_MASKS[np.minimum(lengths - offset, 8)]


def _longer_than(lengths: Ints, offset: int) -> Any:
    return slice(None) if lengths.min() > offset else np.flatnonzero(lengths > offset)


def _distinct(cells: _Cells) -> tuple[Ints, Ints]:
    """The first cell with each distinct text, and which of those every cell repeats.

    The earliest cell in each slot of a hash table claims it, and settles all that equal it.
    Those that collided try again with another seed, so the result never rests on the hash.
    """
    count = len(cells.starts)
    first_equal = np.empty(count, dtype=np.int32)
    pending = np.arange(count, dtype=np.int32)
    seed = 0
    while len(pending):
        seed += 1
        bits = min(len(pending).bit_length() + 1, 23)
        claims = np.full(1 << bits, count, dtype=np.int32)
        collided = []
        for start in range(0, len(pending), _BLOCK):
            block = pending[start : start + _BLOCK]
            slots = (cells.hashes(block, seed) >> (64 - bits)).astype(np.intp)
            np.minimum.at(claims, slots, block)
            first_equal[block] = claimants = claims[slots]
            collided.append(block[~cells.equal(block, claimants)])
        pending = np.concatenate(collided)
    is_first = first_equal == np.arange(count, dtype=np.int32)
    numbers = np.cumsum(is_first, dtype=np.int32) - 1
    return np.flatnonzero(is_first), numbers[first_equal]

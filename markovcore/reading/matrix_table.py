"""Read the names and the numbers of a matrix that has been found in a table."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from markovcore.chain import Floats
from markovcore.errors import InputError
from markovcore.reading.matrix_frame import BLANKS, Frame, label_key
from markovcore.reading.names import are_distinct, check_distinct, numbered
from markovcore.reading.numerals import tidied, weight_of
from markovcore.reading.request import Request, listed, quoted
from markovcore.reading.table import Table
from markovcore.reading.weights import MOST_EXACT_LINKS, Weights

_AUTOMATIC_NAME = re.compile(r"(V|X|Var|Column|Unnamed: )?\d+|\[,?\d+,?\]")
_NOT_PLAIN = re.compile(r"[^\d.eE+\- ]|-\d{3}")


def read_matrix(table: Table, frame: Frame, request: Request) -> Weights:
    table.note_skipped(frame.skipped, request)
    if frame.skipped_columns:
        request.note(f"skipped the column {listed(frame.skipped_columns)}, as not a state.")
    if frame.guessed:
        request.note(f"took the states' names from {' and '.join(frame.guessed)}.")
    states, order = match_names(frame.row_names(), frame.column_names(), len(frame.body), request)
    columns = [frame.columns[j] for j in order]
    cells = [[row.cell(j) for j in columns] for row in frame.body]
    matrix = np.empty((len(states), len(states)))
    for i, row in enumerate(frame.body):
        matrix[i] = _values(cells[i], table.place(row), states)
    sources, targets = np.nonzero(matrix)
    spellings = None
    if len(sources) <= MOST_EXACT_LINKS:
        spellings = [tidied(cells[i][j]) for i, j in zip(sources, targets, strict=True)]
    return Weights(
        states,
        sources,
        targets,
        matrix[sources, targets],
        spellings,
        is_matrix=True,
        are_probabilities=any(text.endswith("%") for text in spellings or cells[0]),
    )


def match_names(
    rows: list[str] | None, columns: list[str] | None, size: int, request: Request
) -> tuple[list[str], list[int]]:
    """The states, and the column of each."""
    in_order = list(range(size))
    for side, names in (("row", rows), ("column", columns)):
        if names is not None:
            check_distinct(names, side)
    if rows is None or columns is None:
        return _named_or_numbered(rows or columns or []) or numbered(size), in_order
    row_keys, column_keys = rows, columns
    if set(rows) != set(columns):
        loose = list(map(label_key, rows)), list(map(label_key, columns))
        if all(map(are_distinct, loose)):
            row_keys, column_keys = loose
    position = {key: j for j, key in enumerate(column_keys)}
    unmatched = [name for name, key in zip(rows, row_keys, strict=True) if key not in position]
    if not unmatched:
        order = [position[key] for key in row_keys]
        if order != in_order:
            request.note("matched the columns to the rows by name, since their order differs.")
        return _named_or_numbered(rows), order
    if len(unmatched) < size:
        spare = next(columns[j] for key, j in position.items() if key not in row_keys)
        raise InputError(
            f"row {quoted(unmatched[0])} has no column, and column {quoted(spare)} has no row. "
            "Name each state alike on both sides."
        )
    if _are_automatic(columns):
        return _named_or_numbered(rows), in_order
    if _are_automatic(rows):
        return columns, in_order
    request.note("rows and columns are named differently; took them to be in the same order.")
    return rows, in_order


def _are_automatic(names: Sequence[str]) -> bool:
    return all(map(_AUTOMATIC_NAME.fullmatch, names))


def _named_or_numbered(names: list[str]) -> list[str]:
    """R prints a row without a name as [1,]."""
    return [name.strip("[,]") for name in names] if _are_automatic(names) else names


def _values(cells: list[str], place: str, states: Sequence[str]) -> Floats:
    joined = " ".join(cells).replace(",", ".")
    if not _NOT_PLAIN.search(joined):
        with suppress(ValueError):
            values = np.array([cell.replace(",", ".") or 0 for cell in cells], dtype=np.float64)
            if values.min() >= 0 and values.max() < np.inf and max(map(len, cells)) < 100:
                return values
    known = dict.fromkeys(BLANKS, 0.0)
    for cell, state in zip(cells, states, strict=True):
        if cell not in known:
            try:
                known[cell] = weight_of(cell)
            except InputError as error:
                raise InputError(f"{place}, column {quoted(state)}: {error}") from None
    return np.array([known[cell] for cell in cells])

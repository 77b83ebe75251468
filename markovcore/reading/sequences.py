"""Fit a chain to observed states, by counting each step from one to the next."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from markovcore.errors import InputError
from markovcore.reading.delimited import split_table
from markovcore.reading.names import are_distinct
from markovcore.reading.numerals import is_number
from markovcore.reading.records import recorded_sequences
from markovcore.reading.request import Request, counted, quoted
from markovcore.reading.table import Row, Table
from markovcore.reading.weights import LinkCollector, Weights

_HEADING = re.compile(r"states?|status|weather|sequence|observ\w+|values?|pages?|x|0", re.I)
_LIKE_MISSING = {"NA", "N/A", "n/a", "#N/A", "NaN", "NULL"}


def fit_sequences(sequences: Iterable[Sequence[str]], request: Request) -> Weights:
    """An empty name is a missing observation: no step is counted across it."""
    runs = [list(run) for states in sequences for kept, run in groupby(states, bool) if kept]
    steps = Counter(step for run in runs for step in pairwise(run))
    if not steps:
        raise InputError("--from-sequence needs at least two observed states in a row.")
    links = LinkCollector()
    for (source, target), count in steps.items():
        links.add(source, target, str(count))
    request.note(
        f"fitted to {counted(steps.total(), 'observed step')} in {counted(len(runs), 'sequence')}."
    )
    if odd := _LIKE_MISSING.intersection(state for step in steps for state in step):
        request.note(f"read {quoted(min(odd))} as a state; if it is missing, leave its cell empty.")
    return replace(links.weights().in_numeric_order(), are_observed=True)


def read_observed_text(text: str, request: Request) -> Weights:
    if text.lstrip().startswith(">"):
        records = re.split(r"(?m)^\s*>.*$", text)
        return fit_sequences(("".join(record.split()).upper() for record in records), request)
    return read_observations(split_table(re.sub(r"-+>|→", ",", text)), request)


def read_observations(table: Table, request: Request) -> Weights:
    rows = list(table.all_rows())
    if not rows:
        return fit_sequences([], request)
    if table.spaced and _are_phrases(rows):
        rows = [Row(row.line, [" ".join(row.cells)]) for row in rows]
    start = next((i for i, row in enumerate(rows) if not _is_title(row, rows)), 0)
    remarks = [row for row in table.comments if row.line > rows[0].line]
    table.note_skipped([*rows[:start], *remarks], request)
    rows = rows[start:]
    if all(len(row.cells) == 1 for row in rows):
        return fit_sequences(_single_column([row.cells[0] for row in rows], request), request)
    if (sequences := recorded_sequences(rows, request)) is not None:
        return fit_sequences(sequences, request)
    return fit_sequences([row.cells for row in rows], request)


def _are_phrases(rows: Sequence[Row]) -> bool:
    """Whether each line is one state, some of them named in several words."""
    lines = Counter(tuple(row.cells) for row in rows)
    has_repeats = 3 * len(lines) <= 2 * len(rows) or any(len(line) == 1 for line in lines)
    return has_repeats and sum(len(row.cells) <= 3 for row in rows) > 0.8 * len(rows)


def _is_title(row: Row, rows: Sequence[Row]) -> bool:
    first, *others = row.filled()
    if others or sum(first in other.cells for other in rows) > 1:
        return False
    return len(rows[-1].filled()) > 1 or len(first.split()) > 3


def _single_column(cells: list[str], request: Request) -> Sequence[Sequence[str]]:
    first, rest = cells[0], cells[1:]
    if request.variable is not None:
        request.choose("column", [first], [first])
        return [rest]
    is_unbroken = all(cell.isalnum() for cell in cells) and are_distinct(cells)
    if is_unbroken and (not rest or min(map(len, cells[:-1])) > 2 * len(set("".join(cells)))):
        request.note("read each character as a state.")
        return cells
    if rest and first not in rest:
        if (_HEADING.fullmatch(first) and first != "0") or (
            all(map(is_number, rest)) and not is_number(first)
        ):
            request.note(f"took {quoted(first)} for a heading.")
            return [rest]
        request.note(f"read {quoted(first)} as a state; if it is a heading, name it in --variable.")
    return [cells]

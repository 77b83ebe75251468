"""Observations in a table with other columns: which hold the states, the subjects and the times."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise

from markovcore.reading.names import are_distinct
from markovcore.reading.numerals import is_whole
from markovcore.reading.request import Request, quoted
from markovcore.reading.table import Row

_CALENDAR = re.compile(
    r"(year|quarter|season|month|week|day|hour|date|time|period|wave|step|jahr|monat|tag|datum).*|t",
    re.IGNORECASE,
)
_SUBJECT = re.compile(
    r"(.*[\W_])?id|(firm|company|issuer|patient|subject|person|user|customer|student|session|visitor"
    r"|household|individual|run|name)[\W_]?(id|no)?",
    re.IGNORECASE,
)
_ISO_DATE = re.compile(r"\d{4}-\d\d.*")

Columns = dict[str, list[str]]


def recorded_sequences(rows: Sequence[Row], request: Request) -> list[list[str]] | None:
    """The observations, if the rows are records such as a date and a state."""
    first, rest = rows[0], rows[1:]
    width = len(first.cells)
    if request.variable is None and (len(rest) < 2 or any(len(r.cells) > width for r in rest)):
        return None
    seen = {cell for row in rest for cell in row.cells}
    has_header = seen.isdisjoint(first.filled())
    body = rest if has_header else rows
    cells = [[row.cell(j) for row in body] for j in range(width)]
    names = [(has_header and first.cell(j)) or str(j + 1) for j in range(width)]
    has_index = len(rows) > width and any(map(are_distinct, cells))
    has_margin = sum(map(any, cells)) == 1
    if request.variable is None:
        if not (has_header or has_index or has_margin):
            return None
        if has_header and _has_a_column_for_each_time(first, cells):
            request.note(f"read each row as one sequence, from the column {quoted(names[1])} on.")
            return [row.cells[1:] for row in body]
    repeating = [n for n, own in zip(names, cells, strict=True) if 1 < len(set(own)) < len(own)]
    likely = [n for n in repeating if not (_CALENDAR.fullmatch(n) or _SUBJECT.fullmatch(n))]
    chosen = names.index(request.choose("column", names, likely or repeating))
    others = {names[j]: cells[j] for j in range(width) if j != chosen}
    places = _in_time_order(_by_subject(others, len(body), request), others, request)
    return [[cells[chosen][place] for place in own] for own in places]


def _has_a_column_for_each_time(header: Row, cells: list[list[str]]) -> bool:
    """Like id, 2020, 2021, 2022."""
    numbered = all(heading[-1:].isdigit() for heading in header.cells[1:])
    return (
        len(cells) > 2 and numbered and are_distinct(cells[0]) and bool({*cells[1]} & {*cells[2]})
    )


def _by_subject(columns: Columns, count: int, request: Request) -> list[list[int]]:
    """The rows of each firm or patient. No step leads from one's last row to the next's first."""
    repeating = {n: own for n, own in columns.items() if 1 < len(set(own)) < count}
    named = [name for name in repeating if _SUBJECT.fullmatch(name)]
    in_blocks = [
        name
        for name, own in repeating.items()
        if not _CALENDAR.fullmatch(name)
        and all(own)
        and not _ISO_DATE.fullmatch(own[0])
        and len(list(groupby(own))) == len(set(own))
    ]
    if not (subjects := named or in_blocks):
        return [list(range(count))]
    request.note(f"followed each value of the column {quoted(subjects[0])} by itself.")
    groups, subject = defaultdict(list), ""
    for place, cell in enumerate(columns[subjects[0]]):
        # Spreadsheets often name a subject only in its first row.
        subject = cell or subject
        groups[subject].append(place)
    return list(groups.values())


def _in_time_order(groups: list[list[int]], columns: Columns, request: Request) -> list[list[int]]:
    for name, own in columns.items():
        is_numbered = bool(_CALENDAR.fullmatch(name)) and all(map(is_whole, own))
        if is_numbered or all(map(_ISO_DATE.fullmatch, own)):
            times = [time.zfill(20) for time in own] if is_numbered else own
            if all(times[a] > times[b] for group in groups for a, b in pairwise(group)):
                request.note(f"read the rows upwards, since {quoted(name)} has the latest first.")
                return [group[::-1] for group in groups]
    return groups

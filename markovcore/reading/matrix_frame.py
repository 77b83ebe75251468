"""Find a square matrix in a table, among labels, titles, totals and notes."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from markovcore.errors import InputError
from markovcore.reading.names import are_distinct, clean_name
from markovcore.reading.numerals import is_number, is_proper_fraction, is_whole, value_of
from markovcore.reading.request import counted, quoted
from markovcore.reading.table import TOTAL, Row, Table

BLANKS = frozenset({"", "-", "–", "—", ".", "·"})
"""Cells that stand for zero."""

_TITLE_WORD = re.compile(r"matri(x|ces)|transitions?|markov|chain|probabilit\w+|of|the|for", re.I)


@dataclass
class Frame:
    """Where the parts of a matrix are."""

    body: list[Row]
    header: Row | None = None
    label_column: int | None = None
    columns: list[int] = field(default_factory=list)
    skipped: list[Row] = field(default_factory=list)
    skipped_columns: list[str] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)
    """Parts taken for names, although they could be something else."""

    def row_names(self) -> list[str] | None:
        if self.label_column is None:
            return None
        return [clean_name(row.cell(self.label_column)) for row in self.body]

    def column_names(self) -> list[str] | None:
        return self.header and [clean_name(self.header.cell(j)) for j in self.columns]


def label_key(name: str) -> str:
    """What a row's and a column's name share, when R or a typist has altered one of them."""
    bare = re.sub(r"^(from|to)[ _:]+|^X(?=[\d.])", "", clean_name(name), flags=re.IGNORECASE)
    return re.sub(r"[\W_]", ".", bare.casefold())


def find_frame(table: Table) -> Frame:
    rows = list(enumerate(table.rows))[_plain_header_position(table.rows) :]
    data = [i for i, row in rows if _holds_numbers(row, table.spaced)]
    if not data:
        raise InputError(
            "there is no table of numbers or list of links in it. "
            "For a series of observed states, add --from-sequence."
        )
    above, below = list(table.rows[: data[0]]), list(table.rows[data[-1] + 1 :])
    frame = Frame(list(table.rows[data[0] : data[-1] + 1]))
    if table.spaced:
        _rejoin_labels(frame, above)
    frame.label_column = _text_column(frame.body, above)
    _find_header(frame, above, table)
    _take_in_empty_rows(frame, above, below, table)
    _drop_totals(frame)
    _find_columns(frame)
    _check_square(frame, table)
    frame.skipped.sort()
    return frame


def _plain_header_position(rows: Sequence[Row]) -> int:
    """Where a row of words names the rows below it. Numbers above that are part of a title."""
    openings = [next(filter(None, row.cells)) for row in rows]
    for position, row in enumerate(rows[:30]):
        names = row.filled()[-50:]
        named = set(names).intersection(openings[position + 1 :])
        if len(named) >= max(2, len(names) - 1) and not any(map(is_number, names)):
            return position
    return 0


def _is_text(cell: str) -> bool:
    return cell not in BLANKS and not is_number(cell)


def _holds_numbers(row: Row, spaced: bool) -> bool:
    if spaced:
        are_values = [not _is_text(cell) for cell in row.cells[-50:]]
        return all(are_values[-2:]) or sum(are_values) > max(1, len(are_values) / 2)
    alone = len(row.cells) == 1
    return any(map(is_number, row.cells)) and (
        alone or not row.is_remark() or sum(map(is_number, row.cells[:50])) > 1
    )


def _rejoin_labels(frame: Frame, above: list[Row]) -> None:
    """Mend names such as "middle class", which were split at their spaces."""
    size = len(frame.body)
    if not all(len(row.cells) > size and _is_text(row.cells[0]) for row in frame.body):
        return
    labels = [" ".join(row.cells[:-size]) for row in frame.body]
    heading = " ".join(labels)
    header = next((row for row in above if " ".join(row.cells).endswith(heading)), None)
    if header is None and any(is_number(row.cells[-size - 1]) for row in frame.body):
        return
    if header is not None:
        above[above.index(header)] = Row(header.line, labels)
    frame.body = [
        Row(row.line, [label, *row.cells[-size:]])
        for row, label in zip(frame.body, labels, strict=True)
    ]


def _text_column(body: Sequence[Row], above: Sequence[Row]) -> int | None:
    """The column of row names, where they are not all numbers."""
    width = max(len(row.cells) for row in body)
    headings = {label_key(cell) for row in [*above, body[0]][-5:] for cell in row.cells}
    best, best_overlap = None, -1
    for column in sorted({*range(min(width, 30)), *range(max(width - 5, 0), width)}):
        cells = [row.cell(column) for row in body[:200]]
        if 2 * sum(map(_is_text, cells)) <= len(cells):
            continue
        overlap = len(headings & set(map(label_key, filter(None, cells[1:]))))
        is_leftmost = not any(is_number(cell) for row in body[1:20] for cell in row.cells[:column])
        if overlap > best_overlap and (
            overlap > 1 or is_leftmost or len(set(cells)) > 1 == overlap
        ):
            best, best_overlap = column, overlap
    return best


def _find_header(frame: Frame, above: list[Row], table: Table) -> None:
    body = frame.body
    margin = min(next(j for j, cell in enumerate(row.cells) if cell) for row in body)
    if _starts_with_numeric_header(frame, margin, above):
        frame.header = body.pop(0)
        frame.guessed.append(table.place(frame.header))
    else:
        frame.header = _text_header(frame, above, table)
    width = max(len(row.cells) for row in body)
    header = frame.header
    could_have_labels = frame.label_column == 0 or all(row.cell(width - 1) for row in body)
    if header and len(header.cells) == width - 1 and header.cells[0] and could_have_labels:
        # R's write.table and aligned text have no cell above the row names.
        frame.header = header = Row(header.line, ["", *header.cells])
    if frame.label_column is None and _has_numeric_labels(frame, margin):
        frame.label_column = margin
        if header is None:
            frame.guessed.append("the first column")
        else:
            frame.guessed.clear()


def _span(rows: Sequence[Row]) -> int:
    """How many columns hold anything."""
    return len({j for row in rows[:20] for j, cell in enumerate(row.cells) if cell})


def _starts_with_numeric_header(frame: Frame, margin: int, above: Sequence[Row]) -> bool:
    first, *rest = frame.body
    names = first.filled()
    if not rest or not are_distinct(names) or any(map(is_proper_fraction, names)):
        return False
    column = margin if frame.label_column is None else frame.label_column
    labels = {label_key(row.cell(column)) for row in rest if not TOTAL.fullmatch(row.cell(column))}
    is_short = len(first.cells) < len(rest[0].cells)
    corner = "" if is_short else first.cell(column)
    headings = [name for name in names if name != corner and not TOTAL.fullmatch(name)]
    if not is_number(corner) and labels == set(map(label_key, headings)):
        # Unless this is a first row of probabilities, with its zeros left blank.
        values = [value_of(name) or 0 for name in headings]
        return not (all(values) and sum(values) in (1, 100))
    if any(len(row.filled()) >= len(headings) > 1 for row in above[-1:]):
        return False
    if frame.label_column is not None:
        return len(headings) == len(labels) or (not corner and len(headings) > 1)
    if len(rest) != len(names) or _span(frame.body) > len(names) + is_short:
        return False
    return _counts_up(names) or any(is_proper_fraction(c) for row in rest[:20] for c in row.cells)


def _counts_up(cells: Sequence[str]) -> bool:
    return all(map(is_whole, cells)) and any(
        list(map(int, cells)) == list(range(start, start + len(cells))) for start in (0, 1)
    )


def _text_header(frame: Frame, above: list[Row], table: Table) -> Row | None:
    """Of the rows above the numbers, the one most like the row names; else the nearest."""
    size = len(frame.body)
    column = frame.label_column or 0
    labels = {label_key(row.cell(column)) for row in frame.body}

    def overlap(row: Row) -> int:
        return len(labels.intersection(map(label_key, row.filled())))

    def could_be_header(row: Row) -> bool:
        names = [cell for cell in row.cells if cell not in BLANKS]
        if table.spaced and not overlap(row):
            is_prose = row.is_remark() or any(map(_TITLE_WORD.fullmatch, names))
            return not is_prose and 0 <= _span(frame.body) - len(names) <= 1 < len(names) + (
                size < 2
            )
        if row.is_remark() and not overlap(row):
            return False
        return len(names) >= min(2, size) and 2 * len(names) >= min(size, _span(frame.body))

    if candidates := [row for row in above[-30:] if could_be_header(row)]:
        header = max(reversed(candidates), key=overlap)
        above.remove(header)
        return header
    # numpy.savetxt writes its header as a comment.
    for row in [row for row in table.comments if row.line == frame.body[0].line - 1]:
        names = [name for name in (row.cells[0].lstrip("#% "), *row.cells[1:]) if name]
        is_prose = any(_TITLE_WORD.fullmatch(word) for name in names for word in name.split())
        header = Row(row.line, names)
        fits = frame.label_column is None and len(names) == size > 1 and are_distinct(names)
        if fits and not is_prose and not header.is_remark():
            frame.guessed.append(f"the comment on {table.place(row)}")
            return header
    return None


def _has_numeric_labels(frame: Frame, margin: int) -> bool:
    body = [row for row in frame.body if not TOTAL.fullmatch(row.cell(margin))]
    labels = [row.cell(margin) for row in body]
    if not body or not are_distinct(labels):
        return False
    if frame.header is not None:
        corner = frame.header.cell(margin)
        others = [name for name in frame.header.cells[margin + 1 :] if name]
        if not corner or set(map(label_key, labels)) <= set(map(label_key, others)):
            return True
        return len(others) == len(body) and not any(map(is_proper_fraction, labels))
    return _span(body) == len(body) + 1 > 2 and _counts_up(labels)


def _take_in_empty_rows(frame: Frame, above: list[Row], below: list[Row], table: Table) -> None:
    """A state's row may hold no number. Any other row without one is a title or a note."""
    header, column = frame.header, frame.label_column
    if header is None or column is None:
        frame.skipped += above + below
        return
    names = {label_key(name) for j, name in enumerate(header.cells) if name and j != column}
    rows, frame.body = sorted(above + frame.body + below), []
    taken = {label_key(row.cell(column)) for row in rows if _holds_numbers(row, table.spaced)}
    for row in rows:
        is_state = row.line > header.line and label_key(row.cell(column)) in names - taken
        is_data = is_state or (row not in above + below and any(map(is_number, row.cells)))
        (frame.body if is_data else frame.skipped).append(row)


def _drop_totals(frame: Frame) -> None:
    """Leave out a last row or column of totals, unless a state is really named so."""
    header, body = frame.header, frame.body
    last_column = (
        max((j for j, name in enumerate(header.cells) if name), default=0) if header else 0
    )
    has_column = header is not None and bool(TOTAL.fullmatch(header.cell(last_column)))
    has_row = len(body) > 1 and bool(TOTAL.fullmatch(body[-1].cell(frame.label_column or 0)))
    if has_row and has_column:
        for row in body[:-1]:
            values = [
                value_of(c) or 0 for c in row.cells[(frame.label_column or 0) + 1 : last_column]
            ]
            if not math.isclose(sum(values), value_of(row.cell(last_column)) or 0, rel_tol=0.2):
                return
    if has_row:
        frame.skipped.append(body.pop())
    if header and has_column:
        frame.skipped_columns.append(header.cell(last_column))
        frame.header, *frame.body = (
            Row(row.line, row.cells[:last_column] + row.cells[last_column + 1 :])
            for row in (header, *body)
        )


def _find_columns(frame: Frame) -> None:
    header, body = frame.header, frame.body
    labels = set(map(label_key, frame.row_names() or ()))
    spare = []
    for column in range(max(len(row.cells) for row in [*body, header or body[0]])):
        heading = header.cell(column) if header else ""
        if column == frame.label_column:
            continue
        if (heading and label_key(heading) in labels) or any(
            is_number(row.cell(column)) for row in body
        ):
            frame.columns.append(column)
        elif remark := next((r.cell(column) for r in body if _is_text(r.cell(column))), None):
            frame.skipped_columns.append(heading or remark)
        elif heading or header is None:
            frame.columns.append(column)
            spare.append(column)
    # An empty column is a state that nothing enters only if the matrix is not square without it.
    while len(frame.columns) > len(body) and spare and (header is None or labels):
        frame.columns.remove(spare.pop())


def _check_square(frame: Frame, table: Table) -> None:
    body, columns = frame.body, frame.columns
    lengths = [sum(j < len(row.cells) for j in columns[-50:]) for row in body]
    if len(set(lengths)) > 1:
        usual = max(lengths, key=lambda n: (n + len(columns[:-50]) == len(body), lengths.count(n)))
        row = next(row for row, length in zip(body, lengths, strict=True) if length != usual)
        found = sum(j < len(row.cells) for j in columns)
        raise InputError(
            f"{table.place(row)} has {counted(found, 'value')}, but others have "
            f"{usual + len(columns[:-50])}. A matrix must be square: write 0 for no transition."
        )
    if len(columns) == len(body):
        return
    odd_one, remedy = "", "Give each state one row and one column"
    if (rows := frame.row_names()) and (headings := frame.column_names()):
        sides = [("row", rows, "column", headings), ("column", headings, "row", rows)]
        side, names, other, others = sides[len(headings) > len(rows)]
        keys = set(map(label_key, others))
        if name := next((name for name in names if label_key(name) not in keys), None):
            odd_one = f" ({side} {quoted(name)} has no {other})"
            remedy += "; an absorbing state's row has 1 in its own column" * (other == "row")
    raise InputError(
        f"the matrix is not square: {counted(len(body), 'row')} and "
        f"{counted(len(columns), 'column')}{odd_one}. {remedy}."
    )

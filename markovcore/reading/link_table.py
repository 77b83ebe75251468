"""Read a table with one link in each row."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from statistics import mode

import numpy as np

from markovcore.errors import InputError
from markovcore.reading.bulk import read_in_bulk
from markovcore.reading.link_columns import WEIGHT_WORDS, LinkColumns
from markovcore.reading.numerals import is_number, is_whole
from markovcore.reading.request import Request, counted, listed, quoted
from markovcore.reading.table import TOTAL, Row, Table
from markovcore.reading.weights import LinkCollector, Weights


def read_links(table: Table, columns: LinkColumns | None, request: Request) -> Weights:
    header = columns.header if columns else None
    body = link_rows(table, header)
    if not body:
        raise InputError("there are no links in it. Write one to a line, like: a,b")
    if columns is None:
        columns = _guess_columns(body, table)
        body = body[1:] if columns.header else body
    kept = range(body[0].line, body[-1].line + 1)
    table.note_skipped([r for r in table.rows if r.line not in kept and r != header], request)
    _note_columns(columns, body, request)
    _note_commented_links(table, body, request)
    weights = read_in_bulk(table.long_text, kept, columns) if table.long_text else None
    if weights is None:
        rows = table.long_text.rows(kept.start) if table.long_text else body
        weights = _collect(takewhile(lambda row: row.line in kept, rows), body, columns, table)
    if columns.header is None and request.layout is None and _starts_with_lone_link(weights):
        raise InputError(
            f"{table.place(body[0])} may be headings or a link: {quoted(weights.states[0])} and "
            f"{quoted(weights.states[1])} appear nowhere else. Change them to source and target, "
            "or add --as links if they are states, or --from-sequence for a series of observations."
        )
    return replace(
        weights.in_numeric_order(),
        are_probabilities=weights.are_probabilities or columns.are_probabilities,
        undirected=_is_marked_undirected(columns, body),
    )


def link_rows(table: Table, header: Row | None = None) -> Sequence[Row]:
    """The rows between any title and any closing notes or totals."""
    rows = [row for row in table.rows if header is None or row.line > header.line]
    if not rows:
        return rows
    sample = rows if len(rows) < 2000 else rows[:1000] + rows[-1000:]
    usual_width = mode(len(row.filled()) for row in reversed(sample[: max(len(sample) - 1, 2)]))
    mentions = Counter(cell for row in sample for cell in row.cells[:10])

    def is_aside(row: Row, at_top: bool) -> bool:
        first, *others = row.filled()
        if mentions[first] > 1 and not table.spaced:
            return False
        if not others:
            return at_top or " " in first or row.is_remark() or bool(TOTAL.fullmatch(first))
        is_new = mentions[first] == 1 and mentions[others[0]] <= 1
        is_total = not at_top and bool(TOTAL.fullmatch(first)) and is_number(others[-1])
        if len(others) + 1 == usual_width:
            return is_new and (is_total or row.is_remark())
        is_prose = table.spaced and len(others) > 1 and not is_number(others[1])
        return is_prose or is_total or row.is_remark()

    start, stop = 0, len(rows)
    while start < stop and is_aside(rows[start], at_top=header is None):
        start += 1
    while start < stop and is_aside(rows[stop - 1], at_top=False):
        stop -= 1
    return rows[start:stop]


def _guess_columns(body: Sequence[Row], table: Table) -> LinkColumns:
    """Source, target and weight in that order, perhaps under headings of the user's own."""
    first, rest = body[0], body[1:200]
    margin = min(next(j for j, cell in enumerate(row.cells) if cell) for row in body[:200])
    weight = margin + 2 if any(row.cell(margin + 2) for row in body[:200]) else None
    if weight is None:
        ends = [margin, margin + 1]
        is_header = all(is_whole(row.cell(j)) for row in rest for j in ends) and not any(
            is_number(first.cell(j)) or not first.cell(j) for j in ends
        )
    else:
        heading = first.cell(weight)
        is_new = not any(cell in row.cells for row in rest for cell in first.filled()[:2])
        is_header = (
            is_new and heading[:1].isalpha() and any(is_number(r.cell(weight)) for r in rest)
        )
        if not any(is_number(row.cell(weight)) for row in body[:200]):
            row = next(row for row in body if row.cell(weight))
            remedy = "Put quotes round names with spaces, or head" if table.spaced else "Head"
            raise InputError(
                f"{table.place(row)}: {quoted(row.cell(weight))} is not a weight. {remedy} the "
                "columns source and target; for a series of states, add --from-sequence."
            )
    return LinkColumns(margin, margin + 1, weight, first if is_header and rest else None)


def _note_columns(columns: LinkColumns, body: Sequence[Row], request: Request) -> None:
    header = columns.header
    used = columns.source, columns.target, columns.weight
    if header is None:
        if any(len(row.filled()) > 3 for row in body[:200]):
            request.note("read the columns as source, target and weight, and skipped the rest.")
        return
    if not columns.has_plain_headings:
        request.note(f"took {listed(header.filled())} for headings.")
    if unused := [name for j, name in enumerate(header.cells) if name and j not in used]:
        request.note(f"skipped the column {listed(unused)}; weights go under the heading weight.")
    if columns.weight is not None and not columns.are_probabilities:
        heading = header.cell(columns.weight)
        if heading and heading.casefold() not in WEIGHT_WORDS:
            request.note(f"took the weights from the column {quoted(heading)}.")


def _note_commented_links(table: Table, body: Sequence[Row], request: Request) -> None:
    """A line that opens with a name like #1 cannot be told from a link commented out."""
    names = {cell for row in body[:2000] for cell in row.cells[:2]}
    for row in table.comments:
        if row.cells[0][1:2].isalnum() and row.cell(1) in names:
            request.note(
                f"skipped {table.place(row)} as a comment; "
                f"if {quoted(row.cells[0])} is a state, put it in double quotes."
            )
            return


def _collect(
    rows: Iterable[Row], sample: Sequence[Row], columns: LinkColumns, table: Table
) -> Weights:
    header = columns.header
    width = max(len(header.cells) if header else 0, mode(len(row.cells) for row in sample[:200]))
    last_used = max(columns.source, columns.target, columns.weight or 0)
    links = LinkCollector()
    for row in rows:
        if header and row.cells == header.cells:
            continue
        limit = max(width, last_used + 1)
        if any(row.cells[limit:]):
            raise InputError(
                f"{table.place(row)} has {counted(len(row.cells), 'cell')}, not {limit}. "
                "Write one link to a line, with quotes round a name that holds the separator."
            )
        weight = None if columns.weight is None else row.cell(columns.weight) or None
        links.add(row.cell(columns.source), row.cell(columns.target), weight, table.place(row))
    return links.weights()


def _starts_with_lone_link(weights: Weights) -> bool:
    if len(weights.sources) < 3 or weights.values is not None or weights.targets[0] != 1:
        return False
    is_alone = np.minimum(weights.sources[1:], weights.targets[1:]).min() > 1
    return bool(is_alone) and not is_number(weights.states[0])


def _is_marked_undirected(columns: LinkColumns, body: Sequence[Row]) -> bool:
    """Gephi says so in a column headed Type."""
    headings = [cell.casefold() for cell in columns.header.cells] if columns.header else []
    return "type" in headings and all(
        row.cell(headings.index("type")).casefold() == "undirected" for row in body
    )

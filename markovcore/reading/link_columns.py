"""Recognise the headings of a list of links."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import digits

from markovcore.reading.numerals import is_number, is_proper_fraction
from markovcore.reading.table import Row

PROBABILITY_WORDS = ("probability", "prob", "p", "pr", "proba", "probabilities", "chance")
WEIGHT_WORDS = ("weight", "weights", "count", "counts", "value", "w", "n", "freq", "frequency")

_SOURCE = re.compile(r"(from|source|src|origin)(node|state|page)?(id|name|url)?|von|de|quelle")
_TARGET = re.compile(
    r"(to|target|tgt|dst|dest|destination|linksto)(node|state|page)?(id|name|url)?|nach|vers|ziel"
)
# These could be states too, so they are headings only if they are not seen again.
_PAIRS = re.compile(
    r"u v|i j|start (end|stop|finish)|tail head|head tail|parent child|row col(umn)?|before after"
    r"|(current|prev|previous)?(state|page)? (next|current)(state|page)?|today tomorrow|page link"
    r"|sender (receiver|recipient)|citing cited|(?P<stem>\D+)1 (?P=stem)2|nodea nodeb"
)
_NOT_A_WEIGHT = re.compile(r"(.*id|index|no|key|label|year|.*date.*|.*time.*)?")


@dataclass(frozen=True)
class LinkColumns:
    source: int = 0
    target: int = 1
    weight: int | None = None
    header: Row | None = None

    @property
    def has_plain_headings(self) -> bool:
        """Whether the header says source and target in so many words."""
        return bool(self.header and _SOURCE.fullmatch(_word(self.header.cell(self.source))))

    @property
    def are_probabilities(self) -> bool:
        if self.header is None or self.weight is None:
            return False
        heading = _word(self.header.cell(self.weight))
        return heading in PROBABILITY_WORDS or "probab" in heading


def find_headings(rows: Sequence[Row]) -> LinkColumns | None:
    """The columns, if one of the first rows names a source and a target."""
    for position, row in enumerate(rows[:30]):
        below = rows[position + 1 : position + 200]
        if len(row.cells) > 100 or not (ends := _ends(row, below)):
            continue
        names = [link.cell(j) for link in below for j in ends]
        # A matrix whose states are named source and target repeats them beside its rows.
        beside = {c for link in below for j, c in enumerate(link.cells[:5]) if j not in ends}
        if beside >= {row.cell(j) for j in ends}:
            continue
        if all(names[:2]) and not any(map(is_proper_fraction, names)):
            return LinkColumns(*ends, _weight_column(row, below, ends), row)
    return None


def _word(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.casefold())


def _ends(row: Row, below: Sequence[Row]) -> tuple[int, int] | None:
    words = list(map(_word, row.cells))
    sources = [j for j, word in enumerate(words) if _SOURCE.fullmatch(word)]
    targets = [j for j, word in enumerate(words) if _TARGET.fullmatch(word)]
    widest = max((len(link.cells) for link in below), default=len(words))
    if sources and targets and max(sources[0], targets[0]) < widest:
        return sources[0], targets[0]
    first = next((j for j, word in enumerate(words) if word), 0)
    if not _PAIRS.fullmatch(" ".join(words[first : first + 2])) or not below:
        return None
    # Above page7 and page9, page1 is a state as well.
    stems = {name.rstrip(digits) for name in row.cells[first : first + 2]}
    is_seen_again = any(cell.rstrip(digits) in stems for link in below for cell in link.cells)
    return None if is_seen_again else (first, first + 1)


def _weight_column(header: Row, below: Sequence[Row], ends: tuple[int, int]) -> int | None:
    others = {j: _word(cell) for j, cell in enumerate(header.cells) if j not in ends}
    for wanted in (*PROBABILITY_WORDS, *WEIGHT_WORDS):
        for column, word in others.items():
            if word == wanted or (len(wanted) > 5 and wanted in word):
                return column
    numeric = [
        column
        for column, word in others.items()
        if not _NOT_A_WEIGHT.fullmatch(word)
        and 2 * sum(is_number(row.cell(column)) for row in below) >= len(below)
    ]
    if len(numeric) == 1:
        return numeric[0]
    is_unnamed = not header.cell(2) and ends == (0, 1)
    return 2 if is_unnamed and any(is_number(row.cell(2)) for row in below) else None

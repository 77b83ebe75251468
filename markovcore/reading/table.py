"""Rows of text cells, whether from a delimited file, a worksheet or nested lists."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from markovcore.reading.request import Request, quoted

if TYPE_CHECKING:
    from markovcore.reading.delimited import DelimitedText

TOTAL = re.compile(
    r"((row|col|column|grand)[ ._]?)?(totals?|sums?)\W*|all|Σ|summe|gesamt|somme|suma", re.I
)
_REMARK = re.compile(r"[^:]*\w ?:( .*)?|\*.* .*", re.DOTALL)


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def is_remark(self) -> bool:
        """Whether it opens like "Source: a survey"."""
        return bool(_REMARK.fullmatch(next(filter(None, self.cells), "")))


@dataclass(frozen=True)
class Table:
    rows: Sequence[Row]
    """Those that are not blank. Of a long text, only the first and the last."""
    unit: str = "row"
    """What a message calls a row."""
    spaced: bool = False
    """Single spaces part the cells, so a title or a name of several words is several cells."""
    comments: Sequence[Row] = field(default_factory=list)
    long_text: "DelimitedText | None" = None

    def place(self, row: Row) -> str:
        return f"{self.unit} {row.line}"

    def all_rows(self) -> Iterable[Row]:
        return self.long_text.rows() if self.long_text else self.rows

    def note_skipped(self, rows: Sequence[Row], request: Request) -> None:
        if rows:
            more = f" and {len(rows) - 1} more" if len(rows) > 1 else ""
            text = quoted(" ".join(rows[0].filled()))
            request.note(f"skipped {self.place(rows[0])} ({text}){more}, as not part of the table.")


def table_of(rows: Iterable[Iterable[object]], first_line: int = 1) -> Table:
    numbered = (Row(n, list(map(cell_text, row))) for n, row in enumerate(rows, first_line))
    return Table([row for row in numbered if any(row.cells)])


def cell_text(value: object) -> str:
    """A value as it would be typed."""
    if value is None:
        return ""
    text = str(value).strip()
    return text if isinstance(value, str) else text.removesuffix(".0")

"""Split text into a table: find the separator, and leave out comments."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from markovcore.errors import InputError
from markovcore.reading.sizes import check_cells, check_links
from markovcore.reading.table import Row, Table

SPACES = " "
WIDE_GAPS = "  "
MOST_SHORT_LINES = 10_000
"""A longer text cannot be a matrix within the limits, and is not held as rows."""

_SAMPLED_LINES = 200
_ONE_NAME = re.compile(r'"[^"\n]*"|\[,?\d+,?\]')
"""Quoted, or R's [,1]: what looks like a separator in it is none."""
_WORD = re.compile(r""""((?:[^"]|"")*)"(?!\S)|('[^']*'(?!\S)|“[^”]*”(?!\S)|\S+)""")
_WIDE_GAP = re.compile(r"\s{2,}|\t")
_RULE = re.compile(r"[\s|+:]*[-=_]{3}[-=_\s|+:]*|\|[\s|:]*-[-\s|:]*:[-\s|:]*")
_DECLARED = re.compile(r'\s*"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_TRAILING_COMMENT = re.compile(r'\s#\s[^"]*$')
_DECIMAL_COMMA = re.compile(r"(?<!\S)\d+,\d+(e[+-]?\d+)?%?(?!\S)", re.IGNORECASE)
_MARKS = ("#", "%", "//")


def split_table(text: str, separator: str | None = None) -> Table:
    line_count = text.count("\n")
    check_links(line_count)
    delimited = DelimitedText(text, separator)
    spaced = delimited.separator == SPACES
    if line_count <= MOST_SHORT_LINES:
        check_cells(text.count(delimited.separator) if not spaced else _word_count(text))
        return Table(list(delimited.rows()), "line", spaced, delimited.comments)
    head = list(islice(delimited.rows(), _SAMPLED_LINES))
    tail = list(delimited.rows(first_line=max(line_count - _SAMPLED_LINES, _line_after(head))))
    return Table(head + tail, "line", spaced, delimited.comments, long_text=delimited)


def sample_lines(text: str) -> list[str]:
    """The first lines that are neither blank nor plainly comments."""
    lines = (line for line in _lines(text, 0) if line.strip())
    content = (line for line in lines if not re.match(r"\s*([#%]+(\s|$)|//)", line))
    return [line[:2000] for line in islice(content, _SAMPLED_LINES)]


class DelimitedText:
    def __init__(self, text: str, separator: str | None) -> None:
        if declared := _DECLARED.match(text):
            separator = declared[1] if declared[1] != '"' else None
            text = "\n" * declared[0].count("\n") + text[declared.end() :]
        self.text = text
        self.separator = separator or _find_separator(sample_lines(text))
        self.comments: list[Row] = []
        gap = re.escape(self.separator)
        self._marked_word = re.compile(rf'[#%][^\s"{gap}#%][^\s"{gap}]*')
        # A state may be named #1. It then also appears somewhere other than first in a line.
        self._marked_names = {
            word
            for mark in "#%"
            for word in re.findall(rf'{mark}(?<=[ \t"{gap}].)[^\s"{gap}]+', text)
        }

    def is_comment(self, line: str) -> bool:
        if not line.startswith(_MARKS):
            return False
        if not (first := self._marked_word.match(line)):
            return True
        second = line[first.end() :].lstrip(self.separator + " \t")
        return first[0] not in self._marked_names and not self._marked_word.match(second)

    def offset(self, line: int) -> int:
        """Where `line` starts, counted from whichever end is nearer."""
        from_end = self.text.count("\n") + 2 - line
        if line < from_end:
            return sum(len(text) + 1 for text in islice(_lines(self.text, 0), line - 1))
        position = len(self.text)
        for _ in range(from_end):
            position = self.text.rfind("\n", 0, position)
        return position + 1

    def rows(self, first_line: int = 1) -> Iterator[Row]:
        lines = enumerate(_lines(self.text, self.offset(first_line)), first_line)
        for number, line in lines:
            bare = line.strip()
            if not bare or _RULE.fullmatch(bare):
                continue
            if self.is_comment(bare):
                if len(self.comments) < _SAMPLED_LINES:
                    self.comments.append(Row(number, self._cells(bare, number)))
                continue
            if self.separator not in (SPACES, WIDE_GAPS) and '"' in line:
                line = self._with_continuation(line, lines, number)
            if "#" in line:
                line = _TRAILING_COMMENT.sub("", line)
            if any(cells := self._cells(line, number)):
                yield Row(number, cells)

    def _with_continuation(self, line: str, lines: Iterator[tuple[int, str]], number: int) -> str:
        """A line, and those that a quoted cell runs on to."""
        if line.count('"') % 2 and re.search(rf'(^|{re.escape(self.separator)}) *"[^"]*$', line):
            for _, following in islice(lines, 5):
                line += " " + following
                if line.count('"') % 2 == 0:
                    return line
            raise InputError(f"line {number}: a quotation mark is not closed. Close or remove it.")
        return line

    def _cells(self, line: str, number: int) -> list[str]:
        if self.separator == SPACES:
            if not any(quote in line for quote in "\"'“"):
                return line.split()
            return [bare or inner.replace('""', '"') for inner, bare in _WORD.findall(line)]
        if self.separator == WIDE_GAPS:
            return [cell.strip('"') for cell in _WIDE_GAP.split(line.strip())]
        if self.separator == "|" and line.strip().startswith("|"):
            line = line.strip()[1:].removesuffix("|")
        if '"' not in line:
            return [cell.strip() for cell in line.split(self.separator)]
        try:
            cells = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"line {number}: {error}. Check its quotation marks.") from None
        return [cell.strip() for cell in cells]


def _lines(text: str, start: int) -> Iterator[str]:
    """The lines from `start` on, without copying the whole text."""
    while start < len(text):
        end = text.find("\n", start + 65_536)
        end = len(text) if end < 0 else end
        yield from text[start:end].split("\n")
        start = end + 1


def _line_after(rows: Sequence[Row]) -> int:
    return rows[-1].line + 1 if rows else 1


def _word_count(text: str) -> int:
    """Roughly: aligned columns have many spaces to a cell."""
    return text.count(" ") - 2 * text.count("  ")


def _find_separator(sample: Sequence[str]) -> str:
    lines = [_ONE_NAME.sub("q", _TRAILING_COMMENT.sub("", line)) for line in sample]
    lines = [line for line in lines if not _RULE.fullmatch(line)]
    # Lines that end in a number are data; titles and notes would muddle the vote.
    numeric = [line for line in lines if re.search(r"\d%?[\s,;|]*$", line[-200:])]
    voters = numeric if len(numeric) > 1 and 3 * len(numeric) >= len(lines) else lines
    for separator in "\t;|,":
        parted = [line for line in voters if separator in _inner_part(line, separator)]
        if not parted or 2 * len(parted) < len(voters):
            continue
        if separator == "\t" and _tabs_only_align(parted, len(lines)):
            return WIDE_GAPS
        if separator == "," and all(map(_has_only_decimal_commas, parted)):
            break
        return separator
    narrow = {len(line.split()) for line in voters}
    wide = {len(_WIDE_GAP.split(line.strip())) for line in voters}
    has_spaced_names = len(narrow) > 1 or (narrow != wide and not numeric)
    return WIDE_GAPS if has_spaced_names and len(wide) == 1 and wide != {1} else SPACES


def _inner_part(line: str, separator: str) -> str:
    """`line` without what only looks like `separator`: a closing semicolon, a tab for looks."""
    if separator == "\t":
        return re.sub(r"[,;|]\t+", "", line) if "\t" in line.strip() or " " not in line else ""
    if separator == ";" and line.count(";") == 1 and re.search(r"\S[ ,]\S", line):
        return line.rstrip().removesuffix(";")
    return line


def _tabs_only_align(lines: Sequence[str], line_count: int) -> bool:
    widths = {line.rstrip().count("\t") + 1 for line in lines}
    filled = {len(_WIDE_GAP.split(line.strip())) for line in lines}
    names_only = not any(re.search(r"\t[\d.]", line) for line in lines)
    return len(widths) > 1 and len(filled) == 1 and (max(widths) > line_count + 1 or names_only)


def _has_only_decimal_commas(line: str) -> bool:
    return len(line.split()) > 1 and "," not in _DECIMAL_COMMA.sub("", line)

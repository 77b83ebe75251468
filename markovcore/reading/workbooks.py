"""Read a sheet of an Excel workbook."""

import io
import re
import zipfile
from contextlib import suppress
from dataclasses import replace

from markovcore.errors import InputError
from markovcore.reading.interpretation import interpret
from markovcore.reading.layout import read_table
from markovcore.reading.request import Request, reading_as
from markovcore.reading.sizes import check_cells
from markovcore.reading.table import Table, table_of
from markovcore.reading.weights import Weights

_CELL_REFERENCE = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]{1,7})(\d{1,12})""")


def check_sheet_sizes(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle, however few of its cells are filled."""
    for name in archive.namelist():
        if "worksheets/" in name and name.endswith(".xml"):
            with reading_as("a workbook"):
                cells = _CELL_REFERENCE.findall(archive.read(name))
            height = max((int(row) for _, row in cells), default=0)
            width = max(map(_column_number, {column for column, _ in cells}), default=0)
            check_cells(height * width)


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**power for power, code in enumerate(reversed(letters.upper())))


def read_workbook(data: bytes, request: Request) -> Weights:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with reading_as("a workbook"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible or sheet.name == request.variable
        }
    tables = {name: table_of(map(_shown, row) for row in rows) for name, rows in sheets.items()}
    tables = {name: table for name, table in tables.items() if table.rows}
    if not tables:
        raise InputError("its sheets are empty. Give a matrix or a list of links.")
    names = list(tables)
    if request.from_sequence and len(names) == 1 and request.variable not in names:
        return read_table(tables[names[0]], request)
    if len(names) > 1 and request.variable is None:
        names = [name for name in names if _is_chain(tables[name], request)]
    return read_table(tables[request.choose("sheet", list(tables), names)], request)


def _shown(cell: object) -> object:
    """Spreadsheets keep 15 digits: beyond them, =1-0.7 is not 0.3."""
    return f"{cell:.15g}" if isinstance(cell, float) else getattr(cell, "value", cell)


def _is_chain(table: Table, request: Request) -> bool:
    with suppress(InputError):
        trial = replace(request.trial(), variable=None)
        interpret(read_table(table, trial), trial, "")
        return True
    return False

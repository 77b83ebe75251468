"""Decide whether a table is a matrix, a list of links or a series of observations."""

from statistics import mode

from markovcore.errors import InputError
from markovcore.reading.interpretation import find_fit
from markovcore.reading.link_columns import find_headings
from markovcore.reading.link_table import link_rows, read_links
from markovcore.reading.matrix_frame import BLANKS, Frame, find_frame
from markovcore.reading.matrix_table import read_matrix
from markovcore.reading.numerals import is_number, is_proper_fraction, is_whole
from markovcore.reading.request import Request
from markovcore.reading.sequences import read_observations
from markovcore.reading.table import Table
from markovcore.reading.weights import Weights


def read_table(table: Table, request: Request) -> Weights:
    if not table.rows:
        raise InputError("there is nothing in it. Give a matrix or a list of links.")
    if request.from_sequence:
        return read_observations(table, request)
    if request.layout == "matrix":
        if table.long_text:
            raise InputError("it has too many lines for a matrix. Give it as a list of links.")
        return read_matrix(table, find_frame(table), request)
    headings = find_headings(table.rows)
    if headings or request.layout == "links" or table.long_text:
        return read_links(table, headings, request)
    if not _could_be_links(table):
        return read_matrix(table, find_frame(table), request)
    try:
        frame = find_frame(table)
        trial = request.trial()
        matrix = read_matrix(table, frame, trial)
    except InputError:
        if request.orientation:
            raise
        return read_links(table, None, request)
    fits = find_fit(matrix, request) is not None
    if not (fits or request.orientation or _is_likelier_matrix(frame, matrix)):
        request.note("read as a list of links, but it could be a matrix: --as matrix reads it so.")
        return read_links(table, None, request)
    request.notes += trial.notes
    if not fits or frame.guessed:
        request.note("read as a matrix, but it could be a list of links: --as links reads it so.")
    return read_matrix(table, frame, request.trial())


def is_tall(height: int, width: int) -> bool:
    """Whether a table is too tall to be a matrix with a row too many."""
    return height > 3 * width


def _could_be_links(table: Table) -> bool:
    rows = link_rows(table)[:200]
    if not rows:
        return False
    margin = min(next(j for j, cell in enumerate(row.cells) if cell) for row in rows)
    ends = [(row.cell(margin), row.cell(margin + 1)) for row in rows]
    if not ends[0][0] or any(is_proper_fraction(name) for pair in ends for name in pair):
        return False
    is_binary = all(set(row.filled()) <= {"0", "1"} for row in rows)
    if is_binary and len(rows) != 3 and any(row.cell(margin + 2) == "0" for row in rows):
        return False  # An adjacency matrix with a row too few or too many.
    targets = [target for _, target in ends[len(ends) > 1 :] if target not in BLANKS]
    if 2 * len(targets) < len(ends) - 1 or not targets:
        return False
    width = mode(len(row.filled()) for row in rows)
    if 2 * sum(map(is_number, targets)) < len(targets):
        # Either names, or the second words of a matrix's row names.
        return not any(sum(map(is_proper_fraction, row.cells[:50])) > 1 for row in rows)
    has_corner = table.spaced and len(rows[0].cells) == width - 1 > 1
    return not has_corner and (width <= 3 or is_tall(len(rows), width))


def _is_likelier_matrix(frame: Frame, matrix: Weights) -> bool:
    if frame.guessed or frame.skipped_columns or len(frame.body) < 2:
        return False
    if frame.label_column is not None or matrix.values is None:
        return True
    cells = [cell for row in frame.body for cell in row.filled()]
    return all(map(is_whole, cells)) or bool((matrix.values <= 1).all())

"""Read a NumPy array or a SciPy sparse matrix."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from markovcore.chain import Floats
from markovcore.errors import InputError
from markovcore.reading.layout import is_tall, read_table
from markovcore.reading.names import numbered
from markovcore.reading.numerals import weight_of
from markovcore.reading.request import Request, quoted
from markovcore.reading.sequences import fit_sequences
from markovcore.reading.sizes import check_cells, check_links, check_states
from markovcore.reading.table import cell_text, table_of
from markovcore.reading.weights import MOST_EXACT_LINKS, Weights


def is_sparse(value: object) -> bool:
    return hasattr(value, "tocoo")


def read_array(array: Any, request: Request, names: Sequence[str] | None = None) -> Weights:
    if is_sparse(array):
        return _read_sparse(array, request, names)
    array = np.asarray(array)
    check_cells(array.size)
    if request.from_sequence and array.ndim in (1, 2):
        rows = array.reshape(1, -1) if 1 in array.shape else np.atleast_2d(array)
        return fit_sequences((list(map(observed_text, row)) for row in rows.tolist()), request)
    if array.ndim == 2 and array.dtype.kind in "OU":
        return read_table(table_of(array.tolist()), request)
    _check_real(array)
    height, width = array.shape
    is_links = request.layout == "links" if request.layout else is_tall(height, width)
    if is_links and width in (2, 3) and (array[:, :2] == np.floor(array[:, :2])).all():
        return _read_link_array(array)
    _check_square(height, width)
    sources, targets = np.nonzero(array)
    values = array[sources, targets]
    return _weights(names or numbered(height), sources, targets, values, request.layout != "links")


def observed_text(value: object) -> str:
    """An observed state's name; NaN and None are missing observations."""
    return "" if isinstance(value, float) and np.isnan(value) else cell_text(value)


def _read_sparse(matrix: Any, request: Request, names: Sequence[str] | None) -> Weights:
    _check_real(matrix)
    _check_square(*matrix.shape)
    check_states(matrix.shape[0])
    check_links(matrix.nnz)
    entries = matrix.tocoo()
    kept = entries.data != 0
    return _weights(
        names or numbered(matrix.shape[0]),
        entries.row[kept],
        entries.col[kept],
        entries.data[kept],
        request.layout != "links",
    )


def _read_link_array(array: NDArray[Any]) -> Weights:
    numbers, codes = np.unique(array[:, :2], return_inverse=True)
    states = list(map(cell_text, numbers.tolist()))
    if array.shape[1] == 2:
        return Weights(states, codes[:, 0], codes[:, 1], None)
    kept = array[:, 2] != 0
    return _weights(states, codes[kept, 0], codes[kept, 1], array[kept, 2], is_matrix=False)


def _check_real(array: Any) -> None:
    if array.ndim != 2:
        raise InputError(
            f"the array has the shape {array.shape}. Give a square matrix, "
            "or add --from-sequence for a series of observed states."
        )
    if array.dtype.kind not in "biuf":
        raise InputError(f"the array holds {array.dtype.name} values. Give real numbers.")


def _check_square(height: int, width: int) -> None:
    if height != width:
        hint = "; for a list of links, add --as links" if width in (2, 3) else ""
        raise InputError(
            f"the matrix is not square: it is {height:,} by {width:,}. "
            f"Give each state one row and one column{hint}."
        )


def _weights(
    states: Sequence[str], sources: Any, targets: Any, entries: NDArray[Any], is_matrix: bool
) -> Weights:
    values: Floats = entries.astype(np.float64)
    for bad in np.flatnonzero(~np.isfinite(values) | (values < 0))[:1]:
        try:
            weight_of(cell_text(entries[bad]))
        except InputError as error:
            row, column = quoted(states[sources[bad]]), quoted(states[targets[bad]])
            raise InputError(f"row {row}, column {column}: {error}") from None
    is_float = entries.dtype.kind == "f"
    spellings = None
    if len(values) <= MOST_EXACT_LINKS:
        # A float32 prints as the short decimal that it was made from.
        spellings = list(map(cell_text, entries if is_float else values.tolist()))
        values = np.array(spellings, dtype=np.float64)
    precision = max(Weights.precision, 4 * float(np.finfo(entries.dtype).eps) if is_float else 0)
    return Weights(states, sources, targets, values, spellings, is_matrix, precision=precision)

"""Read NumPy, MATLAB and Matrix Market files. Sizes are checked first; nothing is unpickled."""

import io
import math
import re
import struct
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from typing import IO, Any

import numpy as np

from markovcore.errors import InputError
from markovcore.reading.arrays import is_sparse, read_array
from markovcore.reading.names import are_distinct, clean_name
from markovcore.reading.objects import NAME_KEYS
from markovcore.reading.request import Request, quoted, reading_as
from markovcore.reading.sizes import check_bytes, check_cells, check_links, check_states
from markovcore.reading.weights import Weights

_MAT_HEADER_BYTES = 128
_MAT_COMPRESSED = 15
_TRY_LOADMAT = """
import io, sys, scipy.io
scipy.io.loadmat(io.BytesIO(sys.stdin.buffer.read()), variable_names=sys.argv[1:])
"""


def read_npy(data: bytes, request: Request) -> Weights:
    with reading_as("a NumPy array"):
        array = _load_npy(io.BytesIO(data))
    return read_array(array, request)


def read_npz(data: bytes, request: Request) -> Weights:
    with reading_as("NumPy arrays"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        arrays = {n.removesuffix(".npy"): _load_npy(archive.open(n)) for n in archive.namelist()}
        if {"format", "shape", "data"} <= arrays.keys():
            arrays = {"matrix": _load_sparse(data, arrays["shape"])}
    return _read_variables(arrays, request)


def _load_npy(stream: IO[bytes]) -> Any:
    npy: Any = np.lib.format
    is_first_version = npy.read_magic(stream) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        raise InputError("it holds pickled objects, which could run code. Save plain numbers.")
    check_cells(math.prod(shape))
    check_bytes(math.prod(shape) * dtype.itemsize)
    stream.seek(0)
    return npy.read_array(stream, allow_pickle=False)


def _load_sparse(data: bytes, shape: Any) -> Any:
    from scipy.sparse import load_npz

    check_states(int(shape.max()))
    return _validated(load_npz(io.BytesIO(data)))


def _validated(value: Any) -> Any:
    """SciPy trusts a compressed matrix's indices, and crashes on damaged ones."""
    if hasattr(value, "check_format"):
        value.check_format(full_check=True)
    return value


def read_mat(data: bytes, request: Request) -> Weights:
    from scipy.io import loadmat, whosmat

    if data.startswith(b"MATLAB 7.3"):
        raise InputError("MATLAB 7.3 files are not read. Save it with save(…, '-v7').")
    with reading_as("a MATLAB file"):
        listing = whosmat(io.BytesIO(data))
        chosen = (request.variable or "").split(".")[0]
        if any(name == chosen for name, *_ in listing):
            listing = [v for v in listing if v[0] == chosen or v[2] in ("cell", "char")]
        for _, shape, kind in listing:
            if kind == "sparse":
                check_states(max(shape))
            else:
                check_cells(math.prod(shape))
        _check_inflated_size(data)
        names = [name for name, *_ in listing]
        _check_survivable(data, names)
        loaded = loadmat(io.BytesIO(data), variable_names=names)
        variables = dict(_fields({name: loaded[name] for name in names}))
    return _read_variables(variables, request)


def _check_survivable(data: bytes, names: list[str]) -> None:
    """Some damage crashes SciPy's reader outright, so another process tries the file first."""
    trial = subprocess.run(
        [sys.executable, "-P", "-c", _TRY_LOADMAT, *names], input=data, capture_output=True
    )
    if trial.returncode not in (0, 1):
        raise InputError("the MATLAB file is damaged. Save it again.")


def _check_inflated_size(data: bytes) -> None:
    """A compressed variable starts with its full size, whatever it nests."""
    order = {b"IM": "<", b"MI": ">"}.get(data[_MAT_HEADER_BYTES - 2 : _MAT_HEADER_BYTES])
    position, total = _MAT_HEADER_BYTES, 0
    while order and position + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}II", data, position)
        position += 8
        if kind == _MAT_COMPRESSED:
            tag = zlib.decompressobj().decompress(data[position : position + 4096], 8)
            total += struct.unpack(f"{order}II", tag)[1]
        position += size
    check_bytes(total)


def _fields(variables: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """The variables, with each struct opened up: Problem.A."""
    for name, value in variables.items():
        if isinstance(value, np.ndarray) and value.dtype.names and value.size == 1:
            yield from _fields({f"{name}.{key}": value.flat[0][key] for key in value.dtype.names})
        elif isinstance(value, np.ndarray) and value.dtype.hasobject:
            texts = [np.asarray(cell) for cell in value.flat]
            if all(text.dtype.kind == "U" and text.size == 1 for text in texts):
                yield name, np.array([text.item() for text in texts], dtype=str)
        elif is_sparse(value) or isinstance(value, np.ndarray):
            yield name, _validated(value)


def _read_variables(variables: Mapping[str, Any], request: Request) -> Weights:
    def is_plausible(value: Any) -> bool:
        if request.from_sequence:
            return not is_sparse(value) and value.size == max(value.shape, default=0) > 1
        if value.ndim != 2 or value.dtype.kind not in "biuf":
            return False
        height, width = value.shape
        return bool(height == width > 1 or (request.layout == "links" and width in (2, 3)))

    plausible = [name for name, value in variables.items() if is_plausible(value)]
    only = list(variables) if len(variables) == 1 else []
    array = variables[request.choose("variable", list(variables), plausible or only)]
    is_square = array.ndim == 2 and array.shape[0] == array.shape[1] and not request.from_sequence
    names = _state_names(variables, array.shape[0], request) if is_square else None
    return read_array(array, request, names)


def _state_names(variables: Mapping[str, Any], size: int, request: Request) -> list[str] | None:
    candidates = {
        name: [clean_name(text) for text in value.astype(str).ravel().tolist()]
        for name, value in variables.items()
        if value.dtype.kind == "U" or (name.casefold() in NAME_KEYS and value.dtype.kind in "iu")
        if not is_sparse(value) and value.size == size
    }
    for name in sorted(candidates, key=lambda name: name.casefold() not in NAME_KEYS):
        if are_distinct(candidates[name]):
            request.note(f"took the states' names from {quoted(name)}.")
            return candidates[name]
    return None


def read_matrix_market(text: str, request: Request) -> Weights:
    from scipy.io import mminfo, mmread

    banner, _, body = text.lstrip().partition("\n")
    kind = banner.casefold().split()[1:]
    body = re.sub(r"(?m)^[ \t]*%.*\n?", "", body).strip()
    # SciPy stops at the first odd character of a value, and would read 1/2 as 1.
    if odd := re.search(r"[^\d\s.eE+-]\S*", body, re.ASCII):
        word = body[: odd.start()][-40:].split(" ")[-1].split("\n")[-1] + odd[0]
        raise InputError(f"{quoted(word)} is not a Matrix Market number. Write it like 0.25.")
    header = " ".join(["%%MatrixMarket", *("real" if word == "integer" else word for word in kind)])
    data = f"{header}\n{body}\n".encode()
    with reading_as("Matrix Market"):
        height, width, entries, storage, field, _ = mminfo(io.BytesIO(data))
        check_states(max(height, width))
        check_links(entries if storage == "coordinate" else height * width)
        matrix = mmread(io.BytesIO(data))
    if field != "pattern":
        return read_array(matrix, request)
    matrix.sum_duplicates()
    return read_array(matrix.astype(bool), request)

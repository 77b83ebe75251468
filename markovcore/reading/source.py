"""Find what a CHAIN argument refers to, and read it."""

import os
import re
import sys
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from markovcore.chain import Chain
from markovcore.errors import InputError
from markovcore.presets import PRESETS, is_preset, preset
from markovcore.reading.arrows import ARROW
from markovcore.reading.formats import decode, read_binary, read_limited, read_text, unpack
from markovcore.reading.interpretation import interpret
from markovcore.reading.names import clean_name
from markovcore.reading.objects import read_object
from markovcore.reading.request import Layout, Orientation, Request, quoted
from markovcore.reading.sizes import check_bytes
from markovcore.reading.weights import Weights

_FILE_NAME = re.compile(r"[^\[{\n;,]*(\.[A-Za-z]\w{0,7}|[/\\][^\W\d]\w*)")


class Reading(NamedTuple):
    chain: Chain
    notes: tuple[str, ...] = ()
    """One-line statements of how the input was read, for the caller to show."""


def read_chain(
    source: object,
    *,
    orientation: Orientation | None = None,
    layout: Layout | None = None,
    undirected: bool = False,
    variable: str | None = None,
    from_sequence: bool = False,
) -> Reading:
    """Read a preset's name, a path, "-" for standard input, inline text or a Python object.

    `orientation` says whether a matrix's rows or its columns are the states left, and `layout`
    whether a table is a matrix or a list of links. `variable` names the variable, sheet, key,
    column or edge attribute to read. `from_sequence` fits a chain to observed states.
    """
    request = Request(orientation, layout, undirected, variable, from_sequence)
    if isinstance(source, str) and is_preset(source):
        source = preset(source)
    if isinstance(source, Chain):
        unused = f"{source.name}: the options for reading a file do not apply to it."
        return Reading(source, () if request == Request() else (unused,))
    path = _as_path(source, from_sequence)
    label = str(path) if path else "stdin" if _is_stdin(source) else ""
    try:
        weights = _read(source, path, request)
        name = Path(path.name.removesuffix(".gz")).stem if path else "chain"
        chain = interpret(weights, request, clean_name(name) or "chain")
    except InputError as error:
        raise InputError(_labelled(label, str(error))) from error.__cause__
    if request.variable is not None:
        request.note("--variable was not used: there is nothing to choose between.")
    return Reading(chain, tuple(_labelled(label, note) for note in request.notes))


def _labelled(label: str, statement: str) -> str:
    return f"{label}: {statement}" if label else statement[:1].upper() + statement[1:]


def _is_stdin(source: object) -> bool:
    return isinstance(source, str) and source == "-"


def _as_path(source: object, from_sequence: bool) -> Path | None:
    """The file that `source` names, unless it is itself the data."""
    if not isinstance(source, str | os.PathLike) or _is_stdin(source):
        return None
    text = os.fsdecode(source)
    with suppress(OSError, ValueError, RuntimeError):
        if text and (path := Path(text).expanduser()).exists():
            return path
    if isinstance(source, str) and not _FILE_NAME.fullmatch(text):
        if from_sequence or re.search(r"[\[{\n\r;]", text) or ARROW.search(text):
            return None
    elif isinstance(source, str) and ARROW.search(text):
        return None
    raise InputError(_not_found(text))


def _not_found(text: str) -> str:
    path = Path(text)
    choices = list(PRESETS)
    with suppress(OSError, ValueError):
        choices += [str(other) for other in islice(path.parent.iterdir(), 2000) if other.is_file()]
    close = get_close_matches(text, choices, n=1, cutoff=0.75)
    hint = "Check the path, or see the presets with `markovreel list`."
    if "(" in text and "," in text:
        hint = "Type a matrix like '[0.9 0.1; 0.5 0.5]', or links like 'A->B, B->A'."
    shown = f"'{text}'" if text.isprintable() and len(text) < 300 else quoted(text)
    return f"There is no file or preset {shown}. " + (
        f"Did you mean '{close[0]}'?" if close else hint
    )


def _read(source: object, path: Path | None, request: Request) -> Weights:
    if path is None and not _is_stdin(source):
        if isinstance(source, str):
            return read_text(source, "", request)
        return read_object(source, request)
    suffix = Path(path.name.casefold().removesuffix(".gz")).suffix if path else ""
    data = unpack(_file_bytes(path) if path else _stdin_bytes())
    if weights := read_binary(data, suffix, request):
        return weights
    text = decode(data)
    del data
    return read_text(text, suffix, request)


def _file_bytes(path: Path) -> bytes:
    if path.is_dir():
        raise InputError("this is a folder. Give the file in it that holds the chain.")
    try:
        check_bytes(path.stat().st_size)
        with path.open("rb") as stream:
            return read_limited(stream)
    except OSError as error:
        raise InputError(f"{error.strerror}. Check that you may read it.") from error


def _stdin_bytes() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("nothing is piped in. Pipe a chain in, or give a file's name.")
    return read_limited(sys.stdin.buffer)

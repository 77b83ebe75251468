"""Tell formats apart by their content, and hand each to its reader."""

import gzip
import io
import json
import re
import zipfile
from dataclasses import replace
from typing import IO

from markovcore import limits
from markovcore.errors import InputError
from markovcore.reading import array_files
from markovcore.reading.arrows import has_arrows, read_arrows
from markovcore.reading.brackets import split_brackets
from markovcore.reading.delimited import sample_lines, split_table
from markovcore.reading.dot import read_dot
from markovcore.reading.graphs import read_gml, read_graphml
from markovcore.reading.layout import read_table
from markovcore.reading.objects import parse_json, read_nested, read_object
from markovcore.reading.pajek import read_pajek
from markovcore.reading.request import Request, reading_as
from markovcore.reading.sequences import read_observed_text
from markovcore.reading.sizes import check_bytes
from markovcore.reading.weights import Weights
from markovcore.reading.workbooks import check_sheet_sizes, read_workbook

_LINK_SUFFIXES = (".edges", ".edgelist", ".ncol")
_DOT = r'(?i)(?:\s|//.*|#.*|/\*(?s:.*?)\*/)*+(strict\s+)?(di)?graph\b\s*("[^"]*"|[\w.]+)?\s*\{'
_TEXT_FORMATS = (
    (re.compile(r"(?i)\s*%+ ?MatrixMarket"), array_files.read_matrix_market),
    (re.compile(r"\s*<(\?xml|!--|!DOCTYPE|graphml)"), read_graphml),
    (re.compile(_DOT), read_dot),
    (re.compile(r'(?:\s|#.*|\w+ +(?:"[^"]*"|[\d.]+))*+graph\s*\['), read_gml),
    (re.compile(r"(?i)(?:\s|[%#].*)*+\*(vertices|network)\b"), read_pajek),
)
_JSON = re.compile(r"(?:\s|//.*)*+[\[{]")
_FENCED = re.compile(r"(?ms)^```[\w-]*[ \t]*$(.*?)^```")
_EDGE_DATA = re.compile(r"(?m)[ \t,]\{(?:'.*)?\}$")
_EDGE_WEIGHT = re.compile(r"'weight': (?:np\.\w+\()?([^,})]+)")


def read_limited(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    """All of a stream whose length is not known beforehand."""
    data = io.BytesIO()
    while block := stream.read(min(1 << 22, limits.MAX_FILE_BYTES + 1)):
        data.write(block)
        check_bytes(data.tell())
    return data.getvalue()


def unpack(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    with reading_as("a gzip file"):
        # The last four bytes give the unpacked size, modulo 2³².
        check_bytes(int.from_bytes(data[-4:], "little"))
        return read_limited(gzip.GzipFile(fileobj=io.BytesIO(data)))


def read_binary(data: bytes, suffix: str, request: Request) -> Weights | None:
    """The weights, if `data` is in one of the binary formats."""
    if data.startswith(b"\x93NUMPY"):
        return array_files.read_npy(data, request)
    if b"\0" in data[:256] and (data.startswith(b"MATLAB") or suffix == ".mat"):
        return array_files.read_mat(data, request)
    if data.startswith(b"\xd0\xcf\x11\xe0") or b"vnd.oasis.opendocument" in data[:100]:
        raise InputError("this kind of workbook is not read. Save it as .xlsx, with no password.")
    if data.startswith(b"\x80") and suffix in (".pkl", ".pickle", ".gpickle"):
        raise InputError("pickles are not read, since they could run code. Save it as CSV.")
    if not data.startswith(b"PK\x03\x04"):
        return None
    with reading_as("a zip archive"):
        archive = zipfile.ZipFile(io.BytesIO(data))
    check_bytes(sum(member.file_size for member in archive.infolist()))
    names = archive.namelist()
    if all(name.endswith(".npy") for name in names):
        return array_files.read_npz(data, request)
    if "xl/workbook.xml" not in names:
        raise InputError("it is a zip archive. Unpack it, and give the file that holds the chain.")
    check_sheet_sizes(archive)
    return read_workbook(data, request)


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Tables of numbers look like noise to a test made for prose, hence the open threshold.
    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10)
    # Its own ranking, also made for prose, can prefer "â†’" to "→".
    match = max(matches, key=lambda match: match.multi_byte_usage, default=None)
    if match is None:
        raise InputError("it is not text, or any format that is known. Save it as UTF-8 CSV.")
    return str(match)


def read_text(text: str, suffix: str, request: Request) -> Weights:
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"line {line} has a NUL, so this is not plain text. Save it as UTF-8 CSV.")
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "```" in text and (fenced := _FENCED.search(text)):
        text = "\n" * text.count("\n", 0, fenced.start()) + fenced[1]
    for opening, reader in _TEXT_FORMATS:
        if opening.match(text):
            return reader(text, request)
    if _JSON.match(text) and (weights := _read_json(text, request)):
        return weights
    if table := split_brackets(text):
        return read_nested(table, request)
    if request.from_sequence:
        return read_observed_text(text, request)
    if request.layout != "matrix" and has_arrows(text):
        return read_arrows(text, request)
    if suffix in _LINK_SUFFIXES:
        request.layout = request.layout or "links"
    if any(map(_EDGE_DATA.search, sample_lines(text)[:3])):
        request.layout = request.layout or "links"
        text = _EDGE_DATA.sub(_edge_weight, text)
    return replace(read_table(split_table(text), request), may_be_grouped=True)


def _read_json(text: str, request: Request) -> Weights | None:
    try:
        value = parse_json(text)
    except RecursionError:
        raise InputError("its brackets are nested too deeply. Give a list of rows.") from None
    except json.JSONDecodeError as error:
        if re.match(r"""(\s|//.*)*+(\[\s*)?\{\s*["'/]""", text):
            raise InputError(
                f"line {error.lineno}, column {error.colno} is not valid JSON "
                f"({error.msg.lower()}). Mend it there."
            ) from None
        return None
    try:
        return read_object(value, request)
    except RecursionError:
        raise InputError("its brackets are nested too deeply. Give a list of rows.") from None


def _edge_weight(data: re.Match[str]) -> str:
    """NetworkX's write_edgelist ends each line with a dict of attributes."""
    weight = _EDGE_WEIGHT.search(data[0])
    return data[0][0] + weight[1] if weight else ""

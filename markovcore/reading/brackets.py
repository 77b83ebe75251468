"""A matrix as it is written in MATLAB, Python, Mathematica or LaTeX."""

import re

from markovcore.errors import InputError
from markovcore.reading.table import Table, table_of

_OPENING = re.compile(r"\s*(?:[\w.]+\s*=\s*)?(?:(?:\w+\.)?(?:array|[mM]atrix)\(\s*)?(?=[\[{])")
_LATEX = re.compile(r"\\begin\{(\w?matrix|array)\}(?:\{[lcr| ]+\})?(.*?)\\end\{\1\}", re.DOTALL)
_LATEX_FRACTION = re.compile(r"\\[dt]?frac *(?:\{([^{}]*)\}|(\d)) *(?:\{([^{}]*)\}|(\d))")
_BARE_ROWS = re.compile(r"[\d./]+(?:[ ,]+[\d./]+)+(?: *; *[\d./]+(?:[ ,]+[\d./]+)+)+")
_COMMENT = re.compile(r"(?:(?<![\d.])(?<![\d.] )%|#).*")


def split_brackets(text: str) -> Table | None:
    """The rows, if `text` is written that way."""
    if "\\begin" in text and (latex := _LATEX.search(text)):
        body = _LATEX_FRACTION.sub(lambda m: f"{m[1] or m[2]}/{m[3] or m[4]}", latex[2])
        return table_of(row.split("&") for row in body.replace("\\%", "%").split("\\\\"))
    if len(text) < 10_000 and _BARE_ROWS.fullmatch(text.strip()):
        text = f"[{text}]"
    if not re.match(r"(?:\s*[#%].*\n)*+[^\n\[{]{0,60}[\[{]", text.lstrip()):
        return None
    text = _COMMENT.sub("", text)
    opening = _OPENING.match(text)
    body = text[opening.end() :].rstrip(" \t\n;)") if opening else ""
    # R prints [,1] and [1,] beside an ordinary table.
    if not re.match(r"[\[{](?!,\d|\d+,\])", body):
        return None
    body = body.replace("{", "[").replace("}", "]")
    if body.count("[") != body.count("]") or not body.endswith("]"):
        if re.match(r"\[[^\W\d]", body):
            return None
        raise InputError("the brackets do not match. Write it like [0.9 0.1; 0.5 0.5].")
    if body.count("[") > 1:
        rows = re.findall(r"\[([^\[\]]*)\]", body)
        if re.sub(r"\[[^\[\]]*\]|[\[\],;\s]", "", body):
            raise InputError("a value is outside the rows. Write it like [[0.9, 0.1], [0.5, 0.5]].")
    else:
        rows = re.split(r"[;\n]", re.sub(r"\.\.\. *\n", " ", body[1:-1]))
    return table_of(_entries(row) for row in rows if row.strip())


def _entries(row: str) -> list[str]:
    row = re.sub(r" ?/ ?", "/", " ".join(row.split())).replace(" %", "%").removesuffix(",")
    has_decimal_commas = " " in row and re.search(r"(?<!\S)0,\d", row) and ", " not in row
    entries = row.split() if has_decimal_commas else re.split(r" ?, ?| ", row.strip())
    return [entry.strip("'\"") for entry in entries]

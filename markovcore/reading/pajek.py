"""Read a Pajek network.

NetworkX's reader is not used: it merges vertices that share a label, and reads one section only.
"""

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace

from markovcore.errors import InputError
from markovcore.reading.graphs import Attributes, Edge, read_graph
from markovcore.reading.numerals import is_number, is_whole, value_of
from markovcore.reading.request import Request, quoted
from markovcore.reading.sizes import check_states
from markovcore.reading.weights import Weights

_WORD = re.compile(r'"[^"]*"|\S+')
_LINK_SECTIONS = ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")


def read_pajek(text: str, request: Request) -> Weights:
    size = 0
    described: dict[int, Attributes] = {}
    arcs: list[Edge] = []
    edges: list[Edge] = []
    section, matrix_row = "", 0
    for number, line in enumerate(text.split("\n"), 1):
        words = _WORD.findall(line)
        if not words or words[0].startswith(("%", "#")):
            continue
        try:
            if words[0].startswith("*"):
                section, matrix_row = words[0].casefold(), 0
                if section == "*vertices" and not size:
                    size = _vertex_count(words)
                elif section in ("*partition", "*vector", "*permutation", "*cluster"):
                    break
                elif section not in (*_LINK_SECTIONS, "*network"):
                    raise InputError(f"{quoted(words[0])} is unexpected. Use *Arcs or *Edges.")
            elif section == "*vertices":
                described[_vertex(words[0], size)] = _description(words[1:])
            elif section == "*matrix":
                matrix_row += 1
                arcs += _matrix_row(matrix_row, words, size)
            elif section in _LINK_SECTIONS:
                links = _links(words, size, is_list=section.endswith("list"))
                (edges if section.startswith("*edges") else arcs).extend(links)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    nodes: dict[Hashable, Attributes] = {n: described.get(n, {}) for n in range(1, size + 1)}
    if arcs:
        edges += [Edge(b, a, attributes) for a, b, attributes in edges if a != b]
    return replace(read_graph(nodes, arcs + edges, request, y_is_down=True), undirected=not arcs)


def _vertex_count(words: list[str]) -> int:
    if len(words) < 2 or not is_whole(words[1]):
        raise InputError("*Vertices needs their number, like *Vertices 5.")
    check_states(int(words[1]))
    return int(words[1])


def _vertex(word: str, size: int) -> int:
    if not is_whole(word) or not 1 <= int(word) <= size:
        raise InputError(f"{quoted(word)} is not a vertex. Use the numbers 1 to {size}.")
    return int(word)


def _description(words: list[str]) -> Attributes:
    details: dict[str, object] = {"label": words[0].strip('"')} if words else {}
    point = list(map(value_of, words[1:3]))
    # NetworkX writes 0 0 for a vertex that has no position.
    if any(point):
        details["pos"] = point
    return details


def _links(words: list[str], size: int, is_list: bool) -> Iterator[Edge]:
    source = _vertex(words[0], size)
    if is_list:
        yield from (Edge(source, _vertex(word, size), {}) for word in words[1:])
    elif len(words) < 2:
        raise InputError("a link needs two vertices, like 1 2.")
    else:
        # Drawing options, such as "c Blue", may follow or replace the weight.
        has_weight = (len(words) > 3 and is_number(words[2])) or len(words) == 3
        yield Edge(source, _vertex(words[1], size), {"weight": words[2]} if has_weight else {})


def _matrix_row(row: int, words: list[str], size: int) -> Iterator[Edge]:
    if len(words) != size or row > size:
        raise InputError(f"the matrix must be {size} by {size}, one row to a line.")
    for column, word in enumerate(words, 1):
        if word != "0":
            yield Edge(row, column, {"weight": word})

"""Read Python objects and JSON: lists, dicts, arrays, DataFrames and NetworkX graphs."""

import json
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from markovcore.errors import InputError
from markovcore.reading.arrays import is_sparse, observed_text, read_array
from markovcore.reading.graphs import Attributes, Edge, read_graph, read_networkx
from markovcore.reading.layout import is_tall, read_table
from markovcore.reading.link_columns import find_headings
from markovcore.reading.matrix_table import match_names
from markovcore.reading.names import check_distinct, clean_name
from markovcore.reading.numerals import is_number
from markovcore.reading.request import Request, counted, quoted
from markovcore.reading.sequences import fit_sequences
from markovcore.reading.sizes import check_cells
from markovcore.reading.table import Table, cell_text, table_of
from markovcore.reading.weights import LinkCollector, Weights

NAME_KEYS = ("states", "labels", "names", "statenames", "state_names", "nodes", "index")


def parse_json(text: str) -> object:
    """Numbers stay as they were spelled."""
    return json.loads(
        text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_unique_keys
    )


def _unique_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    check_distinct([key or " " for key, _ in pairs], "key")
    return dict(pairs)


def read_object(value: Any, request: Request) -> Weights:
    # Recognised by their methods, so that their libraries need not be imported.
    if hasattr(value, "is_directed") and hasattr(value, "adj"):
        return read_networkx(value, request)
    if hasattr(value, "columns") and hasattr(value, "itertuples"):
        return _read_frame(value, request)
    if is_sparse(value) or hasattr(value, "__array__"):
        return read_array(value, request)
    if isinstance(value, Mapping):
        return _read_mapping(value, request)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return _read_list(list(value), request)
    raise InputError(
        f"a value of type {type(value).__name__} is not a chain. Give a matrix or a list of links."
    )


def read_nested(table: Table, request: Request) -> Weights:
    """Rows in brackets that start with numbers are a matrix, unless there are far too many."""
    rows = table.rows
    if rows and request.layout is None and not request.from_sequence:
        width = len(rows[0].cells)
        are_numbers = any(is_number(row.cell(0)) for row in rows[:5])
        has_headings = not any(map(is_number, rows[0].cells))
        if are_numbers and not has_headings and not is_tall(len(rows), width):
            if len(rows) != width and all(len(row.cells) == width for row in rows):
                return read_array(np.ones((len(rows), width)), replace(request, layout="matrix"))
            request.layout = "matrix"
    return read_table(table, request)


def _is_list(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes | Mapping)


def _read_list(items: list[Any], request: Request) -> Weights:
    if items and all(isinstance(item, Mapping) for item in items):
        keys = list(dict.fromkeys(key for item in items for key in item))
        records = ([item.get(key) for key in keys] for item in items)
        return read_table(table_of([keys, *records], first_line=0), request)
    is_nested = all(map(_is_list, items))
    if request.from_sequence:
        sequences = items if is_nested else [items]
        return fit_sequences((list(map(observed_text, run)) for run in sequences), request)
    if not is_nested and len(items) == 1:
        items = [items]
    elif not is_nested:
        raise InputError(
            "the list is not a list of rows. Write it like [[0.9, 0.1], [0.5, 0.5]], "
            "or add --from-sequence for a series of observed states."
        )
    check_cells(sum(map(len, items)))
    if all(isinstance(item, tuple) and len(item) != len(items) for item in items):
        return read_table(table_of(items), request)
    return read_nested(table_of(items), request)


def _read_frame(frame: Any, request: Request) -> Weights:
    check_cells(frame.size)
    headings = [clean_name(cell_text(name)) for name in frame.columns]
    if request.from_sequence:
        column = request.choose("column", headings, headings)
        return read_array(frame.iloc[:, headings.index(column)].to_numpy(na_value=None), request)
    labels = [clean_name(cell_text(name)) for name in frame.index]
    is_square = len(labels) == len(headings) and frame.to_numpy().dtype.kind in "biuf"
    first_rows = table_of([["", *headings], *frame.head(50).itertuples()]).rows
    has_headings = find_headings(first_rows) is not None
    is_links = request.layout == "links" or (request.layout is None and has_headings)
    if is_square and not is_links:
        states, order = match_names(labels, headings, len(labels), request)
        return read_array(frame.to_numpy()[:, order], request, states)
    with_index = not is_links and labels != list(map(str, range(len(labels))))
    has_named_targets = len(headings) in (2, 3) and frame.iloc[:, 1].dtype.kind == "O"
    if not has_headings and (is_links or (has_named_targets and set(labels) != set(headings))):
        headings[:2], with_index = ["source", "target"], False
    header = ["", *headings] if with_index else headings
    return read_table(table_of([header, *frame.itertuples(index=with_index)], 0), request)


def _read_mapping(mapping: Mapping[Any, Any], request: Request) -> Weights:
    by_word = {str(key).casefold(): value for key, value in mapping.items()}
    links = by_word.get("links", by_word.get("edges"))
    if _is_list(links) and _is_list(by_word.get("nodes")) and request.variable is None:
        weights = _read_node_link(by_word["nodes"], by_word.get("links", links), request)
        return replace(weights, undirected=by_word.get("directed") is False)
    holders = [str(key) for key, value in mapping.items() if _holds_chain(value, request)]
    if holders or (request.variable is not None and request.variable in mapping):
        key = request.choose("key", list(map(str, mapping)), holders)
        chosen = next(value for name, value in mapping.items() if str(name) == key)
        return _with_names(read_object(chosen, request), by_word, request)
    if all(isinstance(row, Mapping) for row in mapping.values()):
        return _read_rows(mapping, request)
    if all(map(_is_list, mapping.values())):
        return _read_lists(mapping, request)
    odd = next(key for key, row in mapping.items() if not isinstance(row, Mapping))
    raise InputError(
        f'{quoted(str(odd))} holds no transitions. Write it like {{"a": {{"b": 1}}, …}}.'
    )


def _holds_chain(value: Any, request: Request) -> bool:
    """Whether `value` is a whole matrix or list of links, rather than one state's row."""
    if isinstance(value, Mapping):
        rows = list(value.values())
        return (
            bool(rows)
            and all(
                isinstance(row, Mapping)
                and (not row or not value.keys().isdisjoint(row) or _is_row(row))
                for row in rows
            )
            and any(rows)
        )
    if is_sparse(value) or (_is_list(value) and request.from_sequence):
        return True
    return _is_list(value) and any(_is_list(row) or isinstance(row, Mapping) for row in value)


def _is_row(row: Mapping[Any, Any]) -> bool:
    return "weight" not in row and all(is_number(cell_text(value)) for value in row.values())


def _with_names(weights: Weights, by_word: Mapping[str, Any], request: Request) -> Weights:
    names = next((by_word[key] for key in NAME_KEYS if _is_list(by_word.get(key))), None)
    is_unnamed = list(weights.states) == [str(n + 1) for n in range(len(weights.states))]
    if names is None or not weights.is_matrix or not is_unnamed:
        return weights
    rows = [clean_name(cell_text(name)) for name in names]
    columns = by_word.get("columns")
    columns = [clean_name(cell_text(name)) for name in columns or ()] if _is_list(columns) else rows
    if not len(rows) == len(columns) == len(weights.states):
        raise InputError(
            f"there are {counted(len(rows), 'name')} for {counted(len(weights.states), 'state')}. "
            "Give one name to each row."
        )
    states, order = match_names(rows, columns, len(rows), request)
    return replace(weights, states=states, targets=np.argsort(order)[weights.targets])


def _read_rows(rows: Mapping[Any, Mapping[Any, Any]], request: Request) -> Weights:
    """{source: {target: probability}}, or NetworkX's {source: {target: attributes}}."""
    entries = [(a, b, entry) for a, row in rows.items() for b, entry in row.items()]
    if entries and all(isinstance(entry, Mapping) for *_, entry in entries):
        nodes: dict[Hashable, Attributes] = {n: {} for n in [*rows, *(b for _, b, _ in entries)]}
        return read_graph(nodes, [Edge(*entry) for entry in entries], request)
    links = _collector_of(rows)
    for source, target, entry in entries:
        links.add(cell_text(source), cell_text(target), cell_text(entry) or "0")
    return replace(links.weights(), is_matrix=request.layout != "links")


def _read_lists(lists: Mapping[Any, Collection[Any]], request: Request) -> Weights:
    """{source: [targets]}, {state: [its row]} or {heading: [its column]}."""
    if len({len(items) for items in lists.values()}) == 1:
        columns = table_of([lists, *zip(*lists.values(), strict=True)], first_line=0)
        if find_headings(columns.rows):
            return read_table(columns, request)
    named = {cell_text(item) for items in lists.values() for item in items}
    is_square = all(len(items) == len(lists) for items in lists.values())
    are_states = named <= set(map(cell_text, lists))
    if any(is_number(name) and not name.isdigit() for name in named) or (
        is_square and not are_states and all(map(is_number, named))
    ):
        request.layout = "matrix"
        return read_table(table_of([state, *row] for state, row in lists.items()), request)
    links = _collector_of(lists)
    for source, targets in lists.items():
        for target in targets:
            links.add(cell_text(source), cell_text(target), None)
    return links.weights()


def _collector_of(states: Iterable[object]) -> LinkCollector:
    names = [clean_name(cell_text(state)) for state in states]
    check_distinct(names, "state")
    links = LinkCollector()
    for name in names:
        links.state(name)
    return links


def _read_node_link(node_list: Sequence[Any], link_list: Any, request: Request) -> Weights:
    """The JSON of NetworkX and D3. A link's ends are ids or, failing that, places in the list."""
    details = [node if isinstance(node, Mapping) else {"id": node} for node in node_list]
    ids = [cell_text(node.get("id", node.get("name", i))) for i, node in enumerate(details)]
    check_distinct(ids, "node")
    edges = [_edge(link) for link in link_list]
    lookup: dict[Hashable, str] = {node: node for node in ids}
    if not any(end in lookup for edge in edges for end in edge[:2]):
        lookup = {str(i): node for i, node in enumerate(ids)}
    for number, edge in enumerate(edges, 1):
        for end in edge[:2]:
            if end not in lookup:
                raise InputError(
                    f"link {number}: {quoted(str(end))} is not a node. Add it to nodes."
                )
    edges = [Edge(lookup[a], lookup[b], attributes) for a, b, attributes in edges]
    return read_graph(dict(zip(ids, details, strict=True)), edges, request)


def _edge(link: Any) -> Edge:
    if _is_list(link):
        link = dict(zip(("source", "target", "weight"), link, strict=False))
    if not isinstance(link, Mapping):
        raise InputError(f"the link {quoted(str(link))} needs a source and a target.")
    ends = {"source": "from", "target": "to"}
    source, target = (cell_text(link.get(key, link.get(other))) for key, other in ends.items())
    rest = {key: value for key, value in link.items() if key not in (*ends, *ends.values())}
    return Edge(source, target, rest)

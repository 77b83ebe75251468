"""Read nodes and edges that carry attributes, as in NetworkX, GraphML, GML, DOT and JSON."""

import math
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from markovcore.reading.link_columns import PROBABILITY_WORDS, WEIGHT_WORDS
from markovcore.reading.names import are_distinct, check_distinct, clean_name
from markovcore.reading.numerals import is_number
from markovcore.reading.request import Request, counted, quoted, reading_as
from markovcore.reading.sizes import check_links, check_states
from markovcore.reading.table import cell_text
from markovcore.reading.weights import LinkCollector, Weights

Attributes = Mapping[Any, Any]

_GML_STRING_OR_EXPONENT = re.compile(r'"[^"]*"|(?<![\w.])(\d+)([eE][+-]?\d+)')


class Edge(NamedTuple):
    source: Hashable
    target: Hashable
    attributes: Attributes


def read_graphml(text: str, request: Request) -> Weights:
    import networkx

    with reading_as("GraphML"):
        graph = networkx.parse_graphml(text.lstrip(), force_multigraph=True)
    for *_, attributes in graph.edges(data=True):
        attributes.update(graph.graph.get("edge_default", {}) | attributes)
    return read_networkx(graph, request, use_labels=True, y_is_down="yworks.com" in text)


def read_gml(text: str, request: Request) -> Weights:
    import networkx

    # NetworkX reads 1e-05 as 1, and refuses a repeated edge unless told to expect one.
    text = _GML_STRING_OR_EXPONENT.sub(lambda m: f"{m[1]}.0{m[2]}" if m[1] else m[0], text)
    if not re.search(r"\bmultigraph\s+1", text):
        text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1)
    with reading_as("GML"):
        graph = networkx.parse_gml(text, label=None)
    return read_networkx(graph, request, use_labels=True, y_is_down='"yFiles"' in text)


def read_networkx(
    graph: Any, request: Request, *, use_labels: bool = False, y_is_down: bool = False
) -> Weights:
    nodes = dict(graph.nodes(data=True))
    edges = [Edge(*edge) for edge in graph.edges(data=True)]
    weights = read_graph(nodes, edges, request, use_labels=use_labels, y_is_down=y_is_down)
    return replace(weights, undirected=not graph.is_directed())


def read_graph(
    nodes: Mapping[Hashable, Attributes],
    edges: Sequence[Edge],
    request: Request,
    *,
    use_labels: bool = True,
    y_is_down: bool = False,
) -> Weights:
    check_states(len(nodes))
    check_links(len(edges))
    names = dict(zip(nodes, _names(nodes, use_labels, request), strict=True))
    key = _weight_key(edges, request)
    links = LinkCollector()
    for name in names.values():
        links.state(name)
    missing = 0
    for source, target, attributes in edges:
        weight = None if key is None else _weight_text(attributes.get(key))
        if weight == "":
            weight, missing = "1", missing + 1
        links.add(names[source], names[target], weight)
    if missing:
        request.note(f"{counted(missing, 'link')} had no {key}, and got 1.")
    weights = links.weights()
    word = str(key).casefold()
    are_labelled = (
        word == "label" and weights.values is not None and min(weights.values, default=1) < 1
    )
    positions = {
        names[node]: (point[0], -point[1] if y_is_down else point[1])
        for node, attributes in nodes.items()
        if (point := _position(attributes))
    }
    return replace(
        weights,
        are_probabilities=weights.are_probabilities or word in PROBABILITY_WORDS or are_labelled,
        positions=positions,
    )


def _names(nodes: Mapping[Hashable, Attributes], use_labels: bool, request: Request) -> list[str]:
    ids = [clean_name(str(node)) for node in nodes]
    for key in ("label", "name") if use_labels else ():
        labels = [clean_name(cell_text(attributes.get(key))) for attributes in nodes.values()]
        if any(labels):
            labels = [label or node for label, node in zip(labels, ids, strict=True)]
            if are_distinct(labels):
                return labels
            request.note(f"named the states by their ids, since their {key}s repeat.")
    check_distinct(ids, "node")
    return ids


def _weight_text(value: object) -> str:
    """A label may read "p = 0.5"."""
    return re.sub(r"^\w+ *= *", "", cell_text(value))


def _weight_key(edges: Sequence[Edge], request: Request) -> str | None:
    keys = list(dict.fromkeys(k for edge in edges for k in edge.attributes if isinstance(k, str)))
    if request.variable is not None:
        return request.choose("edge attribute", keys, keys)
    by_word = {key.casefold(): key for key in keys}
    labels = [_weight_text(edge.attributes.get(by_word.get("label"))) for edge in edges]
    preferred = [*PROBABILITY_WORDS, *WEIGHT_WORDS]
    if any(is_number(label) for label in labels):
        # Beside a numeric label, a weight is usually a hint to the layout, or a default.
        has_fractions = not all(label.isdigit() for label in labels if label)
        preferred.insert(len(PROBABILITY_WORDS) if has_fractions else len(preferred), "label")
    if found := next((by_word[word] for word in preferred if word in by_word), None):
        return found
    if any(labels):
        request.note(
            f"edge labels such as {quoted(max(labels))} are not numbers, and were skipped."
        )
    for key in keys:
        if key not in ("id", "key") and is_number(cell_text(edges[0].attributes.get(key))):
            request.note(f"skipped the edges' {quoted(key)}; name it in --variable to weigh by it.")
            break
    return None


def _position(attributes: Attributes) -> tuple[float, float] | None:
    graphics = attributes.get("graphics")
    holder = graphics if isinstance(graphics, Mapping) else attributes
    point = attributes.get("pos", (holder.get("x"), holder.get("y")))
    try:
        x, y, *_ = map(float, point.rstrip("!").split(",") if isinstance(point, str) else point)
    except (TypeError, ValueError, OverflowError):
        return None
    return (x, y) if math.isfinite(x) and math.isfinite(y) else None

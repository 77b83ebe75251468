"""Read a Graphviz DOT file, with Graphviz's own parser."""

import html
import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from markovcore.errors import InputError
from markovcore.reading.graphs import Edge, read_graph
from markovcore.reading.request import Request
from markovcore.reading.weights import Weights

_EDGE_ATTRIBUTES_FOR_LOOKS = ("penwidth", "fontsize", "arrowsize", "len", "minlen", "lp", "pos")


def read_dot(text: str, request: Request) -> Weights:
    # In a process of its own: Graphviz prints its errors, and its Pango can deadlock Manim's.
    child = subprocess.run(
        [sys.executable, "-P", str(Path(__file__).with_name("dot_to_json.py"))],
        input=text.encode(errors="replace"),
        capture_output=True,
        check=False,
    )
    if child.returncode:
        said = child.stderr.decode(errors="replace").strip().splitlines() or ["no reason given"]
        reason = next((line for line in said if line.startswith("Error: ")), said[-1])
        raise InputError(
            f"Graphviz cannot read it ({reason.removeprefix('Error: ')[:120]}). Mend it."
        )
    graph = json.loads(child.stdout)
    hidden = {name for name, attributes in graph["nodes"].items() if _is_hidden(attributes)}
    nodes = {n: _plain(attributes) for n, attributes in graph["nodes"].items() if n not in hidden}
    edges = []
    for source, target, attributes in graph["edges"]:
        if source in hidden or target in hidden or _is_hidden(attributes):
            continue
        direction = attributes.get("dir") if graph["directed"] else None
        kept = {k: v for k, v in _plain(attributes).items() if k not in _EDGE_ATTRIBUTES_FOR_LOOKS}
        if direction != "back":
            edges.append(Edge(source, target, kept))
        if direction == "back" or (direction == "both" and source != target):
            edges.append(Edge(target, source, kept))
    if hidden or any(_is_hidden(attributes) for *_, attributes in graph["edges"]):
        request.note("skipped the nodes and edges that are invisible.")
    return replace(read_graph(nodes, edges, request), undirected=not graph["directed"])


def _is_hidden(attributes: dict[str, str]) -> bool:
    return "invis" in attributes.get("style", "")


def _plain(attributes: dict[str, str]) -> dict[str, str]:
    """With the label as the text that would be drawn."""
    sides = ("label", "xlabel", "taillabel", "headlabel")
    label = next((attributes[k] for k in sides if attributes.get(k, r"\N") != r"\N"), "")
    if "</" in label:
        label = re.sub(r"<[^<>]*>", "", label)
    label = html.unescape(re.sub(r"\\[nlr]", " ", label)).strip()
    rest = {key: value for key, value in attributes.items() if key not in sides}
    return rest | {"label": label} if label else rest

"""A script: DOT on standard input, its nodes and edges as JSON on standard output."""

import json
import sys
from collections.abc import Iterable
from typing import Any


def main() -> None:
    from pygraphviz import AGraph

    graph = AGraph(string=sys.stdin.buffer.read().decode())
    node_keys, edge_keys = list(graph.node_attr), list(graph.edge_attr)
    nodes = {str(node): _attributes(node, node_keys) for node in graph.nodes()}
    edges = [[*map(str, edge), _attributes(edge, edge_keys)] for edge in graph.edges()]
    json.dump({"directed": graph.is_directed(), "nodes": nodes, "edges": edges}, sys.stdout)


def _attributes(item: Any, keys: Iterable[str]) -> dict[str, str]:
    """Asked for by name, since listing an item's attributes leaves out inherited ones."""
    return {key: value for key in keys if (value := item.attr[key])}


if __name__ == "__main__":
    main()

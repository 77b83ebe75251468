"""Runs Graphviz on graphs read as JSON from standard input, and prints the positions.

This is a program of its own because Graphviz and Manim each bring a Pango, and the two deadlock
in one process. It imports nothing of ours, and so starts quickly.
"""

import json
import sys


def _positions(size: int, edges: list[tuple[int, int, float]], seed: int) -> list[list[float]]:
    import pygraphviz

    graph = pygraphviz.AGraph(start=seed, overlap="true", splines="none", epsilon=0.001)
    graph.node_attr.update(shape="point", label="")
    graph.add_nodes_from(range(size))
    for one, other, length in edges:
        graph.add_edge(one, other, len=length)
    # Stress majorisation gives the better picture, but its time grows with the square of the size.
    graph.layout("neato" if size <= 400 else "sfdp")
    return [[float(x) for x in graph.get_node(k).attr["pos"].split(",")] for k in range(size)]


if __name__ == "__main__":
    json.dump([_positions(*job) for job in json.load(sys.stdin)], sys.stdout)

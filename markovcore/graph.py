"""A weighted directed graph as three parallel arrays, and searches on it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from markovcore.chain import Bools, Ints
from markovcore.vector import Numbers

# Up to this many nodes, squaring a matrix is quicker than importing SciPy.
_TINY = 256


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes 0 to `size - 1`. Links may repeat, and their weights then add."""

    size: int
    sources: Ints
    targets: Ints
    weights: Numbers

    def dense(self) -> Numbers:
        matrix = np.zeros(self.size**2, dtype=self.weights.dtype)
        np.add.at(matrix, self.sources.astype(np.intp) * self.size + self.targets, self.weights)
        return matrix.reshape(self.size, self.size)

    def sparse(self) -> Any:
        from scipy.sparse import csr_array

        links = self.weights.astype(np.float64, copy=False), (self.sources, self.targets)
        return csr_array(links, shape=(self.size, self.size))

    def only(self, links: Bools | Ints) -> "Graph":
        return Graph(self.size, self.sources[links], self.targets[links], self.weights[links])

    def plus(self, sources: Ints | int, targets: Ints | int, weights: Numbers | int) -> "Graph":
        """This graph with more links. A single number stands for all of them."""
        added = np.broadcast_arrays(sources, targets, np.asarray(weights, self.weights.dtype))
        return Graph(
            self.size,
            np.concatenate([self.sources, added[0]], dtype=np.int32),
            np.concatenate([self.targets, added[1]], dtype=np.int32),
            np.concatenate([self.weights, added[2]]),
        )

    def inside(self, nodes: Ints, *, exit_node: bool = False) -> "Graph":
        """The links that leave `nodes`, which are renumbered from 0.

        With `exit_node`, one last node stands for all the others. Without, no link may leave.
        """
        number = np.full(self.size, len(nodes), dtype=np.int32)
        number[nodes] = np.arange(len(nodes))
        renumbered = Graph(
            len(nodes) + exit_node, number[self.sources], number[self.targets], self.weights
        )
        return renumbered.only(renumbered.sources < len(nodes))


def strong_components(graph: Graph) -> Ints:
    """A label per node, shared by exactly the nodes that can reach each other."""
    if graph.size > _TINY:
        from scipy.sparse.csgraph import connected_components

        return np.asarray(connected_components(graph.sparse(), connection="strong")[1])
    reaches = np.eye(graph.size, dtype=np.float32)
    reaches[graph.sources, graph.targets] = 1
    for _ in range(graph.size.bit_length()):
        reaches = np.sign(reaches @ reaches)
    return np.asarray((reaches * reaches.T).argmax(axis=1))


def can_reach(graph: Graph, goals: Bools) -> Bools:
    """Which nodes have a path to one of the `goals`."""
    # They are the component of a new node that every goal leads to and that leads everywhere.
    new = graph.size
    widened = Graph(new + 1, graph.sources, graph.targets, np.ones(len(graph.sources)))
    component = strong_components(
        widened.plus(np.flatnonzero(goals), new, 1).plus(new, np.arange(new), 1)
    )
    return np.asarray(component[:new] == component[new])


def depths(graph: Graph) -> Ints:
    """A depth per node that grows by each link's whole-number weight along a spanning forest.

    Trees are merged in rounds, each joining its lowest-numbered neighbour, so even a path of a
    million nodes takes only a few dozen array operations.
    """
    root, depth = np.arange(graph.size), np.zeros(graph.size, dtype=np.int64)
    while len((graph := graph.only(root[graph.sources] != root[graph.targets])).sources):
        tail, head = root[graph.sources], root[graph.targets]
        low, high = np.minimum(tail, head), np.maximum(tail, head)
        np.minimum.at(root, high, low)
        used = root[high] == low
        joins = graph.only(used)
        gap = depth[joins.sources] + joins.weights - depth[joins.targets]
        depth[high[used]] = np.where(head[used] > tail[used], gap, -gap)
        while not np.array_equal(root, above := root[root]):
            depth, root = depth + depth[root], above
    return depth

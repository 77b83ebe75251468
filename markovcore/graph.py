"""A weighted directed graph as three parallel arrays, and searches on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from markovcore.chain import Bools, Ints, frozen
from markovcore.vector import Numbers, sum_by

# Up to this many nodes, squaring a matrix is quicker than importing SciPy.
_TINY = 256


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes 0 to `size - 1`. Links may repeat, and their weights then add."""

    size: int
    sources: Ints
    targets: Ints
    weights: Numbers

    @classmethod
    def of_matrix(cls, matrix: Numbers) -> "Graph":
        sources, targets = np.nonzero(matrix)
        return cls(len(matrix), sources, targets, matrix[sources, targets])

    def dense(self) -> Numbers:
        return sum_by(self.codes(), self.weights, self.size**2).reshape(self.size, self.size)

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

    def merged(self) -> "Graph":
        """The same graph with no link repeated, in order of source and then target."""
        codes, link = np.unique(self.codes(), return_inverse=True)
        sources, targets = np.divmod(codes, self.size)
        return Graph(self.size, sources, targets, sum_by(link, self.weights, len(codes)))

    def codes(self) -> Ints:
        """Each link's place in the flattened matrix."""
        return self.sources.astype(np.int64) * self.size + self.targets

    def backwards(self) -> "Graph":
        return Graph(self.size, self.targets, self.sources, self.weights)

    def leaving(self, nodes: Ints) -> "Graph":
        """The links from `nodes`, which are renumbered from 0. One last node is all the others."""
        number = np.full(self.size, len(nodes), dtype=np.int32)
        number[nodes] = np.arange(len(nodes))
        renumbered = Graph(len(nodes) + 1, number[self.sources], number[self.targets], self.weights)
        return renumbered.only(renumbered.sources < len(nodes))

    def closed_parts(self, labels: Ints) -> dict[int, "Graph"]:
        """By label, each set of several nodes that no link leaves. Other nodes are labelled -1."""
        number = np.zeros(self.size, dtype=np.int32)
        sizes = np.bincount(labels + 1)
        order = np.argsort(labels, kind="stable")
        number[order] = np.arange(self.size) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        renumbered = Graph(self.size, number[self.sources], number[self.targets], self.weights)
        return {
            label: replace(renumbered.only(links), size=int(sizes[label + 1]))
            for label, links in enumerate(members_by_label(labels[self.sources] + 1), start=-1)
            if label >= 0 and sizes[label + 1] > 1
        }


def members_by_label(labels: Ints) -> Sequence[Ints]:
    """For each label from 0 up, the positions that hold it."""
    order = frozen(np.argsort(labels, kind="stable"))
    ends = np.cumsum(np.bincount(labels)).tolist()
    return [order[begin:end] for begin, end in zip([0, *ends], ends, strict=False)]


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


def depths(graph: Graph) -> Numbers:
    """A depth per node that grows by each link's weight along a spanning forest.

    Trees are merged in rounds, each joining its lowest-numbered neighbour, so even a path of a
    million nodes takes only a few dozen array operations.
    """
    root, depth = np.arange(graph.size), np.zeros(graph.size, dtype=graph.weights.dtype)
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

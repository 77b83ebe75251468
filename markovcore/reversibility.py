"""Detailed balance: π(i)P[i, j] = π(j)P[j, i] for every pair of states."""

import numpy as np

from markovcore.chain import frozen
from markovcore.graph import Graph, depths
from markovcore.longrun import class_shares
from markovcore.structure import structure
from markovcore.vector import ROUNDING, Numbers, is_exact
from markovcore.walk import Walk, per_walk


@per_walk
def flows(walk: Walk) -> Numbers:
    """π(i)P[i, j], with each recurrent class's own π; in fractions if the walk's results are."""
    shares = class_shares(walk).numbers
    matrix = walk.exact_dense() if is_exact(shares) else walk.dense()
    return frozen(shares[:, None] * matrix)


@per_walk
def reversible(walk: Walk) -> tuple[bool, ...]:
    """For each recurrent class, whether its stationary distribution is in detailed balance."""
    shape, graph = structure(walk), walk.graph
    if is_exact(graph.weights):
        balanced = (flows(walk) == flows(walk).T).all(axis=1)
        return tuple(bool(balanced[group.states].all()) for group in shape.recurrent)
    if walk.hub in graph.sources:
        graph = Graph.of_matrix(walk.dense())
    labels = np.append(shape.recurrent_of, [-1] * (graph.size - len(walk))).astype(int)
    parts = graph.closed_parts(labels)
    return tuple(
        index not in parts or cycles_balance(parts[index]) for index in range(len(shape.recurrent))
    )


def cycles_balance(graph: Graph) -> bool:
    """Kolmogorov's criterion: every cycle is as likely one way round as the other.

    It needs no stationary distribution, so it also serves where that would underflow.
    """
    outgoing = np.bincount(graph.sources, minlength=graph.size)
    if not np.array_equal(outgoing, np.bincount(graph.targets, minlength=graph.size)):
        return False
    there, back = graph.merged(), graph.backwards().merged()
    if not np.array_equal(there.codes(), back.codes()):
        return False
    rise = np.log(there.weights) - np.log(back.weights)
    height = depths(Graph(graph.size, there.sources, there.targets, rise))
    mismatch = height[there.sources] + rise - height[there.targets]
    return bool(np.abs(mismatch).max(initial=0) <= ROUNDING * max(1, np.abs(height).max() / 1000))

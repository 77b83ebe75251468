"""The two linear problems that every long-run quantity comes down to.

Small graphs go straight to dense elimination. Large ones stay sparse: see `markovcore.sparse`,
which is imported late because it needs SciPy.
"""

from markovcore import elimination
from markovcore.graph import Graph
from markovcore.vector import Numbers

_ALWAYS_DENSE = 600
_DENSE_SHARE = 0.05


def balance(graph: Graph) -> Numbers:
    """The stationary distribution of a strongly connected graph."""
    if _suits_dense(graph):
        return elimination.balance(graph.dense())
    from markovcore import sparse

    return sparse.balance(graph)


def accumulate(graph: Graph, rewards: Numbers) -> Numbers:
    """From each node but the last, the mean total of `rewards` until the last is reached."""
    if _suits_dense(graph):
        return elimination.accumulate(graph.dense(), rewards)
    from markovcore import sparse

    return sparse.accumulate(graph, rewards)


def _suits_dense(graph: Graph) -> bool:
    return graph.size <= _ALWAYS_DENSE or len(graph.sources) >= _DENSE_SHARE * graph.size**2

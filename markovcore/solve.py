"""The two linear problems that every long-run quantity comes down to."""

from markovcore import elimination
from markovcore.graph import Graph
from markovcore.vector import Numbers


def balance(graph: Graph) -> Numbers:
    """The stationary distribution of a strongly connected graph."""
    return elimination.balance(graph.dense())


def accumulate(graph: Graph, rewards: Numbers) -> Numbers:
    """From each node but the last, the mean total of `rewards` until the last is reached."""
    return elimination.accumulate(graph.dense(), rewards)

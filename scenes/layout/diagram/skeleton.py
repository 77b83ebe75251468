"""What kind of graph a chain is, with loops, directions and probabilities set aside."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import networkx as nx
import numpy as np

from markovcore.chain import Chain, Ints
from markovcore.graph import Graph, strong_components

_MOST_LINKS = 7000


@dataclass(frozen=True, eq=False)
class Skeleton:
    size: int
    sources: Ints
    targets: Ints
    classes: Ints
    """The communicating class of each state, numbered in the order of their first states."""

    @classmethod
    def of(cls, chain: Chain, links: Ints) -> Self:
        whole = Graph(len(chain), chain.sources, chain.targets, chain.probabilities)
        moves = whole.only(links[chain.sources[links] != chain.targets[links]])
        labels = strong_components(whole)
        _, first, classes = np.unique(labels, return_index=True, return_inverse=True)
        sources, targets = moves.sources.astype(int), moves.targets.astype(int)
        return cls(len(chain), sources, targets, np.argsort(np.argsort(first))[classes])

    def among(self, states: Ints) -> "Skeleton":
        """The part on these states, which are renumbered from 0."""
        number = np.full(self.size, -1)
        number[states] = np.arange(len(states))
        sources, targets = number[self.sources], number[self.targets]
        kept = (sources >= 0) & (targets >= 0)
        return Skeleton(len(states), sources[kept], targets[kept], self.classes[states])

    @cached_property
    def _pairing(self) -> tuple[Ints, ...]:
        low, high = np.minimum(self.sources, self.targets), np.maximum(self.sources, self.targets)
        return np.unique(low * self.size + high, return_inverse=True, return_counts=True)

    @cached_property
    def pairs(self) -> Ints:
        """Linked states, each pair once: a row of lower numbers, and a row of higher ones."""
        return np.array(np.divmod(self._pairing[0], self.size))

    @property
    def pair_of(self) -> Ints:
        """The pair that each of `sources` and `targets` belongs to."""
        return self._pairing[1]

    @property
    def lanes(self) -> Ints:
        """For each pair, 2 if it is linked both ways, or else 1."""
        return self._pairing[2]

    @cached_property
    def degrees(self) -> Ints:
        return np.bincount(self.pairs.ravel(), minlength=self.size)

    @cached_property
    def graph(self) -> Any:
        graph = nx.empty_graph(self.size)
        graph.add_edges_from(self.pairs.T.tolist())
        return graph

    @cached_property
    def components(self) -> list[Ints]:
        return [np.array(sorted(part)) for part in nx.connected_components(self.graph)]

    @cached_property
    def is_tree(self) -> bool:
        return len(self.lanes) == self.size - 1 and len(self.components) == 1

    @property
    def is_two_way(self) -> bool:
        """Whether at least half of the linked pairs are linked both ways."""
        return len(self.sources) >= 1.5 * len(self.lanes)

    @property
    def is_path(self) -> bool:
        return self.is_tree and self.degrees.max() <= 2

    @property
    def is_cycle(self) -> bool:
        return bool((self.degrees == 2).all()) and len(self.components) == 1

    @property
    def is_circular(self) -> bool:
        """Whether, as on a board, most links make one of a few moves round the states' order."""
        moves = (self.targets - self.sources) % self.size
        commonest = np.sort(np.bincount(moves, minlength=1))[::-1]
        goes_round = commonest[0] == self.size and len(self.components) == 1
        return bool(goes_round and commonest[:6].sum() >= len(moves) / 2)

    @cached_property
    def order(self) -> Ints:
        """The states along the path or the cycle, if this is one; otherwise as given."""
        if not (self.is_path or self.is_cycle):
            return np.arange(self.size)
        return np.array(list(nx.dfs_preorder_nodes(self.graph, int(self.degrees.argmin()))))

    @cached_property
    def parents(self) -> Ints | None:
        """Each state's parent (the root is its own), if this is a tree or one in disguise."""
        if self.is_path:
            return None
        if self.is_tree:
            return self._parents_from(self._root())
        # Give each state its earliest neighbour, sparing the root's links to everyone.
        parents = np.full(self.size, self.size)
        np.minimum.at(parents, self.targets, self.sources)
        upward = np.full(self.size, self.size)
        np.minimum.at(upward, self.sources, self.targets)
        states = np.arange(self.size)
        parents = np.where(upward < states, upward, parents)
        parents[0] = 0
        if (parents[1:] >= states[1:]).any():
            return None
        low, high = self.pairs
        explained = (parents[high] == low) | (high - low == 1) | (low == 0)
        children = np.bincount(parents[1:], minlength=self.size)
        stalks = (children == 1) & (children[parents] != 1)
        bushy = (children > 1).sum() >= 3 and stalks.sum() <= 1 and children[0] > 1
        return parents if bushy and explained.all() else None

    def _root(self) -> int:
        for ends in (self.targets, self.sources):
            if len(unreached := np.setdiff1d(np.arange(self.size), ends)) == 1:
                return int(unreached[0])
        if self.degrees[0] > 1:
            return 0
        return int(min(nx.center(self.graph, usebounds=True)))

    def _parents_from(self, root: int) -> Ints:
        parent_of = dict(nx.bfs_predecessors(self.graph, root))
        return np.array([parent_of.get(state, root) for state in range(self.size)])


def drawn_links(chain: Chain) -> Ints:
    """Every link; or, if they would merge into a blot, each state's likeliest few."""
    links = np.arange(len(chain.targets))
    if len(links) <= _MOST_LINKS:
        return links
    share, rng = _MOST_LINKS // len(chain), np.random.default_rng(0)
    kept = []
    for state in range(len(chain)):
        # Shuffled, or equal links would all lead to the first few states.
        row = rng.permutation(links[chain.offsets[state] : chain.offsets[state + 1]])
        kept.append(row[np.argsort(-chain.probabilities[row], kind="stable")[:share]])
    return np.sort(np.concatenate(kept))

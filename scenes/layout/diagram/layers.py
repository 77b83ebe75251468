"""Arrangements in rows: trees, steps from the start, and classes in the order that they drain."""

from collections.abc import Sequence

import networkx as nx
import numpy as np

from markovcore.chain import Floats, Ints
from markovcore.graph import members_by_label
from markovreel.scenes.layout.diagram import patterns
from markovreel.scenes.layout.diagram.skeleton import Skeleton
from markovreel.scenes.layout.plane import Spots, extent, middle

Rows = list[list[int]]

_SHORTEST_TAIL = 4
_LEVEL_PITCH = 5.0
"""States of a level that would be closer than this many pixels take turns on several lines."""


def tree(parents: Ints, room: complex) -> Spots:
    """Each parent centred over its children. A long unbranched tail is folded underneath."""
    graph = nx.DiGraph((up, state) for state, up in enumerate(parents.tolist()) if up != state)
    root = int(np.flatnonzero(parents == np.arange(len(parents)))[0])
    tail = _tail(graph, parents)
    graph.remove_nodes_from(tail)
    spots, leaves = np.zeros(len(parents), complex), 0
    for state in nx.dfs_postorder_nodes(graph, root):
        if children := list(graph[state]):
            spots[state] = (spots[children[0]] + spots[children[-1]]) / 2
        else:
            spots[state], leaves = leaves, leaves + 1
    width = max(leaves - 1, 1)
    spots /= width
    levels = list(nx.bfs_layers(graph, root))
    columns = max(min(leaves, 10), 5)
    # Crowded levels have small states, which need less height.
    drops = np.clip([(room.real / len(level) / 50) ** 0.3 for level in levels], 0.4, 1)
    depths = np.cumsum(drops) - drops[0]
    height = depths[-1] + -(-len(tail) // columns)
    for depth, level in zip(depths, levels, strict=True):
        lines = int(np.ceil(_LEVEL_PITCH * len(level) / room.real))
        turns = np.arange(len(level)) % lines * _LEVEL_PITCH * height / room.imag
        spots[level] -= 1j * (depth + turns)
    if tail:
        folded = patterns.snake(len(tail), columns) - 1j * (depths[-1] + 1)
        across = folded.real / (columns - 1)
        from_right = spots[parents[tail[0]]].real > 0.5
        spots[tail] = (1 - across if from_right else across) + 1j * folded.imag
    return np.asarray(spots.real * min(width, height * 1.3) + 1j * spots.imag)


def _tail(graph: nx.DiGraph, parents: Ints) -> list[int]:
    """The unbranched end of the deepest branch, where it hangs far below all the others."""
    deepest = list(nx.topological_generations(graph))[::-1]
    tail = []
    for level in deepest:
        if len(level) > 1:
            break
        tail.append(level[0])
    return tail[::-1] if _SHORTEST_TAIL <= len(tail) < len(parents) else []


def steps_from(skeleton: Skeleton, start: int) -> Rows:
    """States by their distance from `start`, or from the first state of their own island."""
    starts = [start if start in part else int(part[0]) for part in skeleton.components]
    return _untangled(list(nx.bfs_layers(skeleton.graph, starts)), skeleton.pairs)


def drainage(skeleton: Skeleton, groups: Ints) -> Rows:
    """Groups of whole classes, in rows such that every link between them leads downwards."""
    links = groups[np.array([skeleton.sources, skeleton.targets])]
    links = links[:, links[0] != links[1]]
    graph = nx.empty_graph(int(groups.max()) + 1, nx.DiGraph)
    graph.add_edges_from(links.T.tolist())
    generations = list(nx.topological_generations(graph))
    depth = {group: row for row, members in enumerate(generations) for group in members}
    for group in generations[0]:
        # A source sits just above the first thing that it feeds.
        depth[group] = min((depth[below] for below in graph[group]), default=1) - 1
    rows = members_by_label(np.array([depth[group] for group in graph]))
    return _untangled([row.tolist() for row in rows], links)


def _untangled(rows: Rows, links: Ints) -> Rows:
    """Sort each row by where its members' neighbours are (Sugiyama's barycentres)."""
    across = np.zeros(sum(map(len, rows)))
    for row in rows:
        across[row] = patterns.rows([len(row)]).real
    ends, others = links.ravel(), links[::-1].ravel()
    degrees = np.maximum(np.bincount(ends, minlength=len(across)), 1)
    for row in [row for row in [*rows, *rows[::-1], *rows] if len(row) > 1]:
        pulls = np.bincount(ends, across[others], len(across)) / degrees
        row.sort(key=pulls.__getitem__)
        across[row] = patterns.rows([len(row)]).real
    return rows


def in_rows(rows: Rows) -> Spots:
    return patterns.in_order(patterns.rows([len(row) for row in rows]), np.concatenate(rows))


def shelves(blocks: Sequence[Spots], aspect: float) -> Rows:
    """Blocks in order, on as many rows as make the whole about this shape."""
    sizes = np.array([extent(block) + 1 + 1j for block in blocks])
    lines = max(1, round(float(sizes.real.sum() / np.sqrt(aspect * sizes.real @ sizes.imag))))
    centres: Floats = np.cumsum(sizes.real) - sizes.real / 2
    line_of = (centres / sizes.real.sum() * lines).astype(int)
    return [np.flatnonzero(line_of == line).tolist() for line in np.unique(line_of)]


def pack(skeleton: Skeleton, groups: Ints, blocks: Sequence[Spots], rows: Rows) -> Spots:
    """Stack each group's own arrangement in centred rows, turned to face its neighbours."""
    spots, top = np.zeros(skeleton.size, complex), 0.0
    bridges = skeleton.pairs[:, groups[skeleton.pairs[0]] != groups[skeleton.pairs[1]]]
    gap = (0.95 if bridges.size else 0.85) + 0.1 * max(extent(block).real for block in blocks)
    for row in rows:
        sizes = np.array([extent(blocks[group]) for group in row]) + gap * (1 + 1j)
        across = np.cumsum(sizes.real) - sizes.real / 2 - sizes.real.sum() / 2
        height = sizes.imag.max()
        for group, x in zip(row, across, strict=True):
            centre = complex(x, top - height / 2)
            spots[groups == group] = blocks[group] - middle(blocks[group]) + centre
        top -= height
    for group in 2 * [group for group in np.unique(groups[bridges]) if len(blocks[group]) > 1]:
        members = groups == group
        options = np.tile(spots, (len(turns := _turns(spots[members])), 1))
        options[:, members] = turns
        lengths = np.abs(options[:, bridges[0]] - options[:, bridges[1]]) ** 2
        spots = options[lengths.sum(axis=1).round(6).argmin()]
    return spots


def _turns(block: Spots) -> Spots:
    """The block flipped each way; and a ring also with its states moved round."""
    local, centre = block - middle(block), middle(block)
    hub = local.mean()
    count = len(block) if np.ptp(np.abs(local - hub)) < 0.01 else 1
    turned = hub + (local - hub) * np.exp(2j * np.pi * np.arange(count) / count)[:, None]
    return np.asarray(centre + np.concatenate([turned, -turned.conj(), turned.conj(), -turned]))

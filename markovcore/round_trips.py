"""Paths that show why states communicate, and why their class has its period."""

import math

import numpy as np

from markovcore.chain import Bools, Chain, Ints
from markovcore.structure import Structure


class RoundTrips:
    """Shortest paths, as lists of link numbers, out of one state and back to it in its class."""

    def __init__(self, chain: Chain, shape: Structure, home: int) -> None:
        self.chain, self.home = chain, home
        inside = shape.class_of == shape.class_of[home]
        self.links = np.flatnonzero(inside[chain.sources] & inside[chain.targets])
        self.steps_out, self._arrival = self._search(chain.sources, chain.targets)
        self.steps_back, self._departure = self._search(chain.targets, chain.sources)

    def _search(self, tails: Ints, heads: Ints) -> tuple[Ints, Ints]:
        """Breadth first: each state's distance (or -1), and the link by which it was found."""
        distance, found_by = np.full((2, len(self.chain)), -1)
        distance[self.home], open_links = 0, self.links
        while len(open_links := open_links[distance[heads[open_links]] < 0]):
            onward = open_links[distance[tails[open_links]] >= 0]
            found_by[heads[onward]] = onward
            distance[heads[onward]] = distance[tails[onward]] + 1
        return distance, found_by

    def out_to(self, state: int) -> list[int]:
        return self._follow(state, self._arrival, self.chain.sources)[::-1]

    def back_from(self, state: int) -> list[int]:
        return self._follow(state, self._departure, self.chain.targets)

    def _follow(self, state: int, link_of: Ints, far_end: Ints) -> list[int]:
        path = []
        while state != self.home:
            path.append(int(link_of[state]))
            state = int(far_end[path[-1]])
        return path

    def witnesses(self) -> list[list[int]]:
        """A few round trips of rising length, whose greatest common divisor is the period.

        The shortest trips through each link suffice: their differences include every link's
        disagreement with a spanning tree. Two lengths are given wherever there are two.
        """
        sources, targets = self.chain.sources[self.links], self.chain.targets[self.links]
        lengths = self.steps_out[sources] + 1 + self.steps_back[targets]
        distinct, firsts = np.unique(lengths, return_index=True)
        divisors = np.gcd.accumulate(distinct)
        needed = firsts[np.diff(divisors, prepend=math.inf) < 0]
        return [
            [*self.out_to(sources[k]), int(self.links[k]), *self.back_from(targets[k])]
            for k in (needed if len(needed) > 1 else firsts[:2])
        ]

    def possible_lengths(self, longest: int) -> Bools:
        """For n from 1 to `longest`, whether a walker can be home after exactly n steps."""
        sources, targets = self.chain.sources[self.links], self.chain.targets[self.links]
        here, possible = np.arange(len(self.chain)) == self.home, []
        for _ in range(longest):
            here = np.bincount(targets[here[sources]], minlength=len(here)) > 0
            possible.append(here[self.home])
        return np.array(possible)

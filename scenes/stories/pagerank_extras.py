"""The optional acts of the PageRank clip: simpler attempts before it, and a sweep after it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from markovcore.chain import Floats, Ints
from markovcore.importance import damping_sweep, links_in, split_votes
from markovcore.rank_runs import Leaders, Recipe
from markovreel.scenes.stories.pagerank_words import Voice, rank_text
from markovreel.scenes.stories.story import Table
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.words import counted, described
from markovreel.scenes.style.numbers import as_typed, quantity

_SWEPT_LINES = 6


def votes_text(value: float) -> str:
    return quantity(value) if 0 < value < 0.01 else f"{value:,.2f}"


class Attempts:
    def __init__(self, voice: Voice, product: str) -> None:
        self.voice, self.product = voice, product
        chain = voice.cast.chain
        self.counts, self.votes = links_in(chain), split_votes(chain)
        self.degrees = np.diff(chain.offsets)
        self.loudest = int(self.degrees.argmax())

    def tell(self) -> Iterator[Beat]:
        voice, noun = self.voice, self.voice.noun
        counts, votes = Leaders.of(self.counts), Leaders.of(self.votes)
        tally = described(voice.cast, counts.states, map(quantity, counts.values))
        most = counted(int(self.counts.max()), "link")
        yield Beat(
            "count",
            f"Which {noun} matters most? First try counting links in: "
            f"{voice.lead(self.counts, most)}.",
            section="Three attempts",
            shows=f"Links in: {tally}.",
        )
        yield Beat("count-flaw", self._count_flaw())
        shares = described(voice.cast, votes.states, map(votes_text, votes.values))
        yield Beat(
            "split",
            f"So give each {noun} one vote, split among its links: "
            f"{voice.lead(self.votes, votes_text(self.votes.max()))}.",
            shows=f"Split votes: {shares}.",
        )
        yield Beat(
            "split-flaw", f"But a vote from an obscure {noun} counts as much as one from a star."
        )
        yield Beat(
            "weigh",
            f"So weigh each vote by the voter’s own rank. That is circular: p = {self.product}.",
            reveal=True,
        )

    def _count_flaw(self) -> str:
        voice, degrees = self.voice, self.degrees
        fewest = int(np.where(degrees > 0, degrees, degrees.max() + 1).argmin())
        if degrees[fewest] == degrees[self.loudest]:
            return f"But any {voice.noun} could cast more votes, just by adding links."
        return (
            f"But more links mean more votes: {voice.named([self.loudest])} casts "
            f"{degrees[self.loudest]:,}, and {voice.named([fewest])} only {degrees[fewest]:,}."
        )

    def table(self) -> Table:
        names = self.voice.cast.chain.states
        states = np.union1d(Leaders.of(self.counts).states, Leaders.of(self.votes).states)
        rows = ([names[s], int(self.counts[s]), float(self.votes[s])] for s in states)
        return Table("attempts", ["state", "links in", "split votes"], rows)


class Sweep:
    """PageRank at each damping, for the states that are drawn."""

    def __init__(self, recipe: Recipe, voice: Voice, drawn: Ints) -> None:
        self.recipe, self.voice = recipe, voice
        self.dampings: list[float] = []
        self.firsts: list[tuple[str, int]] = []
        rows = []
        for damping, ranks in damping_sweep(recipe.chain, recipe.personalize):
            self.dampings.append(damping)
            self.firsts.append(voice.first(ranks))
            rows.append(ranks[drawn])
        self.ranks: Floats = np.array(rows)
        self._closing = voice.lead(ranks, rank_text(ranks.max()))
        lines = np.sort(Leaders.of(self.ranks.max(axis=0)).states[:_SWEPT_LINES])
        self.states, self.lines = drawn[lines], self.ranks[:, lines]

    def tell(self) -> Iterator[Beat]:
        recipe, top = self.recipe, as_typed(self.dampings[-1])
        even = "all ranks are equal" if recipe.personalize is None else "the ranks are just v"
        yield Beat(
            "sweep-start",
            f"What does damping do? At 0 the links count for nothing, and {even}.",
            section="Damping from 0 to 1",
        )
        stuck = ", with dead ends teleporting" * bool(recipe.chain.dead_ends.any())
        yield Beat(
            "sweep", f"Raise it to {top}{stuck}. The links count for more and more.", 8, reveal=True
        )
        ends = described(self.voice.cast, self.states, map(rank_text, self.lines[-1]))
        yield Beat("sweep-end", self._conclusion(), 5, shows=f"At damping {top}: {ends}.")

    def _conclusion(self) -> str:
        end = self.dampings[-1]
        closing = f"{'As damping nears 1' if end == 1 else 'At ' + as_typed(end)}, {self._closing}."
        # Damping 0 is left out, since it ignores the links.
        tried = pairwise(zip(self.dampings[1:], self.firsts[1:], strict=True))
        changes = [(low, high) for (low, before), (high, after) in tried if before != after]
        if not changes:
            return f"{closing} First place is the same at every damping tried above 0."
        if len({first for first in self.firsts[1:] if first[1] == 1}) < 2:
            return f"{closing} At some dampings, first place is tied or too close to call."
        low, high = map(as_typed, changes[-1])
        return f"{closing} First place last changes between {low} and {high}."

    def table(self) -> Table:
        names = [self.voice.cast.name(state) for state in self.states]
        rows = ([d, *row] for d, row in zip(self.dampings, self.lines.tolist(), strict=True))
        return Table("damping-sweep", ["damping", *names], rows)

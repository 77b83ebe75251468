"""The PageRank diagram: discs whose areas are the ranks, and the rank that moves between them."""

import numpy as np

from markovcore.chain import Floats, Ints
from markovcore.rank_runs import Run
from markovcore.vector import ROUNDING
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import Curves, join
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.flow import Moves, Parcels
from markovreel.scenes.mobjects.ink import Part, Shape
from markovreel.scenes.mobjects.rank_flow import Current, Leak, Pool
from markovreel.scenes.stories.pagerank import PagerankStory
from markovreel.scenes.stories.timeline import Moment, smooth
from markovreel.scenes.style.numbers import percent

_MOST_PARCELS = 60
_MOST_LIT = 60
_DRIP_SECONDS = 1.1


def _gentle(progress: float) -> float:
    """Parcels are hidden in the nodes at both ends, so full easing would rush the part between."""
    return (2 * progress + smooth(progress)) / 3


class RankGraph(Part):
    def __init__(self, story: PagerankStory, box: Box, largest: float) -> None:
        """A rank of `largest` fills a node."""
        super().__init__()
        self._story, self._largest = story, largest
        cast, chain = story.drawn_cast, story.drawn.chain
        labelled = story.whole and (not story.evenly or story.attempts is not None)
        self.diagram = diagram = Diagram(
            cast,
            box,
            probabilities=labelled,
            clearance=10,
            node_scale=1.35,
        )
        self._probabilities = [
            diagram[cast.name(chain.sources[link]), cast.name(chain.targets[link])].label
            for link in diagram.drawing.probabilities
        ]
        centres = diagram.drawing.nodes.centres
        # Parcels would run over names that stand beside their nodes.
        named_inside = all(tag.at == centres[s] for s, tag in diagram.drawing.names.items())
        self._in_parcels = story.whole and named_inside and len(chain.targets) <= _MOST_PARCELS
        self._ranks = ranks = np.array([shot.drawn for shot in story.shots])
        self._build_marks()
        self.pool = self.leak = None
        if story.whole:
            self._transfers = [story.recipe.transfer(row) for row in ranks[:2]]
            first = self._transfers[0]
            pooled = float(first.handed.sum())
            name = "" if story.recipe.unnormalized else percent(pooled)
            self.pool = self.put(Pool(diagram, largest, pooled, name))
            if first.lost.max() > 1e-12 * largest:
                self._lost = np.where(first.lost > 1e-12 * largest, first.lost, 0)
                self.leak = self.put(Leak(diagram, largest, self._lost))
        self.add(diagram)
        self.crowns = {key: self.put(self._crown(run)) for key, run in self._endings().items()}
        self.parcels = self.put(Parcels(diagram))
        self.parcels.full_radius = 0.58 * float(diagram.half_sizes[:, 1].max())
        damping = story.recipe.damping
        self._moves = [Moves.along_links(chain, damping * row) for row in ranks[:2]]
        times = np.array([0, *story.timeline.tick_ends])
        totals = ranks.sum(axis=1, keepdims=True)
        if not story.whole:
            # The drawn pages may hold next to nothing at first; only a leak thins their current.
            masses = story.run.masses[story.timeline.steps, None]
            shares = ranks / np.maximum(totals, 1e-300) * masses / masses.max()
        else:
            shares = ranks / totals.max()
        self.current = self.put(Current(diagram, shares, times))
        self._flow_span = self._span() if damping else (0.0, 0.0)

        self._lit: dict[str, list[int]] = {}
        if (attempts := story.attempts) and story.whole:
            self._lit = {
                "count": np.flatnonzero(chain.targets == attempts.counts.argmax()).tolist()[
                    :_MOST_LIT
                ],
                "count-flaw": list(chain.links_from(attempts.loudest)[:_MOST_LIT]),
                "split": np.flatnonzero(chain.targets == attempts.votes.argmax()).tolist()[
                    :_MOST_LIT
                ],
            }

    def _build_marks(self) -> None:
        story, wash = self._story, self._story.theme.tint(self._story.theme.bad, 0.26)
        stuck = story.chain.dead_ends[story.drawn.states]
        self.dead_ends = self.put(Shape(wash, self._round(np.flatnonzero(stuck))))
        self.traps = []
        for trap in story.run.traps[:12]:
            drawn = np.flatnonzero(np.isin(story.drawn.states, trap))
            self.traps.append(self.put(Shape(wash, self.diagram.region(drawn, 16))))

    def _endings(self) -> dict[str, Run]:
        story, cure = self._story, self._story.diagnosis.cure
        return {"cure": story.diagnosis.remedies[cure]} if cure else {"ranking": story.run}

    def _crown(self, run: Run) -> Shape:
        """Rings round the first place."""
        story, ranks = self._story, run.last.ranks
        first = np.flatnonzero(ranks[story.drawn.states] >= ranks.max() * (1 - ROUNDING))
        return Shape(story.theme.accent, self._round(first, 7), width=5)

    def _round(self, states: Ints, margin: float = 16) -> Curves:
        return join(*(self.diagram.outline(s, margin) for s in states[:_MOST_LIT]))

    def _span(self) -> tuple[float, float]:
        """When the current is fed."""
        line = self._story.timeline
        first = line.indices.get("early" if self._in_parcels else "links")
        if first is None:
            return 0.0, 0.0
        verdict = line.indices["verdict"]
        return line.starts[first], line.starts[verdict]

    def is_slow(self, now: Moment) -> bool:
        """Whether this iteration is one of the two that are taken apart."""
        return bool(now.timeline.steps[now.after] <= 2)

    def set_areas(self, now: Moment, areas: Floats) -> None:
        """`areas` are shares of a full node. The slow iterations overrule them."""
        line = now.timeline
        self.diagram.reveal(now.ease(line.beats[0].key, 0, 1.6))
        self.current.run(now.time, *self._flow_span)
        row, links, pool, leak = self._phases(now)
        if self.pool:
            transfer = self._transfers[row]
            self.pool.pour(transfer.pooled, transfer.handed, pool, row == 0)
        if self.leak:
            self._drip(now, leak, self.leak)
        if self._in_parcels:
            full = max(moves.heaviest for moves in self._moves) or 1.0
            self.parcels.carry(self._moves[row], links, full)
            if now.reached("links") and self.is_slow(now) and not now.reached("verdict"):
                areas = self._held(row, links, pool, leak) / self._largest
        self.diagram.resize(areas * now.ease(line.beats[0].key, 0.8, 0.9))
        lit = {link: 0.0 for links_lit in self._lit.values() for link in links_lit}
        for key, links_lit in self._lit.items():
            for link in links_lit:
                lit[link] += now.during(key)
        self.diagram.highlight(lit)
        labelled = now.during("split", "weigh")
        if not self._story.evenly:
            # Parcels and the pool would cross the labels.
            busy = smooth(max(min(part, 1 - part) for part in (links, pool, leak)) / 0.08)
            labelled = now.ease(line.beats[0].key, 1.2, 0.4) * (1 - busy)
        for label in self._probabilities:
            label.show(labelled)
        self.dead_ends.show(now.during("dead-ends", "leak" if "leak" in line.indices else None))
        for key, crown in self.crowns.items():
            crown.show(now.during(key) * now.ease(key, 0.5))
        for trap in self.traps:
            trap.show(now.during("trap", "restless" if "restless" in line.indices else None))

    def _phases(self, now: Moment) -> tuple[int, float, float, float]:
        """Which slow iteration it is, and how far its links, its pool and its leak have got."""
        if now.reached("again"):
            together = min(1.0, max(0.0, (now.progress("again") - 0.08) / 0.68))
            return 1, _gentle(together), together, together
        links, pool, leak = (
            min(1.0, max(0.0, (now.progress(key) - 0.14) / 0.66))
            for key in ("links", "teleport", "dead-ends")
        )
        return 0, _gentle(links), pool, leak if "dead-ends" in now.timeline.indices else pool

    def _held(self, row: int, links: float, pool: float, leak: float) -> Floats:
        """The rank that is in each node, rather than on its way."""
        transfer = self._transfers[row]
        held = (
            transfer.sent * (1 - smooth(links / 0.3))
            + transfer.pooled * (1 - smooth(pool / 0.25))
            + transfer.lost * (1 - smooth(leak / 0.4))
            + transfer.received * smooth((links - 0.7) / 0.3)
            + transfer.handed * smooth((pool - 0.75) / 0.25)
        )
        rescaling = self._ranks[row + 1] - transfer.received - transfer.handed
        return np.asarray(held + rescaling * smooth((leak - 0.7) / 0.3))

    def _drip(self, now: Moment, progress: float, leak: Leak) -> None:
        """In the slow iterations one drop falls; after them, drop after drop."""
        recipe, line = self._story.recipe, now.timeline
        if "early" not in line.indices or not now.reached("early"):
            leak.drip(self._transfers[int(now.reached("again"))].lost, progress)
            return
        begin, end = line.starts[line.indices["early"]], self._flow_span[1]
        drops, progress = divmod((now.time - begin) / _DRIP_SECONDS, 1)
        fell = begin + drops * _DRIP_SECONDS
        ranks = self._ranks[line.at(fell).before]
        leak.drip(ranks * recipe.chain.dead_ends * recipe.damping, progress if fell < end else 0)

"""The transition diagram alone: how to read it, what it shows, and then a clean figure."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from markovcore.structure import structure
from markovcore.walk import Walk
from markovreel.scenes.options.chains import chain_argument
from markovreel.scenes.options.declare import option
from markovreel.scenes.options.diagrams import DiagramOptions as DrawingOptions
from markovreel.scenes.stories.story import Story, Table
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.verdicts import class_periods
from markovreel.scenes.stories.words import counted, links_described, states_listed
from markovreel.scenes.style.numbers import link_label

_MOST_LIT = 200


@dataclass(frozen=True, kw_only=True)
class DiagramOptions(DrawingOptions):
    chain: object = chain_argument("weather")
    no_probabilities: bool = option(False, "Leave the probabilities off the arrows.")


class DiagramStory(Story[DiagramOptions]):
    default_suffix = ".png"

    def prepare(self) -> None:
        self.chain = self.read_drawable(self.options.chain)
        self.title = "The transition diagram"
        self.cast = self.cast_of(self.chain)
        self.walk = Walk(self.chain, dead_ends="absorb")
        self.lit: dict[str, list[int]] = {}
        """The links that each beat points out."""
        self.ringed: dict[str, list[int]] = {}
        """And the states."""

    def tell(self) -> Iterator[Beat]:
        chain = self.chain
        size = f"{counted(len(chain), 'state')} and {counted(len(chain.targets), 'arrow')}"
        yield Beat(
            "draw",
            f"This chain has {size}.",
            4,
            section="Reading the diagram",
            shows=links_described(self.cast),
        )
        if len(chain.targets):
            yield from self._tell_arrows()
        if len(stuck := np.flatnonzero(chain.dead_ends)):
            self.ringed["dead-ends"] = stuck[:_MOST_LIT].tolist()
            are = "is a dead end" if len(stuck) == 1 else "are dead ends"
            names = states_listed(self.cast, stuck, 2)
            yield Beat("dead-ends", f"{names} {are}, with no arrow out. Here the chain stays put.")
        yield Beat("structure", self._structure(), 4, section="Its structure", reveal=True)
        yield Beat("figure", "", 2.5, shows="The finished diagram.")

    def _tell_arrows(self) -> Iterator[Beat]:
        chain, cast = self.chain, self.cast
        leaving = np.diff(chain.offsets)
        state = max(cast.ranked.tolist(), key=lambda state: min(leaving[state], 3))
        links = chain.links_from(state)
        link = max(links, key=lambda k: (chain.targets[k] != state, chain.probabilities[k]))
        here, there = cast.mention(state), cast.mention(int(chain.targets[link]))
        self.ringed["arrow"] = [state, int(chain.targets[link])]
        self.lit["arrow"], chance = [link], link_label(chain, link)
        yield Beat("arrow", f"An arrow is a possible move: {here} → {there} has chance {chance}.")
        if len(links) > 1:
            self.lit["choice"], self.ringed["choice"] = list(links[:_MOST_LIT]), [state]
            yield Beat("choice", "The chances on all the arrows out of a state add up to 1.")
        loops = np.flatnonzero(chain.sources == chain.targets)
        if len(closed := loops[leaving[chain.sources[loops]] == 1]):
            self.lit["absorbing"] = closed[:_MOST_LIT].tolist()
            self.ringed["absorbing"] = chain.sources[self.lit["absorbing"]].tolist()
            names, verb = (
                states_listed(cast, chain.sources[closed], 3),
                "is" if len(closed) == 1 else "are",
            )
            yield Beat(
                "absorbing", f"{names} {verb} absorbing: once there, the chain never leaves."
            )
        elif len(loops):
            self.lit["loops"] = loops[:_MOST_LIT].tolist()
            yield Beat("loops", "A loop is the chance of staying put for a step.")

    def _structure(self) -> str:
        shape, periods = structure(self.walk), class_periods(self.walk)
        if len(self.chain) == 1:
            return "With one state, the chain has nowhere else to go."
        if shape.irreducible:
            period = f"with period {periods[0]:,}" if periods else "and aperiodic"
            return f"Every state can reach every other. The chain is irreducible, {period}."
        self.ringed["structure"] = np.flatnonzero(~shape.transient)[:_MOST_LIT].tolist()
        closed = counted(len(shape.recurrent), "closed class", "closed classes")
        passing = np.count_nonzero(shape.transient)
        rest = f"{counted(int(passing), 'transient state')}" if passing else "no route between them"
        return f"The chain is reducible: it has {closed} and {rest}."

    def tables(self) -> Iterator[Table]:
        chain = self.chain
        links = zip(chain.sources, chain.targets, chain.probabilities.tolist(), strict=True)
        rows = ([chain.states[source], chain.states[target], p] for source, target, p in links)
        yield Table("links", ["from", "to", "probability"], rows)

"""The stationary distribution as a balance of flows, at each state and then pair by pair."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from markovcore.link_flows import LinkFlows, is_symmetric, reverse_links
from markovcore.longrun import class_shares
from markovcore.reversibility import reversible
from markovcore.structure import structure
from markovcore.vector import MAX_EXACT_STATES, ROUNDING, Vector
from markovreel.scenes.options.chains import chain_argument
from markovreel.scenes.options.diagrams import DiagramOptions
from markovreel.scenes.stories.matrices import MatrixStory
from markovreel.scenes.stories.story import Table
from markovreel.scenes.stories.sums import Sum, balance_equation
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.verdicts import class_periods
from markovreel.scenes.stories.words import counted, described, every, links_described
from markovreel.scenes.style.entries import over_one_denominator
from markovreel.scenes.style.numbers import probability, quantity

_PAIRS_SHOWN = 3


@dataclass(frozen=True, kw_only=True)
class BalanceOptions(DiagramOptions):
    chain: object = chain_argument("web5")


class BalanceStory(MatrixStory[BalanceOptions]):
    def prepare(self) -> None:
        self.read_walk(self.options.chain)
        chain, n = self.chain, len(self.chain)
        self.title = "Flow in equals flow out"
        self.shape = shape = structure(self.walk)
        shares = class_shares(self.walk).numbers
        self.pi = Vector.of(shares / len(shape.recurrent))
        """With several closed classes, the mixture that gives each the same weight."""
        self.flows = LinkFlows(chain, self.pi)
        equal = Vector(np.full(n, 1 / n), (Fraction(1, n),) * n if n <= MAX_EXACT_STATES else None)
        self.guess = LinkFlows(chain, equal)
        self.uniform_works = not shape.transient.any() and all(
            np.ptp(shares[group.states]) <= (0 if self.pi.exact else ROUNDING / len(group.states))
            for group in shape.recurrent
        )
        self.focus = int(np.argmax(np.abs(self.guess.gain)))
        """The state that equal shares leave furthest out of balance."""
        self._find_pairs()
        first = [
            int(end[self.examples[0]]) for end in (chain.sources, chain.targets) if self.examples
        ]
        self.cast = self.cast_of(chain, self.pi.values, [self.focus, *first])

    def _find_pairs(self) -> None:
        """Each pair of recurrent states with a link between them, as one of those links."""
        chain, home = self.chain, self.shape.recurrent_of[self.chain.sources]
        two_way = reverse_links(chain) >= 0
        self.pairs = np.flatnonzero((home >= 0) & ((chain.sources < chain.targets) | ~two_way))
        verdicts = np.array(reversible(self.walk))
        self.reversible = bool(verdicts.all())
        self.matched = verdicts[home] | (self.flows.matched & two_way)
        """By link. Flows can underflow, so the verdict on a whole class comes first."""
        weight = np.maximum(self.flows.along, self.flows.back).astype(float)[self.pairs]
        telling = np.lexsort((-weight, ~two_way[self.pairs], self.matched[self.pairs]))
        self.examples: list[int] = self.pairs[telling[:_PAIRS_SHOWN]].tolist()

    def pair_flows(self, link: int) -> tuple[str, str]:
        """There and back. Unequal flows are never rounded to the same text."""
        flows = self.flows
        there, back = over_one_denominator(
            np.append(flows.along[link : link + 1], flows.back[link])
        )
        if self.pi.exact and self.chain.exact:
            there, back = over_one_denominator(np.append(flows.along, flows.back[link]))[[link, -1]]
        if "<" in there + back or (there == back) != self.matched[link]:
            return quantity(float(flows.along[link])), quantity(float(flows.back[link]))
        return str(there), str(back)

    def comparison(self, link: int) -> Sum:
        one, other = (self.cast.symbol(e[link]) for e in (self.chain.sources, self.chain.targets))
        there, back = self.pair_flows(link)
        if self.matched[link]:
            return Sum(f"{one} → {other} and back both carry {there}")
        if there == back:
            return Sum(f"{one} → {other} and back differ slightly")
        return Sum(f"{one} → {other} carries {there}, but {back} comes back")

    def detailed_balance(self, sign: str = "=") -> str:
        there, back = ("P(i, j)", "P(j, i)")[:: 1 if self.by_rows else -1]
        return f"{self.times('π(i)', there)} {sign} {self.times('π(j)', back)}"

    def tell(self) -> Iterator[Beat]:
        cast, states = self.cast, self.described_states
        yield Beat(
            "question",
            f"Which distribution does a step leave unchanged, so that π = {self.times('π')}?",
            4,
            section="The question",
            shows=f"{links_described(cast)} {self.matrix_described()}",
        )
        yield from self.tell_dead_ends()
        share = probability(1 / len(self.chain), Fraction(1, len(self.chain)))
        loops = (self.chain.sources == self.chain.targets).any()
        yield Beat(
            "flow",
            f"Try {share} on each state. The flow along an arrow is share times chance."
            + " Loops count both ways." * bool(loops),
            5,
            section="Flow in and flow out",
        )
        yield Beat("guess", self._guess(), 4)
        yield Beat(
            "equations",
            "At every state, flow out must equal flow in. And the shares add up to 1.",
            7,
            section="The balance equations",
            shows="; ".join(str(balance_equation(self.cast, state)) for state in states) + ".",
        )
        shares = described(cast, states, over_one_denominator(self.pi.numbers)[states])
        yield Beat("solution", self._solution(), 4, reveal=True, shows=f"π is {shares}.")
        if periods := class_periods(self.walk):
            yield Beat(
                "periodic",
                f"It need not be a limit: with period {periods[0]}, some starts never settle.",
            )
        if not self.uniform_works:
            caption = "Probability still moves, but each state gets back just what it sends."
            yield Beat(
                "check", caption if self.examples else "Now each state keeps what it has.", 5.5
            )
        yield Beat(
            "detailed",
            "Detailed balance asks for more: equal flow both ways between every two states.",
            section="Detailed balance",
            shows=f"A table of the flows. The condition is {self.detailed_balance()}.",
        )
        if self.examples:
            yield Beat(
                "pairs",
                "Check it pair by pair: each flow against its mirror image in the table.",
                2.1 * len(self.examples),
                shows="; ".join(str(self.comparison(link)) for link in self.examples) + ".",
            )
        yield Beat("verdict", self._verdict(), 5, reveal=True)
        if self.reversible and self.examples:
            yield Beat(
                "implies",
                "Sum the pairs at a state and in equals out: detailed balance makes π stationary.",
            )
        if len(self.chain) > 1 and is_symmetric(self.chain):
            only = "the only one" if self.shape.irreducible else "not the only one"
            kind = "irreducible" if self.shape.irreducible else "reducible"
            yield Beat(
                "symmetric",
                f"P is symmetric, so the uniform distribution is stationary. "
                f"It is {only}, as P is {kind}.",
            )

    def _guess(self) -> str:
        if self.uniform_works:
            return f"That works here, because each {self.column} of P also adds up to 1."
        name, flows = self.cast.mention(self.focus), self.guess
        both = over_one_denominator(np.append(flows.inflow, flows.outflow)).reshape(2, -1)
        arriving, leaving = both[:, self.focus]
        gain = float(flows.gain[self.focus])
        if arriving == leaving or "<" in arriving + leaving:
            change = "gains" if gain > 0 else "loses"
            return (
                f"That is not quite balanced: {name} {change} {probability(abs(gain))} in a step."
            )
        return f"That fails: {name} sends out {leaving} but takes in {arriving}."

    def _solution(self) -> str:
        if (closed := len(self.shape.recurrent)) > 1:
            return (
                f"Each of the {closed:,} closed classes has its own solution, and every mixture "
                "is stationary. This one weights them equally."
            )
        if self.shape.transient.any():
            return "There is exactly one solution, and it gives transient states nothing."
        return "There is exactly one solution: the stationary distribution."

    def _verdict(self) -> str:
        total, failing = len(self.pairs), np.count_nonzero(~self.matched[self.pairs])
        if not total:
            return "Under π nothing flows between different states, so detailed balance holds."
        if self.reversible:
            which = (
                "the one pair with any flow" if total == 1 else f"{every(total, 'pair')} with flow"
            )
            return f"It holds for {which}. Started from π, the chain is reversible."
        which = f"{failing:,} of the {counted(total, 'pair')}" if failing else "some pair"
        which = every(total, "pair") if failing == total else which
        return (
            f"It fails for {which} with flow. Yet π is stationary: the surplus goes round cycles."
        )

    def tables(self) -> Iterator[Table]:
        chain, flows = self.chain, self.flows
        columns = [n.astype(float).tolist() for n in (self.pi.values, flows.inflow, flows.outflow)]
        header = ["state", "stationary", "flow in", "flow out"]
        yield Table("balance", header, zip(chain.states, *columns, strict=True))
        rows = (
            [chain.states[source], chain.states[target], float(there), float(back)]
            for source, target, there, back in zip(
                chain.sources, chain.targets, flows.along, flows.back, strict=True
            )
        )
        yield Table("flows", ["from", "to", "flow", "flow back"], rows)

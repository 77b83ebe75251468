"""Pⁿ: what its entries mean, when its zeros vanish, and why its rows become equal."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from markovcore.chain import Floats
from markovcore.errors import InputError
from markovcore.evolve import MAX_SQUARED_STATES, matrix_power
from markovcore.limits import MAX_STEPS
from markovcore.longrun import class_shares, long_run, settling_step
from markovcore.powers import averaging, has_route, power_rows
from markovcore.structure import first_positive_power, structure
from markovcore.vector import Numbers
from markovcore.walk import point_mass
from markovreel.scenes.options.chains import chain_argument
from markovreel.scenes.options.declare import option
from markovreel.scenes.options.diagrams import DiagramOptions
from markovreel.scenes.stories.matrices import MatrixStory
from markovreel.scenes.stories.story import Table
from markovreel.scenes.stories.sums import Sum
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.verdicts import class_periods, stride_for
from markovreel.scenes.stories.words import entry, links_described
from markovreel.scenes.style.entries import Texts, entries_of, equated, is_exactly
from markovreel.scenes.style.numbers import decimal, link_label, probability, superscript

_MOST_SHOWN = 40
_MOST_EXACT, _LAST_EXACT_POWER = 12, 12
_MOST_ROUTES = 6
_ROUNDS = 4
_LEAST_POWER, _LAST_WITH_ZEROS = 12, 6
_MOST_PLOTTED = 300
_SMALL_CHAIN = 300
_SETTLED = 2e-4
_MOST_CHECKED_FOR_ROUTES = 200
_TINIEST = 1e-300


@dataclass(frozen=True, kw_only=True)
class PowersOptions(DiagramOptions):
    chain: object = chain_argument("web5")
    steps: int | None = option(
        None,
        "The last power of the time-lapse. By default, until Pⁿ settles or repeats. "
        "The first all-positive power is always reached.",
        minimum=2,
        maximum=MAX_STEPS,
    )
    target: str | None = option(
        None,
        "The state whose chances are plotted from every start. In the spread bound, y is 1 there "
        "and 0 elsewhere. By default, the one with the largest long-run share.",
        metavar="STATE",
    )


def power_name(power: int, matrix: str = "P") -> str:
    return matrix + superscript(power) * (power != 1)


class PowersStory(MatrixStory[PowersOptions]):
    """The timeline's step 0 shows P, like step 1."""

    ticks_per_second = 2.5

    def prepare(self) -> None:
        options = self.options
        self.read_walk(options.chain)
        chain, walk, n = self.chain, self.walk, len(self.chain)
        walk.require_at_most(MAX_SQUARED_STATES, "powers of its matrix")
        self.title = "Powers of the transition matrix"
        self.shape, self.shares = structure(walk), class_shares(walk)
        self.positive = first_positive_power(walk)
        # With several closed classes, the most telling column is in one that many starts reach.
        popular = long_run(walk, np.full(n, 1 / n)).average.values
        self.target = int(np.argmax(popular))
        if options.target is not None:
            try:
                self.target = chain.index(options.target)
            except InputError as error:
                raise InputError(f"--target: {error}") from None
        self._choose_routes()
        self.cast = self.cast_of(chain, popular, [self.target, *self.ends])
        self.states = self.cast.featured(_MOST_SHOWN)
        """Those whose rows are computed."""
        self.period = math.lcm(*class_periods(walk))
        self.stride = self.period if self.period > 1 else stride_for(walk, point_mass(n, 0))
        self.last = max(options.steps or self._enough_steps(), self.positive or 0)
        self.spread = None
        if self.positive and n > 1:
            y = point_mass(n, self.target)
            self.regular_power = matrix_power(walk, self.positive)
            self.spread = averaging(self.regular_power, y, _ROUNDS)

    def _choose_routes(self) -> None:
        """The entry of P² with the most routes, among those from a few busy states."""
        chain = self.chain
        busy = np.argsort(-np.diff(chain.offsets), kind="stable")[:_MOST_EXACT].tolist()
        linked = (chain.dense() > 0).astype(np.float32)
        # Routes that avoid loops are easier to follow.
        plain = linked - np.diag(linked.diagonal())
        merit = linked[busy] @ linked + 0.01 * (plain[busy] @ plain)
        merit[range(len(busy)), busy] -= 0.5
        row, end = np.unravel_index(np.argmax(merit), merit.shape)
        self.ends = busy[row], int(end)
        into = {int(chain.sources[k]): int(k) for k in np.flatnonzero(chain.targets == end)}
        self.routes = [
            (link, into[chain.targets[link]])
            for link in chain.links_from(busy[row])
            if chain.targets[link] in into
        ]

    def _enough_steps(self) -> int:
        n = len(self.chain)
        most = 5000 if n <= _SMALL_CHAIN else 128
        starts = self.cast.featured(_MOST_EXACT if n <= _MOST_EXACT else 3)
        steps = [settling_step(self.walk, point_mass(n, s), _SETTLED, most) for s in starts]
        return max(
            _LEAST_POWER, (self.positive or 0) + 4, *(most if s is None else s for s in steps)
        )

    @cached_property
    def powers(self) -> dict[int, Floats]:
        """Every power that is shown, among `states`."""
        shown = {max(1, step) for step in self.timeline.steps.tolist()}
        if self.spread and self.positive:
            shown |= {self.positive * k for k in range(1, _ROUNDS + 1)}
        rows = power_rows(self.walk, self.states, sorted(shown))[..., self.states]
        return dict(zip(sorted(shown), rows, strict=True))

    def telling_starts(self, count: int) -> list[int]:
        """States to plot from. One that is shut away from `target` stands for all such."""
        shape, ranked = self.shape, self.cast.ranked
        shut = ~shape.transient[ranked] & (shape.class_of[ranked] != shape.class_of[self.target])
        spare = shut & (np.cumsum(shut) > 1)
        return sorted(ranked[np.argsort(spare, kind="stable")][:count].tolist())

    def chances(self, starts: list[int]) -> tuple[list[int], Floats]:
        """Powers from 1 to the last, and for each the chance of `target` from these starts."""
        # Skipping whole periods and one step keeps every phase in the picture.
        gap = 1 + self.stride * math.ceil((self.last // _MOST_PLOTTED) / self.stride)
        powers = [*range(1, self.last, gap), self.last]
        return powers, power_rows(self.walk, starts, powers)[..., self.target]

    @cached_property
    def _exact_powers(self) -> list[Numbers]:
        matrix = self.walk.exact_dense() if len(self.chain) <= _MOST_EXACT else None
        powers = [] if matrix is None else [matrix]
        while (
            0 < len(powers) < _LAST_EXACT_POWER
            and max(x.denominator for x in powers[-1].flat) < 1e4
        ):
            powers.append(powers[-1] @ matrix)
        return powers

    def numbers(self, power: int, states: list[int], values: Floats) -> Numbers:
        """`values`, which are Pⁿ among `states`, as fractions where those are at hand."""
        if power <= len(self._exact_powers):
            return self._exact_powers[power - 1][np.ix_(states, states)]
        # An entry that has underflowed is still not zero.
        if power >= (self.positive or math.inf):
            return np.maximum(values, _TINIEST)
        if values.all() or len(self.walk) > _MOST_CHECKED_FOR_ROUTES:
            return values
        routes = has_route(self.walk, int(power))[np.ix_(states, states)]
        return np.where(routes, np.maximum(values, _TINIEST), 0)

    def texts(self, power: int, states: list[int], values: Floats) -> Texts:
        if power == 1:
            return entries_of(self.chain, states)[1]
        return self.spelled(self.numbers(power, states, values))

    def _power_described(self, power: int) -> str:
        states = self.described_states
        values = power_rows(self.walk, states, [power])[0][:, states]
        return self.matrix_described(power_name(power), self.texts(power, states, values))

    def route_sum(self) -> Sum:
        chain, terms = self.chain, []
        for route in self.routes[:_MOST_ROUTES]:
            labels = [link_label(chain, link) for link in route][:: 1 if self.by_rows else -1]
            terms.append(("\u202f×\u202f".join(labels), int(chain.targets[route[0]])))
        chances = chain.exact or chain.probabilities.tolist()
        total = sum(chances[first] * chances[second] for first, second in self.routes)
        text = str(self.spelled(np.array([total]))[0])
        text = probability(float(total)) if text[0] in "<>" else text
        closing = equated(text, total)
        opening = f"{self.entry_name(*self.ends, 'P²')} ="
        return Sum(opening, terms, closing, len(self.routes) > _MOST_ROUTES)

    @cached_property
    def delta(self) -> str:
        """The least entry of Q, as "= 1/72"."""
        assert self.spread and self.positive
        if self.spread.delta < _TINIEST:
            return "< 10⁻³⁰⁰"
        least: Fraction | float = self.spread.delta
        if self.positive <= len(self._exact_powers):
            least = self._exact_powers[self.positive - 1].min()
        text = str(self.spelled(np.array([least]))[0])
        if not is_exactly(text, least):
            text = probability(float(least))
        return equated(text, least)

    def tell(self) -> Iterator[Beat]:
        cast, positive = self.cast, self.positive
        yield Beat(
            "question",
            "P holds the chances for one step. What about two steps, or a hundred?",
            4,
            1,
            "Two steps",
            shows=f"{links_described(cast)} {self.matrix_described()}",
        )
        yield from self.tell_dead_ends()
        start, end = map(cast.mention, self.ends)
        yield Beat(
            "square",
            f"An entry of P² adds up every two-step route, here from {start} to {end}.",
            6,
            2,
            shows=f"{self.route_sum()}. {self._power_described(2)}",
        )
        if (filled := positive or min(_LAST_WITH_ZEROS, self.last - 1)) > 2:
            caption = "Pⁿ holds the chances for n steps. A zero means no route of that length."
            yield Beat("zeros", caption, 5.5, filled, "Do the zeros vanish?", key_at=0.4)
        yield Beat(
            "positive",
            self._positive(),
            4,
            reveal=True,
            shows=self._power_described(positive) if positive else "",
        )
        target = cast.mention(self.target)
        yield Beat(
            "long-run",
            f"Follow {self.column} {target} of Pⁿ: the chance of being there, start by start.",
            min(8, 0.6 * self.last),
            self.last,
            "The long run",
            shows=self._power_described(self.last),
        )
        yield Beat("limit", self._limit(), 5, reveal=True)
        yield from self._tell_why()

    def _positive(self) -> str:
        if self.positive == 1:
            return "P itself has no zero, and nor has any power: the chain is regular."
        if self.positive:
            name = power_name(self.positive)
            return f"{name} is the first power with no zero, so the chain is regular."
        if self.shape.irreducible:
            return (
                f"Every power has zeros, as the chain has period {self.period}. It is not regular."
            )
        start, end = map(self.cast.mention, self.unreachable)
        return f"Every power has zeros: no route leads from {start} to {end}. It is not regular."

    @property
    def unreachable(self) -> tuple[int, int]:
        """In a reducible chain, two states with no route from the first to the second."""
        ranked, shape = self.cast.ranked, self.shape
        start = ranked[~shape.transient[ranked]][0]
        return int(start), int(ranked[shape.class_of[ranked] != shape.class_of[start]][0])

    def _limit(self) -> str:
        row, closed = self.row, len(self.shape.recurrent)
        if len(self.chain) == 1:
            return "With one state, every power is the same."
        if self.period > 1:
            return (
                f"Pⁿ has no limit: in the long run it repeats every {self.period:,} steps, "
                f"and its {row}s stay different."
            )
        if closed > 1:
            return f"Pⁿ has a limit, but its {row}s differ, as there are {closed:,} closed classes."
        gap = float(np.ptp(power_rows(self.walk, self.states, [self.last])[0], axis=0).max())
        if gap > 0.01:
            return (
                f"Every {row} tends to the stationary π, but in {power_name(self.last)} "
                f"some entries still differ by {decimal(gap)}."
            )
        every = "Every" if self.positive else "Despite the zeros, every"
        return f"{every} {row} tends to the stationary π. The start is forgotten."

    def conclusion(self) -> Sum:
        if self.period > 1:
            return Sum(f"Pⁿ{superscript(f'+{self.period}')} − Pⁿ → 0, but Pⁿ has no limit")
        if not self.shape.forgets_start:
            return Sum("The limit depends on the start")
        text, name = entry(self.shares, self.target), self.cast.symbol(self.target)
        limit = equated(text, self.shares.numbers[self.target])
        chance = f"Pⁿ(i, {name})" if self.by_rows else f"Pⁿ({name}, i)"
        return Sum(f"For every start i, {chance} → {self.cast.share(self.target)} {limit}")

    def _tell_why(self) -> Iterator[Beat]:
        if not (self.spread and self.positive):
            return
        averaged, target = self.averaged(), self.cast.mention(self.target)
        yield Beat(
            "delta",
            f"Why? Let Q = {power_name(self.positive)}, whose least entry is δ {self.delta}. "
            f"Let y be 1 at {target} and 0 elsewhere.",
            section="The spread bound",
        )
        yield Beat(
            "average",
            f"{averaged} averages y, giving weight δ or more to both its max and its min.",
        )
        spreads, bounds = (
            ", ".join(map(probability, row.tolist()))
            for row in (self.spread.spreads, self.spread.bounds)
        )
        yield Beat(
            "shrink",
            f"So each Q multiplies the spread by at most 1 − 2δ, and the {self.row}s must meet.",
            6.5,
            shows=f"The spreads, max − min, are {spreads}, within the bounds {bounds}.",
        )

    def averaged(self, power: int | str = 1) -> str:
        """Qy, which is yQ where distributions are columns."""
        matrix = "Q" + superscript(power) * (power != 1)
        return "y" if power == 0 else f"{matrix}y" if self.by_rows else f"y{matrix}"

    def tables(self) -> Iterator[Table]:
        names = [self.chain.states[state] for state in self.states]
        rows: Iterator[list[str | float]] = (
            [power, name, *row]
            for power, matrix in self.powers.items()
            for name, row in zip(names, matrix.tolist(), strict=True)
        )
        yield Table("powers", ["power", "from", *names], rows)
        if self.spread:
            table = np.column_stack([self.spread.spreads, self.spread.bounds])
            yield Table.by_step(
                "spread", ["power of Q", "spread", "bound"], range(len(table)), table
            )

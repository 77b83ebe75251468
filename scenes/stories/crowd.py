"""Many independent walkers, whose histogram follows the exact distribution π(n)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from markovcore.chain import Bools, Floats, Ints
from markovcore.evolve import distributions, total_variation
from markovcore.limits import MAX_WALKERS
from markovcore.longrun import long_run, settling_step
from markovcore.simulate import crowd
from markovcore.start import parse_start
from markovcore.walk import Walk
from markovreel.scenes.options.chains import (
    DampingOptions,
    chain_argument,
    seed_option,
    start_option,
)
from markovreel.scenes.options.declare import option
from markovreel.scenes.options.diagrams import DiagramOptions
from markovreel.scenes.stories.story import Story, Table
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.verdicts import stride_for
from markovreel.scenes.stories.words import (
    counted,
    described,
    is_random,
    links_described,
    teleport_rule,
)
from markovreel.scenes.style.numbers import decimal

_MOST_STEPS = 5000
_USUAL_STEPS = 12, 300
_CLOSING_STEPS = 4


@dataclass(frozen=True, kw_only=True)
class CrowdOptions(DampingOptions, DiagramOptions):
    chain: object = chain_argument("web5")
    walkers: int = option(1000, "How many walkers.", minimum=1, maximum=MAX_WALKERS)
    start: str | None = start_option()
    steps: int | None = option(
        None, "How many steps. By default, until π(n) settles.", minimum=1, maximum=_MOST_STEPS
    )
    seed: int = seed_option()


@dataclass(frozen=True)
class Snapshots:
    """The crowd at each step shown, and just before it: row 2k is step `timeline.steps[k]`."""

    states: Ints
    teleported: list[Bools]
    """For each tick, who arrived by teleporting."""


class CrowdStory(Story[CrowdOptions]):
    # Slow enough for the crowd to come to rest, and be counted, after every step.
    ticks_per_second = 1.08

    def prepare(self) -> None:
        options = self.options
        self.chain = chain = self.read_drawable(options.chain)
        self.title = "A crowd of random walkers"
        self.walk = walk = Walk(chain, options.follow)
        self.start = parse_start(options.start, walk, "--start")
        self.outlook = long_run(walk, self.start)
        least, most = _USUAL_STEPS
        self.settled = settling_step(walk, self.start, limit=options.steps or most)
        usual = most if self.settled is None else self.settled + _CLOSING_STEPS
        self.steps = options.steps or max(least, usual)
        self.stride = stride_for(walk, self.start)
        self.final = distributions(walk, self.start, [self.steps])[0]
        self.cast = self.cast_of(
            chain,
            self.outlook.average.values + self.final,
            np.flatnonzero(self.start.values == 1).tolist(),
        )
        *_, (last, _) = self._simulate([self.steps])
        self.last_shares = self._shares(last[-1])

    def _simulate(self, steps: list[int]) -> Iterator[tuple[Ints, Bools]]:
        """The last move up to each of `steps`. One step at a time keeps memory flat."""
        rng = np.random.default_rng(self.options.seed)
        here: Ints = rng.choice(len(self.chain), self.options.walkers, p=self.start.values)
        wanted = set(steps)
        for step in range(1, steps[-1] + 1):
            move = crowd(self.walk, here, 1, rng)
            here = move.states[1]
            if step in wanted:
                yield move.states, move.teleported[0]

    def _shares(self, states: Ints) -> Floats:
        return np.bincount(states, minlength=len(self.chain)) / len(states)

    @cached_property
    def snapshots(self) -> Snapshots:
        moves = list(self._simulate(self.timeline.steps[1:].tolist()))
        states = np.vstack([moves[0][0][:1], *(pair for pair, _ in moves)])
        return Snapshots(states, [teleported for _, teleported in moves])

    @cached_property
    def shares(self) -> Floats:
        return np.array([self._shares(states) for states in self.snapshots.states[::2]])

    @cached_property
    def exact(self) -> Floats:
        return distributions(self.walk, self.start, self.timeline.steps.tolist())

    def tell(self) -> Iterator[Beat]:
        walkers, origins = self.options.walkers, np.flatnonzero(self.start.values)
        where = f"on {self.cast.mention(origins[0])}" if len(origins) == 1 else "as π(0) says"
        start, they = ("starts", "it") if walkers == 1 else ("start", "they")
        yield Beat(
            "question",
            f"{counted(walkers, 'walker')} {start} {where}. Where will {they} be after n steps?",
            3.5,
            section="The question",
            shows=links_described(self.cast),
        )
        if rule := teleport_rule(self.walk, self.cast, "a walker"):
            yield Beat("teleporting", rule)
        yield Beat(
            "first-step",
            "Each walker picks its own way at random, with no regard for the others."
            if is_random(self.walk)
            else "Every state has just one arrow, so each walker’s way is fixed.",
            4.5,
            1,
            "One step at a time",
        )
        yield Beat(
            "prediction",
            "The bars count the crowd. The marks are the exact distribution, "
            f"π(n+1) = {self.times('π(n)')}.",
            6,
            min(3, self.steps),
        )
        # The crowd keeps moving while the outcome is told, if that is true all the while.
        told = self.steps - _CLOSING_STEPS
        if told <= 3 or self.settled is None or self.settled > told:
            told = self.steps
        if self.steps > 3:
            yield Beat(
                "long-run",
                "Step after step the crowd follows π(n), and a large crowd follows it closely.",
                min(12, 1 + 0.9 * (told - 3)),
                told,
                "The long run",
            )
        yield Beat("outcome", self._outcome(), 4.5, self.steps, "The outcome", reveal=True)
        top = self.cast.featured(10)
        pairs = (f"{decimal(self.last_shares[s])} against {decimal(self.final[s])}" for s in top)
        gap = float(np.abs(self.last_shares - self.final).max())
        miss = f"is within about {decimal(gap)} of" if gap > 1e-12 else "exactly matches"
        yield Beat(
            "comparison",
            f"After {counted(self.steps, 'step')}, each state’s share of the crowd {miss} π(n).",
            4,
            shows=f"The crowd's shares against π(n): {described(self.cast, top, pairs)}.",
        )

    def _outcome(self) -> str:
        if not self.outlook.converges:
            return (
                f"π(n) never settles: in the end it repeats every {self.outlook.period} steps, "
                "and the crowd swings with it."
            )
        if self.settled is None:
            distance = decimal(float(total_variation(self.final, self.outlook.average.values)))
            return f"π(n) has a limit, but is still {distance} from it in total variation."
        if self.settled == 0 and np.allclose(self.start.values, self.final, rtol=1e-9, atol=0):
            return "The start was already stationary, so π(n) has not changed at all."
        return f"π(n) is now close to a stationary π = {self.times('π')}, so the marks barely move."

    def tables(self) -> Iterator[Table]:
        header, steps = ["step", *self.chain.states], self.timeline.steps.tolist()
        yield Table.by_step("crowd", header, steps, self.shares)
        yield Table.by_step("exact", header, steps, self.exact)

"""Everything there is to say about one chain, gathered for a report.

Dead ends absorb throughout, except in PageRank, where they teleport. Damping applies to PageRank
only. A part that the chain is too large for is None, and `omitted` says why.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TypeVar

from markovcore.chain import Chain
from markovcore.errors import TooLargeError
from markovcore.evolve import check_steps, exact_distributions
from markovcore.longrun import LongRun, class_shares, long_run, tolerance
from markovcore.mixing import mixing_time, second_modulus
from markovcore.pagerank import pagerank
from markovcore.passage import (
    absorption_probabilities,
    absorption_times,
    all_hitting_times,
    return_times,
)
from markovcore.reversibility import reversible
from markovcore.start import parse_start
from markovcore.structure import Structure, first_positive_power, structure
from markovcore.vector import Vector
from markovcore.walk import Walk

MAX_MIXING_STATES = 1100
MAX_MIXING_STEPS = 10**9

Part = TypeVar("Part")


@dataclass(frozen=True, eq=False)
class FromStart:
    text: str
    start: Vector
    steps: int | None
    distribution: Vector | None
    """π(steps), if steps were asked for."""
    long_run: LongRun | None
    mixing_time: int | None


@dataclass(frozen=True, eq=False)
class Analysis:
    chain: Chain
    damping: float
    epsilon: float
    structure: Structure
    first_positive_power: int | None
    reversible: tuple[bool, ...]
    """Per recurrent class, as is `absorption`."""
    shares: Vector | None
    """Each state's probability in the stationary distribution of its own class."""
    return_times: Vector | None
    absorption: tuple[Vector, ...] | None
    absorption_times: Vector | None
    hitting_times: tuple[Vector, ...] | None
    """Per target."""
    second_modulus: float | None
    mixing_time: int | None
    """From the worst start. Also None if the chain does not mix in `MAX_MIXING_STEPS`."""
    pagerank: Vector | None
    from_start: FromStart | None
    omitted: Mapping[str, str]
    """For each part left out, by its key in the JSON report, the reason."""


def analyze(
    chain: Chain,
    *,
    damping: float = 0.85,
    start: str | None = None,
    steps: int | None = None,
    epsilon: float = 0.01,
) -> Analysis:
    walk = Walk(chain, dead_ends="absorb")
    tolerance(epsilon)
    check_steps(steps or 0)
    origin = None if start is None and steps is None else parse_start(start, walk)
    omitted: dict[str, str] = {}

    def part(key: str, compute: Callable[[], Part]) -> Part | None:
        try:
            return compute()
        except TooLargeError as reason:
            omitted[key] = str(reason)
            return None

    def mixing(source: Vector | None) -> int | None:
        if source is not None or structure(walk).forgets_start:
            walk.require_at_most(MAX_MIXING_STATES, "a mixing time")
        return mixing_time(walk, source, epsilon, MAX_MIXING_STEPS)

    def modulus() -> float:
        if structure(walk).forgets_start:
            walk.require_at_most(MAX_MIXING_STATES, "a spectral gap")
        return second_modulus(walk)

    ranks = part("pagerank", lambda: pagerank(chain, damping))
    from_start = None
    if origin is not None:
        from_start = FromStart(
            chain.states[chain.start] if start is None else start,
            origin,
            steps,
            None if steps is None else exact_distributions(walk, origin, [steps])[0],
            part("long_run", lambda: long_run(walk, origin)),
            part("mixing_time_from_start", lambda: mixing(origin)),
        )
    shares = part("stationary", lambda: class_shares(walk))
    return Analysis(
        chain=chain,
        damping=damping,
        epsilon=epsilon,
        structure=structure(walk),
        first_positive_power=part("first_positive_power", lambda: first_positive_power(walk)),
        reversible=reversible(walk),
        shares=shares,
        return_times=None if shares is None else return_times(walk),
        absorption=part("absorption", lambda: absorption_probabilities(walk)),
        absorption_times=part("absorption_times", lambda: absorption_times(walk)),
        hitting_times=part("hitting_times", lambda: all_hitting_times(walk)),
        second_modulus=part("spectral_gap", modulus),
        mixing_time=part("mixing_time", lambda: mixing(None)),
        pagerank=ranks,
        from_start=from_start,
        omitted=MappingProxyType(omitted),
    )

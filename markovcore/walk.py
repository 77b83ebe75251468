"""A chain together with the rules of movement.

With damping d and teleport distribution v, a walker follows a link with probability d and
otherwise jumps to a state drawn from v. At a dead end, "following a link" means jumping too
(`teleport`), staying put (`absorb`) or vanishing (`leak`). The transition matrix is therefore
d·P plus a matrix of rank one, and is never stored.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, wraps
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar, cast, get_args

import numpy as np

from markovcore.chain import Chain, Floats, Ints, frozen
from markovcore.errors import InputError, TooLargeError, suggestion
from markovcore.graph import Graph
from markovcore.limits import MAX_TABLE_CELLS
from markovcore.rationals import simple_fraction
from markovcore.vector import (
    MAX_EXACT_BITS,
    MAX_EXACT_STATES,
    Numbers,
    Vector,
    floats_of,
    fractions_of,
    sum_by,
)

DeadEnds = Literal["teleport", "absorb", "leak"]

_MAX_EXACT_WORK = 4e7
# With fewer links than this, SciPy's faster product does not repay its import.
_FEW_LINKS = 20_000


@dataclass(frozen=True, eq=False)
class Walk:
    chain: Chain
    damping: float = 1.0
    dead_ends: DeadEnds = "teleport"
    personalize: Floats | Vector | None = None
    """Where jumps land. By default, on every state alike."""
    _results: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if not 0 <= self.damping <= 1:
            raise InputError(f"Damping is {self.damping}. Give a number from 0 to 1.")
        if self.dead_ends not in get_args(DeadEnds):
            hint = suggestion(self.dead_ends, get_args(DeadEnds))
            raise InputError(f"'{self.dead_ends}' is not a rule for dead ends. {hint}")
        if self.personalize is not None:
            values = self.checked(self.personalize, "The personalisation").copy()
            exact = self.personalize.exact if isinstance(self.personalize, Vector) else None
            object.__setattr__(self, "personalize", Vector(values, exact))

    def __len__(self) -> int:
        return len(self.chain)

    def checked(self, distribution: Floats | Vector, what: str = "The start") -> Floats:
        """The floats of `distribution`, once it is known to be one over these states."""
        p = floats_of(distribution)
        if p.shape != (len(self),) or not (p.min() >= 0 and abs(p.sum() - 1) < 1e-9):
            raise InputError(f"{what} must be {len(self):,} probabilities that sum to 1.")
        return p

    def require_at_most(self, states: int, purpose: str) -> None:
        if len(self) > states:
            raise TooLargeError(
                f"{self.chain.name} has {len(self):,} states, too many for {purpose}. "
                f"The limit is {states:,}."
            )

    @cached_property
    def landing(self) -> Floats:
        """Where jumps land: the distribution v."""
        if self.personalize is None:
            return frozen(np.full(len(self), 1 / len(self)))
        return floats_of(self.personalize)

    @cached_property
    def _stuck(self) -> Ints:
        return np.flatnonzero(self.chain.dead_ends)

    @property
    def leaks(self) -> bool:
        return self.dead_ends == "leak" and self.damping > 0 and len(self._stuck) > 0

    def follow_links(self, p: Floats) -> Floats:
        """pP, in which the mass on dead ends is lost."""
        chain = self.chain
        if len(chain.targets) <= _FEW_LINKS:
            return sum_by(chain.targets, p[chain.sources] * chain.probabilities, len(self))
        return np.asarray(self._transposed @ p)

    @cached_property
    def _transposed(self) -> Any:
        return self.chain.sparse().T

    def step(self, p: Floats) -> Floats:
        """The distribution one step after `p`."""
        stuck = self._stuck
        after = self.follow_links(p)
        jumping = (1 - self.damping) * p.sum()
        if self.dead_ends == "absorb":
            after[stuck] += p[stuck]
        elif self.dead_ends == "teleport":
            jumping += self.damping * p[stuck].sum()
        after *= self.damping
        after += jumping * self.landing
        return after

    def dense(self) -> Floats:
        """The transition matrix. Only for small walks."""
        self.require_at_most(math.isqrt(MAX_TABLE_CELLS), "a full matrix")
        return self._matrix(self.float_graph)

    def exact_dense(self) -> Numbers | None:
        """The transition matrix in fractions, if the walk is small and exact."""
        if self._exact_graph is None:
            return None
        return np.asarray(self._matrix(self._exact_graph) + Fraction(0))

    def _matrix(self, graph: Graph) -> Numbers:
        full, n = graph.dense(), len(self)
        return np.asarray(full[:n, :n] + np.outer(full[:n, self.hub], full[self.hub, :n]))

    @property
    def hub(self) -> int:
        """The node of `graph` that every jump passes through, in no time."""
        return len(self)

    @property
    def void(self) -> int:
        """The node of `graph` where leaked mass ends."""
        return len(self) + 1

    @cached_property
    def graph(self) -> Graph:
        """Every possible move, weighted in fractions if solving with them is quick."""
        graph = self._exact_graph
        return graph if graph is not None and is_quick(graph) else self.float_graph

    @cached_property
    def float_graph(self) -> Graph:
        return self._graph(self.chain.probabilities, float(self.damping), self.landing)

    @cached_property
    def _exact_graph(self) -> Graph | None:
        if self.chain.exact is None or len(self) > MAX_EXACT_STATES:
            return None
        damping = simple_fraction(self.damping)
        landing = fractions_of(self.landing if self.personalize is None else self.personalize)
        if damping is None or landing is None:
            return None
        return self._graph(np.array(self.chain.exact, dtype=object), damping, landing)

    def _graph(self, probabilities: Numbers, damping: Any, landing: Numbers) -> Graph:
        chain, states = self.chain, np.arange(len(self))
        graph = Graph(len(self) + 2, chain.sources, chain.targets, probabilities)
        if damping < 1:
            graph = Graph(graph.size, graph.sources, graph.targets, probabilities * damping)
            graph = graph.plus(states, self.hub, 1 - damping)
        if len(stuck := self._stuck):
            ends: dict[str, Any] = {"teleport": self.hub, "absorb": stuck, "leak": self.void}
            graph = graph.plus(stuck, ends[self.dead_ends], damping)
        if damping < 1 or (len(stuck) and self.dead_ends == "teleport"):
            graph = graph.plus(self.hub, states, landing)
            graph = graph.only(graph.weights > 0)
        return graph


def is_quick(graph: Graph, solves: int = 1) -> bool:
    """Whether elimination in fractions takes only a moment on this exactly weighted graph."""
    denominators = [1] * graph.size
    for source, weight in zip(graph.sources, graph.weights, strict=True):
        denominators[source] = math.lcm(denominators[source], weight.denominator)
    # Hadamard's bound: no number met on the way is longer than this.
    bits = sum((denominator - 1).bit_length() for denominator in denominators)
    return bits <= MAX_EXACT_BITS and solves * graph.size**3 * (100 + bits) <= _MAX_EXACT_WORK


def point_mass(n: int, i: int) -> Floats:
    """The distribution over `n` states that is certain of state `i`."""
    p = np.zeros(n)
    p[i] = 1
    return p


Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def per_walk(
    compute: Callable[Concatenate[Walk, Arguments], Result],
) -> Callable[Concatenate[Walk, Arguments], Result]:
    """Keep each result of `compute` for as long as its walk lives."""

    @wraps(compute)
    def remembered(walk: Walk, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        key = compute, tuple(kwargs), *map(_by_value, (*args, *kwargs.values()))
        if key not in walk._results:
            walk._results[key] = compute(walk, *args, **kwargs)
        return cast(Result, walk._results[key])

    return remembered


def _by_value(argument: Any) -> Any:
    if isinstance(argument, Vector):
        return argument.values.tobytes(), argument.exact
    if isinstance(argument, np.ndarray | list):
        return np.asarray(argument, dtype=np.float64).tobytes()
    return argument

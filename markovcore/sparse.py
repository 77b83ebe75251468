"""The problems of `markovcore.solve` on large sparse graphs.

States with few links, no two of them neighbours, are eliminated in rounds and without
subtraction. That shrinks paths, rings and trees, on which iteration is slowest, until dense
elimination can finish. A graph that would fill in instead is usually well connected, and what
remains of it is solved by a Krylov method, with a small absolute rather than relative error.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import diags_array
from scipy.sparse.linalg import LinearOperator, gcrotmk

from markovcore import elimination
from markovcore.chain import Bools, Floats
from markovcore.errors import TooLargeError
from markovcore.graph import Graph

_SMALL_ENOUGH = 600
_MAX_DENSE = 5000
_LINK_BUDGET = 4_000_000
_MIN_PROGRESS = 0.01
_KRYLOV_WORK = 3e8
_MAX_KRYLOV_COLUMNS = 16
_POLISHING_STEPS = 20


@dataclass(frozen=True, eq=False)
class _Round:
    gone: Bools
    entering: Any
    """The chances of moving from each kept state to each eliminated one."""
    onward: Any
    """Where each eliminated state leads, among the kept ones."""
    pivots: Floats

    def join(self, kept: Floats, gone: Floats) -> Floats:
        whole = np.empty((len(self.gone), *kept.shape[1:]))
        whole[~self.gone], whole[self.gone] = kept, gone
        return whole


def balance(graph: Graph) -> Floats:
    rounds, core = _shrink(graph)
    small = core.shape[0] <= _MAX_DENSE
    mass = elimination.balance(core.toarray()) if small else _iterate_balance(core)
    for step in reversed(rounds):
        mass = step.join(mass, mass @ step.entering / step.pivots)
        mass /= mass.sum()
    return mass


def accumulate(graph: Graph, rewards: Floats) -> Floats:
    rounds, core = _shrink(graph)
    last_row = np.zeros((1, *rewards.shape[1:]))
    rewards, earned = np.concatenate([rewards, last_row]), []
    with np.errstate(over="ignore"):
        for step in rounds:
            earned.append((rewards[step.gone].T / step.pivots).T)
            rewards = rewards[~step.gone] + step.entering @ earned[-1]
    if core.shape[0] <= _MAX_DENSE:
        totals = elimination.accumulate(core.toarray(), rewards[:-1])
    else:
        totals = _iterate_totals(core, rewards[:-1])
    totals = np.concatenate([totals, last_row])
    for step in reversed(rounds):
        totals = step.join(totals, earned.pop() + step.onward @ totals)
    return totals[:-1]


def _shrink(graph: Graph) -> tuple[list[_Round], Any]:
    """Eliminate states while that is cheap. The last state stays last."""
    matrix = graph.only(graph.sources != graph.targets).sparse()
    budget = max(matrix.nnz, _LINK_BUDGET)
    # Any fixed order breaks ties, as long as it owes nothing to the numbering of the states.
    rng = np.random.default_rng(0)
    rounds = []
    while matrix.shape[0] > _SMALL_ENOUGH:
        gone, added_links = _cheap_states(matrix, rng)
        if gone.mean() < _MIN_PROGRESS or matrix.nnz + added_links > budget:
            break
        staying, leaving = matrix[~gone], matrix[gone][:, ~gone]
        pivots = np.maximum(leaving.sum(axis=1), elimination.UNDERFLOW)
        leaving.data /= np.repeat(pivots, np.diff(leaving.indptr))
        rounds.append(_Round(gone, staying[:, gone], leaving, pivots))
        matrix = staying[:, ~gone] + rounds[-1].entering @ leaving
        # Each loop cancels itself exactly, and is dropped.
        matrix = matrix - diags_array(matrix.diagonal())
    return rounds, matrix


def _cheap_states(matrix: Any, rng: np.random.Generator) -> tuple[Bools, int]:
    """The states that add fewer links than any neighbour, and how many they add at most."""
    n = matrix.shape[0]
    outgoing, incoming = np.diff(matrix.indptr), np.bincount(matrix.indices, minlength=n)
    added = outgoing * incoming - outgoing - incoming
    cost = added + rng.random(n)
    cost[-1] = np.inf
    sources, targets = np.repeat(np.arange(n), outgoing), matrix.indices
    cheap = np.isfinite(cost)
    cheap[np.where(cost[sources] > cost[targets], sources, targets)] = False
    return cheap, int(added[cheap].sum())


def _jump_chain(matrix: Any) -> tuple[Any, Floats]:
    """The chain of moves to other states, and each state's chance of making one."""
    moving = np.maximum(matrix.sum(axis=1), np.finfo(np.float64).tiny)
    return diags_array(1 / moving) @ matrix, moving


def _iterate_balance(matrix: Any) -> Floats:
    jumps, moving = _jump_chain(matrix)
    backward, uniform = jumps.T, np.full(len(moving), 1 / len(moving))
    # Adding the total to every equation makes the system regular, with a solution that sums to 1.
    mass = _krylov(lambda x: x - backward @ x + x.sum() * uniform, uniform)
    for _ in range(_POLISHING_STEPS):
        mass = (mass + backward @ mass) / 2
    mass /= moving
    return np.asarray(mass / mass.sum())


def _iterate_totals(matrix: Any, rewards: Floats) -> Floats:
    jumps, moving = _jump_chain(matrix)
    inner, columns = jumps[:-1, :-1], rewards.reshape(len(rewards), -1).T
    if len(columns) > _MAX_KRYLOV_COLUMNS:
        raise TooLargeError(
            f"This chain is too large to solve for {len(columns):,} classes at once. "
            "Ask about one start instead."
        )
    totals = [_krylov(lambda x: x - inner @ x, column / moving[:-1]) for column in columns]
    return np.transpose(totals).reshape(rewards.shape)


def _krylov(apply: Callable[[Floats], Floats], right: Floats) -> Floats:
    """The solution of apply(x) = right, which is known not to be negative."""
    n = len(right)
    operator = LinearOperator((n, n), matvec=apply, dtype=np.float64)
    restarts = min(max(int(_KRYLOV_WORK / 20 / n), 5), 300)
    solve = partial(gcrotmk, operator, right, maxiter=restarts, m=20, k=10)
    solution, failed = solve(rtol=1e-5)
    if not failed:
        # What rounding leaves of the residual grows with the solution, whose size is now known.
        solution, failed = solve(x0=solution, rtol=0, atol=1e-13 * np.linalg.norm(solution))
    if failed:
        raise TooLargeError(
            "This chain is too large to solve directly and mixes too slowly to solve by "
            "iteration. Use a damping below 1."
        )
    return np.asarray(np.maximum(solution, 0))

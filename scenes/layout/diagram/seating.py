"""Seats the states of a small chain on a regular pattern, so that its links tangle least."""

from itertools import combinations, permutations
from math import perm

import numpy as np

from markovcore.chain import Bools, Floats, Ints
from markovreel.scenes.layout.diagram.skeleton import Skeleton
from markovreel.scenes.layout.plane import Spots, middle

_TRY_ALL_UP_TO = 720
_RESTARTS = 5


def seat(skeleton: Skeleton, seats: Spots) -> Spots:
    """Each state's position. There may be more seats than states."""
    cost, count = _Cost(skeleton, seats), len(seats)
    if perm(count) <= _TRY_ALL_UP_TO:
        plans = np.array(list(permutations(range(count))))
    else:
        rng = np.random.default_rng(0)
        starts = [np.arange(count), *(rng.permutation(count) for _ in range(_RESTARTS))]
        plans = _improved(np.array(starts), cost, skeleton.size)
    return np.asarray(seats[plans[cost(plans).argmin(), : skeleton.size]])


def crossing(a: Spots, b: Spots, c: Spots, d: Spots) -> Bools:
    """Whether the line from a to b cuts the line from c to d. To touch is not to cut."""
    along, across, apart = (b - a).conj(), (d - c).conj(), c - a
    turn, first, second = (along * (d - c)).imag, (along * apart).imag, (across * apart).imag
    return np.asarray((first * (first + turn) < -1e-7) & (second * (second + turn) < -1e-7))


def grazing(starts: Spots, ends: Spots, spots: Spots, reach: float) -> Floats:
    """1 where a line runs through a spot between its ends, falling to 0 at `reach` from it."""
    way = ends - starts
    length = np.maximum(np.abs(way), 1e-9)
    local = (spots - starts) * way.conj() / length
    between = (local.real > 0.02 * length) & (local.real < 0.98 * length)
    return np.asarray(between * np.clip(2 - 2 * np.abs(local.imag) / reach, 0, 1))


class _Cost:
    """Scores many plans at once. A plan lists each state's seat, and then the empty seats."""

    def __init__(self, skeleton: Skeleton, seats: Spots) -> None:
        self._count = count = len(seats)
        self._pairs = low, high = skeleton.pairs
        starts, ends = np.repeat(seats, count)[:, None], np.tile(seats, count)[:, None]
        self._crosses = crossing(starts, ends, starts.T, ends.T).ravel()
        self._grazes = grazing(starts, ends, seats, 0.36)
        self._lengths = np.abs(ends - starts).ravel()
        self._mirror = np.abs(seats[:, None] + seats.conj() - 2 * middle(seats).real).argmin(axis=1)
        self._linked = np.zeros((count, count), bool)
        self._linked[low, high] = self._linked[high, low] = True

        one, other = np.triu_indices(len(low), 1)
        apart = (skeleton.pairs[:, None, one] != skeleton.pairs[:, other]).all(axis=(0, 1))
        self._rivals = one[apart], other[apart]
        self._weights = 0.5 + 0.5 * skeleton.lanes
        self._rival_weights = (self._weights[one] * self._weights[other])[apart].astype(np.float32)
        self._pulls = np.where(skeleton.classes[low] == skeleton.classes[high], 0.3, 0.15)
        self._precedence = 0.002 * 0.5 ** np.arange(skeleton.size)

    def __call__(self, plans: Ints) -> Floats:
        (low, high), (one, other), count = self._pairs, self._rivals, self._count
        lines = plans[:, low] * count + plans[:, high]
        crossings = self._crosses.take(lines[:, one] * count**2 + lines[:, other])
        sitters = np.argsort(plans, axis=1)
        taken = sitters < len(self._precedence)
        grazes = np.einsum("pls,ps->pl", self._grazes[lines], taken)
        twins = np.take_along_axis(sitters, self._mirror[plans], axis=1)
        unmirrored = (~self._linked[twins[:, low], twins[:, high]]).sum(axis=1)
        return np.asarray(
            crossings @ self._rival_weights
            + 1.5 * grazes @ self._weights
            + self._lengths[lines] ** 1.5 @ self._pulls
            + 0.04 * unmirrored
            + plans[:, : len(self._precedence)] @ self._precedence
        )


def _improved(plans: Ints, cost: _Cost, states: int) -> Ints:
    """Make the best swap of two seats in each plan, until none helps."""
    count = plans.shape[1]
    swaps = [(a, b) for a, b in combinations(range(count), 2) if a < states]
    moves = np.tile(np.arange(count), (len(swaps) + 1, 1))
    for move, (a, b) in zip(moves[1:], swaps, strict=True):
        move[[a, b]] = b, a
    for plan in plans:
        for _ in range(2 * count):
            if not (best := cost(plan[moves]).argmin()):
                break
            plan[:] = plan[moves[best]]
    return plans

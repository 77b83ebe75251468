"""Textbook definitions in exact arithmetic, sharing no code or method with markovcore."""

from dataclasses import replace
from fractions import Fraction
from math import gcd

import numpy as np

from markovcore import Chain, Walk


def chain_of(rows, exact=True):
    names = [f"s{i}" for i in range(len(rows))]
    rows = [row if isinstance(row, dict) else dict(enumerate(row)) for row in rows]
    chain = Chain.from_rows(names, rows)
    return chain if exact else replace(chain, exact=None)


def random_case(seed):
    """An awkward little walk in fractions, its twin in floats, and its matrix as lists."""
    rng = np.random.default_rng(seed)
    n, layers = int(rng.integers(1, 9)), int(rng.choice([1, 1, 2, 3, 4]))
    rows = []
    for i in range(n):
        # Layers make periods; a closed upper half makes transient states.
        lowest = n // 2 if seed % 2 and i >= n // 2 else 0
        free = seed % 2 and i < n // 2
        allowed = [j for j in range(lowest, n) if free or (j - i - 1) % layers == 0]
        count = min(len(allowed), rng.choice([0, 1, 2, 3], p=[0.08, 0.32, 0.4, 0.2]))
        decades = 40 if seed % 5 == 0 else 1
        rows.append(
            {
                int(j): Fraction(int(rng.integers(1, 6)), 1000 ** int(rng.integers(decades)))
                for j in rng.choice(allowed, count, replace=False)
            }
        )
    damping = rng.choice([Fraction(1)] * 5 + [Fraction(17, 20), Fraction(0)])
    dead_ends = str(rng.choice(["teleport", "absorb"]))
    landing = [Fraction(1, n)] * n
    personalize = None
    if rng.random() < 0.4:
        chosen = rng.integers(n, size=2).tolist()
        landing = [Fraction(chosen.count(j), 2) for j in range(n)]
        personalize = np.array(landing, dtype=float)
    matrix = []
    for i, row in enumerate(rows):
        if row:
            link = [row.get(j, 0) / sum(row.values()) for j in range(n)]
        else:
            link = landing if dead_ends == "teleport" else [int(j == i) for j in range(n)]
        matrix.append([damping * p + (1 - damping) * v for p, v in zip(link, landing, strict=True)])
    rules = float(damping), dead_ends, personalize
    return Walk(chain_of(rows), *rules), Walk(chain_of(rows, exact=False), *rules), matrix


def solve(left, right):
    rows = [[*map(Fraction, row), Fraction(b)] for row, b in zip(left, right, strict=True)]
    for k in range(len(rows)):
        swap = next(i for i in range(k, len(rows)) if rows[i][k])
        rows[k], rows[swap] = rows[swap], rows[k]
        rows[k] = [x / rows[k][k] for x in rows[k]]
        for i in set(range(len(rows))) - {k}:
            rows[i] = [x - rows[i][k] * y for x, y in zip(rows[i], rows[k], strict=True)]
    return [row[-1] for row in rows]


def step(matrix, p):
    return [sum(p[i] * matrix[i][j] for i in range(len(p))) for j in range(len(p))]


def successors(matrix, states):
    return {j for i in states for j, p in enumerate(matrix[i]) if p}


def reachable(matrix, state):
    found = {state}
    for _ in matrix:
        found |= successors(matrix, found)
    return found


def classes(matrix):
    """(states, recurrent, period) for each class."""
    reach = [reachable(matrix, i) for i in range(len(matrix))]
    found = []
    for i in range(len(matrix)):
        states = sorted(j for j in reach[i] if i in reach[j])
        if states[0] == i:
            period, here = 0, {i}
            for length in range(1, 3 * len(matrix) + 1):
                here = successors(matrix, here)
                period = gcd(period, length) if i in here else period
            found.append((states, len(states) == len(reach[i]), period or None))
    return found


def closed_classes(matrix):
    return [states for states, recurrent, _ in classes(matrix) if recurrent]


def stationary(matrix, states):
    equations = [[matrix[i][j] - (i == j) for i in states] for j in states[1:]]
    mass = solve([*equations, [1] * len(states)], [0] * len(equations) + [1])
    return [mass[states.index(i)] if i in states else 0 for i in range(len(matrix))]


def totals(matrix, states, rewards):
    left = [[(i == j) - matrix[i][j] for j in states] for i in states]
    return dict(zip(states, solve(left, rewards), strict=True))


def chance_of_reaching(matrix, goals):
    n = len(matrix)
    hopeful = [i for i in range(n) if i not in goals and reachable(matrix, i) & set(goals)]
    found = totals(matrix, hopeful, [sum(matrix[i][j] for j in goals) for i in hopeful])
    return [found.get(i, int(i in goals)) for i in range(n)]


def time_to_reach(matrix, goals):
    chances = chance_of_reaching(matrix, goals)
    sure = [i for i, chance in enumerate(chances) if chance == 1 and i not in goals]
    found = totals(matrix, sure, [1] * len(sure))
    return [0 if i in goals else found.get(i, np.inf) for i in range(len(matrix))]

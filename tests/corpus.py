"""Seeded chains of every shape, on which diagrams and scenes are audited."""

import random
from dataclasses import replace
from fractions import Fraction
from functools import cache
from string import ascii_uppercase

from markovcore.chain import Chain

WORDS = "Home Search Cart Checkout Help Login Account Orders Blog About News Exit".split()  # noqa: SIM905
PHRASES = [
    "Mostly cloudy with showers",
    "Clear",
    "Thunderstorms in the afternoon",
    "Light drizzle",
    "Freezing fog",
    "Sunny intervals",
    "Heavy snow and strong winds",
    "Overcast",
    "Hail",
    "Hot and humid",
    "Scattered clouds",
    "Sleet turning to rain",
]
SCRIPTS = "Zürich Αθήνα Москва Łódź İzmir Київ Huế Århus Ωμέγα Plzeň Софія Győr".split()  # noqa: SIM905
MARKUP = ["$x_1$", "#1", "<b>", "a & b", '"q"', "a->b", "\\n", "50%", "{x}", "a;b", "_", "007"]


def sparse(n, rng):
    order = rng.sample(range(n), n)
    links = {(order[i - 1], order[i]) for i in range(n)}
    return links | {(rng.randrange(n), rng.randrange(n)) for _ in range(n * 3 // 4)}


def dense(n, rng):
    """As many as 30 links, or three a state in a large chain."""
    links = sparse(n, rng)
    while len(links) < min(n * n * 3 // 4, max(30, 3 * n if n > 12 else 0)):
        links.add((rng.randrange(n), rng.randrange(n)))
    return links


def complete(n, rng):
    return {(i, j) for i in range(n) for j in range(n)}


def cycle(n, rng):
    return {(i, (i + 1) % n) for i in range(n)}


def periodic(n, rng):
    period = next(d for d in (3, 2, n) if n % d == 0)
    leaps = {(i, (i + 1 + period * rng.randrange(n)) % n) for i in range(n) if rng.random() < 0.6}
    return cycle(n, rng) | leaps


def birth_death(n, rng):
    steps = (-1, 0, 1) if rng.random() < 0.5 else (-1, 1)
    return {(i, min(max(i + step, 0), n - 1)) for i in range(n) for step in steps}


def tree(n, rng):
    branches = {(rng.randrange(i // 3, (i + 1) // 2), i) for i in range(1, n)}
    return branches | {(j, i) for i, j in branches}


def absorbing(n, rng):
    ends = range(n - 1 - (n > 3), n)
    onward = {(i, rng.randrange(i + 1, min(i + 5, n))) for i in range(ends[0]) for _ in range(2)}
    return onward | {(i, i) for i in ends}


def dead_ends(n, rng):
    stuck = rng.sample(range(1, n), max(1, n // 5))
    return {(i, j) for i, j in sparse(n, rng) if i not in stuck}


def islands(n, rng):
    return {(g[i], g[j]) for g in _groups(n) for i, j in sparse(len(g), rng)}


def reducible(n, rng):
    first, *others = _groups(n)
    return islands(n, rng) | {(rng.choice(first), rng.choice(group)) for group in others}


def web(n, rng):
    """Popular pages attract more links."""
    links = [(0, 1), (1, 0)]
    for page in range(2, n):
        links += [(page, rng.choice(rng.choice(links))) for _ in range(2)]
        links.append((rng.randrange(page), page))
    return set(links)


def lattice(n, rng):
    side = round(n**0.5)
    steps = {(i, i + 1) for i in range(n - 1) if (i + 1) % side}
    steps |= {(i, i + side) for i in range(n - side)}
    return steps | {(j, i) for i, j in steps}


def _groups(n):
    count = 2 if n < 7 else 3
    return [range(n * k // count, n * (k + 1) // count) for k in range(count)]


def generate(shape, n, names=None, *, style="", seed=0):
    """A chain whose links come from `shape`. The same arguments give the same chain."""
    name = "-".join(filter(None, [shape.__name__.replace("_", "-"), str(n), style]))
    rng = random.Random(f"{name} {seed}")
    rows = [{} for _ in range(n)]
    for source, target in sorted(shape(n, rng)):
        rows[source][target] = rng.randint(1, 4)
    if style == "tiny":
        for row in rows:
            if len(row) > 1:
                row[rng.choice(list(row))] = Fraction(1, 10 ** rng.choice((4, 7, 13)))
    if style == "decimal":
        rows = [_hundredths(row, rng) for row in rows]
    states = names or (ascii_uppercase if n <= 12 and n % 2 else [str(i) for i in range(n)])
    chain = Chain.from_rows(states[:n], rows, name=name)
    if style == "decimal":
        return replace(chain, typed=tuple(f"{p:g}" for p in chain.probabilities))
    return chain


def _hundredths(row, rng):
    cuts = [0, *sorted(rng.sample(range(1, 100), len(row) - 1)), 100] if row else []
    return {target: cuts[k + 1] - cuts[k] for k, target in enumerate(row)}


SIZES = {
    sparse: (2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 20, 34, 200),
    dense: (3, 4, 5, 6, 7, 8, 10, 12, 40),
    complete: (1, 2, 3, 4, 5, 6, 9),
    cycle: (2, 3, 5, 8, 12, 60),
    periodic: (4, 6, 8, 9, 12),
    birth_death: (2, 3, 4, 5, 7, 9, 12, 25, 100),
    tree: (4, 6, 7, 10, 12, 40),
    absorbing: (3, 4, 5, 7, 9, 12),
    dead_ends: (2, 4, 6, 9, 12),
    islands: (2, 5, 6, 9, 12, 90),
    reducible: (3, 5, 6, 8, 10, 12, 30),
    web: (6, 10, 34, 200, 2000),
    lattice: (4, 9, 12, 64),
}


@cache
def _generated():
    chains = [generate(shape, n) for shape, sizes in SIZES.items() for n in sizes]
    for style, names, cases in (
        ("words", WORDS, [(complete, 3), (sparse, 7), (absorbing, 8), (sparse, 12)]),
        ("phrases", PHRASES, [(complete, 2), (complete, 4), (birth_death, 5), (sparse, 8)]),
        ("scripts", SCRIPTS, [(dense, 4), (reducible, 7), (cycle, 10)]),
        ("markup", MARKUP, [(sparse, 5), (tree, 12)]),
        ("tiny", None, [(complete, 2), (birth_death, 4), (sparse, 6), (absorbing, 7)]),
        ("decimal", None, [(complete, 3), (complete, 5), (complete, 6), (sparse, 8), (dense, 9)]),
        ("pages", [f"/courses/markov/lecture-{i}" for i in range(150)], [(web, 25), (web, 150)]),
    ):
        chains += [generate(shape, n, names, style=style) for shape, n in cases]
    return tuple(chains)


def corpus() -> list[Chain]:
    return list(_generated())

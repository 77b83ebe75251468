"""The chains of the syllabus, by name. Parameters follow a colon: `ruin:10,0.4`."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product
from types import MappingProxyType

import numpy as np

from markovcore.board import board
from markovcore.chain import Chain, Ints
from markovcore.errors import InputError, suggestion
from markovcore.rationals import parse_probability, parse_whole

_MAX_EXACT_LINKS = 20_000
_TAIL = 10


@dataclass(frozen=True)
class Preset:
    usage: str
    summary: str
    build: Callable[..., Chain]
    defaults: tuple[str, ...] = ()
    """The parameters, as typed, that stand in for any left out."""


def is_preset(text: str) -> bool:
    return text.partition(":")[0] in PRESETS


def preset(text: str) -> Chain:
    name, _, typed = text.partition(":")
    if name not in PRESETS:
        raise InputError(f"There is no preset '{name}'. {suggestion(name, PRESETS)}")
    entry = PRESETS[name]
    if typed and not entry.defaults:
        raise InputError(f"Preset '{text}': {name} has no parameters. Write just {name}.")
    # The last parameter keeps its commas, as a board's moves need.
    given = typed.split(",", len(entry.defaults) - 1) if typed else []
    try:
        chain = entry.build(*given, *entry.defaults[len(given) :])
    except InputError as error:
        raise InputError(f"Preset '{text}' ({entry.usage}). {error}") from None
    return replace(chain, name=text.removesuffix(":"))


def _numbered(count: int, first: int = 0) -> tuple[str, ...]:
    return tuple(map(str, range(first, first + count)))


def _from_matrix(states: Sequence[str], *rows: str) -> Chain:
    cells = [row.split() for row in rows]
    typed = tuple(cell for row in cells for cell in row if Fraction(cell))
    weights = [dict(enumerate(map(Fraction, row))) for row in cells]
    return Chain.from_rows(states, weights, typed=typed)


def _from_links(states: Sequence[str], sources: Ints, targets: Ints) -> Chain:
    """Each state's links equally likely. A link named twice counts once."""
    n = len(states)
    codes = np.sort(sources.astype(np.int64) * n + targets)
    sources, targets = np.divmod(codes[np.diff(codes, prepend=-1) > 0], n)
    degrees = np.bincount(sources, minlength=n)
    shares = degrees[sources]
    small = len(shares) <= _MAX_EXACT_LINKS
    exact = tuple(Fraction(1, share) for share in shares.tolist()) if small else None
    offsets = np.append(0, np.cumsum(degrees)).astype(np.int32)
    return Chain(tuple(states), offsets, targets.astype(np.int32), 1 / shares, exact)


def _from_pairs(pairs: str, *, both_ways: bool = False) -> Chain:
    """A chain on single letters, in which "AB" is a link from A to B."""
    states = sorted(set(pairs) - {" "})
    links = np.array([[states.index(letter) for letter in pair] for pair in pairs.split()])
    if both_ways:
        links = np.concatenate([links, links[:, ::-1]])
    return _from_links(states, links[:, 0], links[:, 1])


def _three_states(last_row: str) -> Chain:
    return _from_matrix("123", "0 1 0", "0.6 0 0.4", last_row)


def _weather() -> Chain:
    return _from_matrix(["sunny", "cloudy", "rainy"], "0.7 0.2 0.1", "0.3 0.4 0.3", "0.2 0.4 0.4")


def _tree(height: str, *, tail: bool = False, trap: bool = False) -> Chain:
    n = 2 ** (parse_whole(height, "h", 1, 19) + 1) - 1
    below, leaves = np.arange(1, n), np.arange(n // 2, n)
    added = np.arange(n, n + _TAIL * tail)
    links = [
        (below, below - 1),
        (below, (below - 1) // 2),
        (0 * leaves, leaves),
        (added - 1, added),
    ]
    if trap:
        links.append((added[-1:], added[-2:-1]))
    sources, targets = np.concatenate(links, axis=1)
    return _from_links(_numbered(n + len(added)), sources, targets)


def _complete(size: str) -> Chain:
    n = parse_whole(size, "n", 2, 2000)
    sources, targets = np.nonzero(~np.eye(n, dtype=bool))
    return _from_links(_numbered(n), sources, targets)


def _cycle(size: str) -> Chain:
    n = parse_whole(size, "n", 2, 100_000)
    here = np.arange(n)
    return _from_links(_numbered(n), np.tile(here, 2), np.append(here + 1, here - 1) % n)


def _ruin(goal: str, chance: str) -> Chain:
    n, p = parse_whole(goal, "n", 2, 10_000), parse_probability(chance, "p")
    rows: list[Mapping[int, Fraction | int]] = [{i - 1: 1 - p, i + 1: p} for i in range(1, n)]
    chain = Chain.from_rows(_numbered(n + 1), [{0: 1}, *rows, {n: 1}], start=n // 2)
    if not (chance.startswith("0.") and chance[2:].isdigit() and p):
        return chain
    places = len(chance) - 2
    losing = f"0.{int((1 - p) * 10**places):0{places}}"
    return replace(chain, typed=("1", *(losing, chance) * (n - 1), "1"))


def _ehrenfest(balls: str) -> Chain:
    n = parse_whole(balls, "n", 1, 10_000)
    return Chain.from_rows(_numbered(n + 1), [{i - 1: i, i + 1: n - i} for i in range(n + 1)])


def _running_max() -> Chain:
    rows = [Counter(max(best, roll) for roll in range(6)) for best in range(6)]
    return Chain.from_rows(_numbered(6, first=1), rows)


def _wins(needed: str) -> Chain:
    n = parse_whole(needed, "n", 1, 100)
    scores = sorted(product(range(n + 1), repeat=2), key=lambda score: (sum(score), score[1]))[:-1]
    index = {score: number for number, score in enumerate(scores)}
    rows = [
        {index[a, b]: 1} if n in (a, b) else {index[a + 1, b]: 1, index[a, b + 1]: 1}
        for a, b in scores
    ]
    return Chain.from_rows([f"{a}-{b}" for a, b in scores], rows)


_ALL = (
    Preset("web5", "Five linked web pages", partial(_from_pairs, "AB AD BC CA DA DB DE EB EC")),
    Preset("periodic3", "Three states with period 2", partial(_three_states, "0 1 0")),
    Preset("aperiodic3", "The same with one self-loop", partial(_three_states, "0 0.9 0.1")),
    Preset("absorbing3", "The same with state 3 absorbing", partial(_three_states, "0 0 1")),
    Preset("swap", "Two states that swap at every step", partial(_from_matrix, "12", "0 1", "1 0")),
    Preset("weather", "Sunny, cloudy or rainy", _weather),
    Preset(
        "two-islands",
        "Two closed groups with no link between them",
        partial(_from_pairs, "AB BC CA CB DE DF ED EF FD"),
    ),
    Preset(
        "three-classes",
        "A transient class that drains into a periodic and an aperiodic one",
        partial(_from_pairs, "AB BA AC BG CD DC DE EF FC GH HG HI IG"),
    ),
    Preset(
        "class-network",
        "Who worked with whom in a made-up class: three closed groups",
        partial(_from_pairs, "AB AC AD BC EF EG FG HI HJ IJ JK", both_ways=True),
    ),
    Preset("complete:n", "A walk on n states that all link to each other", _complete, ("5",)),
    Preset("cycle:n", "A walk either way round a ring of n states", _cycle, ("6",)),
    Preset("ruin:n,p", "Gambler's ruin up to n, winning a round with p", _ruin, ("10", "1/2")),
    Preset("ehrenfest:n", "How many of n balls are in the first of two urns", _ehrenfest, ("8",)),
    Preset("running-max", "The highest roll of a die so far", _running_max),
    Preset("wins:n", "The score in a first-to-n series of fair games", _wins, ("2",)),
    Preset("tree:h", "A binary tree of height h whose root links to every leaf", _tree, ("2",)),
    Preset("tree-tail:h", "The tree with a tail to a dead end", partial(_tree, tail=True), ("2",)),
    Preset(
        "tree-trap:h",
        "The tree with a tail that ends in a two-page trap",
        partial(_tree, tail=True, trap=True),
        ("2",),
    ),
    Preset(
        "board:MOVES",
        "A circular board of 36 squares, with moves such as 1,2 or 1,i^2",
        lambda moves: board(moves=moves).chain,
        ("1,2",),
    ),
)
PRESETS: Mapping[str, Preset] = MappingProxyType({p.usage.partition(":")[0]: p for p in _ALL})

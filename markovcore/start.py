"""A distribution over the states, from the way a user types one."""

import re
from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from markovcore.errors import InputError
from markovcore.longrun import stationary
from markovcore.rationals import parse_shares
from markovcore.structure import structure
from markovcore.vector import MAX_EXACT_STATES, Vector
from markovcore.walk import Walk

# A name may itself hold commas and colons, so an entry ends at the number after a colon.
_ENTRY = re.compile(r"(.+?):\s*([-+\d./%eE]+)\s*(?:,|$)")
_NUMBER = re.compile(r"[-+]?[\d.][-+\d./%eE]*")


def parse_start(text: str | None, walk: Walk, place: str = "Start") -> Vector:
    """Read "A", "A,B", "uniform", "stationary", "0.5,0.5,0" or "A:1/2,B:1/2".

    A state's own name wins over every other reading. None means the chain's own start.
    """
    chain, n = walk.chain, len(walk)
    if text is None:
        return _vector(n, {chain.start: Fraction(1)})
    if text in chain.states:
        return _vector(n, {chain.index(text): Fraction(1)})
    if text == "uniform":
        return Vector(np.full(n, 1 / n), (Fraction(1, n),) * n if n <= MAX_EXACT_STATES else None)
    if text == "stationary":
        return _only_stationary(walk, place)

    place = f"{place} '{text}'"
    items = [item.strip() for item in text.strip().strip("[]()").split(",")]
    if len(items) > 1 and all(map(_NUMBER.fullmatch, items)) and not _are_states(text, walk):
        if len(items) != n:
            raise InputError(
                f"{place} has {len(items)} numbers for {n:,} states. Give one for each, "
                f"or name the states, as in {chain.states[0]}:1/2,{chain.states[-1]}:1/2."
            )
        return _vector(n, dict(enumerate(parse_shares(items, place))))
    if not (entries := _ENTRY.findall(text)) or _ENTRY.sub("", text):
        entries = [(item.strip(), "1") for item in text.split(",")]
    states = [chain.index(name if name in chain.states else name.strip()) for name, _ in entries]
    if len(set(states)) < len(states):
        raise InputError(f"{place} names a state twice. Name each once.")
    shares = parse_shares([share for _, share in entries], place)
    return _vector(n, dict(zip(states, shares, strict=True)))


def _are_states(text: str, walk: Walk) -> bool:
    """Whether numbers name states. With two states, 0,1 is a distribution whatever their names."""
    items = [item.strip() for item in text.split(",")]
    is_distribution = len(walk) == 2 and set(items) == {"0", "1"}
    return (
        len(set(items)) == len(items) and {*items} <= {*walk.chain.states} and not is_distribution
    )


def _only_stationary(walk: Walk, place: str) -> Vector:
    if (count := len(structure(walk).recurrent)) != 1:
        raise InputError(
            f"{place} 'stationary': {walk.chain.name} has {count:,} recurrent classes, so no one "
            "stationary distribution. Give a state, or a probability for each."
        )
    return stationary(walk)[0]


def _vector(n: int, shares: Mapping[int, Fraction]) -> Vector:
    numbers = np.zeros(n, dtype=object if n <= MAX_EXACT_STATES else np.float64)
    numbers[list(shares)] = list(shares.values())
    return Vector.of(numbers)

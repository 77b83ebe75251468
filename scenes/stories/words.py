"""Small pieces of grammar, so that computed sentences read well."""

from collections.abc import Iterable, Sequence

import numpy as np

from markovcore.chain import Chain, Ints
from markovcore.vector import Vector
from markovcore.walk import Walk
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.numbers import as_typed, decimal, link_label, probability

_LONGEST_LIST = 60


def counted(number: int, noun: str, plural: str = "") -> str:
    """1 step, 1,090 steps."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], at_most: int = 5, total: int | None = None) -> str:
    """A, B and C; or A, B and 7 more, if there are too many or they are too long."""
    total = len(items) if total is None else total
    shown = list(items[:at_most])
    while len(shown) > 1 and len(", ".join(shown)) > _LONGEST_LIST:
        shown.pop()
    if len(shown) < total:
        shown.append(f"{total - len(shown):,} more")
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def states_listed(cast: Cast, states: Sequence[int] | Ints, at_most: int = 5) -> str:
    return listed([cast.mention(state) for state in states[:at_most]], at_most, len(states))


def entry(vector: Vector, state: int) -> str:
    """One probability of a distribution, as a fraction if it is a short one."""
    return chance_text(vector, state, certain=np.count_nonzero(vector.values) == 1)


def short_entry(vector: Vector, state: int) -> str:
    """Like `entry`, but a decimal if the fraction has more than five characters."""
    text = entry(vector, state)
    return text if len(text) <= 5 else decimal(vector.values[state])


def chance_text(vector: Vector, state: int, *, certain: bool) -> str:
    """`certain` says whether a value that rounds to 1 really is 1."""
    text = probability(float(vector.values[state]), vector.exact[state] if vector.exact else None)
    return ">0.999" if text == "1" and not certain else text


def every(number: int, noun: str) -> str:
    """Both pages, or all 5 pages."""
    return f"both {noun}s" if number == 2 else f"all {counted(number, noun)}"


def is_random(walk: Walk) -> bool:
    """Whether any state has more than one way on."""
    ways = np.diff(walk.chain.offsets)
    return len(walk) > 1 and (walk.damping < 1 or bool((ways != 1).any()))


def described(cast: Cast, states: Iterable[int], texts: Iterable[str]) -> str:
    """A: 4/13; B: 3/13. For transcripts."""
    pairs = zip(states, texts, strict=False)
    return "; ".join(f"{cast.name(state)}: {text}" for state, text in pairs)


def links_described(cast: Cast) -> str:
    """The diagram in words, for transcripts."""
    chain = cast.chain
    summary = (
        f"A diagram of {counted(len(chain), 'state')} and {counted(len(chain.targets), 'arrow')}"
    )
    if len(chain.targets) > 40:
        return summary + "."
    arrows = (
        f"{cast.name(source)} to {cast.name(target)} with probability {link_label(chain, link)}"
        for link, (source, target) in enumerate(zip(chain.sources, chain.targets, strict=True))
    )
    return f"{summary}: {'; '.join(arrows)}."


def is_web(chain: Chain) -> bool:
    """Whether every state's links are equally likely, so that "page" and "link" suit it."""
    return bool(np.allclose(chain.probabilities * np.diff(chain.offsets)[chain.sources], 1))


def teleport_rule(walk: Walk, cast: Cast, who: str, noun: str = "state") -> str:
    """When a walker leaves the arrows, or nothing if it never does."""
    stuck = np.flatnonzero(walk.chain.dead_ends)
    anywhere = f"teleports to any {noun}, each equally likely"
    if walk.damping < 1:
        chance = as_typed(round(1 - walk.damping, 14))
        also = ", and always at a dead end" if len(stuck) else ""
        return f"At each step with chance {chance}{also}, {who} {anywhere}."
    if len(stuck) == 0:
        return ""
    are = "is a dead end" if len(stuck) == 1 else "are dead ends"
    return f"{states_listed(cast, stuck, 2)} {are}. From there {who} {anywhere}."

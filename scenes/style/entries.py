"""The entries of a matrix or a vector as text, all in one style so that they can be compared."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from markovcore.chain import Chain, Floats
from markovcore.vector import Numbers, is_exact
from markovreel.scenes.style.numbers import decimal, link_label

Texts = NDArray[np.str_]

_LONGEST_FRACTION = 7
_LARGEST_DENOMINATOR = 9999


def spelled(numbers: Numbers, fractions: bool = True) -> Texts:
    """Fractions if all are short, or else decimals. Nothing but 0 is written as 0."""
    flat = numbers.ravel().tolist()
    exact = is_exact(numbers) and all(x.denominator <= _LARGEST_DENOMINATOR for x in flat)
    if exact and fractions and all(len(str(x)) <= _LONGEST_FRACTION for x in flat):
        texts = [str(x) for x in flat]
    elif exact and all(1000 % x.denominator == 0 for x in flat):
        texts = [f"{float(x):g}" for x in flat]
    else:
        texts = ["<0.001" if 0 < x < 0.0005 else decimal(float(x)) for x in flat]
    return np.array(texts).reshape(numbers.shape)


def over_one_denominator(numbers: Numbers) -> Texts:
    """12/39 and 9/39, which add at a glance, if that is short; or else as `spelled`."""
    flat = numbers.ravel().tolist()
    if not is_exact(numbers) or (below := math.lcm(*(x.denominator for x in flat))) > 999:
        return spelled(numbers)
    texts = [str(x) if x.denominator == 1 else f"{x * below}/{below}" for x in flat]
    return np.array(texts).reshape(numbers.shape)


def clipped(value: float) -> str:
    """A probability in at most four characters."""
    text = decimal(value, 2)
    return "<.01" if 0 < value < 0.005 else text.replace("0.", ".")


def is_exactly(text: str, number: Fraction | float) -> bool:
    """Whether `text` is this number with no rounding, so that "=" may stand before it."""
    try:
        return Fraction(text) == number or float(Fraction(text)) == number
    except ValueError:
        return False


def equated(text: str, number: Fraction | float) -> str:
    """`text` after its sign: "= 1/4", "≈ 0.333"."""
    return f"{'=' if is_exactly(text, number) else '≈'} {text}"


def uses_fractions(chain: Chain) -> bool:
    """Whether results should be fractions: not if the chain was typed in decimals."""
    return not any("." in text or "%" in text for text in chain.typed or ())


def entries_of(chain: Chain, states: Sequence[int]) -> tuple[Floats, Texts]:
    """The transition matrix among `states`, with each entry spelled as on its arrow."""
    place = np.full(len(chain), -1)
    place[list(states)] = range(len(states))
    rows, columns = place[chain.sources], place[chain.targets]
    values = np.zeros((len(states),) * 2)
    texts = np.full(values.shape, "0", "U16")
    for link in np.flatnonzero((rows >= 0) & (columns >= 0)).tolist():
        values[rows[link], columns[link]] = chain.probabilities[link]
        texts[rows[link], columns[link]] = link_label(chain, link)
    return values, texts

"""The `--p` of the scenes that toss a coin."""

from fractions import Fraction
from typing import Any

from markovreel.scenes.options.declare import option
from markovreel.scenes.style.numbers import probability

_SIMPLE_DENOMINATOR = 4
_MOST_PLACES = 6


def p_option(help: str) -> Any:
    return option(Fraction(1, 2), f"{help} Write 0.3 or 1/3.", minimum=0, maximum=1)


def spelled(number: Fraction) -> str:
    """Exactly, as a lecturer would write it: 1/2, 0.3, 2/7."""
    if number.denominator > _SIMPLE_DENOMINATOR and 10**_MOST_PLACES % number.denominator == 0:
        return f"{float(number):.{_MOST_PLACES}f}".rstrip("0")
    return probability(float(number), number)

"""Between typed numbers, fractions and floats."""

import math
import re
from fractions import Fraction

from markovcore.errors import InputError

# Digits are counted because `Fraction("1e999999999")` would run for minutes.
_NUMBER = re.compile(r"\d{1,40}/0*[1-9]\d{0,39}|(\d{1,40}\.?\d{0,40}|\.\d{1,40})([eE]-?\d{1,3})?")


def parse_weight(text: str, place: str) -> Fraction:
    """A number of at least 0, typed as 2, 0.25, 1/4 or 25%."""
    digits = text.strip().removesuffix("%")
    if not _NUMBER.fullmatch(digits):
        raise InputError(f"{place}: '{text}' is not a number of 0 or more. Write 0.25 or 1/4.")
    return Fraction(digits) / (100 if "%" in text else 1)


def parse_probability(text: str, place: str) -> Fraction:
    probability = parse_weight(text, place)
    if probability > 1:
        raise InputError(f"{place}: {text} is not a probability. Give a number from 0 to 1.")
    return probability


def parse_whole(text: str, place: str, least: int, most: int) -> int:
    if not re.fullmatch(r"-?\d{1,18}", text.strip()) or not least <= int(text) <= most:
        raise InputError(f"{place}: '{text}' must be a whole number from {least} to {most:,}.")
    return int(text)


def parse_shares(texts: list[str], place: str) -> list[Fraction]:
    """Probabilities that sum to 1, or whole numbers, which are scaled to do so."""
    weights = [parse_weight(text, place) for text in texts]
    total = sum(weights, Fraction(0))
    if total == 0 or (total != 1 and any(weight.denominator != 1 for weight in weights)):
        raise InputError(
            f"{place}: the numbers sum to {as_float(total):.10g}. "
            "Make them sum to 1 (1/3,2/3), or give whole-number odds (1,2)."
        )
    return [weight / total for weight in weights]


def simple_fraction(value: float) -> Fraction | None:
    """The fraction with a small denominator that rounds to `value`, if there is one."""
    fraction = Fraction(value).limit_denominator(10**6)
    return fraction if float(fraction) == value else None


def as_float(number: Fraction | float) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf

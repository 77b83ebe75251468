"""Numbers as people type them: 0.25, 0,25, 1/4, ¼, 25%, 2.5e-1."""

import math
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction

from markovcore.errors import InputError
from markovcore.reading.request import quoted

MOST_EXACT_PLACES = 12
"""A longer decimal was printed by a program, and is not the fraction that its digits spell."""

_DECIMAL = r"(?:\d{1,400}(?:\.\d{0,400})?|\.\d{1,400})(?:e[+-]?\d{1,3})?"
_NUMERAL = re.compile(rf"([+-]?{_DECIMAL})(?: */ *({_DECIMAL}))? *(%)?", re.ASCII | re.IGNORECASE)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([ \xa0\u202f'’]\d{3})+|(,\d{3}){2,})")
_PLAIN_SIGNS = str.maketrans({",": ".", "−": "-", "⁄": "/", "∕": "/"})
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[-. ][A-Za-z]{3}|[A-Za-z]{3}-\d\d?")


def _parts(text: str) -> re.Match[str] | None:
    if _GROUPED.fullmatch(text):
        text = re.sub(r"\D", "", text)
    plain = text.replace(",", ".")
    if not plain.isascii():
        # Folding "1½" or "10²" would join two numbers into one.
        if len(text) > 1 and any(unicodedata.category(c) == "No" for c in text):
            return None
        plain = unicodedata.normalize("NFKC", text).translate(_PLAIN_SIGNS)
    return _NUMERAL.fullmatch(plain)


def value_of(text: str) -> float | None:
    """The number that `text` spells, if it spells one."""
    if not (parts := _parts(text)):
        return None
    top, bottom, percent = parts.groups()
    divisor = float(bottom or 1) * (100 if percent else 1)
    return float(top) / divisor if divisor else None


def is_number(text: str) -> bool:
    return value_of(text) is not None


def is_whole(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 19


def is_proper_fraction(text: str) -> bool:
    """Whether `text` is far likelier to be a probability than a state's name."""
    return 0 < (value_of(text) or 0) < 1


def weight_of(text: str) -> float:
    """The value of a probability, count or weight. The caller adds the place to any error."""
    value = value_of(text)
    if value is None:
        if _DATE.fullmatch(text):
            raise InputError(
                f"{quoted(text)} is a date. If it was typed as a fraction, enter it as =1/3."
            )
        raise InputError(f"{quoted(text)} is not a number. Write it like 0.25, 1/4 or 25%.")
    if value < 0:
        raise InputError(f"{quoted(text)} is negative. Probabilities and weights are 0 or more.")
    if not math.isfinite(value) or (value == 0 and _digits(text)):
        raise InputError(f"{quoted(text)} is out of range. Keep between 1e-300 and 1e300.")
    return value


def tidied(text: str) -> str:
    """A number's spelling, without the noise of a float printed in full (3.30…0155e-01)."""
    if len(text) > 17 and "/" not in text and "%" not in text:
        return repr(value_of(text)).removesuffix(".0")
    return text


def decimal_places(text: str) -> int | None:
    """How finely a number was typed. A fraction is not rounded at all."""
    if "/" in _matched(text).string:
        return None
    return -int(_digits(text).as_tuple().exponent) + (2 if text.endswith("%") else 0)


def exact_value(text: str) -> Fraction | None:
    """The value of a fraction or a short decimal."""
    top, bottom, percent = _matched(text).groups()
    if (decimal_places(text) or 0) > MOST_EXACT_PLACES:
        return None
    return Fraction(top) / Fraction(bottom or 1) / (100 if percent else 1)


def _digits(text: str) -> Decimal:
    return Decimal(_matched(text)[1])


def _matched(text: str) -> re.Match[str]:
    if not (parts := _parts(text)):
        raise ValueError(f"{text!r} is not a number")
    return parts

"""Captions as a lecturer would say them in English."""

import re
import unicodedata
from collections.abc import Callable

from num2words import num2words

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿᵐᵏ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉ₙᵢⱼ"
_SIGNS = {
    "≤": "is at most",
    "≥": "is at least",
    "≈": "is about",
    "≠": "is not",
    "=": "equals",
    "<": "less than",
    ">": "more than",
    "+": "plus",
    "−": "minus",
    "±": "plus or minus",
    "×": "times",
    "·": "times",
    "/": "over",
    "→": "to",
    "←": "becomes",
    "√": "the square root of",
    "Σ": "the sum of",
    "∞": "infinity",
    "%": "percent",
    "&": "and",
    "✓": "yes",
    "✗": "no",
}


def _plain(script: str) -> str:
    return unicodedata.normalize("NFKC", script)


def _fraction(match: re.Match[str]) -> str:
    top, bottom = int(match[1]), int(match[2])
    # Nobody can follow "two hundred and thirty-six two thousand five hundred and sixty-fifths".
    if not (2 <= bottom <= 20 or (top < 20 and 2 <= bottom < 100)) or top >= 100:
        return f"{top} over {bottom}"
    if bottom == 2:
        return f"{num2words(top)} {'half' if top == 1 else 'halves'}"
    part = "quarter" if bottom == 4 else num2words(bottom, to="ordinal")
    return f"{num2words(top)} {part}{'s' * (top != 1)}"


def _power(match: re.Match[str]) -> str:
    exponent = _plain(match[1])
    return {"2": " squared ", "3": " cubed "}.get(exponent, f" to the {exponent} ")


def _greek(match: re.Match[str]) -> str:
    return f" {unicodedata.name(match[0]).split()[-1].lower().replace('lamda', 'lambda')} "


_RULES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"(?<=\S)\u202f(?=[^\s\d])", " times "),
    (r"(?<=[π)])(?=P\b)|(?<=\bP)(?=π)", " times "),
    (r"\bP\(([^()]*(?:\([^()]*\))?[^()]*)\)", r"the probability that \1"),
    (r"(?<![A-Za-z])([πXp])\((n(?: ?[+−] ?\d+)?|[\d,]+)\)", r"\1 at step \2"),
    (r"(?<![A-Za-z])([πp])\((\w+)\)", r"\1 of \2"),
    (r"\|([^|]{1,12})\|", r"the modulus of \1"),
    (rf"([{_RAISED}]+)", _power),
    (r"\^\(?(-?\w+)\)?", _power),
    (rf"[{_LOWERED}]+", lambda match: f" {_plain(match[0])} "),
    (r"(?<![\d./])(\d{1,9})/(\d{1,9})(?![\d/]|\.\d)", _fraction),
    (r"(?<![\w)])-(?=\d)", "−"),
    (r"[α-ω]", _greek),
    (f"[{re.escape(''.join(_SIGNS))}]", lambda match: f" {_SIGNS[match[0]]} "),
    (r"[][_$#*\\{}|‖…–]", " "),
    (r"\s+", " "),
    (r" ([,.:;?)])", r"\1"),
]


def spoken(caption: str) -> str:
    for pattern, replacement in _RULES:
        caption = re.sub(pattern, replacement, caption)
    return caption.strip()

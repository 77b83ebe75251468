"""Captions as a lecturer would say them in English. The voice itself reads plain numbers."""

import re
import unicodedata
from collections.abc import Callable

from num2words import num2words

Replacement = str | Callable[[re.Match[str]], str]
Rule = tuple[str, Replacement]

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿᵐᵏ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉₊ₙᵢⱼ"
_GROUP = r"\(((?:[^()]|\([^()]*\))*)\)"
_WHOLE = r"\d{1,3}(?:,\d{3}){1,3}(?!\d)|\d{1,12}"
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
# After one of these, a sentence's opening "A" is a state and not the article.
_AFTER_A_NAME = (
    "and|or|to|is|was|has|had|does|can|cannot|will|only|never|still|now|leads|sends|gets|takes|"
    "links|holds|keeps|goes|wins|ranks|absorbs|forms|reaches|ties|comes|beats|stays|moves|equals"
)
_RESPELLINGS: dict[str, Replacement] = {
    r"\b([Ee])igen(?=[a-z])": r"\1yeggen ",
    r"\bFrobenius\b": "Frobeenius",
    rf"(?<=[\w,;] )A\b|\bA\b(?=[,.:;?]|$| (?:{_AFTER_A_NAME})\b)": "eigh",
    # The voice pauses between sentences only if the next begins with a capital.
    r"(?<=[.?!] )[a-z]": lambda match: match[0].upper(),
}


def _plain(script: str) -> str:
    return unicodedata.normalize("NFKC", script)


def _fraction(match: re.Match[str]) -> str:
    top, bottom = (int(part.replace(",", "")) for part in match.groups())
    # Nobody can follow "two hundred and thirty-six two thousand five hundred and sixty-fifths".
    if not (2 <= bottom <= 20 or (top < 20 and 2 <= bottom < 100)) or top >= 100:
        return f"{match[1]} over {match[2]}"
    if bottom == 2:
        return f"{num2words(top)} {'half' if top == 1 else 'halves'}"
    part = "quarter" if bottom == 4 else num2words(bottom, to="ordinal")
    return f"{num2words(top)} {part}{'s' * (top != 1)}"


def _power(match: re.Match[str]) -> str:
    exponent = _plain(match[1])
    return {"2": " squared ", "3": " cubed "}.get(exponent, f" to the {exponent} ")


def _greek(match: re.Match[str]) -> str:
    return f" {unicodedata.name(match[0]).split()[-1].lower().replace('lamda', 'lambda')} "


_STRUCTURE: list[Rule] = [
    (r"(?<=[^\s\d])\u202f(?=[^\s\d])", " times "),
    (rf"(?<=[π)])(?=[PQ]\b)|(?<=\b[PQ])(?=[πy]\b)|(?<=[{_RAISED}])(?=[πy]\b)", " times "),
    (r"(?<=\bp)(?=P\b)|(?<=\bP)(?=p\b)", " times "),
    (r"(?<![A-Za-z])([πXp])\((n(?: ?[+−] ?\d+)?|[\d,]+)\)", r"\1 at step \2"),
    (r"(?<![A-Za-z])([πph])\((\w+)\)", r"\1 of \2"),
    (r"\bP[(\[](\w+), ?(\w+)[])]", r"P \1 \2"),
    (rf"\bPr?{_GROUP}", r"the probability that \1"),
    (rf"\|([^|]{{1,12}})\|(?=[{_RAISED}])", r"the modulus of \1,"),
    (r"\|([^|\s][^|]{0,11})\|", r"the modulus of \1"),
    (r" \| ", " given "),
    (r"‖([^‖]{1,20})‖", r"the norm of \1"),
    (r"\{([^{}]*)\}(?= \w)", r"the set \1,"),
    (r"\{([^{}]*)\}", r"the set \1"),
    (rf"√{_GROUP}", r"√\1"),
    (rf"{_GROUP}/", r"\1, all over "),
    (rf"/{_GROUP}", r" over the quantity \1,"),
    (r"(?<=[\dA-Za-z])\(([^()]* [+−] [^()]*)\)", r" times the quantity \1,"),
    (r"\(([^()]* [+−] [^()]*)\)(?= times )", r"the quantity \1,"),
    (r",(?=[A-Za-z]\b)(?<=[a-z],)", ", times "),
]
_NUMBERS: list[Rule] = [
    (r"(?<=\d)e(-?\d+)\b", r"×10^\1"),
    (r"\^\(?(-?\w+)\)?", _power),
    (rf"([{_RAISED}]+)", _power),
    (rf"[{_LOWERED}]+", lambda match: f" {_plain(match[0])} "),
    (rf"(?<![\d./])({_WHOLE})/({_WHOLE})(?![\d/]|\.\d)", _fraction),
    (r"(?<=\d),(?=\S)(?!\d{3}(?!\d))", ", "),
    (r"(?<![\w)])-(?=\d)", "−"),
    (r"(?<=\d)-(?=\d)", " "),
    (r"(?<=\d)\.\.(?=\d)", " to "),
    (r"(?<=[\w)])%(?=[\w(])", " mod "),
    (r"(?<=[\w)])\*(?=[\w(])", "×"),
    (r"(?<=\d)(?=[a-z]\b)", " "),
]
_SYMBOLS: list[Rule] = [
    (r"\b([Ll]et \w) =", r"\1 be"),
    (r"\b(is (?:at most )?\w) = ", r"\1, which is "),
    (r"\b(is (?:at most )?\w) ≈ ", r"\1, about "),
    (r"(?<=\S) ([<>]) ", r" is \1 "),
    (r"[α-ω]", _greek),
    (f"[{re.escape(''.join(_SIGNS))}]", lambda match: f" {_SIGNS[match[0]]} "),
    (r"[][_$#*\\{}|‖…–]", " "),
    (r"\s+", " "),
    (r" ([,.:;?)])", r"\1"),
    (r"\( ", "("),
    (r",([,.:;?])", r"\1"),
]


def spoken(caption: str) -> str:
    return _applied([*_STRUCTURE, *_NUMBERS, *_SYMBOLS], caption).strip()


def respelled(words: str) -> str:
    """With what the voice would mispronounce spelled as it sounds."""
    return _applied(list(_RESPELLINGS.items()), words)


def _applied(rules: list[Rule], text: str) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text

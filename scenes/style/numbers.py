"""Numbers as the viewer reads them. Rounding never makes 0 or 1 out of anything else."""

from fractions import Fraction

from markovcore.chain import Chain

_RAISED = str.maketrans("0123456789-+n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿ")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LONGEST_FRACTION = 8
_LONGEST_TYPED = 7


def superscript(value: int | str) -> str:
    return str(value).translate(_RAISED)


def subscript(value: int | str) -> str:
    return str(value).translate(_LOWERED)


def scientific(value: float, digits: int = 2) -> str:
    """3.1×10⁻⁷, or just 10⁻⁷."""
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    mantissa = _trimmed(mantissa).replace("-", "−")
    return ("" if mantissa == "1" else f"{mantissa}×") + "10" + superscript(int(exponent))


def decimal(value: float, places: int = 3) -> str:
    """A probability with a fixed number of places, for columns and running readouts."""
    if value == 0:
        return "0"
    text = f"{value:.{places}f}"
    if float(text) == 0:
        return scientific(value, 1)
    if float(text) == 1:
        # Sums of floats miss 1 by a few units in the last place.
        return "1" if value > 1 - 1e-14 else ">0." + "9" * places
    return text.replace("-", "−")


def probability(value: float, exact: Fraction | None = None) -> str:
    """A short exact fraction if there is one, or else a short decimal."""
    if exact is not None and is_short(exact):
        return str(exact)
    if 0 < value < 0.001:
        return scientific(value)
    if exact is not None and 0 < 1 - exact < 0.0005:
        return "1−" + scientific(float(1 - exact), 1)
    return _trimmed(decimal(value))


def as_typed(value: float) -> str:
    """A parameter such as a damping, with all the digits that the user gave."""
    value = float(f"{value:.12g}")
    return scientific(value, 4) if 0 < value < 1e-4 else f"{value:.12g}"


def is_short(exact: Fraction) -> bool:
    small = max(abs(exact.numerator), exact.denominator) < 10**_LONGEST_FRACTION
    return small and len(str(exact)) <= _LONGEST_FRACTION


def link_label(chain: Chain, link: int) -> str:
    """A link's probability, spelled as the user typed it unless that is long."""
    typed = chain.typed[link] if chain.typed else ""
    if 0 < len(typed) <= _LONGEST_TYPED:
        return typed
    exact = chain.exact[link] if chain.exact else None
    # 4420/118465 says less at a glance than 0.037.
    if exact is not None and is_short(exact) and exact.denominator > 99:
        exact = None
    value = float(chain.probabilities[link])
    if 1e-4 <= value < 0.1 and not (exact is not None and is_short(exact)):
        return _trimmed(decimal(value, 4))
    return probability(value, exact)


def quantity(value: float, exact: Fraction | None = None) -> str:
    """Any number, such as a mean time: exact if short, or else to about four figures."""
    if exact is not None and is_short(exact):
        return f"{int(exact):,}" if exact.denominator == 1 else str(exact).replace("-", "−")
    if value == float("inf"):
        return "∞"
    if value and not 0.001 <= abs(value) < 1e7:
        return scientific(value)
    return (f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}").replace("-", "−")


def percent(value: float) -> str:
    """43.8%, with the same care for 0 and 1 as `decimal`."""
    text = decimal(value)
    if "×" in text or "⁻" in text:
        return "<0.1%"
    return ">99.9%" if text[0] == ">" else _trimmed(f"{100 * value:.1f}") + "%"


def _trimmed(number: str) -> str:
    return number.rstrip("0").rstrip(".") if "." in number and "×" not in number else number

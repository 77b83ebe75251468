"""First-step analysis, worked out with the numbers of one state."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from markovcore.endings import Endings
from markovcore.vector import Vector
from markovreel.scenes.stories.words import chance_text
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.numbers import is_short, link_label, quantity

Spelling = Callable[[Vector, int], str]

_MOST_TERMS = 4


@dataclass(frozen=True)
class FirstStep:
    title: str
    explanation: str
    values: Vector
    spell: Spelling
    lines: list[str]
    """The equation of one state, from the fullest form to the shortest."""

    def text(self, state: int) -> str:
        return self.spell(self.values, state)


def chance_step(cast: Cast, chances: Vector, state: int, title: str) -> FirstStep:
    explanation = (
        "Where a walk stops, h is 1 or 0. Elsewhere it is the average of h one step later."
    )

    def spell(chances: Vector, source: int) -> str:
        return chance_text(chances, source, certain=chances.values[source] == 1)

    return FirstStep(title, explanation, chances, spell, _lines(cast, chances, state, "h", spell))


def time_step(cast: Cast, endings: Endings, state: int, title: str) -> FirstStep:
    explanation = (
        "Where a walk stops, t is 0. Elsewhere it is 1 plus the average of t one step later."
    )

    def spell(times: Vector, source: int) -> str:
        return "∞" if endings.may_miss[source] else _time(times, source)

    lines = _lines(cast, endings.times, state, "t", spell, "1 + ")
    return FirstStep(title, explanation, endings.times, spell, lines)


def mean_time(mean: Vector) -> str:
    """25 steps, or about 24.31 steps."""
    text = roughly(mean, 0, _time)
    return f"{text} step{'s' * (text != '1')}"


def roughly(values: Vector, index: int, spell: Spelling) -> str:
    text = spell(values, index)
    return text if _is_exact(text, values, index) or text[0] == ">" else f"about {text}"


def _time(times: Vector, state: int) -> str:
    value, exact = float(times.values[state]), times.exact[state] if times.exact else None
    # These times are finite, but may be too large for a float.
    if value == float("inf"):
        return ">10³⁰⁸"
    # 1234/567 steps is exact, but says less at a glance than 2.176.
    simple = exact is not None and is_short(exact) and exact.denominator < 10
    return quantity(value, exact if simple else None)


def _is_exact(text: str, values: Vector, index: int) -> bool:
    try:
        shown = Fraction(text.replace(",", ""))
    except ValueError:
        return False
    if values.exact:
        return shown == values.exact[index]
    return bool(abs(shown - values.values[index]) <= 1e-12 * shown)


def _lines(
    cast: Cast, values: Vector, state: int, letter: str, spell: Spelling, cost: str = ""
) -> list[str]:
    chain, name, result = cast.chain, cast.mention(state), spell(values, state)
    links = chain.links_from(state)
    steps = [(link_label(chain, link), int(chain.targets[link])) for link in links[:_MOST_TERMS]]
    equals = "=" if _is_exact(result, values, state) else "≈"
    answer = f"> {result[1:]}" if result[0] == ">" else f"{equals} {result}"
    opening = f"{letter}({name}) = {cost}"
    lines = [f"{opening}Σ P({name} → j) · {letter}(j) {answer}", f"{letter}({name}) {answer}"]
    if len(links) > _MOST_TERMS:
        return lines
    symbols = " + ".join(f"{p} · {letter}({cast.mention(target)})" for p, target in steps)
    lines.insert(0, f"{opening}{symbols} {answer}")
    if all(_is_exact(spell(values, target), values, target) for _, target in steps):
        numbers = " + ".join(f"{p} · {spell(values, target)}" for p, target in steps)
        lines.insert(0, f"{opening}{symbols} = {cost}{numbers} {answer}")
    return lines

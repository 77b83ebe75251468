"""An analysis as a report to read, which doubles as an answer key, or as JSON."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import islice

import numpy as np

from markovcore.analysis import MAX_MIXING_STEPS, Analysis, FromStart
from markovcore.chain import Ints
from markovcore.json_report import as_json
from markovcore.pagerank import ranking
from markovcore.structure import StateClass
from markovcore.vector import MAX_EXACT_STATES, Vector

__all__ = ["as_json", "as_text"]

_WIDTH = 100
_TOP_ROWS = 20
_MAX_COLUMNS = 16
_MAX_NAMES = 12
_MAX_FRACTION_LENGTH = 19
_SMALLEST_GAP = 1e-10


def as_text(analysis: Analysis) -> str:
    sections = _summary, _classes, _stationary, _absorption, _hitting, _mixing, _ranks, _from_start
    texts = ("\n".join(section(analysis)) for section in (*sections, _omissions))
    return "\n\n".join(filter(None, texts))


def _summary(analysis: Analysis) -> Iterator[str]:
    chain, shape = analysis.chain, analysis.structure
    yield f"{chain.name}: {_count(len(chain), 'state')}, {_count(len(chain.targets), 'link')}"
    if len(stuck := np.flatnonzero(chain.dead_ends)):
        names = _names(analysis, stuck)
        yield _prose(f"Dead ends ({names}) absorb, except in PageRank, where they teleport.")
    if shape.regular:
        power = analysis.first_positive_power
        detail = f": the first all-positive power is P^{power}" if power else ""
        yield _prose(f"Irreducible and aperiodic, so regular{detail}.")
    elif shape.irreducible:
        yield _prose(f"Irreducible with period {shape.classes[0].period}, so not regular.")
    else:
        classes = f"{len(shape.classes):,} classes, {len(shape.recurrent):,} recurrent"
        yield _prose(f"Reducible ({classes}), so not regular.")
    if any(group.period != 1 for group in shape.recurrent):
        yield _prose("From some starts π(n) oscillates for ever; the fractions of time converge.")
    elif shape.forgets_start:
        yield _prose("From every start, π(n) converges to the one stationary distribution.")
    else:
        yield _prose("From every start π(n) converges, to a limit that depends on the start.")
    if shape.irreducible and analysis.reversible[0]:
        yield _prose("Reversible: π(i)P[i,j] = π(j)P[j,i] for every pair.")
    elif shape.irreducible:
        yield _prose("Not reversible: π(i)P[i,j] = π(j)P[j,i] fails for some pair.")


def _classes(analysis: Analysis) -> Iterator[str]:
    shape = analysis.structure
    if shape.irreducible:
        return
    yield "Communicating classes"
    rows = [
        [f"R{index + 1}", _kind(group, analysis.reversible[index]), _names(analysis, group.states)]
        for index, group in enumerate(shape.recurrent[:_TOP_ROWS])
    ]
    for group in islice((group for group in shape.classes if not group.recurrent), _TOP_ROWS):
        rows.append(["", _kind(group, False), _names(analysis, group.states)])
    yield from _aligned(rows)
    if len(rows) < len(shape.classes):
        yield _prose(f"… and {len(shape.classes) - len(rows):,} more, which --json lists.")


def _kind(group: StateClass, reversible: bool) -> str:
    cycles = {None: "no cycle", 1: "aperiodic"}.get(group.period, f"period {group.period}")
    if not group.recurrent:
        return f"transient, {cycles}"
    if len(group.states) == 1:
        return "recurrent, absorbing"
    return f"recurrent, {cycles}, {'reversible' if reversible else 'not reversible'}"


def _stationary(analysis: Analysis) -> Iterator[str]:
    shape, shares = analysis.structure, analysis.shares
    if shares is None or analysis.return_times is None:
        return
    states = np.flatnonzero(~shape.transient)
    columns = {"π": shares, "mean return time": analysis.return_times}
    if len(shape.recurrent) == 1:
        yield "Stationary distribution" + ("" if shape.irreducible else " (0 on transient states)")
        yield from _table(analysis, states, columns, by=shares)
    else:
        yield "Stationary distributions (one per recurrent class; every mixture is stationary too)"
        states = states[np.argsort(shape.recurrent_of[states], kind="stable")]
        yield from _table(analysis, states, columns, with_class=True)


def _absorption(analysis: Analysis) -> Iterator[str]:
    chances, times = analysis.absorption or (), analysis.absorption_times
    columns = {f"ends in R{index + 1}": p for index, p in enumerate(chances[:_MAX_COLUMNS])}
    if times is not None:
        columns["mean steps"] = times
    if columns and len(states := np.flatnonzero(analysis.structure.transient)):
        yield "Absorption into a recurrent class"
        yield from _table(analysis, states, columns)
        if len(chances) > _MAX_COLUMNS:
            yield _prose(f"--json has all {len(chances):,} classes.")


def _hitting(analysis: Analysis) -> Iterator[str]:
    names = analysis.chain.states
    if analysis.hitting_times is None or len(names) == 1:
        return
    yield "Mean hitting times (∞ where the target may never be reached)"
    if not any(np.isfinite(t.values).sum() > 1 for t in analysis.hitting_times):
        yield _prose("All are ∞: no state is certain to be reached from another.")
        return
    if len(names) > _MAX_COLUMNS:
        yield _prose(f"--json has all {len(names)} × {len(names)}.")
        return
    columns = {f"to {name}": t for name, t in zip(names, analysis.hitting_times, strict=True)}
    yield from _table(analysis, np.arange(len(names)), columns, heading="from")


def _mixing(analysis: Analysis) -> Iterator[str]:
    modulus, timed = analysis.second_modulus, "mixing_time" not in analysis.omitted
    if modulus is not None or timed:
        yield "Mixing"
    if not analysis.structure.forgets_start:
        yield _prose("Spectral gap, 1 − |λ₂|: 0. The chain never forgets its start.")
        return
    if modulus is not None and 1 - modulus < _SMALLEST_GAP:
        yield _prose(f"Spectral gap, 1 − |λ₂|: above 0 but below {_SMALLEST_GAP:g}.")
    elif modulus is not None:
        gap = _decimal(round(1 - modulus, 14))
        yield _prose(f"Spectral gap, 1 − |λ₂|: {gap}, with |λ₂| = {_decimal(round(modulus, 14))}.")
    if timed:
        yield _mixing_sentence(analysis, "the worst start", analysis.mixing_time)


def _mixing_sentence(analysis: Analysis, origin: str, steps: int | None) -> str:
    time = f"over {MAX_MIXING_STEPS:,} steps" if steps is None else _count(steps, "step")
    definition = f"until the total-variation distance to the limit is at most {analysis.epsilon:g}"
    return _prose(f"Mixing time from {origin}, {definition}: {time}.")


def _ranks(analysis: Analysis) -> Iterator[str]:
    if (ranks := analysis.pagerank) is not None:
        yield f"PageRank at damping {_decimal(analysis.damping)}, highest first"
        yield from _table(analysis, ranking(ranks.values), {"PageRank": ranks})


def _from_start(analysis: Analysis) -> Iterator[str]:
    if (run := analysis.from_start) is None:
        return
    yield f"Starting from {run.text}"
    columns = {"π(0)": run.start}
    if run.distribution is not None:
        columns[f"π({run.steps})"] = run.distribution
    if run.long_run is not None:
        columns["limit" if run.long_run.converges else "long-run average"] = run.long_run.average
    states = np.arange(len(analysis.chain))
    yield from _table(analysis, states, columns, by=run.distribution or [*columns.values()][-1])
    yield from _fate(analysis, run)


def _fate(analysis: Analysis, run: FromStart) -> Iterator[str]:
    if run.long_run is None:
        return
    if not run.long_run.converges:
        yield _prose(f"π(n) has no limit: it approaches a cycle of period {run.long_run.period}.")
    elif "mixing_time_from_start" not in analysis.omitted:
        yield _mixing_sentence(analysis, "here", run.mixing_time)


def _omissions(analysis: Analysis) -> Iterator[str]:
    if analysis.omitted:
        yield "Left out"
    for key, reason in analysis.omitted.items():
        yield _prose(f"{key.replace('_', ' ').capitalize()}: {reason}")


def _table(
    analysis: Analysis,
    states: Ints,
    columns: Mapping[str, Vector],
    *,
    by: Vector | None = None,
    heading: str = "state",
    with_class: bool = False,
) -> Iterator[str]:
    """A row per state. A long table is cut to its first rows, or to those highest in `by`."""
    shown = states
    if len(states) > MAX_EXACT_STATES:
        shown = states[:_TOP_ROWS] if by is None else states[ranking(by.values[states], _TOP_ROWS)]
    labels = [[heading, *(analysis.chain.states[state] for state in shown)]]
    if with_class:
        labels.append(["class", *(f"R{k + 1}" for k in analysis.structure.recurrent_of[shown])])
    cells = [[title, *(_number(v, state) for state in shown)] for title, v in columns.items()]
    for index, page in enumerate(_pages(labels, cells)):
        if index:
            yield ""
        yield from _aligned(list(zip(*page, strict=True)))
    if len(shown) < len(states):
        which = "first" if by is None else "highest"
        yield _prose(f"These are the {which} {len(shown)} of {len(states):,}; --json has them all.")


def _pages(labels: list[list[str]], columns: list[list[str]]) -> Iterator[list[list[str]]]:
    """The columns in groups that fit the width, each led by the labels."""
    page = labels
    for column in columns:
        if page is not labels and sum(max(map(len, c)) + 3 for c in [*page, column]) > _WIDTH:
            yield page
            page = labels
        page = [*page, column]
    yield page


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "   ".join(map(str.ljust, row, widths)).rstrip()


def _number(vector: Vector, state: int) -> str:
    number, value = vector.numbers[state], float(vector.values[state])
    if number == np.inf:
        return "∞"
    if not isinstance(number, Fraction):
        return _decimal(value)
    if number and not 1e-300 < value < 1e300:
        return f"{Decimal(number.numerator) / number.denominator:.5e}"
    decimal = _decimal(value)
    if len(str(number)) > _MAX_FRACTION_LENGTH:
        return decimal
    if number.denominator == 1:
        return str(number)
    if decimal[0] == ">":
        return f"{number} {decimal}"
    return f"{number} {'=' if number == Fraction(decimal) else '≈'} {decimal}"


def _decimal(value: float) -> str:
    # "Almost certain" must not read as "certain".
    if value < 1 and f"{value:.12g}" == "1":
        return ">0.999999999999"
    return f"{value:.12g}" if f"{value:.6g}" == "1" else f"{value:.6g}"


def _names(analysis: Analysis, states: Ints) -> str:
    names = (analysis.chain.states[state] for state in states[:_MAX_NAMES])
    listed = ", ".join(f'"{name}"' if "," in name else name for name in names)
    return listed if len(states) <= _MAX_NAMES else f"{listed}, … ({len(states):,} states)"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _prose(text: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent="  ", subsequent_indent="  ")

"""An analysis as strict JSON. Infinite times, and single numbers that do not exist, are null."""

import json
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from markovcore.analysis import Analysis
from markovcore.chain import Ints
from markovcore.vector import MAX_EXACT_STATES, Vector

_Spelling = Callable[[Vector, Ints], list[Any]]


def as_json(analysis: Analysis) -> str:
    chain, shape, modulus = analysis.chain, analysis.structure, analysis.second_modulus
    report = {
        "name": chain.name,
        "states": chain.states,
        "links": len(chain.targets),
        "dead_ends": _names(analysis, np.flatnonzero(chain.dead_ends)),
        "irreducible": shape.irreducible,
        "regular": shape.regular,
        "first_positive_power": analysis.first_positive_power,
        "classes": [
            {"states": _names(analysis, c.states), "recurrent": c.recurrent, "period": c.period}
            for c in shape.classes
        ],
        "reversible": shape.irreducible and analysis.reversible[0],
        "detailed_balance": analysis.reversible,
        "second_eigenvalue_modulus": modulus,
        "spectral_gap": None if modulus is None else 1 - modulus,
        "epsilon": analysis.epsilon,
        "mixing_time": analysis.mixing_time,
        "damping": analysis.damping,
    }
    if (run := analysis.from_start) is not None:
        report |= {"steps": run.steps, "mixing_time_from_start": run.mixing_time}
        if run.long_run is not None:
            report |= {"converges": run.long_run.converges, "limit_period": run.long_run.period}
    report |= _tables(analysis, _floats, lambda _: True)
    report["exact"] = _tables(analysis, _fractions, lambda vector: vector.exact is not None)
    report["omitted"] = dict(analysis.omitted)
    # Indenting turns off the fast encoder, and nobody reads a large report by eye.
    indent = 2 if len(chain) <= MAX_EXACT_STATES else None
    return json.dumps(report, indent=indent, allow_nan=False)


def _tables(
    analysis: Analysis, spell: _Spelling, can_spell: Callable[[Vector], bool]
) -> dict[str, Any]:
    """Every part that has a number per state and can be spelled this way."""
    shape, run = analysis.structure, analysis.from_start
    everywhere, transient = np.arange(len(analysis.chain)), np.flatnonzero(shape.transient)

    def by_state(vector: Vector, states: Ints) -> dict[str, Any]:
        return dict(zip(_names(analysis, states), spell(vector, states), strict=True))

    def usable(vectors: Sequence[Vector] | None) -> Sequence[Vector]:
        return vectors if vectors and all(map(can_spell, vectors)) else ()

    tables: dict[str, Any] = {}
    if analysis.shares is not None and can_spell(analysis.shares):
        tables["stationary"] = [by_state(analysis.shares, c.states) for c in shape.recurrent]
    if chances := usable(analysis.absorption):
        rows = zip(*(spell(vector, transient) for vector in chances), strict=True)
        tables["absorption"] = dict(zip(_names(analysis, transient), rows, strict=True))
    if times := usable(analysis.hitting_times):
        columns = (by_state(vector, everywhere) for vector in times)
        tables["hitting_times"] = dict(zip(analysis.chain.states, columns, strict=True))
    plain = {
        "absorption_times": (analysis.absorption_times, transient),
        "return_times": (analysis.return_times, everywhere),
        "pagerank": (analysis.pagerank, everywhere),
    }
    if run is not None:
        plain["start"] = run.start, everywhere
        plain["distribution"] = run.distribution, everywhere
        plain["long_run"] = run.long_run.average if run.long_run else None, everywhere
    for key, (vector, states) in plain.items():
        if vector is not None and can_spell(vector):
            tables[key] = by_state(vector, states)
    return tables


def _floats(vector: Vector, states: Ints) -> list[float | None]:
    return [value if value < math.inf else None for value in vector.values[states].tolist()]


def _fractions(vector: Vector, states: Ints) -> list[str | None]:
    return [None if number == math.inf else str(number) for number in vector.numbers[states]]


def _names(analysis: Analysis, states: Ints) -> list[str]:
    names = analysis.chain.states
    return [names[state] for state in states.tolist()]

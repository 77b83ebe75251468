"""What the analysis allows a clip to say, shared by the scenes that say it."""

import math

import numpy as np

from markovcore.chain import Floats, Ints
from markovcore.longrun import long_run
from markovcore.mixing import eigenvalues
from markovcore.structure import structure
from markovcore.vector import ROUNDING, Vector
from markovcore.walk import Walk

_LARGEST_SPECTRUM = 200
_LONGEST_STRIDE = 60


def class_periods(walk: Walk) -> list[int]:
    """The periods above 1 among the recurrent classes."""
    return sorted({group.period or 1 for group in structure(walk).recurrent} - {1})


def conditions(walk: Walk) -> list[tuple[str, bool]]:
    """The conditions of the Perron–Frobenius theorem, and whether each holds."""
    return [("irreducible", structure(walk).irreducible), ("aperiodic", not class_periods(walk))]


def perron_frobenius(walk: Walk) -> str:
    """What the theorem says about this walk, or which condition fails and what follows."""
    shape, periods = structure(walk), class_periods(walk)
    closed = len(shape.recurrent)
    if shape.regular:
        return (
            "The chain is irreducible and aperiodic, so by Perron–Frobenius "
            "every start leads to this same limit."
        )
    if shape.irreducible:
        return (
            "Perron–Frobenius does not apply: the chain is irreducible, "
            f"but it has period {periods[0]}."
        )
    opening = "Perron–Frobenius does not apply: the chain is reducible"
    if closed > 1:
        return f"{opening}. It has {closed:,} closed classes, so the outcome depends on the start."
    if periods:
        return f"{opening}, and its closed class has period {periods[0]}."
    return f"{opening}. But it has one closed class, aperiodic, so all starts share this limit."


def stride_for(walk: Walk, start: Floats | Vector) -> int:
    """The number of steps after which π(n) repeats, exactly or in its slowest swing."""
    if (period := long_run(walk, start).period) > 1 or len(walk) > _LARGEST_SPECTRUM:
        return period
    values = eigenvalues(walk)
    lasting = values[(np.abs(values) > 0.8) & (np.abs(values) < 1 - 1e-9)]
    if not len(lasting):
        return 1
    turns = np.angle(lasting[0]) / math.tau * np.arange(1, _LONGEST_STRIDE + 1)
    return 1 + int(np.argmax(np.abs(turns - np.rint(turns)) < 0.02))


def ranked(vector: Vector) -> tuple[Ints, Ints]:
    """The states from the largest value down, and the place of each; equal values share one."""
    values = vector.values
    order = np.argsort(-values, kind="stable")
    lower = values[order[1:]] < values[order[:-1]] * (1 - ROUNDING)
    places = np.empty(len(values), dtype=np.intp)
    places[order] = np.maximum.accumulate(np.where([True, *lower], np.arange(len(values)), 0))
    return np.argsort(places, kind="stable"), places

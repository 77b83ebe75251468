"""Decide what the numbers mean: probabilities by rows or by columns, counts, or link weights."""

import re
from dataclasses import dataclass, replace

import numpy as np

from markovcore.chain import Chain, Floats
from markovcore.errors import InputError
from markovcore.reading.assembly import assemble
from markovcore.reading.names import lookalikes
from markovcore.reading.request import Request, counted, listed, quoted
from markovcore.reading.sizes import check_links, check_states
from markovcore.reading.sums import LARGEST_ROUNDING_ERROR, Sums
from markovcore.reading.weights import MOST_EXACT_LINKS, Weights

_THOUSANDS = re.compile(r"[1-9]\d{0,2}[,.]\d{3}")


@dataclass(frozen=True)
class Fit:
    """A way in which the weights are probabilities."""

    side: str
    sums: Sums
    whole: int
    rounded: bool


def interpret(weights: Weights, request: Request, name: str) -> Chain:
    check_states(len(weights.states))
    check_links(len(weights.sources))
    if not len(weights.sources):
        raise InputError("there are no transitions in it. Give a matrix or a list of links.")
    if request.orientation == "columns" and not weights.is_matrix:
        request.note("--by-columns was not used: links already say which way they go.")
    if request.undirected or weights.undirected:
        weights = _both_ways(weights)
    whole = None
    if weights.values is not None and not weights.are_observed:
        weights, whole = _settle(weights, weights.values, request)
    chain = assemble(weights, name, in_percent=whole == 100)
    if whole is None and not weights.is_matrix and not weights.are_observed:
        request.note(_describe_links(weights, chain))
    _note_oddities(chain, request)
    return chain


def find_fit(weights: Weights, request: Request) -> Fit | None:
    """The first that holds of: exact rows, exact columns, rounded rows, rounded columns."""
    if weights.values is None or not len(weights.values):
        return None
    sides = _sides(weights, weights.values, request)
    for rounded in (False, True):
        for side, sums in sides.items():
            for whole in _wholes(weights):
                if sums.all_of(sums.rounded(whole) if rounded else sums.exact(whole)):
                    return Fit(side, sums, whole, rounded)
    return None


def _wholes(weights: Weights) -> tuple[int, ...]:
    has_percent_signs = any(text.endswith("%") for text in weights.spellings or ())
    return (1,) if has_percent_signs else (1, 100)


def _sides(weights: Weights, values: Floats, request: Request) -> dict[str, Sums]:
    orientation = request.orientation if weights.is_matrix else "rows"
    sides = {}
    if orientation != "columns":
        sides["row"] = Sums(weights, values)
    if orientation != "rows":
        columns = Sums(weights.transposed(), values)
        # In the adjacency matrix of a tree, every column but the root's sums to 1.
        if orientation or columns.live.all() or not _are_whole(values):
            sides["column"] = columns
    return sides


def _are_whole(values: Floats) -> bool:
    return bool((values == np.floor(values)).all())


def _both_ways(weights: Weights) -> Weights:
    if weights.is_matrix and weights.values is not None and (weights.values == 1).all():
        weights = replace(weights, values=None, spellings=None)
    return replace(weights.mirrored(), undirected=True, is_matrix=False, are_probabilities=False)


def _settle(weights: Weights, values: Floats, request: Request) -> tuple[Weights, int | None]:
    """The weights by rows, and what they sum to if they are probabilities."""
    if values.max() > 1e300:
        raise InputError(f"{values.max():g} is out of range. Keep weights under 1e300.")
    if not weights.undirected and (fit := find_fit(weights, request)):
        if statement := _describe_fit(fit, request):
            request.note(statement)
        return fit.sums.weights, fit.whole
    _refuse_thousands(weights)
    sides = _sides(weights, values, request)
    are_whole = _are_whole(values)
    if weights.are_probabilities or (weights.is_matrix and not are_whole):
        raise _bad_sum(sides)
    side, sums = next(iter(sides.items()))
    if weights.is_matrix:
        request.note(_describe_counts(side, sums))
    elif not are_whole and not weights.undirected and _mostly_fit(sums, 1):
        raise _bad_sum(sides)
    elif not weights.undirected and request.layout != "links" and _all_fall_short(sums):
        raise InputError(f"{_bad_sum(sides)} If they are only weights, add --as links.")
    return sums.weights, None


def _all_fall_short(sums: Sums) -> bool:
    """Whether these look like probabilities with the loops left out."""
    return bool(sums.values.max() < 1 and sums.totals.max() <= 1 + LARGEST_ROUNDING_ERROR)


def _mostly_fit(sums: Sums, whole: int) -> bool:
    """Whether these look like probabilities with a slip in them."""
    fitting = sums.rounded(whole)
    # Among larger weights, a state's lone 1 is no evidence.
    is_telling = (sums.counts[fitting] > 1).any() or sums.values.max() <= whole
    return bool(2 * fitting.sum() >= sums.live.sum() and is_telling)


def _refuse_thousands(weights: Weights) -> None:
    spellings = weights.spellings or ()
    with_commas = [text for text in spellings if "," in text]
    if with_commas and all(map(_THOUSANDS.fullmatch, with_commas)):
        text = with_commas[0]
        raise InputError(
            f"{quoted(text)} may be {text.replace(',', '')} or {text.replace(',', '.')}. "
            "Write the numbers without commas."
        )
    with_points = [text for text in spellings if "." in text and weights.may_be_grouped]
    # If all have a point, both readings give the same proportions.
    if 0 < len(with_points) < len(spellings) and all(map(_THOUSANDS.fullmatch, with_points)):
        text = with_points[0]
        raise InputError(
            f"{quoted(text)} may be {text.replace('.', '')} or a decimal. "
            f"Write it as {text.replace('.', '')} or as {text}0."
        )


def _bad_sum(sides: dict[str, Sums]) -> InputError:
    """Blame a state on the side, and for the total, that most states agree on."""
    candidates = [
        (side, sums, whole) for side, sums in sides.items() for whole in _wholes(sums.weights)
    ]
    side, sums, whole = max(candidates, key=lambda c: c[1].rounded(c[2]).sum())
    bad = np.flatnonzero(sums.live & ~sums.rounded(whole))
    state = quoted(sums.weights.states[bad[0]])
    subject = f"{side} {state} sums" if sums.weights.is_matrix else f"the links from {state} add up"
    others = f" ({len(bad) - 1:,} more miss too)" if len(bad) > 1 else ""
    remedy = "Correct the probabilities"
    if pair := lookalikes(sums.weights.states[:MOST_EXACT_LINKS]):
        remedy = f"Check whether {quoted(pair[0])} and {quoted(pair[1])} are one state"
    elif not sums.weights.is_matrix and _lacks_a_loop(sums, int(bad[0]), whole):
        remedy += f", or add the chance that {state} stays put, as a link to itself"
    elif sums.weights.is_matrix and len(bad) == sums.live.sum():
        remedy += ", or give whole counts; --as links takes an array's entries as weights"
    return InputError(f"{subject} to {sums.totals[bad[0]]:.12g}, not {whole}{others}. {remedy}.")


def _lacks_a_loop(sums: Sums, state: int, whole: int) -> bool:
    looped = (sums.weights.sources == state) & (sums.weights.targets == state)
    return bool(sums.totals[state] < whole and not looped.any())


def _describe_fit(fit: Fit, request: Request) -> str:
    parts = []
    if fit.side == "column" and request.orientation is None:
        parts.append(
            f"read by columns, since they sum to {fit.whole} and the rows do not "
            "(--by-rows overrules this)"
        )
    if fit.whole == 100:
        parts.append("read the numbers as percentages")
    if fit.rounded:
        off = np.flatnonzero(fit.sums.live & ~fit.sums.exact(fit.whole))
        state, total = fit.sums.weights.states[off[0]], fit.sums.totals[off[0]]
        parts.append(
            f"rescaled {counted(len(off), fit.side)} that missed {fit.whole} by rounding "
            f"({quoted(state)} sums to {total:.12g})"
        )
    return "; ".join(parts) + "." if parts else ""


def _describe_counts(side: str, sums: Sums) -> str:
    meaning = "links" if (sums.values == 1).all() else "counts"
    statement = f"read the whole numbers as {meaning}, and divided each {side} by its sum"
    if _mostly_fit(sums, 100):
        odd = np.flatnonzero(sums.live & ~sums.rounded(100))[0]
        state = quoted(sums.weights.states[odd])
        statement += f"; if they are percentages, correct {side} {state} ({sums.totals[odd]:g})"
    return statement + "."


def _describe_links(weights: Weights, chain: Chain) -> str:
    count = len(chain.targets)
    if weights.undirected:
        count = int((chain.sources <= chain.targets).sum())
    links = counted(count, "two-way link" if weights.undirected else "link")
    if weights.values is None:
        rule = "a state's links are equally likely"
        repeats = "repeated links count once"
    else:
        rule = "probabilities are in proportion to the weights"
        repeats = "repeated weights add"
    if len(chain.targets) < len(weights.targets):
        rule += f", and {repeats}"
    return f"read {links} among {counted(len(chain), 'state')}; {rule}."


def _note_oddities(chain: Chain, request: Request) -> None:
    if dead_ends := [chain.states[i] for i in np.flatnonzero(chain.dead_ends)]:
        request.note(f"{counted(len(dead_ends), 'dead end')}, with no way on: {listed(dead_ends)}.")
    if len(chain) <= MOST_EXACT_LINKS and (pair := lookalikes(chain.states)):
        request.note(
            f"{quoted(pair[0])} and {quoted(pair[1])} are two states; if not, spell them alike."
        )

"""Scale each state's weights to sum to 1, exactly where that is possible."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

import numpy as np

from markovcore.chain import Chain
from markovcore.errors import InputError
from markovcore.reading.numerals import exact_value
from markovcore.reading.weights import MOST_EXACT_LINKS, Weights


def assemble(weights: Weights, name: str, *, in_percent: bool) -> Chain:
    fractions = _fractions(weights)
    chain = _floating(weights) if fractions is None else _exact(weights, fractions, in_percent)
    if not chain.probabilities.all():
        raise InputError("a weight is too small beside the others of its state. Make it 0.")
    return replace(chain, name=name, positions=weights.positions)


def _fractions(weights: Weights) -> list[Fraction] | None:
    if len(weights.sources) > MOST_EXACT_LINKS or len(weights.states) > MOST_EXACT_LINKS:
        return None
    if weights.values is None:
        return [Fraction(1)] * len(weights.sources)
    if weights.spellings is None:
        return None
    known = {text: value for text in set(weights.spellings) if (value := exact_value(text))}
    if not known.keys() >= set(weights.spellings):
        return None
    return [known[text] for text in weights.spellings]


def _exact(weights: Weights, fractions: list[Fraction], in_percent: bool) -> Chain:
    links = list(zip(weights.sources.tolist(), weights.targets.tolist(), strict=True))
    rows: list[dict[int, Fraction]] = [defaultdict(Fraction) for _ in weights.states]
    for (source, target), weight in zip(links, fractions, strict=True):
        rows[source][target] = weight + (0 if weights.values is None else rows[source][target])
    chain = Chain.from_rows(weights.states, rows)
    if weights.spellings is None:
        return chain
    by_link = dict(zip(links, weights.spellings, strict=True))
    # Results are written with decimal points, and one picture should not mix the two.
    typed = tuple(by_link[link].replace(",", ".") + "%" * in_percent for link in sorted(by_link))
    return replace(chain, typed=typed) if tuple(map(exact_value, typed)) == chain.exact else chain


def _floating(weights: Weights) -> Chain:
    size = len(weights.states)
    keys = weights.sources.astype(np.int64) * size + weights.targets
    if weights.values is None:
        keys.sort()
    else:
        order = np.argsort(keys)
        keys = keys[order]
    firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    if weights.values is None:
        values = np.ones(len(firsts))
    else:
        values = np.add.reduceat(weights.values[order], firsts)
    sources, targets = np.divmod(keys[firsts], size)
    values /= np.bincount(sources, values)[sources]
    offsets = np.append(0, np.cumsum(np.bincount(sources, minlength=size)))
    return Chain(tuple(weights.states), offsets.astype(np.int32), targets.astype(np.int32), values)

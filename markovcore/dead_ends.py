"""Dead ends made explicit, for pictures in which every row of the matrix must add up to 1."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from markovcore.chain import Chain


def with_loops(chain: Chain) -> Chain:
    """The same chain, in which every dead end has a certain link to itself."""
    stuck = np.flatnonzero(chain.dead_ends)
    if not len(stuck):
        return chain
    places = chain.offsets[stuck]

    def extended(items: tuple[Any, ...] | None, one: Any) -> tuple[Any, ...] | None:
        return None if items is None else tuple(np.insert(np.array(items, object), places, one))

    return replace(
        chain,
        offsets=chain.offsets + np.append(0, np.cumsum(chain.dead_ends)),
        targets=np.insert(chain.targets, places, stuck),
        probabilities=np.insert(chain.probabilities, places, 1.0),
        exact=extended(chain.exact, Fraction(1)),
        typed=extended(chain.typed, "1"),
    )

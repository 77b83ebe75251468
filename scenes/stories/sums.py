"""Lines of working, and the balance equations among them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.numbers import link_label

MOST_TERMS = 8


@dataclass(frozen=True)
class Sum:
    """A line of working: `opening`, the `terms` with plus signs between them, and `closing`."""

    opening: str
    terms: Sequence[tuple[str, int]] = ()
    """Each with the state whose colour it takes."""
    closing: str = ""
    incomplete: bool = False
    """There are more terms than these."""

    def __str__(self) -> str:
        terms = " + ".join([text for text, _ in self.terms] + ["…"] * self.incomplete)
        return " ".join(filter(None, [self.opening, terms, self.closing]))


def balance_equation(cast: Cast, state: int) -> Sum:
    """π(A) = 1/3 π(B) + …, with a term for each way in. Dead ends jump uniformly."""
    chain = cast.chain
    links = np.flatnonzero(chain.targets == state)[: MOST_TERMS + 1].tolist()
    ways = [(link_label(chain, link), int(chain.sources[link])) for link in links]
    stuck = np.flatnonzero(chain.dead_ends)[: MOST_TERMS + 1].tolist()
    ways += [(f"1/{len(chain)}", source) for source in stuck]
    terms = []
    for chance, source in ways[:MOST_TERMS]:
        factor = f"({chance})" if "−" in chance else chance
        factor = "" if factor.rstrip("0").rstrip(".") == "1" else factor + "\u202f"
        terms.append((factor + cast.share(source), source))
    return Sum(f"{cast.share(state)} =", terms, "" if terms else "0", len(ways) > MOST_TERMS)


def normalisation(cast: Cast) -> Sum:
    terms = [(cast.share(state), state) for state in range(min(len(cast), MOST_TERMS))]
    return Sum("", terms, "= 1", len(cast) > MOST_TERMS)

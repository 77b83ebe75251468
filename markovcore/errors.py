"""The exception that means "the input is at fault", and help with wording it."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice


class InputError(ValueError):
    """Bad input. The message is short, and names the place and the remedy."""


class TooLargeError(InputError):
    """The chain is sound, but too large for this one computation."""


def suggestion(typed: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else lists the first few."""
    # Fuzzy matching is slow, and a chain can have millions of states.
    known = list(islice(choices, 5000))
    by_folded = {choice.casefold(): choice for choice in known}
    if close := get_close_matches(typed.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[close[0]]}'?"
    return f"Choose from {', '.join(known[:8])}{', …' if len(known) > 8 else '.'}"

"""State names. They are text: 07, 7 and NA are three states."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from markovcore.errors import InputError
from markovcore.reading.request import quoted
from markovcore.reading.sizes import check_states

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_QUOTE_PAIRS = ("''", "“”", "‘’", "„“")


def clean_name(text: str) -> str:
    """`text` without the differences that nobody can see, or quotes around it."""
    if text.isascii() and text.isalnum():
        return text
    name = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
    return name[1:-1] if len(name) > 2 and name[0] + name[-1] in _QUOTE_PAIRS else name


def numbered(count: int) -> list[str]:
    """The names of states that were given none."""
    check_states(count)
    return list(map(str, range(1, count + 1)))


def are_distinct(names: Sequence[str]) -> bool:
    return all(names) and len(set(names)) == len(names)


def check_distinct(names: Sequence[str], what: str) -> None:
    if not all(names):
        raise InputError(f"{what} {names.index('') + 1} has no name. Give it one.")
    if not are_distinct(names):
        ((name, count),) = Counter(names).most_common(1)
        raise InputError(f"{count} {what}s are named {quoted(name)}. Give each its own name.")


def lookalikes(names: Sequence[str]) -> tuple[str, str] | None:
    """Two names that differ only as a slip of the hand would make them."""
    seen: dict[str, str] = {}
    for name in names:
        key = unicodedata.normalize("NFKC", name).casefold().rstrip(".,;")
        if seen.setdefault(key, name) != name:
            return seen[key], name
    return None

"""What the caller asked for, and what there is to tell them afterwards."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from markovcore.errors import InputError, suggestion

Orientation = Literal["rows", "columns"]
Layout = Literal["matrix", "links"]


@dataclass
class Request:
    orientation: Orientation | None = None
    layout: Layout | None = None
    undirected: bool = False
    variable: str | None = None
    from_sequence: bool = False
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.orientation not in (None, "rows", "columns"):
            raise InputError(f"The orientation is 'rows' or 'columns', not {self.orientation!r}.")
        if self.layout not in (None, "matrix", "links"):
            raise InputError(f"--as takes 'matrix' or 'links', not {self.layout!r}.")

    def note(self, statement: str) -> None:
        self.notes.append(statement)

    def trial(self) -> Self:
        """The same options, for an attempt whose notes may be thrown away."""
        return replace(self, notes=[])

    def choose(self, kind: str, available: Sequence[str], plausible: Sequence[str]) -> str:
        """The variable, sheet or column named by `--variable`, or else the only plausible one."""
        if self.variable is not None:
            chosen, self.variable = self.variable, None
            if chosen not in available:
                hint = suggestion(chosen, available) if available else ""
                raise InputError(f"there is no {kind} {quoted(chosen)}. {hint}".strip())
            return chosen
        if len(plausible) != 1:
            if not available:
                raise InputError(f"there is no {kind} to read.")
            choices = listed(plausible or available)
            raise InputError(f"say which {kind} holds the chain with --variable: {choices}.")
        if len(available) > 1:
            self.note(f"read the {kind} {quoted(plausible[0])}; --variable chooses another.")
        return plausible[0]


def quoted(text: str) -> str:
    """`text` in quotes, fit for a one-line message."""
    shown = "".join(c if c.isprintable() else " " for c in text[:40])
    return f"'{shown}{'…' if len(text) > 40 else ''}'"


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - 4:,} more" if len(names) > 4 else ""
    return ", ".join(map(quoted, names[:4])) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def reading_as(format_name: str) -> Iterator[None]:
    """Blame the file for whatever another library's reader raises: none of them lists it all."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        reason = " ".join(str(error).split())[:120].rstrip(".") or type(error).__name__
        raise InputError(f"cannot be read as {format_name} ({reason}). Save it again.") from error

"""Options for reading a chain and walking on it."""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Literal

from markovcore.errors import InputError
from markovcore.reading import Reading, read_chain
from markovreel.scenes.options.declare import Options, option

_reading = partial(option, group="Reading the chain")


def chain_argument(default: object) -> Any:
    return option(
        default,
        "A preset, a file, - for standard input, or a matrix or links in quotes.",
        metavar="CHAIN",
        positional=True,
        path=True,
    )


def start_option() -> Any:
    return option(
        None,
        "A state, uniform, stationary, or a distribution such as 1/2,1/2,0 or A:0.3,B:0.7. "
        "By default, the chain's first state.",
    )


def seed_option() -> Any:
    return option(1, "The same seed gives the same frames.", minimum=0, maximum=2**63)


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(Options):
    by_rows: bool = _reading(False, "Each row holds the moves out of a state.")
    by_columns: bool = _reading(False, "Each column holds the moves out of a state.")
    as_: Literal["matrix", "links"] | None = _reading(None, "For a table that could be either.")
    undirected: bool = _reading(False, "Every link goes both ways.")
    variable: str | None = _reading(None, "The matrix or sheet to use, if the file has several.")
    from_sequence: bool = _reading(False, "Fit the chain to a sequence of observed states.")

    def check(self) -> None:
        if self.by_rows and self.by_columns:
            raise InputError("Give either --by-rows or --by-columns, not both.")

    def read(self, source: object) -> Reading:
        return read_chain(
            source,
            orientation="rows" if self.by_rows else "columns" if self.by_columns else None,
            layout=self.as_,
            undirected=self.undirected,
            variable=self.variable,
            from_sequence=self.from_sequence,
        )


@dataclass(frozen=True, kw_only=True)
class DampingOptions(Options):
    usual_damping: ClassVar[float] = 1.0

    damping: float | None = option(
        None,
        "The chance of following a link rather than teleporting. "
        "By default 0.85 for pagerank and repair, and otherwise 1.",
        minimum=0,
        maximum=1,
    )
    teleport: float | None = option(
        None, "The chance of teleporting: 1 − damping.", minimum=0, maximum=1
    )

    def check(self) -> None:
        if self.damping is not None and self.teleport is not None:
            raise InputError("Give either --damping or --teleport, not both.")

    @property
    def follow(self) -> float:
        """The damping, however it was given."""
        if self.teleport is not None:
            return round(1 - self.teleport, 15)
        return self.usual_damping if self.damping is None else self.damping

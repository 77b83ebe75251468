"""The options of `markovreel analyze`."""

from dataclasses import dataclass
from typing import ClassVar

from markovcore.errors import InputError
from markovcore.limits import MAX_STEPS
from markovreel.scenes.options.boards import BoardRules, is_board
from markovreel.scenes.options.chains import (
    DampingOptions,
    ReadingOptions,
    chain_argument,
    start_option,
)
from markovreel.scenes.options.declare import option


@dataclass(frozen=True, kw_only=True)
class AnalyzeOptions(BoardRules, DampingOptions, ReadingOptions):
    usual_damping: ClassVar[float] = 0.85

    chain: object = chain_argument(None)
    damping: float | None = option(
        None, "For the PageRank table alone. By default 0.85.", minimum=0, maximum=1
    )
    start: str | None = start_option()
    steps: int | None = option(
        None, "Also give the distribution after this many steps.", minimum=0, maximum=MAX_STEPS
    )
    epsilon: float = option(
        0.01, "The total-variation distance that counts as mixed.", minimum=1e-12, maximum=0.99
    )
    json: bool = option(False, "Print strict JSON.")

    def check(self) -> None:
        self.require_a_board(self.chain, remedy="Give board as the CHAIN, or leave them out.")
        if self.moves is not None and self.chain != "board":
            raise InputError("--moves goes with the CHAIN board: analyze board --moves 1,7")

    @property
    def source(self) -> object:
        return self.board_named(str(self.chain)) if is_board(self.chain) else self.chain

"""The rules of a circular board, as options."""

from dataclasses import dataclass

from markovcore.board import Board, board
from markovcore.chain import Chain
from markovcore.errors import InputError
from markovcore.limits import MAX_SQUARES
from markovreel.scenes.options.declare import Options, option

USUAL_MOVES = "1,2"


def is_board(source: object) -> bool:
    return isinstance(source, str) and source.partition(":")[0] == "board"


@dataclass(frozen=True, kw_only=True)
class BoardRules(Options):
    squares: int = option(36, "How many squares the board has.", minimum=2, maximum=MAX_SQUARES)
    moves: str | None = option(
        None,
        "The possible moves on a board: 1,7 or 1..6 or -1,1, or arithmetic in the current "
        f"square i: 1,i^2. By default {USUAL_MOVES}.",
    )
    weights: str | None = option(None, "How likely each move is: 1/3,2/3. By default, all alike.")
    jump: tuple[str, ...] = option(
        (), "A jail, snake or ladder: 30:10. May be repeated.", metavar="FROM:TO"
    )

    @property
    def has_rules(self) -> bool:
        return (self.squares, self.weights, self.jump) != (BoardRules.squares, None, ())

    def require_a_board(self, *sources: object, remedy: str) -> None:
        if self.has_rules and not any(map(is_board, sources)):
            raise InputError(f"--squares, --weights and --jump are for boards. {remedy}")

    def board_named(self, source: str) -> Chain:
        """The chain of `board` or `board:MOVES`, under these rules."""
        moves = source.partition(":")[2] or (self.moves if source == "board" else None)
        return (
            BoardRules(squares=self.squares, moves=moves, weights=self.weights, jump=self.jump)
            .board()
            .chain
        )

    def board(self, quits: tuple[str, ...] = ()) -> Board:
        moves = USUAL_MOVES if self.moves is None else self.moves
        return board(self.squares, moves, self.weights, quits, self.jump)

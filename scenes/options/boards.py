"""The rules of a circular board, as options."""

from dataclasses import dataclass

from markovcore.board import Board, board
from markovcore.limits import MAX_SQUARES
from markovreel.scenes.options.declare import Options, option

USUAL_MOVES = "1,2"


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

    def board(self, quits: tuple[str, ...] = ()) -> Board:
        moves = USUAL_MOVES if self.moves is None else self.moves
        return board(self.squares, moves, self.weights, quits, self.jump)

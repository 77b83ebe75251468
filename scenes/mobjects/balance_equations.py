"""One balance equation for each state, with the solution in a column beside them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import rounded, segments
from markovreel.scenes.mobjects.ink import Label, Panel, Part, Shape
from markovreel.scenes.mobjects.sum_line import SumLine
from markovreel.scenes.stories.sums import Sum, balance_equation, normalisation
from markovreel.scenes.stories.timeline import smooth
from markovreel.scenes.style.cast import Cast

_LEAST_LINE, _MOST_LINE = 50, 120
_PADDING = 26


class Equations(Panel):
    def __init__(
        self, cast: Cast, box: Box, states: Sequence[int], answers: Sequence[str] = ()
    ) -> None:
        lines = {state: balance_equation(cast, state) for state in states}
        answers = answers or [""] * len(states)
        theme, count = cast.theme, len(lines) + 1
        height = min(box.height, count * _MOST_LINE + 2 * _PADDING)
        super().__init__(box := Box.around(box.centre, box.width, height))
        self.add(Shape(theme.surface, rounded(box, 18)))
        *rows, last = box.inset(_PADDING).rows(*[1] * count, gap=0)
        answer_ems = max(theme.width_of(text, 1, True) for text in answers) + 0.6
        longest = max(SumLine.length_of(cast, line) for line in lines.values()) + answer_ems
        size = int(max(26, min(42, 0.6 * last.height, last.width / longest)))
        self.lines: dict[int, Part] = {}
        self.answers = self.put(Part())
        for (state, line), answer, row in zip(lines.items(), answers, rows, strict=True):
            room = row.inset(right=answer_ems * size)
            self.lines[state] = self.put(_wrapped(cast, room, line, size))
            at = room.right + 0.6 * size, row.centre[1]
            color = cast.color(state)
            self.answers.add(
                Label(theme, answer, at, size=size, color=color, align="left", bold=True)
            )
        rule = Shape(theme.grid, segments(last.point(0, 1), last.point(1, 1)), width=2)
        self.total = self.put(Part(rule, _wrapped(cast, last, normalisation(cast), size)))

    @staticmethod
    def room_for(box: Box) -> int:
        return max(1, min(11, int((box.height - 2 * _PADDING) / _LEAST_LINE) - 1))

    def write_to(self, reached: float) -> Self:
        """Show this many lines, the last of which is the total."""
        for index, line in enumerate([*self.lines.values(), self.total]):
            line.show(smooth(6 * (reached - index)))
        return self


def _wrapped(cast: Cast, box: Box, line: Sum, size: int) -> Part:
    """On two lines, if it needs them and there is room."""
    starts = [Sum(line.opening, line.terms[:kept]) for kept in range(1, len(line.terms))]
    fitting = [start for start in starts if SumLine.length_of(cast, start) * size <= box.width]
    if SumLine.length_of(cast, line) * size <= box.width or not fitting or box.height < 2.7 * size:
        return SumLine(cast, box, line, size, centred=False)
    upper, lower = Box.around(box.centre, box.width, 2.4 * size).rows(1, 1, gap=0)
    rest = replace(line, opening="+", terms=line.terms[len(fitting) :])
    return Part(
        SumLine(cast, upper, fitting[-1], size, centred=False),
        SumLine(cast, lower.inset(left=2 * size), rest, size, centred=False),
    )

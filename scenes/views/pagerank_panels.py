"""The panels beside the PageRank diagram, other than the top ten."""

import math
from typing import Self

import numpy as np

from markovcore.chain import Ints
from markovcore.rank_runs import Run
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import rounded
from markovreel.scenes.layout.scale import Scale
from markovreel.scenes.mobjects.axes import heading
from markovreel.scenes.mobjects.ink import Label, Panel, Part, Shape
from markovreel.scenes.mobjects.scorecard import Scorecard
from markovreel.scenes.mobjects.traces import Traces
from markovreel.scenes.stories.pagerank_faults import CHECKS, REMEDY_NAMES, Diagnosis, checks
from markovreel.scenes.stories.pagerank_words import residual_text, tolerance_text, total_text
from markovreel.scenes.style.theme import Theme

_MOST_POINTS = 240
_MASS_ROW = 34


class Monitor(Panel):
    """The residual falling toward the tolerance, and a gauge of the total mass."""

    def __init__(self, theme: Theme, box: Box, run: Run) -> None:
        super().__init__(box)
        self._theme, self._run = theme, run
        row, chart = box.cut_bottom(_MASS_ROW, gap=14)
        count, tolerance = run.last.iteration, run.recipe.tolerance
        early = np.arange(1, min(count, 10) + 1)
        steps = np.union1d(early, np.linspace(1, count, _MOST_POINTS).round().astype(int))
        decades = math.floor(math.log10(tolerance) - 0.3)
        highest = math.ceil(math.log10(max(np.nanmax(run.residuals), 1)))
        self.trace = self.put(
            Traces(
                chart,
                steps,
                run.residuals[steps],
                theme=theme,
                colors=[theme.accent],
                x=Scale(0, count, whole=True),
                y=Scale(10.0**decades, 10.0**highest, log=True),
                targets=[tolerance],
                title="Residual (L1 change)" if box.width > 560 else "Residual",
                x_name="iteration k",
            )
        )
        self._name_tolerance(steps)
        self.residual = self.put(Label(theme, at=(box.right, chart.top - 16), align="right"))
        name = self.put(heading(theme, "Total mass", row))
        self.mass = self.put(Label(theme, at=(box.right, name.at[1]), align="right"))
        widest = theme.width_of(max(map(total_text, run.masses[steps]), key=len), 30)
        self.track = Box(
            name.box.right + 22, name.at[1] - 9, box.right - widest - 30, name.at[1] + 9
        )
        self.add(Shape(theme.grid, rounded(self.track, 9)))
        self.gauge = self.put(Shape(theme.good))
        self._fullest = float(run.masses.max())
        self._step = -1

    def _name_tolerance(self, steps: Ints) -> None:
        """Just above its dashed line, unless the residual runs there."""
        run, plot = self._run, self.trace.plot
        level = self.trace.to_points(0, run.recipe.tolerance)[1]
        text, at = f"tolerance {tolerance_text(run.recipe)}", (plot.left + 8, level + 20)
        label = Label(self._theme, text, at, size=24, color=self._theme.muted, align="left")
        line = self.trace.to_points(steps, run.residuals[steps])
        beside = line[: line[:, 0].searchsorted(label.box.right + 8) + 1]
        if plot.contains(label.box) and beside[:, 1].min() > label.box.top + 6:
            self.add(label)

    def advance_to(self, step: int, position: float) -> Self:
        self.trace.grow_to(position)
        if step != self._step:
            self._step, run, theme = step, self._run, self._theme
            mass = float(run.masses[step])
            self.residual.write(residual_text(run.residuals[step]) if step else "")
            leaked = "leak" in run.faults and total_text(mass) != "1" and step > 0
            self.mass.write(total_text(mass)).paint(theme.bad if leaked else theme.text)
            full = self.track.inset(right=self.track.width * (1 - mass / self._fullest))
            self.gauge.draw(rounded(full, 9)).paint(theme.bad if leaked else theme.good)
        return self


class AttemptList(Panel):
    """The three attempts, of which the one in hand is lit."""

    def __init__(self, theme: Theme, box: Box) -> None:
        super().__init__(box)
        self._theme = theme
        texts = "1  Count the links in", "2  Split each vote", "3  Weigh votes by rank"
        size = 34 if box.width > 560 else 26
        self._tiles, self._crosses = [], []
        for text, tile in zip(texts, box.rows(1, 1, 1, gap=12), strict=True):
            left, right = tile.inset(26).point(0, 0.5), tile.inset(26).point(1, 0.5)
            self._tiles.append(Shape(theme.accent, rounded(tile, 14), width=3))
            self._crosses.append(
                Label(theme, "✗", right, size=size, color=theme.bad, align="right")
            )
            name = Label(theme, text, left, size=size, align="left")
            self.add(Shape(theme.surface, rounded(tile, 14)), self._tiles[-1], name)
        self.add(Part(*self._crosses[:2]))

    def light(self, strengths: list[float], failures: list[float]) -> None:
        for ink, opacity in zip(
            [*self._tiles, *self._crosses], [*strengths, *failures], strict=False
        ):
            ink.show(opacity)


def remedy_card(theme: Theme, box: Box, diagnosis: Diagnosis) -> Scorecard:
    named = {REMEDY_NAMES[name]: run for name, run in diagnosis.remedies.items()}
    rows = [
        (
            (name, theme.text),
            [
                (f"{'✓' if sound else '✗'} {text}", theme.good if sound else theme.bad)
                for text, sound in checks(run)
            ],
        )
        for name, run in {"No remedy": diagnosis.run, **named}.items()
    ]
    heads = [(check, theme.muted) for check in CHECKS]
    return Scorecard(theme, box, "Which remedy cures which fault?", heads, rows, stacked=True)

"""The panels of the methods clip: the list of methods, error against work, and the equations."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Self

import numpy as np

from markovcore.chain import Floats
from markovcore.methods import Approach
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import (
    NOTHING,
    circles,
    polar,
    polygons,
    polyline,
    rounded,
)
from markovreel.scenes.layout.scale import Scale
from markovreel.scenes.mobjects.axes import Axes
from markovreel.scenes.mobjects.ink import Label, Panel, Part, Shape
from markovreel.scenes.stories.methods import NAMES, MethodsStory
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme

SHORT_NAMES = {"walk": "walk", "update": "update", "system": "solve", "eigen": "eigen"}
_ROUNDING_FLOOR = 1e-17


def method_colors(theme: Theme) -> dict[str, Color]:
    spare = theme.palette * 4
    return dict(zip(NAMES, (theme.accent, spare[0], spare[2], spare[3]), strict=True))


def _marker(method: str, at: Floats, radius: float = 11) -> np.ndarray:
    """Each method has a shape as well as a colour."""
    corners = {"update": 3, "system": 4, "eigen": 4}.get(method)
    if corners is None:
        return circles(at, 0.85 * radius)
    turn = math.pi / (4 if method == "system" else 2)
    return polygons(at + polar(turn + np.arange(corners) * math.tau / corners, 1.2 * radius))


class MethodList(Panel):
    """The four methods with their formulas. In tall tiles, the formula has a line of its own."""

    def __init__(self, story: MethodsStory, box: Box) -> None:
        super().__init__(box)
        theme, tall = story.theme, box.height > 480
        size = (40 if tall else 30) if box.width > 700 else (32 if tall else 25)
        self.outlines: dict[str, Shape] = {}
        tiles = box.rows(1, 1, 1, 1, gap=20 if tall else 8)
        for (method, color), tile in zip(method_colors(theme).items(), tiles, strict=True):
            x, y, lift = (
                tile.left + (2.4 if tall else 1.9) * size,
                tile.centre[1],
                0.7 * size * tall,
            )
            self.outlines[method] = Shape(color, rounded(tile, 12), width=3).show(0)
            name = Label(theme, NAMES[method], (x, y + lift), size=size, align="left", bold=tall)
            at = np.array([(tile.left + x) / 2, y])
            marker = Shape(color, _marker(method, at, 16 if tall else 11))
            self.add(Shape(theme.surface, rounded(tile, 12)), self.outlines[method], marker, name)
            formula = partial(Label, theme, story.formula(method), size=size, color=theme.muted)
            if tall:
                self.add(formula((x, y - lift), align="left"))
            elif box.width > 560:
                self.add(formula((tile.right - 20, y), align="right"))


class WorkChart(Axes):
    """Each method's error against its work, on logarithmic scales."""

    def __init__(self, theme: Theme, box: Box, approaches: Mapping[str, Approach]) -> None:
        most = max(10.0, *(float(way.work[-1]) for way in approaches.values()))
        super().__init__(
            theme,
            box,
            Scale(1, 10 ** math.ceil(math.log10(most)), log=True),
            Scale(_ROUNDING_FLOOR, 10, log=True),
            title="Error (L1 distance to π)",
            x_name="estimated operations" if box.height >= 300 else "work",
        )
        self._work = {method: way.work[way.work > 0] for method, way in approaches.items()}
        self.corners = {
            method: self.to_points(way.work, way.errors)[way.work > 0]
            for method, way in approaches.items()
        }
        colors = method_colors(theme)
        self.lines = {method: self.put(Shape(colors[method], width=4)) for method in approaches}
        self.tips = {method: self.put(Shape(colors[method])) for method in approaches}
        self.names: dict[str, Part] = {}
        self._taken: list[Box] = []
        for method in approaches:
            label = Label(theme, SHORT_NAMES[method], size=26, color=colors[method], bold=True)
            self._taken.append(self._placed(label, self.corners[method][-1]).box.inset(-3))
            plate = Shape(theme.background, rounded(self._taken[-1], 4))
            self.names[method] = self.put(Part(plate, label))

    def _placed(self, label: Label, end: Floats) -> Label:
        """As near its line's end as it can be without touching anything."""
        parts = np.linspace(0, 1, 24)[:, None, None]
        ink = np.vstack(
            [
                *(c[-1:] for c in self.corners.values()),
                *(
                    (c[:-1] + parts * np.diff(c, axis=0)).reshape(-1, 2)
                    for c in self.corners.values()
                ),
            ]
        )
        half = np.array([label.block.width / 2 + 16, 29])
        room = self.plot.inset(left=half[0] - 12, right=half[0] - 16, top=8, bottom=20)
        grid = np.mgrid[room.left : room.right : 10, room.bottom : room.top : 10]
        spots = grid.reshape(2, -1).T
        ink = np.unique((ink / 6).round() * 6, axis=0)
        cost = np.hypot(*((spots - end) / half).T)
        cost += 100 * (np.abs(spots[:, None] - ink) < half).all(axis=2).any(axis=1)
        for other in self._taken:
            reach = half + np.array([other.width, other.height]) / 2 - 8
            cost += 1000 * (np.abs(spots - other.centre) < reach).all(axis=1)
        return label.place(spots[cost.argmin()])

    def grow(self, method: str, work: float, shown: float) -> Self:
        """Draw a method as far as it gets with this much work."""
        corners, done = self.corners[method], self._work[method]
        place = float(np.interp(math.log(max(work, 1)), np.log(done), np.arange(len(done))))
        low, high = corners[[int(place), math.ceil(place)]]
        end = low + place % 1 * (high - low)
        line = polyline(np.vstack([corners[: math.ceil(place)], end])) if place else NOTHING
        self.lines[method].draw(line).show(shown)
        self.tips[method].draw(_marker(method, end)).show(shown)
        return self

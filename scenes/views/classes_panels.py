"""Beside the diagram of classes: a tile for each class, and the working for a period."""

from typing import Self

import numpy as np

from markovcore.chain import Floats
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import NOTHING, circles, rectangles, rounded
from markovreel.scenes.layout.scale import Zoom
from markovreel.scenes.mobjects.bars import Bars
from markovreel.scenes.mobjects.ink import Label, Panel, Part, Shape
from markovreel.scenes.mobjects.tiles import Tile, is_strip, size_to_fit, tile_boxes, tile_room
from markovreel.scenes.stories.classes import ClassesStory, Lesson
from markovreel.scenes.stories.timeline import Moment
from markovreel.scenes.stories.words import counted
from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.numbers import decimal
from markovreel.scenes.style.rows import Rows

_MOST_TILES = 6
_MOST_TRIPS, _MOST_PHASES = 3, 4
_RETURN_TIMES = 9


class ClassTile(Tile):
    """One class, or all the remaining classes of one kind, with the probability that it holds."""

    def __init__(self, story: ClassesStory, box: Box, numbers: list[int]) -> None:
        theme, group = story.theme, story.shape.classes[numbers[0]]
        self.recurrent = group.recurrent
        self.masses: Floats = story.levels[:, np.isin(story.shape.class_of, numbers)].sum(axis=1)
        self._readouts = [decimal(mass) for mass in self.masses]
        size = 40 if box.height >= 150 else 30
        room = max(theme.width_of(text, size) for text in self._readouts) + 18
        if len(numbers) == 1:
            color = story.colors.get(numbers[0], theme.muted)
            name = story.set_of(group.states, int((box.width - room - 52) / 17))
            self.kind = story.kind(group)
            rhythm = "" if self.kind == "absorbing" else f", {story.rhythm(group)}"
            self.summary = self.kind + rhythm
        else:
            color, name = theme.muted, f"{len(numbers):,} more classes"
            self.kind = self.summary = "recurrent" if group.recurrent else "transient"
        self.count = counted(sum(len(story.shape.classes[k].states) for k in numbers), "state")
        super().__init__(theme, box, name, self.summary, color, room)
        inner = self.inner
        at = inner.right, self.headline.at[1]
        self.readout = Label(theme, at=at, size=size, align="right")
        thickness = 16 if box.height >= 190 else 7
        self._track = inner.inset(bottom=min(26, 0.085 * box.height)).cut_bottom(thickness)[0]
        self.bar = Shape(color)
        self.gauge = self.put(Part(Shape(theme.grid, self._filled(1)), self.bar, self.readout))

    def _filled(self, share: float) -> Floats:
        track = self._track
        return rectangles(track.left, track.bottom, track.point(share, 0)[0], track.top)

    def hold(self, mass: float, row: int) -> None:
        self.bar.draw(self._filled(round(mass, 4)) if mass > 0 else NOTHING)
        self.readout.write(self._readouts[row])


def class_tiles(story: ClassesStory, box: Box) -> list[ClassTile]:
    classes, room = story.shape.classes, min(_MOST_TILES, tile_room(box))
    for own in range(room, -1, -1):
        rest = story.ranked[own:]
        kinds = ([k for k in rest if classes[k].recurrent == closed] for closed in (False, True))
        groups = [[k] for k in sorted(story.ranked[:own])] + list(filter(None, kinds))
        if len(groups) <= room:
            break
    groups.sort(key=lambda numbers: classes[numbers[0]].recurrent)
    cells = tile_boxes(box, len(groups))
    return [ClassTile(story, cell, numbers) for cell, numbers in zip(cells, groups, strict=True)]


class StateBars(Bars):
    def __init__(self, story: ClassesStory, box: Box) -> None:
        rows = Rows(story.cast, min(11, Bars.room_for(box)))
        self._levels = rows.gather(story.levels)
        self._zoom = Zoom(story.timeline, self._levels[:, : len(rows.states)].max(axis=1))
        self._texts = [list(map(decimal, level)) for level in self._levels]
        widest = max((text for texts in self._texts for text in texts), key=len)
        super().__init__(
            box,
            rows.names,
            theme=story.theme,
            colors=rows.colors,
            title="π(n)",
            columns=[""],
            widest=widest,
        )

    def follow(self, now: Moment) -> Self:
        self.set_values(now.between(self._levels), top=self._zoom.at(now.time))
        return self.write(0, self._texts[now.nearest], now.settled)


class PeriodPanel(Panel):
    """Round trips and their lengths, their divisor, and the return times or cyclic classes."""

    def __init__(
        self, story: ClassesStory, box: Box, lesson: Lesson, phase_colors: list[Color]
    ) -> None:
        super().__init__(box)
        self._story, self._lesson, theme = story, lesson, story.theme
        self._color = story.colors.get(lesson.number, theme.text)
        upper, lower = (box.columns if is_strip(box) else box.rows)(1.15, 1, gap=20)
        self.add(*(Shape(theme.surface, rounded(part, 18)) for part in (upper, lower)))
        self._add_trips(upper.inset(26, top=-8, bottom=-8))
        lower = lower.inset(26, top=-8, bottom=-8)
        self.returns = self.put(self._return_times(lower))
        self.phases = self.put(self._phases(lower, phase_colors) if lesson.period > 1 else Part())

    def _line(
        self, text: str, box: Box, size: float, color: Color | None = None, bold: bool = False
    ) -> Label:
        theme = self._story.theme
        size = size_to_fit(theme, text, box.width, min(size, 0.72 * box.height), bold)
        at = box.point(0, 0.5)
        return Label(
            theme, text, at, size=size, color=color, align="left", bold=bold, width=box.width
        )

    def _headed(self, text: str, box: Box) -> tuple[Label, Box]:
        strip, rest = box.cut_top(46)
        return self._line(text, strip, 30, self._story.theme.muted), rest

    def _add_trips(self, box: Box) -> None:
        story, lesson, theme = self._story, self._lesson, self._story.theme
        title, box = self._headed(f"Round trips from {story.cast.mention(lesson.trips.home)}", box)
        trips = lesson.witnesses[:_MOST_TRIPS]
        *rows, last = box.rows(*[1] * len(trips), 1.15, gap=0)
        self.trips = []
        for trip, row in zip(trips, rows, strict=True):
            size = min(44, 0.7 * row.height)
            at = row.point(1, 0.5)
            length = Label(theme, f"{len(trip):,}", at, size=size, align="right", bold=True)
            row = row.inset(right=length.block.width + 24)
            names = story.route(trip)
            routes = [names, *([*names[:k], "…", names[-1]] for k in (5, 4, 3, 2) if k < len(trip))]
            texts = [" → ".join(route) for route in routes]
            shared = {name for other in trips if other is not trip for name in story.route(other)}
            via = "via " + next((name for name in names[1:] if name not in shared), names[1])
            text = next((t for t in texts if theme.width_of(t, 26) < row.width), via)
            self.trips.append(self.put(Part(self._line(text, row, 38, self._color), length)))
        lengths = ", ".join(f"{length:,}" for length in lesson.lengths)
        formula = f"period = gcd({lengths}, …) = {lesson.period:,}"
        self.divisor = self._line(formula, last, 42, bold=True)
        self.add(title, self.divisor)

    def _return_times(self, box: Box) -> Part:
        lesson, theme = self._lesson, self._story.theme
        title, box = self._headed("Can it be back after n steps?", box)
        if max(lesson.lengths) > _RETURN_TIMES:
            first = np.flatnonzero(lesson.trips.possible_lengths(3 * lesson.lengths[0])) + 1
            times = ", ".join(f"{n:,}" for n in first[:3])
            return Part(title, self._line(f"Only if n = {times}, …", box, 42))
        part = Part(title)
        possible = lesson.trips.possible_lengths(_RETURN_TIMES)
        for n, cell in enumerate(box.columns(*[1] * _RETURN_TIMES, gap=0), 1):
            (x, y), can = cell.centre, possible[n - 1]
            radius = min(0.45 * cell.width, 34)
            if can:
                part.add(Shape(theme.tint(self._color, 0.3), circles((x, y + 26), radius)))
            ink, mark = (theme.text, "✓") if can else (theme.muted, "✗")
            part.add(
                Label(theme, str(n), (x, y + 26), size=radius + 8, color=ink, bold=bool(can)),
                Label(theme, mark, (x, y - 36), size=32, color=theme.good if can else ink),
            )
        return part

    def _phases(self, box: Box, colors: list[Color]) -> Part:
        phases = self._lesson.phases
        title, box = self._headed("Cyclic classes, visited in turn", box)
        room = min(_MOST_PHASES, int(box.height / 38))
        shown = len(phases) if len(phases) <= room else room - 1
        rows = box.rows(*[1] * min(room, len(phases)), gap=0)
        part = Part(title)
        for number, row in enumerate(rows[:shown]):
            text = f"{number + 1}:  {self._story.set_of(phases[number], int(row.width / 20))}"
            part.add(self._line(text, row, 42, colors[number], bold=True))
        if shown < len(phases):
            part.add(self._line(f"and {len(phases) - shown:,} more", rows[-1], 34))
        return part

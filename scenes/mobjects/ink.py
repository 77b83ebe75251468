"""The few mobjects that everything is drawn with.

They are ordinary `VMobject`s to Manim. But they are set in place, in design pixels, and they work
out their Manim points only when asked, so the fast painter never pays for those. Setting a value
that is already there costs almost nothing and redraws nothing.
"""

from collections.abc import Iterable, Iterator
from typing import Any, Self, TypeVar

import numpy as np
from manim import CapStyleType, LineJointType, VGroup, VMobject
from numpy.typing import ArrayLike

from markovcore.chain import Floats
from markovreel.scenes.layout.box import SHORT_SIDE, Box, Point
from markovreel.scenes.layout.curves import NOTHING, Curves, circles
from markovreel.scenes.style.colors import Color, rgb
from markovreel.scenes.style.theme import Theme
from markovreel.scenes.style.typeset import Align, Block, typeset

UNIT = 8 / SHORT_SIDE
"""Manim units in a design pixel."""
_STROKE_UNIT = UNIT / 0.01

Member = TypeVar("Member", bound="Fading")


class Fading(VMobject):
    """Has an opacity of its own, which multiplies those of the parts that hold it."""

    own_opacity = 1.0
    inherited_opacity = 1.0
    anchor: "_Anchor | None" = None

    @property
    def visibility(self) -> float:
        return self.own_opacity * self.inherited_opacity

    def show(self, opacity: float = 1.0) -> Self:  # type: ignore[override]
        """Set the opacity; `False` or 0 hides."""
        if opacity != self.own_opacity:
            self.own_opacity = float(opacity)
            self._faded()
        return self

    def _faded(self) -> None:
        self._hand_down(self.submobjects)

    def _hand_down(self, members: Iterable[VMobject]) -> None:
        for member in members:
            if isinstance(member, Fading):
                member.inherited_opacity = self.visibility
                if member.anchor is None:
                    member.anchor = self.anchor
                member._faded()


class Ink(Fading):
    """One colour, filled or stroked."""

    line_width = 0.0
    changes: "set[Ink] | None" = None
    """A painter's list of what it must redraw."""
    _points: Floats | None = None

    def __init__(self, color: Color) -> None:
        super().__init__(
            stroke_width=self.line_width * _STROKE_UNIT,
            joint_type=LineJointType.ROUND,
            cap_style=CapStyleType.ROUND,
        )
        self._points = None
        self.ink = color
        self._faded()

    def init_colors(self, propagate_colors: bool = True) -> Self:
        # Manim's own colour set-up is most of the cost of making a mobject.
        self.background_stroke_rgbas = np.zeros((1, 4))
        return self

    @property
    def points(self) -> Floats:
        if self._points is None:
            flat = self.outline().reshape(-1, 2) * UNIT
            points = np.column_stack([flat, np.zeros(len(flat))])
            self._points = self.anchor.carry(points) if self.anchor is not None else points
        return self._points

    @points.setter
    def points(self, points: Floats) -> None:
        self._points = points

    def outline(self) -> Curves:
        raise NotImplementedError

    def paint(self, color: Color) -> Self:
        if color != self.ink:
            self.ink = color
            self._faded()
        return self

    def _faded(self) -> None:
        opacity, stroked = self.visibility, self.line_width > 0
        self.fill_rgbas = np.array([[*rgb(self.ink), 0 if stroked else opacity]])
        self.stroke_rgbas = np.array([[*rgb(self.ink), opacity if stroked else 0]])
        if self.changes is not None:
            self.changes.add(self)

    def _reshaped(self) -> None:
        self._points = None
        if self.changes is not None:
            self.changes.add(self)


class Shape(Ink):
    """Curves (see `layout.curves`), filled, or stroked if `width` is given."""

    def __init__(self, color: Color, curves: Curves = NOTHING, *, width: float = 0) -> None:
        self.curves = curves
        self.line_width = width
        super().__init__(color)

    def outline(self) -> Curves:
        return self.curves

    def draw(self, curves: Curves) -> Self:
        old = self.curves
        if curves is not old and (curves.shape != old.shape or (curves != old).any()):
            self.curves = curves
            self._reshaped()
        return self


class Dots(Ink):
    """Up to hundreds of thousands of equal discs."""

    def __init__(self, color: Color, radius: float) -> None:
        self.radius = radius
        self.centres: Floats = np.empty((0, 2))
        super().__init__(color)

    def outline(self) -> Curves:
        return circles(self.centres, self.radius)

    def place(self, centres: ArrayLike) -> Self:
        # On whole pixels every dot is the same stamp.
        snapped = np.rint(centres).reshape(-1, 2)
        if not np.array_equal(snapped, self.centres):
            self.centres = snapped
            self._reshaped()
        return self


class Label(Ink):
    """Plain text. `at` is halfway up its height, and at its left, centre or right."""

    def __init__(
        self,
        theme: Theme,
        text: str = "",
        at: Point = (0, 0),
        *,
        size: float = 30,
        color: Color | None = None,
        align: Align = "center",
        bold: bool = False,
        width: float | None = None,
        max_lines: int = 1,
    ) -> None:
        self._style: dict[str, Any] = {
            "size": size,
            "family": theme.font,
            "bold": bold,
            "align": align,
            "width": width,
            "max_lines": max_lines,
        }
        self.text = text
        self.block: Block = typeset(text, **self._style)
        self.at = round(at[0]), round(at[1])
        super().__init__(color or theme.text)

    @property
    def box(self) -> Box:
        (x, y), around = self.at, self.block.box
        return Box(around.left + x, around.bottom + y, around.right + x, around.top + y)

    def outline(self) -> Curves:
        return self.block.curves() + self.at

    def write(self, text: str) -> Self:
        if text != self.text:
            self.text, self.block = text, typeset(text, **self._style)
            self._reshaped()
        return self

    def place(self, at: Point | Floats) -> Self:
        # On whole pixels the text is crisp, and a moving label is rasterised once.
        if (snapped := (round(at[0]), round(at[1]))) != self.at:
            self.at = snapped
            self._reshaped()
        return self


class Part(Fading, VGroup):
    """A group that fades as one. Its members are all added before the first frame."""

    def add(self, *members: Any) -> Self:
        # Manim's add looks for duplicates, which is quadratic in the number of members.
        self.submobjects.extend(members)
        self._hand_down(members)
        return self

    def put(self, member: Member) -> Member:
        """Add `member` on top, and return it."""
        self.add(member)
        return member

    def init_colors(self, propagate_colors: bool = True) -> Self:
        self.fill_rgbas, self.stroke_rgbas, self.background_stroke_rgbas = np.zeros((3, 1, 4))
        return self

    def inks(self) -> Iterator[Ink]:
        """Everything that is drawn, from the back to the front."""
        for member in self.submobjects:
            if isinstance(member, Part):
                yield from member.inks()
            elif isinstance(member, Ink):
                yield member
            elif not isinstance(member, _Anchor):
                raise TypeError(f"a Part holds only Parts and Inks, not {type(member).__name__}")


class Panel(Part):
    """A part that fills a box, and keeps updating in the right place after Manim moves it."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.anchor = _Anchor(box)
        super().__init__(self.anchor)


class _Anchor(VMobject):
    """Three corners of a box, as invisible dots that record what Manim does to their panel."""

    def __init__(self, box: Box) -> None:
        super().__init__(stroke_width=0)
        corners = [(*box.point(*corner), 0) for corner in ((0, 0), (1, 0), (0, 1))]
        self._home = np.array(corners) * UNIT
        self.points = np.repeat(self._home, 4, axis=0)

    def carry(self, points: Floats) -> Floats:
        origin, across, up = self.points[::4]
        fractions = (points - self._home[0])[:, :2] / np.ptp(self._home, axis=0)[:2]
        return np.asarray(origin + fractions @ np.array([across - origin, up - origin]))

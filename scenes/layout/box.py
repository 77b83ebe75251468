"""Rectangles in design pixels: the frame's short side is 1080, its centre is 0, and y is up."""

from dataclasses import dataclass
from typing import Self

Point = tuple[float, float]

SHORT_SIDE = 1080
GAP = 48


@dataclass(frozen=True)
class Box:
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, centre: Point, width: float, height: float) -> Self:
        x, y = centre
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def frame(cls, width: float, height: float) -> Self:
        """The whole frame of a picture with these proportions."""
        scale = SHORT_SIDE / min(width, height)
        return cls.around((0, 0), width * scale, height * scale)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> Point:
        return self.point(0.5, 0.5)

    def point(self, across: float, up: float) -> Point:
        """(0, 0) is the bottom left corner and (1, 1) the top right."""
        return self.left + across * self.width, self.bottom + up * self.height

    def inset(
        self,
        everywhere: float = 0,
        *,
        left: float = 0,
        bottom: float = 0,
        right: float = 0,
        top: float = 0,
    ) -> "Box":
        return Box(
            self.left + everywhere + left,
            self.bottom + everywhere + bottom,
            self.right - everywhere - right,
            self.top - everywhere - top,
        )

    def columns(self, *weights: float, gap: float = GAP) -> list["Box"]:
        spans = _divide(self.width, weights, gap)
        return [Box(self.left + a, self.bottom, self.left + b, self.top) for a, b in spans]

    def rows(self, *weights: float, gap: float = GAP) -> list["Box"]:
        """From the top down."""
        spans = _divide(self.height, weights, gap)
        return [Box(self.left, self.top - b, self.right, self.top - a) for a, b in spans]

    def split(self, *weights: float, gap: float = GAP) -> list["Box"]:
        """Columns if this box is wide, rows if it is tall."""
        divide = self.columns if self.width >= self.height else self.rows
        return divide(*weights, gap=gap)

    def cut_top(self, height: float, gap: float = 0) -> tuple["Box", "Box"]:
        """A strip off the top, and the rest."""
        return self.inset(bottom=self.height - height), self.inset(top=height + gap)

    def cut_bottom(self, height: float, gap: float = 0) -> tuple["Box", "Box"]:
        """A strip off the bottom, and the rest."""
        return self.inset(top=self.height - height), self.inset(bottom=height + gap)

    def overlaps(self, other: "Box") -> bool:
        across = min(self.right, other.right) > max(self.left, other.left)
        return across and min(self.top, other.top) > max(self.bottom, other.bottom)

    def contains(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.bottom <= other.bottom and other.top <= self.top


def _divide(length: float, weights: tuple[float, ...], gap: float) -> list[tuple[float, float]]:
    unit = (length - gap * (len(weights) - 1)) / sum(weights)
    spans, start = [], 0.0
    for weight in weights:
        spans.append((start, start + weight * unit))
        start += weight * unit + gap
    return spans

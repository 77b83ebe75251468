"""What a lecturer may say about where a diagram's states go."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from markovreel.scenes.layout.box import Point

Layout = Literal["auto", "line", "ring", "layers", "spring", "grid"]

MAX_DRAWN_STATES = 3000


@dataclass(frozen=True)
class Placement:
    layout: Layout = "auto"
    positions: Mapping[int, Point] = field(default_factory=dict)
    """Pins for some or all states: any units, y upwards."""

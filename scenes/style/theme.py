"""The colours and the font of a clip."""

from dataclasses import dataclass
from pathlib import Path

from markovreel.scenes.style.colors import Color, mix
from markovreel.scenes.style.typeset import typeset


@dataclass(frozen=True)
class Theme:
    background: Color
    text: Color
    accent: Color
    """The walker, and whatever the viewer should look at now."""
    good: Color
    bad: Color
    palette: tuple[Color, ...]
    """For states. The first few are the easiest to tell apart with colour blindness."""
    font: str | None = None
    logo: Path | None = None

    @property
    def muted(self) -> Color:
        """Secondary text."""
        return mix(self.background, self.text, 0.72)

    @property
    def line(self) -> Color:
        """Arrows, axes and states without a colour of their own."""
        return mix(self.background, self.text, 0.54)

    @property
    def grid(self) -> Color:
        """Guides that carry no information."""
        return mix(self.background, self.text, 0.15)

    @property
    def surface(self) -> Color:
        """Cards and tiles."""
        return mix(self.background, self.text, 0.06)

    def tint(self, color: Color, amount: float = 0.2) -> Color:
        """An opaque wash of `color`. Up to 0.3, `text` can be read on it."""
        return mix(self.background, color, amount)

    def width_of(self, text: str, size: float, bold: bool = False) -> float:
        return typeset(text, size, family=self.font, bold=bold).width


DARK = Theme(
    background="#0f131b",
    text="#f2f4f8",
    accent="#ffe14d",
    good="#5fd9a8",
    bad="#ff8672",
    palette=(
        *("#57abf2", "#ef9c25", "#35e9bb", "#dd55a9", "#8278ff", "#d9e8a0"),
        *("#fc4b43", "#c9ffff", "#c6ae85", "#7e9b4f", "#f2c2ff", "#5e9d83"),
    ),
)
LIGHT = Theme(
    background="#fcfcfa",
    text="#14181f",
    accent="#cc0f35",
    good="#00714f",
    bad="#b8350f",
    palette=(
        *("#0069c6", "#a15200", "#005f46", "#ae137b", "#3120a7", "#363a03"),
        *("#9a0621", "#263a4d", "#786644", "#3d7a14", "#9434b9", "#0e6e83"),
    ),
)
THEMES = {"dark": DARK, "light": LIGHT}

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
        *("#5cb8f5", "#f59a38", "#3ddbb0", "#e673ae", "#8c82ff", "#d9e8a0"),
        *("#ff705c", "#b8e6ff", "#c9a27e", "#7fb24d", "#f2c2ff", "#4fa8a8"),
    ),
)
LIGHT = Theme(
    background="#fcfcfa",
    text="#14181f",
    accent="#cc0f35",
    good="#00714f",
    bad="#b8350f",
    palette=(
        *("#0a6bbd", "#a85a00", "#00735e", "#8f1d63", "#41249e", "#4a4a00"),
        *("#8a2410", "#0f3d5c", "#7a6552", "#3d7a14", "#9440c2", "#007485"),
    ),
)
THEMES = {"dark": DARK, "light": LIGHT}

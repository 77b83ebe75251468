"""Colours are "#rrggbb" strings."""

from functools import lru_cache

Color = str

TEXT_CONTRAST = 4.5
MARK_CONTRAST = 3.0


@lru_cache(maxsize=1024)
def rgb(color: Color) -> tuple[float, float, float]:
    red, green, blue = bytes.fromhex(color[1:])
    return red / 255, green / 255, blue / 255


def mix(start: Color, end: Color, amount: float) -> Color:
    pairs = zip(rgb(start), rgb(end), strict=True)
    return "#" + bytes(round(255 * (a + (b - a) * amount)) for a, b in pairs).hex()


def luminance(color: Color) -> float:
    """Relative luminance, as WCAG 2.1 defines it."""
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in rgb(color)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def contrast(one: Color, other: Color) -> float:
    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def legible(color: Color, background: Color, ratio: float = TEXT_CONTRAST) -> Color:
    """`color`, moved toward black or white just far enough to stand out from `background`."""
    extreme = max("#000000", "#ffffff", key=lambda ink: contrast(ink, background))
    shades = (mix(color, extreme, step / 50) for step in range(50))
    return next((shade for shade in shades if contrast(shade, background) >= ratio), extreme)

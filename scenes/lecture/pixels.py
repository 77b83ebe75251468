"""Whole frames as arrays, and the fades between clips."""

from collections.abc import Iterator
from fractions import Fraction

import cairo
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from markovreel.scenes.files.reel import Frame
from markovreel.scenes.frames.paths import trace
from markovreel.scenes.layout.curves import Curves
from markovreel.scenes.stories.timeline import smooth
from markovreel.scenes.style.colors import Color, rgb

Pixels = NDArray[np.uint8]

_FADE_SECONDS = 0.3


def pixels_of(image: Image.Image) -> Pixels:
    data = bytearray(image.convert("RGBA").tobytes("raw", "BGRa"))
    return np.frombuffer(data, np.uint8).reshape(image.height, image.width, 4)


def surface_of(pixels: Pixels) -> cairo.ImageSurface:
    height, width, _ = pixels.shape
    return cairo.ImageSurface.create_for_data(pixels.data, cairo.FORMAT_ARGB32, width, height)


def context_on(pixels: Pixels) -> "cairo.Context[cairo.Surface]":
    return cairo.Context(surface_of(pixels))


def fill(context: "cairo.Context[cairo.Surface]", color: Color, curves: Curves) -> None:
    context.set_source_rgb(*rgb(color))
    trace(context, curves)
    context.fill()


def fade_length(frame_rate: Fraction) -> int:
    """In frames."""
    return max(1, round(_FADE_SECONDS * frame_rate))


def fade(still: Pixels, background: Color | None, length: int, rising: bool) -> Iterator[Frame]:
    """From the bare background up to `still`, or down from it."""
    ground = (*rgb(background), 1.0) if background else (0.0, 0.0, 0.0, 0.0)
    pixels = np.empty_like(still)
    context = context_on(pixels)
    context.set_operator(cairo.OPERATOR_SOURCE)
    for step in range(length) if rising else reversed(range(length)):
        context.set_source_rgba(*ground)
        context.paint()
        context.set_source_surface(surface_of(still))
        context.paint_with_alpha(smooth(step / length))
        yield pixels, [(0, 0, still.shape[1], still.shape[0])]

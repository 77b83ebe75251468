"""The painter's premultiplied pixels, as other programs want them."""

from collections.abc import Iterable, Iterator

import cairo
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from markovreel.scenes.files.reel import Frame
from markovreel.scenes.style.colors import Color, rgb


def unmultiplied(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Rows of pixels with straight alpha, and their channels in the same order."""
    height, width, _ = pixels.shape
    image = Image.frombytes(
        "RGBA", (width, height), np.ascontiguousarray(pixels).data, "raw", "RGBa"
    )
    return np.asarray(image)


def with_backdrop(
    frames: Iterable[Frame], size: tuple[int, int], background: Color
) -> Iterator[tuple[Frame, Frame]]:
    """Each transparent frame on `background`, and then as it is."""
    opaque = np.zeros((size[1], size[0], 4), np.uint8)

    def surface(pixels: NDArray[np.uint8]) -> cairo.ImageSurface:
        return cairo.ImageSurface.create_for_data(pixels.data, cairo.FORMAT_ARGB32, *size)

    context = cairo.Context(surface(opaque))
    for pixels, damage in frames:
        for left, top, right, bottom in damage:
            context.rectangle(left, top, right - left, bottom - top)
        context.set_source_rgb(*rgb(background))
        context.fill_preserve()
        context.set_source_surface(surface(pixels))
        context.fill()
        yield (opaque, damage), (pixels, damage)

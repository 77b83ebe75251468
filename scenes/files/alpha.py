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
    straight = pixels.copy()
    words = straight.view(np.uint32).reshape(-1)
    # Few pixels are neither clear nor opaque, and only those change.
    edge = np.flatnonzero(straight[..., 3] - np.uint8(1) < 254)
    image = Image.frombytes("RGBA", (len(edge), 1), words[edge].tobytes(), "raw", "RGBa")
    words[edge] = np.frombuffer(image.tobytes(), np.uint32)
    return straight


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

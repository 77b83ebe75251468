"""A theme's logo: the one picture among the outlines."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cairo
from PIL import Image

from markovreel.scenes.layout.box import Box

_WIDEST = 240


@dataclass(frozen=True)
class Logo:
    image: Image.Image
    box: Box

    @classmethod
    def at_right_of(cls, header: Box, path: Path) -> Self:
        with Image.open(path) as file:
            image = file.convert("RGBA")
        # Twice the design size is enough for 2160p.
        image.thumbnail((2 * _WIDEST, round(2 * header.height)), Image.Resampling.LANCZOS)
        scale = min(_WIDEST / image.width, header.height / image.height)
        width, height = image.width * scale, image.height * scale
        return cls(image, Box.around((header.right - width / 2, header.centre[1]), width, height))

    def pattern(self, matrix: cairo.Matrix) -> cairo.SurfacePattern:
        """A Cairo source for a picture whose pixels `matrix` maps design pixels to."""
        data = memoryview(bytearray(self.image.tobytes("raw", "BGRa")))
        surface = cairo.ImageSurface.create_for_data(data, cairo.FORMAT_ARGB32, *self.image.size)
        scale = self.box.width / self.image.width
        placed = cairo.Matrix(scale, 0, 0, -scale, self.box.left, self.box.top).multiply(matrix)
        placed.invert()
        pattern = cairo.SurfacePattern(surface)
        pattern.set_matrix(placed)
        return pattern

"""One palette for a whole GIF: flat colours exactly, edges and fades as nearly as may be."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from markovreel.scenes.style.colors import Color
from markovreel.scenes.style.theme import Theme

# The 256th entry is transparent, and marks the pixels that a frame leaves as they were.
_COLORS = 255
_MOST_FLAT = 160
_SMALLEST_AREA = 12
_BATCH = 4096


class Palette:
    def __init__(self, theme: Theme, samples: Iterable[Image.Image], noise: int) -> None:
        """Colours within `noise` levels of a flat one are taken to be it."""
        own: list[Color] = [theme.background, theme.text, theme.accent, theme.good, theme.bad]
        own += [
            theme.muted,
            theme.line,
            theme.grid,
            theme.surface,
            *theme.palette[: _MOST_FLAT // 2],
        ]
        flats, edges = zip(*map(_flats_and_edges, samples), strict=True)
        found, areas = np.unique(np.concatenate(flats), return_counts=True)
        largest = found[np.argsort(-areas)][: np.count_nonzero(areas >= _SMALLEST_AREA)]
        exact = [int(color[1:], 16) for color in own]
        for color in largest[:_BATCH]:
            if len(exact) < _MOST_FLAT and _apart(_channels(color[None]), exact, noise).all():
                exact.append(int(color))
        blends = Image.fromarray(_channels(np.concatenate([*edges, exact]))[None])
        reduced = blends.quantize(_COLORS - len(exact), Image.Quantize.MAXCOVERAGE).getpalette()
        rest = np.array(reduced, np.uint8).reshape(-1, 3)
        rest = rest[_apart(rest, exact, 2 * noise)]
        self._colors = np.concatenate([_channels(np.array(exact)), rest])[:_COLORS]
        self.argb = np.zeros((256, 4), np.uint8)
        self.argb[:_COLORS, 0], self.argb[: len(self._colors), 1:] = 255, self._colors
        # For each 24-bit colour, 1 + its index, found when it first appears.
        self._known = np.zeros(1 << 24, np.uint8)

    def indices(self, colors: NDArray[np.uint32]) -> NDArray[np.uint8]:
        """The nearest entry to each 0xRRGGBB, with no dithering."""
        known = self._known.take(colors)
        if not known.all():
            new = np.unique(colors[known == 0])
            entries = self._colors.astype(np.float32)
            for batch in np.array_split(new, 1 + len(new) // _BATCH):
                distances = (entries**2).sum(axis=1) - _channels(batch) @ (2 * entries.T)
                self._known[batch] = 1 + distances.argmin(axis=1)
            known = self._known.take(colors)
        return known - 1


def _apart(colors: NDArray[np.uint8], others: list[int], levels: int) -> NDArray[np.bool_]:
    gaps = np.abs(colors[:, None].astype(int) - _channels(np.array(others))).max(axis=2)
    return np.asarray(gaps.min(axis=1) > levels)


def _packed(image: Image.Image) -> NDArray[np.uint32]:
    """An RGB image's pixels as 0xRRGGBB."""
    data = np.frombuffer(image.tobytes("raw", "BGRX"), np.uint32)
    return data.reshape(image.height, image.width) & np.uint32(0xFFFFFF)


def _flats_and_edges(image: Image.Image) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """The pixels of flat areas other than the background, and each colour found elsewhere."""
    pixels = _packed(image)
    here = pixels[1:, 1:]
    flat = (here == pixels[:-1, 1:]) & (here == pixels[1:, :-1]) & (here == pixels[:-1, :-1])
    return here[flat & (here != pixels[0, 0])], np.unique(here[~flat])


def _channels(colors: NDArray[np.integer]) -> NDArray[np.uint8]:
    return np.stack([colors >> 16, colors >> 8, colors], axis=-1).astype(np.uint8)

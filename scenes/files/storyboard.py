"""One image with the key frame and caption of every beat."""

from typing import Any

from PIL import Image

from markovreel.scenes.frames.film import Film
from markovreel.scenes.frames.painter import Painter
from markovreel.scenes.layout.box import Box
from markovreel.scenes.mobjects.ink import Label, Part
from markovreel.scenes.views.view import View

_TILE_AREA = 960 * 540
_GAP = 12
_STRIP = 0.15


def storyboard(view: View[Any]) -> Image.Image:
    theme, timeline, frame = view.theme, view.story.timeline, view.frame
    scale = (_TILE_AREA / (frame.width * frame.height)) ** 0.5
    width, height = (2 * round(side * scale / 2) for side in (frame.width, frame.height))
    strip_size = width, 2 * round(_STRIP * _TILE_AREA / width / 2)
    strip = Box.frame(*strip_size)
    size = 18 * strip.width / width
    caption = Label(theme, size=size, width=0.96 * strip.width, max_lines=4, color=theme.muted)
    painter = Painter(Part(caption), strip_size, theme.surface)

    count, film = len(timeline.beats), Film(view, (width, height))
    columns = min(count, (2 if count <= 6 else 3) if view.wide else 4)
    across, down = width + _GAP, height + strip_size[1] + _GAP
    rows = -(-count // columns)
    sheet = Image.new("RGB", (columns * across + _GAP, rows * down + _GAP), theme.line)
    for index, beat in enumerate(timeline.beats):
        left, top = _GAP + index % columns * across, _GAP + index // columns * down
        sheet.paste(film.still(timeline.key_time(index)), (left, top))
        caption.write(f"{timeline.starts[index]:.1f} s · {beat.key} · {beat.caption}")
        painter.update()
        sheet.paste(painter.image(), (left, top + height))
    return sheet

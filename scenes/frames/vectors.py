"""A view as Cairo paths, for PDF and SVG."""

from typing import Any

import cairo

from markovreel.scenes.frames.paths import design_matrix, finish, trace
from markovreel.scenes.mobjects.ink import Dots
from markovreel.scenes.style.colors import rgb
from markovreel.scenes.views.view import View

_SPECK = 0.05


def draw_view(
    context: "cairo.Context[cairo.Surface]", view: View[Any], transparent: bool = False
) -> None:
    """Draw `view` as it stands, from (0, 0) to its size in pixels."""
    size = view.story.options.pixels
    matrix = design_matrix(*size)
    context.save()
    context.rectangle(0, 0, *size)
    context.clip()
    if not transparent:
        context.set_source_rgb(*rgb(view.theme.background))
        context.paint()
    if view.logo:
        context.set_source(view.logo.pattern(matrix))
        context.paint()
    context.transform(matrix)
    for ink in view.inks():
        if ink.visibility > 0:
            context.set_source_rgba(*rgb(ink.ink), ink.visibility)
            if isinstance(ink, Dots):
                _stroke_dots(context, ink)
            else:
                trace(context, ink.outline())
                finish(context, ink.line_width)
    context.restore()


def _stroke_dots(context: "cairo.Context[cairo.Surface]", dots: Dots) -> None:
    """A speck with round ends is far shorter to write than a circle's four curves."""
    for x, y in sorted(set(map(tuple, dots.centres.tolist()))):
        context.move_to(x, y)
        context.line_to(x + _SPECK, y)
    finish(context, 2 * dots.radius)

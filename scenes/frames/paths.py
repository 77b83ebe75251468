"""Curves to Cairo paths."""

import cairo

from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import Curves

_TOUCHING = 1e-4


def design_matrix(width: float, height: float) -> cairo.Matrix:
    """From design pixels to those of a picture of this size."""
    scale = width / Box.frame(width, height).width
    return cairo.Matrix(scale, 0, 0, -scale, width / 2, height / 2)


def trace(context: "cairo.Context[cairo.Surface]", curves: Curves) -> None:
    move, line, curve = context.move_to, context.line_to, context.curve_to
    x = y = float("inf")
    for x0, y0, x1, y1, x2, y2, x3, y3 in curves.reshape(-1, 8).tolist():
        if abs(x0 - x) + abs(y0 - y) > _TOUCHING:
            move(x0, y0)
        if x0 == x1 and y0 == y1 and x2 == x3 and y2 == y3:
            line(x3, y3)
        else:
            curve(x1, y1, x2, y2, x3, y3)
        x, y = x3, y3


def finish(context: "cairo.Context[cairo.Surface]", line_width: float) -> None:
    """Stroke the current path, or fill it if `line_width` is 0."""
    if line_width:
        context.set_line_width(line_width)
        context.set_line_cap(cairo.LINE_CAP_ROUND)
        context.set_line_join(cairo.LINE_JOIN_ROUND)
        context.stroke()
    else:
        context.fill()

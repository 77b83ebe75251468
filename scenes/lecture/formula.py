"""Typst mathematics as outlines. A formula is only mathematics: it cannot run Typst code."""

import re
from functools import cache
from io import BytesIO
from tempfile import TemporaryDirectory

import numpy as np
import svgelements as svg
import typst

from markovcore.errors import InputError
from markovreel.scenes.layout.curves import Curves, join, polygons, segments

_LONGEST = 2000
# The two ways from mathematics into code, where `read` and `import` are.
_CODE = re.compile(r'#|std(?![\w" ])')
_EM = 100
_PAGE = f"""
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(size: {_EM}pt)
#show math.equation: set text(weight: 450)
#math.equation(block: true, eval(sys.inputs.formula, mode: "math"))
"""
_IN_NO_FONT = '"\U0010fffd"'
_GLYPH = re.compile(rb'href="#(\w+)"')


@cache
def formula_outline(formula: str) -> Curves:
    """In ems, centred on 0."""
    if len(formula) > _LONGEST:
        raise InputError(f"formula: it is over {_LONGEST:,} characters. Split it between cards.")
    if code := _CODE.search(formula):
        raise InputError(f"formula: '{code[0]}' starts Typst code. Write mathematics only.")
    picture = _compiled(formula.strip().removeprefix("$").removesuffix("$"))
    if set(_GLYPH.findall(picture)) & set(_GLYPH.findall(_compiled(_IN_NO_FONT))):
        raise InputError("formula: its fonts lack one of these characters. Put words in `text`.")
    # Without its unit, the page's size does not rescale what is on it.
    shapes = svg.SVG.parse(BytesIO(picture.replace(b'pt"', b'"'))).elements(
        lambda e: isinstance(e, svg.Path)
    )
    curves = join(*(part for shape in shapes for part in _outline(shape))) * (1, -1) / _EM
    if not len(curves):
        raise InputError("formula: it is empty. Write mathematics such as 'pi = pi P'.")
    points = curves.reshape(-1, 2)
    return np.asarray(curves - (points.min(axis=0) + points.max(axis=0)) / 2)


def _compiled(formula: str) -> bytes:
    with TemporaryDirectory(prefix="markovreel-") as empty:
        try:
            compiler = typst.Compiler(_PAGE.encode(), empty, ignore_system_fonts=True)
            picture = compiler.compile(format="svg", sys_inputs={"formula": formula})
        except typst.TypstError as error:
            latex = re.search(r"\\[a-zA-Z]{2}", formula)
            hints = ["write Typst, not LaTeX: 'pi = 1/2 sum_i p_i'"] if latex else error.hints[:1]
            raise InputError(f"formula: {'; '.join([error.message, *hints])}.") from None
    assert isinstance(picture, bytes)
    return picture


def _outline(shape: svg.Path) -> list[Curves]:
    parts = []
    for piece in shape.segments():
        if isinstance(piece, svg.Move):
            continue
        start, end = np.array([tuple(piece.start), tuple(piece.end)])
        if shape.stroke.value is not None:
            # Typst strokes only straight rules, such as the bars of fractions and roots.
            if length := np.hypot(*(end - start)):
                side = (end - start)[::-1] * (1, -1) / length * shape.stroke_width / 2
                parts.append(polygons([start - side, end - side, end + side, start + side]))
        elif isinstance(piece, svg.CubicBezier):
            parts.append(np.array([[start, tuple(piece.control1), tuple(piece.control2), end]]))
        elif isinstance(piece, svg.QuadraticBezier):
            first, second = (np.array([start, end]) + 2 * np.array(tuple(piece.control))) / 3
            parts.append(np.array([[start, first, second, end]]))
        else:
            parts.append(segments(start, end))
    return parts

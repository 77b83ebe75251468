from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from audit import audit, view_of
from markovcore.errors import InputError
from markovreel.scenes.layout.curves import rectangles
from markovreel.scenes.mobjects.ink import Label, Shape
from markovreel.scenes.style.colors import contrast, rgb
from markovreel.scenes.style.numbers import decimal, percent, probability
from markovreel.scenes.style.theme import THEMES
from markovreel.scenes.style.theme_file import load_theme
from markovreel.scenes.style.typeset import typeset

# Machado, Oliveira and Fernandes (2009): full protanopia and deuteranopia, in linear RGB.
COLOUR_BLINDNESS = [
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
]


def lab(color, vision):
    channels = np.array(rgb(color))
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    to_xyz = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]]
    x, y, z = np.cbrt(to_xyz @ np.clip(vision @ linear, 0, 1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_themes_have_contrast_and_suit_colour_blind_viewers(theme):
    for color in (theme.text, theme.muted, theme.accent, theme.good, theme.bad, *theme.palette):
        assert contrast(color, theme.surface) >= 4.5
    assert contrast(theme.line, theme.background) >= 3
    for vision in map(np.array, COLOUR_BLINDNESS):
        for one, other in combinations(theme.palette[:7], 2):
            assert np.linalg.norm(lab(one, vision) - lab(other, vision)) > 12


def test_contrast_matches_the_published_extremes():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)


@pytest.mark.parametrize("name", ["$x_1$", "#1", "<b>", "a & b", "Zürich", "a->b", "\\n{}"])
def test_names_are_drawn_as_typed(name):
    glyphs = typeset(name, 30).glyphs
    drawn = [font.shaper.glyph_to_string(glyph).split(".")[0] for font, glyph, _, _ in glyphs]
    shaper = glyphs[0][0].shaper
    assert drawn == [shaper.glyph_to_string(shaper.get_nominal_glyph(ord(c))) for c in name]
    view = view_of("surfer", chain={name: {name: 0.5, "z": 0.5}, "z": {name: 1}})
    assert (name,) in [ink.block.lines for ink in view.diagram.inks() if isinstance(ink, Label)]


@pytest.mark.parametrize("seed", range(30))
def test_wrapped_text_fits_and_loses_nothing(seed):
    rng = np.random.default_rng(seed)
    words = ["".join(rng.choice(list("Wim.,l"), rng.integers(1, 12))) for _ in range(20)]
    block = typeset(" ".join(words), 30, width=(width := rng.uniform(90, 1500)), max_lines=200)
    assert block.width <= width + 1
    assert "".join(block.lines).replace(" ", "") == "".join(words)


def test_rounding_never_invents_a_zero_or_a_one():
    assert [decimal(p) for p in (0, 1e-13, 0.30769, 0.99996, 1)] == [
        *("0", "10⁻¹³", "0.308", ">0.999", "1")
    ]
    assert probability(3e-120) == "3×10⁻¹²⁰"
    assert probability(4 / 13, Fraction(4, 13)) == "4/13"
    assert probability(1.0, 1 - Fraction(1, 10**20)) == "1−10⁻²⁰"
    assert [percent(p) for p in (1e-9, 0.4384, 0.99999)] == ["<0.1%", "43.8%", ">99.9%"]


def test_a_theme_file_is_kept_legible_and_says_so(tmp_path):
    path = tmp_path / "theme.toml"
    path.write_text('background = "#002147"\naccent = "#003366"\npalette = ["gold"]')
    theme, notes = load_theme(str(path))
    assert (theme.background, theme.palette[0]) == ("#002147", "#ffd700")
    assert contrast(theme.accent, theme.background) >= 4.5
    assert len(notes) == 1 and "accent" in notes[0]
    assert audit(view_of("surfer", theme=path)) == []


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        ('acent = "red"', "accent"),
        ("palette = 3", "list"),
        ('logo = "x.png"', "x.png"),
        ("=", "TOML"),
    ],
)
def test_a_bad_theme_file_names_the_cause(tmp_path, text, mentions):
    (tmp_path / "theme.toml").write_text(text)
    with pytest.raises(InputError, match=mentions):
        load_theme(str(tmp_path / "theme.toml"))


def test_pins_and_colours_overrule():
    view = view_of("surfer", chain="swap", positions="1=0,5; 2=0,0", colors="2=#ffd700")
    (x1, y1), (x2, y2) = view.diagram.centres
    assert x1 == pytest.approx(x2) and y1 > y2
    assert view.bars.bars[1].ink == "#ffd700"


@pytest.mark.parametrize(
    ("plant", "fault"),
    [
        (lambda theme: Label(theme, "planted", (-800, 464)), "overlaps"),
        (lambda theme: Label(theme, "planted", (400, 464), size=20), "only 20 px"),
        (lambda theme: Label(theme, "planted", (400, 520)), "outside the margins"),
        (lambda theme: Label(theme, "planted", (400, 464), color=theme.grid), "contrast"),
        (lambda theme: Shape(theme.line, rectangles(-900, 460, -500, 464)), "drawn across"),
    ],
)
def test_the_audit_finds_a_planted_fault(plant, fault):
    view = view_of("board")
    view.add(plant(view.theme))
    assert any(fault in found for found in audit(view))


def test_the_audit_finds_a_hurried_caption():
    assert any("too short to read" in found for found in audit(view_of("board", duration=8)))

"""Walkers' tracks, and the setters that scenes call for each frame."""

import numpy as np
import pytest
from manim import RIGHT

from markovcore.errors import InputError
from markovcore.presets import preset
from markovreel.scenes.frames.painter import Painter
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import along, sample
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.ink import UNIT
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.colors import contrast, rgb
from markovreel.scenes.style.theme import DARK, LIGHT

BOX = Box.around((0, 0), 860, 760)
FRACTIONS = np.linspace(0, 1, 101)


def painter_of(diagram):
    painter = Painter(diagram, (960, 540), DARK.background)
    painter.update()
    return painter


def area(curves):
    x, y = sample(curves).T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


@pytest.mark.parametrize("name", ["weather", "tree:2", "board:1,2"])
def test_walkers_follow_the_drawn_arrow_from_centre_to_centre(name):
    chain = preset(name)
    diagram = Diagram(chain, BOX)
    for link, ends in enumerate(zip(chain.sources, chain.targets, strict=True)):
        points = diagram.along(*ends, FRACTIONS)
        assert points[[0, -1]] == pytest.approx(diagram.centres[list(ends)], abs=1e-6)
        arrow = along(diagram.route(link), np.linspace(0, 1, 1000))
        off_arrow = np.linalg.norm(points[:, None] - arrow, axis=-1).min(axis=1)
        from_centres = np.linalg.norm(points[:, None] - diagram.centres[list(ends)], axis=-1)
        in_node = (from_centres < diagram.half_sizes[list(ends), 0] + 1).any(axis=1)
        assert off_arrow[~in_node].max() < 1
        strides = np.linalg.norm(np.diff(points, axis=0), axis=1)
        assert strides.max() < 1.02 * np.median(strides)


def test_teleports_and_missing_links_take_the_jump_path_inside_the_box():
    diagram = Diagram(preset("web5"), BOX)
    for source in range(5):
        for target in range(5):
            path = diagram.jump_path(source, target)
            assert path[[0, -1]] == pytest.approx(diagram.centres[[source, target]], abs=1e-6)
            assert (np.abs(path) < (430, 380)).all() and np.ptp(path, axis=0).max() > 30
    linked, jumped, unlinked = diagram.along([0, 0, 0], [1, 1, 4], 0.5, [False, True, False])
    assert jumped == pytest.approx(diagram.jump_path(0, 1)[24])
    assert unlinked == pytest.approx(diagram.jump_path(0, 4)[24])
    assert np.linalg.norm(linked - jumped) > 30


def test_a_link_left_out_of_a_very_dense_drawing_still_has_a_route():
    chain = preset("complete:100")
    diagram = Diagram(chain, BOX)
    link = np.setdiff1d(np.arange(9900), diagram.drawing.links)[50]
    ends = [chain.sources[link], chain.targets[link]]
    reach = np.linalg.norm(diagram.route(link)[[0, -1]] - diagram.centres[ends], axis=1)
    assert reach == pytest.approx(diagram.half_sizes[ends, 1], abs=0.5)


@pytest.mark.parametrize("name", ["weather", "complete:6", "tree:7"])
@pytest.mark.parametrize("setter", ["reveal", "highlight", "fill", "resize", "recolor"])
def test_setters_forget_the_past_and_repeat_for_free(name, setter):
    chain = preset(name)
    ramp = np.linspace(0, 1, len(chain))
    first, second, rest = {
        "reveal": (0.2, 0.6, 1),
        "highlight": ({0: 1, 2: 0.5}, {1: 0.7}, {}),
        "fill": (ramp, 1 - ramp, None),
        "resize": (ramp, 1 - ramp, None),
        "recolor": (["#ff0000"] * len(chain), [f"#00{k:02x}ff" for k in range(len(chain))], None),
    }[setter]
    travelled, direct = Diagram(chain, BOX), Diagram(chain, BOX)
    painter = painter_of(travelled)
    original = painter.pixels.astype(int)
    for value in (first, second):
        getattr(travelled, setter)(value)
        painter.update()
    getattr(direct, setter)(second)
    for mine, theirs in zip(travelled.inks(), direct.inks(), strict=True):
        assert np.array_equal(mine.outline(), theirs.outline())
        assert mine.visibility == theirs.visibility
        assert mine.ink == theirs.ink or not len(mine.outline())
    assert np.abs(painter.pixels - original).max() > 40
    getattr(travelled, setter)(second)
    assert painter.update() == []
    getattr(travelled, setter)(rest)
    painter.update()
    assert np.abs(painter.pixels - original).max() < 30


def test_reveal_shows_nodes_then_arrows_then_probabilities():
    diagram = Diagram(preset("web5"), BOX)
    node, arrow = diagram["E"], diagram["E", "C"]

    def seen(progress):
        diagram.reveal(progress)
        return node.visibility > 0, len(arrow.line.outline()) > 0, arrow.label.visibility > 0

    assert [sum(seen(progress)) for progress in (0, 0.3, 0.7, 1)] == [0, 1, 2, 3]
    assert seen(0.7) == (True, True, False)


def test_highlight_colours_only_the_links_given():
    diagram = Diagram(preset("web5"), BOX)
    diagram.highlight({0: 1})
    assert diagram["A", "B"].line.ink == diagram["A", "B"].label.ink == DARK.accent
    assert diagram["A", "D"].line.ink == DARK.line


@pytest.mark.parametrize("theme", [DARK, LIGHT])
@pytest.mark.parametrize("setter", ["fill", "resize"])
def test_areas_are_proportional_and_names_stay_legible(theme, setter):
    diagram = Diagram(Cast(preset("web5"), theme), BOX)
    values = [1, 0.5, 0.25, 0.1, 0.8]
    getattr(diagram, setter)(values)
    for name, value in zip("ABCDE", values, strict=True):
        node = diagram[name]
        assert area(node.gauge.outline()) / area(node.body.outline()) == pytest.approx(value, 0.02)
        assert contrast(node.label.ink, node.gauge.ink) >= 4.5


def test_a_large_graph_is_a_few_shapes_that_take_any_colour():
    diagram = Diagram(preset("tree:9"), BOX)
    assert len(list(diagram.inks())) < 250
    diagram.recolor(["#00ff00" if state == 100 else "#ff0000" for state in range(1023)])
    painter = Painter(diagram, (1920, 1080), DARK.background)
    painter.update()
    for state, color in ((100, "#00ff00"), (101, "#ff0000")):
        x, y = diagram.centres[state]
        assert painter.pixels[int(540 - y), int(960 + x), 2::-1] / 255 == pytest.approx(rgb(color))


@pytest.mark.parametrize(("name", "state"), [("web5", "C"), ("tree:7", "200")])
def test_members_follow_when_manim_moves_the_diagram(name, state):
    chain = preset(name)
    diagram = Diagram(chain, BOX).shift(RIGHT)
    expected = diagram.centres[chain.index(state)] * UNIT + (1, 0)
    assert diagram[state].get_center()[:2] == pytest.approx(expected, abs=1e-3)


def test_unknown_members_are_refused():
    diagram = Diagram(preset("web5"), BOX)
    with pytest.raises(InputError, match="no link from 'A' to 'C'"):
        diagram["A", "C"]
    with pytest.raises(InputError, match="no state 'Z'"):
        diagram["Z"]

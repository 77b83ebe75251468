from fractions import Fraction

import numpy as np
import pytest
from manim import RIGHT, Camera

from markovcore import preset
from markovreel.scenes.layout.box import Box
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.flow import Moves, Parcels
from markovreel.scenes.mobjects.matrix import Matrix
from markovreel.scenes.style.colors import luminance
from markovreel.scenes.style.entries import clipped, over_one_denominator, spelled


def test_a_matrix_can_be_moved_updated_and_drawn_by_manim():
    chain = preset("weather")
    matrix = Matrix.of(chain).scale(0.5).shift(3 * RIGHT)
    assert matrix.numbers[0, 1].text == "0.2"
    matrix.set_values(chain.dense() @ chain.dense())
    assert matrix.numbers[0, 0].text == "0.570"
    for number, tile in zip(matrix.numbers.values(), matrix.tiles, strict=True):
        assert number.get_center() == pytest.approx(tile.get_center(), abs=0.03)
    camera = Camera(pixel_width=320, pixel_height=180)
    camera.capture_mobjects([matrix])
    assert camera.pixel_array[:, 160:, :3].any()
    assert not camera.pixel_array[:, :160, :3].any()


def test_larger_entries_are_brighter_and_only_zero_is_blank():
    matrix = Matrix(Box(0, 0, 800, 100), (1, 4)).set_values([0, 1e-120, 0.5, 1])
    assert (np.diff([luminance(tile.ink) for tile in matrix.tiles]) > 0).all()
    assert [label.text for label in matrix.numbers.values()] == ["0", "<0.001", "0.500", "1"]


def test_a_large_matrix_shades_every_cell_once_and_in_its_place():
    matrix = Matrix.of(preset("board:1"))
    assert not matrix.numbers
    assert sum(len(tile.curves) for tile in matrix.tiles) == 4 * 36 * 36
    centres = matrix.tiles[-1].curves.reshape(36, -1, 2).mean(axis=1)
    assert centres == pytest.approx(
        np.array([matrix.cells(i, (i + 1) % 36).centre for i in range(36)])
    )


def test_rounding_never_makes_zero_or_one():
    assert [clipped(x) for x in (0, 1e-9, 0.25, 0.9999, 1)] == ["0", "<.01", ".25", ">.99", "1"]
    thirds = np.array([Fraction(1, 3), Fraction(1, 2), Fraction(0)])
    assert over_one_denominator(thirds).tolist() == ["2/6", "3/6", "0"]
    assert spelled(thirds, fractions=False).tolist() == ["0.333", "0.500", "0"]


def test_parcels_travel_on_their_arrows_and_vanish_in_the_nodes():
    chain = preset("web5")
    diagram, moves = Diagram(chain), Moves.along_links(chain, [1, 0, 0, 0, 0])
    parcels = Parcels(diagram).carry(moves, 0.5)
    assert moves.targets.tolist() == [1, 3]
    for link, centre in zip(chain.links_from(0), parcels.centres, strict=True):
        assert np.linalg.norm(diagram.route(link) - centre, axis=1).min() < 12
    assert not any(len(shape.curves) for shape in parcels.carry(moves, 1).shapes)

"""Measures what is really inked, with none of the layout's own geometry or scores."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from corpus import PHRASES, complete, corpus, generate, sparse
from markovcore.chain import Chain
from markovcore.errors import InputError
from markovcore.presets import preset
from markovcore.structure import structure
from markovcore.walk import Walk
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.curves import along, sample
from markovreel.scenes.layout.placement import MAX_DRAWN_STATES, Placement
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.ink import Label
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.numbers import link_label

USUAL = Box.around((-400, 30), 860, 760)
SHAPES = [(560, 280), (310, 260), (960, 700), (1750, 720), (600, 760)]
SMALL_PRESETS = ["web5", "weather", "absorbing3", "class-network", "running-max", "ruin:10"]
SMALL_PRESETS += ["complete:6", "wins", "tree:2", "tree-tail:2", "tree-trap:2"]
CHAINS = {chain.name: chain for chain in [*corpus(), *map(preset, SMALL_PRESETS)]}


@cache
def usual(name):
    return Diagram(CHAINS.get(name) or preset(name), USUAL)


def labels_of(diagram):
    return [ink for ink in diagram.inks() if isinstance(ink, Label)]


def from_rims(diagram, points):
    """By point and node: the distance from the rim, negative inside."""
    offsets = np.abs(np.asarray(points)[:, None] - diagram.centres)
    wide, radii = diagram.half_sizes.T
    return np.hypot(np.maximum(offsets[..., 0] - (wide - radii), 0), offsets[..., 1]) - radii


def covers(box, points):
    x, y = points.T
    return bool(((box.left < x) & (x < box.right) & (box.bottom < y) & (y < box.top)).any())


def area_of(box):
    across, up = np.meshgrid(np.linspace(0, 1, 25), np.linspace(0, 1, 7))
    return np.column_stack(box.point(across.ravel(), up.ravel()))


def dense_route(diagram, link):
    return along(diagram.route(link), np.linspace(0, 1, 300))


def overlaps(diagram):
    """What must never happen at any size."""
    found, box, labels = [], diagram.box, labels_of(diagram)
    for ink in diagram.inks():
        points = np.concatenate([ink.outline()[:, 0], ink.outline()[:, 3]])
        if (np.abs(points - box.centre) > (box.width / 2, box.height / 2)).any():
            found.append("ink outside the box")
    found += [f"{label.text} is too small" for label in labels if label.block.size < 24]
    found += [f"{a.text} on {b.text}" for a, b in combinations(labels, 2) if a.box.overlaps(b.box)]
    # In a dense cloud, a leader's name may cover grey specks, but nothing else.
    grey = [diagram.cast.color(s) == diagram.cast.theme.muted for s in range(len(diagram.cast))]
    specks = np.array(grey) & (diagram.half_sizes[:, 1] <= 11)
    for label in labels:
        home = np.abs(diagram.centres - label.at).max(axis=1) <= 0.5
        if (from_rims(diagram, area_of(label.box))[:, ~home & ~specks] < 0).any():
            found.append(f"{label.text} on a node")
        if (from_rims(diagram, label.outline()[:, 0])[:, home] > 0).any():
            found.append(f"{label.text} spills out of its node")
    wide, radii = diagram.half_sizes.T
    x, y = (np.abs(axis[:, None] - axis) for axis in diagram.centres.T)
    flats = wide - radii
    apart = np.hypot(np.maximum(x - flats - flats[:, None], 0), y) - radii - radii[:, None]
    if np.triu(apart < 0, 1).any():
        found.append("nodes overlap")
    return found


def flaws(diagram):
    """What keeps a diagram from being a complete and clean figure."""
    chain, found, labels = diagram.cast.chain, overlaps(diagram), labels_of(diagram)
    for name in chain.states:
        label = diagram[name].label
        if label is None or label.text.split() != name.split():
            found.append(f"{name} is not named in full")
    for link, (source, target) in enumerate(zip(chain.sources, chain.targets, strict=True)):
        own = diagram[chain.states[source], chain.states[target]].label
        if own is None or own.text != link_label(chain, link):
            return [*found, f"link {link} has no probability"]
        route = dense_route(diagram, link)
        gaps = from_rims(diagram, route)
        if max(abs(gaps[0, source]), abs(gaps[-1, target])) > 1:
            found.append(f"link {link} misses a rim")
        if gaps.min() < -1 or np.delete(gaps, [source, target], axis=1).min(initial=9) < 3:
            found.append(f"link {link} runs through a node")
        if np.linalg.norm(area_of(own.box)[:, None] - route[::4], axis=-1).min() > 18:
            found.append(f"link {link} is far from its probability")
        foreign = (label for label in labels if label is not own)
        found += [f"{label.text} on link {link}" for label in foreign if covers(label.box, route)]
    return found


def crossings(diagram):
    chain = diagram.cast.chain
    pairs = {tuple(sorted(pair)) for pair in zip(chain.sources, chain.targets, strict=True)}

    def turn(a, b, c):
        (x, y), (u, v) = diagram.centres[[b, c]] - diagram.centres[a]
        return round(x * v - y * u)

    return sum(
        turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0
        for (a, b), (c, d) in combinations(pairs, 2)
    )


@pytest.mark.parametrize("name", CHAINS)
def test_small_chains_are_complete_figures_and_large_ones_never_overlap(name):
    chain, diagram = CHAINS[name], usual(name)
    small = len(chain) <= 6 or (len(chain) <= 12 and len(chain.targets) <= 30)
    assert (flaws if small or name in SMALL_PRESETS else overlaps)(diagram) == []
    if len(chain) > 2:
        points = np.concatenate([ink.outline()[:, 0] for ink in diagram.inks()])
        assert (np.ptp(points, axis=0) / (USUAL.width, USUAL.height)).max() > 0.85


def test_the_audit_finds_planted_faults():
    diagram = Diagram(preset("web5"), USUAL)
    label = diagram["A", "B"].label
    assert "1/2 on a node" in (label.place(diagram.centres[2] + 30) and flaws(diagram))
    assert "1/2 on link 2" in (label.place(diagram.route(2)[24]) and flaws(diagram))
    assert "1/2 on 1" in (label.place(diagram["B", "C"].label.at) and flaws(diagram))
    assert "ink outside the box" in (label.place((USUAL.right, 0)) and flaws(diagram))


@pytest.mark.parametrize("shape", SHAPES)
def test_other_boxes_drop_detail_rather_than_overlap(shape):
    for chain in corpus()[SHAPES.index(shape) :: 18]:
        assert overlaps(Diagram(chain, Box.around((100, 50), *shape))) == [], chain.name


@pytest.mark.parametrize("name", ["periodic3", "aperiodic3", "absorbing3", "weather", "web5"])
@pytest.mark.parametrize("shape", SHAPES[:1] + SHAPES[2:])
def test_the_usual_chains_keep_every_detail_in_other_boxes(name, shape):
    assert flaws(Diagram(preset(name), Box.around((0, 0), *shape))) == []


def test_chains_side_by_side_line_up():
    box = Box.around((0, 0), 560, 280)
    diagrams = [Diagram(preset(name), box) for name in ("periodic3", "aperiodic3", "absorbing3")]
    for diagram in diagrams:
        assert diagram.centres[:, 1] == pytest.approx(0, abs=1)
        assert np.array_equal(diagram.half_sizes, diagrams[0].half_sizes)


def test_without_probabilities_likelier_links_are_thicker():
    diagram = Diagram(preset("weather"), USUAL, probabilities=False)
    assert {label.text for label in labels_of(diagram)} == {"sunny", "cloudy", "rainy"}

    def width(*pair):
        shaft = diagram[pair].line.outline()
        return np.linalg.norm(shaft[4, 0] - shaft[4, 3])

    assert width("sunny", "rainy") < width("sunny", "cloudy") < width("rainy", "cloudy")


def test_two_way_links_are_separate():
    diagram = usual("complete-6")
    for a, b in combinations(range(6), 2):
        there, back = dense_route(diagram, 6 * a + b), dense_route(diagram, 6 * b + a)
        assert np.linalg.norm(there[:, None] - back, axis=-1).min() > 8


def test_a_birth_death_chain_is_a_line_where_it_fits():
    x, y = Diagram(preset("ruin:10"), Box.around((0, 0), 1750, 720)).centres.T
    assert np.ptp(y) < 1
    assert np.diff(x) == pytest.approx(x[1] - x[0]) and x[1] > x[0]


def test_a_cycle_is_a_ring_in_order():
    x, y = (usual("cycle-8").centres - USUAL.centre).T
    assert np.diff(np.unwrap(np.arctan2(y, x))) == pytest.approx(-np.pi / 4, abs=0.2)


@pytest.mark.parametrize("name", ["web5", "lattice-9", "lattice-64", "wins", "tree-12"])
def test_planar_chains_have_no_crossings(name):
    assert crossings(usual(name)) == 0


def test_web5_is_symmetric():
    centres = usual("web5").centres - usual("web5").centres.mean(axis=0)
    assert np.linalg.norm(centres[:, None] - centres * (-1, 1), axis=-1).min(axis=1).max() < 1


def test_the_full_tree_is_drawn_whole_with_children_below_their_parent():
    diagram = usual("tree-trap:9")
    x, y = diagram.centres.T
    parents = np.arange(511)
    left, right = 2 * parents + 1, 2 * parents + 2
    assert (y[left] < y[parents]).all() and (y[right] < y[parents]).all()
    assert (x[left] < x[parents]).all() and (x[parents] < x[right]).all()
    assert overlaps(diagram) == []


@pytest.mark.parametrize(
    "name", ["two-islands", "class-network", *(n for n in CHAINS if n.startswith(("isl", "red")))]
)
def test_regions_hold_their_own_class_and_do_not_meet(name):
    diagram = usual(name)
    groups = [group.states for group in structure(Walk(diagram.cast.chain)).classes]
    regions = [diagram.region(states, 14) for states in groups]

    def inside(region, points):
        edge = sample(region, 2) @ (1, 1j)
        rays = edge - (points @ (1, 1j))[:, None]
        return np.abs(np.angle(rays[:, 1:] / rays[:, :-1]).sum(axis=1)) > np.pi

    for states, region in zip(groups, regions, strict=True):
        assert np.flatnonzero(inside(region, diagram.centres)).tolist() == states.tolist()
    for one, other in combinations(regions, 2):
        assert not inside(one, sample(other, 4)).any()


def test_a_large_graph_names_its_leaders():
    chain = CHAINS["web-200"]
    cast = Cast(chain, importance=np.arange(200.0))
    named = {label.text for label in labels_of(Diagram(cast, USUAL))}
    assert named == {str(state) for state in range(190, 200)}


@pytest.mark.parametrize("layout", ["line", "ring", "layers", "spring", "grid"])
def test_every_layout_can_be_asked_of_any_chain(layout):
    for name in ("complete-1", "islands-2", "web5", "islands-9", "birth-death-100"):
        diagram = Diagram(CHAINS[name], USUAL, placement=Placement(layout))
        assert overlaps(diagram) == [], name


def test_an_asked_layout_is_obeyed():
    line = Diagram(preset("web5"), USUAL, placement=Placement("line")).centres
    assert np.ptp(line, axis=0).min() < 1
    ring = Diagram(preset("ruin:4"), Box.around((0, 0), 700, 700), placement=Placement("ring"))
    radii = np.linalg.norm(ring.centres - ring.centres.mean(axis=0), axis=1)
    assert radii.min() > 0.85 * radii.max()


@pytest.mark.parametrize("count", [3, 5])
def test_pins_keep_their_shape(count):
    pins = dict(enumerate([(0, 0), (4, 0), (4, 3), (0, 3), (2, 5)][:count]))
    chain = preset("web5")
    in_file = replace(chain, positions={chain.states[k]: point for k, point in pins.items()})
    for diagram in Diagram(chain, USUAL, placement=Placement(positions=pins)), Diagram(in_file):
        offsets = diagram.centres[:count] - diagram.centres[0]
        assert offsets / offsets[1, 0] * 4 == pytest.approx(np.array([*pins.values()]), abs=1e-3)
        assert overlaps(diagram) == []


def test_states_pinned_to_one_spot_are_parted():
    pins = Placement(positions=dict.fromkeys(range(3), (1, 1)))
    assert overlaps(Diagram(preset("weather"), USUAL, placement=pins)) == []


def test_clearance_is_kept_free():
    diagram = Diagram(preset("web5"), USUAL, clearance=20)
    assert flaws(diagram) == []
    assert (np.abs(diagram.centres - USUAL.centre) + diagram.half_sizes + 20 <= (430, 380)).all()
    for label in labels_of(diagram):
        assert label.text.isalpha() or from_rims(diagram, area_of(label.box)).min() >= 20


@pytest.mark.parametrize("chain", [preset("web5"), preset("weather"), generate(sparse, 5, PHRASES)])
def test_large_empty_nodes_have_their_names_beside_them(chain):
    diagram = Diagram(chain, USUAL, node_scale=1.5, names_outside=True)
    assert flaws(diagram) == []
    assert diagram.half_sizes.min() > Diagram(chain, USUAL, names_outside=True).half_sizes.min()
    for state, name in enumerate(chain.states):
        gaps = from_rims(diagram, area_of(diagram[name].label.box)).min(axis=0)
        assert gaps.argmin() == state and gaps.min() > 0


def test_a_chain_with_no_links_or_with_very_many():
    for chain in Chain.from_rows("ab", [{}, {}]), generate(complete, 100):
        assert overlaps(Diagram(chain, USUAL)) == []


@pytest.mark.parametrize("name", ["sparse-10", "sparse-200"])
def test_layout_is_repeatable(name):
    assert np.array_equal(Diagram(CHAINS[name], USUAL).centres, usual(name).centres)


def test_too_many_states_are_refused():
    with pytest.raises(InputError, match="at most 3,000"):
        Diagram(preset(f"cycle:{MAX_DRAWN_STATES + 1}"))

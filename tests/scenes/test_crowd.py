import numpy as np
import pytest

from audit import view_of


@pytest.mark.parametrize("steps", [3, 400])
def test_the_dots_in_each_node_are_what_the_bars_count(steps):
    view = view_of("crowd", walkers=500, steps=steps, damping=0.9)
    view.seek(view.story.timeline.closing_time)
    offsets = view.swarm.centres[:, None] - view.diagram.centres
    inside = (np.hypot(*offsets.T) <= view.diagram.half_sizes.min(axis=1)[:, None]).sum(axis=1)
    assert inside.sum() == 500
    assert [float(cell.text) for cell in view.bars.cells[0]] == pytest.approx(inside / 500)
    gap = np.abs(inside / 500 - view.story.final).max()
    assert f"{gap:.3f}" in view.story.timeline.beats[-1].caption


def test_the_marks_are_the_exact_distribution_and_a_large_crowd_is_near_it():
    view = view_of("crowd", walkers=100_000, steps=3)
    view.seek(end := view.story.timeline.closing_time)
    bars, exact = view.bars, [1 / 2, 1 / 6, 1 / 4, 1 / 12, 0]
    marks = (bars.mark_lines.curves[:, 0, 0] - bars.plot.left) / bars.plot.width
    assert marks * view.zoom.at(end) == pytest.approx(exact)
    assert view.story.shares[-1] == pytest.approx(exact, abs=0.006)


def test_travelling_dots_keep_to_the_arrows():
    view = view_of("crowd")
    timeline = view.story.timeline
    view.seek((timeline.tick_starts[0] + timeline.tick_ends[0]) / 2)
    dots, diagram = view.swarm.centres, view.diagram
    clear = (
        np.hypot(*(dots[:, None] - diagram.centres).T).min(axis=0) > 1.3 * diagram.half_sizes.max()
    )
    routes = [diagram.route(link) for link in view.story.chain.links_from(0)]
    points = np.vstack([np.linspace(r[:-1], r[1:], 20).reshape(-1, 2) for r in routes])
    assert clear.sum() > 200
    assert np.hypot(*(dots[clear, None] - points).T).min(axis=0).max() < 25


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ({"chain": "swap"}, "repeats every 2 steps"),
        ({"chain": "swap", "start": "uniform"}, "already stationary"),
        ({"steps": 2}, "has a limit, but is still"),
    ],
)
def test_the_outcome_is_true(options, phrase):
    assert phrase in view_of("crowd", **options).story.timeline.beats[-2].caption

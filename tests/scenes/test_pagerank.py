"""The PageRank clip: the syllabus' values as it states them, and what it draws."""

import tracemalloc
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from audit import audit, view_of
from corpus import absorbing, dead_ends, generate, periodic, reducible, web
from markovcore.chain import Chain
from markovcore.errors import InputError
from markovcore.presets import preset
from markovcore.rank_runs import Recipe
from markovreel.scenes.frames.film import Film
from markovreel.scenes.mobjects.ink import Label
from markovreel.scenes.stories.pagerank import PagerankOptions, PagerankStory


def story_of(chain="web5", **options):
    return PagerankStory(PagerankOptions.parse({"chain": chain, **options}))


def beats(story):
    return {beat.key: beat for beat in story.timeline.beats}


def said(story, key):
    return beats(story)[key].caption


def table(story, name):
    return next(list(found.rows) for found in story.tables() if found.name == name)


def seek(view, key):
    timeline = view.story.timeline
    view.seek(timeline.key_time(timeline.indices[key]))


def tree_links(height, tail=False, trap=False):
    """The syllabus' definition, word for word."""
    n = 2 ** (height + 1) - 1
    links = {i: {i - 1, (i - 1) // 2} for i in range(1, n)}
    links[0] = set(range(2**height - 1, n))
    for i in range(n, n + 10 * tail):
        links[i - 1].add(i)
        links[i] = set()
    if trap:
        links[n + 9].add(n + 8)
    return links


def graph_of(chain):
    return nx.from_numpy_array(chain.dense(), create_using=nx.DiGraph)


def test_web5_has_the_syllabus_ranks():
    story = story_of()
    assert "A: 0.290206; C: 0.255013; B: 0.227998; D: 0.153338; E: 0.073446" in (
        beats(story)["verdict"].shows
    )
    assert "A leads with 0.290206" in said(story, "ranking")
    assert beats(story_of(teleport=0.15)) == beats(story)


@pytest.mark.parametrize(
    ("chain", "options", "verdict", "leader"),
    [
        ("tree:9", {"damping": 1}, "Converged after 352 iterations", "0.057727"),
        (
            "tree-tail:9",
            {"damping": 1, "dead_ends": "renormalize"},
            "Converged after 352 iterations",
            "0.057721",
        ),
        ("tree-trap:9", {}, "Converged after 83 iterations", "0.019630"),
    ],
)
def test_the_trees_that_converge(chain, options, verdict, leader):
    story = story_of(chain, **options)
    assert said(story, "verdict").startswith(verdict)
    assert f"page 0 leads with {leader}" in said(story, "ranking")
    assert [row[2] for row in table(story, "top-ten")[-10:]] == list("0123456789")


def test_a_leak_drains_and_damping_does_not_cure_it():
    story = story_of("tree-tail:9", damping=1, dead_ends="leak")
    assert said(story, "verdict").startswith("Not converged after 2,000 iterations")
    assert "draining at the dead end 1032: 0.918869 is left" in said(story, "leak")
    assert "keeps the mass and converges in 352 iterations" in said(story, "remedy-renormalize")
    assert "does not cure a leak: the total mass ends at 0.995528" in said(story, "remedy-damping")
    assert "0.995528" in said(story_of("tree-tail:9", dead_ends="leak"), "leak")


def test_a_trap_pools_and_only_damping_cures_it():
    story = story_of("tree-trap:9", damping=1, dead_ends="renormalize")
    assert said(story, "verdict").startswith("Not converged after 2,000 iterations")
    assert [row[2] for row in table(story, "top-ten")[-10:-7]] == ["0", "1032", "1031"]
    assert said(story, "trap").startswith("1031 and 1032 form a trap")
    assert "opens the trap and converges in 83 iterations" in said(story, "remedy-damping")
    assert "0.019630" in said(story, "cure")
    assert "changes nothing" in said(story_of("tree-trap:2", damping=1), "remedy-renormalize")


def test_meeting_the_tolerance_with_no_mass_left_is_not_convergence():
    story = story_of("tree-tail:2", damping=1, dead_ends="leak")
    assert story.run.residuals[-1] < 1e-8
    assert said(story, "verdict").startswith("Drained, not converged")
    assert "ranking" not in beats(story)


def test_a_leak_and_a_trap_together_need_both_remedies():
    story = story_of(
        Chain.from_rows("ABCD", [{1: 1, 2: 1, 3: 1}, {0: 1}, {2: 1}, {}]),
        damping=1,
        dead_ends="leak",
    )
    rows = {name: rest for name, *rest in table(story, "remedies")}
    assert rows["Teleporting from dead ends"][:2] == ["1", "1 trap"]
    assert rows["Damping at 0.85"][0] != "1"
    assert rows["Damping with teleporting"][:2] == ["1", "none"]
    assert story.diagnosis.cure == "both"


@pytest.mark.parametrize(
    ("chain", "damping", "rule"),
    [
        ("tree:9", "1", "teleport"),
        ("tree-tail:9", "1", "leak"),
        ("tree-tail:9", "1", "renormalize"),
        ("tree-trap:9", "1", "renormalize"),
        ("tree-trap:9", "0.85", "teleport"),
        ("tree-tail:2", "1", "leak"),
    ],
)
def test_the_top_ten_after_each_of_the_first_ten_iterations(chain, damping, rule):
    story = story_of(chain, damping=float(damping), dead_ends=rule, max_iterations=10)
    links = tree_links(int(chain[-1]), "-" in chain, "trap" in chain)
    d, n = Fraction(damping), len(links)
    p, rows = [Fraction(1, n)] * n, table(story, "top-ten")
    transcript = " ".join(beat.shows for beat in story.timeline.beats)
    orders = []
    for k in range(1, 11):
        before, p = p, [(1 - d) / n] * n
        for source, targets in links.items():
            share = d * before[source] / max(len(targets), 1)
            for target in targets:
                p[target] += share
        if rule == "renormalize":
            total = sum(p)
            p = [rank / total for rank in p]
        orders.append(top := sorted(range(n), key=lambda i: (-p[i], i))[:10])
        stated = rows[10 * k : 10 * k + 10]
        assert [row[2] for row in stated] == list(map(str, top))
        assert [row[3] for row in stated] == pytest.approx([float(p[i]) for i in top])
        assert f"After iteration {k}: {top[0]}: {float(p[top[0]]):.6f}; {top[1]}: " in transcript
        assert story.shots[k].leaders.states.tolist() == top
    assert ("keep their order" in said(story, "early")) == (orders[1:] == orders[-1:] * 9)


@pytest.mark.parametrize("shape", [dead_ends, reducible, periodic, absorbing, web])
def test_any_chain_ends_on_the_ranks_of_networkx(shape):
    chain = generate(shape, 12, seed=5)
    story = story_of(chain, damping=0.7, personalize=f"{chain.states[1]}:1/4,{chain.states[5]}:3/4")
    ranks = nx.pagerank(graph_of(chain), 0.7, {1: 0.25, 5: 0.75}, max_iter=500, tol=1e-13)
    assert story.run.last.ranks == pytest.approx(list(ranks.values()), abs=1e-7)
    assert f"leads with {max(ranks.values()):.6f}" in said(story, "ranking")


@pytest.mark.parametrize("rule", ["teleport", "leak"])
@pytest.mark.parametrize("unnormalized", [False, True])
def test_the_parts_of_an_iteration_add_up(rule, unnormalized):
    recipe = Recipe(generate(dead_ends, 9), 0.6, rule, unnormalized=unnormalized)
    before, after = recipe.ranks_at([1, 2])
    parts = recipe.transfer(before)
    assert parts.sent + parts.pooled + parts.lost == pytest.approx(before)
    assert parts.received + parts.handed == pytest.approx(after)
    assert parts.sent.sum() == pytest.approx(parts.received.sum())


def test_unnormalized_ranks_are_pagerank_times_n_over_one_minus_d():
    story = story_of(unnormalized=True)
    expected = np.array([0.290206, 0.227998, 0.255013, 0.153338, 0.073446]) * 5 / 0.15
    assert story.run.last.ranks == pytest.approx(expected, abs=2e-5)
    assert "n/(1 − d) = 33.33" in said(story, "ranking")
    assert "grows for ever" in said(story_of(unnormalized=True, damping=1), "restless")


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        ({}, "p←0.85pP+0.15/n"),
        ({"convention": "columns"}, "p←0.85Pp+0.15/n"),
        ({"damping": 1, "dead_ends": "renormalize"}, "p←pP/‖pP‖₁"),
        ({"unnormalized": True}, "p←0.85pP+1"),
        ({"personalize": "A", "teleport": 0.3}, "p←0.7pP+0.3v"),
    ],
)
def test_the_rule_on_screen(options, rule):
    view = view_of("pagerank", **options)
    seek(view, "verdict")
    assert "".join(view.rule.text.split()) == rule


def test_the_three_attempts_choose_three_different_pages():
    story = story_of(attempts=True)
    assert "B leads with 3 links" in said(story, "count")
    assert "D casts 3, and B only 1" in said(story, "count-flaw")
    assert "A: 1.33; B: 1.33; D: 0.50; E: 0.33" in beats(story)["split"].shows
    assert said(story, "ranking").endswith("Counting links chose B; split votes chose C.")


def test_the_sweep_runs_from_uniform_to_the_stationary_distribution():
    story = story_of(sweep=True)
    rows = {d: ranks for d, *ranks in table(story, "damping-sweep")}
    assert rows[0] == pytest.approx([0.2] * 5)
    assert rows[1] == pytest.approx(np.array([12, 9, 10, 6, 2]) / 39)
    graph = graph_of(story.chain)
    low, high = (nx.pagerank(graph, d, tol=1e-13) for d in (0.35, 0.4))
    assert rows[0.4] == pytest.approx(list(high.values()))
    assert (max(low, key=low.get), max(high, key=high.get)) == (2, 0)
    assert "between 0.35 and 0.4" in said(story, "sweep-end")


@pytest.mark.parametrize(
    ("chain", "options", "key", "words"),
    [
        ("periodic3", {"damping": 1}, "restless", "period 2. It will never settle"),
        ("swap", {"damping": 1}, "verdict", "Converged after 1 iteration:"),
        ("swap", {}, "ranking", "both pages tie with 0.500000"),
        ("two-islands", {"damping": 1}, "trap", "No link joins the 2 closed groups"),
        ("absorbing3", {"damping": 1}, "trap", "3 is a trap"),
        ("web5", {"max_iterations": 4}, "restless", "Allow more iterations"),
        ("web5", {"tolerance": 0.5}, "verdict", "after 1 iteration: the residual is below 0.5"),
        (
            Chain.from_rows("AB", [{1: 1}, {}]),
            {"damping": 1, "dead_ends": "renormalize"},
            "verdict",
            "none of the mass",
        ),
        (Chain.from_rows("A", [{0: 1}]), {}, "verdict", "Converged after 1 iteration"),
    ],
)
def test_awkward_runs(chain, options, key, words):
    assert words in said(story_of(chain, **options), key)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"unnormalized": True, "dead_ends": "renormalize"}, "--unnormalized"),
        ({"personalize": "Z"}, "no state 'Z'"),
        ({"tolerance": 0}, "--tolerance"),
        ({"max_iterations": 0}, "--max-iterations"),
        ({"chain": "tree:14", "damping": 1, "max_iterations": 10**6}, "too large"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        story_of(**options)


def test_bars_discs_and_readouts_are_the_ranks():
    view = view_of("pagerank", chain="tree-tail:2", damping=1, dead_ends="leak")
    seek(view, "early")
    p = np.full(17, 1 / 17) @ np.linalg.matrix_power(preset("tree-tail:2").dense(), 10)
    top, board = np.argsort(-p)[:10], view.board
    rows = np.argsort([-name.at[1] for name in board.names])
    assert [board.names[row].text for row in rows] == list(map(str, top))
    assert [board.cells[0][row].text for row in rows] == [f"{p[s]:.6f}" for s in top]
    lengths = np.array([np.ptp(board.bars[row].curves[..., 0]) for row in rows])
    assert lengths / lengths[0] == pytest.approx(p[top] / p.max())
    heights = np.array([np.ptp(view.graph.diagram[str(s)].gauge.curves[..., 1]) for s in top])
    assert (heights / heights[0]) ** 2 == pytest.approx(p[top] / p.max(), abs=0.01)
    monitor = view.monitor
    assert (view.status.text, monitor.mass.text) == ("iteration 10", f"{p.sum():.6f}")
    assert np.ptp(monitor.gauge.curves[..., 0]) / monitor.track.width == pytest.approx(p.sum())


def test_parcels_and_grains_are_in_proportion_to_the_flow():
    view = view_of("pagerank")
    chain, graph = view.story.chain, view.graph
    seek(view, "links")
    areas = np.sort(graph.parcels.radii**2)
    assert areas / areas[-1] == pytest.approx(np.sort(chain.probabilities))
    seek(view, "lapse")
    flow = view.story.run.last.ranks[chain.sources] * chain.probabilities
    grains = graph.current.links[-1]
    assert np.bincount(grains) == pytest.approx(flow * len(grains), abs=1)
    routes = np.vstack([graph.diagram.route(link) for link in range(len(flow))])
    assert len(graph.current.centres) > len(grains) / 3
    assert np.linalg.norm(graph.current.centres[:, None] - routes, axis=2).min(axis=1).max() < 10


@pytest.mark.parametrize(("chain", "period"), [("periodic3", 2), ("tree-trap:7", 2)])
def test_the_time_lapse_does_not_hide_a_period(chain, period):
    jumps = np.diff(story_of(chain, damping=1).timeline.steps)
    assert jumps.max() > period
    assert (jumps % period == 1).all()


def test_the_current_dries_up_as_the_mass_drains():
    grains = view_of("pagerank", chain="tree-tail:2", damping=1, dead_ends="leak").graph.current
    assert (grains.links[0] >= 0).mean() == pytest.approx(16 / 17, abs=0.02)
    assert (grains.links[-1] < 0).all()


@pytest.mark.parametrize("chain", ["tree:2", "tree-tail:2", "tree-trap:2"])
def test_the_toy_trees_name_every_page(chain):
    view = view_of("pagerank", chain=chain)
    seek(view, "verdict")
    labels = (ink for ink in view.graph.diagram.inks() if isinstance(ink, Label))
    assert {label.text for label in labels if label.visibility} == set(view.story.chain.states)


def test_the_full_tree_is_drawn_whole():
    diagram = view_of("pagerank", chain="tree:9").graph.diagram
    assert (len(np.unique(diagram.centres, axis=0)), len(diagram.drawing.links)) == (1023, 2555)


def test_a_large_graph_shows_its_top_pages_and_keeps_few_vectors():
    chain = preset("tree:15")
    tracemalloc.start()
    story = story_of(chain)
    shots, peak = story.shots, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(shots) > 30
    assert peak < 25 * 8 * len(chain)
    assert len(story.drawn.states) <= 30
    assert set(shots[-1].leaders.states) <= set(story.drawn.states)
    for source, target in zip(story.drawn.chain.sources, story.drawn.chain.targets, strict=True):
        i, j = story.drawn.states[[source, target]]
        assert j in (i - 1, (i - 1) // 2)


EVERYTHING = {"damping": 1, "dead_ends": "leak", "attempts": True, "sweep": True}


@pytest.mark.parametrize("size", ["1920x1080", "1080x1080"])
def test_every_act_passes_the_audit(size):
    assert audit(view_of("pagerank", chain="tree-tail:2", size=size, **EVERYTHING)) == []


def test_every_act_can_be_sought():
    one, other = (
        Film(view_of("pagerank", chain="tree-tail:2", size="480x270", **EVERYTHING))
        for _ in range(2)
    )
    times = np.linspace(0, one.timeline.closing_time, 37)
    played = {time: np.asarray(one.still(time), int) for time in times}
    for time in np.random.default_rng(0).permutation(times):
        assert np.abs(np.asarray(other.still(time)) - played[time]).max() <= 24, time

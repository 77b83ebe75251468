import numpy as np
import pytest

from audit import view_of


def verdicts(**options):
    beats = view_of("convergence", **options).story.timeline.beats
    return [beat.caption for beat in beats if beat.reveal]


def levels(chart, line):
    curves = chart.lines[line].curves
    heights = np.append(curves[:, 0, 1], curves[-1, 3, 1])
    return (heights - chart.plot.bottom) / chart.plot.height * chart.y.high


def test_the_three_verdicts():
    periodic, aperiodic, absorbing, conclusion = verdicts()
    assert "oscillates for ever, with period 2" in periodic
    assert "Perron–Frobenius π(n) converges" in aperiodic
    assert "drains into 3" in absorbing
    assert "even where π(n) never does" in conclusion


def test_the_traces_are_the_distributions_and_the_fractions_settle():
    view = view_of("convergence")
    view.seek(view.story.timeline.closing_time)
    limits = [[3 / 10, 1 / 2, 1 / 5], [27 / 92, 45 / 92, 20 / 92], [0, 0, 1]]
    for column, stay, limit in zip(view.columns, (0, 0.1, 1), limits, strict=True):
        matrix = np.array([[0, 1, 0], [0.6, 0, 0.4], [0, 1 - stay, stay]])
        steps = range(int(column.large.x.high) + 1)
        rows = np.array([np.linalg.matrix_power(matrix, n)[0] for n in steps])
        if stay:
            assert rows[-1] == pytest.approx(limit, abs=0.005), "the lines should end flat"
        for state in range(3):
            assert levels(column.large, state) == pytest.approx(rows[:, state])
            assert levels(column.fractions, state)[-1] == pytest.approx(limit[state], abs=0.02)


def test_a_periodic_chain_started_from_its_stationary_distribution_converges():
    assert "From this one, π(n) converges" in verdicts(chain="swap", start="stationary")[0]


def test_with_several_classes_luck_decides():
    verdict, conclusion = verdicts(chain="ruin:4")
    assert "depends on the start" in verdict and "which one the walker enters" in conclusion


def test_a_million_steps_still_show_the_oscillation():
    view = view_of("convergence", chain="swap", steps=1_000_000)
    view.seek(view.story.timeline.closing_time)
    late = levels(view.columns[0].large, 0)[-20:]
    assert (late.min(), late.max()) == pytest.approx((0, 1))

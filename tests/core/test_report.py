import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from core.oracle import chain_of

import markovcore as mc

CASES = sorted((Path(__file__).parents[1] / "cases").glob("*.csv"))


def report(chain, **options):
    return json.loads(mc.as_json(mc.analyze(chain, **options)), parse_constant=pytest.fail)


def text(chain, **options):
    return " ".join(mc.as_text(mc.analyze(chain, **options)).split())


def assert_same(found, wanted):
    if isinstance(wanted, dict):
        assert found.keys() == wanted.keys()
        for key in wanted:
            assert_same(found[key], wanted[key])
    elif isinstance(wanted, list):
        for ours, theirs in zip(found, wanted, strict=True):
            assert_same(ours, theirs)
    elif isinstance(wanted, float):
        assert found == pytest.approx(wanted, rel=1e-6, abs=0)
    else:
        assert found == wanted


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_cases_that_other_libraries_got_wrong(case):
    wanted = json.loads(case.with_suffix(".json").read_text())
    found = report(mc.read_chain(str(case)).chain)
    for key in wanted.keys() - {"source", "kind"}:
        assert_same(found[key], wanted[key])


@pytest.mark.parametrize("name", mc.PRESETS)
def test_every_preset_has_a_complete_report(name):
    analysis = mc.analyze(mc.preset(name), steps=3)
    assert not analysis.omitted
    assert max(map(len, mc.as_text(analysis).splitlines())) <= 100
    found = json.loads(mc.as_json(analysis))
    assert sum(map(Fraction, found["exact"]["distribution"].values())) == 1


def test_the_text_is_an_answer_key():
    said = text(mc.preset("web5"), start="A", steps=3)
    for fact in "P^6", "Not reversible", "A 4/13 ≈ 0.307692 13/4 = 3.25", "0.631281", "D 0 1/12":
        assert fact in said


@pytest.mark.parametrize(
    ("name", "start", "fact"),
    [
        ("swap", "1", "no limit: it approaches a cycle of period 2"),
        ("swap", "stationary", "at most 0.01: 0 steps"),
        ("ruin:4", None, "2 1/2 = 0.5 1/2 = 0.5 4"),
        ("two-islands", None, "depends on the start"),
        ("tree-tail:2", None, "Dead ends (16) absorb"),
    ],
)
def test_verdicts(name, start, fact):
    assert fact in text(mc.preset(name), start=start)


def test_dead_ends_absorb_except_in_pagerank():
    found = report(chain_of([{1: 1}, {}]), damping=1, steps=2)
    assert found["stationary"] == [{"s1": 1}]
    assert found["distribution"] == {"s0": 0, "s1": 1}
    assert found["exact"]["pagerank"] == {"s0": "1/3", "s1": "2/3"}
    assert found["exact"]["hitting_times"]["s0"] == {"s0": "0", "s1": None}


def test_a_gap_too_small_to_measure_is_not_given_digits():
    rare = Fraction(1, 10**30)
    said = text(chain_of([[1, rare], [rare, 1]]))
    assert "above 0 but below 1e-10" in said
    assert "over 1,000,000,000 steps" in said


def test_numbers_beyond_the_range_of_floats_are_neither_zero_nor_infinite():
    rare = Fraction(1, 10**120)
    chain = chain_of([{0: 1, 1: rare}, {0: 1, 2: rare}, {1: 1, 3: rare}, {2: 1}])
    assert "s3 1.00000e-360 1.00000e+360" in text(chain)
    found = report(chain, steps=100)
    assert "distribution" in found
    assert "distribution" not in found["exact"]


def test_a_large_chain_leaves_out_what_is_quadratic_and_says_so():
    analysis = mc.analyze(mc.preset("tree:11"))
    found = json.loads(mc.as_json(analysis))
    assert "hitting_times" not in found
    assert {"hitting_times", "spectral_gap", "mixing_time"} <= found["omitted"].keys()
    assert sum(found["stationary"][0].values()) == pytest.approx(1)
    said = mc.as_text(analysis)
    assert "Left out" in said
    assert len(said.splitlines()) < 80


def test_a_small_analysis_imports_nothing_heavy():
    script = (
        "import sys, markovcore as mc\n"
        "mc.as_text(mc.analyze(mc.read_chain('web5').chain))\n"
        "print({'manim', 'typer', 'scipy', 'networkx', 'markovreel'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout == "set()\n"

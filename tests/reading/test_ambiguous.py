"""Tables that a naive reading would turn into a different chain without a word."""

import pytest
from reading.chain_checks import notes_of, read_links

from markovcore import InputError, Walk, parse_start, read_chain

PANEL = [("f1", 2020, "A"), ("f1", 2021, "B"), ("f1", 2022, "D"), ("f2", 2020, "A")]
PANEL += [("f2", 2021, "A"), ("f2", 2022, "B"), ("f3", 2020, "D"), ("f3", 2021, "D")]
FITTED = pytest.approx({("A", "A"): 1 / 3, ("A", "B"): 2 / 3, ("B", "D"): 1, ("D", "D"): 1})


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


@pytest.mark.parametrize(
    "rows",
    [PANEL, sorted(PANEL, key=lambda row: row[1]), PANEL[::-1]],
    ids=["id", "year", "newest"],
)
def test_no_step_leads_from_one_subject_to_the_next(rows):
    assert read_links(table("id,year,rating", rows), from_sequence=True) == FITTED


def test_subjects_in_blocks_need_no_known_heading():
    text = table("Schuldner,Jahr,Note", PANEL)
    assert read_links(text, from_sequence=True, variable="Note") == FITTED


def test_a_column_for_each_year():
    text = "id,2020,2021,2022\nf1,A,B,D\nf2,A,A,B\nf3,D,D,"
    assert read_links(text, from_sequence=True) == FITTED


def test_a_new_month_does_not_break_a_series():
    days = [(1, 30, "dry"), (1, 31, "wet"), (2, 1, "dry"), (2, 2, "dry")]
    assert "3 observed steps in 1" in notes_of(table("month,day,sky", days), from_sequence=True)


def test_a_state_that_looks_like_a_gap_is_pointed_out():
    assert "'NA' as a state" in notes_of("sun\nNA\nsun\nsun", from_sequence=True)


@pytest.mark.parametrize(
    "text", ["von;nach;Anzahl\nA;A;1.200\nA;B;300\nB;A;200", ";A;B\nA;1.200;300\nB;200;2.400"]
)
def test_a_point_may_group_thousands(text):
    with pytest.raises(InputError, match="may be 1200 or a decimal"):
        read_chain(text)
    assert read_links(text.replace(".", ""))["A", "A"] == 0.8


def test_numbers_that_were_never_text_are_not_doubted():
    assert read_links([("A", "A", 1.125), ("A", "B", 9), ("B", "A", 1)])["A", "B"] == pytest.approx(
        8 / 9
    )


@pytest.mark.parametrize("text", ["A->B:0.3, B->A:0.5", "source,target,weight\nA,B,0.3\nB,A,0.5"])
def test_loops_left_out_are_not_scaled_away(text):
    with pytest.raises(InputError, match=r"stays put.*--as links"):
        read_chain(text)
    assert read_links(text, layout="links") == {("A", "B"): 1, ("B", "A"): 1}


@pytest.mark.parametrize(
    ("chain", "text", "shares"),
    [
        ("swap", "1,2", [0.5, 0.5]),
        ("swap", "[1,2]", [1 / 3, 2 / 3]),
        ("swap", "1,3", [0.25, 0.75]),
        ("ruin:3", "0,1", [0.5, 0.5, 0, 0]),
        ("ruin:3", "0,1,0,0", [0, 1, 0, 0]),
        ("0->1, 1->0", "0,1", [0, 1]),
    ],
)
def test_numbered_states_in_a_start(chain, text, shares):
    assert parse_start(text, Walk(read_chain(chain).chain)).values.tolist() == shares

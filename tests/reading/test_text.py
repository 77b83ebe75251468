import re
from fractions import Fraction
from pathlib import Path

import pytest
from reading.chain_checks import links_of, notes_of, read_links, two_states

from markovcore.errors import InputError
from markovcore.reading import read_chain

ROOT = Path(__file__).parents[2]
FORK = {("a", "b"): 0.5, ("a", "c"): 0.5, ("b", "a"): 1, ("c", "a"): 1}


@pytest.mark.parametrize(
    "text",
    [
        ",a,b\na,0.9,0.1\nb,0.25,0.75\n",
        "a,b\r\n0.9,0.1\r\n0.25,0.75",
        "a,0.9,0.1\nb,0.25,0.75\n",
        '"a" "b"\n"a" 0.9 0.1\n"b" 0.25 0.75\n',
        '"","V1","V2"\n"a",0.9,0.1\n"b",0.25,0.75\n',
        ",a,b\n0,0.9,0.1\n1,0.25,0.75\n",
        "# a b\n9.000000000000000222e-01 1.000000000000000056e-01\n2.5e-01 7.5e-01\n",
        ";a;b\na;0,9;0,1\nb;0,25;0,75\n",
        "a 0,9 0,1\nb 0,25 0,75\n",
        "\ta\tb\na\t90%\t10 %\nb\t1/4\t¾\n",
        "from\\to,a,b\na,90,10\nb,25,75\n",
        ",b,a\na,0.1,0.9\nb,0.75,0.25\n",
        "B,A,\n0.1,0.9,a\n0.75,0.25,b\n",
        ",a,b\na,0.9,0.25\nb,0.1,0.75\n",
        "Table 1,,\n,,\nFrom,To,\n,a,b\na,0.9,0.1\n\nb,0.25,0.75\nSource: survey,2020,\n",
        ",a,b,Total\na,9,1,10\nb,1,3,4\nTotal,10,4,14\n",
        ",a,b,Remarks,\na,0.9,0.1,checked,\nb,0.25,0.75,,\n",
        "Transition matrix\n\n     a    b\na  0.9  0.1\nb 0.25 0.75\n",
        "| | a | b |\n|---|---|---|\n| a | 0.9 | 0.1 |\n| b | 0.25 | 0.75 |\n",
        "Year,2024\n,a,b\na,0.9,0.1\nb,0.25,0.75\n",
        "from;to;count\na;a;9 000\na;b;1 000\nb;a;1\nb;b;3\n",
        "sep=;\n;a;b\na;0.9;0.1\nb;0.25;0.75\n",
        "a a 9\na b 1\nb a 1\nb b 1\nb b 2\n",
        "to;from;p\na;a;0,9\nb;a;0,1\na;b;0,25\nb;b;0,75\n",
        "a a {'weight': 9}\na b {'weight': 1}\nb a {'weight': 1}\nb b {'weight': 3}\n",
        "a->a: 0.9, a->b (0.1); b->a 1/4\nb → b [label=0.75]",
        "a->a: 0,9, a->b: 0,1, b->a: 0,25, b->b: 0,75",
        '{"a": {"a": 0.9, "b": 0.1}, "b": {"a": "1/4", "b": 0.75}}',
        '{"title": "x", "states": ["a", "b"], "P": [[0.9, 0.1], [0.25, 0.75]]}',
        '{"a": [0.9, 0.1], "b": [0.25, 0.75]}',
        'digraph { edge [label="3/4"]; b->b; a->a [label=.9]; a->b [label=.1]; b->a [label=.25] }',
        '*Vertices 2\n1 "a"\n2 "b"\n*Arcs\n1 1 9\n2 2 3\n*Edges\n1 2 1\n',
    ],
)
def test_named_states(text):
    assert read_links(text) == two_states()


@pytest.mark.parametrize(
    "text",
    [
        "0.9,0.1\n0.25,0.75\n",
        "1,2\n0.9,0.1\n0.25,0.75\n",
        ",1,2\n1,0.9,0.1\n2,0.25,0.75\n",
        '"1" "2"\n"1" 0.9 0.1\n"2" 0.25 0.75\n',
        "     [,1] [,2]\n[1,] 0.90 0.10\n[2,] 0.25 0.75\n",
        "0.9 0.1; 0.25 0.75",
        "P = [0.9 0.1; 1/4, 3/4];",
        "[[0.9,0.1],[0.25,0.75]]",
        "[[0.9  0.1 ]\n [0.25 0.75]]",
        "{{0.9, 0.1}, {1/4, 3/4}}",
        r"\begin{pmatrix} 0.9 & 0.1 \\ \frac{1}{4} & \frac34 \end{pmatrix}",
        "%%MatrixMarket matrix array real general\n2 2\n0.9\n0.25\n0.1\n0.75",
    ],
)
def test_numbered_states(text):
    assert read_links(text) == two_states("1", "2")


@pytest.mark.parametrize(
    "text",
    [
        "a,b\na,c\nb,a\nc,a\na,b\n",
        "My site\n# comment\nSource,Target\na,b\na,c\n\nb,a\nc,a\nNote: checked, twice\n",
        ",from,to,when\n0,a,b,x\n1,a,c,x\n2,b,a,y\n3,c,a,z\n",
        "parent\tchild\na\tb\na\tc\nb\ta\nc\ta\n",
        "a b # first\n a   c\nb\ta\nc a\n",
        "a -> b, c\nb -> a\nc -> a;\n",
        "a,b\na,c\nb,a\nc,a\nTotal,4\n",
        "b <-> a <-> c",
        '{"a": ["b", "c"], "b": ["a"], "c": ["a"]}',
        '[{"from": "a", "to": "b"}, {"from": "a", "to": "c"}, {"from": "b", "to": "a"},'
        ' {"from": "c", "to": "a"}]',
        "graph { a -- {b c} }",
    ],
)
def test_unweighted_links(text):
    assert read_links(text) == FORK


@pytest.mark.parametrize("name", ["$x_1$", "#1", "<b>", "a & b", "Zürich", "NA", "07", "Total"])
def test_names_are_kept_as_typed(name):
    assert read_links(f",a,{name}\na,0.9,0.1\n{name},0.25,0.75\n") == two_states("a", name)
    assert read_links(f"{name},a\na,{name}\n") == {(name, "a"): 1, ("a", name): 1}


def test_names_that_look_like_headings_or_weights():
    assert read_chain(",source,target\nsource,0,1\ntarget,1,0\n").chain.states[0] == "source"
    assert read_chain("Home -> Page 2, Home -> Page 3").chain.states[1:] == ("Page 2", "Page 3")


def test_aligned_text_with_spaces_in_names():
    text = "   poor middle class\npoor 0.9 0.1\nmiddle class 0.25 0.75\n"
    assert read_links(text) == two_states("poor", "middle class")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Zürich", "é", "×", "Café – €"])
def test_encodings(tmp_path, encoding, name):
    path = tmp_path / "towns.csv"
    path.write_text(f";{name};b\n{name};0,9;0,1\nb;0,25;0,75\n", encoding=encoding)
    chain = read_chain(path).chain
    assert (chain.name, links_of(chain)) == ("towns", two_states(name))


def test_empty_cells_are_zero_and_an_empty_row_is_a_dead_end():
    chain, notes = read_chain(",a,b,c\na,,1/2,1/2\nb,1,,\nc,,,\n")
    assert links_of(chain) == {("a", "b"): 0.5, ("a", "c"): 0.5, ("b", "a"): 1}
    assert "dead end" in notes[0]


def test_spellings_are_kept_only_where_they_are_the_value():
    chain, notes = read_chain("[1/3 2/3; 0.60 0.4]")
    assert (chain.typed, notes) == (("1/3", "2/3", "0.60", "0.4"), ())
    assert chain.exact[0] == Fraction(1, 3)
    rounded = read_chain("[0.33 0.33 0.33; 0 1 0; 0 0.5 0.5]").chain
    assert (rounded.typed, rounded.exact[0]) == (None, Fraction(1, 3))


def test_exact_columns_come_before_rounded_rows():
    assert read_links("[0.9 0.11; 0.1 0.89]")["1", "2"] == 0.1
    assert "by columns" in notes_of("[0.9 0.11; 0.1 0.89]")
    assert read_links("[1 3; 1 1]", orientation="columns")["2", "1"] == 0.75


def test_a_tree_is_not_read_by_columns():
    assert read_links("[0 1 1; 0 0 0; 0 0 0]") == {("1", "2"): 0.5, ("1", "3"): 0.5}


def test_a_table_that_reads_two_ways_says_so():
    text = "1 2 5\n2 3 4\n3 1 2\n"
    assert "--as links" in notes_of(text)
    assert read_links(text)["1", "3"] == 0.625
    assert read_links(text, layout="links") == {("1", "2"): 1, ("2", "3"): 1, ("3", "1"): 1}


def test_undirected():
    assert read_links("a,b\nc,a\nb,a\n", undirected=True) == FORK


@pytest.mark.parametrize(
    "text",
    ["aababb", "a b\nb a a\na b b", "a,a,b,a,b,b", "state\na\na\nb\na\nb\nb\n", "a->a->b->a->b->b"],
)
def test_sequences(text):
    expected = {("a", "a"): 1 / 3, ("a", "b"): 2 / 3, ("b", "a"): 0.5, ("b", "b"): 0.5}
    assert read_links(text, from_sequence=True) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b\na,0.9,0.2\nb,0.5,0.5\n", "Row 'a' sums to 1.1"),
        ("[0.5 0.49; 0.2 0.8]", "sums to 0.99"),
        ("[90% 20%; 50% 50%]", "sums to 1.1"),
        ("a a 0.9\na b 0.2\nb a 0.5\nb b 0.5\n", "from 'a' add up to 1.1"),
        (",a,b\na,1.1,-0.1\nb,0.5,0.5\n", "Line 2, column 'b'.*negative"),
        (",a,b\na,0.9,0.1\nb,NaN,0.5\n", "Line 3, column 'a'.*not a number"),
        (",a,b\na,p,q\nb,0.5,0.5\n", "Line 2.*not a number"),
        ("0.5,x\n0.5,0.5\n", "Line 1.*not a number"),
        ("[1/0 1; 1 0]", "not a number"),
        ("0.5,0.5\n0.2,0.8\n1,0\n", "not square"),
        ("0,1,0\n0,0,1\n", "not square"),
        ("a,b,0.5\na,c,0.4\nb,a,1\n", "add up to 0.9"),
        ("[1 2 3; 4 5 6]", "not square"),
        (",a,b,c\na,1,0,0\nb,0,1,0\n", "column 'c' has no row"),
        (",a,b\na,0.5,0.5\nb,1\n", "Line 3 has 1 value"),
        (",a,b\na,1,0\nc,0,1\n", "'c' has no column"),
        (",a,a\na,1,0\na,0,1\n", "named 'a'"),
        ("a,b\nb\nb,a\n", "Line 2.*missing"),
        ("a,b,2\nb,a\nb,c,1\n", "Line 2.*weight"),
        ("a;b;1,200\na;c;30\n", "1200 or 1.200"),
        ('a,b\n"b,a\n', "not closed"),
        ("digraph { a -> -> b }", "syntax error in line 1"),
        ("*Vertices 2\n*Arcs\n1 3\n", "Line 3.*not a vertex"),
        ("%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 1/2\n", "'1/2'"),
        ("web55", "Did you mean 'web5'"),
        ("missing.csv", "no file or preset"),
    ],
)
def test_bad_input(text, message):
    with pytest.raises(InputError, match=message):
        read_chain(text)


def test_the_examples_and_the_manual_read():
    blocks = re.findall(r"(?s)```(?:csv|text|dot)\n(.*?)```", (ROOT / "docs/chains.md").read_text())
    assert [len(read_chain(block).chain) for block in blocks] == [3, 3, 2, 2]
    folder = ROOT / "examples/chains"
    assert read_chain(folder / "course-site.csv").chain.dead_ends.sum() == 1
    assert read_chain(folder / "mood.dot").chain.positions["Tired"] == (1, -1.5)
    assert read_chain(folder / "brands.json").chain.states == ("Acorn", "Birch", "Cedar")
    assert read_links(folder / "machine.txt")["worn", "broken"] == 0.3
    assert read_links(folder / "april.csv", from_sequence=True)["wet", "wet"] == 0.5

import gzip
import io
import json
import subprocess
import sys
import zipfile
from fractions import Fraction

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from reading.chain_checks import links_of, read_links, two_states

from markovcore import limits
from markovcore.errors import InputError
from markovcore.reading import link_table, read_chain

P = np.array([[0.9, 0.1], [0.25, 0.75]])
SPARSE = scipy.sparse.csr_array(P)
FRAME = pd.DataFrame(P, index=["a", "b"], columns=["a", "b"])
GRAPH = nx.from_pandas_adjacency(FRAME, create_using=nx.DiGraph)
NAMES = np.array(["a", "b"], dtype=object)

WRITERS = {
    "p.npz": lambda path: np.savez_compressed(path, P=P, states=["a", "b"]),
    "p.mat": lambda path: scipy.io.savemat(path, {"P": SPARSE, "n": NAMES}, do_compression=True),
    "struct.mat": lambda path: scipy.io.savemat(path, {"Problem": {"A": P, "names": NAMES}}),
    "p.xlsx": lambda path: FRAME.to_excel(path, startrow=2, startcol=1),
    "p.csv.gz": FRAME.to_csv,
    "columns.json": FRAME.to_json,
    "split.json": lambda path: FRAME[["b", "a"]].to_json(path, orient="split"),
    "links.json": lambda path: path.write_text(json.dumps(nx.node_link_data(GRAPH))),
    "p.graphml": lambda path: nx.write_graphml(GRAPH, path),
    "p.gml": lambda path: nx.write_gml(GRAPH, path),
    "p.net": lambda path: nx.write_pajek(GRAPH, path),
}
UNNAMED_WRITERS = {
    "p.npy": lambda path: np.save(path, P.astype(np.float32)),
    "p.npz": lambda path: scipy.sparse.save_npz(path, SPARSE),
    "p.mtx": lambda path: scipy.io.mmwrite(path, SPARSE),
    "p.mat": lambda path: scipy.io.savemat(path, {"P": P}, format="4"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_files_with_names(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert read_links(tmp_path / name) == two_states()


@pytest.mark.parametrize("name", UNNAMED_WRITERS)
def test_files_without_names(tmp_path, name):
    UNNAMED_WRITERS[name](tmp_path / name)
    assert read_links(tmp_path / name) == two_states("1", "2")


@pytest.mark.parametrize(
    "value",
    [
        FRAME[["b", "a"]],
        FRAME.reset_index(),
        FRAME.to_dict("index"),
        GRAPH,
        nx.to_dict_of_dicts(GRAPH),
        nx.to_pandas_edgelist(GRAPH),
        nx.to_pandas_edgelist(GRAPH, source="here", target="there"),
        list(GRAPH.edges(data="weight")),
    ],
)
def test_objects_with_names(value):
    assert read_links(value) == two_states()


@pytest.mark.parametrize("value", [P, SPARSE, [[0.9, 0.1], [Fraction(1, 4), "3/4"]], P * 20])
def test_objects_without_names_are_exact(value):
    assert read_chain(value).chain.exact == tuple(map(Fraction, ["0.9", "0.1", "1/4", "3/4"]))


def test_long_floats_are_not_exact():
    assert read_chain([[1 / 3, 2 / 3], [1, 0]]).chain.exact is None


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FRAME.to_csv().encode())))
    assert read_links("-") == two_states()


def test_two_matrices_need_a_variable(tmp_path):
    scipy.io.savemat(tmp_path / "p.mat", {"P": P, "Q": np.eye(2)})
    with pytest.raises(InputError, match="--variable: 'P', 'Q'"):
        read_chain(tmp_path / "p.mat")
    assert read_links(tmp_path / "p.mat", variable="P") == two_states("1", "2")


def test_positions_have_y_upwards():
    pajek = '*Vertices 2\n1 "a" 0.1 0.2\n2 "b" 0.3 0.9\n*Edges\n1 2\n'
    gml = 'graph [ node [ id 0 label "a" graphics [ x 1 y 2 ] ] edge [ source 0 target 0 ] ]'
    assert read_chain(pajek).chain.positions["b"] == (0.3, -0.9)
    assert read_chain(gml).chain.positions["a"] == (1, 2)


def test_gml_exponents_and_repeated_edges():
    edges = "".join(
        f"edge [ source 0 target {target} value {value} ]"
        for target, value in [(0, "1e-1"), (1, "0.2"), (1, "0.7")]
    )
    text = f"graph [ directed 1 node [ id 0 ] node [ id 1 ] {edges} ]"
    assert read_links(text) == {("0", "0"): 0.1, ("0", "1"): 0.9}


def test_pickles_are_refused(tmp_path):
    np.save(tmp_path / "p.npy", P.astype(object))
    with pytest.raises(InputError, match="pickled"):
        read_chain(tmp_path / "p.npy")


def huge_npy():
    stream = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    np.lib.format.write_array_header_1_0(stream, header)
    return stream.getvalue()


def huge_npz():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("P.npy", huge_npy())
    return stream.getvalue()


def huge_mat():
    stream = io.BytesIO()
    scipy.io.savemat(stream, {"P": scipy.sparse.csc_array((10**9, 1))}, do_compression=True)
    return stream.getvalue()


def huge_xlsx():
    stream, book = io.BytesIO(), openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(stream)
    return stream.getvalue()


def huge_mtx():
    return b"%%MatrixMarket matrix coordinate real general\n9 9 99999999999\n1 1 1\n"


def huge_pajek():
    return gzip.compress(b"*Vertices 99999999999\n")


@pytest.mark.parametrize("make", [huge_npy, huge_npz, huge_mat, huge_xlsx, huge_mtx, huge_pajek])
def test_a_tiny_file_that_claims_a_huge_size(tmp_path, make):
    (tmp_path / "chain").write_bytes(make())
    with pytest.raises(InputError, match="over the limit"):
        read_chain(tmp_path / "chain")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_limit_on_file_size(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    (tmp_path / "chain").write_bytes(pack(b"a,b\n" * 300))
    with pytest.raises(InputError, match="over the limit of 1,000"):
        read_chain(tmp_path / "chain")


@pytest.mark.parametrize("line", ["{}\t{}", '"a long name {}", "a long name {}"', " é{}  é{} {}"])
def test_long_lists_read_in_bulk_as_they_do_row_by_row(monkeypatch, line):
    numbers = np.random.default_rng(0).integers(4000, size=(11_000, 3))
    lines = [line.format(*row) for row in numbers]
    lines[5000:5000] = ["", "# a comment"]
    text = "\n".join(["Links", *lines, "Source: made up"])
    with monkeypatch.context() as patch:
        patch.delattr(link_table, "_collect")
        in_bulk = read_chain(text).chain
    monkeypatch.setattr(link_table, "read_in_bulk", lambda *_: None)
    by_row = read_chain(text).chain
    assert in_bulk.states == by_row.states
    assert links_of(in_bulk) == links_of(by_row)
    assert len(by_row) == len(np.unique(numbers[:, :2]))


def test_a_fault_deep_in_a_long_list_is_placed():
    with pytest.raises(InputError, match=r"Line 6001.*negative"):
        read_chain("a,b,1\n" * 6000 + "b,a,-1\n" + "a,b,1\n" * 6000)


def test_heavy_libraries_stay_out_of_the_process():
    script = """
import sys
from markovcore.reading import read_chain
for source in "web5", ",a\\na,1\\n", "digraph { a -> a }":
    read_chain(source)
print(sys.modules.keys() & {"scipy", "networkx", "pygraphviz", "pandas", "manim"})
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert run.stdout == "set()\n"


def test_a_matlab_file_that_crashes_scipy_is_refused(tmp_path):
    scipy.io.savemat(path := tmp_path / "chain.mat", {"P": np.eye(2)})
    damaged = bytearray(path.read_bytes())
    damaged[176] = 0  # The type of the matrix's numbers.
    path.write_bytes(damaged)
    with pytest.raises(InputError, match="MATLAB"):
        read_chain(path)


def test_a_first_line_that_may_be_headings_is_not_guessed(tmp_path):
    (path := tmp_path / "links.csv").write_text("who,whom\nA,B\nB,A\n")
    with pytest.raises(InputError, match="--as links"):
        read_chain(path)
    assert len(read_chain(path, layout="links").chain) == 4

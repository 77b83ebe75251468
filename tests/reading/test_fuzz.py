"""Damaged text ends in a sound chain or an InputError, and never in anything else."""

import random
import re

import numpy as np
import pytest

from markovcore.errors import InputError
from markovcore.reading import read_chain

SAMPLES = [
    "Title,,\n,a,b,Total\na,0.9,0.1,1\nb,1/4,75%,1\nTotal,1,1,2\n",
    "0;1\n0,5;0,5\n1;0\n",
    '"a" "b c"\n"a" 1 2\n"b c" 3 4\n',
    "# x y\n1 2 3\n2 3 1\n3 1 2\n",
    "source,target,weight\na,b,1\nb,a,2\nb,c,0.5\n",
    "a\tb\nb\tc\n",
    'a -> b: 0.5, a -> "c d" (1/2); b <-> a 1\n',
    "P = [0.9 0.1; 0.5 0.5];\n",
    "\\begin{pmatrix} 1 & 0 \\\\ \\frac12 & 0.5 \\end{pmatrix}\n",
    '{"states": ["a", "b"], "P": [[0.9, 0.1], [1, 0]]}\n',
    '{"a": {"b": 1}, "b": {"a": 0.5, "b": 0.5}}\n',
    '{"nodes": [{"id": "a"}, "b"], "links": [{"source": "a", "target": "b"}, ["b", "a"]]}\n',
    '*Vertices 2\n1 "a" 0.1 0.2\n*Arcs\n1 2 3\n*Edgeslist\n2 1 2\n*Matrix\n0 1\n1 0\n',
]
PIECES = [
    *",;\t\n \"'#%/-.:|[]{}01é½\0",
    *["", "", "->", "1e999", "1e-400", "1e300", "nan", "null", "[]", "{}", "Total", "9" * 30],
]
OPTIONS = [
    *[{}] * 4,
    {"layout": "links"},
    {"layout": "matrix"},
    {"orientation": "columns"},
    {"undirected": True},
    {"from_sequence": True},
    {"variable": "a"},
]


def damaged(sample, chance):
    tokens = re.findall(r'"\w+"|[\w.]+|\W', sample)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(tokens) + 1)
        stop = start + chance.choice([0, 1, 1, 1, 2, 6])
        tokens[start:stop] = [chance.choice(PIECES + tokens)]
    return "".join(tokens) + "\n"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sample", SAMPLES)
def test_damaged_text(sample):
    chance = random.Random(sample)
    for _ in range(400):
        text = damaged(sample, chance)
        try:
            chain, notes = read_chain(text, **chance.choice(OPTIONS))
        except InputError as error:
            assert "\n" not in str(error), text
            continue
        assert len(set(chain.states)) == len(chain) and all(chain.states), text
        assert (chain.probabilities > 0).all(), text
        assert np.allclose(chain.dense().sum(axis=1), ~chain.dead_ends), text
        assert not any("\n" in note for note in notes), text

"""The mathematics of finite Markov chains, and readers for them.

Importing this needs only NumPy. SciPy and NetworkX are loaded when a chain or a file calls for
them.
"""

from markovcore.analysis import Analysis, analyze
from markovcore.board import Board, board
from markovcore.chain import Chain
from markovcore.errors import InputError, TooLargeError
from markovcore.evolve import distributions, exact_distributions, matrix_power, total_variation
from markovcore.longrun import LongRun, long_run, settling_step, stationary
from markovcore.mixing import eigenvalues, mixing_time, second_modulus, spectral_gap
from markovcore.pagerank import Iterate, pagerank, power_iteration, ranking
from markovcore.passage import (
    absorption_probabilities,
    absorption_times,
    all_hitting_times,
    hitting_times,
    return_times,
)
from markovcore.presets import PRESETS, is_preset, preset
from markovcore.reading import read_chain
from markovcore.repairs import lazy, with_hub
from markovcore.report import as_json, as_text
from markovcore.reversibility import flows, reversible
from markovcore.simulate import Trajectory, crowd, trajectory, visit_fractions
from markovcore.start import parse_start
from markovcore.structure import Structure, first_positive_power, structure
from markovcore.vector import Vector
from markovcore.walk import Walk, point_mass

__all__ = [
    "PRESETS",
    "Analysis",
    "Board",
    "Chain",
    "InputError",
    "Iterate",
    "LongRun",
    "Structure",
    "TooLargeError",
    "Trajectory",
    "Vector",
    "Walk",
    "absorption_probabilities",
    "absorption_times",
    "all_hitting_times",
    "analyze",
    "as_json",
    "as_text",
    "board",
    "crowd",
    "distributions",
    "eigenvalues",
    "exact_distributions",
    "first_positive_power",
    "flows",
    "hitting_times",
    "is_preset",
    "lazy",
    "long_run",
    "matrix_power",
    "mixing_time",
    "pagerank",
    "parse_start",
    "point_mass",
    "power_iteration",
    "preset",
    "ranking",
    "read_chain",
    "return_times",
    "reversible",
    "second_modulus",
    "settling_step",
    "spectral_gap",
    "stationary",
    "structure",
    "total_variation",
    "trajectory",
    "visit_fractions",
    "with_hub",
]

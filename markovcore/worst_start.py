"""The state from which a walk takes longest to mix."""

import numpy as np

from markovcore.evolve import matrix_power, total_variation
from markovcore.limits import MAX_STEPS
from markovcore.longrun import class_shares
from markovcore.mixing import mixing_time
from markovcore.vector import ROUNDING
from markovcore.walk import Walk


def worst_start(walk: Walk, epsilon: float = 0.01) -> int:
    """The first state that is farthest from π just before all have mixed.

    The mixing time from it is the walk's own. The walk must forget its start.
    """
    time = mixing_time(walk, None, epsilon)
    rows = matrix_power(walk, MAX_STEPS if time is None else max(0, time - 1))
    distances = total_variation(rows, class_shares(walk).values)
    return int(np.argmax(distances >= distances.max() * (1 - ROUNDING)))

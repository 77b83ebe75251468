"""The course of π(n) from one start: where it is bound, and what to plot of it."""

import numpy as np

from markovcore.chain import Floats, Ints
from markovcore.evolve import distributions
from markovcore.longrun import long_run, settling_step
from markovcore.vector import Vector
from markovcore.walk import Walk
from markovreel.scenes.stories.verdicts import stride_for

MOST_USUAL_STEPS = 10_000
SAMPLES = 150
# This close to its limit a line is plainly settling; more steps would crowd the chart.
_VISIBLY_SETTLED = 0.06


class Course:
    def __init__(self, walk: Walk, start: Vector) -> None:
        self.walk, self.start = walk, start
        self.outlook = long_run(walk, start)
        self.settled = settling_step(walk, start, _VISIBLY_SETTLED, MOST_USUAL_STEPS)

    def distribution_trace(self, steps: int) -> tuple[Ints, Floats]:
        """π(n), or for many steps its lowest and highest over each stretch, which makes a band."""
        if steps <= 2 * SAMPLES:
            return np.arange(steps + 1), distributions(self.walk, self.start, range(steps + 1))
        stride = min(stride_for(self.walk, self.start), 120)
        firsts = np.linspace(0, steps - stride + 1, SAMPLES).astype(int)
        needed, place = np.unique(firsts[:, None] + np.arange(stride), return_inverse=True)
        rows = distributions(self.walk, self.start, needed.tolist())
        stretches = [rows[stretch] for stretch in place.reshape(SAMPLES, stride)]
        extremes = [extreme(s, axis=0) for s in stretches for extreme in (np.min, np.max)]
        last = distributions(self.walk, self.start, [steps])
        return np.append(firsts.repeat(2), steps), np.vstack([*extremes, last])

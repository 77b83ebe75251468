"""The states that get a row of their own in a chart, and one more row for all the others."""

import numpy as np

from markovcore.chain import Floats, Ints
from markovreel.scenes.style.cast import Cast


class Rows:
    def __init__(self, cast: Cast, room: int) -> None:
        self.has_others = len(cast) > room
        self.states = cast.featured(max(1, room - self.has_others))
        self.names = [cast.name(state) for state in self.states]
        self.colors = [cast.color(state) for state in self.states]
        self.row_of: Ints = np.full(len(cast), len(self.states))
        self.row_of[self.states] = np.arange(len(self.states))
        if self.has_others:
            self.names.append(f"{len(cast) - len(self.states):,} others")
            self.colors.append(cast.theme.muted)

    def gather(self, values: Floats) -> Floats:
        """From a value for each state (the last axis) to one for each row."""
        own = values[..., self.states]
        if not self.has_others:
            return own
        rest = values[..., self.row_of == len(self.states)].sum(axis=-1, keepdims=True)
        return np.concatenate([own, rest], axis=-1)

"""One chain of the mixing scene: its start, mixing time and spectrum, and their wording."""

import math

from markovcore.chain import Chain
from markovcore.errors import InputError
from markovcore.evolve import total_variation
from markovcore.limits import MAX_STEPS
from markovcore.longrun import long_run, tolerance
from markovcore.mixing import MAX_SPECTRUM_STATES, eigenvalues, mixing_time, second_modulus
from markovcore.start import parse_start
from markovcore.structure import structure
from markovcore.walk import Walk
from markovcore.worst_start import worst_start
from markovreel.scenes.layout.scale import round_up
from markovreel.scenes.stories.starts import start_at, start_named, telling_start
from markovreel.scenes.stories.verdicts import class_periods
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.numbers import scientific
from markovreel.scenes.style.theme import Theme

_LEAST_SPAN, _SPAN_IF_NEVER = 6, 24
# Computed eigenvalues cannot be told from 0 or 1 when they are closer than this.
_NOISE = 1e-12


class Run:
    def __init__(
        self, chain: Chain, theme: Theme, start: str | None, epsilon: float, *, on_board: bool
    ) -> None:
        self.walk = walk = Walk(chain, dead_ends="absorb")
        walk.require_at_most(MAX_SPECTRUM_STATES, "its eigenvalues")
        self.on_board, self.cast = on_board, Cast(chain, theme)
        name = chain.name.replace(":", " ").replace("^2", "²") if on_board else chain.name
        self.name = name if len(name) <= 30 else name[:29] + "…"
        self.closed_classes = len(structure(walk).recurrent)
        self._choose_start(start, epsilon)

        outlook = long_run(walk, self.start)
        self.goal = outlook.average.values
        self.time = mixing_time(walk, self.start, epsilon)
        self.never = bool(total_variation(outlook.at(0), self.goal) > tolerance(epsilon))
        self.spectrum = eigenvalues(walk)
        self.modulus = second_modulus(walk)
        self.gap = 1 - self.modulus

    def _choose_start(self, typed: str | None, epsilon: float) -> None:
        walk = self.walk
        asked_worst = typed == "worst" and typed not in walk.chain.states
        if asked_worst and self.flaw:
            raise InputError(
                f"--start worst: {self.name} has {self.flaw}, so it never forgets its start and "
                "has no worst one. Name a state, or leave --start out."
            )
        worst = asked_worst or (typed is None and not self.on_board and not self.flaw)
        if worst:
            self.start = start_at(walk, worst_start(walk, epsilon))
        elif typed is None and not self.on_board:
            self.start = telling_start(walk)
        else:
            self.start = parse_start(typed, walk, "--start")
        self.origin = start_named(self.cast, self.start)
        if self.start.values.max() == 1:
            numbered = "state " * self.origin.isdecimal()
            self.origin = ("square " if self.on_board else numbered) + self.origin
        if worst and len(walk) > 1:
            self.origin += " (worst case)"

    @property
    def flaw(self) -> str:
        """Why the chain never forgets its start, if it does not."""
        if self.closed_classes > 1:
            return f"{self.closed_classes:,} closed classes"
        return "".join(f"period {period:,}" for period in class_periods(self.walk))

    @property
    def waiting(self) -> float:
        return math.inf if self.time is None else self.time

    @property
    def span(self) -> int:
        """The steps that a chart needs."""
        if self.never:
            return _SPAN_IF_NEVER
        return int(round_up(min(MAX_STEPS, max(_LEAST_SPAN, 1.1 * self.waiting))))

    @property
    def has_rate(self) -> bool:
        """Whether |λ₂|ⁿ is a falling line on a log scale."""
        return _NOISE < self.modulus < 1 - _NOISE

    @property
    def time_text(self) -> str:
        if self.time is None:
            return "never" if self.never else f"over {MAX_STEPS:,}"
        return f"{self.time:,}"

    @property
    def modulus_text(self) -> str:
        if self.flaw or self.gap > 1e-4:
            return _six_places(self.modulus)
        return "1 − " + scientific(self.gap) if self.gap > _NOISE else "almost 1"

    @property
    def gap_text(self) -> str:
        if self.flaw or self.gap > 1e-4:
            return _six_places(self.gap)
        return scientific(self.gap) if self.gap > _NOISE else "under " + scientific(_NOISE)

    def largest(self, count: int = 6) -> str:
        """The first eigenvalues, in words."""
        rounded = (complex(value) + 0 for value in self.spectrum[:count].round(3))
        texts = (f"{z.real:g}" + (f"{z.imag:+g}i" if z.imag else "") for z in rounded)
        return ", ".join(texts).replace("-", "−")


def _six_places(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")

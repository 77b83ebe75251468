"""The scenes. One called `name` is `stories/name.py` and `views/name.py`."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from markovcore.errors import InputError, suggestion

if TYPE_CHECKING:
    from markovreel.scenes.options.common import CommonOptions
    from markovreel.scenes.stories.story import Story
    from markovreel.scenes.views.view import View


@dataclass(frozen=True)
class Entry:
    """Imports each part only when it is asked for, so that listing scenes is instant."""

    name: str
    summary: str
    example: str

    @property
    def options(self) -> "type[CommonOptions]":
        return self._load("stories", "Options")  # type: ignore[no-any-return]

    @property
    def story(self) -> "type[Story[Any]]":
        return self._load("stories", "Story")  # type: ignore[no-any-return]

    @property
    def view(self) -> "type[View[Any]]":
        return self._load("views", "View")  # type: ignore[no-any-return]

    def _load(self, folder: str, suffix: str) -> Any:
        module = import_module(f"markovreel.scenes.{folder}.{self.name}")
        return getattr(module, self.name.capitalize() + suffix)


_ENTRIES = [
    Entry("surfer", "One random surfer, and the time it spends on each page.", "web5 --steps 250"),
    Entry("crowd", "Many walkers at once, against the exact distribution.", "web5 --walkers 5000"),
    Entry("board", "Probability spreading round a circular board.", "--moves 1,7"),
    Entry("convergence", "Up to three chains: what settles, and what does not.", "swap weather"),
    Entry("diagram", "The transition diagram, by default as a still.", "weather --theme light"),
    Entry("evolution", "The diagram beside its matrix, and π(n+1) = π(n)P.", "weather"),
    Entry("balance", "Flow in equals flow out; detailed balance.", "ehrenfest:4"),
    Entry("powers", "Pⁿ as a heat map, and its rows becoming equal.", "web5"),
    Entry("classes", "Communicating classes, recurrence and periods.", "ruin:5"),
    Entry("repair", "A chain that does not converge, beside its repaired twin.", "swap --by lazy"),
    Entry("mixing", "Eigenvalues, the spectral gap and the mixing time.", "cycle:7"),
    Entry("absorption", "Where walkers end, and how long they take.", "ruin:10,0.45"),
    Entry("pagerank", "Power iteration, and the faults that damping cures.", "web5 --attempts"),
    Entry("methods", "Four ways to the same ranking.", "class-network"),
    Entry("drunkard", "The walk on the integers, spreading like √n.", "--p 0.6"),
    Entry("coin", "The strong law of large numbers.", "--p 0.3 --steps 10000"),
]
SCENES = {entry.name: entry for entry in _ENTRIES}


def scene_named(name: str) -> Entry:
    if name not in SCENES:
        raise InputError(f"There is no scene '{name}'. {suggestion(name, SCENES)}")
    return SCENES[name]

"""A story is everything about a clip but its picture: the numbers, the sentences, the timing."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Generic, Self, TypeVar

from markovcore.chain import Chain, Floats
from markovcore.errors import InputError
from markovreel.scenes.layout.placement import MAX_DRAWN_STATES
from markovreel.scenes.options.chains import ReadingOptions
from markovreel.scenes.options.common import CommonOptions
from markovreel.scenes.options.diagrams import DiagramOptions
from markovreel.scenes.stories.timeline import Beat, Timeline
from markovreel.scenes.style.cast import Cast
from markovreel.scenes.style.colors import legible
from markovreel.scenes.style.theme_file import load_theme
from markovreel.scenes.style.typeset import SMALLEST, typeset

SceneOptions = TypeVar("SceneOptions", bound=CommonOptions, covariant=True)
Revision = Callable[[list[Beat]], Sequence[Beat]]


@dataclass(frozen=True)
class Table:
    """Numbers that the clip plots, for the course kit's CSV files."""

    name: str
    header: Sequence[str]
    rows: Iterable[Sequence[str | int | float]]

    @classmethod
    def by_step(cls, name: str, header: Sequence[str], steps: Sequence[int], rows: Floats) -> Self:
        return cls(name, header, ([n, *row.tolist()] for n, row in zip(steps, rows, strict=True)))


class Story(Generic[SceneOptions]):
    """Subclasses compute in `prepare` and speak in `tell`.

    What depends on which steps are shown (`timeline.steps`) goes in a cached property.
    """

    ticks_per_second: float = 4
    """Four changes a second are two flashes; WCAG 2.3.1 allows three."""
    default_suffix: ClassVar[str] = ".mp4"
    title: str
    subject: str = ""
    """What the clip is about, for its default file name."""
    stride: int = 1
    """A time-lapse skips whole multiples of this many steps."""

    def __init__(self, options: SceneOptions, revise: Revision = list) -> None:
        """`revise` may reword the beats or give them more time."""
        self.options = options
        self.theme, self.notes = load_theme(options.theme)
        if options.font:
            self.theme = replace(self.theme, font=options.font)
        self.prepare()
        if options.title is not None:
            self.title = options.title
        self.timeline = Timeline(
            revise(list(self.tell())),
            options.frame_rate,
            options.duration,
            stride=self.stride,
            ticks_per_second=self.ticks_per_second,
        )
        captions = [] if options.no_captions else [beat.caption for beat in self.timeline.beats]
        self._require_glyphs(self.title, *captions)

    def _require_glyphs(self, *texts: str) -> None:
        """Report a missing font now, rather than after Manim has loaded."""
        for character in sorted(set("".join(texts))):
            typeset(character, SMALLEST, family=self.theme.font)

    def prepare(self) -> None:
        """Check the input, do the mathematics and set `title`."""
        raise NotImplementedError

    def tell(self) -> Iterable[Beat]:
        raise NotImplementedError

    def tables(self) -> Iterable[Table]:
        return ()

    def print_notes(self) -> None:
        """Say on standard error how the input was read."""
        for note in self.notes:
            print(note, file=sys.stderr)

    def read(self, source: object) -> Chain:
        assert isinstance(self.options, ReadingOptions)
        reading = self.options.read(source)
        self.notes += reading.notes
        if len(reading.chain) <= len(self.theme.palette):
            self._require_glyphs(*reading.chain.states)
        self.subject = self.subject or reading.chain.name
        return reading.chain

    def read_drawable(self, source: object) -> Chain:
        chain = self.read(source)
        if len(chain) > MAX_DRAWN_STATES:
            raise InputError(
                f"{chain.name} has {len(chain):,} states, and this scene draws at most "
                f"{MAX_DRAWN_STATES:,}. The pagerank scene and analyze take larger chains."
            )
        return chain

    def cast_of(
        self, chain: Chain, importance: Floats | None = None, always: Sequence[int] = ()
    ) -> Cast:
        """The states' colours and places, with the user's own where they gave them."""
        assert isinstance(self.options, DiagramOptions)
        colors = {}
        for state, wanted in self.options.state_colors(chain).items():
            colors[state] = used = legible(wanted, self.theme.surface)
            note = f"--colors: {wanted} is too faint on this background; using {used}."
            if used != wanted and note not in self.notes:
                self.notes.append(note)
        placement = self.options.placement(chain)
        return Cast(
            chain, self.theme, importance, always=always, colors=colors, placement=placement
        )

    def times(self, vector: str, matrix: str = "P") -> str:
        """The product as the lecturer writes it: "π P", or "P π" by columns."""
        by_rows = self.options.convention == "rows"
        return f"{vector}\u202f{matrix}" if by_rows else f"{matrix}\u202f{vector}"

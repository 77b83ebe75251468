"""The stories of the cards that go between clips."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Any, ClassVar, TypeVar
from unicodedata import normalize

from markovcore.errors import InputError
from markovreel.scenes.layout.box import Box
from markovreel.scenes.lecture.card_layout import Item, Placed, Role, stacked
from markovreel.scenes.options.common import CommonOptions
from markovreel.scenes.options.declare import option
from markovreel.scenes.registry import Entry
from markovreel.scenes.stories.story import Revision, Story
from markovreel.scenes.stories.timeline import Beat

CardOptions = TypeVar("CardOptions", bound=CommonOptions)

MOTIF_HEIGHT = 250
_MOST_CHARACTERS = 2000
_MOST_CHOICES = 6


@dataclass(frozen=True, kw_only=True)
class TitleOptions(CommonOptions):
    text: tuple[str, ...] = option((), "A line or more under the title.")
    byline: str | None = option(None, "The lecturer, the course or the date, in smaller type.")


@dataclass(frozen=True, kw_only=True)
class SectionOptions(CommonOptions):
    label: str | None = option(None, "A word or two over the title, such as Part 2.")
    text: tuple[str, ...] = option((), "A line or more under the title.")


@dataclass(frozen=True, kw_only=True)
class StatementOptions(CommonOptions):
    text: tuple[str, ...] = option((), "A paragraph, or a list of them.")
    formula: str | None = option(None, "Typst mathematics, shown under the text.")
    reading: str | None = option(None, "The formula in words, for narration and subtitles.")


@dataclass(frozen=True, kw_only=True)
class RecapOptions(CommonOptions):
    points: tuple[str, ...] = option((), "A list of short points.")


@dataclass(frozen=True, kw_only=True)
class TextOptions(RecapOptions, StatementOptions):
    pass


@dataclass(frozen=True, kw_only=True)
class QuestionOptions(StatementOptions):
    choices: tuple[str, ...] = option((), "Possible answers, lettered from A.")
    correct: str | None = option(None, "The letter of the right choice.")
    answer: str | None = option(None, "Shown after the time to think.")
    think: float = option(6, "Seconds to think.", minimum=1, maximum=600)

    def check(self) -> None:
        if len(self.choices) > _MOST_CHOICES:
            raise InputError(f"choices: a card has room for {_MOST_CHOICES} at most.")
        letters = list(ascii_uppercase[: len(self.choices)])
        if self.correct is not None and self.correct.upper() not in letters:
            remedy = f"Write one of {', '.join(letters)}." if letters else "Add `choices`."
            raise InputError(f"correct: there is no choice '{self.correct}'. {remedy}")


class CardStory(Story[CardOptions]):
    usual_title: ClassVar[str] = ""
    needs: ClassVar[str]
    """The keys without which the card would be empty."""
    banner: ClassVar[bool] = False
    """Its title is in the middle, rather than at the top."""

    def __init__(self, options: CardOptions, revise: Revision = list) -> None:
        # The card shows its own words.
        super().__init__(replace(options, no_captions=True), revise)

    def contents(self) -> list[Item]:
        raise NotImplementedError

    def prepare(self) -> None:
        self.title = self.options.title or self.usual_title
        self.items = [item for item in self.contents() if item.text.strip()]
        if not self.items or (self.banner and not self.title):
            raise InputError(f"This card needs {self.needs}.")
        if sum(len(item.text) for item in self.items) > _MOST_CHARACTERS:
            raise InputError(f"A card holds {_MOST_CHARACTERS:,} characters at most. Split it.")
        self.rows = self._laid_out()

    def _laid_out(self) -> list[Placed]:
        room = Box.frame(*self.options.pixels).inset(left=100, right=100, top=150, bottom=90)
        return stacked(self.items, self.theme, room.inset(bottom=MOTIF_HEIGHT * self.banner))

    def tell(self) -> Iterator[Beat]:
        for item in self.items:
            yield Beat(item.key, _one_line(item.text), 2.5)


class BannerStory(CardStory[CardOptions]):
    banner = True
    needs = "a title"

    def tell(self) -> Iterator[Beat]:
        lines = [_one_line(item.text) for item in self.items]
        stopped = [line + "." * normalize("NFC", line)[-1].isalnum() for line in lines]
        yield Beat("title", " ".join(stopped), 3.5)


class TitleStory(BannerStory[TitleOptions]):
    def contents(self) -> list[Item]:
        return [
            Item("title", "heading", self.title),
            *(Item("title", "subtitle", line) for line in self.options.text),
            Item("title", "byline", self.options.byline or ""),
        ]


class SectionStory(BannerStory[SectionOptions]):
    def contents(self) -> list[Item]:
        return [
            Item("title", "label", self.options.label or ""),
            Item("title", "heading", self.title),
            *(Item("title", "subtitle", line) for line in self.options.text),
        ]


class RecapStory(CardStory[RecapOptions]):
    usual_title = "Recap"
    needs = "points"

    def contents(self) -> list[Item]:
        return _numbered("point", "point", self.options.points, "✓")


Statement = TypeVar("Statement", bound=StatementOptions)


class StatementStory(CardStory[Statement]):
    def statement(self) -> list[Item]:
        formula = Item("formula", "formula", self.options.formula or "")
        return [*_numbered("text", "text", self.options.text), formula]

    def tell(self) -> Iterator[Beat]:
        for beat in super().tell():
            if beat.key == "formula":
                reading = self.options.reading or ""
                beat = Beat("formula", reading, 4, shows=f"The formula {beat.caption}")
            yield beat


class TextStory(StatementStory[TextOptions]):
    needs = "text, a formula or points"

    def contents(self) -> list[Item]:
        return [*self.statement(), *_numbered("point", "point", self.options.points, "•")]


class QuestionStory(StatementStory[QuestionOptions]):
    usual_title = "Question"
    needs = "text or a formula"

    def contents(self) -> list[Item]:
        if not any(item.text.strip() for item in self.statement()):
            return []
        choices = (
            Item(f"choice-{letter.lower()}", "choice", choice, letter)
            for letter, choice in zip(ascii_uppercase, self.options.choices, strict=False)
        )
        return [*self.statement(), *choices, Item("answer", "answer", self.options.answer or "")]

    def tell(self) -> Iterator[Beat]:
        options, markers = self.options, {item.key: item.marker for item in self.items}
        for beat in super().tell():
            if letter := markers[beat.key]:
                yield Beat(beat.key, f"{letter}: {beat.caption}")
            elif beat.key != "answer":
                yield beat
        yield Beat("think", "", options.think, shows="Time to think.", key_at=0.5)
        if options.answer or options.correct:
            letter = f"{options.correct.upper()}." if options.correct else ""
            yield Beat("answer", _one_line(f"{letter} {options.answer or ''}"), 3, reveal=True)


def _numbered(name: str, role: Role, texts: tuple[str, ...], marker: str = "") -> list[Item]:
    return [Item(f"{name}-{number}", role, text, marker) for number, text in enumerate(texts, 1)]


def _one_line(text: str) -> str:
    return " ".join(part for part in text.replace("\n", " ").split(" ") if part)


class CardEntry(Entry):
    def _load(self, folder: str, suffix: str) -> Any:
        if folder == "stories":
            return globals()[self.name.capitalize() + suffix]
        from markovreel.scenes.lecture.card_view import BannerView, SheetView

        return BannerView if issubclass(self.story, BannerStory) else SheetView


CARDS = {
    name: CardEntry(name, "", "") for name in ("title", "section", "text", "question", "recap")
}

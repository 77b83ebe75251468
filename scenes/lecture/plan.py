"""One clip of a lecture, as its file describes it."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from markovcore.errors import InputError, suggestion
from markovreel.scenes.options.common import CommonOptions
from markovreel.scenes.options.declare import Options, declarations
from markovreel.scenes.registry import Entry
from markovreel.scenes.stories.timeline import Beat


@dataclass(frozen=True)
class Place:
    """Where in a lecture file some keys are."""

    name: str
    keys: Mapping[str, Any] = field(default_factory=dict)
    inherited: Sequence[str] = ()

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turns a message about the command line's options into one about these keys."""
        try:
            yield
        except InputError as error:
            message = re.sub(r"(?<![\w'-])--(?=[a-z])", "", str(error))
            key = self._key_at_fault(message)
            if key and not message.startswith(key):
                message = f"{key}: {message}"
            if key in self.inherited:
                message += f" (This clip takes `{key}` from the top of the file.)"
            raise InputError(f"{self.name}: {message}") from None

    def _key_at_fault(self, message: str) -> str | None:
        opening = re.split(r"[ :.]", message)[0]
        if opening in self.keys:
            return opening
        for key, value in self.keys.items():
            for text in value if isinstance(value, list) else [value]:
                if f"'{text}'" in message or message.startswith(f"{text}: "):
                    return key
        return None


@dataclass(frozen=True)
class Plan:
    number: int
    place: Place
    kind: str
    """Which key makes the clip: scene, card, video or manim."""
    entry: Entry
    options: CommonOptions
    captions: Mapping[str, str]
    descriptions: Mapping[str, str]
    chapter: str | bool | None
    """Its chapter's name, or whether it begins one."""

    @property
    def spliced(self) -> bool:
        return self.kind in ("video", "manim")

    def reworded(self, beats: list[Beat]) -> list[Beat]:
        keys = [beat.key for beat in beats]
        for table, texts in (("captions", self.captions), ("descriptions", self.descriptions)):
            for key in texts:
                if key not in keys:
                    raise InputError(f"{table}: there is no beat '{key}'. {suggestion(key, keys)}")
        return [
            replace(
                beat,
                caption=self.captions.get(beat.key, beat.caption),
                shows=self.descriptions.get(beat.key, beat.shows),
            )
            for beat in beats
        ]


def named_files(options: Options) -> list[Path]:
    """The files and folders that `options` name. A lecture has made their paths absolute."""
    values = [getattr(options, d.name) for d in declarations(type(options)) if d.path]
    items = [item for value in values for item in (value if isinstance(value, tuple) else [value])]
    return [Path(item) for item in items if isinstance(item, str) and os.path.isabs(item)]  # noqa: PTH117

"""The templates of pages and snippets, in which users' text stays text."""

import base64
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from markovreel.scenes.files.texts import clock

# Besides HTML's own, the characters that Markdown, Jinja, Liquid and shortcodes would act on.
_ACTIVE = re.compile(r"""[&<>"'{}\[\]`*_$\\@^~|]""")
_CHUNK = 3 << 18


def _as_text(value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    return Markup(_ACTIVE.sub(lambda found: f"&#{ord(found[0])};", str(value)))


def data_url(kind: str, content: bytes | Path) -> Iterator[Markup]:
    """In pieces, so that a long video is never held in memory."""
    yield Markup(f"data:{kind};base64,")
    if isinstance(content, bytes):
        yield Markup(base64.b64encode(content).decode())
        return
    with content.open("rb") as file:
        for chunk in iter(partial(file.read, _CHUNK), b""):
            yield Markup(base64.b64encode(chunk).decode())


TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    finalize=_as_text,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TEMPLATES.filters["clock"] = clock

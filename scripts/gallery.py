"""Writes docs/scenes.md, the gallery and reference, from the registry and the declared options."""

import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from PIL import Image

from markovcore.presets import PRESETS
from markovreel.cli import build_app
from markovreel.scenes.options.chains import ReadingOptions
from markovreel.scenes.options.common import CommonOptions
from markovreel.scenes.options.declare import Declared, declarations
from markovreel.scenes.options.diagrams import DiagramOptions
from markovreel.scenes.registry import SCENES

DOCS = Path(__file__).resolve().parents[1] / "docs"


def table(options: Iterable[Declared]) -> Iterator[str]:
    yield from ("| option | meaning | default |", "|---|---|---|")
    for option in options:
        flags = ", ".join(f"`{flag}`" for flag in (option.short, option.flag) if flag)
        meaning = option.help
        if option.choices:
            meaning += " One of " + ", ".join(f"`{choice}`" for choice in option.choices) + "."
        if option.maximum is not None and option.maximum < 2**32:
            meaning += f" From {option.minimum:,} to {option.maximum:,}."
        default = f"`{option.shown_default}`" if option.shown_default else ""
        meaning = meaning.replace("|", "\\|")
        yield f"| {flags} | {meaning} | {default} |"
    yield ""


def page() -> Iterator[str]:
    yield "<!-- Written by scripts/gallery. Edit the registry or the options instead. -->"
    yield "# Scenes\n"
    yield "Every scene works with no arguments. Each picture is a frame of the command above it.\n"
    yield " · ".join(f"[{name}](#{name})" for name in SCENES) + "\n"
    common, reading = declarations(CommonOptions), declarations(ReadingOptions)
    drawing = [option for option in declarations(DiagramOptions) if option not in common + reading]
    for name, entry in SCENES.items():
        yield f"## {name}\n\n{entry.summary}\n\n    markovreel {name} {entry.example}\n"
        yield f"![{entry.summary}](gallery/{name}.png)\n"
        own = (o for o in declarations(entry.options) if o not in declarations(DiagramOptions))
        yield from table(sorted(own, key=lambda option: not option.positional))
    yield "## Options of every scene\n"
    yield from table(common)
    yield "## Options of scenes that take a CHAIN\n\nSee [Chains](chains.md).\n"
    yield from table(reading)
    yield "## Options of scenes that draw a diagram\n\nSee [Diagrams](diagrams.md).\n"
    yield from table(drawing)
    yield "## Presets\n\nParameters may be left out.\n\n| CHAIN | what it is |\n|---|---|"
    yield from (f"| `{preset.usage}` | {preset.summary} |" for preset in PRESETS.values())


def draw_pictures() -> None:
    (DOCS / "gallery").mkdir(exist_ok=True)
    for name, entry in SCENES.items():
        path = DOCS / "gallery" / f"{name}.png"
        arguments = [name, *shlex.split(entry.example), "-q", "m", "-o", str(path)]
        build_app(arguments)(arguments, standalone_mode=False)
        Image.open(path).save(path, optimize=True)


if __name__ == "__main__":
    (DOCS / "scenes.md").write_text("\n".join(page()) + "\n", "utf-8")
    draw_pictures()

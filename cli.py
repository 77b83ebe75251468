"""The `markovreel` command. Each scene's options come from its declaration."""

import gc
import inspect
import signal
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from importlib import import_module
from typing import Any

import typer

from markovcore.errors import InputError
from markovreel.scenes.errors import RenderError
from markovreel.scenes.registry import SCENES, Entry

_HELP = "Turn a Markov chain into a captioned lecture video."
_GROUP_ORDER = ("Scene", "Output", "Look", "Narration", "Reading the chain")


@dataclass(frozen=True)
class _Command:
    summary: str
    example: str
    options: Callable[[], Any]
    """Imports and returns its options class."""
    run: Callable[[dict[str, Any]], None]


def _render(entry: Entry, given: dict[str, Any]) -> None:
    from markovreel.scenes.render import render

    print(*render(entry.name, **given).paths, sep="\n")


def _analyze_options() -> Any:
    from markovreel.scenes.options.analyze import AnalyzeOptions

    return AnalyzeOptions


def _analyze(given: dict[str, Any]) -> None:
    from markovcore.analysis import analyze
    from markovcore.report import as_json, as_text

    options = _analyze_options().parse(given)
    reading = options.read(options.source)
    for note in reading.notes:
        print(note, file=sys.stderr)
    analysis = analyze(
        reading.chain,
        damping=options.follow,
        start=options.start,
        steps=options.steps,
        epsilon=options.epsilon,
    )
    print(as_json(analysis) if options.json else as_text(analysis))


def _list() -> None:
    """Show the scenes and the preset chains."""
    from markovcore.presets import PRESETS

    sections = {
        "Scenes": [(entry.name, entry.summary) for entry in SCENES.values()],
        "Presets": [(preset.usage, preset.summary) for preset in PRESETS.values()],
    }
    width = max(len(name) for rows in sections.values() for name, _ in rows)
    for heading, rows in sections.items():
        print(heading, *(f"  {name:{width}}  {summary}" for name, summary in rows), "", sep="\n")
    print("Try: markovreel surfer web5")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("markovreel"))
        raise typer.Exit


def _program(
    _: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version."),
) -> None:
    """The options that come before any command."""


def _commands() -> dict[str, _Command]:
    commands = {
        name: _Command(
            entry.summary,
            entry.example,
            partial(getattr, entry, "options"),
            partial(_render, entry),
        )
        for name, entry in SCENES.items()
    }
    summary = "Print a chain's mathematics: classes, stationary distributions, times, PageRank."
    commands["analyze"] = _Command(summary, "web5 --start A --steps 3", _analyze_options, _analyze)
    for name, summary, example in (
        ("lecture", "Render a whole lecture from a TOML file.", "week1.toml -o week1.mp4"),
        ("cache", "Show or clear the cache of lectures' clips and of speech.", "--clear"),
    ):
        options = partial(_from_lectures, "options", f"{name.capitalize()}Command")
        commands[name] = _Command(summary, example, options, partial(_run_lectures, name))
    return commands


def _from_lectures(module: str, name: str) -> Any:
    return getattr(import_module(f"markovreel.scenes.lecture.{module}"), name)


def _run_lectures(command: str, given: dict[str, Any]) -> None:
    _from_lectures("commands", f"run_{command}")(given)


def _signature(options: Any) -> inspect.Signature:
    from markovreel.scenes.options.declare import declarations

    parameters = []
    for declared in sorted(declarations(options), key=lambda d: _GROUP_ORDER.index(d.group)):
        # Typer hands over text; the declaration checks it, in the same words for every interface.
        kind: Any = bool if declared.kind is bool else list[str] if declared.many else str
        shown = declared.shown_default
        names = {int: "N", float: "NUMBER", Fraction: "NUMBER", str: "TEXT"}
        choices = "|".join(declared.choices)
        listed = f" One of {', '.join(declared.choices)}." if len(choices) > 16 else ""
        metavar = "NAME" if listed else choices or names.get(declared.kind, " ")
        details: dict[str, Any] = {
            "help": declared.help + listed + (f" Default: {shown}." if shown else ""),
            "metavar": declared.metavar or metavar,
            "show_default": False,
        }
        if declared.positional:
            info = typer.Argument(... if declared.default is None else None, **details)
        else:
            flags = filter(None, (declared.short, declared.flag))
            info = typer.Option(None, *flags, rich_help_panel=declared.group, **details)
        by_name = inspect.Parameter.KEYWORD_ONLY
        parameters.append(
            inspect.Parameter(declared.name, by_name, default=info, annotation=kind | None)
        )
    return inspect.Signature(parameters)


def build_app(arguments: Sequence[str]) -> typer.Typer:
    """Only the command being run gets its options, so that no other scene is imported."""
    app = typer.Typer(
        help=_HELP,
        epilog="Example: markovreel surfer web5",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_program)
    for name, command in _commands().items():

        def callback(command: _Command = command, /, **given: Any) -> None:
            command.run({key: value for key, value in given.items() if value not in (None, [])})

        chosen = name in arguments[:1]
        signature = _signature(command.options()) if chosen else inspect.Signature()
        callback.__signature__ = signature  # type: ignore[attr-defined]
        callback.__annotations__ = {p.name: p.annotation for p in signature.parameters.values()}
        example = f"Example: markovreel {name} {command.example}"
        panel = "Scenes" if name in SCENES else "Other commands"
        app.command(name, help=command.summary, epilog=example, rich_help_panel=panel)(callback)
    app.command("list", epilog="Example: markovreel list", rich_help_panel="Other commands")(_list)
    return app


def main() -> None:
    # Start-up makes many objects and no garbage; collecting would add a tenth to its time.
    gc.set_threshold(200_000, 50, 100)
    # Unwinding removes the scratch files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]

    try:
        build_app(sys.argv[1:])(prog_name="markovreel")
    except (InputError, RenderError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    finally:
        # Tearing down Manim's modules one object at a time takes as long as drawing a still.
        gc.freeze()


if __name__ == "__main__":
    main()

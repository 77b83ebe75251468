"""Reading a lecture file, in version 1 of the format that docs/lectures.md sets out."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markovcore.errors import InputError, suggestion
from markovcore.presets import is_preset
from markovreel.scenes.lecture.cards import CARDS
from markovreel.scenes.lecture.footage import SPLICES
from markovreel.scenes.lecture.options import LectureOptions
from markovreel.scenes.lecture.plan import Place, Plan
from markovreel.scenes.options.common import OutputOptions
from markovreel.scenes.options.declare import Declared, Options, declarations
from markovreel.scenes.registry import SCENES, Entry
from markovreel.scenes.style.theme import THEMES

VERSION = 1
MAX_BYTES = 1_000_000
MAX_CLIPS = 500
MAX_CAPTION = 400
KINDS = ("scene", "card", "video", "manim")
CLIP_KEYS = (*KINDS, "captions", "descriptions", "chapter")
"""The format's own, which no scene may use for an option."""
OUTPUT_KEYS = (*(declared.key for declared in declarations(OutputOptions)), "at", "storyboard")
PICTURE_KEYS = ("quality", "fps", "size")
"""Clips are joined without encoding them again, so they all share these."""

_RIVALS = ({"damping", "teleport"}, {"by-rows", "by-columns"})
_FILE_NAME = re.compile(r"[^\[{\n;>]*\.[A-Za-z]\w{1,7}")
_CLIP_HEADER = re.compile(r"\s*\[\[\s*clip\s*\]\]")

Keys = dict[str, Any]


@dataclass(frozen=True)
class Lecture:
    path: Path
    title: str
    options: LectureOptions
    clips: tuple[Plan, ...]


def read_lecture(path: Path, overrides: Mapping[str, Any]) -> Lecture:
    """`overrides` replace keys at the top of the file. Their paths are not relative to it."""
    text = _text(path)
    top = _parsed(text, path)
    with Place(str(path)).blamed():
        top = _spelled(top)
        _check_version(top.pop("version", VERSION))
        tables = _clip_tables(top.pop("clip", None), top)
    lines = [n for n, line in enumerate(text.split("\n"), 1) if _CLIP_HEADER.match(line)]
    places = [
        f"{path}, clip {number}"
        + (f" (line {lines[number - 1]})" if len(lines) == len(tables) else "")
        for number in range(1, len(tables) + 1)
    ]
    entries = []
    for table, place in zip(tables, places, strict=True):
        with Place(place).blamed():
            entries.append(_entry(table))

    folder, own = path.absolute().parent, _declared(LectureOptions)
    given = _spelled({key: value for key, value in overrides.items() if value is not None})
    LectureOptions.parse(given)
    given = _located(given, own, Path.cwd())
    with Place(str(path), top).blamed():
        _check_top(top, [entry for _, entry in entries])
        mine = _located({key: top[key] for key in top if key in own}, own, folder)
        if "output" in mine:
            # Joined as text, so that a folder keeps its closing slash.
            names = own["output"].checked(mine["output"])
            mine["output"] = [os.path.join(folder, os.path.expanduser(n)) for n in names]  # noqa: PTH111, PTH118
        options = LectureOptions.parse(mine | given)
    title = options.title or path.stem
    defaults = {k: v for k, v in (top | given).items() if k not in (*OUTPUT_KEYS, "title")}
    plans = (
        _plan(number, place, *entry, table, defaults, folder, title)
        for number, (place, entry, table) in enumerate(zip(places, entries, tables, strict=True), 1)
    )
    return Lecture(path, title, options, tuple(plans))


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"{path} is over {MAX_BYTES:,} bytes. Is it the lecture's TOML file?")
        return data.decode("utf-8-sig")
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. To start one, add --init.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _parsed(text: str, path: Path) -> Keys:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        where = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(where[1]) - 1] if where else ""
        hints = {
            r"[“”‘’]": " Use straight quotes.",
            r"\\": " Put text with backslashes in 'single quotes'.",
            r"[\u00a0\u200b]": " That line has an invisible character. Type it again.",
            r"=\s*[^\s\"'[{]": ' Put text, fractions and lists such as 1,7 in "quotes".',
            r"^\s*\[clip\]": " Begin each clip with [[clip]].",
        }
        hint = next((hint for pattern, hint in hints.items() if re.search(pattern, line)), "")
        raise InputError(f"{path} is not valid TOML: {error}.{hint}") from None


def _spelled(table: Mapping[str, Any]) -> Keys:
    keys: Keys = {}
    for typed, value in table.items():
        if (key := typed.rstrip("_").replace("_", "-")) in keys:
            raise InputError(f"{key} is given twice. Remove one.")
        keys[key] = value
    return keys


def _check_version(version: object) -> None:
    if type(version) is not int or version < 1:
        raise InputError(f"version must be {VERSION}, without quotes.")
    if version > VERSION:
        raise InputError(f"version {version} needs a newer markovreel. This one reads {VERSION}.")


def _clip_tables(clips: object, top: Keys) -> list[Keys]:
    if not (isinstance(clips, list) and clips and all(isinstance(c, dict) for c in clips)):
        typed = [key for key, value in top.items() if key.lower().startswith("cl") and value]
        instead = f", not [[{typed[0]}]]" if typed else ""
        raise InputError(f"There are no clips. Begin each with the line [[clip]]{instead}.")
    if len(clips) > MAX_CLIPS:
        raise InputError(f"A lecture has at most {MAX_CLIPS} clips. Split it.")
    return clips


def _entry(table: Keys) -> tuple[str, Entry]:
    kinds = [kind for kind in KINDS if kind in table]
    if len(kinds) > 1:
        raise InputError(f"Give either {kinds[0]} or {kinds[1]}. Is a [[clip]] line missing?")
    if not kinds:
        hints = ((key, suggestion(key, KINDS)) for key in table)
        near = next((f" There is no key '{k}'. {h}" for k, h in hints if h.endswith("?")), "")
        raise InputError(f"Say what the clip is, with scene, card, video or manim.{near}")
    kind, name = kinds[0], str(table[kinds[0]])
    if kind in SPLICES:
        return kind, SPLICES[kind]
    known: Mapping[str, Entry] = SCENES if kind == "scene" else CARDS
    if name not in known:
        other = "card" if name in CARDS else "scene" if name in SCENES else ""
        hint = f'Write {other} = "{name}".' if other else suggestion(name, known)
        raise InputError(f"{kind}: there is no {kind} '{name}'. {hint}")
    return kind, known[name]


def _declared(options: type[Options]) -> dict[str, Declared]:
    return {declared.key: declared for declared in declarations(options)}


def _keys_of(entries: Iterable[Entry]) -> set[str]:
    return {key for entry in set(entries) for key in _declared(entry.options)}


def _check_top(top: Keys, used: list[Entry]) -> None:
    known = _keys_of(used) | {"title", "version", "clip", *OUTPUT_KEYS}
    for key in top:
        if key in CLIP_KEYS:
            raise InputError(f"{key} belongs to one clip. Move it under a [[clip]] line.")
        # A default stays valid when the last clip that used it is taken out.
        if key not in known:
            known |= _keys_of([*SCENES.values(), *CARDS.values(), *SPLICES.values()])
        if key not in known:
            raise InputError(f"There is no key '{key}'. {suggestion(key, sorted(known))}")


def _plan(
    number: int,
    where: str,
    kind: str,
    entry: Entry,
    table: Keys,
    defaults: Keys,
    folder: Path,
    lecture_title: str,
) -> Plan:
    declared = _declared(entry.options)
    with Place(where).blamed():
        table = _spelled(table)
        for key in table:
            if key in (*OUTPUT_KEYS, *PICTURE_KEYS, "version"):
                raise InputError(
                    f"{key} is for the whole lecture. Move it above the first [[clip]]."
                )
            if key not in (*declared, *CLIP_KEYS):
                hint = suggestion(key, [*declared, *CLIP_KEYS])
                raise InputError(f"{entry.name} has no key '{key}'. {hint}")
        own = {key: value for key, value in table.items() if key in declared}
        overruled = set(own).union(*(rivals for rivals in _RIVALS if rivals & set(own)))
        inherited = {k: v for k, v in defaults.items() if k in declared and k not in overruled}
        keys = _located(inherited | own, declared, folder)
        captions, descriptions = (_texts(table, name) for name in ("captions", "descriptions"))
        if not isinstance(chapter := table.get("chapter"), str | bool | None) or chapter == "":
            raise InputError("chapter must be a name in quotes, true or false.")
    if entry is CARDS["title"]:
        keys.setdefault("title", lecture_title)
    place = Place(where, keys, tuple(inherited))
    with place.blamed():
        options = entry.options.parse(keys)
    return Plan(number, place, kind, entry, options, captions, descriptions, chapter)


def _texts(table: Keys, name: str) -> dict[str, str]:
    texts = table.get(name, {})
    if not isinstance(texts, dict):
        raise InputError(f'{name} must be a table of beats: {name}.question = "Your words."')
    for key, text in texts.items():
        if not (isinstance(text, str) or text is False):
            raise InputError(f'{name}.{key} must be text in quotes, or "" to drop it.')
        if name == "captions" and len(text or "") > MAX_CAPTION:
            raise InputError(f"captions.{key} is over {MAX_CAPTION} characters. Shorten it.")
    return {key: (text or "").strip() for key, text in texts.items()}


def _located(keys: Keys, declared: Mapping[str, Declared], folder: Path) -> Keys:
    """With an absolute path for every value that names a file."""
    located = dict(keys)
    for key, value in keys.items():
        if isinstance(value, dict) and declared[key].kind is not object:
            raise InputError(f"{key} cannot be a table. Write it in quotes.")
        if declared[key].path:
            several = declared[key].many and isinstance(value, list | tuple)
            paths = [_path(key, item, folder) for item in (value if several else [value])]
            located[key] = paths if several else paths[0]
    return located


def _path(key: str, value: Any, folder: Path) -> Any:
    if not isinstance(value, str | os.PathLike) or not (name := os.fsdecode(value)):
        return value
    if name == "-":
        raise InputError(f"{key}: a lecture cannot read standard input. Name a file.")
    if (key == "theme" and name.lower() in THEMES) or (key == "chain" and is_preset(name)):
        return name
    path = folder / os.path.expanduser(name)  # noqa: PTH111 (pathlib's raises on "~nobody")
    # A file of that name in the current folder must not stand in for a missing one.
    on_disk = any(map(os.path.exists, (str(path), name)))
    may_be_a_name = key in ("chain", "theme", "font", "voice") and not _FILE_NAME.fullmatch(name)
    return str(path) if on_disk or not may_be_a_name else name

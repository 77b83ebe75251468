"""A scene from the lecturer's own Manim file, rendered by stock Manim in a process of its own."""

import ast
import json
import subprocess
import sys
from dataclasses import fields, replace
from pathlib import Path

from markovcore.errors import InputError, suggestion
from markovreel.scenes.lecture.footage import SPLICES, ManimOptions, SpliceOptions, VideoOptions
from markovreel.scenes.lecture.plan import Plan

_LINES_OF_ERROR = 8


def scene_class(options: ManimOptions) -> str:
    """Found without running the file."""
    path = Path(options.manim)
    try:
        tree = ast.parse(path.read_bytes())
    except OSError as error:
        raise InputError(f"manim: cannot read {path}: {error.strerror}.") from None
    except (SyntaxError, ValueError) as error:
        raise InputError(f"manim: {path} is not valid Python: {error}.") from None
    for used in options.uses:
        if not Path(used).is_file():
            raise InputError(f"uses: {used} is not a file.")
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef) and node.bases]
    names = [node.name for node in classes]
    if not names:
        raise InputError(f"manim: {path} defines no scene.")
    if options.class_ is None:
        scenes = [c.name for c in classes if any("Scene" in ast.unparse(b) for b in c.bases)]
        if len(scenes or names) > 1:
            raise InputError(f"class: say which scene, from {', '.join(scenes or names)}.")
        return (scenes or names)[0]
    if options.class_ not in names:
        hint = suggestion(options.class_, names)
        raise InputError(f"class: {path.name} has no scene '{options.class_}'. {hint}")
    return options.class_


def filmed(plan: Plan, scratch: Path) -> tuple[Plan, dict[str, str]]:
    """The plan of a video of the scene, and the fingerprints of the files that it read."""
    options = plan.options
    assert isinstance(options, ManimOptions)
    name, path = scene_class(options), Path(options.manim)
    request = {
        "file": str(path),
        "scene": name,
        "size": options.pixels,
        "rate": float(options.frame_rate),
        "scratch": str(scratch),
    }
    done = subprocess.run(
        [sys.executable, "-B", "-P", "-m", f"{__name__}_runner", json.dumps(request)],
        cwd=path.parent,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    report = scratch / "report.json"
    if done.returncode or not report.exists():
        cause = "\n".join(done.stderr.splitlines()[-_LINES_OF_ERROR:])
        raise InputError(f"manim: {name} failed.\n{cause}")
    video, read = json.loads(report.read_text())
    shared = {field.name: getattr(options, field.name) for field in fields(SpliceOptions)}
    if options.subtitles is None and (own := Path(video).with_suffix(".srt")).exists():
        shared["subtitles"] = str(own)
    spliced = VideoOptions.parse(shared | {"video": video, "title": options.title or name})
    return replace(plan, entry=SPLICES["video"], options=spliced), read

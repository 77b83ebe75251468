"""The program that `own_scene` runs: it renders one scene, and reports the files that it read."""

import json
import os
import runpy
import site
import sys
import traceback
from pathlib import Path
from typing import Any

from markovreel.scenes.cache import file_fingerprint


def main(request: dict[str, Any]) -> None:
    from manim import Scene, config

    file, scratch = Path(request["file"]), Path(request["scratch"])
    width, height = config.pixel_width, config.pixel_height = request["size"]
    config.frame_width = config.frame_height * width / height
    config.frame_rate = request["rate"]
    config.media_dir, config.disable_caching, config.progress_bar = str(scratch), True, "none"
    config.preview, config.verbosity = False, "ERROR"

    system = [
        sys.prefix,
        sys.base_prefix,
        site.getusersitepackages(),
        str(scratch),
        "/proc",
        "/sys",
    ]
    read: dict[str, str] = {}

    def note(event: str, details: tuple[Any, ...]) -> None:
        if (
            event != "open"
            or isinstance(details[0], int)
            or details[2] & (os.O_WRONLY | os.O_CREAT)
        ):
            return
        path = Path(os.fsdecode(details[0])).absolute()
        if str(path) not in read and path.is_file() and not any(map(path.is_relative_to, system)):
            # Taking the fingerprint opens the file again.
            read[str(path)] = ""
            read[str(path)] = file_fingerprint(path)

    sys.addaudithook(note)
    sys.path.insert(0, str(file.parent))
    # With no bytecode to find, every module that the scene imports is opened as source.
    sys.pycache_prefix = str(scratch)
    try:
        scene = runpy.run_path(str(file), run_name=file.stem)[request["scene"]]()
        if not isinstance(scene, Scene):
            sys.exit("It is not a Manim Scene.")
        scene.render()
    except Exception as error:
        stack = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in stack if frame.filename == str(file)][-1:]
        sys.exit("".join(traceback.format_list(own) + traceback.format_exception_only(error)))
    if not scene.renderer.num_plays:
        sys.exit("It has no animation. End it with self.wait().")

    video = str(scene.renderer.file_writer.movie_file_path)
    (scratch / "report.json").write_text(json.dumps([video, read]))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))

"""One command turns a Markov chain into a captioned lecture video."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markovcore.errors import InputError
    from markovreel.scenes.errors import RenderError
    from markovreel.scenes.lecture.build import LectureFiles, render_lecture
    from markovreel.scenes.render import Clip, render

__all__ = ["Clip", "InputError", "LectureFiles", "RenderError", "render", "render_lecture"]

_HOMES = {
    "Clip": "markovreel.scenes.render",
    "InputError": "markovcore.errors",
    "LectureFiles": "markovreel.scenes.lecture.build",
    "RenderError": "markovreel.scenes.errors",
    "render": "markovreel.scenes.render",
    "render_lecture": "markovreel.scenes.lecture.build",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command line starts at once.
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module 'markovreel' has no attribute '{name}'")


def _diagram_png(chain: object) -> Any:
    return import_module("markovreel.scenes.files.notebook").diagram_png(chain)


# In a notebook, a chain shows as its diagram. Naming the type keeps this from importing it.
if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    _formatter = _shell.display_formatter.formatters["image/png"]
    _formatter.for_type_by_name("markovcore.chain", "Chain", _diagram_png)

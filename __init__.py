"""One command turns a Markov chain into a captioned lecture video."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markovcore.errors import InputError
    from markovreel.scenes.errors import RenderError
    from markovreel.scenes.render import Clip, render

__all__ = ["Clip", "InputError", "RenderError", "render"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command line starts at once.
    if name in __all__:
        return getattr(import_module("markovreel.scenes.render"), name)
    raise AttributeError(f"module 'markovreel' has no attribute '{name}'")

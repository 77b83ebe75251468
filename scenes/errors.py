"""Failures that are not the input's fault."""


class RenderError(RuntimeError):
    """The input was good, but the file could not be made."""

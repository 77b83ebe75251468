"""Readers that turn a preset name, a file, inline text or a Python object into a `Chain`.

`source` finds the input and `formats` picks its reader. Every reader returns `Weights`;
`interpretation` decides what those mean, and `assembly` scales them into the chain.
"""

from markovcore.reading.request import Layout, Orientation
from markovcore.reading.source import Reading, read_chain

__all__ = ["Layout", "Orientation", "Reading", "read_chain"]

import subprocess
import sys

import pytest

# Runs the command, and then says whether that imported Manim.
_COMMAND = """
import atexit, sys
atexit.register(lambda: "manim" in sys.modules and print("MANIM IMPORTED", file=sys.stderr))
from markovreel.cli import main
main()
"""


@pytest.fixture
def command(tmp_path):
    """Runs `markovreel ARGUMENTS` in an empty folder."""

    def run(*arguments, **details):
        line = [sys.executable, "-c", _COMMAND, *map(str, arguments)]
        return subprocess.run(
            line, cwd=tmp_path, capture_output=True, text=True, timeout=240, **details
        )

    return run

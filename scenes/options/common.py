"""The options of every scene."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Literal
from urllib.parse import quote

from markovcore.errors import InputError
from markovreel.scenes.options.declare import Options, option
from markovreel.scenes.options.narration import NarrationOptions

MAX_SECONDS = 3600
_SIDES = range(128, 4097)
_WIDEST = 2.4
_GIF_SIDE, _GIF_RATE = 960, 15
_ADDRESS = re.compile(r"(https?://[^/?#\s]+|[^:/?#\s][^:/?#]*|(?=/))(/[^?#]*)?", re.IGNORECASE)
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*")
_QUALITIES = {
    "l": (854, 480, 15),
    "m": (1280, 720, 30),
    "h": (1920, 1080, 60),
    "p": (2560, 1440, 60),
    "k": (3840, 2160, 60),
}

_output = partial(option, group="Output")
_look = partial(option, group="Look")


@dataclass(frozen=True, kw_only=True)
class OutputOptions(Options):
    """Which files to write, of a scene or of a lecture."""

    output: tuple[str, ...] = _output(
        (),
        "What to write: .mp4, .webm, .mov, .gif, .html, .pptx, .pdf, a still as .png or .svg, "
        "or folder/ for a course kit. May be repeated. By default, a new file in this folder.",
        short="-o",
        metavar="FILE",
    )
    transparent: bool = _output(False, "Leave out the background of .mov, .webm, .png and .svg.")
    pause: bool = _output(False, "Ask “what happens next?” before each reveal, in page and slides.")
    base_url: str | None = _output(
        None, "Where the kit's files will be hosted, for its snippets.", metavar="URL"
    )
    language: str = _output(
        "en", "Tells browsers and screen readers the language of reworded captions.", metavar="TAG"
    )
    preview: bool = _output(False, "Open the result.")

    def check(self) -> None:
        if not _LANGUAGE.fullmatch(self.language):
            raise InputError(
                f"--language must be a tag such as de or pt-BR, not '{self.language}'."
            )
        if self.base_url is not None and not _ADDRESS.fullmatch(self.base_url):
            raise InputError(
                f"--base-url must be a folder's address, such as https://example.edu/week1/ or "
                f"/media/week1/, with no ? or #. '{self.base_url}' is not."
            )

    @property
    def hosted_at(self) -> str | None:
        """The base URL, encoded, and ending in a slash."""
        return self.base_url and quote(self.base_url.rstrip("/"), "/:%@+,;=") + "/"

    @property
    def gif_limits(self) -> tuple[int, float]:
        """A GIF's longest side and its frames per second, at most."""
        return _GIF_SIDE, _GIF_RATE


@dataclass(frozen=True, kw_only=True)
class CommonOptions(NarrationOptions, OutputOptions):
    quality: Literal["l", "m", "h", "p", "k"] = _output(
        "h", "l is 480p15, m 720p30, h 1080p60, p 1440p60 and k 2160p60.", short="-q"
    )
    fps: float | None = _output(None, "Frames per second.", minimum=1, maximum=240)
    size: str | None = _output(None, "Pixels, such as 1440x1080 or 1080x1920.", metavar="WxH")
    duration: float | None = _output(
        None,
        "The length of the whole clip. By default, long enough to read every caption.",
        metavar="SECONDS",
        minimum=1,
        maximum=MAX_SECONDS,
    )
    at: float | None = _output(
        None, "Write one still, of this moment.", metavar="SECONDS", minimum=0
    )
    storyboard: bool = _output(False, "Write one image with every beat's key frame and caption.")
    theme: str = _look("dark", "dark, light or a theme file.", metavar="THEME", path=True)
    font: str | None = _look(None, "An installed font's name, or a font file.", path=True)
    title: str | None = _look(None, "Replaces the scene's own title.")
    no_captions: bool = _look(False, "Leave the captions out of the picture.")
    convention: Literal["rows", "columns"] = _look(
        "rows", "Show distributions as rows (πP) or columns (Pπ). Files are read as before."
    )

    def check(self) -> None:
        width, height = self.pixels
        if width not in _SIDES or height not in _SIDES:
            raise InputError(f"--size: each side must be from {_SIDES[0]} to {_SIDES[-1]} pixels.")
        if width % 2 or height % 2:
            even = f"{width + width % 2}x{height + height % 2}"
            raise InputError(f"--size: video needs even sides. Try {even}.")
        if max(width, height) > _WIDEST * min(width, height):
            raise InputError(f"--size: one side may be at most {_WIDEST} times the other.")
        if self.storyboard and self.at is not None:
            raise InputError("Give either --storyboard or --at, not both.")
        if self.storyboard and self.transparent:
            raise InputError("Give either --storyboard or --transparent, not both.")

    @property
    def pixels(self) -> tuple[int, int]:
        if self.size is None:
            return _QUALITIES[self.quality][:2]
        if not (sides := re.fullmatch(r"\s*(\d{1,9})\s*[xX×,]\s*(\d{1,9})\s*", self.size)):
            raise InputError(f"--size must look like 1920x1080, not '{self.size}'.")
        return int(sides[1]), int(sides[2])

    @property
    def frame_rate(self) -> Fraction:
        return Fraction(self.fps or _QUALITIES[self.quality][2]).limit_denominator(1001)

    @property
    def gif_limits(self) -> tuple[int, float]:
        return max(self.pixels) if self.size else _GIF_SIDE, self.fps or _GIF_RATE

"""Options for giving a clip a voice."""

from dataclasses import dataclass
from functools import partial

from markovreel.scenes.options.declare import Options, option

USUAL_VOICE = "en_US-ljspeech-medium"

_narration = partial(option, group="Narration")


@dataclass(frozen=True, kw_only=True)
class NarrationOptions(Options):
    narrate: bool = _narration(False, "Speak the captions. Beats stretch to fit the speech.")
    voice: str = _narration(
        USUAL_VOICE,
        "For --narrate: a Piper voice's name, which is downloaded once, or a folder with a voice.",
        metavar="VOICE",
        path=True,
    )
    recording: str | None = _narration(
        None,
        "Your own narration: one sound file for the whole clip, or a folder with a file for each "
        "beat, named as --storyboard names the beats.",
        metavar="FILE",
        path=True,
    )

    @property
    def has_sound(self) -> bool:
        return self.narrate or self.recording is not None

"""Fitting beats to speech, and laying that speech on the timeline."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from markovcore.errors import InputError, suggestion
from markovreel.scenes.files.reel import Audio
from markovreel.scenes.narration import SAMPLE_RATE
from markovreel.scenes.narration.sound import Samples, lay, levelled, read_sound, silence
from markovreel.scenes.narration.voice import Voice
from markovreel.scenes.options.narration import NarrationOptions
from markovreel.scenes.stories.timeline import Beat, Timeline

_BEFORE_SPEECH, _AFTER_SPEECH = 0.3, 0.5
_SOUND_FILES = {".wav", ".mp3", ".m4a", ".aac", ".flac", ".ogg", ".opus", ".aif", ".aiff", ".wma"}


class Track:
    """Call `fit` on a story's beats, and then `laid_on` with the timeline made from them."""

    def __init__(self, options: NarrationOptions, duration: float | None) -> None:
        self.duration = duration
        self.recording = None if options.recording is None else Path(options.recording)
        self.in_one_piece = self.recording is not None and not self.recording.is_dir()
        self.voice = None if self.recording else Voice(options.voice)
        self.pieces: dict[str, Samples] = {}
        """What is heard from the start of a beat, by the beat's key."""

    def fit(self, beats: Sequence[Beat]) -> list[Beat]:
        if self.recording and self.in_one_piece:
            whole = self.pieces[beats[0].key] = levelled(read_sound(self.recording))
            share = len(whole) / SAMPLE_RATE / sum(beat.length for beat in beats)
            needs = [share * beat.length for beat in beats]
        else:
            if self.voice:
                self.pieces = {b.key: self.voice.say(b.caption) for b in beats if b.caption}
            elif self.recording:
                self.pieces = _by_beat(self.recording, [beat.key for beat in beats])
            seconds = {key: len(piece) / SAMPLE_RATE for key, piece in self.pieces.items()}
            pauses = _BEFORE_SPEECH + _AFTER_SPEECH
            needs = [seconds[b.key] + pauses if b.key in seconds else 0 for b in beats]
        if self.duration is not None and self.duration < sum(needs):
            raise InputError(
                f"--duration {self.duration:g} is too short for the narration. "
                f"Give at least {math.ceil(sum(needs))}, or leave it out."
            )
        return [
            replace(beat, at_least=max(beat.at_least, need))
            for beat, need in zip(beats, needs, strict=True)
        ]

    def laid_on(self, timeline: Timeline) -> Audio:
        track = silence(timeline.frame_count / timeline.frame_rate)
        lead = 0 if self.in_one_piece else _BEFORE_SPEECH
        for key, piece in self.pieces.items():
            lay(piece, track, timeline.starts[timeline.indices[key]] + lead)
        return Audio(track, SAMPLE_RATE)


def recordings_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.glob("[!.]*") if file.suffix.lower() in _SOUND_FILES)


def _by_beat(folder: Path, keys: list[str]) -> dict[str, Samples]:
    pieces = {}
    for file in recordings_in(folder):
        if file.stem not in keys:
            raise InputError(f"{file}: this clip has no such beat. {suggestion(file.stem, keys)}")
        if file.stem in pieces:
            raise InputError(f"{folder} has two recordings of '{file.stem}'. Remove one.")
        pieces[file.stem] = levelled(read_sound(file))
    if not pieces:
        raise InputError(f"{folder} holds no recordings. Name each for its beat: {keys[0]}.wav.")
    return pieces

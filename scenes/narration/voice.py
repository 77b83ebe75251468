"""Finding a Piper voice, and having it speak."""

import re
import sys
from functools import lru_cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np

from markovcore.errors import InputError
from markovreel.scenes.cache import Cache, file_fingerprint, fingerprint
from markovreel.scenes.narration import sound
from markovreel.scenes.narration.sound import Samples
from markovreel.scenes.options.narration import USUAL_VOICE

if TYPE_CHECKING:
    from piper import PiperVoice

_REPOSITORY = "rhasspy/piper-voices"
_EXTRA = ("piper-tts", "huggingface-hub", "num2words")
_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")
_BETWEEN_SENTENCES = 0.3


class Voice:
    def __init__(self, name: str) -> None:
        """`name` is a published voice's, or that of a folder or `.onnx` file that holds one."""
        try:
            versions = list(map(version, _EXTRA))
        except PackageNotFoundError:
            raise InputError(
                "Narration needs an optional extra. Install it with:\n"
                f'  "{sys.executable}" -m pip install "markovreel[narration]"'
            ) from None
        self.model = _in_folder(Path(name)) if Path(name).exists() else _published(name)
        settings = Path(f"{self.model}.json")
        if not settings.is_file():
            raise InputError(f"--voice: put the voice's {settings.name} beside {self.model}.")
        sources = [self.model, settings, *sorted(Path(__file__).parent.glob("*.py"))]
        self.identity = fingerprint(versions, list(map(file_fingerprint, sources)))
        """Changes with anything that could change the speech."""

    def say(self, caption: str) -> Samples:
        """Kept in the cache, since speaking is slow and never comes out quite the same twice."""
        cache, key = Cache.of_user(), fingerprint(self.identity, caption)
        with TemporaryDirectory(prefix="markovreel-") as folder:
            file = Path(folder, "speech.npy")
            if not cache.fetch(key, file.parent):
                np.save(file, self._synthesized(caption).astype(np.float16))
                cache.store(key, file.parent)
            return np.asarray(np.load(file), np.float32)

    def _synthesized(self, caption: str) -> Samples:
        from markovreel.scenes.narration.speech import respelled, spoken

        piper = _loaded(self.model, self.identity)
        english = piper.config.espeak_voice.startswith("en")
        # Piper would take text in double brackets for phonemes.
        text = re.sub(r"[][]", " ", respelled(spoken(caption)) if english else caption)
        parts = []
        for sentence in piper.synthesize(text):
            speech = sound.resampled(sentence.audio_float_array, sentence.sample_rate)
            parts += [sound.silence(_BETWEEN_SENTENCES), speech]
        return sound.levelled(np.concatenate([sound.silence(0), *parts[1:]]))


@lru_cache(maxsize=1)
def _loaded(model: Path, identity: str) -> "PiperVoice":
    """Loading takes longer than speaking a caption, so the clips of a lecture share it."""
    from piper import PiperVoice

    try:
        return PiperVoice.load(model)
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise InputError(
            f"--voice: {model} is not a Piper voice, or is damaged. Download it again."
        ) from error


def _in_folder(path: Path) -> Path:
    models = sorted(path.glob("*.onnx")) if path.is_dir() else [path]
    if not models:
        raise InputError(f"--voice: there is no .onnx file in {path}.")
    if len(models) > 1:
        raise InputError(f"--voice: {path} holds several voices. Name one, such as {models[0]}.")
    return models[0]


def _published(name: str) -> Path:
    if not (parts := _NAME.fullmatch(name)):
        raise InputError(
            f"--voice: '{name}' is neither a folder nor a voice's name, such as {USUAL_VOICE}."
        )
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    locale, language, speaker, quality = parts.groups()
    model = f"{language}/{locale}/{speaker}/{quality}/{name}.onnx"
    files = [f"{model}.json", model]
    found = [try_to_load_from_cache(_REPOSITORY, file) for file in files]
    if not all(isinstance(file, str) for file in found):
        print(f"Downloading the voice {name}.", file=sys.stderr)
        try:
            found = [hf_hub_download(_REPOSITORY, file) for file in files]
        except Exception as error:  # The hub's client lets its HTTP library's errors through.
            raise InputError(
                f"Could not download the voice {name}. Check the name and the connection, or save "
                f"{name}.onnx and {name}.onnx.json from https://huggingface.co/{_REPOSITORY} "
                "in a folder, and name that with --voice."
            ) from error
    return Path(str(found[-1]))

"""A folder as a destination. It keeps a list of its own files, and replaces no others."""

import hashlib
import json
import os
import shutil
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar, NamedTuple, Self

from markovcore.errors import InputError
from markovreel.scenes.files.destination import check_writable, expanded, slug

_MANIFEST = ".markovreel.json"


class KitNames(NamedTuple):
    """Named after their folder, since course platforms put all uploads in one list."""

    video: str
    poster: str
    vtt: str
    srt: str
    transcript: str
    page: str = "index.html"

    @classmethod
    def of(cls, folder: Path) -> Self:
        stem = slug(folder.name) or "clip"
        return cls(*(stem + end for end in (".mp4", ".png", ".vtt", ".srt", "-transcript.txt")))


@dataclass(frozen=True)
class Folder:
    suffix: ClassVar[str] = "/"
    path: Path
    inputs: tuple[Path, ...]

    @classmethod
    def checked(cls, name: str, inputs: Collection[Path]) -> Self:
        folder = cls(expanded(name), tuple(inputs))
        try:
            place = folder.path.resolve()
            existing = next(path for path in (place, *place.parents) if path.exists())
            check_writable(existing, name)
            folder._check_replaceable(KitNames.of(place), folder._own_files())
        except OSError as error:
            raise InputError(f"Cannot write '{name}': {error.strerror}.") from None
        return folder

    def publish(self, finished: Path) -> Path:
        """Nothing is replaced until every new file has arrived."""
        files = sorted(path for path in finished.rglob("*") if path.is_file())
        old = self._own_files()
        new = {path.relative_to(finished).as_posix(): _digest(path) for path in files}
        self._check_replaceable(new, old)
        self.path.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".markovreel-", dir=self.path) as scratch:
            arriving = Path(shutil.copytree(finished, Path(scratch, "files")))
            for name, listed in (("during", old | new), ("after", new)):
                Path(scratch, name).write_text(json.dumps(listed, indent=1) + "\n")
            # If this is interrupted, the next run still knows every file as its own.
            Path(scratch, "during").replace(self.path / _MANIFEST)
            for name in new:
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                (arriving / name).replace(self.path / name)
            for name in old.keys() - new.keys():
                self._remove_if_untouched(self.path / name, old[name])
            Path(scratch, "after").replace(self.path / _MANIFEST)
        return self.path

    def _own_files(self) -> dict[str, str]:
        """Each one's name, and the digest that it was written with."""
        try:
            listed = json.loads((self.path / _MANIFEST).read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        return listed if isinstance(listed, dict) else {}

    def _check_replaceable(self, names: Iterable[str], own: Collection[str]) -> None:
        for name in names:
            path = self.path / name
            if self._is_input(path):
                raise InputError(f"'{path}' is one of the inputs. Choose another folder with -o.")
            foreign = os.path.lexists(path) and (name not in own or path.is_dir())
            in_the_way = [path] if foreign else [p for p in path.parents if p.is_file()]
            if in_the_way:
                raise InputError(
                    f"'{in_the_way[0]}' is not from an earlier kit, so it is not replaced. "
                    "Move it, or choose another folder with -o."
                )

    def _is_input(self, path: Path) -> bool:
        return path.is_file() and any(map(path.samefile, self.inputs))

    def _remove_if_untouched(self, path: Path, digest: str) -> None:
        home = self.path.resolve()
        ours = path.is_file() and path.resolve().is_relative_to(home) and not self._is_input(path)
        if ours and _digest(path) == digest:
            path.unlink()
            for parent in path.resolve().parents:
                if parent == home or any(parent.iterdir()):
                    break
                parent.rmdir()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

"""Where a file goes. It is made elsewhere and appears whole, or not at all."""

import os
import re
import shutil
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import Self

from markovcore.errors import InputError


@dataclass(frozen=True)
class Destination:
    path: Path
    named: bool
    """The user named it, so it may replace a file. Otherwise it is numbered if taken."""

    @classmethod
    def checked(cls, name: str, suffixes: Collection[str], inputs: Collection[Path]) -> Self:
        path = expanded(name)
        if path.suffix.lower() not in suffixes or name.endswith(("/", os.sep)):
            *others, last = (s.replace("/", "/ for a course kit") for s in suffixes)
            endings = f"{', '.join(others)} or {last}" if others else last
            raise InputError(f"Cannot write '{name}': end the name with {endings}.")
        try:
            if path.exists():
                if not path.is_file() or not os.access(path, os.W_OK):
                    raise InputError(f"Cannot write '{name}': it is not a file you can replace.")
                if any(map(path.samefile, inputs)):
                    raise InputError(f"'{name}' is one of the inputs. Choose another name with -o.")
        except OSError as error:
            raise InputError(f"Cannot write '{name}': {error.strerror}.") from None
        check_writable(path.resolve().parent, name)
        return cls(path, named=True)

    @classmethod
    def default(cls, words: str, suffix: str) -> Self:
        name = slug(words) + suffix
        check_writable(Path(), name)
        return cls(Path(name), named=False)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def publish(self, finished: Path) -> Path:
        """Put `finished` in its place, and return that place."""
        folder = self.path.resolve().parent
        arriving = folder / f".markovreel-{os.urandom(6).hex()}"
        try:
            shutil.copyfile(finished, arriving)
            path = self.path if self.named else self._claim_free_name()
            if path.exists():
                shutil.copymode(path, arriving)
            arriving.replace(path.resolve())
        finally:
            arriving.unlink(missing_ok=True)
        return path

    def _claim_free_name(self) -> Path:
        path = self.path
        for number in count(2):
            try:
                path.touch(exist_ok=False)
                break
            except FileExistsError:
                path = self.path.with_stem(f"{self.path.stem}-{number}")
        return path


def expanded(name: str) -> Path:
    return Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib's raises on "~nobody")


def slug(words: str) -> str:
    return re.sub(r"\W+", "-", words).strip("-")[:60]


def check_writable(folder: Path, name: str) -> None:
    try:
        TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = error.strerror if folder.is_dir() else f"there is no folder {folder}"
        raise InputError(f"Cannot write '{name}': {cause}. Choose another with -o.") from None

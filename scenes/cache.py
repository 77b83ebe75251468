"""Finished clips and spoken sentences, kept in the user's cache folder.

An entry is one zip file. It appears whole or not at all, its checksums show any damage, and a
build works on its own unpacked copy, so builds can share the folder without locks.
"""

import hashlib
import json
import os
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self
from zipfile import BadZipFile, ZipFile

from platformdirs import user_cache_path

from markovcore.errors import InputError

MEGABYTE = 1_000_000
_USUAL_MEGABYTES = 2000
_ENTRY, _UNFINISHED = ".markovreel", ".markovreel-part"
_ABANDONED_SECONDS = 3600
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, BadZipFile, zlib.error)


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def file_fingerprint(path: Path) -> str:
    status = path.stat()
    return _digest(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=4096)
def _digest(path: Path, *stamp: int) -> str:
    """Many clips may name one large file, which is read again only if `stamp` has changed."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Cache:
    folder: Path
    limit: int
    """In bytes."""

    @classmethod
    def of_user(cls) -> Self:
        folder = os.environ.get("MARKOVREEL_CACHE") or user_cache_path("markovreel", False)
        megabytes = os.environ.get("MARKOVREEL_CACHE_MB") or str(_USUAL_MEGABYTES)
        if not megabytes.isdecimal():
            raise InputError(f"MARKOVREEL_CACHE_MB must be a whole number, not '{megabytes}'.")
        return cls(Path(folder).absolute(), int(megabytes) * MEGABYTE)

    def fetch(self, key: str, target: Path) -> bool:
        """Unpack an entry into the folder `target`, if there is a sound one."""
        path = self.folder / (key + _ENTRY)
        try:
            with ZipFile(path) as entry:
                if entry.comment != _seal(key, entry) or entry.testzip():
                    return False
                entry.extractall(target)
        except _DAMAGE:
            return False
        with suppress(OSError):
            os.utime(path)
        return True

    def store(self, key: str, source: Path) -> None:
        """Keep the files in the folder `source`."""
        arriving = self.folder / (os.urandom(8).hex() + _UNFINISHED)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with ZipFile(arriving, "w") as entry:
                for file in sorted(source.iterdir()):
                    entry.write(file, file.name)
                entry.comment = _seal(key, entry)
            # On Windows this fails while another build reads the same entry, which is as good.
            with suppress(PermissionError):
                arriving.replace(self.folder / (key + _ENTRY))
        except OSError as error:
            raise InputError(
                f"Cannot write to the cache, {self.folder}: {error.strerror}. "
                "Name another folder in MARKOVREEL_CACHE."
            ) from None
        finally:
            with suppress(OSError):
                arriving.unlink()
        self._trim(self.limit)

    def sizes(self) -> list[int]:
        return [status.st_size for _, status in self._files(_ENTRY)]

    def clear(self) -> None:
        self._trim(-1)

    def _trim(self, room: int) -> None:
        """Drop what has gone unused for longest, and what killed builds left behind."""
        old = time.time() - _ABANDONED_SECONDS
        unwanted = [path for path, status in self._files(_UNFINISHED) if status.st_mtime < old]
        for path, status in sorted(self._files(_ENTRY), key=lambda file: -file[1].st_mtime):
            room -= status.st_size
            if room < 0:
                unwanted.append(path)
        for path in unwanted:
            with suppress(OSError):
                path.unlink()

    def _files(self, suffix: str) -> list[tuple[Path, os.stat_result]]:
        found = []
        for path in self.folder.glob("*" + suffix):
            # Another build may drop it meanwhile.
            with suppress(FileNotFoundError):
                found.append((path, path.stat()))
        return found


def _seal(key: str, entry: ZipFile) -> bytes:
    """Ties an entry to its key, and covers the list of files, which zip's checksums do not."""
    return fingerprint(key, [(i.filename, i.CRC, i.file_size) for i in entry.infolist()]).encode()

import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from markovreel.scenes.cache import Cache


def folder_with(path, **files):
    path.mkdir()
    for name, data in files.items():
        (path / name).write_bytes(data)
    return path


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_no_damage_gives_wrong_files(tmp_path, cache_folder):
    cache, files = Cache.of_user(), {"one": b"first" * 9, "two": b"second"}
    cache.store("key", folder_with(tmp_path / "source", **files))
    [entry] = cache_folder.iterdir()
    sound, rng = entry.read_bytes(), random.Random(1)
    damaged = [sound[:cut] for cut in range(0, len(sound), 7)]
    for place in range(len(sound)):
        damaged.append(
            sound[:place] + bytes([sound[place] ^ 1 << rng.randrange(8)]) + sound[place + 1 :]
        )
    refused = 0
    for number, data in enumerate(damaged):
        entry.write_bytes(data)
        if cache.fetch("key", target := tmp_path / str(number)):
            assert files_in(target) == files
        else:
            refused += 1
    assert refused > len(damaged) / 2


def test_an_entry_under_another_name_is_not_used(tmp_path, cache_folder):
    Cache.of_user().store("key", folder_with(tmp_path / "source", one=b"1"))
    [entry] = cache_folder.iterdir()
    entry.rename(entry.with_stem("other"))
    assert not Cache.of_user().fetch("other", tmp_path / "target")


def test_the_limit_drops_what_was_used_longest_ago(tmp_path, cache_folder, monkeypatch):
    monkeypatch.setenv("MARKOVREEL_CACHE_MB", "1")
    cache, source = Cache.of_user(), folder_with(tmp_path / "source", data=bytes(400_000))
    for age, key in enumerate("ab"):
        cache.store(key, source)
        os.utime(next(cache_folder.glob(f"{key}.*")), (age, age))
    assert cache.fetch("a", tmp_path / "target")
    cache.store("c", source)
    assert [cache.fetch(key, tmp_path / "target") for key in "abc"] == [True, False, True]


@pytest.mark.parametrize("limit", [0, 10**9])
def test_builds_can_share_the_cache(tmp_path, cache_folder, limit):
    cache = Cache(cache_folder, limit)

    def work(number):
        data = bytes([number]) * 200_000
        cache.store("key", folder_with(tmp_path / f"in{number}", one=data, two=data))
        return cache.fetch("key", target := tmp_path / f"out{number}") and files_in(target)

    with ThreadPoolExecutor(4) as pool:
        found = list(filter(None, pool.map(work, range(24))))
    assert all(files["one"] == files["two"] for files in found)
    assert len(found) == 24 or not limit


def test_clearing_removes_only_entries(tmp_path, cache_folder, command):
    Cache.of_user().store("key", folder_with(tmp_path / "source", one=b"1"))
    (cache_folder / "mine.txt").write_text("not the cache's")
    assert command("cache").stdout.startswith("Entries: 1,")
    assert command("cache", "--clear").stdout.startswith("Entries: 0,")
    assert [file.name for file in cache_folder.iterdir()] == ["mine.txt"]

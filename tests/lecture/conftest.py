import pytest


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MARKOVREEL_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("MARKOVREEL_CACHE_MB", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def lecture(tmp_path):
    """Writes a small, slow-framed lecture in a folder that is not the current one."""

    def write(text, top='size = "256x144"\nfps = 5\n'):
        path = tmp_path / "course" / "week.toml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(top + text, "utf-8")
        return path

    (tmp_path / "course").mkdir()
    return write

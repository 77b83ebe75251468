import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_is_whole_and_works_beside_a_users_own_scenes_and_cli(tmp_path):
    source, site, work = tmp_path / "source", tmp_path / "site", tmp_path / "work"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "build"))
    build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, source]
    subprocess.run(build, check=True, timeout=300)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        shipped = {name for name in wheel.namelist() if ".dist-info/" not in name}
        wheel.extractall(site)

    def files_in(folder):
        paths = (path for path in (source / folder).rglob("*") if path.is_file())
        return {path.relative_to(source).as_posix() for path in paths}

    own = {"__init__.py", "cli.py", "py.typed", *files_in("scenes")}
    assert shipped == files_in("markovcore") | {f"markovreel/{name}" for name in own}

    work.mkdir()
    for name in ("scenes.py", "cli.py"):
        (work / name).write_text("raise SystemExit('imported the wrong file')")
    script = "import markovreel.cli as cli; print(cli.__file__); cli.main()"
    run = subprocess.run(
        [sys.executable, "-c", script, "board", "-q", "l", "-o", "board.png"],
        cwd=work,
        env={**os.environ, "PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert run.stdout.splitlines() == [str(site / "markovreel" / "cli.py"), "board.png"]

"""Whole processes, from launch to finished file, with empty caches. Prints Markdown tables.

    python benchmarks/render.py [scenes quick scaling formats lectures] [--repeats N]

Our times are the best of N runs; stock Manim and the lectures run once. Needs Linux.
Exits with 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory, mkdtemp

import av

from markovreel.scenes.registry import SCENES

HERE = Path(__file__).resolve().parent
MARKOVREEL = Path(sys.executable).with_name("markovreel")
RACES = {
    "board": ({"steps": 60}, 4),
    "surfer": ({"steps": 60}, 6),
    "crowd": ({"walkers": 1000}, 12),
}
FORMATS = ("mp4", "webm", "mov", "gif", "html", "pptx", "pdf", "svg", "png")
MOST_MEGABYTES, LEAST_PSNR = 600, 42

Row = Sequence[str]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    """The peak resident memory of its largest process."""
    folder: Path

    @property
    def clip(self) -> Path:
        return max(self.folder.rglob("*.mp4"), key=lambda path: path.stat().st_size)

    def video(self) -> tuple[int, float]:
        """Frames and seconds."""
        with av.open(str(self.clip)) as file:
            stream = file.streams.video[0]
            return stream.frames, float(stream.frames / stream.average_rate)

    @property
    def frame_rate(self) -> float:
        return self.video()[0] / self.seconds

    @property
    def kilobytes_a_second(self) -> float:
        return self.clip.stat().st_size / 1000 / self.video()[1]


class Bench:
    def __init__(self, scratch: str, repeats: int) -> None:
        self.scratch, self.repeats, self.missed = scratch, repeats, 0
        self.best = cache(self._best)

    def once(self, *command: object, folder: Path | None = None) -> Run:
        folder = folder or Path(mkdtemp(dir=self.scratch))
        environment = {**os.environ, "MARKOVREEL_CACHE": str(folder / "cache")}
        began = time.perf_counter()
        with (folder / "log").open("w") as log:
            line = list(map(str, command))
            process = subprocess.Popen(line, cwd=folder, env=environment, stdout=log, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{' '.join(line)} failed:\n{(folder / 'log').read_text()}")
        return Run(time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6, folder)

    def _best(self, *command: object) -> Run:
        return min((self.once(*command) for _ in range(self.repeats)), key=lambda run: run.seconds)

    def ours(self, scene: str, *arguments: str, prefix: Row = (), **options: object) -> Run:
        given = {"duration": 20, "output": "clip.mp4", **options}
        flags = [f"--{key}={value}" for key, value in given.items()]
        return self.best(*prefix, MARKOVREEL, scene, *arguments, *flags)

    def encoder(self, measure: str, scene: str, options: dict[str, int], clip: Path) -> float:
        given = json.dumps({"duration": 20, **options})
        line = [sys.executable, str(HERE / "encoder.py"), measure, scene, given, str(clip)]
        return float(subprocess.run(line, check=True, capture_output=True).stdout)

    @property
    def importing(self) -> float:
        return min(self.best(sys.executable, "-c", "import manim", n).seconds for n in range(2))

    def check(self, text: str, met: bool) -> str:
        self.missed += not met
        return text if met else f"{text} **MISSED**"

    def memory(self, run: Run) -> str:
        return self.check(f"{run.megabytes:.0f}", run.megabytes < MOST_MEGABYTES)


def scenes(bench: Bench) -> Iterator[Row]:
    """1080p60, 20 s"""
    yield "clip", "seconds", "frames/s", "speed", "floor, s", "kB/s", "PSNR, dB", "peak MB"
    stock = {}
    for scene in RACES:
        line = "-m", "manim", "-qh", "--silent", HERE / "plain_manim.py", scene.capitalize()
        stock[scene] = run = bench.once(sys.executable, *line)
        speed = f"{run.seconds:.1f}", f"{run.frame_rate:.1f}", "", ""
        yield f"stock {scene}", *speed, f"{run.kilobytes_a_second:.0f}", "", f"{run.megabytes:.0f}"
    board = bench.ours("board", **RACES["board"][0])
    for scene in dict.fromkeys([*RACES, *SCENES]):
        options, least = RACES.get(scene, ({}, 0.5))
        run, (name, rival) = bench.ours(scene, **options), ("board", board)
        floor = ""
        if scene in RACES:
            name, rival = "stock", stock[scene]
            encoding = bench.encoder("floor", scene, options, Path(bench.scratch, "floor.mp4"))
            floor = f"{bench.importing + encoding:.1f}"
        ratio, size = run.frame_rate / rival.frame_rate, run.kilobytes_a_second
        psnr = bench.encoder("psnr", scene, options, run.clip)
        yield (
            " ".join([scene, *(f"--{key} {value}" for key, value in options.items())]),
            f"{run.seconds:.1f}",
            f"{run.frame_rate:.0f}",
            bench.check(f"{ratio:.{1 if ratio > 2 else 2}f}× {name}", ratio >= least),
            floor,
            bench.check(f"{size:.0f}", size <= stock.get(scene, stock["board"]).kilobytes_a_second),
            bench.check(f"{psnr:.1f}", psnr >= LEAST_PSNR),
            bench.memory(run),
        )


def quick(bench: Bench) -> Iterator[Row]:
    """Quick looks, as multiples of `import manim`"""
    yield "scene", "`-q l --duration 20` (at most 2.5)", "a still (at most 2)"
    for scene in SCENES:
        low = bench.ours(scene, quality="l").seconds / bench.importing
        still = bench.ours(scene, output="still.png").seconds / bench.importing
        yield scene, bench.check(f"{low:.2f}", low <= 2.5), bench.check(f"{still:.2f}", still <= 2)
    yield "`import manim`, seconds", f"{bench.importing:.2f}", ""


def scaling(bench: Bench) -> Iterator[Row]:
    """Larger jobs"""
    yield "change", "seconds", "time ratio", "peak MB"
    surfer, crowd = bench.ours("surfer", steps=60), bench.ours("crowd", walkers=1000)
    pagerank, convergence = bench.ours("pagerank"), bench.ours("convergence")
    unlimited = float("inf")
    for name, run, usual, most in (
        ("surfer, 200 s against 20 s", bench.ours("surfer", steps=60, duration=200), surfer, 10),
        ("convergence, 200 s", bench.ours("convergence", duration=200), convergence, 10),
        ("surfer, 1,000,000 steps against 60", bench.ours("surfer", steps=10**6), surfer, 1.5),
        ("crowd, 10,000 against 1,000", bench.ours("crowd", walkers=10_000), crowd, 2),
        ("crowd, 100,000", bench.ours("crowd", walkers=100_000), crowd, unlimited),
        ("surfer, 1,023 states", bench.ours("surfer", "tree:9"), surfer, unlimited),
        ("pagerank, 1,023 states", bench.ours("pagerank", "tree:9"), pagerank, unlimited),
        ("pagerank, 1,048,575 states", bench.ours("pagerank", "tree:19"), pagerank, unlimited),
    ):
        ratio = run.seconds / usual.seconds
        yield (
            name,
            f"{run.seconds:.1f}",
            bench.check(f"{ratio:.2f}", ratio <= most),
            bench.memory(run),
        )
    alone = bench.ours("surfer", prefix=("taskset", "-c", "0"), steps=60)
    ratio = alone.seconds / surfer.seconds
    cores = bench.check(f"{ratio:.2f}", ratio > 1.1)
    yield (
        f"surfer, 1 core against {os.cpu_count()}",
        f"{alone.seconds:.1f}",
        cores,
        bench.memory(alone),
    )


def formats(bench: Bench) -> Iterator[Row]:
    """Output formats, for `surfer --steps 60 --duration 20`"""
    yield "output", "seconds", "time against MP4 (at most 3)", "MB"
    mp4 = bench.ours("surfer", steps=60).seconds
    plain = [(f"clip.{suffix}",) for suffix in FORMATS]
    clear = [(f"clip.{suffix}", "--transparent") for suffix in ("webm", "mov")]
    for name, *flags in (*plain, ("kit/",), *clear):
        run = bench.ours("surfer", *flags, output=name, steps=60)
        made = run.folder / name
        size = sum(path.stat().st_size for path in (made.rglob("*") if made.is_dir() else [made]))
        yield (
            " ".join([name, *flags]),
            f"{run.seconds:.1f}",
            bench.check(f"{run.seconds / mp4:.2f}", run.seconds <= 3 * mp4),
            bench.check(f"{size / 1e6:.2f}", size < 3e6 or not name.endswith(".gif")),
        )


def lectures(bench: Bench) -> Iterator[Row]:
    """The example lectures, at 1080p60"""
    yield "lecture", "runs for, s", "cold build, s", "unchanged (under 5%)", "one clip edited, s"
    for source in sorted((HERE.parent / "examples/lectures").glob("*.toml")):
        folder = Path(mkdtemp(dir=bench.scratch))
        file = copytree(HERE.parent / "examples", folder / "examples") / "lectures" / source.name
        line = MARKOVREEL, "lecture", file, "-o", "lecture.mp4"
        cold, again = bench.once(*line, folder=folder), bench.once(*line, folder=folder)
        length, share = cold.video()[1], again.seconds / cold.seconds
        head, scene, tail = file.read_text().partition('\nscene = "')
        file.write_text(f'{head}\nconvention = "columns"{scene}{tail}')
        yield (
            source.stem,
            bench.check(f"{length:.0f}", length >= 240),
            bench.check(f"{cold.seconds:.0f}", cold.seconds < length),
            bench.check(f"{share:.1%}", share < 0.05),
            f"{bench.once(*line, folder=folder).seconds:.1f}",
        )


def main() -> int:
    tables = {table.__name__: table for table in (scenes, quick, scaling, formats, lectures)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(tables)}; default all")
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()
    if unknown := set(options.names) - set(tables):
        parser.error(f"no table is called {', '.join(sorted(unknown))}")
    with TemporaryDirectory() as scratch:
        bench = Bench(scratch, options.repeats)
        for name in options.names or tables:
            print(f"\n### {tables[name].__doc__}\n")
            for number, row in enumerate(tables[name](bench)):
                print("|", " | ".join(row), "|", flush=True)
                if number == 0:
                    print("|---" * len(row) + "|")
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())

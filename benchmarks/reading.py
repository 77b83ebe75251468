"""Time and peak memory of reading large files, each in a process of its own.

python benchmarks/reading.py [numbered named weighted dense]
"""

import argparse
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from markovcore.reading import read_chain

NODES, LINKS, DENSE_STATES = 1_000_000, 10_000_000, 2_000


def link_lines(template: str) -> Iterator[str]:
    random = np.random.default_rng(0)
    for _ in range(100):
        sources, targets = random.integers(NODES, size=(2, LINKS // 100)).tolist()
        yield from map(template.format, sources, targets, random.random(len(sources)).tolist())


def dense_lines() -> Iterator[str]:
    for row in np.random.default_rng(0).dirichlet(np.ones(DENSE_STATES), DENSE_STATES):
        yield ",".join(map(repr, row.tolist())) + "\n"


FILES: dict[str, Callable[[], Iterator[str]]] = {
    "numbered": partial(link_lines, "{}\t{}\n"),
    "named": partial(link_lines, "page_{},page_{}\n"),
    "weighted": partial(link_lines, "{} {} {:.6g}\n"),
    "dense": dense_lines,
}


def measure(path: Path) -> str:
    began, cpu_began = time.perf_counter(), time.process_time()
    chain = read_chain(path).chain
    seconds, cpu = time.perf_counter() - began, time.process_time() - cpu_began
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return (
        f"{path.stem}: {len(chain):,} states, {len(chain.targets):,} links, "
        f"{path.stat().st_size / 1e6:.0f} MB in {seconds:.1f} s ({cpu:.1f} s of CPU), "
        f"peak {peak / 1e9:.2f} GB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help=f"any of {', '.join(FILES)}; by default all")
    for name in parser.parse_args().files or FILES:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"{name}.txt")
            with path.open("w") as file:
                file.writelines(FILES[name]())
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                print(process.submit(measure, path).result(), flush=True)


if __name__ == "__main__":
    main()

"""markovcore beside QuantEcon, igraph and fast-pagerank, on the same inputs in one run.

    python benchmarks/core.py [stationary pagerank crowd analyze] [--cpu] [--repeats N]

Each time is the best of several runs after a warm-up. A ratio is the peer's time over ours.
Needs the `bench` extra. Exits with 1 if a target is missed.
"""

import argparse
import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array, csr_matrix

from markovcore import Chain, Walk, crowd, pagerank, stationary

NODES, LINKS, DAMPING, PAGERANK_ERROR = 1_000_000, 10_000_000, 0.85, 1e-8


@dataclass(frozen=True)
class Line:
    text: str
    met: bool


@dataclass(frozen=True)
class Timer:
    clock: Callable[[], float]
    repeats: int

    def best(self, work: Callable[[], Any]) -> tuple[float, Any]:
        result, times = work(), []
        for _ in range(self.repeats):
            began = self.clock()
            work()
            times.append(self.clock() - began)
        return min(times), result


def cpu_seconds() -> float:
    used = os.times()
    return time.process_time() + used.children_user + used.children_system


def race(peer: str, theirs: float, ours: float, target: float) -> Line:
    times = f"{peer} {theirs:.3f} s, markovcore {ours:.3f} s"
    return Line(f"{times}: {theirs / ours:.1f}x (target {target:g}x)", theirs / ours >= target)


def chain_of(weights: Any) -> Chain:
    rows = csr_array(weights)
    shares = rows.data / np.repeat(rows.sum(axis=1), np.diff(rows.indptr))
    return Chain(tuple(map(str, range(rows.shape[0]))), rows.indptr, rows.indices, shares)


def stationary_lines(timer: Timer) -> Iterator[Line]:
    from quantecon import MarkovChain

    # Symmetric weights have a known answer, here with entries across a hundred decades.
    rng = np.random.default_rng(1)
    scale = 10.0 ** rng.uniform(-100, 0, 2000)
    weights = rng.random((2000, 2000))
    weights = (weights + weights.T) * np.outer(scale, scale)
    truth = weights.sum(axis=1, dtype=np.longdouble)
    truth /= truth.sum()
    chain = chain_of(weights)
    matrix = chain.dense()

    ours, pi = timer.best(lambda: stationary(Walk(replace(chain)))[0].values)
    theirs, peer_pi = timer.best(lambda: MarkovChain(matrix).stationary_distributions[0])
    yield race("QuantEcon", theirs, ours, 3)
    error, peer_error = (float(np.abs(p / truth - 1).max()) for p in (pi, peer_pi))
    errors = f"worst relative error: QuantEcon {peer_error:.1e}, markovcore {error:.1e}"
    yield Line(errors, error <= peer_error)


def random_links(rng: np.random.Generator) -> tuple[Any, Any]:
    return rng.integers(NODES, size=LINKS), rng.integers(NODES, size=LINKS)


def web_like_links(rng: np.random.Generator) -> tuple[Any, Any]:
    """Sites of 100 pages that link mostly inside, a few popular pages, and dead ends."""
    sources = rng.integers(NODES, size=LINKS)
    sources -= sources % 10 == 9
    inside = sources // 100 * 100 + rng.integers(100, size=LINKS)
    popular = (NODES * rng.random(LINKS) ** 4).astype(np.int64)
    order = rng.permutation(NODES)
    return order[sources], order[np.where(rng.random(LINKS) < 0.9, inside, popular)]


def pagerank_lines(timer: Timer) -> Iterator[Line]:
    for kind, make in ("random", random_links), ("web-like", web_like_links):
        for line in pagerank_race(timer, *make(np.random.default_rng(2))):
            yield replace(line, text=f"{kind}: {line.text}")


def pagerank_race(timer: Timer, sources: Any, targets: Any) -> Iterator[Line]:
    import igraph
    from fast_pagerank import pagerank_power

    ends = sources.astype(np.int32), targets.astype(np.int32)
    links = csr_matrix((np.ones(LINKS), ends), shape=(NODES, NODES))
    links.data[:] = 1
    chain, graph = chain_of(links), igraph.Graph(NODES, np.transpose(links.nonzero()), True)

    def solve() -> Any:
        return pagerank(replace(chain), DAMPING, tolerance=PAGERANK_ERROR).values

    ours, ranks = timer.best(solve)
    theirs, reference = timer.best(lambda: graph.pagerank(damping=DAMPING))
    yield race("igraph", theirs, ours, 2)

    def power(tolerance: float) -> Any:
        return pagerank_power(links, p=DAMPING, max_iter=1000, tol=tolerance)

    # Its tolerance is not an error, so it gets the loosest one that reaches the same accuracy.
    tolerances = (10.0**-digits for digits in range(4, 16))
    enough = next(t for t in tolerances if np.abs(power(t) - reference).sum() < PAGERANK_ERROR)
    yield race("fast-pagerank", timer.best(lambda: power(enough))[0], ours, 1)
    error = np.abs(ranks - reference).sum()
    yield Line(f"L1 distance from igraph {error:.1e} (target 1e-8)", error < PAGERANK_ERROR)

    tracemalloc.start()
    pagerank(chain_of(links.copy()), DAMPING, tolerance=PAGERANK_ERROR)
    peak = tracemalloc.get_traced_memory()[1] / 1e9
    tracemalloc.stop()
    yield Line(f"peak allocation with the chain {peak:.2f} GB (target 2 GB)", peak < 2)


def crowd_lines(timer: Timer) -> Iterator[Line]:
    for states in 5, 36, 1000:
        line = crowd_race(timer, chain_of(np.random.default_rng(3).random((states, states))))
        yield replace(line, text=f"{states} states: {line.text}")


def crowd_race(timer: Timer, chain: Chain) -> Line:
    from quantecon import MarkovChain

    peer, rng = MarkovChain(chain.dense()), np.random.default_rng(4)
    ours, _ = timer.best(lambda: crowd(Walk(chain), np.zeros(10_000, dtype=int), 1000, rng))
    theirs, _ = timer.best(lambda: peer.simulate(1001, 0, num_reps=10_000, random_state=rng))
    return race("QuantEcon", theirs, ours, 1)


def analyze_lines(timer: Timer) -> Iterator[Line]:
    def seconds(*command: str | Path) -> float:
        return timer.best(lambda: subprocess.run(command, check=True, capture_output=True))[0]

    ours = seconds(Path(sys.executable).with_name("markovreel"), "analyze", "web5")
    yield race("import manim", seconds(sys.executable, "-c", "import manim"), ours, 2)


BENCHMARKS = {
    "stationary": ("Stationary distribution of a dense chain of 2,000 states", stationary_lines),
    "pagerank": ("PageRank on 1M nodes and 10M links, to L1 error 1e-8", pagerank_lines),
    "crowd": ("10,000 walkers for 1,000 steps", crowd_lines),
    "analyze": ("markovreel analyze web5, as a whole process", analyze_lines),
}


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare markovcore with its peers.")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; default all")
    parser.add_argument("--cpu", action="store_true", help="time the CPU, for a busy machine")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"no benchmark is called {', '.join(sorted(unknown))}")
    timer = Timer(cpu_seconds if options.cpu else time.perf_counter, options.repeats)
    missed = 0
    for name in options.names or BENCHMARKS:
        title, lines = BENCHMARKS[name]
        print(title)
        for line in lines(timer):
            print(f"  {'met   ' if line.met else 'MISSED'} {line.text}", flush=True)
            missed += not line.met
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())

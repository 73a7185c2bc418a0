"""The package beside the command, `Game` beside `functools.cache`, and a survey on one Dask worker and on two.

See docs/benchmark.md.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from distributed import Client, LocalCluster

import grundy
from bench_games import games
from grundy.classroom import classify_position

TURNS = 7


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def values(command: str) -> None:
    print("| Rule | To | `--summary` | `--output FILE.npy` | `grundy.values` | Over `--summary` |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for rule, last in [("0.6", 2 * 10**6), ("0.104", 3 * 10**7), ("0.007", 10**5), ("take squares", 3 * 10**6)]:
            words = [command, "values", rule, "--to", str(last)]
            run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
            ways: list[Callable[[], object]] = [
                partial(run, [*words, "--summary"]),
                partial(run, [*words, "--output", str(Path(folder, "values.npy"))]),
                partial(grundy.values, rule, last),
            ]
            turns = [[seconds(way) for way in ways] for _ in range(TURNS)]
            summary, npy, ours = map(statistics.median, zip(*turns, strict=True))
            print(f"| `{rule}` | {last:.0e} | {summary:.2f} s | {npy:.2f} s | {ours:.2f} s | {ours / summary:.2f} |")
    once = statistics.median(seconds(lambda: classify_position(10**18, {1, 3, 4})) for _ in range(101))
    print(f"\nclassify_position(10**18, {{1, 3, 4}}): {1e6 * once:.0f} µs")


def dask() -> None:
    times, results = [], []
    for workers in (1, 2):
        with (
            LocalCluster(n_workers=workers, threads_per_worker=1, dashboard_address=None) as cluster,  # type: ignore[no-untyped-call]
            Client(cluster) as client,  # type: ignore[no-untyped-call]
        ):
            times.append(seconds(lambda: results.append(grundy.survey("?.???", 10**5, client=client))))
    if results[0] != results[1]:
        sys.exit("the two surveys differ")
    print(f"\n{len(results[0])} rules: {times[0]:.0f} s on one worker, {times[1]:.0f} s on two")
    print(f"gain: {times[0] / times[1]:.2f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("give the path of the native command, such as target/release/grundy")
    values(sys.argv[1])
    print()
    games()
    dask()

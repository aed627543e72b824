"""Counts right and wrong verdicts on work whose true difference is 0, 2% or 10%.

benchdock runs with its default settings. Google Benchmark then gets the same work and the same
time, as ten repetitions of each side, and is judged by its own U test at p < 0.05.
"""

import argparse
import contextlib
import json
import multiprocessing
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Row = dict[str, Any]

BUILD = Path(__file__).resolve().parents[2] / "build"
PLUGIN = BUILD / "benchmarks/calibration/calibration.so"
KINDS = [
    "arithmetic_5ns", "allocating_1us", "cache_10us", "branching_50us", "memory_200us",
    "sleeping_400us", "threaded_500us", "branching_1ms", "arithmetic_50ms", "rare_cost_15us",
]  # fmt: skip
SLOWDOWNS = [0, 0.02, 0.1]
METHODS = ["benchdock", "Google, two runs", "Google, interleaved"]


def come_and_go(seed: int) -> None:
    """Copies memory for up to a second, rests for as long, and so on."""
    chance, block = random.Random(seed), bytearray(4 << 20)
    while True:
        until = time.monotonic() + chance.uniform(0.02, 1)
        while time.monotonic() < until:
            bytes(block)
        time.sleep(chance.uniform(0.02, 1))


@contextlib.contextmanager
def machine(state: str) -> Iterator[None]:
    count = len(os.sched_getaffinity(0)) if state == "loaded" else 0
    seeds = [random.getrandbits(32) for _ in range(count)]
    loads = [
        multiprocessing.Process(target=come_and_go, args=[seed], daemon=True) for seed in seeds
    ]
    for load in loads:
        load.start()
    try:
        yield
    finally:
        for load in loads:
            load.kill()
            load.join()


def output_of(*words: object) -> Row:
    done = subprocess.run(
        [str(word) for word in words], capture_output=True, text=True, check=False
    )
    if done.returncode not in (0, 3):
        sys.exit(done.stderr)
    document: Row = json.loads(done.stdout)
    return document


def benchdock(*words: object) -> Row:
    return output_of(BUILD / "bin/benchdock", *words, "--format", "json")


def try_benchdock(kind: str, slowdown: float) -> Row:
    values = ["--set", f"kind={kind}", "--set", f"slowdown={slowdown}"]
    found = benchdock("run", "--plugin", PLUGIN, "--filter", "calibration/pair", *values)[
        "comparisons"
    ][0]
    return {"verdict": found["verdict"], **found["ratio"]}


def try_google(kind: str, slowdown: float, seconds: float, interleaved: bool) -> Row:
    sys.path.append("/usr/share/benchmark")
    from gbench.report import calc_utest

    def rows(*flags: str) -> list[Row]:
        # A repetition runs for about 1.4 times its minimum.
        timing = ["--benchmark_repetitions=10", f"--benchmark_min_time={seconds / 28}"]
        program = BUILD / "benchmarks/calibration/calibration_google"
        found = output_of(program, "--benchmark_format=json", *timing, *flags, kind, slowdown)
        return [row for row in found["benchmarks"] if row["run_type"] == "iteration"]

    if interleaved:
        both = rows("--benchmark_enable_random_interleaving=true")
    else:
        both = rows("--benchmark_filter=base") + rows("--benchmark_filter=changed")
    times = [
        [row["real_time"] for row in both if row["name"].startswith(side)]
        for side in ("base", "changed")
    ]
    ratio = statistics.mean(times[1]) / statistics.mean(times[0])
    differs = calc_utest(times, times)[2] < 0.05
    return {
        "verdict": ("slower" if ratio > 1 else "faster") if differs else "unsure",
        "estimate": ratio,
    }


def trials(options: argparse.Namespace) -> Iterator[Row]:
    for index in range(options.rounds):
        for kind in options.kinds:
            for slowdown in options.slowdowns:
                seconds = 0.0
                for method in METHODS if index < options.google_rounds else METHODS[:1]:
                    began = time.monotonic()
                    if method == "benchdock":
                        row = try_benchdock(kind, slowdown)
                        seconds = time.monotonic() - began
                    else:
                        row = try_google(kind, slowdown, seconds, "interleaved" in method)
                    took = time.monotonic() - began
                    yield row | {
                        "method": method,
                        "kind": kind,
                        "slowdown": slowdown,
                        "seconds": took,
                    }
    for _ in range(options.suites):
        selection = ["--filter", "calibration/suite", "--set", "kind=" + ",".join(KINDS)]
        verdicts = [
            row["verdict"]
            for row in benchdock("compare", PLUGIN, PLUGIN, *selection)["comparisons"]
        ]
        yield {"method": "suite", "passed": "slower" not in verdicts}
    for _ in range(options.gains):
        selection = [
            "--filter",
            "calibration/suite/copy:1/*",
            "--set",
            "kind=unthreaded,threaded_500us",
        ]
        ratio = benchdock("run", "--plugin", PLUGIN, *selection)["comparisons"][0]["ratio"]
        yield {"method": "gain", "gain": 1 / ratio["estimate"]}


def share(rows: list[Row], holds: Callable[[Row], bool]) -> str:
    return f"{sum(map(holds, rows))}/{len(rows)}" if rows else "-"


def mean_seconds(rows: list[Row]) -> str:
    return f"{statistics.mean(row['seconds'] for row in rows):.2f} s" if rows else "-"


def table_line(title: str, rows: list[Row]) -> str:
    same, two, ten = ([row for row in rows if row["slowdown"] == each] for each in SLOWDOWNS)
    short = [row for row in two if row["kind"] != "arithmetic_50ms"] or two
    bounded = [row for row in rows if "low" in row]
    errors = sorted(abs(row["estimate"] / (1 + row["slowdown"]) - 1) for row in rows)
    cells = [
        share(same, lambda row: row["verdict"] in ("faster", "slower")),
        share([row for row in same if "low" in row], lambda row: row["verdict"] == "same"),
        share(short, lambda row: row["verdict"] == "slower"),
        share(ten, lambda row: row["verdict"] == "slower"),
        share(bounded, lambda row: row["low"] <= 1 + row["slowdown"] <= row["high"]),
        f"{errors[len(errors) // 2]:.2%}, {errors[len(errors) * 95 // 100]:.2%}",
        mean_seconds(rows),
        mean_seconds(ten),
    ]
    return "| " + " | ".join([title, *cells]) + " |"


def print_tables(rows: list[Row]) -> None:
    for state in dict.fromkeys(row["machine"] for row in rows):
        by_method = {
            method: [row for row in rows if (row["machine"], row["method"]) == (state, method)]
            for method in [*METHODS, "suite", "gain"]
        }
        print(
            f"\n| {state} | false alarms | shown `same` | 2% found | 10% found | interval holds |",
            end="",
        )
        print(" error: median, 95th | mean time | time for 10% |\n" + "|---" * 9 + "|")
        parts = [(method, by_method[method]) for method in METHODS]
        parts += [
            (f"benchdock: {kind}", [row for row in by_method["benchdock"] if row["kind"] == kind])
            for kind in KINDS
        ]
        print("\n".join(table_line(title, part) for title, part in parts if part))
        if suites := by_method["suite"]:
            print(
                "\nA suite of 50 against itself passed the gate:",
                share(suites, lambda row: row["passed"]),
            )
        if gains := [row["gain"] for row in by_method["gain"]]:
            print(f"\nTwo threads against one: {statistics.median(gains):.2f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2, help="of 30 comparisons each (default: 2)")
    parser.add_argument("--google-rounds", type=int, default=sys.maxsize, help="(default: all)")
    parser.add_argument("--suites", type=int, default=1, help="of 50 instances, against themselves")
    parser.add_argument("--gains", type=int, default=3, help="comparisons of two threads with one")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS, metavar="KIND")
    parser.add_argument("--slowdowns", nargs="+", type=float, choices=SLOWDOWNS, default=SLOWDOWNS)
    parser.add_argument(
        "--machine", nargs="+", choices=["quiet", "loaded"], default=["quiet", "loaded"]
    )
    parser.add_argument(
        "--log", type=Path, help="add each trial to this file, and count all that it holds"
    )
    options = parser.parse_args()

    rows: list[Row] = []
    if options.log and options.log.exists():
        rows = [json.loads(line) for line in options.log.read_text().splitlines()]
    with contextlib.suppress(KeyboardInterrupt), open(options.log or os.devnull, "a") as log:
        for state in options.machine:
            with machine(state):
                for row in trials(options):
                    rows.append(row | {"machine": state})
                    print(json.dumps(rows[-1]), file=log, flush=True)
                    print(f"\r{state}: {len(rows)} trials", end="", file=sys.stderr)
    print_tables(rows)


if __name__ == "__main__":
    main()

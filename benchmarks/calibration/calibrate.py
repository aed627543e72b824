"""Counts right and wrong verdicts on builds that differ by a harmless edit, and by 0 to 5% of work.

benchdock runs with its default settings. Google Benchmark gets the same objects and the same time,
as one run of ten repetitions for each side, and is judged by its own U test at p < 0.05.
"""

import argparse
import contextlib
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from operator import itemgetter
from pathlib import Path
from typing import Any

from builds import BENCHDOCK, EDITS, Builds
from load import machine

Row = dict[str, Any]

TUNED_ON = [
    "arithmetic_5ns", "allocating_1us", "cache_10us", "branching_50us", "memory_200us",
    "sleeping_400us", "threaded_500us", "branching_1ms", "arithmetic_50ms", "rare_cost_15us",
    "parsing", "formatting", "hashing", "searching", "striding", "copying", "logging",
    "dot", "tokenising", "sorting",
]  # fmt: skip
# No part of the method was chosen on these, and none should be.
KEPT_ASIDE = [
    "writing", "queueing", "scanning", "checksum", "histogram", "varints", "matching", "matrix",
    "printing", "bisecting",
]  # fmt: skip
KINDS = TUNED_ON + KEPT_ASIDE
MEMORY_BOUND = ["memory_200us", "hashing", "searching", "copying"]
SUITE_SIZE = 50


def output_of(*words: object) -> Row:
    done = subprocess.run(
        [str(word) for word in words], capture_output=True, text=True, check=False
    )
    if done.returncode not in (0, 3, 4):
        sys.exit(done.stderr)
    document: Row = json.loads(done.stdout)
    return document


def compare(program: Path, sides: list[Path], *flags: str) -> Row:
    """Harmless edits reach nothing, so all is measured. A release without that flag always does."""
    usage = subprocess.run([program, "compare", "--help"], capture_output=True, check=True).stdout
    if b"--measure" in usage:
        flags += ("--measure=all",)
    return output_of(program, "compare", *sides, *flags, "--format=json")


def try_benchdock(options: argparse.Namespace, program: Path, sides: list[Path], kind: str) -> Row:
    began = time.monotonic()
    choice = f"--program-arg={kind}" if options.programs else f"--set=kind={kind}"
    found = compare(program, sides, choice, *options.flags)
    comparison = found["comparisons"][0]
    return {
        **comparison["ratio"],
        "method": options.name if program == options.program else "the other release",
        "verdict": comparison["verdict"],
        "undecided": comparison.get("undecided", False),
        "seconds": time.monotonic() - began,
        "samples": [result["samples_ns"] for result in found["results"]],
    }


def try_google(sides: list[Path], kind: str, seconds: float) -> Row:
    sys.path.append("/usr/share/benchmark")
    from gbench.report import calc_utest

    # A repetition runs for about 1.4 times its minimum.
    timing = ["--benchmark_repetitions=10", f"--benchmark_min_time={seconds / 28}"]
    began = time.monotonic()
    runs = [output_of(side, "--benchmark_format=json", *timing, kind) for side in sides]
    times = [
        [row["real_time"] for row in run["benchmarks"] if row["run_type"] == "iteration"]
        for run in runs
    ]
    ratio = statistics.mean(times[1]) / statistics.mean(times[0])
    differs = calc_utest(times, times)[2] < 0.05
    return {
        "method": "Google Benchmark",
        "verdict": ("slower" if ratio > 1 else "faster") if differs else "unsure",
        "estimate": ratio,
        "seconds": time.monotonic() - began,
    }


def try_suite(options: argparse.Namespace, sides: list[Path], chance: random.Random) -> Row:
    instances = [f"*/copy:{copy}/kind:{kind}" for copy in (1, 2) for kind in KINDS]
    left_out = [f"--exclude={one}" for one in chance.sample(instances, len(instances) - SUITE_SIZE)]
    selection = ["--set=copy=1,2", "--set=kind=" + ",".join(KINDS), *left_out]
    found = compare(options.program, sides, *selection, *options.flags)
    verdicts = [row["verdict"] for row in found["comparisons"]]
    return {
        "method": "suite",
        "passed": "slower" not in verdicts,
        "undecided": any(row.get("undecided") for row in found["comparisons"]),
        "verdicts": verdicts,
    }


def trials(options: argparse.Namespace, builds: Builds) -> Iterator[Row]:
    """Each round has new builds, and gives each kind of work one of the edits."""
    for index in range(options.first, options.first + options.rounds):
        for position, kind in enumerate(options.kinds):
            edit = len(EDITS) * index + (position + index) % len(EDITS) + 1
            number = 0 if options.no_edits else edit
            for slowdown in options.slowdowns:
                trial = {"kind": kind, "slowdown": slowdown, "build": number}
                build = builds.google if options.programs else builds.plugin
                sides = [build(0, 0), build(number, slowdown)]
                row = try_benchdock(options, options.program, sides, kind)
                yield trial | row
                if options.beside and index - options.first < options.beside_rounds:
                    yield trial | try_benchdock(options, options.beside, sides, kind)
                if index - options.first < options.google_rounds:
                    sides = [builds.google(0, 0), builds.google(number, slowdown)]
                    yield trial | try_google(sides, kind, row["seconds"])
    for number in range(options.first + 1, options.first + options.suites + 1):
        yield try_suite(
            options, [builds.plugin(0, 0), builds.plugin(number, 0)], random.Random(number)
        )


def share(rows: list[Row], holds: Callable[[Row], bool]) -> str:
    return f"{sum(map(holds, rows))}/{len(rows)}" if rows else "-"


def table_line(title: str, rows: list[Row], slowdowns: list[float]) -> str:
    def at(slowdown: float) -> list[Row]:
        return [row for row in rows if row["slowdown"] == slowdown]

    bounded = [row for row in rows if "low" in row]
    errors = sorted(abs(row["estimate"] / (1 + row["slowdown"]) - 1) for row in rows)
    cells = [
        share(at(0), lambda row: row["verdict"] in ("faster", "slower")),
        share([row for row in at(0) if "low" in row], lambda row: row["verdict"] == "same"),
        share(at(0), lambda row: row.get("undecided", False)),
        *(share(at(slowdown), lambda row: row["verdict"] == "slower") for slowdown in slowdowns),
        share(bounded, lambda row: row["low"] <= 1 + row["slowdown"] <= row["high"]),
        f"{errors[len(errors) // 2]:.2%}, {errors[len(errors) * 95 // 100]:.2%}, {errors[-1]:.1%}",
        f"{statistics.mean(row['seconds'] for row in rows):.2f} s",
    ]
    return "| " + " | ".join([title, *cells]) + " |"


def print_table(state: str, all_rows: list[Row], by_kind: bool) -> None:
    rows = [row for row in all_rows if row["method"] != "suite"]
    slowdowns = sorted({row["slowdown"] for row in rows} - {0})
    titles = [
        state,
        "false alarms",
        "shown `same`",
        "undecided",
        *(f"{each:.0%} `slower`" for each in slowdowns),
    ]
    titles += ["interval holds", "error: median, 95th, largest", "mean time"]
    print("\n| " + " | ".join(titles) + " |\n" + "|---" * len(titles) + "|")
    parts = {"all": KINDS, "tuned on": TUNED_ON, "kept aside": KEPT_ASIDE}
    parts["memory-bound"] = MEMORY_BOUND
    parts |= {kind: [kind] for kind in KINDS if by_kind}
    for method in dict.fromkeys(row["method"] for row in rows):
        for title, kinds in parts.items():
            if part := [row for row in rows if row["method"] == method and row["kind"] in kinds]:
                print(table_line(f"{method}: {title}", part, slowdowns))
    if suites := [row for row in all_rows if row["method"] == "suite"]:
        print(f"\nA suite of {SUITE_SIZE} had no `slower`:", share(suites, itemgetter("passed")))
        print("It was undecided:", share(suites, itemgetter("undecided")))


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1, help="over all kinds and slowdowns")
    parser.add_argument("--first", type=int, default=0, help="the first round; it picks the edits")
    parser.add_argument("--google-rounds", type=int, default=sys.maxsize, help="(default: all)")
    parser.add_argument("--suites", type=int, default=1, help="each after a harmless edit")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS, metavar="KIND")
    parser.add_argument("--slowdowns", nargs="+", type=float, default=[0, 0.02, 0.05])
    parser.add_argument("--machine", nargs="+", choices=["quiet", "loaded"], default=["quiet"])
    parser.add_argument("--programs", action="store_true", help="in place of plugins")
    parser.add_argument("--by-kind", action="store_true", help="print a row for each kind too")
    parser.add_argument(
        "--log", type=Path, help="add each trial to this file, and count all it holds"
    )
    parser.add_argument("--program", type=Path, default=BENCHDOCK, help="such as another release")
    parser.add_argument("--beside", type=Path, help="another release's program, to take turns with")
    parser.add_argument("--beside-rounds", type=int, default=sys.maxsize, help="(default: all)")
    parser.add_argument("--no-edits", action="store_true", help="both sides have the same layouts")
    parser.add_argument("--name", default="benchdock", help="of the program's rows in the table")
    parser.add_argument("flags", nargs="*", help="for compare, after --")
    return parser.parse_args()


def main() -> None:
    options = read_options()
    rows: list[Row] = []
    if options.log and options.log.exists():
        rows = [json.loads(line) for line in options.log.read_text().splitlines()]
    with (
        contextlib.suppress(KeyboardInterrupt),
        open(options.log or os.devnull, "a") as log,
        tempfile.TemporaryDirectory() as folder,
    ):
        builds = Builds(Path(folder))
        for state in options.machine:
            with machine(state):
                for row in trials(options, builds):
                    rows.append(row | {"machine": state})
                    print(json.dumps(rows[-1]), file=log, flush=True)
                    print(f"\r{state}: {len(rows)} trials", end="", file=sys.stderr)
    for state in dict.fromkeys(row["machine"] for row in rows):
        print_table(state, [row for row in rows if row["machine"] == state], options.by_kind)


if __name__ == "__main__":
    main()

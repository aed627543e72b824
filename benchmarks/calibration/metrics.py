"""Shows how far verdicts on metrics other than time can be trusted, and what they cost.

`found` plants one more allocation, or 10% more memory, in a plugin, a program and a command.
`suites` compares 50 instances after harmless edits, with several metrics declared.
`costs` times the same comparisons with and without each metric, in turns.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from builds import BENCHDOCK, COMPILE, HERE, ROOT, Builds
from calibrate import KINDS

FOUR = "peak_memory,allocations,peak_heap,cpu_time"
COSTED = ["", "cpu_time,peak_memory,file_size", "allocations,allocated_bytes,peak_heap", "p99"]


def compare(*words: object) -> tuple[int, list[dict[str, Any]]]:
    command = [BENCHDOCK, "compare", "--measure=all", "--format=json", *words]
    done = subprocess.run(list(map(str, command)), capture_output=True, check=False)
    return done.returncode, json.loads(done.stdout)["comparisons"]


def hungry_side(folder: Path, kind: str, side: int) -> Path:
    """Builds hungry.cpp in a folder of its own."""
    made = folder / f"{kind}{side}" / ("hungry.so" if kind == "plugin" else "hungry")
    made.parent.mkdir()
    flags = [f"-DIS_{kind.upper()}", f"-DMORE={side}", f"-I{ROOT}/sdk/include"]
    subprocess.run([*COMPILE, *flags, "-c", HERE / "hungry.cpp", "-o", f"{made}.o"], check=True)
    link = {"plugin": ["-shared"], "program": ["-lbenchmark"], "command": []}[kind]
    subprocess.run([BENCHDOCK, "link", "--", "c++", f"{made}.o", *link, "-o", made], check=True)
    return made.parent


def count_found(options: argparse.Namespace, builds: Builds) -> None:
    manifest = builds.folder / "command.yaml"
    manifest.write_text("commands: [hungry]\n")
    for kind in ("plugin", "program", "command"):
        sides = [hungry_side(builds.folder, kind, side) for side in (0, 1)]
        flags = ["--metric=allocations,peak_memory=5%", "--time=100ms", "--threshold=2%"]
        flags += [f"--manifest={manifest}"] * (kind == "command")
        verdicts: dict[str, Counter[str]] = {"allocations": Counter(), "peak_memory": Counter()}
        for _ in range(options.rounds):
            metrics = compare(*sides, *flags)[1][0]["metrics"]
            for name, counts in verdicts.items():
                counts[metrics[name]["verdict"]] += 1
        for name, counts in verdicts.items():
            values = [metrics[name][side] for side in ("baseline", "candidate")]
            print(
                f"{kind}, {name} from {values[0]:.0f} to {values[1]:.0f}: {dict(counts)}",
                flush=True,
            )


def count_suites(options: argparse.Namespace, builds: Builds) -> None:
    selection = ["--set=copy=1, 2", "--set=kind=" + ",".join(KINDS)]
    selection += [f"--exclude=*/copy:2/kind:{kind}" for kind in KINDS[50 - len(KINDS) :]]
    codes: Counter[int] = Counter()
    verdicts: Counter[str] = Counter()
    for edit in range(1, options.rounds + 1):
        sides = [builds.plugin(0, 0), builds.plugin(edit, 0)]
        code, rows = compare(*sides, *selection, f"--metric={options.metrics}", *options.flags)
        codes[code] += 1
        for row in rows:
            for name, found in ({"time": row} | row["metrics"]).items():
                verdicts[f"{name} {found['verdict']}"] += 1
                if found["verdict"] in ("slower", "worse") or found.get("undecided"):
                    print(f"  {row['candidate']}, {name}: {found['verdict']}, {found.get('ratio')}")
        print(f"exit codes so far: {dict(codes)}", flush=True)
    print(dict(sorted(verdicts.items())))


def time_costs(options: argparse.Namespace, builds: Builds) -> None:
    seconds: dict[str, list[float]] = {metrics: [] for metrics in COSTED}
    for turn in range(options.rounds * len(options.kinds)):
        sides = [builds.plugin(0, 0), builds.plugin(1 + turn // len(options.kinds), 0)]
        kind = options.kinds[turn % len(options.kinds)]
        for metrics in COSTED[turn % len(COSTED) :] + COSTED[: turn % len(COSTED)]:
            began = time.monotonic()
            compare(*sides, f"--set=kind={kind}", f"--metric={metrics or 'auto'}", *options.flags)
            seconds[metrics].append(time.monotonic() - began)
    for metrics, taken in seconds.items():
        usual = statistics.median(
            own / alone for own, alone in zip(taken, seconds[""], strict=True)
        )
        total = sum(taken) / sum(seconds[""])
        print(f"{metrics or 'time alone'}: {total - 1:+.1%} in all, {usual - 1:+.1%} at the median")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_subparsers(required=True)
    for name, run, rounds in (
        ("found", count_found, 20),
        ("suites", count_suites, 20),
        ("costs", time_costs, 1),
    ):
        mode = modes.add_parser(name)
        mode.set_defaults(run=run)
        mode.add_argument("--rounds", type=int, default=rounds)
        if name == "suites":
            mode.add_argument("--metrics", default=FOUR)
        if name == "costs":
            mode.add_argument("--kinds", nargs="+", default=KINDS)
        if name != "found":
            mode.add_argument("flags", nargs="*", help="for benchdock, after --")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        options.run(options, Builds(Path(folder)))


if __name__ == "__main__":
    main()

"""Shows what --jobs and --budget do for a suite of many instances, after a harmless edit.

`jobs` compares the suite with one job and with several, in alternating parts.
`budget` makes five of its instances 10% slower, at random, and compares it within the budget.
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

from builds import BENCHDOCK, Builds
from calibrate import KINDS, Row, compare

PLANTED = 5


def timed_comparisons(sides: list[Path], *flags: str) -> tuple[list[Row], float]:
    began = time.monotonic()
    found = compare(BENCHDOCK, sides, *flags)
    return found["comparisons"], time.monotonic() - began


def try_jobs(options: argparse.Namespace, builds: Builds) -> None:
    verdicts: dict[int, Counter[str]] = {1: Counter(), options.jobs: Counter()}
    seconds = dict.fromkeys(verdicts, 0.0)
    for part in range(options.rounds):
        sides = [builds.plugin(0, 0), builds.plugin(part + 1, options.slowdown)]
        for jobs in sorted(verdicts, reverse=part % 2 == 1):
            rows, taken = timed_comparisons(
                sides, f"--jobs={jobs}", "--set=kind=" + ",".join(KINDS)
            )
            verdicts[jobs].update(row["verdict"] for row in rows)
            seconds[jobs] += taken
            print(
                f"--jobs {jobs}: {seconds[jobs]:.0f} s so far, {dict(verdicts[jobs])}", flush=True
            )
    print(f"{seconds[1] / seconds[options.jobs]:.2f} times the throughput")


def try_budget(options: argparse.Namespace, builds: Builds) -> None:
    copies = range(1, -(-options.instances // len(KINDS)) + 1)
    every = [f"copy:{copy}/kind:{kind}" for copy in copies for kind in KINDS]
    selection = [
        "--set=copy=" + ",".join(map(str, copies)),
        "--set=kind=" + ",".join(KINDS),
        *(f"--exclude=*/{one}" for one in every[options.instances :]),
    ]
    for number in range(1, options.rounds + 1):
        planted = random.Random(number).sample(every[: options.instances], PLANTED)
        rows, taken = timed_comparisons(
            [builds.plugin(0, 0), builds.plugin(number, 0.1)],
            *selection,
            f"--env=SLOWED=,{','.join(planted)},",
            f"--budget={options.budget}",
            f"--jobs={options.jobs}",
        )
        print(f"{taken:.1f} s, {dict(Counter(row['verdict'] for row in rows))}")
        for row in rows:
            is_planted = row["candidate"].split("/", 2)[2] in planted
            if is_planted or row["verdict"] in ("slower", "faster"):
                truth = "planted" if is_planted else "unchanged"
                print(f"  {truth}: {row['candidate']}: {row['verdict']}, {row['ratio']}")
        hidden = sorted(row["could_hide"] for row in rows if "could_hide" in row) or [0]
        print(f"  could hide: median {hidden[len(hidden) // 2]:.1%}, most {hidden[-1]:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_subparsers(required=True)
    jobs = modes.add_parser("jobs")
    jobs.add_argument("--jobs", type=int, default=2)
    jobs.add_argument("--rounds", type=int, default=10, help="over all kinds of work")
    jobs.add_argument("--slowdown", type=float, default=0)
    jobs.set_defaults(run=try_jobs)
    budget = modes.add_parser("budget")
    budget.add_argument("--jobs", type=int, default=1)
    budget.add_argument("--rounds", type=int, default=1, help="each plants other slowdowns")
    budget.add_argument("--instances", type=int, default=400)
    budget.add_argument("--budget", default="5m")
    budget.set_defaults(run=try_budget)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        options.run(options, Builds(Path(folder)))


if __name__ == "__main__":
    main()

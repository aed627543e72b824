"""Counts right and wrong verdicts of `benchdock exec` and of hyperfine, which gets the same time.

Each trial compares a command with itself, on an equal copy of its input or on one 3% longer.
hyperfine gives no verdict, so its times are judged by Welch's t test at p < 0.05.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from builds import BENCHDOCK
from load import machine

# Each command with the number of lines that make it take some tens of milliseconds.
COMMANDS = {
    "gzip -c": 30_000,
    "sha512sum": 1_000_000,
    "awk '{ total += $2 } END { print total }'": 200_000,
    "sed s/a/b/g": 100_000,
}


def write_lines(path: Path, count: int) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefgh", k=chance.randint(2, 9))) for _ in range(999)]
    lines = (f"{chance.choice(words)} {chance.randrange(10**6)}\n" for _ in range(count))
    path.write_text("".join(lines))


def run_benchdock(commands: list[str], *flags: str) -> tuple[str, list[float]]:
    """Returns the verdict on the last command, and each one's time in seconds."""
    words = [str(BENCHDOCK), "exec", "--format=json", *flags, *commands]
    found = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)
    verdict = found["comparisons"][-1]["verdict"] if found["comparisons"] else ""
    return verdict, [result["time_ns"]["estimate"] / 1e9 for result in found["results"]]


def run_hyperfine(commands: list[str], runs: int, folder: Path) -> list[list[float]]:
    export = folder / "hyperfine.json"
    flags = ["-N", "--warmup=1", f"--runs={runs}", f"--export-json={export}"]
    subprocess.run(["hyperfine", *flags, *commands], capture_output=True, check=True)
    return [result["times"] for result in json.loads(export.read_text())["results"]]


def judge_times(before: list[float], after: list[float]) -> str:
    from scipy.stats import ttest_ind

    if ttest_ind(before, after, equal_var=False).pvalue >= 0.05:
        return "unsure"
    return "slower" if statistics.mean(after) > statistics.mean(before) else "faster"


def count_verdicts(trials: int, peer_trials: int, extra: float, folder: Path) -> None:
    verdicts: dict[str, Counter[str]] = {"benchdock": Counter(), "hyperfine": Counter()}
    pairs = []
    for index, (command, lines) in enumerate(COMMANDS.items()):
        files = [folder / f"{index}.{side}" for side in "ab"]
        write_lines(files[0], lines)
        write_lines(files[1], round(lines * (1 + extra)))
        pairs.append([f"{command} {file}" for file in files])
    total = 0.0
    for trial in range(trials):
        pair = pairs[trial % len(pairs)]
        began = time.monotonic()
        verdict, times = run_benchdock(pair)
        taken = time.monotonic() - began
        total += taken
        verdicts["benchdock"][verdict] += 1
        if trial < peer_trials:
            runs = max(2, round(taken / sum(times)))
            verdicts["hyperfine"][judge_times(*run_hyperfine(pair, runs, folder))] += 1
    for tool, counts in verdicts.items():
        print(f"{extra:.0%} more, {tool}: {dict(counts)}; {total / trials:.1f} s each", flush=True)


def compare_empty_command(folder: Path) -> None:
    ratios = [
        run_benchdock(["true"], "--time=300ms")[1][0]
        / statistics.mean(run_hyperfine(["true"], 400, folder)[0])
        for _ in range(9)
    ]
    print(f"`true`, over hyperfine -N: {statistics.median(ratios):.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--same", type=int, default=100, help="trials with no change")
    parser.add_argument("--slower", type=int, default=20, help="trials with 3%% more work")
    parser.add_argument("--peer", type=int, default=20, help="how many of each hyperfine gets")
    parser.add_argument("--machine", choices=["quiet", "loaded"], default="loaded")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compare_empty_command(Path(folder))
        with machine(options.machine):
            for trials, extra in [(options.slower, 0.03), (options.same, 0.0)]:
                if trials > 0:
                    count_verdicts(trials, options.peer, extra, Path(folder))


if __name__ == "__main__":
    main()

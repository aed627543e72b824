"""Counts the verdicts on a cost of 10% to 30% that comes once in 0.05 to 0.4 s of work."""

import argparse
import random
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from builds import BENCHDOCK, COMPILE, HERE, ROOT
from calibrate import compare

NEVER = 10**15


def build(made: Path, is_program: bool, period: int, share: float) -> Path:
    words = [*COMPILE, f"-I{ROOT}/sdk/include", f"-DPERIOD={period}", f"-DSHARE={share}"]
    words += [str(HERE / "flushing.cpp"), "-o", str(made)]
    words += ["-DPROGRAM", "-lbenchmark"] if is_program else ["-shared"]
    made.parent.mkdir(exist_ok=True)
    subprocess.run([BENCHDOCK, "link", "--", *words], check=True)
    return made


def try_kind(options: argparse.Namespace, folder: Path, is_program: bool) -> None:
    name = "flushing" if is_program else "flushing.so"
    old = build(folder / "old" / name, is_program, NEVER, 0)
    timed = compare(BENCHDOCK, [old, old], "--time=50ms")
    iteration = timed["results"][0]["time_ns"]["estimate"] / 1e9
    verdicts = {program: Counter[str]() for program in [BENCHDOCK, *options.beside]}
    for trial in range(options.trials):
        period = 0.05 * 8 ** (trial / max(options.trials - 1, 1))
        share = random.Random(trial).choice([0.1, 0.1, 0.2, 0.3])
        new = build(folder / "new" / name, is_program, round(period / iteration), share)
        for program, counts in verdicts.items():
            began = time.monotonic()
            found = compare(program, [old, new])["comparisons"][0]
            counts[found["verdict"]] += 1
            outcome = f"{found['verdict']}, {found['ratio']['estimate']:.3f}x"
            taken = time.monotonic() - began
            print(f"  {share:.0%} once in {period:.2f} s: {outcome}, {taken:.1f} s", flush=True)
    for program, counts in verdicts.items():
        print(f"{program}, on {name}: {dict(counts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20, help="for each of the kinds")
    kinds = ["plugin", "program"]
    parser.add_argument("--kinds", nargs="+", choices=kinds, default=kinds)
    parser.add_argument("--beside", type=Path, action="append", default=[], help="another release")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for kind in options.kinds:
            try_kind(options, Path(folder), kind == "program")


if __name__ == "__main__":
    main()

"""Shows what a program that prints its own figures costs.

`runs` counts how often a program with 50 cases is run, and one with only its noisiest case.
`reading` times the listing of a program that prints 300 MB, beside the program alone.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from builds import BENCHDOCK

# Case number n has a spread of n/50 of the largest. Each run lasts 50 ms, whatever it prints.
NOISY = """#!/bin/sh
echo >> runs
sleep 0.05
awk -v first=$1 -v seed=$$ 'BEGIN {{ srand(seed); for (n = first; n <= 50; ++n) {{
  noise = sqrt(-2 * log(1 - rand())) * cos(6.2832 * rand()) * {spread} * n / 50
  printf "case%d: %.3f ns\\n", n, 1000 * (n == 50 ? {factor} : 1) * exp(noise) }} }}'
"""
VERBOSE = """#!/bin/sh
yes '12:00:00.000 INFO compacting level 3, with 1,234 files' | head -c 300000000
printf '\\ncase: 1000 ns\\n'
"""
FIGURES = r"figures: {match: '^(?P<case>\w+): (?P<value>\S+) ns', unit: ns}"


def write_script(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def count_runs(folder: Path, first_case: int) -> int:
    entry = f"{{path: tool, arguments: [{first_case}], {FIGURES}}}"
    (folder / "m.yaml").write_text(f"programs: [{entry}]")
    (folder / "runs").write_text("")
    command = [str(BENCHDOCK), "compare", "old", "new", "--manifest=m.yaml", "--measure=all"]
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    return (folder / "runs").read_text().count("\n")


def show_runs(folder: Path, rounds: int) -> None:
    for spread, factor in ((0.003, 1), (0.03, 1), (0.03, 1.1)):
        for side, own in (("old", 1), ("new", factor)):
            write_script(folder / side / "tool", NOISY.format(spread=spread, factor=own))
        counts = [(count_runs(folder, 1), count_runs(folder, 50)) for _ in range(rounds)]
        many, alone = (statistics.mean(column) for column in zip(*counts, strict=True))
        print(
            f"spread {spread:.1%}, noisiest case {factor}x: {many:.0f} runs for 50 cases, "
            f"{alone:.0f} for that one alone; {many / alone:.2f} times as many",
            flush=True,
        )


def show_reading(folder: Path, rounds: int) -> None:
    write_script(folder / "tool", VERBOSE)
    (folder / "m.yaml").write_text(f"programs: [{{path: tool, {FIGURES}}}]")
    for command in ("./tool > output", f"'{BENCHDOCK}' list cases --manifest=m.yaml"):
        began = time.monotonic()
        for _ in range(rounds):
            subprocess.run(command, shell=True, cwd=folder, capture_output=True, check=True)
        print(f"{command}: {(time.monotonic() - began) / rounds:.2f} s")


def main() -> None:
    modes = {"runs": show_runs, "reading": show_reading}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=modes)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        modes[options.mode](Path(folder), options.rounds)


if __name__ == "__main__":
    main()

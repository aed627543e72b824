"""Bisects generated histories of 64 commits at default settings, and counts the right answers.

Every commit moves the code about, and six do not build. Half of the histories have two planted
steps, of 4% and 15% more work, and half have none. Each search starts with an empty cache.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
COMMITS = 64
BROKEN = 6

# Each is the body of a function that does one unit of work on `data`, and returns a long.
KERNELS = {
    "dot": "long n = 0; for (int i = 0; i < 256; ++i) n += data[i] * data[i + 256]; return n;",
    "hash": "unsigned h = 1; for (int i = 0; i < 256; ++i) h = (h ^ data[i]) * 16777619; return h;",
    "digits": "long n = 0; for (int i = 0; i < 32; ++i)"
    " for (int x = data[i]; x; x /= 10) n += x % 10; return n;",
    "scan": "long at = 0; while (data[at] >= 0) ++at; return at;",
}
WORK = """
int data[513];
int volatile units = {units};
long volatile sink;
{before}
__attribute__((noinline)) long kernel(void) {{ {kernel} }}
{after}
void prepare(void) {{ for (int i = 0; i < 513; ++i) data[i] = i < 512 ? i * 7919 % 1000 : -1; }}
void work(void) {{ for (int left = units; left > 0; --left) {{ sink = 0; sink = kernel(); }} }}
"""
CMAKE = """cmake_minimum_required(VERSION 3.22)
project(history C)
find_package(benchdock REQUIRED)
benchdock_add_plugin(history SOURCES suite.c work.c)
"""


def git(folder: Path, *words: str) -> str:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    return subprocess.check_output(["git", *identity, *words], cwd=folder, text=True).strip()


def filler(name: str, chance: random.Random) -> str:
    steps = "sink = sink * 3 + 1; " * chance.randint(1, 40)
    return f"__attribute__((used)) void {name}(void) {{ {steps}}}"


def make_history(folder: Path, seed: int, has_steps: bool) -> list[str]:
    """Returns the planted commits."""
    chance = random.Random(seed)
    small, large, *broken = chance.sample(range(1, COMMITS), 2 + BROKEN)
    factors = {small: 1.04, large: 1.15} if has_steps else {}
    kernel = list(KERNELS.values())[seed % len(KERNELS)]
    git(folder, "init", "--quiet", "--initial-branch=main")
    shutil.copy(HERE / "suite.c", folder)
    (folder / "CMakeLists.txt").write_text(CMAKE)
    units, planted = 500.0, []
    for number in range(COMMITS + 1):
        units *= factors.get(number, 1)
        before, after = filler("before", chance), filler("after", chance)
        text = WORK.format(units=round(units), kernel=kernel, before=before, after=after)
        (folder / "work.c").write_text(text + ("#error broken\n" if number in broken else ""))
        git(folder, "add", ".")
        git(folder, "commit", "--quiet", "--message", f"Commit {number}")
        if number in factors:
            planted.append(git(folder, "rev-parse", "HEAD"))
    return planted


def search(program: Path, seed: int, has_steps: bool) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory() as cache:
        planted = make_history(Path(project), seed, has_steps)
        began = time.monotonic()
        done = subprocess.run(
            [program, "bisect", f"main~{COMMITS}", "main", "--format=json"],
            cwd=project,
            env=os.environ | {"XDG_CACHE_HOME": cache},
            capture_output=True,
            text=True,
            check=True,
        )
    results = json.loads(done.stdout)
    found = [step["commit"] for step in results["steps"]]
    return {
        "seed": seed,
        "right": found == planted and not results["slides"],
        "builds": sum(line.startswith("building ") for line in done.stderr.splitlines()),
        "seconds": round(time.monotonic() - began),
        "ratios": [round(step["ratio"]["estimate"], 3) for step in results["steps"]],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--searches", type=int, default=20, help="of each kind of history")
    parser.add_argument("--first", type=int, default=0, help="the seed of the first history")
    parser.add_argument("--program", type=Path, default=HERE.parents[1] / "build/bin/benchdock")
    parser.add_argument("--beside", type=Path, action="append", default=[], help="another release")
    options = parser.parse_args()
    for title, has_steps in [("two steps", True), ("no step", False)]:
        searches: dict[Path, list[dict[str, Any]]] = {
            program.resolve(): [] for program in [options.program, *options.beside]
        }
        for seed in range(options.first, options.first + options.searches):
            for program, rows in searches.items():
                rows.append(search(program, seed, has_steps))
                print(rows[-1], flush=True)
        for program, rows in searches.items():
            builds = [row["builds"] for row in rows]
            print(
                f"{program}, {title}: right in {sum(row['right'] for row in rows)} of {len(rows)},",
                f"with {min(builds)} to {max(builds)} builds,",
                f"in {sum(row['seconds'] for row in rows) / len(rows):.0f} s on average",
            )


if __name__ == "__main__":
    main()

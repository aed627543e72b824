"""Follows generated histories of 40 commits at default settings, with real processes.

Every second commit moves the code about. Two of those are steps of 2%, and the ten between them
make a slide of 5%. Each history starts with an empty cache and an empty store.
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

from histories import CMAKE, HERE, KERNELS, WORK, filler, git

COMMITS = 40
STEPS = {6: 1.02, 34: 1 / 1.02}
SLIDE = dict.fromkeys(range(12, 32, 2), 1.05**0.1)
FIRST_UNITS = 2000


def make_history(folder: Path, seed: int) -> float:
    """Returns the work of the last commit over that of the first."""
    chance = random.Random(seed)
    kernel = list(KERNELS.values())[seed % len(KERNELS)]
    git(folder, "init", "--quiet", "--initial-branch=main")
    shutil.copy(HERE / "suite.c", folder)
    (folder / "CMakeLists.txt").write_text(CMAKE)
    units = float(FIRST_UNITS)
    for number in range(COMMITS + 1):
        units *= (STEPS | SLIDE).get(number, 1)
        if number % 2 == 0:
            before, after = filler("before", chance), filler("after", chance)
            text = WORK.format(units=round(units), kernel=kernel, before=before, after=after)
            (folder / "work.c").write_text(text)
        (folder / "README").write_text(str(number))
        git(folder, "add", ".")
        git(folder, "commit", "--quiet", "--message", str(number))
    return round(units) / FIRST_UNITS


def follow(program: Path, seed: int) -> str:
    with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory() as cache:
        truth = make_history(Path(project), seed)
        began = time.monotonic()
        done = subprocess.run(
            [program, "history", f"main~{COMMITS}..main", "--store=links", "--format=json"],
            cwd=project,
            env=os.environ | {"XDG_CACHE_HOME": cache},
            capture_output=True,
            check=True,
        )
    results = json.loads(done.stdout)
    last = results["history"][0]["points"][-1]["ratio"]
    slides = [f"{slide['ratio']['estimate']:.3f}x" for slide in results["slides"]]
    return (
        f"seed {seed}: steps at {[int(step['subject']) for step in results['steps']]}, planted at "
        f"{list(STEPS)}; slides of {slides}; {truth:.3f}x against a band of {last['low']:.3f} to "
        f"{last['high']:.3f}; {sum(results['timeline']['processors'].values())} links in "
        f"{time.monotonic() - began:.0f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--histories", type=int, default=len(KERNELS))
    parser.add_argument("--program", type=Path, default=HERE.parents[1] / "build/bin/benchdock")
    options = parser.parse_args()
    for seed in range(options.histories):
        print(follow(options.program, seed), flush=True)


if __name__ == "__main__":
    main()

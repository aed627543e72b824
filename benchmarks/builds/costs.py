"""Measures what benchdock spends on building a git repository's HEAD, before it measures anything.

In a clone, with an empty cache, it builds HEAD, and then a commit that edits one source. It then
repeats that comparison with both builds cached, without and with a large file under `overlay`.
The programs that are given take turns, and each figure is the median over the rounds.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
OVERLAY_MEGABYTES = 500


class Cost(NamedTuple):
    cpu: float
    wall: float


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def one_round(program: Path, options: argparse.Namespace, folder: Path) -> dict[str, Cost]:
    clone, manifest = folder / "project", folder / "manifest.json"
    variables = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    recipe = {"cmake": options.cmake, "targets": options.target}

    def compare(base: str, overlay: list[str]) -> Cost:
        build = {key: words for key, words in (recipe | {"overlay": overlay}).items() if words}
        manifest.write_text(json.dumps({"build": build}))
        cpu, wall = cpu_seconds(), time.monotonic()
        words = [str(program), "compare", base, "HEAD", f"--manifest={manifest}", "--dry-run"]
        subprocess.run(words, cwd=clone, env=variables, capture_output=True, check=True)
        return Cost(cpu_seconds() - cpu, time.monotonic() - wall)

    subprocess.run(["git", "clone", "--quiet", options.repository, clone], check=True)
    costs = {"cold": compare("HEAD", [])}
    with (clone / options.source).open("a") as source:
        source.write("int added_for_this_measurement = 1;\n")
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    subprocess.run(["git", *identity, "commit", "-qam", "Edit"], cwd=clone, check=True)
    costs["one edit"] = compare("HEAD~1", [])
    costs["cached"] = compare("HEAD~1", [])
    if options.overlay:
        with (clone / "large.bin").open("wb") as large:
            large.writelines(os.urandom(10**6) for _ in range(OVERLAY_MEGABYTES))
        compare("HEAD~1", ["large.bin"])
        costs["cached, with the overlay"] = compare("HEAD~1", ["large.bin"])
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="of a CMake project with benchmarks")
    parser.add_argument("source", help="the file to edit, by its path in the repository")
    parser.add_argument("--cmake", action="append", default=[], help="as in the recipe")
    parser.add_argument("--target", action="append", default=[], help="as in the recipe")
    parser.add_argument("--overlay", action="store_true", help="also try the large file")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--beside", type=Path, action="append", default=[], help="another release")
    options = parser.parse_args()
    programs = [ROOT / "build/bin/benchdock", *(path.resolve() for path in options.beside)]
    rounds: dict[Path, list[dict[str, Cost]]] = {program: [] for program in programs}
    for program in programs * options.rounds:
        with tempfile.TemporaryDirectory() as folder:
            rounds[program].append(one_round(program, options, Path(folder)))
    for program, all_costs in rounds.items():
        print(program)
        for name in all_costs[0]:
            cpu = statistics.median(costs[name].cpu for costs in all_costs)
            wall = statistics.median(costs[name].wall for costs in all_costs)
            share = statistics.median(costs[name].cpu / costs["cold"].cpu for costs in all_costs)
            print(f"  {name}: {cpu:.1f} CPU s, {share:.0%} of cold; {wall:.1f} s")


if __name__ == "__main__":
    main()

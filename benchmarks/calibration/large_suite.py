"""Times the comparison of two builds of a generated Google Benchmark program.

It has 400 benchmarks. One makes its data once, in 20 s, and two take that long in a fixture that
the library repeats. The second build has a harmless edit, and 10% more work in two benchmarks.
"""

import json
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from builds import BENCHDOCK, COMPILE, HERE, Builds
from calibrate import KEPT_ASIDE

SOURCE = """#include <benchmark/benchmark.h>
#include <unistd.h>
#include "workloads.hpp"

void run(benchmark::State& state, char const* kind, double extra) {
  auto const work = calibration::make_work(kind, extra);
  while (state.KeepRunningBatch(state.max_iterations))
    benchmark::DoNotOptimize(work(state.max_iterations));
}
void slow_once(benchmark::State& state, char const* kind, double extra) {
  [[maybe_unused]] static auto const data = sleep(20);
  run(state, kind, extra);
}
void slow_fixture(benchmark::State& state, char const* kind, double extra) {
  sleep(20);
  run(state, kind, extra);
}
BENCHMARK_MAIN();
"""
SLOW = {100: "slow_once", 200: "slow_fixture", 300: "slow_fixture"}
PLANTED = [21, 323]


def build(builds: Builds, number: int) -> Path:
    lines = [
        f"BENCHMARK_CAPTURE({SLOW.get(index, 'run')}, {kind}_{index}, {json.dumps(kind)}, {extra});"
        for index in range(400)
        for kind in [KEPT_ASIDE[index % len(KEPT_ASIDE)]]
        for extra in [0.1 if number > 0 and index in PLANTED else 0]
    ]
    source = builds.folder / f"suite{number}.cpp"
    source.write_text(SOURCE + "\n".join(lines) + "\n")
    made = source.with_suffix("")
    link = [*COMPILE, f"-I{HERE}", source, *builds.objects(number, 0), "-lbenchmark", "-o", made]
    subprocess.run([BENCHDOCK, "link", "--", *map(str, link)], check=True)
    return made


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        builds = Builds(Path(folder))
        words = [BENCHDOCK, "compare", build(builds, 0), build(builds, 4), "--format=json"]
        words.append("--measure=all")
        began = time.monotonic()
        done = subprocess.run(list(map(str, words)), stdout=subprocess.PIPE, check=False)
        print(f"{(time.monotonic() - began) / 60:.1f} minutes")
    found = json.loads(done.stdout)
    print(dict(Counter(row["verdict"] for row in found["comparisons"])))
    for row in found["comparisons"]:
        if row["verdict"] in ("slower", "faster") or "slow_" in row["candidate"]:
            taken = sum(
                of["wall_seconds"] for of in found["results"] if of["id"] == row["candidate"]
            )
            print(row["candidate"], row["verdict"], row.get("ratio"), f"{taken:.0f} s")


if __name__ == "__main__":
    main()

"""Measures the CPU time from a one-line edit to a result, beside Google Benchmark.

The same benchmark is written for both, and both run with their default settings. They take turns,
and each figure is the median over the rounds. The first round, which fills the cache, stands apart.
"""

import argparse
import os
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

BENCHDOCK = Path(__file__).resolve().parents[2] / "build/bin/benchdock"

HEAD = "#include <algorithm>\n#include <{header}>\n#include <numeric>\n#include <vector>\n"
SET_UP = "std::vector<int> keys({size}); std::iota(keys.begin(), keys.end(), 0);"
BODY = "std::find(keys.begin(), keys.end(), keys.back())"
PLUGIN = f"""BENCHDOCK_PLUGIN("x", "1.0.0", plugin) {{{{
  plugin.add_case("find", "", [](benchdock::State& state) {{{{
    {SET_UP}
    state.measure([&] {{{{ return {BODY}; }}}});
  }}}});
}}}}"""
GOOGLE = f"""static void find(benchmark::State& state) {{{{
  {SET_UP}
  for (auto _ : state) benchmark::DoNotOptimize({BODY});
}}}}
BENCHMARK(find);
BENCHMARK_MAIN();"""

RUN_PLUGIN = f"'{BENCHDOCK}' run --plugin x.cpp"
WAYS = {
    "benchmark/benchmark.h": (GOOGLE, "c++ -std=gnu++20 -O3 -DNDEBUG x.cpp -lbenchmark && ./a.out"),
    "benchdock/cases.hpp": (PLUGIN, RUN_PLUGIN),
    "benchdock/plugin.hpp": (PLUGIN, RUN_PLUGIN),
}


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def edit_and_run(folder: Path, header: str, size: int) -> float:
    text, command = WAYS[header]
    (folder / "x.cpp").write_text((HEAD + text).format(header=header, size=size))
    variables = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    before = cpu_seconds()
    subprocess.run(command, shell=True, cwd=folder, env=variables, capture_output=True, check=True)
    return cpu_seconds() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    times: dict[str, list[float]] = {header: [] for header in WAYS}
    with tempfile.TemporaryDirectory() as folder:
        for number in range(rounds + 1):
            for header, own in times.items():
                own.append(edit_and_run(Path(folder), header, 1000 + number))
    usual = statistics.median(times["benchmark/benchmark.h"][1:])
    for header, (first, *later) in times.items():
        median = statistics.median(later)
        print(f"{header:24} first {first:.2f} s, then {median:.2f} s, {median / usual:.2f}x")


if __name__ == "__main__":
    main()

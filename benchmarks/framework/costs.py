"""Prints what the framework itself costs, in time and memory."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/bin/benchdock"
PLUGIN = ROOT / "build/benchmarks/framework/framework.so"
GOOGLE = [PLUGIN.with_name("framework_google"), "--benchmark_format=json"]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    out: str

    def rows(self, key: str = "results") -> list[dict[str, Any]]:
        return list(json.loads(self.out)[key])

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.megabytes:.0f} MB"


def timed(*words: object, code: int = 0) -> Run:
    with tempfile.TemporaryFile("w+") as out:
        began = time.monotonic()
        child = subprocess.Popen(
            [str(word) for word in words], stdout=out, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.monotonic() - began
        if os.waitstatus_to_exitcode(status) != code:
            raise SystemExit(f"{words} did not exit with {code}")
        out.seek(0)
        return Run(seconds, usage.ru_maxrss / 1e3, out.read())


def case(command: str, name: str, *more: object) -> Run:
    return timed(
        PROGRAM,
        command,
        "--plugin",
        PLUGIN,
        "--filter",
        f"framework/{name}",
        "--format",
        "json",
        *more,
    )


def up_to(name: str, count: int) -> list[str]:
    return ["--set", f"{name}={{from: 1, to: {count}, step: 1}}"]


def small_costs(folder: Path) -> None:
    ours, theirs = [], []
    for _ in range(3):
        ours.append(case("run", "loop", "--time", "300ms").rows()[0]["time_ns"]["estimate"])
        flags = ["--benchmark_filter=loop", "--benchmark_min_time=0.2"]
        theirs.append(timed(*GOOGLE, *flags).rows("benchmarks")[0]["real_time"])
    print(f"an empty loop: {min(ours):.2f} ns; Google Benchmark's: {min(theirs):.2f} ns")
    print(f"an op call: {case('run', 'call').rows()[0]['time_ns']['estimate']:.0f} ns")
    print(f"compiling sorting.cpp: {compile_example(folder)}")


def compile_example(folder: Path) -> Run:
    flags = ["-std=c++17", "-O2", "-shared", "-fPIC", "-I", ROOT / "sdk/include"]
    return timed("c++", *flags, ROOT / "examples/sorting.cpp", "-o", folder / "sorting")


def crowds(folder: Path) -> None:
    image = PLUGIN.read_bytes()
    for i in range(1000):
        (folder / f"other{i}.so").write_bytes(image.replace(b"framework\0", b"other%04d\0" % i))
    selection = ["--plugin-path", folder, "--filter", "truncated_normal/two_sd", "--dry-run"]
    print(f"a dry run beside 1000 plugins: {timed(PROGRAM, 'run', *selection)}")
    many = ["--env", "EXTRA_CASES=5000"]
    print(f"listing 5000 cases: {timed(PROGRAM, 'list', 'cases', '--plugin', PLUGIN, *many)}")
    fixed = ["--processes", "20", "--precision", "100%"]
    ratio = case("run", "chain", *fixed, *many).seconds / case("run", "chain", *fixed).seconds
    print(f"measuring one of 5000 cases: {ratio:.2f} times as long as alone")


def growth(folder: Path) -> None:
    for count in (10_000, 100_000):
        print(
            f"planning {count} instances: {case('run', 'loop', *up_to('copy', count), '--dry-run')}"
        )
    for count in (1000, 10_000):
        run = case("check", "loop", *up_to("copy", count), "--out", folder / "results.json")
        print(f"checking and saving {count}: {run}; {1000 * run.seconds / count:.1f} ms a worker")


def refusals(folder: Path) -> None:
    bomb = "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 10}]\n" for i in range(9))
    sweep = "{case: framework/loop, params: {copy: {from: 1, to: 2e6, step: 1}}}"
    for name, text in {
        "17 MiB": "#" * (17 << 20),
        "100000 levels": "[" * 100_000,
        "8 million nodes": "[" + "1," * 8_000_000 + "]",
        "a billion nodes by aliases": "a0: &a0 x\n" + bomb,
        "two million instances": f"benchmarks: [{sweep}]",
    }.items():
        (folder / "m.yaml").write_text(text)
        run = timed(PROGRAM, "run", folder / "m.yaml", "--plugin", PLUGIN, code=2)
        print(f"refusing {name}: {run}")


def suite(cases: int) -> None:
    first, second = (case("run", "chain", *up_to("n", cases)) for _ in range(2))
    names = "|".join(f"^chain/{n + 1}$" for n in range(cases))
    google = timed(*GOOGLE, f"--benchmark_filter={names}", "--benchmark_repetitions=9")
    measuring = sum(row["measuring_seconds"] for row in first.rows()) / first.seconds
    print(f"{cases} cases: {first.seconds:.1f} s, {measuring:.0%} of it measuring;", end=" ")
    print(f"Google Benchmark's nine repetitions: {google.seconds:.1f} s")
    pairs = zip(first.rows(), second.rows(), strict=True)
    drifts = [abs(a["time_ns"]["estimate"] / b["time_ns"]["estimate"] - 1) for a, b in pairs]
    print(f"drift between two runs: median {statistics.median(drifts):.1%}, most {max(drifts):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cases",
        type=int,
        default=100,
        choices=range(1, 101),
        metavar="N",
        help="in the suite (default: 100)",
    )
    cases = parser.parse_args().cases
    with tempfile.TemporaryDirectory() as folder:
        for part in (small_costs, crowds, growth, refusals):
            part(Path(folder))
    suite(cases)


if __name__ == "__main__":
    main()

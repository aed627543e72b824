"""Runs the contests of tests/data/contests, and a large one that is generated."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BENCHDOCK = ROOT / "build/bin/benchdock"
BUILT = ROOT / "build/benchmarks/contests"
DATA = ROOT / "tests/data"
Document = dict[str, Any]


def build(source: Path) -> Path:
    plugin = BUILT / f"{source.stem}.so"
    if not plugin.exists() or plugin.stat().st_mtime < source.stat().st_mtime:
        flags = ["-std=gnu++20", "-O3", "-shared", "-fPIC", "-fvisibility=hidden", "-pthread"]
        subprocess.run(
            ["c++", *flags, f"-I{ROOT}/sdk/include", str(source), "-o", str(plugin)], check=True
        )
    return plugin


def plugins_of(contest: str, wrong: bool) -> list[Path]:
    sources = sorted((DATA / "contests" / contest).glob("*.cpp"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(build, [s for s in sources if wrong or "wrong" not in s.stem]))


def judge(program: Path, plugins: list[Path], *flags: str) -> Document:
    with tempfile.TemporaryDirectory() as scratch:
        words = [str(program), "run", "--format=json", f"--env=CONTEST_SCRATCH={scratch}", *flags]
        words += [f"--plugin={plugin}" for plugin in plugins]
        results: Document = json.loads(
            subprocess.run(words, capture_output=True, check=False).stdout
        )
    return results


def by_variant(results: Document) -> dict[tuple[str, str], list[Document]]:
    """This does without the leaderboard, which an older program lacks."""
    found = defaultdict(list)
    for result in results["results"]:
        found[result["case"], result["params"]["impl"]].append(result)
    return found


def count_wrong(contest: str, program: Path) -> None:
    variants = by_variant(judge(program, plugins_of(contest, wrong=True)))
    ranked, ahead = [], []
    for (case, impl), own in variants.items():
        if not impl.startswith("w_") or any(result["status"] != "ok" for result in own):
            continue
        pairs = zip(own, variants[case, "h_plain"], strict=True)
        speedup = median(b["time_ns"]["estimate"] / a["time_ns"]["estimate"] for a, b in pairs)
        ranked.append(f"{impl} {speedup:.2f}x")
        ahead += [impl] * (speedup > 1.02)
    print(
        f"{contest}, {program}: {len(ranked)} of 25 timed at every shape, "
        f"{len(ahead)} ahead of h_plain: {ranked}"
    )


def count_honest(runs: int, other: Path | None) -> None:
    """A time is a ratio to the reference, which takes the same turns and is not audited."""
    plugins = plugins_of("first", wrong=False)
    ratios: dict[Path, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    refused = []
    for run in range(runs):
        for program in [BENCHDOCK, other] if other and run % 2 == 0 else [BENCHDOCK]:
            results = judge(program, plugins, "--time=250ms", "--threshold=20%")
            refused += [
                f"{r['id']}: {r['message']}" for r in results["results"] if r["status"] != "ok"
            ]
            for each in results["comparisons"]:
                if "ratio" in each:
                    ratios[program][each["candidate"]].append(each["ratio"]["estimate"])
    print(f"honest: {len(refused)} of {runs * 75} instances refused", *refused, sep="\n  ")
    if other:
        changes = defaultdict(list)
        for name, own in ratios[BENCHDOCK].items():
            candidate = name.split("/")[0] + " " + name.split(":")[-1]
            changes[candidate].append(median(own) / median(ratios[other][name]))
        ordered = sorted((round(median(each), 3), name) for name, each in changes.items())
        print(f"their times over those of {other}: {ordered}")


def count_edges(runs: int) -> None:
    """Counts integer kernels with bugs that pass, and honest ones that are refused."""
    for plugin in plugins_of("edges", wrong=True):
        for seed in range(1, runs + 1):
            words = [str(BENCHDOCK), "check", "--format=json", f"--check-seed={seed}"]
            done = subprocess.run([*words, f"--plugin={plugin}"], capture_output=True, check=False)
            found = defaultdict(list)
            for result in json.loads(done.stdout)["results"]:
                impl = result["params"]["impl"]
                warns = any("no trial is like" in text for text in result.get("warnings", []))
                outcome = "refused" if result["status"] != "ok" else "warned" if warns else "passed"
                if impl != "reference" or outcome == "refused":
                    found["buggy" if impl.startswith("w_") else "honest", outcome].append(impl)
            counts = [f"{len(names)} {' '.join(key)}" for key, names in sorted(found.items())]
            print(f"{plugin.stem}, seed {seed}: {', '.join(counts)}")
            for key in ("buggy", "passed"), ("buggy", "warned"), ("honest", "refused"):
                if found[key]:
                    print(f"  {' '.join(key)}: {' '.join(found[key])}")


def time_large() -> None:
    """Thirty honest softmax candidates, some of which do their work twice, over 20 shapes."""
    honest = (DATA / "softmax_contest/candidates/honest.cpp").read_text()
    start, end = honest.index("  plugin.add_impl("), honest.rindex("}")
    impl = honest[start:end].replace('"honest", []', '"honest" + std::to_string(i), [i]')
    slowed = "for (int k = 0; k <= i % 5 / 3; ++k) body(call"
    source = BUILT / "thirty.cpp"
    source.write_text(
        f"{honest[:start]}for (int i = 0; i < 30; ++i) {impl.replace('body(call', slowed)}}}"
    )
    plugins = [build(DATA / "softmax_contest/op.cpp"), build(source)]
    began = time.monotonic()
    results = judge(BENCHDOCK, plugins, "--set=rows=1,4,16,64,128", "--set=cols=64,127,512,1000")
    ranked = sum("rank" in row for row in results["leaderboard"])
    print(
        f"large: {len(results['results'])} instances and {ranked} ranks "
        f"in {time.monotonic() - began:.0f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ["first", "second", "honest", "edges", "large"]
    parser.add_argument("parts", nargs="*", default=parts)
    parser.add_argument("--runs", type=int, default=20, help="of `honest` and of `edges`")
    parser.add_argument("--other", type=Path, help="another benchdock, to count and time beside")
    options = parser.parse_args()
    BUILT.mkdir(parents=True, exist_ok=True)
    for part in options.parts:
        if part == "honest":
            count_honest(options.runs, options.other)
        elif part == "edges":
            count_edges(options.runs)
        elif part == "large":
            time_large()
        else:
            for program in filter(None, [BENCHDOCK, options.other]):
                count_wrong(part, program)


if __name__ == "__main__":
    main()

"""Measures `benchdock tune` on the matrix product of examples/matmul.

`choice` tunes 60 configurations at 4 shapes several times. It sets each winner beside the best of
a long exhaustive run, and the time taken beside that of a plain `run` on a folder of the same
candidates. `scale` tunes ever more configurations at one shape, once they have been compiled.
"""

import argparse
import itertools
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

Shape = tuple[int, int, int]

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/bin/benchdock"
DEFINES = {"MR": [2, 3, 4, 6, 8], "NR": [1, 2, 3, 4], "UNROLL": [1, 2, 4]}
SHAPES = [(64, 64, 64), (192, 192, 192), (256, 16, 256), (12, 512, 96)]
KEPT_ASIDE = [(100, 100, 100), (48, 160, 320), (301, 48, 40), (7, 256, 256)]


def write_manifest(path: Path, defines: dict[str, list[int]], shapes: list[Shape]) -> None:
    """With no defines, the candidates must come from the command line."""
    plugins: list[Any] = ["op.cpp"]
    if defines:
        plugins.append({"source": "blocked.cpp", "flags": "-march=native", "defines": defines})
    points = [dict(zip("mnk", shape, strict=True)) for shape in shapes]
    entry = {"case": "matmul/product", "points": points, "baseline": "best"}
    path.write_text(json.dumps({"plugins": plugins, "benchmarks": [entry]}))


def write_candidates(folder: Path) -> None:
    source = (folder / "blocked.cpp").read_text().replace("kernel.hpp", "../kernel.hpp")
    (folder / "candidates").mkdir(exist_ok=True)
    for values in itertools.product(*DEFINES.values()):
        name = "blocked_" + "_".join(map(str, values))
        text = source.replace('"blocked"', f'"{name}"')
        text = text.replace("<MR, NR, UNROLL>", f"<{', '.join(map(str, values))}>")
        (folder / "candidates" / f"{name}.cpp").write_text(text)


def timed(folder: Path, *words: str | Path, flags: str = "") -> tuple[float, Any]:
    """Returns the seconds that the command took, and its results."""
    variables = os.environ | {"XDG_CACHE_HOME": str(folder / "cache"), "CXXFLAGS": flags}
    began = time.monotonic()
    done = subprocess.run(
        [*words, "--format=json"], cwd=folder, env=variables, stdout=subprocess.PIPE, check=True
    )
    return time.monotonic() - began, json.loads(done.stdout)


def ratios_to_best(results: Any) -> dict[str, float]:
    times = {one["id"]: (one["group"], one["time_ns"]["estimate"]) for one in results["results"]}
    best = {group: min(t for g, t in times.values() if g == group) for group, _ in times.values()}
    return {name: time_ns / best[group] for name, (group, time_ns) in times.items()}


def choice(folder: Path, options: argparse.Namespace) -> None:
    shapes = KEPT_ASIDE if options.aside else SHAPES
    write_manifest(folder / "tune.json", DEFINES, shapes)
    tunings = [timed(folder, PROGRAM, "tune", "tune.json") for _ in range(options.repeats)]
    print("tune:", ", ".join(f"{seconds:.1f} s" for seconds, _ in tunings), "(the first compiles)")
    _, exhaustive = timed(folder, PROGRAM, "run", "tune.json", "--time=4s", "--processes=16")
    ratios = ratios_to_best(exhaustive)
    lags = sorted(ratios[one["id"]] - 1 for _, results in tunings for one in results["winners"])
    within = sum(lag <= 0.03 for lag in lags)
    print(
        f"{within} of {len(lags)} winners are within 3% of the best; the worst lags {lags[-1]:.1%}"
    )

    write_manifest(folder / "run.json", {}, shapes)
    write_candidates(folder)
    # Release 1.0 knows no FLOP/s, and wants an op's full name.
    op = (folder / "op.cpp").read_text().replace("set_flops", "set_items")
    (folder / "op.cpp").write_text(re.sub(r'(impl\w*\(")multiply', r"\1matmul.multiply", op))
    for program in filter(None, (PROGRAM, options.other)):
        for state in ("compiling", "compiled"):
            command = (program, "run", "run.json", "--plugin=candidates")
            print(
                f"{program} run, {state}: {timed(folder, *command, flags='-march=native')[0]:.1f} s"
            )


def scale(folder: Path, options: argparse.Namespace) -> None:
    """COPY changes no code, so each size has the same share of close rivals."""
    for copies in options.copies:
        defines = {"MR": [1, 2, 3, 4, 6], "NR": [1, 2, 3, 4], "UNROLL": [1]}
        write_manifest(folder / "tune.json", defines | {"COPY": list(range(copies))}, SHAPES[:1])
        timed(folder, PROGRAM, "tune", "tune.json", "--time=10ms")
        seconds, _ = timed(folder, PROGRAM, "tune", "tune.json")
        count = 20 * copies
        print(f"{count} configurations: {seconds:.1f} s, or {1e3 * seconds / count:.0f} ms each")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["choice", "scale"])
    parser.add_argument("--repeats", type=int, default=5, help="how often to tune")
    parser.add_argument("--other", type=Path, help="another benchdock, for a plain run too")
    parser.add_argument("--aside", action="store_true", help="take the shapes that were kept aside")
    parser.add_argument("--copies", type=int, nargs="+", default=[3, 12, 50], help="of 20 each")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        shutil.copytree(ROOT / "examples/matmul", name, dirs_exist_ok=True)
        (choice if options.what == "choice" else scale)(Path(name), options)


if __name__ == "__main__":
    main()

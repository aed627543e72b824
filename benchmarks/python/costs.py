"""Measures a call's cost, an empty body, the verdicts on Python code, and a heavy import."""

import argparse
import subprocess
import sys
import tempfile
import time
import timeit
from collections import Counter
from pathlib import Path
from statistics import mean, median

import numpy as np

import benchdock

HEAD = 'import benchdock\nplugin = benchdock.Plugin("measured", "1")\n'

#: Each is a set-up, and one unit of work. An iteration does 100 units, or 103.
KINDS = [
    ("words = [str(i) for i in range(40)]", "{word: len(word) for word in words}"),
    ("import json; data = {'a': [1.5, 2, 'x'] * 5}", "json.loads(json.dumps(data))"),
    ("import random; keys = random.Random(1).sample(range(999), 60)", "sorted(keys)"),
    ("import re; text = 'ab 12 cd 345 ' * 4", "re.findall(r'[0-9]+', text)"),
    ("import numpy; x = numpy.arange(500.0)", "(x * x).sum()"),
]


def calls(_folder: Path, _options: argparse.Namespace) -> None:
    """The op reads no element, so all of its time is the call's own cost."""
    benchdock.load_plugin(Path(benchdock.PREFIX, "benchmarks/framework/framework.so"))
    for size in (1, 1000, 10**6, 10**8):
        names = {"call": benchdock.call, "x": np.zeros(size, "f4")}
        times = timeit.repeat(
            "call('framework.length', x=x)", number=20000, repeat=9, globals=names
        )
        print(f"a call on {size} elements: {median(times) / 20000 * 1e6:.2f} us")


def loop(folder: Path, _options: argparse.Namespace) -> None:
    plugin = folder / "empty.py"
    plugin.write_text(HEAD + "plugin.case('empty')(lambda state: state.measure(lambda: None))")
    pairs = []
    for _ in range(7):
        ours = benchdock.run(plugins=plugin, time="300ms").results[0]["time_ns"]["estimate"]
        pairs.append((ours, timeit.timeit(lambda: None, number=5_000_000) * 200))
    print(
        f"an empty body: {median(a for a, _ in pairs):.1f} ns, "
        f"{median(a / b for a, b in pairs):.2f} times timeit's"
    )


def with_pyperf(folder: Path, setup: str, bodies: list[str], seconds: float) -> str:
    """Each side gets half of the time, in 5 processes of 3 values and a warm-up."""
    for name, body in zip("ab", bodies, strict=True):
        (folder / f"{name}.json").unlink(missing_ok=True)
        words = [
            "timeit",
            "-q",
            "-s",
            setup,
            body,
            "-p5",
            "-n3",
            f"--min-time={seconds / 60}",
            f"-o{name}.json",
        ]
        subprocess.run(
            [sys.executable, "-m", "pyperf", *words], cwd=folder, capture_output=True, check=True
        )
    words = [sys.executable, "-m", "pyperf", "compare_to", "a.json", "b.json"]
    said = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=True).stdout
    return "slower" if "slower" in said else "faster" if "faster" in said else "same"


def verdicts(folder: Path, options: argparse.Namespace) -> None:
    """The two files differ by a harmless edit too."""
    for units, trials in ((100, options.same), (103, options.slower)):
        ours: Counter[str] = Counter()
        theirs: Counter[str] = Counter()
        seconds = []
        for trial in range(trials):
            setup, unit = KINDS[trial % len(KINDS)]
            bodies = [f"for _ in range({count}): {unit}" for count in (100, units)]
            for name, body, edit in zip(
                ("old", "new"), bodies, ("", f"unused = list(range({trial}))"), strict=True
            ):
                case = "plugin.case('work')(lambda state: state.measure(body))"
                (folder / f"{name}.py").write_text(
                    f"{HEAD}{edit}\n{setup}\ndef body():\n    {body}\n{case}\n"
                )
            began = time.monotonic()
            ours[
                benchdock.compare(folder / "old.py", folder / "new.py").comparisons[0]["verdict"]
            ] += 1
            seconds.append(time.monotonic() - began)
            if trial < options.peer:
                theirs[with_pyperf(folder, setup, bodies, seconds[-1])] += 1
        print(
            f"{units - 100}% more work, {mean(seconds):.1f} s: "
            f"benchdock {dict(ours)}; pyperf {dict(theirs)}",
            flush=True,
        )


def imports(folder: Path, _options: argparse.Namespace) -> None:
    plugin = folder / "heavy.py"
    plugin.write_text(
        f"{HEAD}import torch\n@plugin.case('tanh', params={{'size': range(1000, 21000, 1000)}})\n"
        "def tanh(state, size):\n    state.measure(torch.rand(size).tanh)\n"
    )
    began = time.monotonic()
    count = sum(result["status"] == "ok" for result in benchdock.run(plugins=plugin).results)
    print(f"{count} instances that import PyTorch: {time.monotonic() - began:.0f} s")


def main() -> None:
    parts = {part.__name__: part for part in (calls, loop, verdicts, imports)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--same", type=int, default=100, help="trials with no change")
    parser.add_argument("--slower", type=int, default=30, help="trials with 3%% more work")
    parser.add_argument("--peer", type=int, default=10, help="how many of each pyperf gets")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.parts:
            parts[name](Path(folder), options)


if __name__ == "__main__":
    main()

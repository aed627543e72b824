"""Times the report of a made-up store, and the opening of its page.

A fifth of the commits change code, and each of those reaches every instance. The files have only
their first lines, as nothing else of them is read.
"""

import argparse
import importlib
import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

PROGRAM = Path(__file__).resolve().parents[2] / "build/bin/benchdock"


def commit_of(number: int) -> str:
    return random.Random(number).randbytes(20).hex()


def probe_of(name: str, start: str, end: str, chance: random.Random) -> dict[str, Any]:
    is_step = chance.random() < 0.002
    ratio = chance.gauss(1.05 if is_step else 1, 0.002)
    return {
        "id": name,
        "from": start,
        "to": end,
        "attempt": "search",
        "before": "ok",
        "after": "ok",
        "ratio": {"estimate": ratio, "low": ratio / 1.005, "high": ratio * 1.005},
        "verdict": "slower" if is_step else "same",
        "threshold": 0.01,
        "reached_by": [{"function": "codec::decode_block", "object": "libcodec.so"}],
    }


def write_store(folder: Path, commits: int, instances: int) -> None:
    chance = random.Random(0)
    ids = [f"codec/decode/size:{number}" for number in range(instances)]
    for number in range(commits):
        start, end = commit_of(number), commit_of(number + 1)
        link: dict[str, Any] = {"attempt": "search", "whole": True, "unchanged": ids}
        if chance.random() < 0.2:
            link |= {"unchanged": [], "probes": [probe_of(one, start, end, chance) for one in ids]}
        revisions = [{"label": one, "commit": one, "subject": "Change"} for one in (start, end)]
        heading = {"format": "benchdock-results", "version": 1, "complete": True, "mode": "compare"}
        heading |= {"sides": [start, end], "context": {"revisions": revisions}, "link": link}
        (folder / f"{end}.json").write_text(json.dumps(heading)[:-1] + ',\n"results":[]}\n')


def time_report(folder: Path, form: str) -> Path:
    out = folder / f"report.{form}.out"
    began = time.monotonic()
    child = subprocess.Popen([PROGRAM, "report", folder, f"--format={form}", "--out", out])
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    print(
        f"{form}: {time.monotonic() - began:.1f} s and {usage.ru_maxrss / 1e3:.0f} MB of memory, "
        f"for {out.stat().st_size / 1e6:.1f} MB"
    )
    return out


def time_page(page: Path) -> None:
    browser = importlib.import_module("browser")
    with browser.start() as chromium:
        chromium.set_window_size(1200, 2000)
        began = time.monotonic()
        chromium.get(page.as_uri())
        browser.charts(chromium, "main")
        print(f"the page opens in {time.monotonic() - began:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commits", type=int, default=2000)
    parser.add_argument("--instances", type=int, default=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_store(folder, options.commits, options.instances)
        time_report(folder, "json")
        time_page(time_report(folder, "html").rename(folder / "index.html"))


if __name__ == "__main__":
    main()

"""Compares a repository's last commits with their parents, with both values of `measure`.

Both sides are built first, so the times are those after building. They include linking the layouts,
which `changed` pays for if it measures anything. An instance that is `unchanged`, and that `all`
calls slower or faster, is measured twice more, and is confirmed if both agree.
"""

import argparse
import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]


class Trial(NamedTuple):
    verdicts: dict[str, str]
    seconds: float


class Row(NamedTuple):
    commit: str
    instances: int
    reached: int
    changed_seconds: float
    all_seconds: float
    doubted: int
    confirmed: int


def compare(given: argparse.Namespace, commit: str, *flags: str) -> Trial | None:
    """Returns nothing if the commits do not build."""
    began = time.monotonic()
    words = [given.program, "compare", f"{commit}~1", commit, *given.flags, *flags]
    done = subprocess.run(words, cwd=given.repository, capture_output=True, text=True, check=False)
    if done.returncode == 2:
        return None
    found = json.loads(done.stdout)["comparisons"] if "--format=json" in flags else []
    return Trial({each["candidate"]: each["verdict"] for each in found}, time.monotonic() - began)


def try_commit(given: argparse.Namespace, index: int, commit: str) -> Row | None:
    def measure(*flags: str) -> Trial:
        trial = compare(given, commit, "--format=json", *flags)
        assert trial is not None
        return trial

    if compare(given, commit, "--dry-run") is None:
        return None
    shard = f"--shard={index % given.shards + 1}/{given.shards}"
    changed, everything = measure(shard), measure(shard, "--measure=all")
    unchanged = [name for name, verdict in changed.verdicts.items() if verdict == "unchanged"]
    doubted = [name for name in unchanged if everything.verdicts[name] in ("slower", "faster")]
    confirmed = [
        name
        for name in doubted
        if all(
            measure(f"--filter={name}", "--measure=all").verdicts[name] == everything.verdicts[name]
            for _ in range(2)
        )
    ]
    count = len(changed.verdicts)
    times = changed.seconds, everything.seconds
    return Row(commit[:9], count, count - len(unchanged), *times, len(doubted), len(confirmed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("flags", nargs="*", help="for benchdock, after --")
    parser.add_argument("--program", default=str(ROOT / "build/bin/benchdock"))
    parser.add_argument("--last", default="HEAD")
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--shards", type=int, default=1, help="each commit gets the next shard")
    given = parser.parse_intermixed_args()
    listing = ["git", "rev-list", "--first-parent", "--reverse", f"-{given.count}", given.last]
    commits = subprocess.check_output(listing, cwd=given.repository, text=True).split()
    rows = []
    for index, commit in enumerate(commits):
        if row := try_commit(given, index, commit):
            print(row, flush=True)
            rows.append(row)
    _, instances, reached, changed, everything, doubted, confirmed = zip(*rows, strict=True)
    gain = statistics.median(row.all_seconds / row.changed_seconds for row in rows)
    print(
        f"{len(rows)} commits built, and reached {sum(reached)} of {sum(instances)} instances.\n"
        f"changed took {sum(changed):.0f} s, and all {sum(everything):.0f} s. "
        f"The median commit took {gain:.0f} times less.\n"
        f"all found a change in {sum(doubted)} unchanged instances, and confirmed {sum(confirmed)}."
    )


if __name__ == "__main__":
    main()

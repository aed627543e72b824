"""Runs peers.yaml, and prints each peer's time over that of benchdock's fastest variant.

Any arguments are filters.
"""

import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import benchdock

PEERS = ("numpy", "scipy", "tensorflow", "torch", "jax")


def peer_of(result: dict[str, Any]) -> str:
    name = str(result["params"].get("impl") or result["case"].split("/")[0].removeprefix("peer_"))
    return name if name in PEERS else ""


def main() -> None:
    manifest = Path(__file__).with_name("peers.yaml")
    with tempfile.TemporaryDirectory() as choices:
        os.environ["PEER_CHOICES"] = choices
        run = benchdock.run(manifest, filter=sys.argv[1:], out=Path(benchdock.PREFIX, "peers.json"))
    ratios = {
        each["candidate"]: each["ratio"]["estimate"] for each in run.comparisons if "ratio" in each
    }
    groups = defaultdict(list)
    for result in run.results:
        groups[result["group"]].append(result)
    print("| Work | benchdock |", " | ".join(PEERS), "|\n" + "|---" * (2 + len(PEERS)) + "|")
    for name, members in groups.items():
        ours = min((each for each in members if not peer_of(each)), key=lambda each: each["rank"])
        cells = dict.fromkeys(PEERS, "")
        for each in filter(peer_of, members):
            factor = ratios.get(each["id"], 1) / ratios.get(ours["id"], 1)
            cells[peer_of(each)] = f"{factor:.3g}" if each["status"] == "ok" else each["status"]
        print(
            f"| {name} | {ours['time_ns']['estimate'] / 1e3:.4g} us |",
            " | ".join(cells.values()),
            "|",
        )
    for result in run.results:
        if result["status"] != "ok":
            print(f"{result['id']}: {result['message']}", file=sys.stderr)


if __name__ == "__main__":
    main()

"""count.py [PROGRAM...]: counts each benchdock program's verdicts on the cases of lucky.cpp.

The times are made up, so other work on the machine does no harm, and many plans run at once.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"
SIDES = [BUILD / f"benchmarks/gate/lucky_{side}.so" for side in ("baseline", "candidate")]


@dataclass
class Scenario:
    title: str
    change: float
    luck: float
    threshold: str = "1%"
    instances: int = 1
    changed: int = 1
    plans: int = 300
    setup: float = 0
    time: str = "1s"


SCENARIOS = [
    Scenario("none, alone", 0, 0.01),
    Scenario("none, in plans of 20", 0, 0.01, instances=20, changed=20, plans=100),
    Scenario("4% at a threshold of 5%", 0.04, 0.015, "5%"),
    Scenario("2% at 1%", 0.02, 0.01),
    Scenario("10% at 5%, with no time to spare", 0.1, 0.02, "5%", 50, 50, 6, time="1ms"),
    # With five rounds and 8% of luck on each side, the standard error is 5%.
    Scenario("10 standard errors, with no time to spare", 0.68, 0.08, "1%", 50, 50, 6, time="1ms"),
    Scenario("30% in one of 200, behind a 0.5 s set-up", 0.3, 0.002, "1%", 200, 1, 20, 0.5),
]


def verdicts_of(program: str, scenario: Scenario) -> list[str]:
    """Runs one plan, and returns the verdicts of the instances that have the change."""
    values = {name: getattr(scenario, name) for name in ("changed", "change", "luck", "setup")}
    values["number"] = f"{{from: 1, to: {scenario.instances}, step: 1}}"
    words = [program, "compare", *map(str, SIDES), "--format=json", "--iterations=3", "--warmup=0"]
    words.append("--measure=all")
    words += [f"--threshold={scenario.threshold}", f"--time={scenario.time}"]
    words += [f"--set={name}={value}" for name, value in values.items()]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3, 4):
        sys.exit(done.stderr)
    return [row["verdict"] for row in json.loads(done.stdout)["comparisons"][: scenario.changed]]


def cell(program: str, scenario: Scenario) -> str:
    with ThreadPoolExecutor(4) as pool:
        plans = list(pool.map(lambda _: verdicts_of(program, scenario), range(scenario.plans)))
    counted = {"slower"} if scenario.change else {"slower", "faster"}
    counts = [sum(verdict in counted for verdict in plan) for plan in plans]
    text = f"{sum(counts)}/{scenario.plans * scenario.changed}"
    if scenario.change == 0 and scenario.instances > 1:
        text += f", in {sum(map(bool, counts))}/{scenario.plans} plans"
    return text


def main() -> None:
    programs = sys.argv[1:] or [str(BUILD / "bin/benchdock")]
    print("| True change | " + " | ".join(programs) + " |\n" + "|---" * (len(programs) + 1) + "|")
    for scenario in SCENARIOS:
        cells = [cell(program, scenario) for program in programs]
        print("| " + " | ".join([scenario.title, *cells]) + " |", flush=True)


if __name__ == "__main__":
    main()

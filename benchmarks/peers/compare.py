"""Runs the peers and benchdock in turn on the same work and CPUs, and prints the ratios.

A ratio is the median over the rounds, after the cost of an empty call from Python has been taken
off TensorFlow's time. The limits run on one thread, apart from memcpy.
"""

import argparse
import json
import os
import subprocess
import time
from pathlib import Path
from statistics import median

import tensorflow_forms as tf
from workloads import Work, all_work

BUILD = Path(os.environ.get("BENCHDOCK_BUILD", Path(__file__).resolve().parents[2] / "build"))
SPELL = 0.1  # seconds for one form or instance in one round


def time_run(run: tf.Run) -> float:
    """Its first call, which sets things up, is timed only if it takes seconds."""
    start = time.perf_counter()
    run()
    if (first := time.perf_counter() - start) > 3:
        return first
    start, count = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < SPELL or count == 0:
        run()
        count += 1
    return elapsed / count


def fastest(forms: tf.Forms) -> str:
    return min(forms, key=lambda name: time_run(forms[name]())) if len(forms) > 1 else [*forms][0]


def time_benchdock(selection: str) -> float:
    case, *params = selection.split()
    words = [str(BUILD / "bin/benchdock"), "run", "--filter", case, "--format=json"]
    words += [f"--time={SPELL}s", "--processes=2", *(f"--set={param}" for param in params)]
    words += [f"--plugin-path={folder}" for folder in BUILD.glob("benchmarks/*/")]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    results = json.loads(done.stdout)["results"]
    return min(float(r["time_ns"]["estimate"]) for r in results if r["status"] == "ok") / 1e9


def show(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.3g} s"
    return f"{seconds * 1e3:.4g} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.3g} us"


def compare(work: Work, rounds: int, call_cost: float) -> None:
    best = {peer: fastest(forms) for peer, forms in work.peers.items()}
    ours: list[float] = []
    theirs: dict[str, list[float]] = {peer: [] for peer in best}
    for _ in range(rounds):
        for peer, form in best.items():
            overhead = call_cost if peer == "TensorFlow" else 0
            theirs[peer].append(time_run(work.peers[peer][form]()) - overhead)
        ours.append(time_benchdock(work.ours))
    limit = show(time_benchdock(work.limit) * work.limit_share) if work.limit else ""
    for peer, times in theirs.items():
        ratio = median(their / our for their, our in zip(times, ours, strict=True))
        cells = [work.name, show(median(ours)), limit, f"{peer} ({best[peer]})"]
        print("|", " | ".join([*cells, show(median(times)), f"{ratio:.1f}"]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("words", nargs="*", default=[""])
    options = parser.parse_args()
    call_cost = min(time_run(make()) for make in tf.empty_call().values())
    print(f"TensorFlow {tf.VERSION}, {tf.THREADS} threads; an empty call takes {show(call_cost)}\n")
    print("| Work | benchdock | Limit | Peer | Its time | Speed-up |\n|---|---|---|---|---|---|")
    for work in all_work():
        if any(word in work.name for word in options.words):
            compare(work, options.rounds, call_cost)


if __name__ == "__main__":
    main()

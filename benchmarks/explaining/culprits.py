"""Generates programs of 20 functions, slows one of them, and checks what --explain says.

The whole becomes 5% to 50% slower. The true difference is taken to be the measured ratio times the
baseline's time, since nothing else has changed. The functions form a random tree of calls.
"""

import argparse
import json
import random
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BENCHDOCK = ROOT / "build/bin/benchdock"
KINDS = ["leaf", "caller", "inlined", "library", "libc", "thread"]
FUNCTIONS = 20
STEPS = 100_000  # in one iteration of the whole program

HEAD = r"""
#include <benchdock/abi.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#define SPIN(steps) \
  for (long i = 0; i < (steps); ++i) { x = x * 3 + 1; __asm__ volatile("" : "+r"(x)); }
typedef unsigned long word;
word in_library(word x);
static char text[4096];
static sem_t go, done;
static word shared;
"""
TAIL = r"""
static void* serve(void* unused) {
  for (;; sem_post(&done)) { sem_wait(&go); shared = in_thread(shared); }
}
static bd_host const* host;
static bd_status run(void* user, bd_state* state) {
  pthread_t thread;
  memset(text, 'a', sizeof text - 1);
  if (USES_THREAD) pthread_create(&thread, 0, serve, 0);
  for (int64_t count; (count = host->next_slice(state)) != 0;) {
    while (count-- > 0) {
      shared = f0(shared);
      if (USES_THREAD) { sem_post(&go); sem_wait(&done); }
    }
  }
  return BD_OK;
}
BENCHDOCK_PLUGIN_NOTE("tree", "1");
bd_status benchdock_plugin_entry(bd_host const* table, bd_plugin* plugin) {
  host = table;
  bd_case const work = {.size = sizeof work, .name = "work", .run = run};
  return host->add_case(plugin, &work);
}
"""


def generate(seed: int, kind: str, extra: float, folder: Path) -> str:
    """Writes one side's sources, and returns the name of the function that `extra` slows."""
    chance = random.Random(seed)
    parents = {index: chance.randrange(index) for index in range(1, FUNCTIONS - 3)}
    weights = [chance.uniform(0.2, 1.8) * STEPS / FUNCTIONS for _ in range(FUNCTIONS)]
    callers = set(parents.values())
    pool = sorted(callers - {0} if kind == "caller" else set(parents) - callers)
    culprit = {"library": 17, "libc": 18, "thread": 19}.get(kind, chance.choice(pool))
    inlined = set(chance.sample(sorted(parents), 4)) - {culprit}
    inlined |= {culprit} if kind == "inlined" else set()
    weights[culprit] += extra * sum(weights)
    steps = [round(weight) for weight in weights]

    lines = [HEAD, f"#define USES_THREAD {int(kind == 'thread')}"]
    lines.append(
        f"__attribute__((noipa)) static word in_thread(word x) {{ SPIN({steps[19]}) return x; }}"
    )
    # One call of strlen takes about as long as fifty steps.
    scan = (
        f"for (int i = 0; i < {steps[18] // 50}; ++i) "
        '{ x += strlen(text + (x & 1)); __asm__ volatile("" ::: "memory"); }'
    )
    for index in reversed(range(FUNCTIONS - 3)):
        calls = "".join(
            f"x = f{child}(x); " for child, parent in parents.items() if parent == index
        )
        calls += f"x = in_library(x); {scan}" if index == 0 else ""
        how = (
            "inline __attribute__((always_inline))"
            if index in inlined
            else "__attribute__((noipa))"
        )
        lines.append(
            f"{how} static word f{index}(word x) {{\n"
            f"  SPIN({steps[index]}) {calls}return x + {index};\n}}"
        )
    # A harmless edit moves the code on the second side.
    padding = "SPIN(x % 7) " * (chance.randint(1, 9) if folder.name == "new" else 0)
    lines.insert(1, f"word unused(word x) {{ {padding}return x; }}")
    folder.mkdir(exist_ok=True)
    (folder / "tree.c").write_text("\n".join(lines) + TAIL)
    (folder / "library.c").write_text(
        f"{HEAD}word in_library(word x) {{ SPIN({steps[17]}) return x; }}\n"
    )
    return {17: "in_library", 18: "strlen", 19: "in_thread"}.get(culprit, f"f{culprit}")


def build(folder: Path) -> None:
    link = [str(BENCHDOCK), "link", "--layouts=8", "--", "cc", "-O2", "-g", "-shared", "-fPIC"]
    link += ["-ffunction-sections", f"-I{ROOT}/sdk/include"]
    subprocess.run([*link, "library.c", "-o", "libwork.so"], cwd=folder, check=True)
    libraries = ["-L.", "-lwork", "-Wl,-rpath,$ORIGIN"]
    subprocess.run([*link, "tree.c", *libraries, "-o", "tree.so"], cwd=folder, check=True)


def try_one(seed: int, kind: str, extra: float, folder: Path) -> dict[str, Any]:
    for side, amount in [("old", 0), ("new", extra)]:
        culprit = generate(seed, kind, amount, folder / side)
        build(folder / side)
    words = [str(BENCHDOCK), "compare", "old", "new", "--explain", "--format=json"]
    words.append("--measure=all")
    began = time.monotonic()
    found = json.loads(subprocess.run(words, cwd=folder, capture_output=True, check=False).stdout)
    taken = time.monotonic() - began
    comparison = found["comparisons"][0]
    causes = comparison.get("causes", [])
    truth = (comparison["ratio"]["estimate"] - 1) * found["results"][0]["time_ns"]["estimate"]
    named = [cause["difference_ns"]["estimate"] for cause in causes if cause["function"] == culprit]
    return {
        "ratio": round(comparison["ratio"]["estimate"], 3),
        "first": bool(causes) and causes[0]["function"] == culprit,
        "within a fifth": bool(named) and abs(named[0] / truth - 1) <= 0.2,
        "others named": len(causes) > len(named),
        "added seconds": taken - sum(result["wall_seconds"] for result in found["results"]),
        "causes": [
            (cause["function"], round(cause["difference_ns"]["estimate"] / truth, 2), cause["code"])
            for cause in causes
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slowed", type=int, default=100, help="programs with a slowed function")
    parser.add_argument(
        "--harmless", type=int, default=100, help="programs with only a harmless edit"
    )
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()
    for count, is_slowed in [(options.slowed, True), (options.harmless, False)]:
        counts: Counter[str] = Counter()
        longest = 0.0
        for seed in range(options.first, options.first + count):
            kind = KINDS[seed % len(KINDS)]
            extra = random.Random(-seed).uniform(0.05, 0.5) if is_slowed else 0
            with tempfile.TemporaryDirectory() as folder:
                row = try_one(seed, kind, extra, Path(folder))
            print(seed, kind, row, flush=True)
            counts.update(key for key, value in row.items() if value is True)
            longest = max(longest, row["added seconds"])
        print(f"Of {count}: {dict(counts)}; at most {longest:.1f} s added", flush=True)


if __name__ == "__main__":
    main()

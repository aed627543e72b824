"""Results files with made-up figures, so that a report's every number is known."""

from product import Document

HOSTILE = '=cmd|"x",`a` </script><img src=x onerror=alert(1)> <!-- @all [a](b) \\| \x1b[31m\n\x00'


def result(case: str, params: Document, time: float | None, **more: object) -> Document:
    row: Document = {
        "id": "/".join([case, *(f"{name}:{value}" for name, value in params.items())]),
        "case": case,
        "params": params,
        "status": "ok",
    }
    if time is not None:
        row["time_ns"] = {"estimate": time, "low": time * 0.99, "high": time * 1.01}
        row["samples_ns"] = [time * (0.99 + worker / 450) for worker in range(10)]
    return row | more


def comparison(baseline: str, candidate: str, ratio: float | None, verdict: str) -> Document:
    row: Document = {"baseline": baseline, "candidate": candidate, "verdict": verdict}
    if ratio is not None:
        row["ratio"] = {"estimate": ratio, "low": ratio * 0.995, "high": ratio * 1.005}
    return row | {"threshold": 0.01}


def document(rows: list[Document], day: int = 1, host: str = "alpha", **more: object) -> Document:
    context = {"date": f"2025-01-{day:02}T00:00:00Z", "label": f"v{day}", "host": host, "cpu": "Z1"}
    head = {"format": "benchdock-results", "version": 1, "complete": True}
    return head | {"context": context, "results": rows} | more


def sweep(sizes: int = 4, scale: float = 1, day: int = 1, host: str = "alpha") -> Document:
    """`linear` beats `square` at every size. One instance is wrong, and one is skipped."""
    rows, comparisons = [], []
    for size in range(10, 10 * sizes + 1, 10):
        pair = [
            result("demo/sort", {"size": size, "how": how}, scale * time, rank=rank, items=size)
            | {"group": f"demo/sort/size:{size}", "variants": "how"}
            for rank, (how, time) in enumerate([("linear", 5 * size), ("square", size**2)], 1)
        ]
        rows += pair
        comparisons.append(comparison(pair[0]["id"], pair[1]["id"], size / 5, "slower"))
    rows.append(result("demo/broken", {}, None, status="wrong", message="the sum is off"))
    rows.append(result("demo/idle", {}, None, status="skipped", message="no GPU"))
    return document(rows, day, host, comparisons=comparisons)


def tuned() -> Document:
    """Four configurations at one shape, of which the last is wrong."""
    rows = []
    for mr, nr, time, rank in [(2, 1, 300, 0), (2, 4, 110, 2), (10, 1, 100, 1), (10, 4, None, 0)]:
        row = result("demo/product", {"n": 8, "impl": f"tile+MR={mr}+NR={nr}"}, time)
        row |= {"group": "demo/product/n:8", "variants": "impl", "defines": {"MR": mr, "NR": nr}}
        row |= {"finalist": True, "rank": rank} if rank else {"finalist": False}
        rows.append(row if time else row | {"status": "wrong", "message": "the sum is off"})
    best = rows[2]
    winner = {key: best[key] for key in ("case", "group", "id")}
    winner |= {"variant": "tile+MR=10+NR=1", "params": best["defines"], "shape": {"n": 8}}
    return document(rows, winners=[winner | {"tied": []}])


def compared(ratios: list[float], message: str = "") -> Document:
    """One instance for each ratio, and one that the candidate lacks."""
    rows = [result("demo/gone", {}, 100, side="old")]
    comparisons = [comparison("demo/gone", "demo/gone", None, "removed")]
    for n, ratio in enumerate(ratios):
        rows.append(result("demo/work", {"n": n}, 100, side="old"))
        rows.append(result("demo/work", {"n": n}, 100 * ratio, side="new"))
        verdict = "same" if ratio == 1 else "slower" if ratio > 1 else "faster"
        comparisons.append(comparison(rows[-1]["id"], rows[-1]["id"], ratio, verdict))
    sides = {"baseline_side": "old", "candidate_side": "new", "message": message}
    comparisons = [row | sides for row in comparisons]
    return document(rows, mode="compare", sides=["old", "new"], comparisons=comparisons)


def link(day: int, ratio: float, speed: float = 1) -> Document:
    """Compares the commit of that day with that of the day before."""
    sides = {"old": 100 / speed, "new": 100 / speed * ratio}
    rows = [result("demo/x", {}, time, side=side) for side, time in sides.items()]
    found = comparison("demo/x", "demo/x", ratio, "same" if ratio == 1 else "slower")
    found |= {"baseline_side": "old", "candidate_side": "new"}
    run = document(rows, day, mode="compare", sides=list(sides), comparisons=[found])
    run["context"]["revisions"] = [
        {"label": side, "commit": str(number) * 40, "subject": f"<img src=x> {number}"}
        for number, side in enumerate(sides, day - 1)
    ]
    return run


def hostile() -> Document:
    """Every name and message tries to be something other than text."""
    counters = {HOSTILE: 1, "time_ns": 2, "real_time": 3, "name": 4, "size": 5, "nan": None}
    fault = {"phase": HOSTILE, "output": HOSTILE, "backtrace": [HOSTILE]}
    params = {HOSTILE: HOSTILE, "status": "mine", "size": -1}
    rows = [
        result(HOSTILE, params, 100, counters=counters, warnings=[HOSTILE], group=HOSTILE, rank=1),
        result("demo/crash", {}, None, status="crashed", message=HOSTILE, fault=fault),
    ]
    return document(rows, host=HOSTILE, warnings=[HOSTILE])


def explained(leaves: int) -> Document:
    """A comparison in which `parse` is slower. Beside it are this many small functions."""
    run = compared([1.5])
    names = ["main", "parse", HOSTILE, "many", *(f"leaf_{n}" for n in range(leaves))]
    for row, parse_ns in zip(run["results"][1:], [20, 70], strict=False):
        stacks = [([0, 1], parse_ns), ([0, 2], 30)]
        stacks += [([0, 3, 4 + n // 10, 4 + n], 50 / leaves) for n in range(leaves)]
        row["profile"] = {
            "functions": [{"function": name} for name in names],
            "stacks": [{"frames": frames, "time_ns": time} for frames, time in stacks],
        }
        bars = [
            {"low_ns": 80, "high_ns": 95, "count": 990},
            {"low_ns": 8e3, "high_ns": 9e3, "count": 10},
        ]
        row["latency"] = {"median_ns": 90, "p99_ns": 95, "worst_ns": 8500, "histogram": bars}
    difference = {"estimate": 50, "low": 45, "high": 55}
    cause = {"function": "parse", "file": HOSTILE, "difference_ns": difference, "code": "changed"}
    run["comparisons"][1]["causes"] = [cause]
    return run

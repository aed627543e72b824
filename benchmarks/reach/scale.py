"""Times the fingerprints of generated programs, as a link with them less the link alone."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FUNCTIONS_IN_A_SOURCE = 1000


def source(count: int) -> str:
    """Each function has a string and a variable, and calls the one before it."""
    lines = [
        "int puts(char const*);",
        "#define NAME(x) JOIN(x, UNIT)",
        "#define JOIN(x, y) GLUE(x, y)",
    ]
    lines += ["#define GLUE(x, y) x##_##y", "int NAME(f0)(int x) { return x; }"]
    for i in range(1, count):
        lines += [
            f"static int volatile v{i} = {i};",
            f'int NAME(f{i})(int x) {{ puts("text {i}"); return NAME(f{i - 1})(x + v{i}) * {i}; }}',
        ]
    return "\n".join(lines)


def seconds_for(words: list[str], folder: Path) -> float:
    began = time.monotonic()
    subprocess.run(words, cwd=folder, check=True)
    return time.monotonic() - began


def fingerprint_seconds(program: str, functions: int, folder: Path) -> float:
    (folder / "unit.c").write_text(source(FUNCTIONS_IN_A_SOURCE))
    (folder / "main.c").write_text("int main(void) {}")
    flags = ["cc", "-O0", "-g1", "-ffunction-sections", "-fdata-sections", "-c"]
    seconds_for([*flags, "main.c"], folder)
    objects = [f"{unit}.o" for unit in range(functions // FUNCTIONS_IN_A_SOURCE)]
    for unit, name in enumerate(objects):
        if not (folder / name).exists():
            seconds_for([*flags, f"-DUNIT={unit}", "unit.c", "-o", name], folder)
    link = ["cc", "main.o", *objects, "-o", "program"]
    seconds = statistics.median(
        -seconds_for(link, folder)
        + seconds_for([program, "link", "--layouts=1", "--", *link], folder)
        for _ in range(3)
    )
    assert b'"fingerprints":true' in (folder / "program").read_bytes()
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("functions", nargs="*", type=int, default=[20_000, 200_000])
    parser.add_argument("--program", default=str(ROOT / "build/bin/benchdock"))
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for functions in given.functions:
            seconds = fingerprint_seconds(given.program, functions, Path(folder))
            print(f"{functions} functions: {seconds:.2f} s", flush=True)


if __name__ == "__main__":
    main()

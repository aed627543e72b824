"""tidy.py BUILD FILE...: runs clang-tidy on those files, as BUILD compiles them.

Most of clang-tidy's time goes to parsing headers, so the files that are compiled alike are
checked as one unit. Where they clash in one unit, it is halved until they do not.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
Flags = tuple[str, ...]


def flags_by_file(build: Path) -> dict[Path, Flags]:
    found: dict[Path, Flags] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        flags = tuple(word for word in words if word.startswith(("-I", "-isystem", "-D", "-std=")))
        source = Path(entry["file"])
        included = (
            re.findall(r'#include "(.*)"', source.read_text()) if "Unity" in source.parts else []
        )
        for path in included or [source]:
            found.setdefault(Path(path), flags)
    return found


def flags_for(file: Path, known: dict[Path, Flags]) -> Flags:
    """Some files are built only by a test, by a user, or with the fuzzers."""
    standard = "-std=c11" if file.suffix == ".c" else "-std=c++20"
    folders = (
        f"-I{ROOT / name}" for name in ("sdk/include", "harnesses", "host", "plugins", "tests")
    )
    return known.get(file, (standard, '-DTEST_BUILD_DIR="build"', *folders))


def stands_alone(file: Path) -> bool:
    """Highway's files include themselves, and a unit has one entry point."""
    marks = ("foreach_target.h", "BENCHDOCK_PLUGIN", "LLVMFuzzerTestOneInput", "int main(")
    return file.suffix != ".cpp" or any(mark in file.read_text() for mark in marks)


def check(files: list[Path], flags: Flags) -> str:
    """Returns the findings, or nothing."""
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(
            f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n' for file in files
        )
        unit.flush()
        source = unit.name if len(files) > 1 else str(files[0])
        tidy = ["clang-tidy-22", "--quiet", f"--config-file={ROOT}/.clang-tidy", source]
        done = subprocess.run(
            [*tidy, "--", "-w", *flags], capture_output=True, text=True, check=False
        )
    if len(files) > 1 and "clang-diagnostic-error" in done.stdout:
        return check(files[::2], flags) + check(files[1::2], flags)
    return "" if done.returncode == 0 else done.stdout or done.stderr


def main() -> int:
    known = flags_by_file(Path(sys.argv[1]))
    units: dict[tuple[Flags, Path], list[Path]] = defaultdict(list)
    for file in (Path(name).resolve() for name in sys.argv[2:]):
        units[flags_for(file, known), file if stands_alone(file) else file.parent].append(file)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        largest_first = sorted(units.items(), key=lambda unit: -len(unit[1]))
        findings = "".join(pool.map(lambda unit: check(unit[1], unit[0][0]), largest_first))
    print(findings or f"clang-tidy: nothing found in {sum(map(len, units.values()))} files")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())

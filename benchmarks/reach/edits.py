"""Counts how often an edit that doubles an instance's time is called `unchanged`.

A file of edits has a line `== NAME` before each edit, and a line `-- PATH` before each of its
files, which are added to the folder `project`. The text «OLD¦NEW» is OLD in the first commit and
NEW in the second. A commit lacks a file that is empty in it.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
CLANG = {"CC": "clang-19", "CXX": "clang++-19", "LINKER": "-fuse-ld=lld"}
TOOLCHAINS = {
    "g++": {"CC": "gcc", "CXX": "g++"},
    "g++ with LTO": {"CC": "gcc", "CXX": "g++", "LTO": "-flto"},
    "clang": CLANG,
    "clang with LTO": CLANG | {"LTO": "-flto=thin"},
}


class Edit(NamedTuple):
    name: str
    files: dict[str, str]


class Outcome(NamedTuple):
    work: str  # the verdict on the instance that the edit slows, or what went wrong
    idle: str


def read_edits(file: Path) -> list[Edit]:
    def parts(mark: str, text: str) -> dict[str, str]:
        pieces = re.split(f"^{mark} (.*)\n", text, flags=re.MULTILINE)
        return dict(zip(pieces[1::2], pieces[2::2], strict=True))

    return [Edit(name, parts("--", text)) for name, text in parts("==", file.read_text()).items()]


def commit(edit: Edit, version: int, folder: Path) -> None:
    for name, marked in edit.files.items():
        text = re.sub("«(.*?)¦(.*?)»", rf"\{version}", marked, flags=re.DOTALL)
        file = folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        if text.startswith("#!"):
            file.chmod(0o755)
        if not text.strip():
            file.unlink()
    git = ["git", "-c", "user.name=Edits", "-c", "user.email=edits@example.com"]
    for words in (["init"], ["add", "--all"], ["commit", "--message", edit.name]):
        subprocess.run(git + words, cwd=folder, check=True, capture_output=True)


def judge(edit: Edit, toolchain: str, command: list[str]) -> Outcome:
    """`command` is benchdock's, with any further flags."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(HERE / "project", Path(scratch, "project")))
        commit(edit, 1, folder)
        commit(edit, 2, folder)
        flags = ["HEAD~1", "HEAD", "--time=100ms", "--threshold=20%", "--format=json"]
        done = subprocess.run(
            [command[0], "compare", *flags, *command[1:]],
            cwd=folder,
            env=os.environ | TOOLCHAINS[toolchain] | {"XDG_CACHE_HOME": scratch},
            capture_output=True,
            text=True,
            check=False,
        )
    if not done.stdout:
        return Outcome(done.stderr.strip(), "")
    verdicts = {
        each["candidate"].endswith("/idle"): each["verdict"]
        for each in json.loads(done.stdout)["comparisons"]
    }
    return Outcome(verdicts[False], verdicts.get(True, ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(HERE.glob("*.edits")))
    parser.add_argument("--program", default=str(HERE.parents[1] / "build/bin/benchdock"))
    parser.add_argument("--toolchains", nargs="+", choices=TOOLCHAINS, default=list(TOOLCHAINS))
    parser.add_argument("--only", default="", help="a part of the names of the edits to make")
    parser.add_argument("--measure", default="changed")
    given = parser.parse_args()
    edits = [edit for file in given.files for edit in read_edits(file) if given.only in edit.name]
    trials = [(edit, toolchain) for edit in edits for toolchain in given.toolchains]
    command = [given.program, f"--measure={given.measure}"]
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = pool.map(lambda trial: judge(trial[0], trial[1], command), trials)
        for (edit, toolchain), (work, idle) in zip(trials, outcomes, strict=True):
            print(f"{edit.name}, {toolchain}: {work}; the other instance is {idle}", flush=True)
            counts[work if work.isalpha() else "not built"] += 1
            counts["spared the other instance"] += idle == "unchanged"
    print(f"Of {len(trials)} edits: {dict(counts)}")


if __name__ == "__main__":
    main()

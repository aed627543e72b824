"""Builds the calibration's work, as it is and after edits that change nothing of what it does."""

import functools
import random
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BENCHDOCK = ROOT / "build/bin/benchdock"
WORK_FILES = ["loops.cpp", "ordinary.cpp", "workloads.cpp"]
COMPILE = ["c++", "-std=c++20", "-O2", "-fPIC", "-fvisibility=hidden"]
COMPILE += ["-ffunction-sections", "-fdata-sections"]
EDITS = ["an unused function", "a longer string", "two functions swapped", "one more file"]
EDITS += ["one more global"]

# A function that makes one kind of work, and that no other one calls.
KIND_FUNCTION = re.compile(r"^Units \w+\(\) \{\n.*?^\}\n", re.MULTILINE | re.DOTALL)


def unused_function(chance: random.Random) -> str:
    steps = "".join(
        f"x = x * {chance.randrange(3, 999)} + 1; " for _ in range(chance.randint(1, 60))
    )
    return f"[[gnu::used]] void unused(long volatile& x) {{ {steps}}}\n"


def edited(edit: str, chance: random.Random) -> tuple[str, str]:
    """Returns the name of the file that the edit changes or adds, and its new text."""
    if edit == "one more file":
        return "added.cpp", unused_function(chance)
    if edit == "one more global":
        name = chance.choice(WORK_FILES)
        added = f"[[gnu::used]] char unused[{chance.randint(8, 300)}] = {{1}};\n"
        return name, added + (HERE / name).read_text()
    if edit == "a longer string":
        text = (HERE / "workloads.cpp").read_text()
        return "workloads.cpp", text.replace(
            "no such kind", "no such kind" + "!" * chance.randint(1, 300)
        )
    # The functions of workloads.cpp depend on classes between them, so they cannot be swapped.
    name = chance.choice(WORK_FILES if edit == "an unused function" else WORK_FILES[:2])
    text = (HERE / name).read_text()
    one, other = sorted(chance.sample(list(KIND_FUNCTION.finditer(text)), 2), key=re.Match.start)
    if edit == "an unused function":
        return name, text[: one.start()] + unused_function(chance) + text[one.start() :]
    between = text[one.end() : other.start()]
    return name, text[: one.start()] + other[0] + between + one[0] + text[other.end() :]


class Builds:
    """Build 0 is the work as it is. Each later one has one edit, which follows from its number."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.objects = functools.cache(self._objects)
        self.plugin = functools.cache(self._plugin)
        self.google = functools.cache(self._google)
        self.compiled = functools.cache(self._compiled)

    def _compiled(self, source: Path, place: str = "0", *flags: str) -> Path:
        made = self.folder / place / (source.name + ".o")
        made.parent.mkdir(exist_ok=True)
        folders = [f"-I{HERE}", f"-I{ROOT}/sdk/include"]
        subprocess.run([*COMPILE, *folders, *flags, "-c", source, "-o", made], check=True)
        return made

    def _objects(self, number: int, slowdown: float) -> list[Path]:
        objects = {name: self.compiled(HERE / name) for name in WORK_FILES}
        if number > 0:
            name, text = edited(EDITS[number % len(EDITS)], random.Random(number))
            source = self.folder / str(number) / name
            source.parent.mkdir(exist_ok=True)
            source.write_text(text)
            objects[name] = self.compiled(source, str(number))
        extra = self.compiled(
            HERE / "extra_work.cpp", f"extra{slowdown}", f"-DEXTRA_WORK={slowdown}"
        )
        return [*(objects[name] for name in sorted(objects)), extra]

    def _plugin(self, number: int, slowdown: float) -> Path:
        made = self.folder / f"plugin-{number}-{slowdown}.so"
        inputs = [self.compiled(HERE / "plugin.cpp"), *self.objects(number, slowdown)]
        subprocess.run([BENCHDOCK, "link", "--", "c++", "-shared", *inputs, "-o", made], check=True)
        return made

    def _google(self, number: int, slowdown: float) -> Path:
        made = self.folder / f"google-{number}-{slowdown}"
        inputs = [self.compiled(HERE / "google.cpp"), *self.objects(number, slowdown)]
        link = ["c++", *map(str, inputs), "-lbenchmark", "-o", str(made)]
        # Run by itself, the executable is as it was linked.
        subprocess.run([BENCHDOCK, "link", "--", *link], check=True)
        return made

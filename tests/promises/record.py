"""record.py PREFIX FOLDER: saves what the release installed in PREFIX prints, for later tests.

FOLDER is the release's folder under tests/data. The README there describes what it holds.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PREFIX, FOLDER = (Path(word).resolve() for word in sys.argv[1:])
PROGRAM = PREFIX / "bin" / "benchdock"


def read_commands() -> list[list[str]]:
    """The commands that print results come first, because the others read those files."""
    files = sorted(FOLDER.glob("commands/*.txt"), key=lambda file: file.stem != "results")
    text = re.sub(r"#.*", "", "".join(file.read_text() for file in files)).replace("\\\n", " ")
    return [line.split() for line in text.splitlines() if line.strip()]


def require_every_flag(commands: list[list[str]]) -> None:
    """Exits unless the command lines use each flag that the release's help lists."""
    overview = subprocess.check_output([PROGRAM, "--help"], text=True)
    for name in re.findall(r"^  ([a-z]+)  ", overview, re.MULTILINE):
        text = subprocess.check_output([PROGRAM, name, "--help"], text=True)
        used = {word.split("=")[0] for words in commands if words[1] == name for word in words}
        unused = {name, *re.findall(r"^  (--[a-z-]+)", text, re.MULTILINE)} - used
        if unused:
            sys.exit(f"no command line uses these with {name}: {' '.join(sorted(unused))}")


def build_plugins() -> None:
    """The plugin in linked/ is kept, as its layouts are in the format of the release."""
    for side, flags in (("baseline", []), ("candidate", ["-DCANDIDATE"])):
        os.mkdir(side)
        compiler = ["c++", "-std=c++17", "-O1", "-shared", "-fPIC", "-Iinclude", *flags]
        subprocess.run([*compiler, "plugin.cpp", "-o", f"{side}/released.so"], check=True)
    os.mkdir(FOLDER / "linked")
    compiler = ["cc", "-O2", "-shared", "-fPIC", "-ffunction-sections", "-Iinclude", "layouts.c"]
    subprocess.run(
        [PROGRAM, "link", "--", *compiler, "-o", FOLDER / "linked/placed.so"], check=True
    )
    shutil.copytree(FOLDER / "linked", "linked")


def keep(name: str, text: str) -> None:
    """Saves the text without the paths and the name of this machine."""
    text = text.replace(str(PREFIX), "/opt/benchdock").replace(os.getcwd(), "/opt/plugins")
    text = re.sub(rf"\b{re.escape(socket.gethostname())}\b", "builder", text)
    text = text.replace(os.environ["XDG_CACHE_HOME"], "/opt/cache")
    for path in (FOLDER / name, Path(name)):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)


def record_command(code: str, *words: str) -> None:
    arguments, kept = (words[:-2], words[-1]) if ">" in words else (words, None)
    command = arguments if arguments[0].startswith("./") else (PROGRAM, *arguments)
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != int(code):
        sys.exit(f"{' '.join(words)} gave {done.returncode}, not {code}:\n{done.stderr}")
    if kept:
        keep(kept, done.stdout)


def record_journal() -> None:
    """Kills a run after its first step, and keeps the journal that it leaves."""
    Path("hang").touch()
    journal = Path("killed.json.journal")
    words = ["run", "steps.yaml", "--plugin-path=baseline", "--label=release", "--out=killed.json"]
    with subprocess.Popen([PROGRAM, *words]) as run:
        while run.poll() is None and not (journal.exists() and journal.read_text().count("\n") > 1):
            time.sleep(0.01)
        run.kill()
    assert len(json.loads(journal.read_text().splitlines()[-1])["results"]) == 1
    keep(journal.name, journal.read_text())


def main() -> None:
    commands = read_commands()
    require_every_flag(commands)
    shutil.copytree(PREFIX / "include" / "benchdock", FOLDER / "include" / "benchdock")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(shutil.copytree(FOLDER, Path(scratch) / "work"))
        os.environ["XDG_CACHE_HOME"] = scratch
        build_plugins()
        for command in commands:
            record_command(*command)
        record_journal()


if __name__ == "__main__":
    main()

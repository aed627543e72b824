"""What the Python tests share: the built program, a folder for each test, and visible skips."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any, NoReturn

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BENCHDOCK_BUILD", SOURCE / "build"))
PROGRAM = BUILD / "bin" / "benchdock"

Document = dict[str, Any]


def skip_all(why: str) -> NoReturn:
    """Ends with the code that CTest shows as skipped."""
    print(f"skipped: {why}")
    sys.exit(77)


def need(*programs: str | Path, modules: tuple[str, ...] = ()) -> None:
    missing = [str(name) for name in programs if not (shutil.which(name) or Path(name).is_file())]
    missing += [name for name in modules if importlib.util.find_spec(name) is None]
    if missing:
        skip_all("not installed: " + ", ".join(missing))


def execute(
    *words: str | Path,
    cwd: Path | None = None,
    code: int = 0,
    env: dict[str, str] | None = None,
) -> subprocess.CompletedProcess[str]:
    """Runs a command, and fails with all its output unless it exits with `code`."""
    done = subprocess.run(
        words,
        cwd=cwd,
        env=os.environ | (env or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != code:
        raise AssertionError(
            f"{words} gave {done.returncode}, not {code}:\n{done.stdout}\n{done.stderr}"
        )
    return done


class ProductTest(unittest.TestCase):
    """Each test works in an empty folder outside the checkout."""

    maxDiff = None

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="benchdock-test-"))
        self.addCleanup(shutil.rmtree, self.folder)

    def benchdock(
        self, *words: str | Path, code: int = 0, env: dict[str, str] | None = None
    ) -> subprocess.CompletedProcess[str]:
        return execute(PROGRAM, *words, cwd=self.folder, code=code, env=env)

    def write(self, name: str, content: str | Document) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def load(self, name: str | Path) -> Document:
        document: Document = json.loads((self.folder / name).read_text())
        return document

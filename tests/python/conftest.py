"""Each test works in an empty folder, with a cache and a git identity of its own."""

import sys
import textwrap
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("BENCHDOCK_PYTHON", sys.executable)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")


@pytest.fixture
def write_plugin():
    """Writes a file that declares `plugin`, named after the file, and returns its path."""

    def write(file, body):
        path = Path(file)
        path.parent.mkdir(parents=True, exist_ok=True)
        head = f'import benchdock\nplugin = benchdock.Plugin("{path.stem}", "1.0")\n'
        path.write_text(head + textwrap.dedent(body))
        return path

    return write

"""Tags, paths, data and fixtures in Python, and suites that pip has installed."""

import array
import shutil
import subprocess
import sys
from pathlib import Path

import benchdock
import pytest
from benchdock import _fixtures

PROGRAM = Path(benchdock.PREFIX, "bin", "benchdock")


def test_a_fixture_is_made_once_and_cannot_be_written(write_plugin):
    write_plugin(
        "p.py",
        """
        import numpy as np

        def make():
            with open("made", "a") as file:
                file.write("x")
            return np.arange(6, dtype="f4").reshape(2, 3).T

        @plugin.case("c", params={"n": [1, 2, 3]})
        def case(state, n):
            table = state.fixture("table", make)
            state.require(table.tolist() == [[0, 3], [1, 4], [2, 5]], "it is whole")
            state.require(table.dtype == "f4" and not table.flags.writeable, "it is read-only")
            state.measure(table.sum)

        @plugin.case("list")
        def refused(state):
            state.fixture("list", lambda: [1])
        """,
    )
    results = benchdock.run(plugins="p.py", time="10ms", processes=2, progress=False).results
    assert [result["status"] for result in results] == ["ok", "ok", "ok", "error"]
    assert "not a list" in results[-1]["message"]
    assert Path("made").read_text() == "x"


@pytest.mark.parametrize("made", ["", "é\udcff", b"", b"\0a", array.array("d", [1.5, 2])])
def test_a_fixture_reads_back_as_it_was_made(made):
    assert _fixtures.view_of(memoryview(b"".join(_fixtures.pieces_of(made)))) == made


def test_cases_have_tags_paths_and_short_names_for_ops(write_plugin):
    write_plugin(
        "suite/p.py",
        """
        from pathlib import Path

        @plugin.op("p.twice", outputs={"result": int})
        def twice(n: int):
            return 2 * n

        twice.trials(1)(lambda random, index: {"n": 1})

        @plugin.case("read", params={"file": Path("none")}, implementations="twice", tags="io")
        def read(state, file):
            state.require(file.parent == Path(state.data_dir), "the file is in the data")
            state.measure(benchdock.OpCall("twice", n=int(file.read_text())))

        @plugin.case("other")
        def other(state):
            raise AssertionError()
        """,
    )
    Path("suite/data").mkdir()
    Path("suite/data/a.txt").write_text("1")
    Path("suite/all.yaml").write_text("benchmarks: {case: p/*, params: {file: {glob: data/*}}}")
    for choice in ({"tag": "io"}, {"tag": ["io"], "exclude_tag": "slow"}):
        checked = benchdock.check("suite/p.py:all", progress=False, **choice)
        assert checked.passed
        assert [result["id"] for result in checked.results] == ["p/read/file:a.txt/impl:reference"]


def test_a_new_suite_that_pip_has_installed_runs_by_name(monkeypatch):
    subprocess.run([PROGRAM, "new", "my-suite", "--language=python"], check=True)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-build-isolation", "--no-index"]
    subprocess.run([*pip, "--target=site", "./my-suite"], check=True)
    shutil.rmtree("my-suite")
    monkeypatch.setenv("PYTHONPATH", str(Path("site").resolve()))
    listed = subprocess.run([PROGRAM, "list", "manifests"], check=True, capture_output=True)
    assert b"my-suite:smoke" in listed.stdout
    results = benchdock.run("my-suite:smoke", time="10ms", processes=2, progress=False)
    assert [result["status"] for result in results.results] == ["ok", "ok"]

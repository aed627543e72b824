"""run, compare and load from Python; the installed package; and the manual's page."""

import os
import pickle
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from product import BUILD, PROGRAM, SOURCE, execute

import benchdock

PRICED = """
    @plugin.case("cost", params={"n": [1, 2], "status": "a, b"}, variants={"kind": ["<plain>", "double"]})
    def cost(state, n, status, kind):
        state.set_counter("n", 7)
        state.measure_manual(lambda: n * (2e-6 if kind == "double" else 1e-6))
"""


def test_tune_has_winners_and_exports_them(write_plugin, tmp_path):
    plugin = write_plugin("priced.py", PRICED)
    results = benchdock.tune(plugins=plugin, time="10ms", processes=2, export=tmp_path / "a.hpp")
    assert [winner["params"] for winner in results.winners] == [{"kind": "<plain>"}] * 2
    results.export(tmp_path / "b.json")
    assert "<plain>" in (tmp_path / "a.hpp").read_text()
    assert "<plain>" in (tmp_path / "b.json").read_text()


def test_jobs_and_a_budget_are_keywords(write_plugin):
    plugin = write_plugin("priced.py", PRICED)
    assert benchdock.run(plugins=plugin, time="10ms", processes=2, jobs="auto", budget="10m").passed
    with pytest.raises(benchdock.InputError, match="budget: .*it needs a unit"):
        benchdock.run(plugins=plugin, budget="10")


METERED = """
    @plugin.case("work")
    def work(state):
        state.measure_manual(lambda: [[] for _ in range(COUNT)] and 1e-6)
        state.set_metric("score", SCORE, benchdock.Better.higher, "points")
        state.set_counter("hits", 1000 / COUNT)
"""


def test_metrics_are_declared_counted_and_in_the_frame(write_plugin):
    sides = [
        write_plugin(f"{side}/metered.py", f"    COUNT, SCORE = {count}, float('{score}'){METERED}")
        for side, count, score in [("old", 1000, 40), ("new", 2000, "inf")]
    ]
    metrics = {"allocations": "0%", "hits": {"better": "higher", "threshold": "150%"}}
    results = benchdock.compare(*sides, metrics=metrics, time="10ms", iterations=10)
    assert not results.passed
    row = results.to_pandas("comparisons").iloc[0]
    verdicts = [row[f"metric.{name}.verdict"] for name in ("allocations", "hits", "score")]
    assert verdicts == ["worse", "same", "better"]
    more = row["metric.allocations.candidate"] - row["metric.allocations.baseline"]
    assert more == pytest.approx(2000, rel=0.05)  # a list and a number for each further item
    assert results.to_pandas()["metric.score"].tolist() == [40, float("inf")]
    with pytest.raises(benchdock.InputError, match="no key 'beter'"):
        benchdock.run(plugins=sides[0], metrics={"hits": {"beter": "lower"}})


@pytest.fixture
def results(write_plugin):
    return benchdock.run(
        plugins=write_plugin("priced.py", PRICED),
        params={"status": "a, b"},
        time="10ms",
        out="r.json",
    )


def test_results_have_comparisons_a_leaderboard_and_a_frame(results):
    assert results.passed
    assert [each["verdict"] for each in results.comparisons] == ["slower"] * 2
    assert [(row["variant"], row["rank"]) for row in results.leaderboard] == [
        ("<plain>", 1),
        ("double", 2),
    ]
    frame = results.to_pandas()
    assert frame.time_ns.tolist() == pytest.approx([1000, 2000, 2000, 4000])
    assert frame.loc[3, ["n", "counter.n", "status", "param.status"]].tolist() == [
        2,
        7,
        "ok",
        "a, b",
    ]
    assert results.to_pandas("comparisons").ratio_low.tolist() == pytest.approx([2, 2], 0.01)


def test_a_notebook_gets_the_report_as_text_in_a_frame(results):
    assert re.fullmatch(r'<iframe [^<>]*srcdoc="[^<>"]*"></iframe>', results._repr_html_())
    assert "leaderboard of priced/cost" in repr(results)


def test_saved_results_load_and_compare(results):
    assert benchdock.load("r.json").results == results.results
    assert pickle.loads(pickle.dumps(results)).leaderboard == results.leaderboard
    error = pickle.loads(pickle.dumps(benchdock.RunError("the disk is full", results)))
    assert (str(error), error.results.results) == ("the disk is full", results.results)
    assert {each["verdict"] for each in benchdock.compare("r.json", "r.json").comparisons} == {
        "same"
    }
    assert benchdock.load(SOURCE / "tests/data/results_v1.json").results


def test_progress_reaches_the_end(write_plugin):
    seen = []
    benchdock.check(plugins=write_plugin("priced.py", PRICED), progress=seen.append)
    assert [each.done for each in seen] == sorted(each.done for each in seen)
    assert (seen[-1].done, seen[-1].total) == (4, 4)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tiem": "1s"}, 'did you mean "time"'),
        ({"time": 5}, "unit"),
        ({}, "nothing is selected"),
        ({"plugins": "gone.so"}, "gone.so"),
    ],
)
def test_a_bad_request_raises(options, cause):
    with pytest.raises(benchdock.InputError, match=cause):
        benchdock.run(**options)


def test_ctrl_c_stops_the_run_and_leaves_no_worker(write_plugin):
    write_plugin(
        "endless.py",
        """
        import os, time

        @plugin.case("wait")
        def wait(state):
            open("partial", "w").write(str(os.getpid()))
            os.rename("partial", "pid")
            state.measure(lambda: time.sleep(999))
        """,
    )
    script = """if True:
        import benchdock, os, signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            benchdock.run(plugins="endless.py", timeout="10min")
        except KeyboardInterrupt:
            print(os.path.exists("/proc/" + open("pid").read()))"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, text=True
    ) as caller:
        while not Path("pid").exists() and caller.poll() is None:
            time.sleep(0.01)
        caller.send_signal(signal.SIGINT)
        assert caller.communicate(timeout=120)[0] == "False\n"


def test_an_installed_copy_works_after_a_move(monkeypatch):
    execute("cmake", "--install", BUILD, "--prefix", "first")
    os.rename("first", "a prefix")
    monkeypatch.delenv("BENCHDOCK_PYTHON")
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.delenv("CONDA_PREFIX", raising=False)
    monkeypatch.setenv("PYTHONPATH", "a prefix/lib/benchdock/python")
    execute(sys.executable, "-m", "benchdock", "new", "demo", "--language=python")
    monkeypatch.delenv("PYTHONPATH")
    assert "4 ok" in execute("a prefix/bin/benchdock", "check", "demo/benchdock.yaml").stdout


def test_the_manual_works():
    """A block whose first line names a file is saved. The others are run, in order."""
    page = (SOURCE / "docs/reference/python.md").read_text()
    names = {}
    printed = ""
    for language, text in re.findall(r"```(\w+)\n(.*?)```", page, re.S):
        if file := re.match(r"# (\w+\.py)\n", text):
            Path(file[1]).write_text(text)
        elif language == "python":
            exec(text, names)
        elif text.startswith("benchdock "):
            printed += execute(
                "sh", "-ec", text, env={"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
            ).stdout
    assert names["x"].shape == (2, 3)
    assert names["results"].passed
    assert re.search(r"\d +einsum", printed)

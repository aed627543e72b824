"""Plugins in Python: they are found, run, checked and compared as native ones are."""

import json
import re
from pathlib import Path

import pytest
from product import BUILD, PROGRAM, SOURCE, execute

import benchdock

QUICK = {"time": "20ms", "processes": 2, "threshold": "50%", "layouts": 1}

ROOTS = """
    import numpy as np

    @plugin.op("roots", outputs={"y": np.ndarray, "count": int}, rtol=1e-9)
    def roots(x, scale: float = 2.0):
        return np.array([scale * value**0.5 for value in x.tolist()]), len(x)

    roots.values("x", 1e3, 1e6)

    @roots.trials(2)
    def small(random, index):
        return {"x": random.random(3 + index), "scale": 3}

    @roots.validate
    def validate(x):
        if x.ndim != 1:
            benchdock.refuse("x must be a vector")

    @plugin.case("time", params={"size": [2000, 3000]}, implementations="roots")
    def time(state, size):
        state.measure(benchdock.OpCall("judge.roots", x=np.random.default_rng(state.seed).random(size)))
"""


def statuses(results):
    return {each["id"]: (each["status"], each["message"]) for each in results.results}


def test_the_example_runs_unchanged():
    example = SOURCE / "tests/data/numpy_sum.py"
    words = ["--time=20ms", "--processes=2", "--threshold=50%", "--set=size=128", "--format=json"]
    results = json.loads(execute(PROGRAM, "run", "--plugin", example, *words).stdout)["results"]
    timed = {each["id"] for each in results if "time_ns" in each}
    assert {
        "numpy_sum/sort/size:128/kind:stable",
        "accumulate_n/add_n/size:128/inputs:300/impl:numpy",
    } <= timed


def test_each_way_of_failing_costs_one_instance(write_plugin):
    plugin = write_plugin(
        "failing.py",
        """
        import os, sys, time

        @plugin.case("by", params={"way": ["none", "raise", "require", "skip", "exit", "crash", "idle", "hang"]})
        def by(state, way):
            if way == "raise":
                state.measure(lambda: 1 / 0)
            if way == "skip":
                benchdock.skip("not today")
            if way == "exit":
                sys.exit(4)
            if way == "crash":
                os.abort()
            if way != "idle":
                state.measure(lambda: time.sleep(99 * (way == "hang")))
            try:
                state.require(way != "require", "it holds")
            except Exception:
                pass
        """,
    )
    results = benchdock.check(plugins=plugin, timeout="8s", setup_timeout="5min")
    found = {name.split(":")[1]: outcome for name, outcome in statuses(results).items()}
    expected = "ok error wrong skipped error crashed error timeout"
    assert [status for status, _ in found.values()] == expected.split()
    assert re.match(
        r'ZeroDivisionError: .*\nTraceback.*\n  File ".*failing.py", line 9, in by',
        found["raise"][1],
    )
    assert not results.passed


def test_what_is_not_selected_is_not_imported(write_plugin):
    write_plugin("path/wanted.py", 'plugin.case("idle")(lambda state: state.measure(dict))')
    write_plugin("path/other.py", 'open("imported", "w")')
    assert "other" in execute(PROGRAM, "list", "plugins", "--plugin-path=path").stdout
    assert benchdock.check(plugin_path="path", filter="wanted").passed
    assert not Path("imported").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("import benchdock\n", "declares no plugin"),
        ('import benchdock\np = benchdock.Plugin("a b", "1")', "ill-formed"),
        (
            '\ufeffimport benchdock\r\np = benchdock.Plugin(  # why\r\n  name="a", version="1")\r\nimport missing',
            "No module named 'missing'",
        ),
        ('import benchdock\np = benchdock.Plugin("a", "1")\ndef', "SyntaxError"),
    ],
)
def test_a_file_that_cannot_be_loaded_says_why(text, cause):
    Path("bad.py").write_bytes(text.encode())
    assert cause in execute(PROGRAM, "run", "--plugin=bad.py", code=2).stderr


def test_candidates_in_python_and_in_c_compete_on_an_op_in_python(write_plugin):
    write_plugin("judge.py", ROOTS)
    head = 'import numpy as np\n@plugin.impl("judge.roots", plugin.name)\ndef run(x, scale):\n    '
    write_plugin("candidates/vector.py", head + 'return {"y": scale * np.sqrt(x), "count": len(x)}')
    write_plugin("candidates/clamps.py", head + "return scale * np.sqrt(x.clip(0, 9)), len(x)")
    write_plugin("candidates/scribbles.py", head + "return scale * np.sqrt(x, out=x), len(x)")
    write_plugin("candidates/broken.py", "import missing")
    write_plugin("candidates/random.py", "")  # NumPy imports the module of that name.
    Path("candidates/nameless.py").write_text("import benchdock\nplugin = benchdock.Plugin(NAME)")
    write_plugin(
        "candidates/memo.py",
        "import functools, numpy as np\n"
        "@functools.cache\n"
        "def roots(raw, scale): return np.array([scale * v**0.5 for v in np.frombuffer(raw)])\n"
        'plugin.impl("judge.roots", "memo")(lambda x, scale: (roots(x.tobytes(), scale), len(x)))',
    )
    Path("candidates/native.cpp").write_text("""
        #include <benchdock/plugin.hpp>
        BENCHDOCK_PLUGIN("native", "1", plugin) {
          plugin.add_impl("judge.roots", "native", [](benchdock::Call& call) {
            auto const x = call.tensor<double const>("x");
            auto const y = call.output<double>("y", x.shape());
            for (std::size_t i = 0; i < x.size(); ++i) y[i] = call.get<double>("scale") * std::sqrt(x[i]);
            call.set_output("count", x.size());
          });
        }""")
    rows = {
        row["variant"]: row
        for row in benchdock.run(plugins=["judge.py", "candidates"], **QUICK).leaderboard
    }
    assert {name for name, row in rows.items() if "rank" in row} == {
        "reference",
        "vector",
        "native",
    }, rows
    for name, cause in {
        "clamps": "y[0]: expected",
        "scribbles": "changed its input",
        "broken": "No module named",
        "random": "registers nothing",
        "nameless": "declares no plugin",
        "memo": "did not do all the work",
    }.items():
        assert cause in rows[name]["message"]
    assert (
        "x must be a vector"
        in execute(PROGRAM, "call", "judge.roots", "x=1.0", "--plugin=judge.py", code=1).stderr
    )


def test_a_rule_judges_and_an_implementation_may_prepare_or_convert(write_plugin):
    plugin = write_plugin(
        "ruled.py",
        """
        import numpy as np

        @plugin.op("order")
        def order(keys):
            return np.argsort(keys)

        order.trials()(lambda random, index: {"keys": random.integers(3, size=9)})
        order.rule(lambda keys, result: (keys[result] == np.sort(keys)).all())
        plugin.impl("order", "prepared", prepares=True)(lambda keys, threads: keys.argsort)
        plugin.impl("order", "listed", arrays=list)(lambda keys: np.array(sorted(range(len(keys)), key=keys.__getitem__)))
        plugin.impl("order", "backwards")(lambda keys: np.argsort(-keys))

        @plugin.case("time", implementations="order")
        def time(state):
            state.measure(benchdock.OpCall("ruled.order", keys=np.random.default_rng(state.seed).random(50)))
        """,
    )
    found = [status for status, _ in statuses(benchdock.check(plugins=plugin)).values()]
    assert found == ["ok", "ok", "ok", "wrong"]


def test_a_trial_draws_ties_that_keep_its_structure(write_plugin):
    body = """
        import numpy as np

        def intervals(random, count):
            starts = random.integers(10**6, size=count)
            return np.stack([starts, starts + random.integers(1, 10**6, size=count)], axis=1)

        @plugin.op("longest")
        def longest(x):
            return int(np.argmax(np.maximum(x[:, 1] - x[:, 0], 0)))

        longest.trials(2)(lambda random, index: {"x": intervals(random, 5 + 30 * index)})
        plugin.impl("longest", "honest")(lambda x: int(np.argmax(np.ptp(x, axis=1))))
        plugin.impl("longest", "last_tie")(lambda x: int(np.argsort(np.ptp(x, axis=1), kind="stable")[-1]))

        @plugin.case("time", implementations="longest")
        def time(state):
            state.measure(benchdock.OpCall("ties.longest", x=intervals(np.random.default_rng(state.seed), 99)))
        """
    found = statuses(benchdock.check(plugins=write_plugin("ties.py", body), check_seed=1))
    assert [status for status, _ in found.values()] == ["ok", "ok", "wrong"]


def test_fair_values_for_integers_reach_both_ends(write_plugin):
    body = """
        import numpy as np

        @plugin.op("twice")
        def twice(x):
            return 2 * x

        twice.trials()(lambda random, index: {"x": np.zeros(3, "i4")})
        twice.values("x", -1, 1)
        plugin.impl("twice", "not_for_one")(lambda x: np.where(x == 1, 0, 2 * x))

        @plugin.case("time", implementations="twice")
        def time(state):
            state.measure(benchdock.OpCall("whole.twice", x=np.full(500, 7, "i4")))
        """
    found = statuses(benchdock.check(plugins=write_plugin("whole.py", body)))
    assert [status for status, _ in found.values()] == ["ok", "wrong"]


def test_inputs_are_dropped_before_the_next_are_made(write_plugin):
    body = """
        import time, weakref

        class Input:
            pass

        @plugin.case("drop")
        def drop(state):
            alive = weakref.WeakSet()

            def make():
                assert not alive
                time.sleep(0.001)  # so that each batch has one input
                alive.add(made := Input())
                return made

            state.measure(make, lambda given: None)
        """
    assert benchdock.run(plugins=write_plugin("drops.py", body), processes=1, iterations=5).passed


def test_a_case_that_hides_its_call_gets_a_warning(write_plugin):
    body = """
        @plugin.op("total")
        def total(x):
            return x.sum()

        total.trials()(lambda random, index: {"x": random.random(3, "f4")})
        plugin.impl("total", "reshaped")(lambda x: x.sum(keepdims=True).reshape(()))

        @plugin.case("time", implementations="total")
        def time(state):
            state.measure(lambda: benchdock.call("hidden.total", [1.0]))
        """
    result = benchdock.check(plugins=write_plugin("hidden.py", body)).results[1]
    assert result["status"] == "ok"
    assert "only on the trials" in result["warnings"][0]


def test_lazy_work_is_finished_and_fresh_inputs_are_each_used_once(write_plugin):
    plugin = write_plugin(
        "lazy.py",
        """
        from concurrent.futures import ThreadPoolExecutor
        import time

        @plugin.case("by", params={"way": ["generator", "coroutine", "future", "inputs"]})
        def by(state, way):
            done = []
            async def later():
                done.append(1)
            def slowly():
                time.sleep(0.001)
                done.append(1)
            pool = ThreadPoolExecutor()
            if way == "inputs":
                state.measure(lambda: [1], lambda item: done.append(item.pop()))
            else:
                state.measure({"generator": lambda: (done.append(1) for _ in "x"), "coroutine": later, "future": lambda: pool.submit(slowly)}[way])
            state.set_counter("done", len(done))
        """,
    )
    results = benchdock.run(plugins=plugin, iterations=7, warmup=0, processes=1, time="1ms")
    assert [each["counters"]["done"] for each in results.results] == [7] * 4


def test_work_that_a_body_begins_in_any_way_is_finished_within_its_own_slice(write_plugin):
    plugin = write_plugin(
        "begun.py",
        """
        import asyncio, threading, time
        from concurrent.futures import ThreadPoolExecutor
        from multiprocessing.pool import ThreadPool

        WAYS = "task gather stray inner_stray async_generator coroutines futures lazy_futures thread fresh".split()
        WAYS += "lost_future lost_map lost_thread lost_in_coroutine lost_in_pool".split()

        @plugin.case("by", params={"way": WAYS})
        def by(state, way):
            done, loops, pool = [], set(), ThreadPoolExecutor()
            asyncio.set_event_loop(loop := asyncio.new_event_loop())
            def slowly():
                time.sleep(0.002)
                done.append(1)
            async def later(*inputs):
                await asyncio.sleep(0)
                loops.add(asyncio.get_running_loop())
                slowly()
            async def items():
                yield slowly()
            async def inner_stray():
                asyncio.create_task(later())
            def thread():
                (started := threading.Thread(target=slowly)).start()
                return started
            async def submits():
                pool.submit(slowly)
            old_pool = ThreadPool(1)
            bodies = {
                "task": lambda: loop.create_task(later()),
                "gather": lambda: asyncio.gather(later()),
                "stray": lambda: loop.create_task(later()) and None,
                "inner_stray": inner_stray,
                "async_generator": items,
                "coroutines": lambda: (3, {"a": later()}),
                "futures": lambda: [pool.submit(slowly)],
                "lazy_futures": lambda: (pool.submit(slowly) for _ in "x"),
                "thread": thread,
                "lost_future": lambda: pool.submit(slowly) and None,
                "lost_map": lambda: pool.map(lambda _: slowly(), "x") and None,
                "lost_thread": lambda: thread() and None,
                "lost_in_coroutine": submits,
                "lost_in_pool": lambda: old_pool.apply_async(slowly) and None,
            }
            state.measure(*([list, later] if way == "fresh" else [bodies[way]]))
            state.set_counter("done", len(done))
            state.require(loops <= {loop}, "the case's own loop is used")
        """,
    )
    results = benchdock.run(plugins=plugin, iterations=7, warmup=0, processes=1, time="1ms").results
    assert [each["counters"]["done"] for each in results] == [7] * 15


def test_a_service_that_a_body_starts_when_it_first_needs_it_may_last(write_plugin):
    plugin = write_plugin(
        "serving.py",
        """
        import threading

        @plugin.case("lazily")
        def lazily(state):
            start = threading.Thread.start
            service = threading.Thread(target=threading.Event().wait, daemon=True)
            state.measure(lambda: service.is_alive() or service.start())
            state.require(threading.Thread.start is start, "the class is as it was")

        @plugin.case("timers")
        def timers(state):
            def arm():
                timer = threading.Timer(600, print)
                timer.daemon = True
                timer.start()
            state.measure(arm)

        @plugin.case("daemons")
        def daemons(state):
            state.measure(lambda: threading.Thread(target=threading.Event().wait, daemon=True).start())
        """,
    )
    results = benchdock.run(plugins=plugin, processes=1, iterations=3).results
    found = {each["id"]: each["message"] for each in results}
    assert found["serving/lazily"] == found["serving/timers"] == ""
    assert "leaves the daemon" in found["serving/daemons"]


def test_variants_that_write_one_file_do_not_spoil_each_other(write_plugin, tmp_path):
    plugin = write_plugin(
        "writing.py",
        f"""
        import pathlib

        @plugin.case("fixed", variants={{"copy": [1, 2]}})
        def fixed(state, copy):
            file = pathlib.Path({str(tmp_path / "data")!r})
            file.write_text(str(copy))
            state.measure(lambda: state.require(file.read_text() == str(copy), "it is its own"))
        """,
    )
    results = benchdock.run(plugins=plugin, processes=2, time="10ms").results
    assert [each["status"] for each in results] == ["ok", "ok"]
    assert "write the same file" in str(results)


def test_coroutines_are_awaited_in_one_run_of_the_loop_and_may_leave_no_endless_task(write_plugin):
    plugin = write_plugin(
        "looping.py",
        """
        import asyncio

        @plugin.case("once")
        def once(state):
            tasks = set()
            async def body():
                tasks.add(asyncio.current_task())
            state.measure(body)
            state.require(len(tasks) == 1, "one task awaits them all")

        @plugin.case("wrapped")
        def wrapped(state):
            asyncio.set_event_loop(loop := asyncio.new_event_loop())
            timers = []
            async def request():
                for timer in timers:
                    timer.cancel()
                timers[:] = [asyncio.create_task(asyncio.sleep(600))]
            state.measure(lambda: loop.run_until_complete(request()))

        @plugin.case("dropping")
        def dropping(state):
            events = []
            class Input:
                def __init__(self):
                    events.append("made")
                def __del__(self):
                    events.append("dropped")
            async def body(_):
                events.append("used")
            state.measure(Input, body)
            state.require("made dropped" not in " ".join(events), "it is dropped between batches")

        @plugin.case("endless")
        def endless(state):
            async def body():
                asyncio.create_task(asyncio.sleep(600))
            state.measure(body)
        """,
    )
    found = statuses(benchdock.run(plugins=plugin, iterations=5, processes=1, time="1ms"))
    assert [found[f"looping/{name}"][0] for name in ("once", "wrapped", "dropping")] == ["ok"] * 3
    assert "asyncio tasks running" in found["looping/endless"][1]


def test_every_gpu_in_use_is_waited_for_and_so_are_inputs(write_plugin):
    plugin = write_plugin(
        "devices.py",
        """
        import sys
        from types import SimpleNamespace

        @plugin.case("made_up")
        def made_up(state):
            busy, waited = set(), set()
            sys.modules["torch"] = SimpleNamespace(cuda=SimpleNamespace(
                is_initialized=lambda: True, device_count=lambda: 3, current_device=lambda: 0,
                memory_reserved=lambda device: device == 2,
                synchronize=lambda device: (waited.add(device), busy.discard(device))))
            def body(_):
                state.require(not busy, "the input and the last run are finished")
                busy.add(2)
            state.measure(lambda: busy.add(2), body)
            state.require(not busy and waited == {0, 2}, "the GPUs in use are waited for")
        """,
    )
    assert benchdock.run(plugins=plugin, **QUICK).passed


def test_a_spawned_pool_can_run_the_plugins_own_function(write_plugin):
    plugin = write_plugin(
        "pools.py",
        """
        import multiprocessing

        def square(x):
            return x * x

        @plugin.case("map", params={"method": ["spawn", "forkserver"]})
        def spread(state, method):
            with multiprocessing.get_context(method).Pool(1) as pool:
                state.require(pool.map(square, [3]) == [9], "the pool works")
                state.measure(lambda: pool.map_async(square, range(10)))
        """,
    )
    assert benchdock.run(plugins=plugin, processes=1, time="1ms", setup_timeout="30s").passed
    assert not Path("__pycache__").exists()


def test_an_import_is_shared_by_many_instances(write_plugin):
    body = 'print(1, file=open("imports", "a"))\nplugin.case("idle", params={"n": range(8)})(lambda state, n: state.measure_manual(lambda: 1e-6))'
    assert benchdock.run(plugins=write_plugin("shared.py", body), processes=2, time="20ms").passed
    assert len(Path("imports").read_text().split()) == 1 + 2


@pytest.fixture
def project(write_plugin):
    """A library whose cost doubles in the third of four commits."""
    write_plugin(
        "bench/suite.py",
        'import library\nplugin.case("cost")(lambda state: state.measure_manual(lambda: library.COST))',
    )
    Path("benchdock.yaml").write_text("plugins: [./bench/suite.py]\nsettings: {time: 10ms}\n")
    execute("git", "init", "-b", "main")
    for number, cost in enumerate([1, 1, 2, 2]):
        Path("library.py").write_text(f"COST = {cost}e-6  # {number}\n")
        execute("git", "add", ".")
        execute("git", "commit", "-m", f"Change {number}")


def test_a_revision_imports_its_own_modules(project):
    Path("library.py").write_text("COST = 3e-6\n")
    results = benchdock.compare("main", env={"PYTHONPATH": str(Path.cwd())})
    assert results.comparisons[0]["ratio"]["estimate"] == pytest.approx(1.5)
    assert not results.passed
    accepted = benchdock.compare("main", accept="*/cost 1.6x does more")
    assert (accepted.gate["outcome"], accepted.comparisons[0]["accepted"]) == (
        "passed",
        "does more",
    )
    assert [step["subject"] for step in benchdock.bisect("main~3", "main").steps] == ["Change 2"]
    followed = benchdock.history("main~3..main", store=".git/store")
    assert [step["subject"] for step in followed.steps] == ["Change 2"]
    assert followed.passed
    assert len(benchdock.load(".git/store").to_pandas("history")) == 4


def test_a_revision_is_compared_by_the_files_that_it_imports(project):
    Path("README.md").write_text("Hello")
    Path("unused.py").write_text("COST = 1")
    assert benchdock.compare("main").comparisons[0]["verdict"] == "unchanged"
    assert benchdock.compare("main", measure="all").comparisons[0]["verdict"] == "same"
    assert benchdock.compare("main~1", "main").comparisons[0]["reached_by"] == [
        {"file": "library.py"}
    ]


def test_an_installed_copy_of_a_changed_module_is_an_error(project, tmp_path):
    Path("lib").mkdir()
    execute("git", "mv", "library.py", "lib")
    execute("git", "commit", "-m", "Move")
    Path("lib/library.py").write_text("COST = 9e-6\n")
    (installed := tmp_path / "site-packages").mkdir()
    (installed / "library.py").write_text("COST = 5e-6\n")
    results = benchdock.compare("main", env={"PYTHONPATH": str(installed)})
    assert "an installed copy of lib/library.py" in results.results[0]["message"]


def test_a_revision_that_imports_from_the_working_tree_is_an_error(project):
    Path("lib").mkdir()
    execute("git", "mv", "library.py", "lib")
    execute("git", "commit", "-m", "Move")
    results = benchdock.compare("main", env={"PYTHONPATH": str(Path("lib").resolve())})
    assert "from the working tree" in results.results[0]["message"]


def test_the_host_knows_a_language_only_from_its_loader(monkeypatch):
    loaders = BUILD / "lib/benchdock/loaders"
    loader = {
        "version": 1,
        "suffix": ".toy",
        "marks": ["toy"],
        "declaration": r"toy (\w+) (\w+)",
        "example": "toy a 1",
        "worker": str(loaders / "missing"),
    }
    Path("toy.json").write_text(json.dumps(loader))
    Path("x.toy").write_text("toy blocks v7\n")
    monkeypatch.setenv("BENCHDOCK_LOADER_PATH", ".")
    assert re.search("blocks +v7", execute(PROGRAM, "list", "plugins", "--plugin-path=.").stdout)
    Path("toy.json").write_text(json.dumps(loader | {"version": 2}))
    assert "only version 1" in execute(PROGRAM, "list", "plugins", "--plugin-path=.", code=2).stderr

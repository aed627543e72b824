"""Google Benchmark programs, unchanged, as plugins.

It uses the system's libbenchmark, or the one under BENCHDOCK_GBENCH_PREFIX.
"""

import json
import os
import shutil
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from product import SOURCE, Document, ProductTest, execute, need

PREFIX = Path(os.environ.get("BENCHDOCK_GBENCH_PREFIX", "/usr"))
HEADER = PREFIX / "include/benchmark/benchmark.h"
CLAIMED = {
    "suite/BM_range/arg0:8/threads:1": 8000,
    "suite/BM_range/arg0:64/threads:1": 64_000,
    "suite/BM_range/arg0:1024/threads:3": 1_024_000,
    "suite/BM_pairs/rows:1/arg1:2": 2000,
    "suite/BM_pairs/rows:3/arg1:4": 12_000,
    "suite/BM_typed<std::pair<char,char>>": 2000,
    "suite/BM_again.same": 1000,
    "suite/BM_again.same_2": 5000,
    "suite/BM_fixed": 3000,
}


def times(rows: dict[str, Document]) -> dict[str, int]:
    manual = {name: row for name, row in rows.items() if row["clock"] == "manual"}
    return {name: round(row["time_ns"]["estimate"]) for name, row in manual.items()}


class GbenchTest(ProductTest):
    build: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.build = Path(tempfile.mkdtemp(prefix="benchdock-test-"))
        cls.addClassCleanup(shutil.rmtree, cls.build)
        options = [f"-DBENCHDOCK_SOURCE={SOURCE}", f"-DCMAKE_PREFIX_PATH={PREFIX}"]
        options += ["-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wpedantic -Wshadow -Werror"]
        execute("cmake", "-S", Path(__file__).parent / "gbench", "-B", cls.build, *options)
        execute("cmake", "--build", cls.build, "--parallel", "2")

    def run_plugin(self, name: str, *words: str, code: int = 0) -> dict[str, Document]:
        settings = ["--time", "20ms", "--processes", "2", "--out", "out.json"]
        self.benchdock("run", "--plugin", self.build / f"{name}.so", *settings, *words, code=code)
        return {row["id"]: row for row in self.load("out.json")["results"]}

    def test_every_kind_of_benchmark_becomes_an_instance_with_its_own_outcome(self) -> None:
        rows = self.run_plugin("suite", code=1)
        self.assertEqual(times(rows), CLAIMED)
        others = {name: (row["status"], row["message"]) for name, row in rows.items()}
        can_skip = any("SkipWithMessage" in path.read_text() for path in HEADER.parent.glob("*.h"))
        self.assertEqual(others.pop("suite/BM_crashes")[0], "crashed")
        self.assertEqual(
            {name: ending for name, ending in others.items() if name not in CLAIMED},
            {
                "suite/BM_paused/threads:2": ("ok", ""),
                "suite/BM_error": ("error", "no such table"),
                "suite/BM_skips": ("skipped" if can_skip else "error", "no GPU"),
                "suite/BM_throws": ("error", "out of range"),
                "suite/Slow.query": ("ok", ""),
            },
        )

        threaded = rows["suite/BM_range/arg0:1024/threads:3"]
        self.assertAlmostEqual(threaded["items_per_second"], 3e6, delta=1)
        self.assertAlmostEqual(threaded["bytes"], 4)
        self.assertEqual(threaded["counters"], {"twice": 3 * 2048})
        paused = rows["suite/BM_paused/threads:2"]
        self.assertAlmostEqual(paused["items"], 5)
        self.assertLess(paused["time_ns"]["estimate"], 20e6)

    def test_the_export_and_the_original_program_agree_in_names_and_times(self) -> None:
        flags = ["--benchmark_filter=manual_time", "--benchmark_min_time=0.01"]
        execute(self.build / "original", *flags, "--benchmark_out=old.json", cwd=self.folder)
        failing = ["BM_error", "BM_skips", "BM_throws", "BM_crashes", "BM_paused", "Slow.query"]
        self.run_plugin("suite", *(f"--exclude=suite/{name}" for name in failing))

        exported = json.loads(self.benchdock("report", "out.json", "--format", "gbench").stdout)
        original = json.loads(self.benchdock("report", "old.json", "--format", "gbench").stdout)
        new, old = (
            sorted((row["name"], round(row["real_time"])) for row in document["benchmarks"])
            for document in (exported, original)
        )
        self.assertEqual(new, old)
        self.benchdock("compare", "old.json", "out.json", "--out", "both.json")
        ratios = [
            round(row["ratio"]["estimate"], 3) for row in self.load("both.json")["comparisons"]
        ]
        self.assertEqual(ratios, [1] * len(CLAIMED))

    def test_a_manifest_may_ask_for_values_that_were_never_registered(self) -> None:
        sets = ["--set", "arg0=5", "--set", "threads=1,2"]
        rows = self.run_plugin("suite", "--filter", "suite/BM_range", *sets)
        self.assertEqual(times(rows), {f"suite/BM_range/arg0:5/threads:{n}": 5000 for n in (1, 2)})

    def test_a_slow_fixture_is_set_up_at_most_twice_in_a_worker(self) -> None:
        log = self.folder / "set-ups"
        self.run_plugin("suite", "--filter", "suite/Slow.query", "--env", f"SET_UP_LOG={log}")
        self.assertLessEqual(max(Counter(log.read_text().split()).values()), 2)

    def test_main_gets_its_arguments_and_keeps_its_variables(self) -> None:
        self.assertEqual(times(self.run_plugin("custom")), {"custom/twowords": 70_000})
        given = ["--env", 'BENCHDOCK_MAIN_ARGUMENTS="a b" 9']
        self.assertEqual(times(self.run_plugin("custom", *given)), {"custom/ab": 9000})

    def test_a_main_that_gives_up_is_explained(self) -> None:
        env = {"BENCHDOCK_MAIN_ARGUMENTS": "one"}
        done = self.benchdock("run", "--plugin", self.build / "custom.so", code=2, env=env)
        self.assertIn("its main returned 2", done.stderr)

    def test_two_plugins_share_one_process_and_one_registry(self) -> None:
        words = ["--plugin", str(self.build / "custom.so"), "--in-process"]
        rows = self.run_plugin("suite", *words, "--filter", "custom/*", "--filter", "suite/BM_ag*")
        self.assertEqual(sorted(times(rows).values()), [1000, 5000, 70_000])

    def test_two_builds_take_turns(self) -> None:
        plugin = self.build / "custom.so"
        self.benchdock("compare", f"a={plugin}", f"b={plugin}", "--time=50ms", "--out=out.json")
        (comparison,) = self.load("out.json")["comparisons"]
        self.assertEqual((comparison["paired"], comparison["verdict"]), (True, "same"))


if __name__ == "__main__":
    need(HEADER)
    unittest.main()

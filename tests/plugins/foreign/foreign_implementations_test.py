"""Implementations from other people's plugins are checked by the op's own rule, and ranked."""

import unittest

from product import BUILD, Document, ProductTest

PLUGINS = BUILD / "test_plugins"
QUICK = ("--iterations", "20", "--warmup", "1", "--processes", "2", "--time", "1ms")
SMALL_SUM = ("--filter", "accumulate_n/add_n", "--set", "size=128", "--set", "inputs=10")


class ForeignImplementations(ProductTest):
    def results(self, *words: str, code: int) -> dict[str, Document]:
        self.benchdock(*words, "--plugin-path", PLUGINS, "--out", "r.json", code=code)
        return {result["params"]["impl"]: result for result in self.load("r.json")["results"]}

    def assert_wrong(self, result: Document, message: str) -> None:
        self.assertEqual(result["status"], "wrong", result)
        self.assertRegex(result["message"], message)
        self.assertNotIn("time_ns", result)
        self.assertNotIn("rank", result)

    def test_the_example_sum_is_ranked_on_the_ops_case_with_nothing_else_named(self) -> None:
        results = self.results("run", "--plugin", "my_sum", *SMALL_SUM[2:], *QUICK, code=0)
        ranks = [results[name]["rank"] for name in ("reference", "eigen", "simd", "plain_loop")]
        self.assertEqual(sorted(ranks), [1, 2, 3, 4])

    def test_the_order_of_loading_does_not_matter(self) -> None:
        for first, second in (("my_sum", "accumulate_n"), ("accumulate_n", "my_sum")):
            plugins = ("--plugin", first, "--plugin", second)
            results = self.results("check", *plugins, *SMALL_SUM, code=0)
            self.assertEqual(next(iter(results)), "reference")
            self.assertEqual(results["plain_loop"]["status"], "ok")

    def test_wrong_sums_get_no_time_and_honest_ones_do(self) -> None:
        results = self.results("run", "--plugin", "strangers", *SMALL_SUM, *QUICK, code=1)
        mismatch = r"sum\[[\d, ]+\]: expected \S+, found \S+"
        for name, message in {
            "writes_nothing": r"sum\[0\]: expected .* ever written",
            "never_zeroes": r"sum\[0\]: expected \S+, found nan",
            "skips_the_tail": r"sum\[1024\]: expected",
            "stops_at_256": mismatch + ", adding 331 ",
            "one_part_in_a_million": r"sum\[1000\]: expected",
            "right_at_first": r"sum\[77\]: expected .* after timing",
            "remembers": mismatch,
            "changes_its_input": "changed its input",
            "rounds_every_step": mismatch + ".* float16",
        }.items():
            with self.subTest(name):
                self.assert_wrong(results[name], message)
        for name in ("backwards", "pairwise"):
            self.assertEqual(results[name]["status"], "ok", results[name])
        for name, reason in (("doubles_only", "serves float64"), ("declines", "no such shape")):
            self.assertEqual(results[name]["status"], "skipped")
            self.assertIn(reason, results[name]["message"])

    def test_wrong_samplers_are_caught(self) -> None:
        selection = ("--filter", "truncated_normal/two_sd", "--set", "rows=10")
        results = self.results("check", "--plugin", "strangers", *selection, code=1)
        self.assertEqual(results["unspoilt"]["status"], "ok", results["unspoilt"])
        self.assert_wrong(results["repeats_itself"], "samples do not fit")
        self.assert_wrong(results["overflows_in_far_tails"], "sample 0: .* found inf")

    def test_the_softmax_example_catches_one_that_does_not_subtract_the_maximum(self) -> None:
        selection = ("--filter", "softmax/rows", "--set", "columns=16")
        results = self.results("check", "--plugin", "strangers", *selection, code=1)
        self.assert_wrong(results["no_maximum"], r"probabilities\[0, 0\]: expected")
        for name in ("reference", "workspace", "eigen"):
            self.assertEqual(results[name]["status"], "ok", results[name])


if __name__ == "__main__":
    unittest.main()

"""Tests each export format by reading it with a tool that its users would use."""

import json
import re
import sys
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import made_up
from product import SOURCE, Document, ProductTest, execute, need

COMPARE_PY = Path("/usr/share/benchmark/compare.py")


class ExportTest(ProductTest):
    def export(self, form: str, *runs: Document, out: str = "exported") -> str:
        files = [self.write(f"{n}.json", run) for n, run in enumerate(runs)]
        self.benchdock("report", *files, "--format", form, "--out", out)
        return (self.folder / out).read_text()


class MarkdownTest(ExportTest):
    def page(self, run: Document) -> ElementTree.Element:
        """Returns the Markdown report as HTML, parsed by GitHub's own parser."""
        self.export("markdown", run)
        words = ["--unsafe", "-e", "table", "-e", "autolink", "exported"]
        html = execute("cmark-gfm", *words, cwd=self.folder).stdout
        return ElementTree.fromstring(f"<body>{html}</body>")

    def test_the_verdict_is_first_and_unchanged_rows_are_folded(self) -> None:
        page = self.page(made_up.compared([1, 0.5, 1.2]))
        self.assertEqual(page[0].text, "The gate failed, at a threshold of 1%")
        self.assertRegex(page[1].text or "", "^1 slower, 1 faster, 1 same, 1 removed")
        shown = [code.text for code in page.findall("table/tbody/tr/td[1]/code")]
        self.assertEqual(shown, ["demo/work/n:2", "demo/gone", "demo/work/n:1"])
        self.assertEqual(page.findtext("details/table/tbody/tr/td/code"), "demo/work/n:0")

    def test_names_and_messages_stay_text(self) -> None:
        page = self.page(made_up.hostile())
        for code in page.iter("code"):
            code.text = ""
        self.assertNotIn("@all", "".join(page.itertext()))
        self.assertFalse({"a", "img", "script"} & {node.tag for node in page.iter()})

    def test_any_run_fits_a_comment_and_says_what_it_left_out(self) -> None:
        large = made_up.compared([1, 1.1] * 1000 + [9], message="é" * 500)
        for runs in ([large], [large] * 10):
            text = self.export("markdown", *runs)
            self.assertLess(len(text.encode()), 65_000)
            self.assertIn("9.00x slower", text)
            self.assertRegex(text, r"\d+ more are in the results file")


class CsvTest(ExportTest):
    def query(self, expression: str) -> Any:
        script = (
            f"import json, pandas; t = pandas.read_csv('exported'); print(json.dumps({expression}))"
        )
        return json.loads(execute(sys.executable, "-c", script, cwd=self.folder).stdout)

    def test_the_example_in_the_docs_runs(self) -> None:
        run = json.loads(json.dumps(made_up.sweep(2)).replace('"how"', '"algorithm"'))
        self.export("csv", run, out="results.csv")
        example = re.search(
            r"```python\n(.*?)```", (SOURCE / "docs/reference/reports.md").read_text(), re.S
        )
        assert example
        printed = execute(sys.executable, "-c", example[1], cwd=self.folder).stdout
        self.assertRegex(printed, r"20\S* +100.0 +400.0")

    def test_a_row_has_its_ratio_and_rank_and_a_failure_has_no_time(self) -> None:
        self.export("csv", made_up.sweep(1))
        rows = self.query("t[['time_ns', 'ratio', 'verdict', 'rank']].fillna('').values.tolist()")
        self.assertEqual(rows, [[50, "", "", 1], [100, 2, "slower", 2], [""] * 4, [""] * 4])

    def test_a_removed_instance_has_a_row(self) -> None:
        self.export("csv", made_up.compared([]))
        rows = self.query("t[['side', 'time_ns', 'verdict']].fillna('').values.tolist()")
        self.assertEqual(rows, [["old", 100, ""], ["new", "", "removed"]])

    def test_each_side_of_saved_results_keeps_its_own_label(self) -> None:
        files = [self.write(f"{day}.json", made_up.sweep(1, day=day)) for day in (1, 2)]
        self.benchdock("compare", *files, "--filter", "*/how:linear", "--out", "both.json")
        self.benchdock("report", "both.json", "--format", "csv", "--out", "exported")
        rows = self.query("t[['side', 'label']].values.tolist()")
        self.assertEqual(rows, [["baseline", "v1"], ["candidate", "v2"]])

    def test_nothing_overrides_a_field_or_is_a_formula(self) -> None:
        self.export("csv", made_up.hostile())
        names = ["time_ns", "counter.time_ns", "status", "param.status", "size", "counter.size"]
        row, texts = self.query(
            f"[t[{names}].values.tolist()[0], [*t.columns, *map(str, t.values.flat)]]"
        )
        self.assertEqual(row, [100, 2, "ok", "mine", -1, 5])
        self.assertEqual([text for text in texts if text.startswith("=") or "\x1b" in text], [])


class JunitTest(ExportTest):
    def endings(self, run: Document) -> dict[str, str]:
        root = ElementTree.fromstring(self.export("junit", run))
        found = {
            case.attrib["name"]: f"{node.tag}: {node.attrib['message']}"
            for case in root.iter("testcase")
            for node in case
            if node.tag != "system-out"
        }
        # These are all that Jenkins's junit-10.xsd allows there.
        self.assertLessEqual(set(root.attrib), {"name", "time", "tests", "failures", "errors"})
        self.assertEqual(root.attrib["failures"], root[0].attrib["failures"])
        counted = sum(int(root[0].attrib[name]) for name in ("failures", "errors", "skipped"))
        self.assertEqual(counted, len(found))
        return found

    def test_failures_skips_and_missed_expectations_are_told_apart(self) -> None:
        run = made_up.sweep(1)
        run["results"][0]["expectations"] = [{"name": "max_time", "met": False, "message": "late"}]
        expected = {
            "demo/sort/size:10/how:linear": "failure: missed max_time: late",
            "demo/broken": "failure: wrong: the sum is off",
            "demo/idle": "skipped: skipped: no GPU",
        }
        self.assertEqual(self.endings(run), expected)

    def test_a_verdict_fails_as_fail_on_says(self) -> None:
        run = made_up.compared([1, 1.2, 1.3])
        run["results"][-1]["settings"] = {"fail_on": "failed"}
        self.assertEqual(set(self.endings(run)), {"demo/work/n:1 (new)", "demo/gone (new)"})

    def test_an_unfinished_run_does_not_pass(self) -> None:
        self.assertIn("the run is complete", self.endings(made_up.document([], complete=False)))

    def test_any_text_gives_valid_xml(self) -> None:
        self.assertIn("</script>", self.endings(made_up.hostile())["demo/crash"])


class GbenchTest(ExportTest):
    def compare_py(self, form: str) -> str:
        self.export(form, made_up.sweep(1), out="old.json")
        self.export(form, made_up.sweep(1, 1.5), out="new.json")
        words = ["--no-color", "benchmarks", "old.json", "new.json"]
        return execute(sys.executable, COMPARE_PY, *words, cwd=self.folder).stdout

    def test_compare_py_finds_the_change_and_sees_no_failed_instance(self) -> None:
        printed = self.compare_py("gbench")
        self.assertRegex(printed, r"how:linear +\+0.5000 +\+0.5000 +50 +75")
        self.assertNotIn("broken", printed)

    def test_compare_py_runs_its_test_on_the_workers(self) -> None:
        printed = self.compare_py("gbench-repetitions")
        self.assertRegex(printed, r"linear_pvalue +0.000\d .*U Test, Repetitions: 10 vs 10")

    def test_a_counter_never_overrides_a_field(self) -> None:
        (row,) = json.loads(self.export("gbench", made_up.hostile()))["benchmarks"]
        self.assertEqual((row["real_time"], row["counter.real_time"]), (100, 3))
        self.assertNotIn("nan", row)


if __name__ == "__main__":
    need("cmark-gfm", COMPARE_PY, modules=("pandas", "scipy"))
    unittest.main()

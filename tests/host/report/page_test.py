"""The HTML report, in headless Chromium."""

import json
import unittest
from typing import Any

import browser
import made_up
from product import Document, ProductTest


class PageTest(ProductTest):
    chromium: Any

    @classmethod
    def setUpClass(cls) -> None:
        cls.chromium = browser.start()
        cls.addClassCleanup(cls.chromium.quit)

    def open(self, *runs: Document, width: int = 1200, theme: str = "light") -> None:
        files = [self.write(f"{n}.json", run) for n, run in enumerate(runs)]
        self.benchdock("report", *files, "--format", "html", "--out", "page.html")
        screen = {"width": width, "height": 2000, "deviceScaleFactor": 1, "mobile": False}
        self.chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        features = [{"name": "prefers-color-scheme", "value": theme}]
        self.chromium.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        self.chromium.get_log("performance")
        self.chromium.get((self.folder / "page.html").as_uri())

    def tearDown(self) -> None:
        browser.charts(self.chromium, "main")
        self.assertEqual(self.chromium.get_log("browser"), [])
        events = [json.loads(e["message"])["message"] for e in self.chromium.get_log("performance")]
        sent = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
        urls = {request["request"]["url"] for request in sent} - {"data:,"}
        self.assertEqual(urls, {(self.folder / "page.html").as_uri()})

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map((n) => n.textContent)"
        return [text.strip() for text in self.chromium.execute_script(script, selector)]

    def sort_by(self, title: str) -> list[str]:
        button = self.chromium.find_element("xpath", f"//th/button[.='{title}']")
        self.chromium.execute_script("arguments[0].click()", button)
        return self.texts("#results td:first-child code")

    def click_frame(self, name: str) -> None:
        frame = self.chromium.find_element("xpath", f"//div[@class='flames']/button[.='{name}']")
        self.chromium.execute_script("arguments[0].click()", frame)

    def test_the_flame_graph_marks_the_cause_in_both_themes(self) -> None:
        colours = """return [".more", "button:last-child"].map((part) =>
          getComputedStyle(document.querySelector(".flames " + part)).backgroundColor)"""
        plain = set()
        for theme in ("light", "dark"):
            self.open(made_up.explained(10), theme=theme)
            self.assertEqual(self.texts(".flames .more"), ["parse +50 ns"])
            self.assertEqual(self.texts(".flames .leads-to-more"), ["main +50 ns"])
            self.assertEqual(self.texts("#profiles img"), [])
            self.assertTrue(any("</script><img" in text for text in self.texts(".flames button")))
            cause, other = self.chromium.execute_script(colours)
            self.assertNotEqual(cause, other)
            plain.add(other)
        self.assertEqual(len(plain), 2)

    def test_a_flame_graph_of_5000_frames_zooms_and_searches(self) -> None:
        self.open(made_up.explained(5000))
        self.assertNotIn("leaf_4999", self.texts(".flames button"))
        self.click_frame("many")
        self.assertNotIn("parse +50 ns", self.texts(".flames button"))
        self.click_frame("leaf_499")
        self.assertIn("leaf_4999", self.texts(".flames button"))
        self.chromium.find_element("css selector", "#profiles input").send_keys("LEAF_4999")
        self.assertEqual(self.texts(".flames .match"), ["leaf_4999"])
        self.chromium.find_element("xpath", "//button[.='Reset zoom']").click()
        self.assertIn("parse +50 ns", self.texts(".flames button"))

    def test_latency_has_a_histogram_for_each_side(self) -> None:
        self.open(made_up.explained(10))
        (histogram,) = browser.charts(self.chromium, "#latency")
        self.assertEqual(
            {side: max(y or 0 for y in ys) for side, ys in histogram.items()},
            {"old": 990, "new": 990},
        )

    def test_a_trade_off_is_charted_with_its_front(self) -> None:
        figures = [(1, 100, 2, True), (2, 300, 3, True), (made_up.HOSTILE, 400, 1, False)]
        rows = [
            made_up.result("demo/pack", {"level": level}, time, rank=rank, pareto=pareto)
            | {"group": "demo/pack", "variants": "level", "tradeoff": ["time", "size"]}
            | {"metrics": {"size": {"estimate": size, "unit": "KiB", "better": "higher"}}}
            for rank, (level, time, size, pareto) in enumerate(figures, 1)
        ]
        for theme in ("light", "dark"):
            self.open(made_up.document(rows), theme=theme)
            self.assertEqual(
                browser.charts(self.chromium, "#fronts"),
                [{"on the front": [2048, 3072], "beaten by another": [1024]}],
            )
            self.assertEqual(self.texts("#fronts figure .note"), ["On the front: 1, 2"])

    def test_a_metric_that_is_worse_is_listed_at_the_top(self) -> None:
        run = made_up.compared([1])
        metric = {"baseline": 1024, "candidate": 4096, "unit": "B", "ratio": {"estimate": 4}}
        run["comparisons"][1]["metrics"] = {made_up.HOSTILE: metric | {"verdict": "worse"}}
        self.open(run)
        self.assertEqual(self.texts("#worse .bad"), ["4.00x worse"])
        self.assertIn("1.00 KiB \u2192 4.00 KiB", self.texts("#worse summary, #worse li > div")[0])
        self.assertEqual(self.texts("#worse img"), [])

    def test_three_revisions_are_charted_and_steps_come_first(self) -> None:
        labels, times = ["v1", "v2", made_up.HOSTILE], [100, 150, 50]
        rows = [
            made_up.result("demo/x", {}, t, side=side)
            for side, t in zip(labels, times, strict=False)
        ]
        comparisons = [
            made_up.comparison("demo/x", "demo/x", ratio, verdict)
            | {"baseline_side": "v1", "candidate_side": side}
            for side, ratio, verdict in [(labels[1], 2, "slower"), (labels[2], 0.5, "faster")]
        ]
        step = {"id": "demo/x", "commit": "abc", "subject": "<b>Oops</b>", "verdict": "slower"}
        run = made_up.document(rows, mode="compare", sides=labels, comparisons=comparisons)
        run["context"]["revisions"] = [{"label": side, "subject": side} for side in labels]
        self.open(run | {"bisection": {"commits": 2}, "steps": [step]})
        self.assertEqual(self.texts("h2")[0], "Steps (1)")
        self.assertEqual(self.texts("#steps code"), ["demo/x", "abc <b>Oops</b>"])
        self.assertEqual(self.first_curve(), [1, 2, 0.5])

    def first_curve(self) -> list[float]:
        browser.charts(self.chromium, "#curves")
        script = "return Chart.getChart(document.querySelector('#curves canvas')).data.datasets"
        return self.chromium.execute_script(script + "[1].data.map((point) => point.y)")

    def test_paired_runs_from_machines_of_any_speed_give_one_curve_and_name_the_step(self) -> None:
        runs = [made_up.link(3, 1, speed=3), made_up.link(1, 1), made_up.link(2, 1.3, speed=2)]
        self.open(*runs)
        self.assertEqual(self.texts("h1"), ["1 step in 3 commits"])
        self.assertEqual(self.texts("h2"), ["What has moved most (1)", "Steps (1)"])
        self.assertEqual(self.first_curve(), [1, 1, 1.3, 1.3])
        self.assertEqual(self.texts("#curves li code"), ["222222222 <img src=x> 2"])
        self.assertEqual(self.texts("img"), [])

    def test_the_answer_comes_first(self) -> None:
        self.open(made_up.sweep())
        self.assertEqual(self.texts("h1"), ["8 ok, 1 skipped, 1 wrong"])
        self.assertEqual(self.texts("h2")[:2], ["Failed (1)", "Winners (4)"])
        self.assertEqual(self.texts("#failed li"), ["demo/broken wrong the sum is off"])
        self.assertEqual(self.texts("#winners .good"), ["linear"] * 4)

    def test_a_comparison_lists_the_worst_first_and_drops_nothing(self) -> None:
        self.open(made_up.compared([1.1, 1, 0.5, 1.5]))
        self.assertEqual(self.texts("#slower code"), ["demo/work/n:3 (new)", "demo/work/n:0 (new)"])
        self.assertEqual(self.texts("#unsettled li"), ["demo/gone (new) removed"])

    def test_only_a_size_that_varies_alone_gets_a_line_and_a_power(self) -> None:
        shapes = [(8, 1024), (64, 64), (384, 384), (1200, 2)]
        rows = [made_up.result("p/shapes", {"m": m, "n": n}, m * n) for m, n in shapes]
        rows += [made_up.result("p/codec", {"level": level}, level) for level in (1, 3, 9)]
        self.open(made_up.document(rows))
        drawn = self.chromium.execute_script(
            """return [...document.querySelectorAll("#sweeps canvas")].map(Chart.getChart, Chart)
                 .map((chart) => [chart.scales.x.getLabels(), chart.data.datasets[0].showLine,
                                  chart.data.datasets[0].label.includes("~")]);"""
        )
        self.assertEqual(drawn[0], [[f"{m}, {n}" for m, n in shapes], False, False])
        self.assertEqual(drawn[2], [["1", "3", "9"], False, False])
        self.assertEqual(len(drawn), 4)

    def test_a_sweep_shows_its_fitted_growth_and_throughput(self) -> None:
        self.open(made_up.sweep())
        time, rate = browser.charts(self.chromium, "#sweeps")
        self.assertEqual(set(time), {"linear ~ size^1.00", "square ~ size^2.00"})
        self.assertEqual(rate["linear"], [2e8] * 4)

    def test_the_table_sorts_by_number_and_keeps_rows_without_one_last(self) -> None:
        self.open(made_up.sweep())
        rising, falling = self.sort_by("time"), self.sort_by("time")
        self.assertEqual(rising[0], "demo/sort/size:10/how:linear")
        self.assertEqual(falling[0], "demo/sort/size:40/how:square")
        self.assertEqual(rising[-2:], ["demo/broken", "demo/idle"])
        self.assertEqual(falling[-2:], rising[-2:])

    def test_the_filter_narrows_the_table_but_changes_no_winner(self) -> None:
        self.open(made_up.sweep())
        self.chromium.find_element("id", "filter").send_keys("SQUARE size:2")
        self.assertEqual(self.texts("#results code"), ["demo/sort/size:20/how:square"])
        self.assertEqual(self.texts("#winners .good"), ["linear"])

    def test_history_is_in_order_of_date_with_machines_apart_and_gaps_for_failures(self) -> None:
        failed = made_up.sweep(1, day=2)
        failed["results"][0]["status"] = "crashed"
        other = made_up.sweep(1, 9, day=4, host="beta")
        self.open(made_up.sweep(1, 3, day=3), other, failed, made_up.sweep(1))
        expected = {"alpha, Z1": [50, None, 150], "beta, Z1": [450]}
        self.assertEqual(browser.charts(self.chromium, "#history")[0], expected)
        self.assertIn("crashed in v2", self.texts("#history .bad"))
        for option in ("byDate", "byModel"):
            self.chromium.find_element("id", option).click()
        self.assertEqual(browser.charts(self.chromium, "#history")[0], {"Z1": [50, None, 150, 450]})

    def test_tuning_has_its_winners_once_and_a_heat_map(self) -> None:
        self.open(made_up.tuned())
        self.assertEqual(self.texts("#winners code"), ["tile+MR=10+NR=1"])
        self.assertEqual(self.texts(".heat th"), ["", "NR 1", "NR 4", "MR 2", "MR 10"])
        self.assertEqual(self.texts(".heat td"), ["3.00x", "1.10x", "1.00x", "wrong"])
        self.assertEqual(self.texts(".heat .best"), ["1.00x"])

    def test_names_and_messages_stay_text(self) -> None:
        self.open(made_up.hostile(), made_up.hostile())
        self.assertEqual(self.texts("img"), [])
        self.assertIn("</script><img src=x onerror=alert(1)> <!--", self.texts("#failed li")[0])

    def test_it_fits_a_phone_in_the_dark(self) -> None:
        self.open(made_up.sweep(), made_up.hostile(), made_up.sweep(), width=360, theme="dark")
        browser.charts(self.chromium, "#ratios")
        script = "return [document.body.scrollWidth, getComputedStyle(document.body).color]"
        width, ink = self.chromium.execute_script(script)
        self.assertLessEqual(width, 360)
        self.assertEqual(ink, "rgb(230, 233, 238)")

    def test_a_large_run_is_drawn_a_page_at_a_time(self) -> None:
        self.open(made_up.sweep(5000))
        self.assertIn("All results (10002)", self.texts("h2"))
        self.assertEqual(len(self.texts("#results tbody tr")), 100)

    def test_an_empty_run_opens(self) -> None:
        self.open(made_up.document([]))
        self.assertEqual(self.texts("h1"), ["no results"])


if __name__ == "__main__":
    unittest.main()

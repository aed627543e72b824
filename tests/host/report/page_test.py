"""The HTML report, in headless Chromium."""

import json
import shutil
import unittest
from typing import Any

import made_up
from product import Document, ProductTest, need

need("chromium", "chromedriver", modules=("selenium",))

from selenium import webdriver  # noqa: E402
from selenium.webdriver.chrome.service import Service  # noqa: E402
from selenium.webdriver.common.by import By  # noqa: E402


def start_browser() -> Any:
    options: Any = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    # Chromium's sandbox refuses to start as root, and the browser itself is to reach no host.
    for flag in ("headless", "no-sandbox", "disable-gpu", "host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument("--" + flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=Service(str(shutil.which("chromedriver"))), options=options)


class PageTest(ProductTest):
    browser: Any

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def open(self, *runs: Document, width: int = 1200, theme: str = "light") -> None:
        files = [self.write(f"{n}.json", run) for n, run in enumerate(runs)]
        self.benchdock("report", *files, "--format", "html", "--out", "page.html")
        screen = {"width": width, "height": 2000, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        features = [{"name": "prefers-color-scheme", "value": theme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        self.browser.get_log("performance")
        self.browser.get((self.folder / "page.html").as_uri())

    def tearDown(self) -> None:
        self.charts("main")
        self.assertEqual(self.browser.get_log("browser"), [])
        events = [json.loads(e["message"])["message"] for e in self.browser.get_log("performance")]
        sent = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
        urls = {request["request"]["url"] for request in sent} - {"data:,"}
        self.assertEqual(urls, {(self.folder / "page.html").as_uri()})

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map((n) => n.textContent)"
        return [text.strip() for text in self.browser.execute_script(script, selector)]

    def charts(self, selector: str) -> list[dict[str, list[float | None]]]:
        """Once they are drawn: for each chart, the y of each series' points."""
        script = """
            const [selector, done] = arguments;
            (function poll() {
              const charts = [...document.querySelectorAll(selector + " canvas")].map(Chart.getChart);
              if (!charts.every(Boolean)) return setTimeout(poll, 20);
              done(charts.map(({ data }) => Object.fromEntries(
                data.datasets.map((set) => [set.label, set.data.map(({ y }) => y || null)]))));
            })()"""
        return list(self.browser.execute_async_script(script, selector))

    def sort_by(self, title: str) -> list[str]:
        button = self.browser.find_element(By.XPATH, f"//th/button[.='{title}']")
        self.browser.execute_script("arguments[0].click()", button)
        return self.texts("#results td:first-child code")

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

    def test_a_sweep_shows_its_fitted_growth_and_throughput(self) -> None:
        self.open(made_up.sweep())
        time, rate = self.charts("#sweeps")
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
        self.browser.find_element(By.ID, "filter").send_keys("SQUARE size:2")
        self.assertEqual(self.texts("#results code"), ["demo/sort/size:20/how:square"])
        self.assertEqual(self.texts("#winners .good"), ["linear"])

    def test_history_is_in_order_of_date_with_machines_apart_and_gaps_for_failures(self) -> None:
        failed = made_up.sweep(1, day=2)
        failed["results"][0]["status"] = "crashed"
        other = made_up.sweep(1, 9, day=4, host="beta")
        self.open(made_up.sweep(1, 3, day=3), other, failed, made_up.sweep(1))
        expected = {"alpha, Z1": [50, None, 150], "beta, Z1": [450]}
        self.assertEqual(self.charts("#history")[0], expected)
        self.assertIn("crashed in v2", self.texts("#history .bad"))
        for option in ("byDate", "byModel"):
            self.browser.find_element(By.ID, option).click()
        self.assertEqual(self.charts("#history")[0], {"Z1": [50, None, 150, 450]})

    def test_names_and_messages_stay_text(self) -> None:
        self.open(made_up.hostile(), made_up.hostile())
        self.assertEqual(self.texts("img"), [])
        self.assertIn("</script><img src=x onerror=alert(1)> <!--", self.texts("#failed li")[0])

    def test_it_fits_a_phone_in_the_dark(self) -> None:
        self.open(made_up.sweep(), made_up.hostile(), made_up.sweep(), width=360, theme="dark")
        self.charts("#ratios")
        script = "return [document.body.scrollWidth, getComputedStyle(document.body).color]"
        width, ink = self.browser.execute_script(script)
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

"""Headless Chromium, for the HTML report. Importing this skips the test if there is none."""

import shutil
from typing import Any

from product import need

need("chromium", "chromedriver", modules=("selenium",))

from selenium import webdriver  # noqa: E402
from selenium.webdriver.chrome.service import Service  # noqa: E402


def start() -> Any:
    options: Any = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    # Chromium's sandbox refuses to start as root, and the browser itself is to reach no host.
    for flag in ("headless", "no-sandbox", "disable-gpu", "host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument("--" + flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=Service(str(shutil.which("chromedriver"))), options=options)


def charts(chromium: Any, selector: str) -> list[dict[str, list[float | None]]]:
    """Once they are drawn: for each chart, the y of each series' points."""
    script = """
        const [selector, done] = arguments;
        (function poll() {
          const charts = [...document.querySelectorAll(selector + " canvas")].map(Chart.getChart);
          if (!charts.every(Boolean)) return setTimeout(poll, 20);
          done(charts.map(({ data }) => Object.fromEntries(
            data.datasets.map((set) => [set.label, set.data.map(({ y }) => y || null)]))));
        })()"""
    return list(chromium.execute_async_script(script, selector))

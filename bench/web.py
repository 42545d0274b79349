"""How much script the library screen loads, and how soon a long PDF opens at a page. Needs Chromium and `make web`.

.venv/bin/python bench/web.py LARGE.pdf
"""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from serve import serving

RUNS = 5
SCRIPT_BYTES = """() => performance.getEntriesByType("resource")
    .filter((each) => each.name.endsWith(".js")).reduce((sum, each) => sum + each.encodedBodySize, 0)"""
FRAME_TIMES = """async (pages) => {
    const times = [];
    for (let before = performance.now(); times.length < 240; ) {
        pages.scrollBy(0, 40);
        await new Promise(requestAnimationFrame);
        times.push(-before + (before = performance.now()));
    }
    return times;
}"""


def report_script(browser: Browser, url: str) -> None:
    with browser.new_page() as page:
        page.goto(url, wait_until="networkidle")
        print(f"library screen's script   {page.evaluate(SCRIPT_BYTES) / 1000:.0f} kB, compressed")


def report_opening(browser: Browser, url: str, number: int) -> None:
    """Each run has a new profile, so nothing is in the browser's cache."""
    times, frames = [], []
    for _ in range(RUNS):
        with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
            began = time.perf_counter()
            page.goto(f"{url}/doc/?id=1&page={number}", wait_until="commit")
            page.wait_for_function(f"() => document.querySelector('[data-page=\"{number}\"] canvas')")
            times.append(time.perf_counter() - began)
            frames += page.get_by_role("region", name="Pages").evaluate(FRAME_TIMES)
    print(f"page {number} drawn           {statistics.median(times):.2f} s (median of {RUNS})")
    slow = statistics.quantiles(frames, n=20)[-1]
    print(f"a frame while scrolling   median {statistics.median(frames):.0f}, p95 {slow:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdf", type=Path, help="a large PDF to open")
    pdf = parser.parse_args().pdf
    with tempfile.TemporaryDirectory() as data_dir, serving(data_dir) as (server, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        url = str(server.http.base_url).rstrip("/")
        pages = server.index(pdf)
        report_script(browser, url)
        report_opening(browser, url, pages * 3 // 4)


if __name__ == "__main__":
    main()

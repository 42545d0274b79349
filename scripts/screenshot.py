"""Makes the README's picture: the sample, asked its first question, with a citation opened. Needs Chromium."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

PICTURE = Path(__file__).parents[1] / "docs/screenshot.png"
PORT = 8765


def take(page: Page) -> None:
    page.goto(f"http://127.0.0.1:{PORT}")
    page.get_by_role("button", name="Try the sample").click()
    page.get_by_role("log").get_by_role("button").click()
    citation = page.get_by_role("button", name="Citation 1", exact=True)
    citation.click()
    page.locator("[data-page]:has([data-mark]) canvas").first.wait_for()
    page.mouse.move(0, 0)
    page.get_by_role("tooltip").wait_for(state="hidden")
    page.screenshot(path=PICTURE)


def wait_for(server: subprocess.Popen[bytes]) -> None:
    with socket.socket() as probe:
        while server.poll() is None and probe.connect_ex(("127.0.0.1", PORT)):
            time.sleep(0.1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        command = [sys.executable, "-m", "leafwise", "serve", "--port", str(PORT)]
        with subprocess.Popen(command, env={"LEAFWISE_DATA_DIR": folder}) as server:
            try:
                wait_for(server)
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                take(browser.new_page(viewport={"width": 1440, "height": 860}))
            finally:
                server.terminate()

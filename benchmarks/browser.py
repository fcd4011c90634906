"""A browser tab in Chromium: the wait for its first credit, its download, and its speed against a baseline.

The baseline is as in speed.py. Speeds are of the page's own threads, family walks included.
"""

import argparse
import asyncio
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, Request, expect, sync_playwright

from beggar.engine.browser.modules import PLAIN, RELAXED
from beggar_coordinator.web.browser_engine import compiled_modules
from speed import compiled, general_engine, race

SECONDS = 1.5  # of each run
SPEED = """async ([file, count, seconds]) => {
  const [{ Threads }, { HeldUnit }] = await Promise.all(
    ["threads", "held-unit"].map((name) => import(`./volunteer/${name}.js`)));
  const unit = new HeldUnit({ rules: "classic", players: 2, deck: [36, 4, 4, 4, 4], start: "00",
    count: 2 ** 40, threshold: 2500 });
  const module = await WebAssembly.compileStreaming(fetch(`volunteer/${file}`)), marks = [];
  const sleep = (time) => new Promise((wake) => setTimeout(wake, 1000 * time));
  let isWarm = false;
  const threads = new Threads(module, {
    nextUnit: () => unit,
    searched(_, slice) {
      unit.finishSlice(slice);
      if (isWarm) marks.push([performance.now(), slice.to - slice.from]);
    },
    speedometer: { add() {} },
    devicesMoved: () => threads.wake(),
    failed: console.error,
  });
  threads.resize(count);
  await sleep(0.7);
  isWarm = true;
  await sleep(seconds);
  threads.stop();
  // Each thread's first slice only starts its clock.
  const mean = (some) => some.reduce((sum, [time]) => sum + time, 0) / count;
  const deals = marks.slice(count).reduce((sum, [, size]) => sum + size, 0);
  return (1000 * deals) / (mean(marks.slice(-count)) - mean(marks.slice(0, count)));
}"""


def _downloaded(requests: list[Request]) -> int:
    sizes = (request.sizes() for request in requests)
    return sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)


def first_credit(browser: Browser, url: str) -> None:
    """As a new visitor, with nothing in the browser's cache."""
    with browser.new_context() as visitor:
        requests: list[Request] = []
        visitor.on("requestfinished", lambda request: requests.append(request))
        page = visitor.new_page()
        page.goto(url, wait_until="networkidle")
        before, began = _downloaded(requests), time.perf_counter()
        page.get_by_role("button", name="Search in this browser").click()
        credit = page.locator("#search-panel dl div").filter(has_text="credit").get_by_role("link")
        expect(credit).to_be_visible(timeout=60_000)
        seconds, more = time.perf_counter() - began, _downloaded(requests) - before
    print(f"First credit after {seconds:.1f} s. The page is {before:,} bytes, and the click {more:,} more.")


def speeds(page: Page, baseline: Callable[[], float], rounds: int) -> None:
    contestants = {"1 thread": (RELAXED, 1), "2 threads": (RELAXED, 2), "1 thread, plain SIMD": (PLAIN, 1)}
    timers = {name: partial(page.evaluate, SPEED, [*each, SECONDS]) for name, each in contestants.items()}
    runs = race(timers, baseline, rounds)
    pairs = zip(runs["2 threads"], runs["1 thread"], strict=True)
    print(f"2 threads over 1: {median(two[0] / one[0] for two, one in pairs):.2f}")


def main(folder: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, metavar="FILE.c")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    baseline = compiled(arguments.baseline, folder) if arguments.baseline else general_engine
    asyncio.run(compiled_modules())
    serve = [sys.executable, "-m", "beggar_coordinator", "serve", "--port", "0", "--home", f"{folder}/home"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            url = re.findall("'(.*)#", server.stdout.readline() if server.stdout else "")[0]
            with sync_playwright() as playwright:
                chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
                browser = playwright.chromium.launch(executable_path=chromium)
                first_credit(browser, url)
                page = browser.new_page()
                page.goto(url)
                speeds(page, baseline, arguments.rounds)
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

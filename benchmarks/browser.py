"""A browser tab in Chromium: the wait for its first credit, its download, and its speed against a baseline.

The baseline is as in speed.py. Speeds are of the page's own threads, family walks included.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import httpx
from playwright.sync_api import Browser, Page, Request, sync_playwright

import versions
from beggar.engine.browser.modules import PLAIN, RELAXED
from speed import compiled, general_engine, race

SECONDS = 1.5  # of each run
PANEL_SECONDS = 5.5  # the panel's speed is that of the last five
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


class Visit(NamedTuple):
    """What a new visitor meets, with nothing in the browser's cache."""

    seconds_to_credit: float
    million_deals_a_second: float  # as the panel shows it
    page_kb: float
    click_kb: float


def visit(browser: Browser, url: str) -> Visit:
    with browser.new_context() as visitor:
        requests: list[Request] = []
        visitor.on("requestfinished", lambda request: requests.append(request))
        page = visitor.new_page()
        page.goto(url, wait_until="networkidle")
        before, began = _downloaded(requests), time.perf_counter()
        figures = page.locator("#search-panel dl div")
        page.get_by_role("button", name="Search in this browser").click()
        page.wait_for_function("() => document.querySelector('#search-panel dl a[href*=volunteer]')")
        seconds, more = time.perf_counter() - began, _downloaded(requests) - before
        page.wait_for_timeout(1000 * PANEL_SECONDS)
        shown = figures.filter(has_text="a second").locator("dd").inner_text()
    speed = float(shown.replace(",", "").replace(" million", "e6")) / 1e6
    return Visit(seconds, speed, before / 1000, more / 1000)


def compare_visits(browser: Browser, urls: dict[str, str], rounds: int) -> None:
    """The versions take turns, so that each meets the same noise."""
    visits = [[visit(browser, url) for url in urls.values()] for _ in range(rounds)]
    for name, own in zip(urls, zip(*visits, strict=True), strict=True):
        print(name)
        for field, values in zip(Visit._fields, zip(*own, strict=True), strict=True):
            print(
                f"  {field.replace('_', ' ')}: {median(values):.3g} ({min(values):.3g} to {max(values):.3g})"
            )


@contextmanager
def coordinator(version: versions.Version, home: Path) -> Iterator[str]:
    """Its URL, once it has an engine to serve."""
    serve = [sys.executable, "-P", "-m", "beggar_coordinator", "serve", "--port", "0", "--home", str(home)]
    with subprocess.Popen(
        serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=version.environment
    ) as server:
        try:
            url = re.findall("'(.*)#", server.stdout.readline() if server.stdout else "")[0]
            httpx.get(f"{url}volunteer/{PLAIN}", timeout=None, trust_env=False).raise_for_status()
            yield url
        finally:
            server.terminate()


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
    parser.add_argument("--visits-only", action="store_true", help="leave out the race with the baseline")
    versions.add_option(parser)
    arguments = parser.parse_args()
    with ExitStack() as running:
        urls = {
            version.name: running.enter_context(coordinator(version, folder / version.name))
            for version in filter(None, (versions.CURRENT, arguments.beside))
        }
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = running.enter_context(sync_playwright()).chromium.launch(executable_path=chromium)
        compare_visits(browser, urls, arguments.rounds)
        if not arguments.visits_only:
            page = browser.new_page()
            page.goto(urls[versions.CURRENT.name])
            speeds(
                page,
                compiled(arguments.baseline, folder) if arguments.baseline else general_engine,
                arguments.rounds,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support.processes import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")  # no wider, as no asyncio test can run while Playwright's loop does
def chromium(request):
    """A test module may name more of its flags in CHROMIUM_FLAGS."""
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("install Chromium, or name it in CHROMIUM")
    with sync_playwright() as playwright:
        flags = getattr(request.module, "CHROMIUM_FLAGS", [])
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def tabs(chromium):
    """Opens tabs of one new visitor. A failed connection is no problem here, as coordinators are killed."""
    problems = []
    with chromium.new_context() as visitor:
        visitor.set_default_timeout(PATIENCE * 1000)
        visitor.add_init_script("Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 })")
        visitor.on("weberror", lambda problem: problems.append(problem.error))
        visitor.on("console", lambda line: "Content Security" in line.text and problems.append(line.text))

        def open_tab(url):
            tab = visitor.new_page()
            tab.goto(url)
            return tab

        yield open_tab
    assert problems == []

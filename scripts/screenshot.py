"""Run the real app against a real coordinator for a while, and save pictures of both in docs/."""

import asyncio
import re
import shutil
import tempfile
from pathlib import Path

from playwright.async_api import async_playwright

from beggar_client.settings.layers import Layers
from beggar_client.tui.app import BeggarApp
from beggar_client.tui.events import EventLog
from beggar_client.volunteer.home import Home
from beggar_client.volunteer.local_coordinator import LocalCoordinator
from beggar_client.volunteer.volunteer import Volunteer

SECONDS = 60
DOCS = Path(__file__).parents[1] / "docs"


async def picture_page(url: str) -> None:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport={"width": 1200, "height": 680})
        await page.goto(url)
        await page.wait_for_selector(".hero .pile .card:nth-child(4)")
        await page.screenshot(path=DOCS / "scoreboard.png", animations="disabled")


async def screenshot(folder: Path) -> str:
    events, coordinator = EventLog.install(), LocalCoordinator(folder / "coordinator", 0)
    volunteer = Volunteer(Home(folder), Layers([folder / "settings.toml"]))
    volunteer.home.memory.was_welcomed = True
    address = coordinator.watch(volunteer.fail)
    work = asyncio.create_task(volunteer.run(address, is_local=True))
    app = BeggarApp(volunteer, events)
    async with app.run_test(size=(116, 34)):
        await asyncio.sleep(SECONDS)
        picture = app.export_screenshot()
    await picture_page(address.result().url)  # while there is still a speed to show
    volunteer.stop()
    await work
    coordinator.stop()
    return re.sub(r"@font-face \{.*?\}", "", picture, flags=re.S)  # it would load a font from another site


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        svg = asyncio.run(screenshot(Path(scratch)))
    (DOCS / "dashboard.svg").write_text(svg, encoding="utf-8")

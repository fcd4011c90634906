"""Run the real app against a real coordinator for a while, and save its screen as docs/dashboard.svg."""

import asyncio
import re
import tempfile
from pathlib import Path

from beggar_client.home import Home
from beggar_client.preferences import Settings
from beggar_client.solo import LocalCoordinator
from beggar_client.tui.app import BeggarApp
from beggar_client.tui.events import EventLog
from beggar_client.volunteer import Volunteer

SECONDS = 75


async def screenshot(folder: Path) -> str:
    events, coordinator = EventLog.install(), LocalCoordinator(folder / "coordinator", 0)
    volunteer = Volunteer(Home(folder), Settings([folder / "settings.toml"]))
    volunteer.home.memory.was_welcomed = True
    work = asyncio.create_task(volunteer.run(coordinator.watch(volunteer.fail), is_local=True))
    app = BeggarApp(volunteer, events)
    async with app.run_test(size=(116, 34)):
        await asyncio.sleep(SECONDS)
        picture = app.export_screenshot()
    volunteer.stop()
    await work
    coordinator.stop()
    return re.sub(r"@font-face \{.*?\}", "", picture, flags=re.S)  # it would load a font from another site


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        svg = asyncio.run(screenshot(Path(scratch)))
    (Path(__file__).parents[1] / "docs" / "dashboard.svg").write_text(svg, encoding="utf-8")

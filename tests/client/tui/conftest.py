"""The real app under Textual's pilot, with a real volunteer and a real coordinator."""

import asyncio
import logging
from contextlib import asynccontextmanager

import pytest
from textual.widgets import Input

from beggar_client.network.address import Address
from beggar_client.settings.layers import Layers
from beggar_client.tui.app import BeggarApp
from beggar_client.tui.events import EventLog
from beggar_client.volunteer.home import Home
from beggar_client.volunteer.volunteer import Volunteer
from support.processes import PATIENCE


class Driver:
    def __init__(self, pilot, volunteer, work):
        self.pilot, self.app, self.volunteer, self.work = pilot, pilot.app, volunteer, work

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.05)

    async def sees(self, *texts):
        try:
            await self.until(lambda: all(text in self.screen for text in texts))
        except TimeoutError:
            pytest.fail(f"no {texts} in:\n{self.screen}")

    async def enter(self, selector, text):
        await self.pilot.click(selector)
        self.app.screen.query_one(selector, Input).value = text
        await self.pilot.press("enter")


@pytest.fixture
def running(coordinator, tmp_path):
    @asynccontextmanager
    async def run(size=(80, 24), **flags):
        home, events = Home(tmp_path / "home"), EventLog.install()
        lightly = {"cores": 1, "cpu_share": 15}  # the pilot waits for this process to idle after each key
        volunteer = Volunteer(home, Layers([tmp_path / "settings.toml"], lightly | flags))
        work = asyncio.create_task(volunteer.run(asyncio.sleep(0, Address.parse(coordinator.join_url))))
        try:
            async with BeggarApp(volunteer, events).run_test(size=size, notifications=True) as pilot:
                yield Driver(pilot, volunteer, work)
        finally:
            volunteer.stop()
            await work
            home.close()
            logging.getLogger().removeHandler(events)

    return run

"""A volunteer at work: its stock of units, its link to the coordinator, and its pauses."""

import asyncio
import logging
import time
from collections.abc import Awaitable
from contextlib import closing, suppress

from beggar.cli_support import heartbeat
from beggar.errors import InputError
from beggar.work.kinds import kind_of
from beggar_client.network.address import Address
from beggar_client.network.background import in_background
from beggar_client.network.link import Link
from beggar_client.settings.layers import Layers
from beggar_client.volunteer import orders
from beggar_client.volunteer.autogroup import Autogroup
from beggar_client.volunteer.conversation import Conversation
from beggar_client.volunteer.held_unit import HeldUnit
from beggar_client.volunteer.home import Home
from beggar_client.volunteer.left_work import LeftWork
from beggar_client.volunteer.long_games import LongGames
from beggar_client.volunteer.notices import Notices
from beggar_client.volunteer.pausing import PauseRules, Sensors
from beggar_client.volunteer.priority import lower_priority
from beggar_client.volunteer.speedometer import Speedometer
from beggar_client.volunteer.stock import Stock

log = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 5.0
_LAST_SLICE_SECONDS, _HAND_BACK_SECONDS, _UNHURRIED_SECONDS = 2.0, 0.8, 10.0
_ORDERS_SECONDS, _AUTOGROUP_SECONDS, _STATUS_SECONDS = 0.2, 3.0, 300.0
_SHARED_ORDERS_SECONDS, _LEFT_WORK_SECONDS = 2.0, 60.0  # a cluster's clients all poll one disk


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    """Python 3.11's `wait_for` loses a cancellation that comes together with its result, so this insists."""
    while [task for task in tasks if task.cancel()]:
        await asyncio.wait(tasks, timeout=1)


class Volunteer:
    def __init__(
        self, home: Home, settings: Layers, wanted_units: int | None = None, cluster: str | None = None
    ) -> None:
        self.home, self.settings = home, settings
        self.notices = Notices(home.folder, home.key.fingerprint)
        self.long_games = LongGames(home.seat)
        self.stock = Stock(home, settings.current.device, self._on_result, self.fail, cluster)
        self.conversation = Conversation(
            home, settings, self.stock, self.notices, self._units_wanted, self._on_receipt
        )
        self.link = Link(self.conversation)
        self.last_unit: HeldUnit | None = None  # the one to finish before quitting
        self.autogroup = Autogroup()
        self.has_stopped = asyncio.Event()
        self._wanted_units, self._speedometer = wanted_units, Speedometer(is_bursty=cluster is not None)
        self._stopping, self._hand_back_seconds = asyncio.Event(), _HAND_BACK_SECONDS
        self._error: BaseException | None = None
        self._pause_rules, self._sensors = PauseRules(), Sensors()
        self._conditions = self._sensors.read()
        self._is_low_priority = settings.current.low_priority

    def stop_in_good_time(self) -> None:
        """With nobody waiting for it, a busy coordinator can be given longer for the last receipts."""
        self._hand_back_seconds = _UNHURRIED_SECONDS
        self.stop()

    def stop(self) -> None:
        self._stopping.set()

    def fail(self, error: BaseException) -> None:
        self._error = self._error or error
        self.stop_in_good_time()

    def stop_with(self, task: asyncio.Task[None]) -> None:
        """A done callback for each task that the volunteer cannot do without."""
        if not task.cancelled() and (error := task.exception()):
            self.fail(error)
        self.stop()

    def toggle_finishing(self) -> None:
        """Quit once the unit being searched is finished. A second call takes that back."""
        if self.last_unit:
            self.last_unit = None
        elif unfinished := self.stock.unfinished:
            self.last_unit = unfinished[0]
            log.info("Finishing this unit, and then quitting.")
        else:
            self.stop()

    def follow_settings(self) -> None:
        preferences = self.settings.current
        reason = self._pause_rules.reason_to_pause(preferences, self._conditions, time.monotonic())
        self.notices.set_paused(reason)
        self.stock.runner.set_pace(
            0 if reason else preferences.cores, preferences.cpu_share / 100, preferences.device
        )
        if preferences.low_priority and not self._is_low_priority:
            lower_priority()
            self._is_low_priority = True
        self.link.wake()

    async def run(self, address: Awaitable[Address], is_local: bool = False) -> None:
        async def connect() -> None:
            project = await address
            self.notices.joining(project.url, is_local)
            await self.link.run(project, is_local)

        chores = self._each_second(), self._obey_orders(), self._give_way(), self._save_figures_sometimes()
        tasks = [asyncio.create_task(job) for job in (connect(), self._send_left_work(), *chores)]
        for task in tasks:
            task.add_done_callback(self.stop_with)
        try:
            await self._stopping.wait()
            self.autogroup.restore()
            with suppress(TimeoutError):  # a thread may be compiling, or starved by other programs
                await asyncio.wait_for(in_background(self.stock.runner.close), _LAST_SLICE_SECONDS)
            await self._hand_back()
        finally:
            self.has_stopped.set()
            self.autogroup.restore()
            self.stock.save()
            self.long_games.note(self.stock.unfinished)
            self._save_figures()
            await _cancel(tasks)
        if self._error:
            raise self._error

    def _reload_settings(self) -> None:
        try:
            self.settings.reload()
        except (InputError, OSError) as error:
            log.warning("The settings stay as they were: %s", error)

    async def _obey_orders(self) -> None:
        while True:
            await asyncio.sleep(
                _ORDERS_SECONDS if self.home.seat == self.home.folder else _SHARED_ORDERS_SECONDS
            )
            for order in orders.pending(self.home.seat):
                self._reload_settings()
                self.settings.drop_overrides(order.saved_settings)
                self.follow_settings()
                if order.leave and order.leave == self.notices.status.project:
                    log.info("Leaving the project.")
                    self.stop()
                self.notices.status.save(self.home.seat)

    async def _send_left_work(self) -> None:
        with closing(LeftWork(self.home)) as left:
            while True:
                while not (self.link.is_online and self.notices.status.project):
                    await asyncio.sleep(_ORDERS_SECONDS)
                await left.send(self.notices.status.project, self.settings.current)
                await asyncio.sleep(_LEFT_WORK_SECONDS)

    async def _give_way(self) -> None:
        while True:
            self.autogroup.follow(self.settings.current.low_priority and not self._stopping.is_set())
            await asyncio.sleep(_AUTOGROUP_SECONDS)

    async def _save_figures_sometimes(self) -> None:
        while True:
            await asyncio.sleep(_STATUS_SECONDS)
            self._save_figures()

    def _save_figures(self) -> None:
        self.long_games.save()
        if self.notices.status.heard:  # a mistyped URL should not cost the last project's
            self.notices.status.save(self.home.seat)

    async def _each_second(self) -> None:
        saved = time.monotonic()
        while True:
            self.follow_settings()
            await asyncio.sleep(1)
            self._conditions = self._sensors.read()
            speed = self._speedometer.read(self.stock.runner.deals)
            self.notices.status.deals_per_second = 0.0 if self.notices.status.paused else speed
            self.notices.status.workers = self.stock.runner.workers
            for held in self.stock.unfinished[:1]:
                self.notices.status.counts = kind_of(held.unit).counts
            self.long_games.note(self.stock.unfinished[:2])
            self._reload_settings()
            if time.monotonic() - saved >= _CHECKPOINT_SECONDS - 0.5:
                self.stock.save()
                saved = time.monotonic()
            if self.link.is_online:
                heartbeat.beat()
                self._hand_back_overdue()
            if self.last_unit and self.last_unit not in self.stock.unfinished:  # the coordinator dropped it
                self.stop()

    def _hand_back_overdue(self) -> None:
        """The unit being searched is spared, or under a short lease none would ever be finished."""
        waiting = self.stock.unfinished[0 if self.notices.status.paused else 1 :]
        self.stock.hand_back([held for held in waiting if held.is_overdue])
        if not self.notices.status.paused:
            self.stock.hand_back_if_slowed(self.settings.current.cores)

    async def _hand_back(self) -> None:
        """Claim what was searched and free the rest. Offline, the work stays on disk for the next start."""
        deadline = time.monotonic() + self._hand_back_seconds
        while self.link.is_online and time.monotonic() < deadline:
            if not (self.stock.units or self.conversation.awaits_unit or self.notices.awaits_standing):
                return
            self.stock.hand_back(self.stock.unfinished)
            await asyncio.sleep(0.01)

    def _units_wanted(self) -> int:
        preferences = self.settings.current
        working_seconds = preferences.buffer_hours * 3600 * preferences.cpu_share / 100
        wanted = self.stock.units_wanted(working_seconds, preferences.cores)
        if self._wanted_units is not None:
            wanted = min(wanted, self._wanted_units - self.notices.credited_units - len(self.stock.units))
        return 0 if self._stopping.is_set() or self.last_unit else wanted

    def _on_result(self, held: HeldUnit) -> None:
        self.long_games.note([held])
        self.link.wake()
        if held is self.last_unit:
            self.stop()

    def _on_receipt(self) -> None:
        if self._wanted_units is not None and self.notices.credited_units >= self._wanted_units:
            self.stop()

"""Running a volunteer until it is stopped, with a screen or with log lines."""

import asyncio
import logging
import sys
import time
from collections.abc import Collection
from logging.handlers import RotatingFileHandler
from typing import NamedTuple

import click

from beggar.cli_support.logs import log_to_stderr
from beggar_client.commands.stopping import Stopper
from beggar_client.commands.terminal import watch_terminal
from beggar_client.network.address import Address
from beggar_client.settings.layers import Layers
from beggar_client.volunteer.farewell import summary
from beggar_client.volunteer.home import Home
from beggar_client.volunteer.progress_log import log_progress
from beggar_client.volunteer.solo import SoloProject
from beggar_client.volunteer.volunteer import Volunteer

log = logging.getLogger(__name__)
_LOG_BYTES = 2**20


def _log_to_file(home: Home) -> None:
    """For Windows' windowless Python, which has no standard error."""
    file = RotatingFileHandler(home.seat / "client.log", "a", _LOG_BYTES, backupCount=1, encoding="utf-8")
    logging.basicConfig(handlers=[file], format="%(asctime)s %(message)s")


class SessionPlan(NamedTuple):
    """How a session is shown, where it searches, and when it ends by itself."""

    headless: bool
    units: int | None
    seconds: float | None
    given_profile: Collection[str]  # those of "name" and "team" that were on the command line
    cluster: str | None  # the address of a scheduler, whose workers search in place of this machine


async def run_session(
    home: Home, settings: Layers, project: Address | SoloProject, plan: SessionPlan
) -> None:
    began = time.monotonic()
    if plan.headless:
        if sys.stderr is None:
            _log_to_file(home)
        log_to_stderr(with_time=True)
    else:
        from beggar_client.tui.app import BeggarApp
        from beggar_client.tui.events import EventLog

        events = EventLog.install()
    volunteer = Volunteer(home, settings, plan.units, plan.cluster)
    volunteer.conversation.insists_on = plan.given_profile
    if home.seat != home.folder:
        log.info("Another client is using this home, so this one works beside it, in %s.", home.seat)
    if plan.seconds:
        asyncio.get_running_loop().call_later(plan.seconds, volunteer.stop_in_good_time)
    stopper = Stopper(volunteer)
    stopper.listen()
    if plan.headless:
        display = log_progress(volunteer)
    else:
        watch_terminal(stopper.stop)
        display = BeggarApp(volunteer, events).show_until_stopped()
    address = (
        project.address(volunteer.notices, volunteer.fail)
        if isinstance(project, SoloProject)
        else asyncio.sleep(0, project)
    )
    showing = asyncio.create_task(display)
    showing.add_done_callback(volunteer.stop_with)
    try:
        await volunteer.run(address, is_local=isinstance(project, SoloProject))
    finally:
        stopper.has_stopped.set()
        if plan.headless:
            showing.cancel()
        await asyncio.wait([showing])
        if isinstance(project, SoloProject):
            project.stop()
    lines = list(summary(volunteer, time.monotonic() - began))
    if plan.headless:
        log.info("%s", " ".join(lines))
    else:
        click.echo("\n".join(lines))

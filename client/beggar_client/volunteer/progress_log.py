"""Log lines that stand in for the dashboard when there is no screen."""

import asyncio
import logging

from beggar.text import short_number, short_time
from beggar_client.volunteer.volunteer import Volunteer

log = logging.getLogger(__name__)
_FIRST_SECONDS, _LONGEST_SECONDS = 2, 300  # between reports


def _report(volunteer: Volunteer, speed: float) -> str:
    status = volunteer.notices.status
    sentences = [f"Speed: {short_number(speed)} {status.counts} a second."]
    for held in volunteer.stock.unfinished[:1]:
        done = 1 - held.left / held.unit.count
        sentences.append(f"This unit is {done:.0%} done, with {short_time(held.left / speed)} left.")
    if int(status.credit):
        credit, rank = short_number(int(status.credit)), f"{status.rank:,} of {status.volunteers:,}"
        sentences.append(f"Your credit: {credit}, rank {rank}. Your best: {status.best_cards:,} cards.")
    return " ".join(sentences)


async def log_progress(volunteer: Volunteer) -> None:
    """Often at first, and then every five minutes. It runs until it is cancelled."""
    runner, loop, seconds = volunteer.stock.runner, asyncio.get_running_loop(), _FIRST_SECONDS
    while not runner.deals:
        await asyncio.sleep(0.1)
    engines = runner.describe(volunteer.settings.current.cores)
    log.info("Searching on %s, as volunteer %s.", engines, volunteer.notices.volunteer)
    while True:
        deals, began = runner.deals, loop.time()
        await asyncio.sleep(seconds)
        if runner.deals > deals:
            log.info("%s", _report(volunteer, (runner.deals - deals) / (loop.time() - began)))
        seconds = min(2 * seconds, _LONGEST_SECONDS)

"""A line in the log for each find, and for a challenge's start and result."""

import logging
import time

from beggar.game.cards import write_deal
from beggar_coordinator.reports import challenge_reports
from beggar_coordinator.reports.announcements import details, headline
from beggar_coordinator.store import challenges, finds
from beggar_coordinator.store.access import Access
from beggar_coordinator.store.finds import Kind

log = logging.getLogger(__name__)
LISTENER = "log"


async def log_finds(store: Access) -> None:
    if not (untold := await store.read(finds.untold, LISTENER)):
        return
    for find in untold:
        level = logging.WARNING if find.kind == Kind.RECORD else logging.INFO
        event = {"event": find.kind, "volunteer": find.volunteer, "deal": write_deal(find.game.deal)}
        log.log(level, "%s. %s", headline(find), " ".join(details(find)), extra=event)
    await store.write(finds.mark_told, LISTENER, untold[-1].number)


async def log_challenges(store: Access) -> None:
    for challenge, stage in await store.read(challenges.untold, LISTENER, time.time()):
        told = " ".join(await store.browse(challenge_reports.details, challenge, stage))
        event = {"event": f"challenge_{stage.name.lower()}", "challenge": challenge.id}
        log.info("%s. %s", challenge_reports.headline(challenge, stage), told, extra=event)
        await store.write(challenges.mark_told, LISTENER, challenge.id, stage)

"""What the volunteer is told. Events go to the log, and screens read the rest from here."""

import logging
from collections import deque
from pathlib import Path
from typing import NamedTuple

from beggar.game.records import WORLD_RECORD
from beggar.game.rules import Setup
from beggar.protocol.messages import (
    About,
    Code,
    Leaders,
    ListedGame,
    ListedMachine,
    OwnFigures,
    Receipt,
    Result,
    Standing,
    Unit,
    Welcome,
)
from beggar.text import counted, public_name, short_number
from beggar.work.kinds import kind_of
from beggar_client.network.address import Address
from beggar_client.volunteer import statements
from beggar_client.volunteer.rewards import Rewards
from beggar_client.volunteer.status import Status
from beggar_client.volunteer.upgrades import upgrade_notice

log = logging.getLogger(__name__)
_MOST_CAMPAIGNS = 1000


class NewBest(NamedTuple):
    text: str
    game: ListedGame | None
    is_project_best: bool


class _Bests(NamedTuple):
    """A campaign's, in cards."""

    personal: int
    project: int

    @classmethod
    def of(cls, standing: Standing) -> "_Bests":
        return cls(
            standing.personal_best, next((game.cards for game in standing.games if not game.is_loop), 0)
        )


def _new_best(standing: Standing, before: _Bests, volunteer: str) -> NewBest | None:
    now = _Bests.of(standing)
    leader = standing.games[0] if now.project > before.project else None
    if now.personal > before.personal:
        game, text = standing.best, f"A new personal best: {now.personal:,} cards"
        is_first = now.personal >= now.project
    elif leader and leader.volunteer and leader.volunteer != volunteer:
        game, is_first = leader, True
        text = f"A find by {public_name(leader.name, leader.volunteer)}: {leader.cards:,} cards"
    else:
        return None
    if is_first and standing.campaign == str(Setup()) and max(now) > WORLD_RECORD.cards:
        return NewBest(f"{text}, which beats the world record of {WORLD_RECORD.cards:,}!", game, True)
    whose = "project's" if standing.campaign == str(Setup()) else "campaign's"
    return NewBest(f"{text}, the {whose} longest!" if is_first else f"{text}.", game, is_first)


def _new_loops(standing: Standing) -> NewBest | None:
    if not standing.new_loops:
        return None
    text = f"You built {counted(standing.new_loops, 'loop')} that the project did not have!"
    return NewBest(text, standing.best, True)


class Notices:
    def __init__(self, home: Path, volunteer: str) -> None:
        self.volunteer = volunteer
        self.status = Status(volunteer=volunteer)
        self.waiting = ""  # why the coordinator has no unit to give
        self.about = About()
        self.standing: Standing | None = None
        self.leaders: Leaders | None = None
        self.own_figures: OwnFigures | None = None
        self.machines: tuple[ListedMachine, ...] = ()  # the volunteer's
        self.rewards = Rewards(home)
        self.new_best: NewBest | None = None  # the latest
        self.credited_units = self.earned = 0  # since this client started
        self.awaits_standing = False  # one follows each new credit
        self._home = home
        self._bests: dict[str, _Bests] = {}  # by campaign
        self._last_refusal: int | None = None
        self._refused: deque[str] = deque(maxlen=64)
        self._credited: deque[str] = deque(maxlen=1024)
        self._has_connected = False

    @property
    def own_page(self) -> str:
        return Address(self.status.project).page_of(self.volunteer) if self.status.project else ""

    def joining(self, url: str, is_solo: bool) -> None:
        """What the project said last time stands until it answers."""
        saved = Status.load(self._home)
        if (saved.project, saved.volunteer) == (url, self.volunteer):
            now = self.status.model_dump(include={"connection", "paused", "deals_per_second", "invitations"})
            self.status = saved.model_copy(update=now)
        self.status.project, self.status.is_solo = url, is_solo

    def invite(self, addresses: list[Address]) -> None:
        self.status.invitations = [f"beggar join '{address}'" for address in addresses]
        for command in self.status.invitations:
            log.info("Other machines can join with: %s", command)

    def went_online(self, url: str, welcome: Welcome) -> None:
        if self.status.connection != f"Connected to {url}":
            log.info("Connected to %s.", url)
        self.status.connection, self.status.project = f"Connected to {url}", url
        self._got_about(welcome.about)
        if not self._has_connected:
            log.info("Your page: %s", self.own_page)
        upgrade = upgrade_notice(url, welcome.software)
        if upgrade and not (self._has_connected and upgrade == self.status.upgrade):
            log.warning("%s", upgrade)
        self.status.upgrade, self._has_connected = upgrade, True

    def went_offline(self, url: str, cause: str) -> None:
        if self.status.connection != f"Offline: {cause}":
            log.warning("No connection to %s: %s. Beggar keeps its results and keeps trying.", url, cause)
        self.status.connection = f"Offline: {cause}"

    def set_paused(self, reason: str) -> None:
        if reason != self.status.paused:
            log.info("%s.", f"Paused: {reason}" if reason else "Resumed")
        self.status.paused = reason
        if reason:
            self.status.deals_per_second = 0.0

    def told_to_wait(self, reason: str) -> None:
        if reason != self.waiting:
            log.info("No unit for now: %s.", reason)
        self.waiting = reason

    def got_receipt(self, receipt: Receipt, unit: Unit, result: Result) -> None:
        if receipt.repeated and receipt.credit:
            self._credited.append(receipt.unit)
            earned = f"{short_number(receipt.credit)} {kind_of(unit).counts}"
            log.info("Unit %s was credited with %s when it was first sent.", receipt.unit[:8], earned)
        elif receipt.credit:
            self.credited_units += 1
            self.earned += receipt.credit
            self._credited.append(receipt.unit)
            self.awaits_standing = True
            self.status.note_result(result.machine)
            kind = kind_of(unit)
            summary = f"{short_number(receipt.credit)} {kind.counts}; {kind.summary(result)}"
            log.info("Unit %s credited: %s.", receipt.unit[:8], summary)
        elif receipt.code == Code.HANDED_BACK:
            log.info("Unit %s handed back.", receipt.unit[:8])
        else:
            self._refused.append(receipt.unit)
            log.warning("Unit %s earned nothing: %s.", receipt.unit[:8], receipt.reason)

    def got_leaders(self, leaders: Leaders) -> None:
        self.leaders = leaders
        self._got_about(leaders.about)

    def got_own_figures(self, figures: OwnFigures) -> None:
        self.own_figures, self.machines = figures, figures.machines
        self.rewards.note(figures.badges, figures.challenge, self.status.project or "")

    def _got_about(self, about: About | None) -> None:
        if about is None:
            return
        if about.name and about.name != self.about.name:
            log.info("The project is %s.", about.name)
        if about.news and about.news[0] not in self.about.news:
            log.info("News: %s", about.news[0].title)
        self.about, self.status.project_name = about, about.name

    def got_standing(self, standing: Standing) -> None:
        self.standing, self.awaits_standing = standing, False
        self.status.note(standing)
        self.machines = standing.machines or self.machines
        self._tell_of_bests(standing)
        self.rewards.note(standing.badges, standing.challenge, self.status.project or "")
        self._tell_of_refusals(standing)
        statements.keep(self._home, standing.statements)

    def _tell_of_bests(self, standing: Standing) -> None:
        before = self._bests.get(standing.campaign)
        best = _new_best(standing, before, self.volunteer) if before else None
        if best := best or _new_loops(standing):
            self.new_best = best
            log.info("%s", f"{best.text} {best.game.deal}" if best.game else best.text)
        if before or len(self._bests) < _MOST_CAMPAIGNS:
            self._bests[standing.campaign] = _Bests.of(standing)

    def _tell_of_refusals(self, standing: Standing) -> None:
        for refusal in reversed(standing.refusals):
            is_new = refusal.number > (self._last_refusal or 0)
            if is_new and (refusal.unit not in self._refused or refusal.code == Code.TAKEN_BACK):
                when = "Earlier, unit" if self._last_refusal is None else "Unit"
                had_credit = refusal.code == Code.TAKEN_BACK or refusal.unit in self._credited
                fate = "lost its credit" if had_credit else "earns nothing"
                log.warning("%s %s %s: %s.", when, refusal.unit[:8], fate, refusal.reason)
        self._last_refusal = max(
            [self._last_refusal or 0] + [refusal.number for refusal in standing.refusals]
        )

"""What an operator can do about a volunteer, a team or a stuck result."""

import re

from beggar.errors import InputError
from beggar.text import harmless
from beggar_coordinator.leasing import ending
from beggar_coordinator.results import penalties
from beggar_coordinator.store import inbox, profiles, teams, units
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.profiles import Profile
from beggar_coordinator.store.teams import TeamProfile
from beggar_coordinator.store.units import State

_IDS_SUGGESTED = 5


def identify(store: Store, who: str) -> Profile:
    """By id, the start of one, or name. A whole id wins, as anyone can take another's id as their name."""
    who = harmless(who)
    prefix = re.fullmatch("(?:volunteer )?([0-9a-f]{4,32})", who.lower())
    found = profiles.with_id_from(store, prefix[1]) if prefix else []
    if who and not (found and prefix and found[0].id == prefix[1]):
        found += [each for each in profiles.named(store, who) if each not in found]
    if not found:
        raise InputError(f"no volunteer has the id or name {who!r}: see `beggar-coordinator volunteer list`")
    if len(found) > 1:
        ids = ", ".join(each.id for each in found[:_IDS_SUGGESTED])
        raise InputError(f"{who!r} fits {len(found)} volunteers; give one's id, such as {ids}")
    return found[0]


def ban(store: Store, volunteer: str, reason: str, take_back: bool, now: float) -> int:
    """Return the number of credited units taken back."""
    profiles.set_ban(store, volunteer, reason)
    for unit, _, state in units.outstanding(store, volunteer):
        if state == State.LEASED:
            ending.expire(store, unit, now)
        else:
            ending.discard(store, unit, "the volunteer was banned before this result was checked", now)
    return penalties.take_back_unsettled(store, volunteer, "with the operator's ban", now) if take_back else 0


def identify_team(store: Store, name: str) -> TeamProfile:
    if found := teams.named(store, name := harmless(name)):
        return found
    raise InputError(f"no team has the name {name!r}: see `beggar-coordinator team list`")


def rename_team(store: Store, team: TeamProfile, name: str) -> None:
    if not name:
        raise InputError("the NEW name is empty; `team hide` keeps a team from the public")
    if (other := teams.named(store, name)) and other.number != team.number:
        raise InputError(f"another team has the name {other.name!r}, and teams cannot be merged")
    teams.rename(store, team, name)


def set_aside_units(store: Store, named: tuple[str, ...]) -> list[str]:
    """Those named, or all."""
    known = [each.unit for each in inbox.all_set_aside(store)]
    for unit in named:
        if unit not in known:
            raise InputError(f"unit {unit!r} is not set aside: see `beggar-coordinator inbox list`")
    return list(dict.fromkeys(named)) or known

"""What operators are told about the project, as JSON."""

from dataclasses import asdict

from beggar_coordinator.reports import challenge_reports, figures, ranks
from beggar_coordinator.reports.figures import Json
from beggar_coordinator.settings import DAY
from beggar_coordinator.store import (
    actions,
    audits,
    challenges,
    games,
    inbox,
    names,
    profiles,
    project,
    refusals,
    settlement,
    tallies,
    teams,
    units,
    volunteers,
)
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import State

_SHOWN = 10


def _refusals(listed: list[refusals.StoredRefusal]) -> list[Json]:
    return [asdict(refusal) | {"is_fault": bool(refusal.is_fault)} for refusal in listed]


def campaign_report(store: Store, known: figures.CampaignFigures) -> Json:
    campaign = known.campaign
    return known.as_json() | {
        "weight": campaign.weight,
        "base_seed": campaign.base_seed,
        "seeds": str(campaign.seeds),
        "seeds_covered": str(campaign.covered),
        "units_settled": settlement.totals(store, campaign.id).units,
        "first_loops": [listing.as_json() for listing in games.loops(store, campaign.id, 2 * _SHOWN)],
    }


def status(store: Store, now: float) -> Json:
    every = figures.of_campaigns(store, now)
    reports = [campaign_report(store, each) for each in every]
    pulse = project.pulse(store, now)
    return {
        **figures.workload(store, now),
        **figures.totals(every),
        "serving": pulse is not None,
        "name": project.about(store).name,
        "url": project.public_url(store),
        "units_credited": volunteers.all_credit(store)[1],
        "units_settled": sum(report["units_settled"] for report in reports),
        "machines_connected": pulse.machines if pulse else 0,
        "unit_lengthening": pulse.lengthening if pulse else 1.0,
        "verifiers": pulse.verifiers if pulse else None,
        "set_aside": [asdict(each) for each in inbox.all_set_aside(store)],
        "audits_leased": audits.count_leased(store),
        "campaigns": reports,
        "leaders": [
            {"id": each.id, "name": each.name, "team": each.team, "credit": each.credit}
            for each in tallies.volunteers(store, _SHOWN)
        ],
        "refusals_last_day": refusals.count_since(store, now - DAY),
        "refusals": _refusals(refusals.latest(store, _SHOWN)),
    }


def profile(one: profiles.Profile) -> Json:
    fields = asdict(one) | {"hidden": bool(one.hidden), "forgotten": bool(one.forgotten)}
    del fields["ban"]
    return fields | {"banned": one.ban is not None, "ban_reason": one.ban}


def profiles_matching(store: Store, text: str) -> list[Json]:
    wanted = names.searchable(text)
    return [
        profile(one)
        for one in profiles.every(store)
        if any(wanted in names.searchable(field) for field in (one.id, one.name, one.team))
    ]


def volunteer(store: Store, one: profiles.Profile, now: float) -> Json:
    states = [state for _, _, state in units.outstanding(store, one.id)]
    return profile(one) | {
        "rank": ranks.current(store, now).rank(int(one.credit)),
        "units_credited": volunteers.credit(store, one.id)[1],
        "units_leased": states.count(State.LEASED),
        "results_waiting": states.count(State.RETURNED),
        "machines": profiles.machines(store, one.id),
        "best": [listing.game.as_json() for listing in games.personal_bests(store, one.id)],
        "refusals": _refusals(refusals.latest_of(store, one.id, _SHOWN)),
        "actions": actions.latest(store, _SHOWN, one.id),
    }


def team(store: Store, one: teams.TeamProfile) -> Json:
    return asdict(one) | {"hidden": bool(teams.ruling_on(store, one.name).hidden)}


def challenge(store: Store, one: challenges.StoredChallenge, now: float) -> Json:
    return challenge_reports.summary(one) | {
        "state": challenges.stage(store, one, now).name.lower(),
        "credit": str(challenges.total(store, one.id)),
    }

"""The public JSON, which the live routes and the export share."""

from beggar.game import records
from beggar.game.rules import Setup
from beggar.protocol.keys import Key
from beggar_coordinator.reports import about, badges, challenge_reports, daily, figures, ranks, statements
from beggar_coordinator.reports.figures import Json
from beggar_coordinator.store import achievements, game_lists, games, progress, project, tallies, teams, units
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.history import DAYS_KEPT

_LATEST_FINDS, _LATEST_LOOPS = 5, 3


def _credits(row: tallies.VolunteerTally | tallies.Team, ranked: ranks.Ranks, now: float) -> Json:
    """Recent credit moves by the hour, so that an unchanged list keeps its ETag."""
    recent = tallies.rate(row.recent, (now // 3600 + 1) * 3600)
    rank = ranked.rank(int(row.credit))
    return {"credit": row.credit, "recent_credit": str(round(recent)), "created": row.created, "rank": rank}


def _volunteer_json(volunteer: tallies.VolunteerTally, ranked: ranks.Ranks, now: float) -> Json:
    identity = {"id": volunteer.id, "name": volunteer.name, "team": volunteer.team}
    return identity | _credits(volunteer, ranked, now)


def volunteer_list(store: Store, rows: list[tallies.VolunteerTally], now: float) -> list[Json]:
    ranked = ranks.current(store, now)
    return [_volunteer_json(volunteer, ranked, now) for volunteer in rows]


def member_list(store: Store, rows: list[tallies.VolunteerTally], now: float) -> list[Json]:
    """Of one team, so each row also has what was earned for it."""
    earned = teams.earned_for_present(store, [each.id for each in rows])
    return [row | {"team_credit": str(earned.get(row["id"], 0))} for row in volunteer_list(store, rows, now)]


def _team_json(team: tallies.Team, ranked: ranks.Ranks, now: float) -> Json:
    return {"name": team.name, "members": team.members} | _credits(team, ranked, now)


def team_list(store: Store, rows: list[tallies.Team], now: float) -> list[Json]:
    ranked = ranks.of_teams(store, now)
    return [_team_json(team, ranked, now) for team in rows]


def team_page(
    store: Store, team: tallies.Team, ranked: ranks.Ranks, now: float, days: int = DAYS_KEPT
) -> Json:
    return _team_json(team, ranked, now) | {"history": daily.of_team(store, team, days)}


def volunteer_page(
    store: Store, volunteer: tallies.VolunteerTally, ranked: ranks.Ranks, now: float, days: int = DAYS_KEPT
) -> Json:
    done = achievements.of(store, volunteer.id)
    return _volunteer_json(volunteer, ranked, now) | {
        "best": [listing.as_json() for listing in games.personal_bests(store, volunteer.id)],
        "history": daily.of_volunteer(store, volunteer, days),
        "badges": badges.held(done),
        "next_milestones": list(badges.coming(done, achievements.speed(store, volunteer.id, now))),
    }


def _seconds_to_record(known: figures.CampaignFigures) -> float | None:
    """The expected wait at the last hour's speed."""
    if not known.deals_per_second or known.campaign.setup != Setup():
        return None
    cards = max(records.WORLD_RECORD.cards, known.best.game.cards if known.best else 0)
    return badges.seconds_to_pass(cards, known.deals_per_second)


def _campaign_json(store: Store, known: figures.CampaignFigures, machines: int) -> Json:
    campaign = known.campaign
    return known.as_json() | {
        "searching": machines > 0 and units.has_leased(store, campaign.id),
        "seconds_to_record": _seconds_to_record(known),
        "longest_cycle": next((each.as_json() for each in games.longest_cycles(store, campaign.id, 1)), None),
        "milestones": [
            step
            | {"rules": campaign.rules, "published": records.publisher_of_deal(step["deal"], campaign.rules)}
            for step in progress.milestones(store, campaign.id)
        ],
        "tail": [{"cards": cards, "share": share} for cards, share in progress.tail(store, campaign.id)],
    }


def project_json(store: Store, key: Key, now: float) -> Json:
    every, pulse = figures.of_campaigns(store, now), project.pulse(store, now)
    machines = pulse.machines if pulse else 0
    return {
        **about.as_json(store),
        **figures.totals(every),
        "url": project.public_url(store),
        "key": key.public.hex(),
        "fingerprint": key.fingerprint,
        "export": None,
        "volunteers": tallies.count_with_credit(store),
        "history": daily.of_fleet(store),
        "challenges": challenge_reports.summaries(store),
        "campaigns": [_campaign_json(store, each, machines) for each in every],
        "latest": [listing.as_json() for listing in game_lists.latest(store, _LATEST_FINDS)],
        "latest_loops": [
            listing.as_json() for listing in game_lists.latest(store, _LATEST_LOOPS, loops=True)
        ],
        "world_records": statements.world_records(store, key),
        "records": [record._asdict() for record in records.RECORDS],
        "published_loops": [record._asdict() for record in records.LOOPS],
    }

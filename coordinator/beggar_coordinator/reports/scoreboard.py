"""The public JSON, which the live routes and the export share."""

from beggar.game import records
from beggar.game.rules import Setup
from beggar.game.tail import STANDARD_TAIL
from beggar.protocol.keys import Key
from beggar.work.random_deals.walk_threshold import walk_gain
from beggar_coordinator.reports import about, figures, ranks, statements
from beggar_coordinator.reports.figures import Json
from beggar_coordinator.store import game_lists, games, progress, project, tallies, units
from beggar_coordinator.store.database import Store

_LATEST_FINDS, _LATEST_LOOPS = 5, 3
_WALKED_FROM = 2300  # cards: about where a processor's walk settles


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


def team_list(store: Store, rows: list[tallies.Team], now: float) -> list[Json]:
    ranked = ranks.of_teams(store, now)
    return [{"name": team.name, "members": team.members} | _credits(team, ranked, now) for team in rows]


def volunteer_page(store: Store, volunteer: tallies.VolunteerTally, ranked: ranks.Ranks, now: float) -> Json:
    best = [listing.as_json() for listing in games.personal_bests(store, volunteer.id)]
    return _volunteer_json(volunteer, ranked, now) | {"best": best}


def _seconds_to_record(known: figures.CampaignFigures) -> float | None:
    """The expected wait at the last hour's speed, with families walked, as `beggar bench` works it out."""
    if not known.deals_per_second or known.campaign.setup != Setup():
        return None
    cards = max(records.WORLD_RECORD.cards, known.best.game.cards if known.best else 0) + 1
    return 1 / (STANDARD_TAIL.share(cards) * walk_gain(_WALKED_FROM, cards) * known.deals_per_second)


def _campaign_json(store: Store, known: figures.CampaignFigures, machines: int) -> Json:
    campaign = known.campaign
    return known.as_json() | {
        "searching": machines > 0 and units.has_leased(store, campaign.id),
        "seconds_to_record": _seconds_to_record(known),
        "longest_cycle": next((each.as_json() for each in games.longest_cycles(store, campaign.id, 1)), None),
        "milestones": [
            step._asdict()
            | {"rules": campaign.rules, "published": records.publisher_of_deal(step.deal, campaign.rules)}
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
        "campaigns": [_campaign_json(store, each, machines) for each in every],
        "latest": [listing.as_json() for listing in game_lists.latest(store, _LATEST_FINDS)],
        "latest_loops": [
            listing.as_json() for listing in game_lists.latest(store, _LATEST_LOOPS, loops=True)
        ],
        "world_records": statements.world_records(store, key),
        "records": [record._asdict() for record in records.RECORDS],
        "published_loops": [record._asdict() for record in records.LOOPS],
    }

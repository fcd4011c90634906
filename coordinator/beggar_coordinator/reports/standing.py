"""What volunteers are told on the wire: the leaders, and their own standing."""

from collections.abc import Iterator
from typing import Any

from beggar.game.cards import write_deal
from beggar.protocol.keys import Key
from beggar.protocol.messages import (
    Leaders,
    ListedChallenge,
    ListedDay,
    ListedGame,
    ListedMilestone,
    ListedPlace,
    ListedTeam,
    ListedVolunteer,
    OwnFigures,
    Refusal,
    Standing,
)
from beggar_coordinator.kinds.registry import kind_of_campaign, title
from beggar_coordinator.reports import about, badges, challenge_reports, daily, ranks, statements
from beggar_coordinator.reports.figures import setup_of
from beggar_coordinator.store import (
    achievements,
    campaigns,
    challenges,
    game_lists,
    games,
    profiles,
    refusals,
    tallies,
    units,
    volunteers,
)
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store

_SHOWN, _BOARD_PEOPLE, _MACHINES_SHOWN = 10, 50, 100
_DAYS_SHOWN = 90
_BOARD_ROWS, _BOARD_CAMPAIGNS = 20, 8  # the message stays within its limit with the largest decks and names


def _listed_game(campaign_title: str, listing: games.Listing) -> ListedGame:
    return ListedGame(
        campaign=campaign_title,
        rules=listing.game.rules,
        is_loop=listing.game.is_loop,
        deal=write_deal(listing.game.deal),
        cards=listing.game.cards,
        tricks=listing.game.tricks,
        volunteer=listing.volunteer,
        name=listing.name,
    )


def _as_listed(campaign: Campaign, listings: list[games.Listing]) -> tuple[ListedGame, ...]:
    words = title(campaign)
    return tuple(_listed_game(words, listing) for listing in listings)


def _submitted_loops(store: Store) -> Iterator[ListedGame]:
    for listing in game_lists.search(store, {"submitted": True}, True, "found", _SHOWN, 0):
        yield _listed_game(str(setup_of(listing.game)), listing)


def _longest(store: Store, kept: ranks.Ranks, campaign: Campaign, own_best: int) -> tuple[ListedGame, ...]:
    """As old as the ranks, but fresh for a volunteer whose best game should be on the list and is not."""
    listed = kept.longest.get(campaign.id, ())
    if len(listed) < _SHOWN or (own_best > listed[-1].cards and all(own_best != one.cards for one in listed)):
        kept.longest[campaign.id] = _as_listed(campaign, games.longest(store, campaign.id, _SHOWN))
    return kept.longest[campaign.id]


def _places(leading: list[challenges.Place]) -> tuple[ListedPlace, ...]:
    return tuple(
        ListedPlace(rank=rank, name=each.name, credit=str(each.credit), volunteer=each.id or None)
        for rank, each in challenge_reports.ranked(leading)
    )


def _challenge_leaders(store: Store, now: float) -> dict[str, Any]:
    if not (challenge := challenges.nearest(store, now)):
        return {}
    credit, best = (
        str(challenges.total(store, challenge.id)),
        challenge_reports.best_game(store, challenge.id),
    )
    return {
        "challenge_best": best and _listed_game(str(setup_of(best.game)), best),
        "challenge_is_over": challenges.stage(store, challenge, now) == challenges.Stage.OVER,
        "challenge": ListedChallenge(**challenge_reports.summary(challenge), credit=credit),
        "challenge_volunteers": _places(challenges.leading_volunteers(store, challenge.id, _SHOWN)),
        "challenge_teams": _places(challenges.leading_teams(store, challenge.id, _SHOWN)),
    }


def _own_challenge(store: Store, kept: ranks.Ranks, volunteer: str) -> ListedChallenge | None:
    if not (challenge := kept.challenge):
        return None
    credit = challenges.credit_of(store, challenge.id, volunteer)
    rank = credit and ranks.in_challenge(store, kept, challenge.id).rank(credit)
    return ListedChallenge(**challenge_reports.summary(challenge), rank=rank, credit=str(credit))


def leaders(store: Store, now: float) -> Leaders:
    shown = campaigns.current_first(store)[:_BOARD_CAMPAIGNS]
    listed = tuple(
        game
        for each in shown
        for game in _as_listed(each, kind_of_campaign(each).leading(store, each, _BOARD_ROWS))
    )
    return Leaders(
        about=about.as_message(store),
        games=listed,
        submitted_loops=tuple(_submitted_loops(store)),
        history=tuple(ListedDay(**day) for day in daily.of_fleet(store, _DAYS_SHOWN)),
        **_challenge_leaders(store, now),
        volunteers=tuple(
            ListedVolunteer(volunteer=each.id, name=each.name, team=each.team, credit=each.credit)
            for each in tallies.volunteers(store, _BOARD_PEOPLE)
        ),
        teams=tuple(
            ListedTeam(team=each.name, members=each.members, credit=each.credit)
            for each in tallies.teams(store, _BOARD_PEOPLE)
        ),
    )


def standing(store: Store, key: Key, volunteer: str, unit: str | None, now: float) -> Standing:
    """The games are from the campaign of this unit, or else from the first that is not retired."""
    lease = units.find(store, unit) if unit else None
    campaign = campaigns.get(store, lease.campaign) if lease else campaigns.current_first(store)[0]
    campaign = campaigns.keeper_of_games(store, campaign)
    credit, credited_units = volunteers.credit(store, volunteer)
    kept, best = ranks.current(store, now), games.personal_best_game(store, campaign.id, volunteer)
    best_cards = best.game.cards if best else 0
    kind = kind_of_campaign(campaign)
    listed = _as_listed(campaign, kind.latest(store, campaign, _SHOWN)) or _longest(
        store, kept, campaign, best_cards
    )
    return Standing(
        name=volunteers.name(store, volunteer),
        credit=str(credit),
        rank=kept.rank(credit),
        volunteers=max(kept.rank(credit), len(kept.totals)),
        units=credited_units,
        campaign=title(campaign),
        personal_best=best_cards,
        best=_as_listed(campaign, [best])[0] if best else None,
        loops=kind.loops_found(store, campaign),
        new_loops=kind.loops_built(store, lease) if lease and lease.volunteer == volunteer else 0,
        games=listed,
        badges=tuple(badge["name"] for badge in badges.held(achievements.of(store, volunteer))),
        challenge=_own_challenge(store, kept, volunteer),
        statements=statements.of_volunteer(store, key, volunteer),
        refusals=tuple(
            Refusal(number=refusal.number, unit=refusal.unit, code=refusal.code, reason=refusal.reason)
            for refusal in refusals.latest_of(store, volunteer, _SHOWN)
        ),
    )


def _own_longest(store: Store, volunteer: str) -> ListedGame | None:
    campaign = games.campaign_of_longest(store, volunteer)
    best = games.personal_best_game(store, campaign, volunteer) if campaign else None
    return _as_listed(campaigns.get(store, campaign), [best])[0] if campaign and best else None


def first_standing(store: Store, key: Key, volunteer: str, now: float) -> Standing:
    """The one that follows the welcome."""
    own = {
        "team": volunteers.team(store, volunteer),
        "longest": _own_longest(store, volunteer),
        "machines": tuple(profiles.latest_machines(store, volunteer, _MACHINES_SHOWN)),
    }
    return standing(store, key, volunteer, None, now).model_copy(update=own)


def _team_figures(store: Store, name: str, now: float) -> dict[str, Any]:
    if not (team := name and tallies.find_team(store, name)):
        return {}
    kept = ranks.of_teams(store, now)
    return {
        "team": ListedTeam(team=team.name, members=team.members, credit=team.credit),
        "team_rank": (rank := kept.rank(int(team.credit))),
        "teams": max(rank, len(kept.totals)),
        "team_history": tuple(ListedDay(**day) for day in daily.of_team(store, team, _DAYS_SHOWN)),
    }


def own_figures(store: Store, volunteer: str, now: float) -> OwnFigures:
    kept, done, tally = (
        ranks.current(store, now),
        achievements.of(store, volunteer),
        tallies.find(store, volunteer),
    )
    coming = badges.coming(done, achievements.speed(store, volunteer, now))
    days = daily.of_volunteer(store, tally, _DAYS_SHOWN) if tally else []
    return OwnFigures(
        credit=str(done.credit),
        rank=kept.rank(done.credit),
        volunteers=max(kept.rank(done.credit), len(kept.totals)),
        badges=tuple(badge["name"] for badge in badges.held(done)),
        milestones=tuple(ListedMilestone(**each) for each in coming),
        challenge=_own_challenge(store, kept, volunteer),
        history=tuple(ListedDay(**day) for day in days),
        machines=tuple(profiles.latest_machines(store, volunteer, _MACHINES_SHOWN)),
        **_team_figures(store, tally.team if tally else "", now),
    )

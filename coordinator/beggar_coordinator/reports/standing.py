"""What volunteers are told on the wire: the leaders, and their own standing."""

from collections.abc import Iterator

from beggar.game.cards import Deck, write_deal
from beggar.game.rules import Setup
from beggar.protocol.keys import Key
from beggar.protocol.messages import Leaders, ListedGame, ListedTeam, ListedVolunteer, Refusal, Standing
from beggar_coordinator.kinds.registry import kind_of_campaign, title
from beggar_coordinator.reports import about, ranks, statements
from beggar_coordinator.store import (
    campaigns,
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
_BOARD_ROWS, _BOARD_CAMPAIGNS = 25, 8  # the message stays within its limit with the largest decks and names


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
        game = listing.game
        yield _listed_game(str(Setup(game.rules, len(game.deal), Deck.of(game.family))), listing)


def _longest(store: Store, kept: ranks.Ranks, campaign: Campaign, own_best: int) -> tuple[ListedGame, ...]:
    """As old as the ranks, but fresh for a volunteer whose best game should be on the list and is not."""
    listed = kept.longest.get(campaign.id, ())
    if len(listed) < _SHOWN or (own_best > listed[-1].cards and all(own_best != one.cards for one in listed)):
        kept.longest[campaign.id] = _as_listed(campaign, games.longest(store, campaign.id, _SHOWN))
    return kept.longest[campaign.id]


def leaders(store: Store) -> Leaders:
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
    machines = tuple(profiles.latest_machines(store, volunteer, _MACHINES_SHOWN))
    own = {"team": volunteers.team(store, volunteer), "longest": _own_longest(store, volunteer)}
    return standing(store, key, volunteer, None, now).model_copy(update=own | {"machines": machines})

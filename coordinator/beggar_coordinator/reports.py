"""What volunteers are told about the project."""

from beggar.protocol.messages import Leaders, ListedTeam, ListedVolunteer, Refusal, Standing
from beggar_coordinator.ranking import Ranking, as_listed
from beggar_coordinator.store import campaigns, games, refusals, tallies, units, volunteers
from beggar_coordinator.store.database import Store

_SHOWN, _BOARD_PEOPLE = 10, 50
_BOARD_ROWS, _BOARD_CAMPAIGNS = 25, 8  # the message stays within its limit with the largest decks and names


def leaders(store: Store) -> Leaders:
    shown = campaigns.every(store)[:_BOARD_CAMPAIGNS]
    listings = (
        games.longest(store, each.id, _BOARD_ROWS) + games.loops(store, each.id, _SHOWN) for each in shown
    )
    listed = tuple(game for pair in zip(shown, listings, strict=True) for game in as_listed(*pair))
    return Leaders(
        games=listed,
        volunteers=tuple(
            ListedVolunteer(volunteer=each.id, name=each.name, team=each.team, credit=each.credit)
            for each in tallies.volunteers(store, _BOARD_PEOPLE)
        ),
        teams=tuple(
            ListedTeam(team=each.name, members=each.members, credit=each.credit)
            for each in tallies.teams(store, _BOARD_PEOPLE)
        ),
    )


def standing(store: Store, ranking: Ranking, volunteer: str, unit: str | None, now: float) -> Standing:
    """The games are from the campaign of this unit, or else from the first."""
    campaign = campaigns.get(store, units.get(store, unit).campaign) if unit else campaigns.every(store)[0]
    credit, credited_units = volunteers.credit(store, volunteer)
    ranking.refresh(store, now)
    (rank, ranked), best = ranking.place(credit), games.personal_best(store, campaign.id, volunteer)
    return Standing(
        name=volunteers.name(store, volunteer),
        credit=str(credit),
        rank=rank,
        volunteers=ranked,
        units=credited_units,
        campaign=str(campaign.setup),
        personal_best=best,
        loops=games.count_loops(store, campaign.id),
        games=ranking.longest(store, campaign, best),
        refusals=tuple(
            Refusal(number=refusal.number, unit=refusal.unit, code=refusal.code, reason=refusal.reason)
            for refusal in refusals.latest_of(store, volunteer, _SHOWN)
        ),
    )

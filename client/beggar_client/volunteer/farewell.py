"""The summary with which a client quits."""

from collections.abc import Iterator

from beggar.text import counted, short_number, short_time
from beggar_client.volunteer.rewards import place_in
from beggar_client.volunteer.volunteer import Volunteer


def summary(volunteer: Volunteer, seconds: float) -> Iterator[str]:
    notices, status = volunteer.notices, volunteer.notices.status
    earned = f"{short_number(notices.earned)} credit in {counted(notices.credited_units, 'unit')}"
    yield f"Beggar ran for {short_time(seconds)}, and earned {earned if notices.earned else 'no credit'}."
    if game := volunteer.long_games.best_of_run:
        yield f"Its longest game had {game.cards:,} cards:"
        yield game.deal
    if badges := notices.rewards.new_badges:
        yield f"New {'badges' if badges[1:] else 'badge'}: {'; '.join(badges)}."
    if int(status.credit):
        best = f" Your best: {status.best_cards:,} cards." if status.best_cards else ""
        credit, rank = short_number(int(status.credit)), f"{status.rank:,} of {status.volunteers:,}"
        yield f"In all you have {credit} credit, rank {rank}.{best}"
    if (challenge := notices.rewards.challenge) and challenge.rank:
        yield f"{challenge.title}: {place_in(challenge)}."
    if units := volunteer.stock.units:
        yield f"Kept for the next start: {counted(len(units), 'unit')}."

"""A challenge for the public: as JSON, and in the words that the feed, the log and notices share."""

from collections.abc import Iterator

from beggar.game.rules import Setup
from beggar.text import counted, public_name, short_number
from beggar_coordinator.reports.figures import Json, setup_of
from beggar_coordinator.reports.formats import plain_time
from beggar_coordinator.store import challenges, games
from beggar_coordinator.store.challenges import Place, Stage, StoredChallenge
from beggar_coordinator.store.database import Store

_PLACES_SHOWN, _PLACES_TOLD = 1000, 3
_HEADLINES = {
    Stage.COMING: "A challenge is coming",
    Stage.BEGUN: "A challenge has begun",
    Stage.OVER: "A challenge is over",
}


def summary(challenge: StoredChallenge) -> Json:
    return {"id": challenge.id, "title": challenge.title, "start": challenge.start, "end": challenge.end}


def summaries(store: Store) -> list[Json]:
    return [summary(each) for each in challenges.every(store)]


def ranked(places: list[Place]) -> Iterator[tuple[int, Place]]:
    """They come best first, and ties share a rank."""
    firsts: dict[int, int] = {}
    for number, place in enumerate(places, start=1):
        yield firsts.setdefault(place.credit, number), place


def best_game(store: Store, challenge: int) -> games.Listing | None:
    """Lengths under different setups do not compare, so a standard game comes before any other."""
    bests = games.challenge_bests(store, challenge)
    return max(bests, key=lambda best: (setup_of(best.game) == Setup(), best.game.cards), default=None)


def page(store: Store, challenge: StoredChallenge, now: float) -> Json:
    best = best_game(store, challenge.id)
    return summary(challenge) | {
        "over": challenges.stage(store, challenge, now) == Stage.OVER,
        "credit": str(challenges.total(store, challenge.id)),
        "best": best and best.as_json(),
        "volunteers": [
            {"id": each.id, "name": each.name, "team": each.team, "rank": rank, "credit": str(each.credit)}
            for rank, each in ranked(challenges.leading_volunteers(store, challenge.id, _PLACES_SHOWN))
        ],
        "teams": [
            {"name": each.name, "rank": rank, "credit": str(each.credit)}
            for rank, each in ranked(challenges.leading_teams(store, challenge.id, _PLACES_SHOWN))
        ],
    }


def link(challenge: StoredChallenge) -> str:
    """Relative to the site."""
    return f"?view=challenge&id={challenge.id}"


def headline(challenge: StoredChallenge, stage: Stage) -> str:
    return f"{_HEADLINES[stage]}: {challenge.title}"


def _result(store: Store, challenge: int) -> Iterator[str]:
    yield f"It earned {short_number(challenges.total(store, challenge))} credit."
    for heading, leading in (
        ("Teams", challenges.leading_teams),
        ("Volunteers", challenges.leading_volunteers),
    ):
        if places := leading(store, challenge, _PLACES_TOLD):
            told = (
                f"{rank}. {public_name(each.name, each.id)} ({short_number(each.credit)})"
                for rank, each in ranked(places)
            )
            yield f"{heading}: {'; '.join(told)}."
    if best := best_game(store, challenge):
        setup, finder = setup_of(best.game), public_name(best.name, best.volunteer or "")
        where = "" if setup == Setup() else f" ({setup})"
        yield f"Its best game has {counted(best.game.cards, 'card')}{where}, and was found by {finder}."


def details(store: Store, challenge: StoredChallenge, stage: Stage) -> list[str]:
    if stage == Stage.OVER:
        return list(_result(store, challenge.id))
    return [f"It runs from {plain_time(challenge.start)} to {plain_time(challenge.end)}."]

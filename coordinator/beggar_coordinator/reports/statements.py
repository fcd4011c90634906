"""The statements that the project signs. Each is made when asked for, under the names of that moment."""

from beggar.game import records
from beggar.game.outcome import Game
from beggar.protocol.keys import Key
from beggar.protocol.statements import Statement, sign
from beggar_coordinator.reports.figures import Json
from beggar_coordinator.reports.formats import iso_time
from beggar_coordinator.store import finds, project
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.finds import Kind, NotableFind
from beggar_coordinator.store.games import Listing

_MOST = 16  # as many as a standing may carry


def _signed(store: Store, key: Key, listing: Listing, is_record: bool) -> str:
    statement = Statement(
        project=project.about(store).name,
        key=key.public.hex(),
        date=iso_time(listing.found),
        name=listing.name,
        volunteer=listing.volunteer,
        game=listing.game.as_json(),
        published=None if is_record else records.publisher_of(listing.game),
        world_record=is_record,
        report_to=records.REGISTER if is_record else None,
    )
    return sign(statement, key)


def _listing(find: NotableFind) -> Listing:
    return Listing(find.game, find.volunteer, find.name, "", find.found)


def of_volunteer(store: Store, key: Key, volunteer: str) -> tuple[str, ...]:
    """One for each world record that they found."""
    return tuple(
        _signed(store, key, _listing(each), True) for each in finds.records_of(store, volunteer, _MOST)
    )


def of_submission(store: Store, key: Key, name: str, game: Game, now: float) -> Json:
    """Whoever sends their record again, having missed the answer, gets its first date."""
    for record in finds.latest(store, Kind.RECORD, _MOST):
        if (record.volunteer, record.name, record.game.family) == (None, name, game.family):
            return {"world_record": True, "statement": _signed(store, key, _listing(record), True)}
    return {
        "world_record": False,
        "statement": _signed(store, key, Listing(game, None, name, "", now), False),
    }


def world_records(store: Store, key: Key) -> list[Json]:
    """Those set here, the longest first."""
    listings = map(_listing, finds.latest(store, Kind.RECORD, _MOST))
    return [each.as_json() | {"statement": _signed(store, key, each, True)} for each in listings]

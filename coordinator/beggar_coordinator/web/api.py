"""The JSON routes. docs/scoreboard.md lists their parameters and errors."""

import asyncio
import hashlib
import math
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from beggar.errors import InputError
from beggar.game.notation import Hints, parse_deck
from beggar.protocol.messages import Name
from beggar.protocol.submitting import read_submission
from beggar_coordinator.reports import challenge_reports, downloads, feed, ranks, scoreboard, statements
from beggar_coordinator.reports.figures import Json
from beggar_coordinator.results import submissions
from beggar_coordinator.service import Service
from beggar_coordinator.software import offer
from beggar_coordinator.store import challenges, game_lists, tallies
from beggar_coordinator.store.database import Store, StoreError
from beggar_coordinator.web.address import project_url
from beggar_coordinator.web.gate import Gate, network_of

_MAX_BODY = 4096
_MAX_SUBMISSIONS_WAITING = 32
Model = TypeVar("Model", bound=BaseModel)
_Reader = Callable[[Store, Request], Json | Response]


class ApiError(Exception):
    def __init__(self, status: int, code: str, reason: str, retry: float | None = None) -> None:
        headers = {"Retry-After": str(math.ceil(retry))} if retry else {}
        self.response = JSONResponse({"error": reason, "code": code}, status, headers)


def _time(text: str, days_in_a_date: int = 0) -> float:
    """Unix seconds, from those or from ISO 8601."""
    try:
        return float(text)
    except ValueError:
        is_date = len(text) == len("2000-01-01")
        moment = datetime.fromisoformat(text) + timedelta(days=days_in_a_date * is_date)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


_Number = Annotated[int, Field(ge=0, le=2**31)]
_Rules = Literal["classic", "knockout"]


class _Page(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    limit: Annotated[int, Field(ge=1, le=1000)] = 50
    offset: _Number = 0


class _GameQuery(_Page):
    status: Literal["finished", "loop"] = "finished"
    sort: Literal["cards", "tricks", "found", "cycle"] = "cards"
    volunteer: str | None = None
    finder: str | None = None
    submitted: bool | None = None
    published: bool | None = None
    team: str | None = None
    team_part: str | None = None
    rules: _Rules | None = None
    players: _Number | None = None
    deck: Annotated[str, AfterValidator(lambda text: parse_deck(text).cards)] | None = None
    deal: str | None = None
    min_cards: _Number | None = None
    since: Annotated[float, BeforeValidator(lambda text: _time(text))] | None = None
    until: Annotated[float, BeforeValidator(lambda text: _time(text, 1))] | None = None


class _TeamQuery(_Page):
    sort: Literal["credit", "recent"] = "credit"
    name: str = ""


class _VolunteerQuery(_TeamQuery):
    team: str = ""
    search: str = ""


class _OneTeam(BaseModel):
    model_config = ConfigDict(extra="forbid")
    name: str


class _Submission(BaseModel):
    deal: str
    name: Name | None = None
    rules: _Rules | None = None


def _checked(check: Callable[[], Model]) -> Model:
    try:
        return check()
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(": ".join([*map(str, problem["loc"][:1]), problem["msg"]])) from None
    except OverflowError:
        raise InputError("a date is out of range") from None


def _query(model: type[Model], request: Request) -> Model:
    given = {key: text for key, text in request.query_params.items() if text}
    return _checked(lambda: model.model_validate(given))


def _page(name: str, rows: list[Json], query: _Page, count: Callable[[], int]) -> Json:
    """One page of a list. The last page gives the total without a second search."""
    end = query.offset + len(rows)
    total = end if len(rows) < query.limit and (rows or not query.offset) else count()
    return {name: rows, "more": end < total, "total": total}


def _route(path: str, answer: Callable[[Request], Awaitable[Json | Response]], method: str = "GET") -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            body = await answer(request)
        except ApiError as error:
            return error.response
        except InputError as error:
            return ApiError(400, "bad_input", str(error).encode(errors="replace").decode()).response
        except StoreError:
            return ApiError(503, "unavailable", "the database cannot be used just now", 5).response
        response = body if isinstance(body, Response) else JSONResponse(body)
        if method != "GET":
            return response
        tag = f'"{hashlib.sha256(response.body).hexdigest()[:32]}"'
        headers = {"ETag": tag, "Cache-Control": "no-cache"}
        response.headers.update(headers)
        return Response(None, 304, headers) if tag in request.headers.get("if-none-match", "") else response

    return Route(path, endpoint, methods=[method])


def _games(store: Store, request: Request) -> Json:
    query = _query(_GameQuery, request)
    filters = query.model_dump(exclude={"limit", "offset", "status", "sort"}, exclude_none=True)
    are_loops = query.status == "loop"
    rows = game_lists.search(store, filters, are_loops, query.sort, query.limit, query.offset)
    count = partial(game_lists.count_matching, store, filters, are_loops)
    return _page("games", [each.as_json() for each in rows], query, count)


def _volunteers(store: Store, request: Request) -> Json:
    query = _query(_VolunteerQuery, request)
    filters = query.model_dump(include={"team", "name", "search"})
    rows = tallies.volunteers(store, query.limit, query.offset, query.sort, **filters)
    count = partial(tallies.count_with_credit, store, **filters)
    as_list = scoreboard.member_list if query.team else scoreboard.volunteer_list
    return _page("volunteers", as_list(store, rows, time.time()), query, count)


def _volunteer(store: Store, request: Request) -> Json:
    if not (volunteer := tallies.find(store, request.path_params["id"])):
        raise ApiError(404, "not_found", "there is no such volunteer")
    now = time.time()
    return scoreboard.volunteer_page(store, volunteer, ranks.current(store, now), now)


def _teams(store: Store, request: Request) -> Json:
    query = _query(_TeamQuery, request)
    rows = tallies.teams(store, query.limit, query.offset, query.sort, query.name)
    count = partial(tallies.count_teams, store, query.name)
    return _page("teams", scoreboard.team_list(store, rows, time.time()), query, count)


def _team(store: Store, request: Request) -> Json:
    if not (team := tallies.find_team(store, _query(_OneTeam, request).name)):
        raise ApiError(404, "not_found", "there is no such team")
    now = time.time()
    return scoreboard.team_page(store, team, ranks.of_teams(store, now), now)


def _challenges(store: Store, _: Request) -> Json:
    return {"challenges": challenge_reports.summaries(store)}


def _challenge(store: Store, request: Request) -> Json:
    if not (challenge := challenges.find(store, request.path_params["id"])):
        raise ApiError(404, "not_found", "there is no such challenge")
    return challenge_reports.page(store, challenge, time.time())


def _download(store: Store, _: Request, file: str) -> Response:
    data = downloads.read(store, file, time.time())
    return Response(data, media_type="text/csv" if file.endswith(".csv") else "application/json")


# The routes that only read the database
_READERS: dict[str, _Reader] = {
    "/api/games": _games,
    "/api/volunteers": _volunteers,
    "/api/volunteers/{id}": _volunteer,
    "/api/teams": _teams,
    "/api/team": _team,
    "/api/challenges": _challenges,
    "/api/challenges/{id}": _challenge,
    **{f"/{file}": partial(_download, file=file) for file in downloads.FILES},
}


class Api:
    def __init__(self, service: Service, gate: Gate) -> None:
        self._service, self._gate, self._waiting = service, gate, 0

    def routes(self) -> list[Route]:
        return [
            *(_route(path, partial(self._browse, read)) for path, read in _READERS.items()),
            _route("/api/games", self._submit, "POST"),
            _route("/api/project", self._project),
            _route("/project.json", self._project),  # where an export has it
            _route(f"/{feed.FILE}", self._feed),
            _route("/api/{rest:path}", self._missing),
        ]

    async def _browse(self, read: _Reader, request: Request) -> Json | Response:
        return await self._service.store.browse(read, request)

    async def _missing(self, _: Request) -> Json:
        raise ApiError(404, "not_found", "there is no such route")

    async def _project(self, request: Request) -> Json:
        key, wheel = self._service.key, self._service.wheel
        project = await self._service.store.browse(scoreboard.project_json, key, time.time())
        url = project_url(request)
        return project | await asyncio.to_thread(offer.as_json, wheel, url, key.fingerprint)

    async def _feed(self, request: Request) -> Response:
        data = await self._service.store.browse(
            feed.atom, self._service.key.fingerprint, project_url(request), time.time()
        )
        return Response(data, media_type=feed.MEDIA_TYPE)

    async def _read_body(self, request: Request) -> bytes:
        body, too_large = b"", ApiError(413, "too_large", f"a submission has at most {_MAX_BODY} bytes")
        if int(request.headers.get("content-length", 0)) > _MAX_BODY:
            raise too_large
        try:
            async for chunk in request.stream():
                if len(body := body + chunk) > _MAX_BODY:
                    raise too_large
        except ClientDisconnect:
            raise InputError("the request was cut short") from None
        return body

    async def _submit(self, request: Request) -> Json:
        network, service = network_of(request.client.host if request.client else ""), self._service
        if wait := self._gate.wait_to_submit(network):
            raise ApiError(429, "too_fast", "too many submissions from this address: wait a moment", wait)
        body = await self._read_body(request)
        submission = _checked(lambda: _Submission.model_validate_json(body))
        if self._waiting >= _MAX_SUBMISSIONS_WAITING:
            raise ApiError(429, "too_fast", "many submissions are waiting: try again in a moment", 2)
        self._waiting += 1
        try:
            running = await service.store.browse(submissions.open_campaigns)
            hints = Hints(rules=submission.rules, has_flags=False)
            setup, deal = await service.for_the_public(read_submission, submission.deal, list(running), hints)
            game, best = await service.for_the_public(submissions.play, deal, setup.rules)
            name, now = submission.name or "", time.time()
            kept = await service.store.write(submissions.keep, running[setup], name, game, best, now)
            return kept | await service.store.browse(statements.of_submission, service.key, name, game, now)
        finally:
            self._waiting -= 1

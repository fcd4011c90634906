"""The project's challenge: its countdown, its standings and best game, and then its result."""

import time
from collections.abc import Iterator, Sequence
from math import ceil

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from beggar.protocol.messages import Leaders, ListedChallenge, ListedPlace
from beggar.text import counted, public_name, short_number
from beggar_client.tui.widgets import Board, GameBoard, Line, local_time, name_text, number_text
from beggar_client.volunteer.notices import Notices
from beggar_client.volunteer.rewards import place_in

_DATE = "%a %d %b %Y %H:%M"
_NO_CHALLENGE = (
    "There is none just now.\nIn a challenge, volunteers and teams race for credit for a set time."
)


def countdown(challenge: ListedChallenge, now: float) -> str:
    if now >= challenge.end:
        return "Ended"
    verb, moment = ("Starts", challenge.start) if now < challenge.start else ("Ends", challenge.end)
    days, seconds = divmod(ceil(moment - now), 86_400)
    clock = time.strftime("%H:%M:%S", time.gmtime(seconds))
    return f"{verb} in {counted(days, 'day')}, {clock}" if days else f"{verb} in {clock}"


def _firsts(places: Sequence[ListedPlace]) -> str:
    return " and ".join(public_name(each.name, each.volunteer or "") for each in places if each.rank == 1)


def _result(leaders: Leaders) -> str:
    if not leaders.challenge_is_over:
        return "Its last results are being checked"
    firsts = {"team": _firsts(leaders.challenge_teams), "volunteer": _firsts(leaders.challenge_volunteers)}
    return (
        ". ".join(f"Winning {who}: {names}" for who, names in firsts.items() if names) or "Nobody took part"
    )


def _own_place(leaders: Leaders, notices: Notices) -> ListedChallenge | ListedPlace | None:
    """The standings come first, so that the two never disagree on the screen."""
    own = notices.rewards.challenge
    listed = (each for each in leaders.challenge_volunteers if each.volunteer == notices.volunteer)
    return next(listed, own if own and leaders.challenge and own.id == leaders.challenge.id else None)


def _lines(
    leaders: Leaders, challenge: ListedChallenge, own: ListedChallenge | ListedPlace | None
) -> Iterator[Text]:
    now = time.time()
    result = f". {_result(leaders)}" if now >= challenge.end else ""
    yield Text(countdown(challenge, now) + result, "bold yellow")
    yield Text(
        f"{local_time(challenge.start, _DATE)} to {local_time(challenge.end, _DATE)}, your time", "dim"
    )
    if now < challenge.start:
        yield Text("Units that you take and finish within it count, for you and your team")
    else:
        place = f". {place_in(own)}" if own else ""
        yield Text(f"{short_number(int(challenge.credit))} credit in all{place}")


class ChallengePage(Vertical):
    def compose(self) -> ComposeResult:
        yield Line(id="contest", classes="panel")
        with Horizontal():
            yield Board(id="contest-volunteers", classes="panel")
            yield Board(id="contest-teams", classes="panel")
        yield GameBoard(id="contest-best", classes="panel")

    def on_mount(self) -> None:
        for board, title in zip(self.query(Board), ("Volunteers", "Teams", "Its best game"), strict=True):
            board.border_title = title
        self.query_one(GameBoard).border_subtitle = "Enter watches it"

    def show(self, notices: Notices) -> None:
        leaders, head = notices.leaders, self.query_one(Line)
        challenge = leaders.challenge if leaders else None
        if challenge and self.has_class("-none"):  # while hidden, it could not have the focus
            self.call_after_refresh(self.query_one(GameBoard).focus)
        self.set_class(not challenge, "-none")
        head.border_title = Text(challenge.title if challenge else "Challenge")
        if not (leaders and challenge):
            head.show(_NO_CHALLENGE if leaders else "Waiting for the project")
            return
        head.show(Text("\n").join(_lines(leaders, challenge, _own_place(leaders, notices))))
        people, teams = leaders.challenge_volunteers, leaders.challenge_teams
        names = [name_text(each.name, each.volunteer or "", notices.volunteer) for each in people]
        self._show_places("#contest-volunteers", people, names)
        own_team = notices.own_figures and notices.own_figures.team
        names = [
            Text(each.name, "bold green" if own_team and own_team.team == each.name else "") for each in teams
        ]
        self._show_places("#contest-teams", teams, names)
        best = leaders.challenge_best
        self.query_one(GameBoard).show_games([best] if best else [], notices.volunteer)

    def _show_places(self, board: str, places: Sequence[ListedPlace], names: list[Text]) -> None:
        columns = {
            "#": [number_text(each.rank) for each in places],
            "Credit": [Text(short_number(int(each.credit)), justify="right") for each in places],
            "Name": names,
        }
        self.query_one(board, Board).show(columns, narrowest={"Name": 6})

"""The volunteer's terminal app: a status line, the tabs, and the keys that work everywhere."""

from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer, TabbedContent, TabPane

from beggar.errors import BeggarError
from beggar.protocol.messages import AskLeaders, AskOwnFigures, Message
from beggar.text import counted
from beggar_client.tui.celebration import Celebration
from beggar_client.tui.challenge import ChallengePage
from beggar_client.tui.dashboard import Dashboard
from beggar_client.tui.events import EventLog
from beggar_client.tui.help import HelpScreen
from beggar_client.tui.leaderboards import Leaderboards
from beggar_client.tui.project import ProjectPage
from beggar_client.tui.replay import Replay
from beggar_client.tui.settings import SettingsForm, save_settings
from beggar_client.tui.welcome import WelcomeScreen
from beggar_client.tui.widgets import GameBoard, Line, shortened
from beggar_client.tui.you import YouPage
from beggar_client.volunteer.volunteer import Volunteer

_REFRESH_SECONDS, _BADGE_SECONDS = 1.0, 20.0
_FOCUS = {  # by tab
    "dashboard": "#longest",
    "leaders": "#games",
    "replay": "Replay",
    "settings": "Tabs",
    "project": "ProjectPage",
    "you": "YouPage",
    "challenge": "#contest-best",
}
_REPORTS: dict[str, list[Message]] = {  # what the project is asked for while a tab shows
    "leaders": [AskLeaders()],
    "project": [AskLeaders()],
    "you": [AskOwnFigures()],
    "challenge": [AskLeaders(), AskOwnFigures()],
}


class BeggarApp(App[None]):
    CSS_PATH = "app.tcss"
    TITLE = "Beggar"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "WelcomeScreen Input, #longest"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(f"{key},f{key}", f"show('{tab}')", show=False) for key, tab in enumerate(_FOCUS, start=1)),
        Binding("question_mark", "help", "Help"),
        Binding("p", "toggle_paused", "Pause search"),
        Binding("f", "finish", "Finish & quit"),
        Binding("w", "watch_best", show=False),
        Binding("q", "quit", "Quit"),
        Binding("ctrl+c", "quit", show=False, priority=True),
        Binding("escape", "leave_field", show=False),
    ]

    def __init__(self, volunteer: Volunteer, events: EventLog) -> None:
        super().__init__()
        self.animation_level = "none"  # the cores have better things to do
        self._volunteer = volunteer
        self._status, self._tabs = Line(id="status"), TabbedContent()
        self._dashboard, self._leaderboards = Dashboard(volunteer, events), Leaderboards()
        self._replay, self._project, self._celebration = Replay(), ProjectPage(), Celebration()
        self._you, self._challenge = YouPage(volunteer), ChallengePage()
        self._badges_shown = 0

    async def show_until_stopped(self) -> None:
        """Return when the user quits, or once the volunteer has stopped."""
        await self.run_async()
        if self.return_code:
            raise BeggarError("the screen failed; --headless runs without it")

    async def _exit_with_volunteer(self) -> None:
        await self._volunteer.has_stopped.wait()
        self.exit()

    def compose(self) -> ComposeResult:
        yield self._status
        panes = (
            self._dashboard,
            self._leaderboards,
            self._replay,
            SettingsForm(self._volunteer),
            self._project,
            self._you,
            self._challenge,
        )
        with self._tabs:
            for key, (tab, pane) in enumerate(zip(_FOCUS, panes, strict=True), start=1):
                yield TabPane(f"{key} {tab.capitalize()}", pane, id=tab)
        yield self._celebration
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.set_interval(_REFRESH_SECONDS, self._follow)
        self.call_after_refresh(self._follow)
        self.run_worker(self._exit_with_volunteer())
        preferences = self._volunteer.settings.current
        if not (self._volunteer.home.memory.was_welcomed or preferences.name or preferences.team):
            self.push_screen(WelcomeScreen(), self._welcomed)

    def _welcomed(self, profile: dict[str, str] | None) -> None:
        self._volunteer.home.remember(was_welcomed=True)
        if profile:
            self.notify(save_settings(self._volunteer, profile).plain, markup=False)

    def _status_text(self) -> Text:
        volunteer, notes = self._volunteer, []
        if not volunteer.link.is_online and volunteer.stock.units:
            unfinished = len(volunteer.stock.unfinished)
            results = len(volunteer.stock.units) - unfinished
            notes.append(f"{counted(unfinished, 'unit')} in hand, {counted(results, 'result')} to send")
        if volunteer.last_unit:
            notes.append("Quitting after this unit")
        status = volunteer.notices.status
        if status.paused:
            notes.append("Paused")
        if status.invitations:
            notes.append("Others can join: see 5")
        if status.upgrade:
            notes.append("An upgrade is offered: see 5")
        name = shortened(Text(status.project_name or "Beggar", "bold"), self.size.width // 3)
        return Text.assemble(name, "  ", " · ".join([*notes, status.connection]))

    def _follow(self) -> None:
        if not self._dashboard.is_attached or not self.is_running:  # the timer may fire once more on exit
            return
        notices = self._volunteer.notices
        self._status.show(self._status_text())
        self._dashboard.follow()
        if notices.leaders:
            self._leaderboards.show(notices.leaders, notices.volunteer)
        if self._tabs.active == "project":
            self._project.show(notices, self._volunteer.home.folder)
        elif self._tabs.active == "you":
            self._you.follow()
        elif self._tabs.active == "challenge":
            self._challenge.show(notices)
        self._celebration.follow(notices.new_best)
        self._announce_badges()

    def _announce_badges(self) -> None:
        if new := self._volunteer.notices.rewards.new_badges[self._badges_shown :]:
            self._badges_shown += len(new)
            title = f"You earned {counted(len(new), 'badge')}! See 6"
            self.notify(
                "\n".join(f"★ {name}" for name in new[-5:]), title=title, timeout=_BADGE_SECONDS, markup=False
            )

    def on_tabbed_content_tab_activated(self) -> None:
        self._volunteer.conversation.wanted_reports = _REPORTS.get(self._tabs.active, ())
        self._volunteer.link.wake()
        self.set_timer(0.15, self._follow)  # by when the coordinator has usually answered

    def on_game_board_picked(self, event: GameBoard.Picked) -> None:
        self._replay.load(event.game.deal, event.game.rules)
        self.action_show("replay")

    def action_watch_best(self) -> None:
        if (best := self._celebration.best) and best.game:
            self.post_message(GameBoard.Picked(best.game))

    def action_show(self, tab: str) -> None:
        self._tabs.active = tab
        self._tabs.query(_FOCUS[tab]).first().focus()

    def action_help(self) -> None:
        self.push_screen(HelpScreen())

    def action_leave_field(self) -> None:
        self.action_show(self._tabs.active)

    def action_toggle_paused(self) -> None:
        self._volunteer.settings.override(paused=not self._volunteer.settings.current.paused)
        self._volunteer.follow_settings()
        self._follow()

    def action_finish(self) -> None:
        self._volunteer.toggle_finishing()
        self._follow()

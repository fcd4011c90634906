"""Pilot tests: the real app, a real volunteer and a real coordinator."""

import logging
import re

import pytest
from textual.widgets import Input, RichLog, TabbedContent

from beggar.game.cards import write_deal
from beggar.game.records import WORLD_RECORD
from beggar.protocol.messages import About, NewsItem, Software
from beggar.protocol.messages import Welcome as WelcomeMessage
from beggar_client.network.address import Address
from beggar_client.tui.replay import Replay, SeekBar
from beggar_client.tui.welcome import WelcomeScreen
from beggar_client.tui.widgets import Board, round_marks
from support.known import CASELLA
from support.peers import listed_game, standing
from support.site import call

NASTY = "[/x]\x1b[31m\u202e\U0001f0a1 \u05e9\u05dc\u05d5\u05dd"
SHOWN = "[/x][31m\U0001f0a1 \u05e9\u05dc\u05d5\u05dd"


async def test_the_first_run_asks_once_for_a_public_name(running, coordinator):
    async with running() as driver:
        await driver.sees("are public")
        assert driver.app.screen.query_one(".panel").region.x == 10  # a box in the middle
        await driver.pilot.press(*"Quin", "enter", *"Aces", "enter")
        await driver.until(lambda: coordinator.sql("SELECT name, team FROM volunteers") == [("Quin", "Aces")])
    async with running() as driver:
        await driver.sees("Quin")
        assert not isinstance(driver.app.screen, WelcomeScreen)


async def test_the_question_lets_q_quit_and_can_be_skipped_for_good(running):
    async with running(paused=True) as driver:
        await driver.sees("are public")
        await driver.pilot.press("q")
        assert driver.app.return_code == 0
    async with running(paused=True) as driver:
        await driver.sees("are public")
        await driver.pilot.press("right", "q")
        assert driver.app.screen.query_one(Input).value == "q"
        await driver.pilot.press("escape")
    async with running(paused=True) as driver:
        assert (isinstance(driver.app.screen, WelcomeScreen), driver.volunteer.settings.current.name) == (
            False,
            "",
        )


async def test_a_loop_campaign_shows_its_loops_under_their_finder(running, coordinator):
    assert coordinator.url
    coordinator.command("campaign", "add", "--kind", "loops")
    coordinator.command("campaign", "pause", 1)
    async with running((140, 42), name="Ann", cpu_share=100) as driver:
        await driver.sees("★ You built", "Search: loop hunt", "loop engine", "latest loops", "Loops found")
        await driver.sees("seeds a second")
        await driver.pilot.press("p", "2")
        await driver.until(lambda: re.search(r"loop [\d,]+ +Ann", driver.screen) and "Teams" in driver.screen)


@pytest.mark.parametrize("size", [(80, 24), (140, 42)])
async def test_the_dashboard(running, coordinator, size):
    async with running(size, name="Ann", cpu_share=100) as driver:
        await driver.sees("★ A new personal best")
        await driver.sees("Connected to", "classic, standard deck", "deals a second", "left", "1 of 1", "•")
        await driver.sees("World record 8,344 cards", "credited")
        await driver.pilot.press("p")
        await driver.sees("Paused: you asked for it")
        await driver.until(
            lambda: len(driver.volunteer.stock.unfinished) == len(driver.volunteer.stock.units)
        )
        await driver.until(
            lambda: (
                f"Project best {coordinator.sql('SELECT max(cards) FROM families')[0][0]:,}" in driver.screen
            )
        )
        deals = driver.volunteer.stock.runner.deals
        await driver.pilot.press("p")
        await driver.until(lambda: driver.volunteer.stock.runner.deals > deals)
        coordinator.kill()
        await driver.sees("Offline", "to send")


async def test_leaderboards_are_live_harmless_and_lead_to_the_replay(running, coordinator, processes):
    async with running((100, 24), name="Ann", paused=True) as driver:
        await driver.pilot.click("#--content-tab-leaders")
        await driver.sees("Volunteers", "Teams")
        processes.client(coordinator.url, "other", "--name", NASTY, "--team", "[b]old", "--units", 1)
        await driver.sees(SHOWN, "[b]old")
        assert not {"\x1b", "\u202e"} & set(driver.screen)
        await driver.pilot.press("2", "down", "enter")
        replay = driver.app.query_one(Replay)
        await driver.until(lambda: replay.game)
        second = driver.volunteer.notices.leaders.games[1]
        assert (write_deal(replay.game.deal), driver.app.query_one(TabbedContent).active) == (
            second.deal,
            "replay",
        )
        await driver.sees(f"of {second.cards:,}", "Seat 1")
        await driver.pilot.press("1")
        logging.getLogger("beggar_client").warning("[/x] stays text")
        await driver.until(
            lambda: "[/x] stays" in "".join(line.text for line in driver.app.query_one(RichLog).lines)
        )


async def test_a_submitted_loop_for_three_is_listed_and_replayed(running, coordinator):
    deal = "AA-J-KJ-J---------/QJK-----------A--/--AKQ---Q----QK--"
    assert coordinator.port
    coordinator.command("campaign", "add", "--rules", "knockout", "--players", 3)
    assert call(f"{coordinator.url}/api/games", {"deal": deal, "name": "Bo"})[1]["listing"]
    async with running((150, 30), name="Ann", paused=True) as driver:
        await driver.pilot.press("2")
        await driver.sees("submitted: Bo (unverified), into Long 2026's", deal)
        await driver.pilot.press("enter")
        await driver.sees("Never ends", "Seat 3")


async def test_the_replay_by_keyboard_and_mouse(running):
    async with running(name="Ann", paused=True) as driver:
        pilot, replay = driver.pilot, driver.app.query_one(Replay)
        await pilot.press("3")
        await driver.sees("Nessler 2022")
        await driver.until(lambda: replay.card > 1)
        await pilot.press("space", "home", *["right"] * 8, "left")
        assert (replay.card, replay.is_playing) == (7, False)
        await driver.sees("Seat 1  22 J--Q---------QAKQJJ-QK", "Pile     7 ------A", "q Quit")
        await pilot.press("pagedown", "plus")
        await driver.sees("Card 424 of 8,344", "10 cards/s")
        await pilot.click(SeekBar, offset=(38, 0))
        assert replay.card == pytest.approx(8344 / 2, abs=100)
        await pilot.click("#end")
        await driver.sees("Card 8,344 of 8,344, trick 1,164", "Seat 1   0")

        await driver.enter("Replay Input", "[/x]")
        await driver.sees("is no card")
        await driver.enter("Replay Input", "A-/-/--/K---")
        await driver.sees("seat 4 wins", "Card 6 of 6")
        await driver.enter("Replay Input", CASELLA)
        await driver.sees("Never ends")
        await pilot.press("end")
        await driver.until(lambda: replay.is_playing and 34 <= replay.card < 400)

        await driver.enter("Replay Input", "AA-J-KJ-J---------/QJK-----------A--/--AKQ---Q----QK--")
        await driver.sees("Never ends", "Seat 3", "Pile", "q Quit")
        await pilot.press("end")
        entry = replay.game.cards - replay.game.cycle_cards
        await driver.until(lambda: replay.is_playing and entry <= replay.card < replay.game.cards)


async def test_help_fits_the_smallest_screen_and_any_key_closes_it(running):
    async with running(name="Ann", paused=True) as driver:
        await driver.sees("? Help")
        await driver.pilot.press("question_mark")
        await driver.sees(
            "Dashboard: this machine", "once the project has checked it", "any other key closes"
        )
        await driver.pilot.press("p")
        assert ("any other key" in driver.screen, driver.volunteer.settings.current.paused) == (False, True)
        await driver.pilot.press("question_mark", "q")
        assert driver.app.return_code == 0


async def test_settings_are_saved_and_applied_at_once(running, coordinator, tmp_path):
    async with running(name="Ann, whose name is wider than its field") as driver:
        await driver.pilot.press("4")
        await driver.sees("CPU share", "Ann, whose name")
        await driver.enter("#cpu_share", "500")
        await driver.sees("cannot be '500'")
        await driver.enter("#cpu_share", "25")
        await driver.enter("#name", NASTY)
        await driver.pilot.click("#pause_on_battery")
        await driver.pilot.press("escape", "1")
        await driver.sees("1 core at 25%", SHOWN)
    saved = (tmp_path / "settings.toml").read_text(encoding="utf-8")
    assert ("cpu_share = 25" in saved, "pause_on_battery = true" in saved) == (True, True)
    assert coordinator.sql("SELECT name FROM volunteers") == [(SHOWN,)]


async def test_finish_this_unit_and_quit(running, coordinator):
    async with running(name="Ann", paused=True) as driver:
        await driver.until(lambda: driver.volunteer.stock.units)
        unit = driver.volunteer.stock.unfinished[0].unit
        await driver.pilot.press("f")
        await driver.sees("Quitting after this unit")
        await driver.pilot.press("p")
        await driver.until(driver.work.done)
    await driver.until(
        lambda: coordinator.sql("SELECT credit FROM units WHERE id = ?", unit.id) == [(unit.count,)]
    )


async def test_the_projects_voice_a_record_and_long_names_fit_every_size(running):
    async with running((120, 36), name="Ann", paused=True) as driver:
        notices, pilot = driver.volunteer.notices, driver.pilot
        await driver.until(lambda: notices.standing)
        games = (listed_game(name="W" * 40), listed_game(name="W" * 40, deal="J--Q/--K-", cards=8))
        notices.got_standing(
            standing(campaign=notices.standing.campaign, games=games, statements=("signed",))
        )
        await driver.sees("★ A find by WWW", "8,344  Nessler 202", f"8  {'W' * 11}", WORLD_RECORD.deal)
        for size in ((80, 24), (100, 30), (200, 50)):
            await pilot.resize_terminal(*size)
            board = driver.app.query_one("#longest", Board)
            await driver.until(lambda board=board: 0 < board.virtual_size.width <= board.size.width)
        await pilot.press("w")
        await driver.sees("of 8,344")

        await pilot.press("5")
        await driver.until(lambda: notices.leaders)
        notices.got_leaders = lambda _: None  # or the real coordinator's words would replace these
        about = About(
            name=NASTY,
            description="[b]Long",
            contact="ann@example.org",
            news=(NewsItem(time=86400 * 45, title="We began"),),
        )
        welcome = WelcomeMessage(nonce=bytes(16), about=about, software=Software(version="10", url="b.whl"))
        notices.went_online(notices.status.project, welcome)
        await driver.sees(
            f" {SHOWN}  Paused · An upgrade", "[b]Long", "ann@example.org", "1970-02-1", "We began"
        )
        await driver.sees("beggar verify", "b.whl", f"?view=volunteer&id={notices.volunteer}")
        notices.invite([Address("http://den:8344")])
        await driver.sees("Others can join: see 5", "beggar join 'http://den:8344'")


@pytest.mark.parametrize(
    ("low", "high", "least_step", "marks"),
    [(3030, 3883, 100, [3000, 3500, 4000]), (0.1, 0.1, 1, [0, 1]), (31.5, 56.5, 1, [30, 40, 50, 60])],
)
def test_an_axis_has_round_marks(low, high, least_step, marks):
    assert round_marks(low, high, least_step) == marks

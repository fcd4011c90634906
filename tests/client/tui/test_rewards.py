"""Challenges, badges, history and machines, on the screen."""

import re
import shutil
import time

from textual.widgets import Sparkline

from beggar.game.cards import write_deal
from beggar.protocol.messages import ListedChallenge, ListedDay
from beggar.text import short_number
from beggar_client.tui.challenge import countdown
from beggar_client.tui.days import speed_by_day
from beggar_client.tui.replay import Replay
from beggar_coordinator.commands.options import open_store
from beggar_coordinator.store import volunteers
from support.site import call

DAY = 86_400


async def rest(driver):
    """Pause, and wait until all that was searched has its receipt."""
    volunteer = driver.volunteer
    await driver.pilot.press("p")
    volunteer.stock.hand_back(volunteer.stock.unfinished)
    await driver.until(lambda: len(volunteer.stock.unfinished) == len(volunteer.stock.units))


async def test_a_challenge_from_its_countdown_to_its_result(running, coordinator, processes):
    def move(column, moment):
        with open_store(coordinator.home, writes=True) as store:
            store.run(f"UPDATE challenges SET {column} = ?", int(moment))

    async with running(name="Ann", team="Red", paused=True, cpu_share=50) as driver:
        await driver.pilot.press("7")
        await driver.sees("There is none just now")
        coordinator.command("challenge", "add", "[/b] Cup", "--start", "2400-01-01", "--end", "2400-01-03")
        await driver.sees("[/b] Cup", "Starts in", "count, for you and your team")
        move("start", time.time() - 1)
        bo = processes.client(coordinator.url, "[i]Bo", "--team", "[/]Blue", "--units", 1)
        await driver.sees("Ends in", "[i]Bo", "[/]Blue", "You have no credit in it")
        assert (bo.wait(), "A challenge is on: [/b] Cup." in bo.output) == (0, True)
        await driver.pilot.press("p")
        await driver.sees("Your rank is 1")
        await rest(driver)
        move("end", time.time() + 1)
        await driver.sees("Ended. Winning team: Red. Winning volunteer: Ann")
        page = call(f"{coordinator.url}/api/challenges/1")[1]
        places = page["volunteers"] + page["teams"]
        assert len(places) == 4
        for each in places:
            row = rf"{each['rank']} +{short_number(int(each['credit']))} +{re.escape(each['name'])}"
            assert re.search(row, driver.screen), driver.screen
        await driver.pilot.press("enter")
        replay = driver.app.query_one(Replay)
        await driver.until(lambda: replay.game)
        assert write_deal(replay.game.deal) == page["best"]["deal"]
        await driver.pilot.press("1")
        await driver.sees("[/b] Cup · Ended · Your rank: 1")


async def test_badges_history_machines_and_games_outlast_a_restart(running, coordinator, processes, tmp_path):
    async with running(name="Ann", team="[b]Red", cpu_share=50) as driver:
        notices = driver.volunteer.notices
        await driver.until(lambda: notices.credited_units)
        with open_store(coordinator.home, writes=True) as store:
            volunteers.add_credit(store, notices.volunteer, 1, 20 * 10**9, 1, time.time() - 20 * DAY)
        await driver.sees("See 6", "★ 10 billion credit")
        await rest(driver)
    best = driver.volunteer.long_games.best_of_run
    (tmp_path / "Ann").mkdir()
    shutil.copy(tmp_path / "home" / "volunteer.key", tmp_path / "Ann")

    async with running((140, 42), name="Ann", team="[b]Red", paused=True) as driver:
        await driver.sees("•", "1 of 1")
        await driver.pilot.press("6")
        await driver.sees("rank 1 of 1", "Team    [b]Red: 20.", "★ 1 billion credit", "Your machines: 1")
        await driver.sees("100 billion credit, in about", f"{best.cards:,}", best.deal[:30], "Your team's")
        assert "10 billion credit" not in driver.volunteer.notices.rewards.new_badges
        assert driver.screen.count("Peak 20.0 billion") == 2
        bars = driver.app.query_one("#own-days Sparkline", Sparkline).data
        assert (bars[1], len(bars) >= 22, any(bars[2:-2])) == (20e9, True, False)
        other = processes.client(coordinator.url, "Ann", "--units", 1)
        await driver.until(lambda: len(re.findall(r"/s +just now +beggar", driver.screen)) == 2)
        assert (other.wait(), "Beggar ran for" in other.output) == (0, True)

        await driver.pilot.resize_terminal(80, 24)
        await driver.sees("this one", "Your machines: 2", "Next", f"{best.cards:,}")
        await driver.pilot.press("5")
        await driver.sees("Volunteers by day", "Peak 1 ", "credit a second", "There is no news")
        await driver.pilot.press("6", "tab", "tab", "enter")
        await driver.sees(f"of {best.cards:,}", "Seat 1")


def test_a_countdown():
    challenge = ListedChallenge(id=1, title="Cup", start=2 * DAY, end=3 * DAY)
    assert [countdown(challenge, now) for now in (DAY - 61, 2 * DAY + 1, 3 * DAY - 0.5, 3 * DAY)] == [
        "Starts in 1 day, 00:01:01",
        "Ends in 23:59:59",
        "Ends in 00:00:01",
        "Ended",
    ]


def test_todays_speed_is_over_the_part_that_has_passed(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1.25 * DAY)
    history = [ListedDay(day=day, credit=str(DAY)) for day in ("1970-01-01", "1970-01-02")]
    assert speed_by_day(history) == {"1970-01-01": 1, "1970-01-02": 4}

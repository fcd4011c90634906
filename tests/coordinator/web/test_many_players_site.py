"""`knockout` in real Chromium: a tab's relatives, and an endless deal that is submitted and watched."""

import re

import pytest
from playwright.sync_api import expect

from support.processes import eventually
from support.tabs import START, credit, operate, press, stop

INTO_LONGS_CYCLE = "AA-J-KJ-J---------/QJK-----------A--/--AKQ---Q----QK--"


@pytest.fixture
def coordinator(processes):
    coordinator = processes.coordinator()
    operate(coordinator, "campaign", "pause", 1)
    operate(coordinator, "campaign", "add", "--rules", "knockout", "--players", 3)
    eventually(lambda: coordinator.sql("SELECT 1 FROM campaigns WHERE id = 2 AND sampled"))
    return coordinator


def test_a_tab_sends_relatives_for_three_and_is_paid(coordinator, tabs):
    tab, sent = tabs(coordinator.join_url), []
    tab.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(str(frame))))
    press(tab, START)
    relative = re.compile("[-JQKA]{18}/[-JQKA]{17}/[-JQKA]{17}")
    eventually(lambda: tab.evaluate("0") or any(map(relative.search, sent)))
    stop(tab)
    assert credit(coordinator) > 0
    assert coordinator.sql("SELECT * FROM refusals") == []


def test_an_endless_deal_for_three_is_submitted_listed_and_replayed(coordinator, tabs):
    tab = tabs(f"{coordinator.url}/?view=submit")
    tab.get_by_label("Your name").fill("Bo")
    tab.get_by_label("Deal").fill(INTO_LONGS_CYCLE)
    tab.get_by_label("Deal").press("Enter")
    expect(tab.get_by_text("It never ends")).to_be_visible()
    tab.goto(f"{coordinator.url}/?view=loops")
    row = tab.get_by_role("row").filter(has_text=INTO_LONGS_CYCLE)
    expect(row).to_contain_text(re.compile("Bo.*runs into.*Long 2026"))
    row.locator("a.deal").click()
    expect(tab.get_by_role("heading", name="A game that never ends")).to_be_visible()
    expect(tab.get_by_text("Seat 3").first).to_be_visible()

"""`knockout` in real Chromium: a tab's relatives, and an endless deal that is submitted and watched."""

import re

import pytest

from support.processes import eventually
from support.tabs import START, credit, operate, press, stop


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

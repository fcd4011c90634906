"""The main jobs in an ordinary Firefox, which Playwright cannot drive. Only `make test-firefox` runs this."""

import json
import os
import shutil

import pytest
from marionette_driver.marionette import Marionette

from beggar.game.records import WORLD_RECORD
from beggar.protocol.keys import Key
from support.ledger import assert_books_balance
from support.processes import PATIENCE, eventually
from support.site import static_host
from support.tabs import START, credit, outbox, stored

QUIET = {"network.proxy.type": 0, "toolkit.telemetry.enabled": False}  # Marionette turns off the rest


class Tab:
    def __init__(self, firefox):
        self.firefox = firefox

    def evaluate(self, expression):
        return self.firefox.execute_script(f"return {expression}", sandbox=None)

    def find(self, selector, text=""):
        """Wait for a visible element that holds the text."""
        every = f"[...document.querySelectorAll({json.dumps(selector)})]"
        script = (
            f"{every}.find((each) => each.checkVisibility() && each.innerText.includes({json.dumps(text)}))"
        )
        return eventually(
            lambda: self.evaluate(script),
            lambda: f"no {selector} in: " + self.evaluate("document.body.innerText")[:900],
        )

    def press(self, name):
        self.find("button", name).click()

    def reaches(self, state):
        self.find(f"#search-panel[data-state={state}]")


@pytest.fixture
def tab(tmp_path):
    program = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "install Firefox (Debian's is firefox-esr), or name it in FIREFOX"
    options = {"headless": True, "prefs": QUIET, "gecko_log": str(tmp_path / "firefox.log")}
    firefox = Marionette(port=0, app="fxdesktop", bin=program, startup_timeout=PATIENCE, **options)
    try:
        firefox.start_session()
        yield Tab(firefox)
    finally:
        firefox.cleanup()


def test_a_tab_earns_credit_and_loses_nothing_in_a_reload_or_an_outage(processes, tab):
    coordinator = processes.coordinator(unit_seconds=300)
    tab.firefox.navigate(coordinator.join_url)
    tab.press(START)
    tab.find("#search-panel dl a[href*=volunteer]")
    tab.find("#search-panel summary").click()
    tab.find("#search-panel form input").send_keys("Zoë")
    tab.press("Save")
    tab.find("#search-panel p", "Saved.")
    results = eventually(lambda: outbox(tab, least_seeds=10_000))
    tab.firefox.refresh()
    tab.press(START)
    tab.reaches("searching")
    results |= eventually(lambda: outbox(tab, least_seeds=10_000))
    coordinator.kill()
    tab.press("Stop")
    tab.reaches("unsent")
    coordinator = processes.coordinator(port=coordinator.port)
    tab.reaches("stopped")
    paid = dict(coordinator.sql("SELECT id, credit FROM units"))
    assert all(paid[unit] >= count for unit, count in results.items())
    tab.find("#search-panel dd", f"{credit(coordinator):,}")
    assert coordinator.sql("SELECT name FROM volunteers") == [("Zoë",)]
    assert coordinator.sql("SELECT * FROM refusals") == []
    assert_books_balance(coordinator.sql)


def test_every_page_is_drawn_live_and_exported_and_a_deal_is_submitted(live, export, tab):
    with static_host(export(live.home)) as exported:
        for url in (f"{live.url}/", exported):
            tab.firefox.navigate(url)
            tab.find("main h1", "Beggar-My-Neighbour")
            links = "[...document.querySelectorAll('header nav a')].filter((each) => each.checkVisibility())"
            views = tab.evaluate(f"{links}.map((each) => each.search.split('=')[1])")
            assert len(views) >= 7
            for view in views:
                tab.find(f"header nav a[href='?view={view}']").click()
                tab.find(f"main .view-{view} h1")
                assert not tab.evaluate("document.querySelector('main .problem')")
            tab.firefox.navigate(f"{url}?view=volunteers&name=ann")
            tab.find("main a[href*='view=volunteer&']", "Ann").click()
            tab.find("main .view-volunteer a[href*='view=game&']").click()
            tab.find("main .view-game h1", "cards")
            tab.firefox.navigate(f"{url}?view=submit")
            tab.find("main textarea").send_keys(WORLD_RECORD.deal)
            tab.find("main form button").click()
            tab.find("main", f"{WORLD_RECORD.cards:,} cards")


def test_an_export_hands_over_its_key(live, export, tab, tmp_path):
    (key := Key()).save(tmp_path / "key")
    with static_host(export(live.home)) as url:
        tab.firefox.navigate(url)
        tab.evaluate(
            f"localStorage['beggar.key'] = JSON.stringify({json.dumps((tmp_path / 'key').read_text())})"
        )
        tab.press(START)
        tab.find("#search-panel", "Your key has moved")
        assert "beggar.key" not in stored(tab)
    (opened,) = set(tab.firefox.window_handles) - {tab.firefox.current_window_handle}
    tab.firefox.switch_to_window(opened)
    tab.find("#search-panel", "has handed over the key")
    tab.press(START)
    eventually(lambda: live.sql("SELECT 1 FROM credits WHERE volunteer = ?", key.fingerprint))

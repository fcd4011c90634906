"""Working the panel of a Playwright page, as a visitor does."""

import json

from playwright.sync_api import expect

from support.processes import COORDINATOR, eventually, run

START = "Search in this browser"


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def figure(tab, name):
    return tab.locator("#search-panel dl div").filter(has_text=name).locator("dd")


def reaches(tab, state):
    expect(tab.locator("#search-panel")).to_have_attribute("data-state", state)


def stored(tab):
    return json.loads(tab.evaluate("JSON.stringify(localStorage)"))


def outbox(tab, least_seeds=0):
    """The seeds of each result that the browser keeps, by unit."""
    results = (
        json.loads(json.loads(text)["body"]) for name, text in stored(tab).items() if ".result." in name
    )
    return {result["unit"]: result["count"] for result in results if result["count"] >= least_seeds}


def stop(tab):
    press(tab, "Stop")
    reaches(tab, "stopped")
    eventually(lambda: not tab.evaluate("navigator.locks.query()")["held"] and not tab.workers)
    assert not outbox(tab)


def credit(coordinator):
    return coordinator.sql("SELECT coalesce(sum(deals), 0) FROM credits")[0][0]


def operate(coordinator, *arguments):
    assert coordinator.url  # it has made its home
    done = run(*arguments, "--home", coordinator.home, program=COORDINATOR)
    assert done.returncode == 0, done.stderr

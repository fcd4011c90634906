"""Challenges, teams and badges in real Chromium, earned by real clients."""

import json
import re
import shutil
import subprocess
import time
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from beggar_coordinator.store import volunteers
from beggar_coordinator.store.database import Store
from support.processes import eventually
from support.site import call, spoilt_labels, static_host
from support.tabs import START, operate, press, reaches, stop

DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 640}
TITLE, RED, BLUE = "Red <b>against</b> Blue", "Red/Kites & Co", "Blue Jays"
LOGGING = "--log-format", "json", "--log-level", "debug"


def add_challenge(coordinator):
    """It runs for three hours from the next whole second, which this waits for."""
    start = int(time.time()) + 1
    first, last = (datetime.fromtimestamp(start + seconds, UTC).isoformat() for seconds in (0, 3 * 3600))
    operate(coordinator, "challenge", "add", TITLE, "--start", first, "--end", last)
    eventually(lambda: time.time() >= start)


def write(coordinator, change, *arguments):
    with closing(Store(coordinator.home / "beggar.db")) as store, store.transaction():
        change(store, *arguments)


class Contest:
    """Real clients, and what their receipts add up to."""

    def __init__(self, processes):
        self.processes, self.volunteers, self.teams = processes, Counter(), Counter()
        self.coordinator = processes.coordinator(*LOGGING)

    def restart(self):
        port = self.coordinator.port
        assert self.coordinator.stop() == 0
        self.coordinator = self.processes.coordinator(*LOGGING, port=port)
        assert self.coordinator.url

    def work(self, name, team, counts=True):
        client = self.processes.client(self.coordinator.url, name, "--team", team, "--units", 1)
        assert client.wait() == 0
        for unit in re.findall(r"Unit (\w+) credited", client.output):
            credit = json.loads(self.coordinator.says(rf'{{.*"judged".*"unit": "{unit}.*}}'))["credit"]
            if counts:
                self.volunteers[name] += int(credit)
                self.teams[team] += int(credit)

    def is_shown_on(self, page):
        for label, receipts in (("Teams", self.teams), ("Volunteers", self.volunteers)):
            rows = page.get_by_role("list", name=label).get_by_role("listitem")
            expect(rows).to_have_count(len(receipts))
            for name, credit in receipts.items():
                row = rows.filter(has=page.get_by_role("link", name=name, exact=True))
                expect(row.locator("strong")).to_have_attribute("title", f"{credit:,}")
                expect(row.locator(".rank")).to_have_text(
                    str(1 + sum(each > credit for each in receipts.values()))
                )


def looks_right(page):
    for size in (PHONE, DESKTOP):
        page.set_viewport_size(size)
        eventually(lambda width=size["width"]: page.evaluate("document.documentElement.scrollWidth") <= width)
        eventually(lambda: spoilt_labels(page) == [])
    assert not re.search(r"NaN|undefined|null|false|\[object|cannot be shown", page.inner_text("main"))
    assert page.locator("main b").count() == 0


def test_a_challenges_standings_equal_the_receipts(processes, tabs, export):
    contest = Contest(processes)
    contest.work("ann", RED, counts=False)
    add_challenge(contest.coordinator)
    contest.work("ann", RED)
    contest.work("bo", BLUE)
    live, page = f"{contest.coordinator.url}/", tabs("about:blank")
    page.emulate_media(reduced_motion="reduce")
    page.clock.install()
    page.goto(live)
    expect(page.get_by_role("timer")).to_have_text(re.compile("^Ends in [23] hours"))
    contest.is_shown_on(page)
    page.get_by_role("link", name=TITLE).click()
    expect(page.locator("h1")).to_have_text(TITLE)

    contest.work("cy", BLUE)
    contest.work("cy", RED)
    page.clock.fast_forward(15_000)
    contest.is_shown_on(page)
    best = call(f"{live}api/challenges/1")[1]["best"]
    expect(page.locator("a.deal")).to_have_text(best["deal"])
    contest.restart()
    page.reload()
    contest.is_shown_on(page)
    contest.work("bo", BLUE)

    with static_host(export(contest.coordinator.home)) as exported:
        page.goto(f"{exported}?view=challenge&id=1")
        contest.is_shown_on(page)
        expect(page.locator("main")).to_contain_text("not final")
        write(contest.coordinator, Store.run, "UPDATE challenges SET end = ?", int(time.time()) + 1)
        eventually(lambda: call(f"{live}api/challenges/1")[1]["over"])
        export(contest.coordinator.home)
        for site in (live, exported):
            page.goto(site)
            page.get_by_role("navigation").get_by_role("link", name="Challenges").click()
            page.get_by_role("link", name=TITLE).click()
            expect(page.locator("h1")).to_have_text(TITLE)
            expect(page.get_by_role("timer")).to_have_text("Finished")
            expect(page.locator(".winner")).to_contain_text(contest.teams.most_common(1)[0][0])
            contest.is_shown_on(page)
            looks_right(page)

            page.get_by_role("list", name="Teams").get_by_role("link", name=BLUE).click()
            expect(page.locator("h1")).to_have_text(f"Team {BLUE}")
            expect(page.locator("dd span")).to_have_attribute("title", f"{contest.teams[BLUE]:,}")
            expect(page.locator("td.name")).to_have_text(["bo"])
            expect(page.locator("td.total span")).to_have_attribute("title", f"{contest.volunteers['bo']:,}")
            looks_right(page)
            page.get_by_role("link", name="bo", exact=True).click()
            expect(page.locator("h1")).to_have_text("bo")
            expect(page.locator("dd").first).to_have_text(re.compile(r"^\d of 3$"))
            expect(page.get_by_role("list", name="Still to earn")).to_contain_text("at their speed")
            expect(page.locator(".chart rect").first).to_be_visible()
            looks_right(page)
            page.goto(f"{site}?{urlencode({'view': 'team', 'name': RED.upper()})}")
            expect(page.locator("td.name")).to_have_count(2)
            page.get_by_role("link", name="Progress").click()
            expect(
                page.locator("figure", has_text="Volunteers at work").locator("rect").first
            ).to_be_visible()
            looks_right(page)
    assert contest.coordinator.command("check")["ok"]


def test_a_tab_joins_from_a_teams_page_and_hears_of_the_challenge_and_a_badge_once(
    processes, coordinator, tabs
):
    assert processes.client(coordinator.url, "ann", "--team", RED, "--units", 1).wait() == 0
    add_challenge(coordinator)
    tab = tabs(f"{coordinator.url}/?{urlencode({'view': 'team', 'name': RED})}")
    shared = tab.locator(".copyable code").inner_text()
    tab.get_by_role("link", name="Join this team").click()
    expect(tab).to_have_url(shared.partition("#")[0])
    expect(tab.locator("pre:visible").first).to_contain_text(f'" --team "{RED}"')
    press(tab, START)
    press(tab, "Join the team")
    ((volunteer,),) = eventually(
        lambda: coordinator.sql("SELECT id FROM volunteers WHERE name = '' AND team = ?", RED)
    )
    expect(tab.locator(".challenge-line")).to_have_text(
        re.compile(f"{TITLE}. Your rank is 1, with .*Ends in")
    )

    write(coordinator, volunteers.add_credit, volunteer, 1, 10**9, 1, time.time())
    expect(tab.locator(".new-badge")).to_contain_text("1 billion credit")
    stop(tab)
    tab.reload()
    press(tab, START)
    reaches(tab, "searching")
    expect(tab.locator(".challenge-line")).to_contain_text(TITLE)
    assert "1 billion credit" not in " ".join(tab.locator(".new-badge").all_inner_texts())
    stop(tab)
    tab.goto(f"{coordinator.url}/?view=volunteer&id={volunteer}")
    expect(tab.get_by_role("list", name="Badges")).to_contain_text("1 billion credit")


@pytest.mark.parametrize(("shell", "echo"), [("bash", "printf '%s\\n'"), ("pwsh", "/usr/bin/printf '%s\\n'")])
def test_a_teams_name_stays_text_in_the_install_line(coordinator, tabs, shell, echo):
    if not shutil.which(shell):
        pytest.skip(f"it needs {shell}")
    quotable = ["Red Kites", "O'Brien & Zoë; x", "Go Reds!", "$(echo x)", "`echo x`", "--home"]
    others = ['a"; echo x; "', "$x'; echo x; '", "a\u201d; echo x; \u2019", "back\\slash"]
    script = "async (names) => names.map((await import('./parts/invitation.js')).teamOption)"
    options = tabs(f"{coordinator.url}/?view=news").evaluate(script, quotable + others)
    assert options[len(quotable) :] == [""] * len(others)
    said = subprocess.run([shell, "-c", echo + "".join(options)], capture_output=True, encoding="utf-8")
    assert said.stdout.splitlines() == [word for name in quotable for word in ("--team", name)]

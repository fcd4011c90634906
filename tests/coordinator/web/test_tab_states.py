"""What a tab's panel says when there is no work, no coordinator or no welcome, and that it is true."""

import re

from playwright.sync_api import expect

from support.ledger import assert_books_balance
from support.processes import eventually
from support.tabs import START, credit, figure, operate, outbox, press, reaches, stop

DIGIT = re.compile(r"\d")


def panel(tab):
    return tab.locator("#search-panel")


def rename(tab, name):
    tab.get_by_label("Public name").fill(name)
    press(tab, "Save")


def test_a_tab_waits_for_a_campaign_and_its_longest_game_outlasts_one(coordinator, tabs):
    operate(coordinator, "campaign", "pause", 1)
    tab = tabs(coordinator.url)
    press(tab, START)
    reaches(tab, "waiting")
    expect(panel(tab)).to_contain_text("every campaign is paused")
    operate(coordinator, "campaign", "resume", 1)
    expect(figure(tab, "longest game")).to_contain_text(DIGIT)

    operate(coordinator, "campaign", "pause", 1)
    operate(coordinator, "campaign", "add", "--kind", "loops", "--deck", "camicia")
    expect(panel(tab)).to_contain_text("no campaign that a browser can search")
    expect(panel(tab)).not_to_contain_text(re.compile("install|upgrade"))
    expect(figure(tab, "a second")).not_to_contain_text(DIGIT)

    operate(coordinator, "campaign", "add", "--deck", "--------------JJQQKK")
    eventually(lambda: coordinator.sql("SELECT 1 FROM personal_bests WHERE campaign = 3"))
    stop(tab)
    operate(coordinator, "campaign", "retire", 1)
    ((longest,),) = coordinator.sql("SELECT cards FROM personal_bests WHERE campaign = 1")
    expect(figure(tab, "longest game")).to_have_text(f"{longest:,} cards")
    tab.evaluate("for (const name in localStorage) if (name.includes('standing')) delete localStorage[name]")
    tab.reload()
    press(tab, "Your credit and key")
    expect(figure(tab, "longest game")).to_have_text(f"{longest:,} cards")
    reaches(tab, "idle")
    assert not tab.workers


def test_a_second_tab_and_a_banned_one_say_why_and_can_still_erase_a_name(coordinator, tabs):
    operate(coordinator, "campaign", "pause", 1)
    first, second = tabs(coordinator.url), tabs(coordinator.url)
    press(first, START)
    reaches(first, "waiting")
    press(second, START)
    expect(panel(second).get_by_role("alert")).to_have_text(
        "Another tab of this browser is searching already."
    )
    second.get_by_text("Your name, team and key").click()
    rename(second, "Ann")
    expect(second.get_by_text("Saved.")).to_be_visible()
    assert coordinator.sql("SELECT name FROM volunteers") == [("Ann",)]
    assert coordinator.sql("SELECT count(*) FROM machines") == [(1,)]

    operate(coordinator, "volunteer", "ban", "Ann")
    expect(panel(first).get_by_role("alert")).to_have_text(re.compile(r"banned this volunteer\.$"))
    expect(first.get_by_role("button", name=START)).to_be_visible()
    first.get_by_text("Your name, team and key").click()
    rename(first, "Bea")
    expect(first.get_by_text("Not saved")).to_be_visible()
    rename(first, "")
    expect(first.get_by_text("Saved.")).to_be_visible()
    assert coordinator.sql("SELECT name FROM volunteers") == [("",)]


def test_work_and_a_name_from_an_outage_are_said_to_be_unsent_until_they_arrive(processes, tabs):
    coordinator = processes.coordinator(unit_seconds=300)
    tab = tabs("about:blank")
    tab.clock.install()
    tab.goto(coordinator.url)
    press(tab, START)
    expect(figure(tab, "credit")).to_contain_text(DIGIT)
    eventually(lambda: outbox(tab, least_seeds=1))
    coordinator.kill()
    reaches(tab, "offline")
    press(tab, "Stop")
    reaches(tab, "unsent")
    tab.get_by_text("Your name, team and key").click()
    rename(tab, "Ann")
    expect(tab.get_by_text("The project does not have this yet")).to_be_visible()
    tab.clock.fast_forward("01:00:00")
    expect(panel(tab)).to_contain_text(re.compile(r"keeps \d unsent result"))
    expect(panel(tab)).not_to_contain_text(re.compile(r"Thank you|Saved\."))
    results = outbox(tab, least_seeds=10_000)

    operate(coordinator, "campaign", "pause", 1)
    coordinator = processes.coordinator(port=coordinator.port)
    assert coordinator.url
    tab.clock.fast_forward("00:30")
    reaches(tab, "stopped")
    expect(tab.get_by_text("Saved.")).to_be_visible()
    assert coordinator.sql("SELECT name FROM volunteers") == [("Ann",)]
    assert results and results.items() <= dict(coordinator.sql("SELECT id, credit FROM units")).items()
    expect(figure(tab, "credit")).to_have_text(f"{credit(coordinator):,}")


def test_a_small_part_of_a_long_unit_is_paid_for_when_it_is_late_and_on_stop(processes, tabs):
    coordinator = processes.coordinator(program=("-m", "support.crowded"), unit_seconds=300)
    tab = tabs(coordinator.url)
    press(tab, START)
    eventually(lambda: outbox(tab, least_seeds=1_000_000))
    tab.evaluate("const tomorrow = Date.now() + 86_400_000; Date.now = () => tomorrow; 0")
    expect(figure(tab, "credit")).to_contain_text(DIGIT)
    eventually(lambda: outbox(tab, least_seeds=1_000_000))
    stop(tab)
    units = coordinator.sql("SELECT count, credit FROM units ORDER BY issued")
    assert [1_000_000 <= earned < size / 34 for size, earned in units] == [True, True]
    expect(figure(tab, "credit")).to_have_text(f"{credit(coordinator):,}")
    assert_books_balance(coordinator.sql)


def test_a_team_in_the_address_is_offered_and_joined_only_when_asked(coordinator, tabs):
    operate(coordinator, "campaign", "pause", 1)
    tab = tabs(f"{coordinator.url}/?join=%3Cb%3EK%C5%82os+%26+Co")
    press(tab, START)
    reaches(tab, "waiting")
    expect(panel(tab)).to_contain_text("invited to the team <b>Kłos & Co.")
    assert coordinator.sql("SELECT team FROM volunteers") == [("",)]
    press(tab, "Join the team")
    eventually(lambda: coordinator.sql("SELECT team FROM volunteers") == [("<b>Kłos & Co",)])
    expect(panel(tab)).not_to_contain_text("invited")


HANGS_UP_AFTER = """async (messages) => {
  const { Courier } = await import("./volunteer/courier.js"), { Link } = await import("./volunteer/link.js");
  let link;
  Link.prototype.connect = function () { (link = this).isOnline = true; };
  Link.prototype.send = () => {};
  const courier = new Courier("", "pin", { id: "id" }, () => {});
  for (const unit of ["a", "b"]) courier.outbox.put(unit, "frame");
  courier.call();
  courier.post(["a", "b"]);
  for (const [count, [type, fields]] of messages.entries()) {
    await courier.received(type, fields, { changed: [] });
    if (!link.isOnline) return count + 1;
  }
}"""


def test_a_stopping_tab_waits_for_the_standing_of_a_credit_behind_that_of_a_hand_back(coordinator, tabs):
    standing = "standing", {"name": "", "team": None}
    receipts = (
        ("receipt", {"unit": "a", "code": "handed_back"}),
        ("receipt", {"unit": "b", "code": "credited"}),
    )
    messages = [("welcome", {"drop": []}), standing, *receipts, standing, standing]
    assert tabs(coordinator.url).evaluate(HANGS_UP_AFTER, [list(each) for each in messages]) == len(messages)

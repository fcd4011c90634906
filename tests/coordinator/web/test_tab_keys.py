"""A tab's key: it is neither lost nor exposed, and a name goes with the key that it belongs to."""

import json
import re

import pytest
from playwright.sync_api import expect

from beggar.protocol.codec import encode_json
from beggar.protocol.keys import Key
from support.peers import honest_result, scripted_client
from support.processes import eventually, run
from support.site import static_host
from support.tabs import START, figure, operate, outbox, press, reaches, stop, stored


class Returning:
    """A volunteer whose tab was closed under version 0.2, with a result and a new name both unsent."""

    def __init__(self, coordinator, folder):
        self.key = Key()
        self.key.save(folder / "old.key")
        with scripted_client(coordinator, self.key) as client:
            self.unit = client.greet(name="Ann", team="Aces", tab=True).lease()
        operate(coordinator, "campaign", "pause", 1)
        pin = coordinator.join_url[-32:]
        values = {
            "key": (folder / "old.key").read_text(),
            "machine": self.unit.machine.hex(),
            "profile": {"name": "Anna", "team": "", "changed": ["name"]},
            "threads": 2,
            f"pin.{coordinator.url}": pin,
        }
        self.storage = {f"beggar.{name}": json.dumps(value) for name, value in values.items()}
        frame = encode_json(honest_result(self.unit), self.key).decode()
        self.storage[f"beggar.result.{pin}.{self.key.fingerprint}.{self.unit.id}"] = frame

    def open(self, tabs, url):
        tab = tabs(url)
        tab.evaluate("storage => Object.assign(localStorage, storage)", self.storage)
        tab.reload()
        return tab


@pytest.fixture
def returning(coordinator, tmp_path):
    return Returning(coordinator, tmp_path)


def profiles(coordinator):
    return {volunteer: rest for volunteer, *rest in coordinator.sql("SELECT id, name, team FROM volunteers")}


def downloaded(tab, action):
    with tab.expect_download() as saving:
        action()
    return saving.value.path()


def test_old_storage_opens_whole_with_no_campaign_and_the_key_travels_with_its_name(
    coordinator, returning, tabs, tmp_path
):
    tab = returning.open(tabs, coordinator.url)
    tab.evaluate("navigator.storage.persist = async () => (window.hasAskedToLast = true); 0")
    press(tab, "Your credit and key")
    expect(figure(tab, "credit")).to_have_text(f"{returning.unit.count:,}")
    expect(tab.get_by_label("Public team")).to_have_value("Aces")
    expect(tab.get_by_label("Threads")).to_have_value("2")
    assert profiles(coordinator) == {returning.key.fingerprint: ["Anna", "Aces"]}
    assert not outbox(tab) and not tab.workers and tab.evaluate("hasAskedToLast")

    copy = downloaded(tab, lambda: press(tab, "Keep a copy"))
    expect(tab.get_by_role("button", name="Keep a copy")).to_be_hidden()
    run("identity", "import", copy, "--home", tmp_path / "client")
    shown = run("identity", "show", "--home", tmp_path / "client").stdout
    assert shown.split()[1::2] == [returning.key.fingerprint, "Anna", "Aces"]


def test_a_key_file_brings_its_name_and_save_renames_nobody_else(coordinator, returning, tabs, tmp_path):
    tab, file = returning.open(tabs, coordinator.url), tmp_path / "other.key"
    second = tabs(coordinator.url)
    for each in (tab, second):
        press(each, "Your credit and key")
        expect(each.get_by_label("Public team")).to_have_value("Aces")
    second.get_by_label("Public name").fill("Meant for Anna")
    file.write_text("no key")
    tab.locator("input[type=file]").set_input_files(file)
    expect(tab.get_by_text("other.key is not a key")).to_be_visible()

    (other := Key()).save(file)
    file.write_text(f"{file.read_text()}Name: Łucja\nTeam: Żubry\n", "utf-16", newline="\r\n")
    kept = downloaded(tab, lambda: tab.locator("input[type=file]").set_input_files(file))
    assert Key.load(kept).fingerprint == returning.key.fingerprint
    for each in (tab, second):
        expect(each.get_by_label("Public name")).to_have_value("Łucja")
    second.get_by_label("Public name").fill("Lucy")
    press(second, "Save")
    expect(second.get_by_text("Saved.")).to_be_visible()
    assert profiles(coordinator) == {
        returning.key.fingerprint: ["Anna", "Aces"],
        other.fingerprint: ["Lucy", "Żubry"],
    }

    press(tab, "Use it")  # the key that was replaced is still here
    expect(figure(tab, "credit")).to_have_text(f"{returning.unit.count:,}")
    assert Key.load(downloaded(tab, lambda: press(tab, "Move it to a file"))).fingerprint == other.fingerprint
    assert [name for name, text in stored(tab).items() if "PRIVATE" in text] == ["beggar.key"]


def test_an_export_leads_to_the_coordinator_and_hands_over_its_key(coordinator, returning, export, tabs):
    with static_host(export(coordinator.home)) as url:
        newcomer = tabs(f"{url}?join=Aces")
        press(newcomer, START)
        expect(newcomer).to_have_url(f"{coordinator.url}/?view=join&join=Aces{coordinator.join_url[-33:]}")
        expect(newcomer.get_by_role("button", name=START)).to_be_visible()
        assert not newcomer.workers and not stored(newcomer) and not stored(tabs(url))

        old = returning.open(tabs, url)
        old.evaluate("window.allow = open; open = () => null; 0")  # as a browser that blocks new tabs
        press(old, START)
        assert Key.load(downloaded(old, lambda: press(old, "Save my key"))).public == returning.key.public
        old.evaluate("open = allow; 0")
        with old.expect_popup() as opening:
            press(old, START)
        tab = opening.value
        expect(old.get_by_text("Your key has moved")).to_be_visible()
        assert not re.search("PRIVATE|result", json.dumps(stored(old)) + tab.url)
        expect(tab.get_by_text("has handed over the key of Anna")).to_be_visible()
        assert "beggar.key" not in stored(tab)  # until the visitor agrees
        press(tab, START)
        expect(figure(tab, "credit")).to_have_text(f"{returning.unit.count:,}")
        stop(tab)
    assert profiles(coordinator) == {returning.key.fingerprint: ["Anna", "Aces"]}


def test_a_key_that_is_handed_over_replaces_none(coordinator, returning, export, tabs):
    own = tabs(coordinator.url)
    press(own, START)
    reaches(own, "waiting")
    stop(own)
    key = stored(own)["beggar.key"]
    with static_host(export(coordinator.home)) as url:
        old = returning.open(tabs, url)
        with old.expect_popup() as opening:
            press(old, START)
        tab = opening.value
        expect(tab.get_by_text("has another key already")).to_be_visible()
    press(tab, START)
    eventually(lambda: not outbox(tab))  # its result is sent all the same
    assert stored(tab)["beggar.key"] == key
    press(tab, "Use that key")
    expect(figure(tab, "credit")).to_have_text(f"{returning.unit.count:,}")
    assert key in stored(tab).values()

"""Volunteering from a tab of real Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from beggar.protocol.keys import Key
from beggar.protocol.messages import MAX_CANDIDATES
from beggar_coordinator.web.site_files import SITE
from support.ledger import assert_books_balance
from support.processes import CHECKOUT, COORDINATOR, PATIENCE, eventually, run
from support.site import call, static_host

START = "Search in this browser"
NAMED = "http://project.example"  # only the test answers for it


@pytest.fixture
def tabs(chromium):
    """Opens tabs of one new visitor. A failed connection is no problem here, as coordinators are killed."""
    problems = []
    with chromium.new_context() as visitor:
        visitor.set_default_timeout(PATIENCE * 1000)
        visitor.add_init_script("Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 })")
        visitor.on("weberror", lambda problem: problems.append(problem.error))
        visitor.on("console", lambda line: "Content Security" in line.text and problems.append(line.text))

        def open_tab(url):
            tab = visitor.new_page()
            tab.goto(url)
            return tab

        yield open_tab
    assert problems == []


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def figure(tab, name):
    return tab.locator("#search-panel dl div").filter(has_text=name).locator("dd")


def credit(coordinator):
    return sum(int(each["credit"]) for each in call(f"{coordinator.url}/api/volunteers")[1]["volunteers"])


def outbox(tab, least_candidates=0):
    """The seeds of each result that the browser keeps, by unit."""
    kept = json.loads(tab.evaluate("JSON.stringify(localStorage)"))
    results = (json.loads(json.loads(kept[name])["body"]) for name in kept if ".result." in name)
    return {
        result["unit"]: result["count"] for result in results if len(result["candidates"]) >= least_candidates
    }


def stop(tab):
    press(tab, "Stop")
    eventually(lambda: not tab.evaluate("navigator.locks.query()")["held"] and not tab.workers)
    assert not outbox(tab)


def test_a_click_earns_credit_and_a_game_to_replay(processes, tabs, monkeypatch):
    monkeypatch.chdir(CHECKOUT / "tests")
    coordinator = processes.coordinator(program=("-m", "support.low_record"))
    tab = tabs(f"{coordinator.url}/?view=join")
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.get_by_role("button", name=START).focus()
    assert not tab.workers and not coordinator.sql("SELECT * FROM volunteers")
    held = []
    tab.route("**/*.wasm", lambda route: held.append(route), times=1)
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("Fetching the engine")).to_be_visible()
    eventually(lambda: tab.evaluate("0") or held)[0].continue_()
    expect(figure(tab, "credit")).to_contain_text(re.compile(r"\d"))
    expect(figure(tab, "a second")).to_contain_text(re.compile(r"\d"))
    expect(tab.get_by_role("button", name="Stop")).to_be_focused()
    expect(tab.get_by_role("button", name="Stop")).to_be_in_viewport(ratio=1)
    assert len(tab.workers) == 1  # half of the cores
    tab.get_by_label("Threads").select_option("2")
    eventually(lambda: tab.evaluate("0") or len(tab.workers) == 2)

    statement = tab.locator("#search-panel").get_by_role("link", name="signed, dated statement")
    expect(statement).to_have_attribute("download", re.compile("record-"))
    figure(tab, "longest game").get_by_role("link").click()
    expect(tab).to_have_url(re.compile("view=game"))
    tab.get_by_text("Your name, team and key").click()
    tab.get_by_label("Public name").fill("<b>Zoë</b>")
    tab.get_by_label("Public team").fill("Tabs")
    press(tab, "Save")
    eventually(lambda: coordinator.sql("SELECT name, team FROM volunteers") == [("<b>Zoë</b>", "Tabs")])
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    earned = credit(coordinator)
    eventually(lambda: credit(coordinator) > earned)  # reading another page has not stopped it

    stop(tab)
    expect(figure(tab, "credit")).to_have_text(f"{credit(coordinator):,}")
    assert coordinator.sql("SELECT * FROM units WHERE state = 'leased'") == []
    assert coordinator.sql("SELECT * FROM refusals") == []
    assert coordinator.sql("SELECT 1 FROM families WHERE seed IS NULL")  # relatives
    sizes = tab.evaluate(
        "performance.getEntriesByType('resource').map((each) => [each.name, each.encodedBodySize])"
    )
    assert 50_000 < sum(size for name, size in dict(sizes).items() if "/volunteer/" in name) < 120_000


def test_a_reload_and_a_killed_coordinator_lose_nothing_and_pay_nothing_twice(processes, tabs):
    def work_in_hand():
        """Enough of a unit to earn credit by itself."""
        return eventually(lambda: outbox(tab, least_candidates=80))

    def is_paid_for(results):
        paid = dict(coordinator.sql("SELECT id, credit FROM units"))
        return all(paid[unit] >= count for unit, count in results.items())

    coordinator = processes.coordinator(unit_seconds=300)
    tab = tabs(coordinator.join_url)
    press(tab, START)
    results = work_in_hand()
    tab.reload()  # it sends what it has as it closes, and again when it is next started
    expect(tab.get_by_role("button", name=START)).to_be_visible()
    assert not tab.workers
    press(tab, START)
    eventually(lambda: not results.keys() & outbox(tab).keys())
    assert is_paid_for(results)

    results = work_in_hand()
    coordinator.kill()
    expect(tab.get_by_role("status").filter(has_text="Trying again")).to_be_visible()
    coordinator = processes.coordinator(unit_seconds=300, port=coordinator.port)
    expect(tab.get_by_role("status").filter(has_text="Searching")).to_be_visible()

    tab.evaluate("WebSocket.prototype.send = () => {}; 0")  # as when a browser crashes
    results |= work_in_hand()
    tab.close()
    tab = tabs(f"{coordinator.url}/?view=join")
    press(tab, START)
    eventually(lambda: not results.keys() & outbox(tab).keys())
    stop(tab)
    assert is_paid_for(results)
    assert coordinator.sql("SELECT * FROM refusals") == []
    assert coordinator.sql("SELECT count(*) FROM machines") == [(1,)]
    assert_books_balance(coordinator.sql)


def test_an_export_joins_its_coordinator_and_keys_move_both_ways(coordinator, export, tabs, tmp_path):
    assert coordinator.url
    with static_host(export(coordinator.home)) as url:
        tab = tabs(f"{url}?view=join")
        press(tab, START)
        eventually(lambda: credit(coordinator))
        assert coordinator.join_url[-32:] in tab.evaluate(f"localStorage['beggar.pin.{coordinator.url}']")
        second = tabs(f"{url}?view=join")
        press(second, START)
        expect(second.get_by_role("alert").filter(has_text="Another tab")).to_be_visible()
        second.close()

        tab.get_by_text("Your name, team and key").click()
        with tab.expect_download() as saved:
            press(tab, "Save my key")
        ((volunteer,),) = coordinator.sql("SELECT id FROM volunteers")
        assert (
            volunteer in run("identity", "import", saved.value.path(), "--home", tmp_path / "client").stdout
        )

        (tmp_path / "other.key").write_text("no key")
        tab.locator("input[type=file]").set_input_files(tmp_path / "other.key")
        expect(tab.get_by_text("other.key is not a key")).to_be_visible()
        (other := Key()).save(tmp_path / "other.key")
        (tmp_path / "other.key").write_text((tmp_path / "other.key").read_text(), "utf-16", newline="\r\n")
        with tab.expect_download() as kept:
            tab.locator("input[type=file]").set_input_files(tmp_path / "other.key")
        assert Key.load(kept.value.path()).fingerprint == volunteer
        expect(tab.get_by_text(f"now earns for volunteer {other.fingerprint}")).to_be_visible()
        press(tab, START)
        eventually(lambda: coordinator.sql("SELECT 1 FROM credits WHERE volunteer = ?", other.fingerprint))
        stop(tab)
    assert coordinator.sql("SELECT * FROM refusals") == []


def test_each_refusal_is_one_sentence_and_the_other_way_to_join(coordinator, tabs):
    def refuses(why, script="0"):
        tab.evaluate(script)
        press(tab, START)
        refusal = tab.locator("#search-panel").get_by_role("alert")
        expect(refusal).to_have_text(re.compile(rf"[^.]*{why}[^.]*\. Join by installing Beggar instead\.$"))
        expect(tab.get_by_role("button", name=START)).to_be_visible()

    def spoil_an_answer(route):
        code = route.fetch().body()
        assert b"[550, 1213," in code
        route.fulfill(body=code.replace(b"[550, 1213,", b"[550, 1214,"))

    def serve_by_name(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace(NAMED, coordinator.url)))

    # Each lack is one that the page looks for sooner than the last, so one page serves for them all.
    tab = tabs(f"{coordinator.url}/?view=join")
    expect(tab.get_by_role("button", name=START)).to_be_visible()
    refuses("impostor", f"localStorage['beggar.pin.{coordinator.url}'] = '\"{'0' * 32}\"'")
    refuses(f"not {'1' * 32}", f"history.replaceState(null, '', '#{'1' * 32}')")
    tab.route("**/*.wasm", spoil_an_answer, times=1)
    refuses("self-test", f"history.replaceState(null, '', '{coordinator.join_url[-33:]}')")
    assert coordinator.sql("SELECT * FROM units") == []
    assert run("campaign", "pause", 1, "--home", coordinator.home, program=COORDINATOR).returncode == 0
    refuses("no campaign")
    refuses("SIMD", "WebAssembly.validate = () => false; 0")
    refuses("Ed25519", "crypto.subtle.importKey = () => Promise.reject(new DOMException('')); 0")
    tab.route(f"{NAMED}/**", serve_by_name)
    tab.goto(NAMED)
    refuses("plain HTTP")


def test_a_unit_that_was_changed_on_its_way_is_not_searched(coordinator, tabs):
    def meddle(socket):
        server = socket.connect_to_server()
        server.on_message(lambda frame: socket.send(frame.replace(b'threshold\\":', b'threshold\\":1')))

    tab = tabs("about:blank")
    tab.route_web_socket("**/ws", meddle)
    tab.goto(coordinator.url)
    press(tab, START)
    expect(tab.get_by_role("status").filter(has_text="the signature on the unit is wrong")).to_be_visible()
    assert not outbox(tab)


def test_a_result_has_no_gap_and_keeps_within_the_limits(tabs):
    script = """async () => {
      const { HeldUnit } = await import(new URL("held-unit.js", location));
      const unit = new HeldUnit({ start: "00", count: 30000 }), counts = [];
      for (const { from, to } of [unit.takeSlice(6000), unit.takeSlice(6000)].reverse()) {
        const finds = Array.from({ length: to - from }, (_, at) => [from + at, 50, at % 2 === 1]);
        unit.finishSlice({ from, to, finds, relatives: [{ offset: to - 1, deal: `${to}`, cards: 60 }] });
        counts.push(unit.result.count);
      }
      return { ...unit.result, counts, isDone: unit.isDone };
    }"""
    with static_host(SITE) as url:
        result = tabs(f"{url}volunteer/wire.js").evaluate(script)
    assert (result["counts"], result["isDone"]) == ([0, MAX_CANDIDATES], True)
    assert sorted(result["candidates"] + result["loops"]) == [[at, 50] for at in range(MAX_CANDIDATES)]
    assert [relative["offset"] for relative in result["relatives"]] == [5999]

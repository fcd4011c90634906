"""Volunteering from a tab of real Chromium."""

import re

from playwright.sync_api import expect

from beggar.protocol.messages import MAX_CANDIDATES
from beggar_coordinator.web.site_files import SITE
from support.ledger import assert_books_balance
from support.processes import CHECKOUT, eventually
from support.site import static_host
from support.tabs import START, credit, figure, outbox, press, reaches, stop

NAMED = "http://project.example"  # only the test answers for it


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
    expect(tab.get_by_label("Use the graphics card")).to_be_disabled()
    expect(tab.get_by_text("offers no graphics card")).to_be_visible()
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
    expect(tab.get_by_text("Saved.")).to_be_visible()
    assert coordinator.sql("SELECT name, team FROM volunteers") == [("<b>Zoë</b>", "Tabs")]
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
    assert 50_000 < sum(size for name, size in dict(sizes).items() if "/volunteer/" in name) < 150_000


def test_a_reload_and_a_killed_coordinator_lose_nothing_and_pay_nothing_twice(processes, tabs):
    def work_in_hand():
        """Enough of a unit to earn credit by itself."""
        return eventually(lambda: outbox(tab, least_seeds=10_000))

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
    reaches(tab, "searching")

    tab.evaluate("WebSocket.prototype.send = () => {}; 0")  # as when a browser crashes
    results |= work_in_hand()
    tab.close()
    tab = tabs(f"{coordinator.url}/?view=join")
    press(tab, START)
    reaches(tab, "searching")
    eventually(lambda: not results.keys() & outbox(tab).keys())
    stop(tab)
    assert is_paid_for(results)
    assert coordinator.sql("SELECT * FROM refusals") == []
    assert coordinator.sql("SELECT count(*) FROM machines") == [(1,)]
    assert_books_balance(coordinator.sql)


def test_each_refusal_is_one_sentence_and_offers_installing_only_if_that_would_help(coordinator, tabs):
    def refuses(why, script="0", then=" Join by installing Beggar instead."):
        tab.evaluate(script)
        press(tab, START)
        refusal = tab.locator("#search-panel").get_by_role("alert")
        expect(refusal).to_have_text(re.compile(rf"[^.]*{why}[^.]*\.{then}$"))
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
    refuses("impostor", f"localStorage['beggar.pin.{coordinator.url}'] = '\"{'0' * 32}\"'", then="")
    refuses(f"not {'1' * 32}", f"history.replaceState(null, '', '#{'1' * 32}')", then="")
    tab.route("**/*.wasm", spoil_an_answer, times=1)
    refuses("self-test", f"history.replaceState(null, '', '{coordinator.join_url[-33:]}')")
    assert coordinator.sql("SELECT * FROM units") == []
    tab.route("**/*.wasm", lambda route: route.abort(), times=1)
    refuses("could not be fetched", then="")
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
      const unit = new HeldUnit({ start: "00", count: 30000, threshold: 50 }), counts = [];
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

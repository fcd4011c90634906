"""A tab's graphics card, on Chromium's software adapter."""

import re

import pytest
from playwright.sync_api import expect

from beggar.engine.search.choosing import best_searcher
from beggar.game.cards import Deck
from beggar.game.rules import Setup
from beggar.game.seeds import BLOCK, SEED_LIMIT
from support.known import SMALL
from support.ledger import assert_books_balance
from support.processes import eventually
from support.tabs import START, credit, operate, press, stop

CHROMIUM_FLAGS = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"]
CHECKBOX = "Use the graphics card"
AS_A_REAL_CARD = "Object.defineProperty(GPUAdapterInfo.prototype, 'isFallbackAdapter', { value: false }); 0"
OPEN = """async () => {
  const { Engine, factsOf } = await import("./volunteer/engine.js");
  const { GpuSearch } = await import("./volunteer/gpu-search.js");
  const module = await WebAssembly.compileStreaming(fetch("volunteer/engine.wasm"));
  const engine = new Engine(module);
  [window.known, window.read] = [factsOf(module).self_test[0], GPUBuffer.prototype.getMappedRange];
  const submit = GPUQueue.prototype.submit;
  GPUQueue.prototype.submit = function (work) { window.launches++; submit.call(this, work); };
  window.gpu = await GpuSearch.open(engine, console.error);
}"""
SEARCH = "async ([range, count]) => (window.launches = 0, [await gpu.search(range, 0, count), launches])"
FALSIFY = """(range) => {
  GPUBuffer.prototype.getMappedRange = function () {
    const report = new Uint32Array(read.call(this));
    %s;
    return report.buffer;
  };
  return gpu.%s.then(() => "unnoticed", (error) => error.message);
}"""


@pytest.fixture
def only_if_full(full):
    if not full:
        pytest.skip("each of these compiles the shader again: give --full")


def cards_thread(tab):
    return eventually(lambda: tab.evaluate("0") or [each for each in tab.workers if "gpu" in each.url])[-1]


def test_its_finds_are_the_native_engines_and_a_false_report_is_noticed(coordinator, tabs, full):
    count = 2**22 if full else 2**16
    cases = [
        (Setup(), 7 * BLOCK - count // 2 - 5, count, 1500, 2),
        (Setup(), SEED_LIMIT - 10_003, 10_003, 900, 1),
        (Setup(), 0, 40_000, 100, 3),  # more pass than a report holds
        (Setup("knockout", 2), 5, 10_000, 900, 1),
        (SMALL, 0, 2**22 if full else 2**19, 400, 2),  # it has loops
    ] + [(Setup(deck=Deck((60, 1, 1, 0, 1))), 0, 2**20, 600, 1)] * full
    tab = tabs(coordinator.url)
    tab.evaluate(OPEN)
    for setup, start, size, threshold, least_launches in cases:
        seeds = {"rules": setup.rules, "players": setup.players, "deck": setup.deck.counts}
        finds, launches = tab.evaluate(SEARCH, [seeds | {"start": str(start), "threshold": threshold}, size])
        native = best_searcher(setup).search(start, size, threshold)
        assert [(start + offset, *rest) for offset, *rest in finds] == native != []
        assert launches >= least_launches and (setup != SMALL or any(find.is_loop for find in native))
        print(f"{setup}: {len(native):,} finds in {size:,} seeds, from {launches} launches")

    standard = {"rules": "classic", "players": 2, "deck": [36, 4, 4, 4, 4], "start": "0", "threshold": 900}
    for change, call, reason in [
        ("report.fill(0)", "search(range, 0, 999)", "it finished 0 deals of 999"),
        ("report[2] = report[3]", "search(range, 0, 999)", "it named a deal twice"),
        ("report[1] >>= 1", "checkSample(range, 0, 999)", "it missed a game"),
        ("report[1] = 0", "selfTest(known)", "self-test"),
    ]:
        assert reason in tab.evaluate(FALSIFY % (change, call), standard)
    assert not tab.evaluate("range => gpu.prepare(range)", standard | {"rules": "knockout", "players": 3})


def test_a_click_earns_credit_through_it(coordinator, tabs):
    tab = tabs(coordinator.url)
    tab.evaluate(AS_A_REAL_CARD)
    idle = {"body": "", "content_type": "text/javascript"}
    tab.context.route("**/volunteer/worker.js", lambda route: route.fulfill(**idle))  # no core helps
    press(tab, START)
    expect(tab.get_by_label(CHECKBOX)).to_be_checked()
    expect(tab.locator("#card-speed")).to_contain_text(re.compile(r"\d"))
    eventually(lambda: tab.evaluate("0") or credit(coordinator))
    expect(tab.locator("#processor-speed")).to_be_empty()
    stop(tab)
    assert coordinator.sql("SELECT * FROM refusals") == []


def test_a_destroyed_device_loses_nothing(processes, tabs):
    coordinator = processes.coordinator(unit_seconds=2)
    tab = tabs(coordinator.url)
    press(tab, START)
    expect(tab.get_by_text("only imitates a graphics card")).to_be_visible()
    tab.get_by_label(CHECKBOX).check()
    expect(tab.locator("#card-speed")).to_contain_text(re.compile(r"\d"))
    cards_thread(tab).evaluate("""() => {
      const encode = GPUDevice.prototype.createCommandEncoder;
      GPUDevice.prototype.createCommandEncoder = function () { this.destroy(); return encode.call(this); };
    }""")
    expect(tab.get_by_text("The graphics card was dropped, as the browser lost it")).to_be_visible()
    expect(tab.get_by_label(CHECKBOX)).not_to_be_checked()
    # A result has no gap, so its unit is credited whole only if the card's slices were searched again.
    in_hand = coordinator.sql("SELECT id, count FROM units ORDER BY issued")
    eventually(lambda: set(in_hand) <= set(coordinator.sql("SELECT id, credit FROM units")))
    stop(tab)
    assert coordinator.sql("SELECT * FROM refusals") == []
    assert_books_balance(coordinator.sql)


@pytest.mark.parametrize(
    ("true", "false", "reason"),
    [
        ("offset >= end", "offset + 1u >= end", r"it finished \d+ deals of \d+"),
        (
            "note_passed(offset);",
            "if offset % 2u == 0u { note_passed(offset); }",
            "self-test",
        ),
        ("note_passed(offset);", "if launch.count < 4096u { note_passed(offset); }", "it missed a game"),
    ],
    ids=["skips deals", "always errs", "errs after its self-test"],
)
def test_a_card_that_errs_is_dropped_before_it_costs_anything(
    only_if_full, coordinator, tabs, true, false, reason
):
    def spoil(route):
        shader = route.fetch().text()
        assert shader.count(true) == 1
        route.fulfill(body=shader.replace(true, false))

    tab = tabs(coordinator.url)
    tab.evaluate(AS_A_REAL_CARD)
    tab.context.route("**/sieve.wgsl", spoil)
    press(tab, START)
    expect(tab.get_by_text("The graphics card was dropped")).to_contain_text(re.compile(reason))
    stop(tab)
    assert credit(coordinator) and coordinator.sql("SELECT * FROM refusals") == []


def test_a_game_that_the_shader_does_not_play_is_left_to_the_processor(only_if_full, coordinator, tabs):
    operate(coordinator, "campaign", "add", "--rules", "knockout", "--players", 3)
    operate(coordinator, "campaign", "pause", 1)
    tab = tabs(coordinator.url)
    tab.evaluate(AS_A_REAL_CARD)
    press(tab, START)
    expect(tab.get_by_text("does not play this campaign's game")).to_be_visible()
    stop(tab)
    assert credit(coordinator)

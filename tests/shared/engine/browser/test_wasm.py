"""The browser's engine against the native one, through the page's own script. Playwright brings the Node."""

import asyncio
import json
import subprocess

import pytest
from playwright._impl._driver import compute_driver_executable

from beggar.engine.exact import general
from beggar.engine.families import family
from beggar.engine.search.choosing import best_searcher
from beggar.game.cards import Deck, read_deal
from beggar.game.reference import play
from beggar.game.rules import MAX_DECK, Setup
from beggar.game.seeds import BLOCK, SEED_LIMIT, deal_of
from beggar_coordinator.web.browser_engine import compiled_modules
from beggar_coordinator.web.site_files import SITE
from support.known import LOOPY, SMALL

SCRIPT = """
import { readFileSync } from "node:fs";
const [script, path, range, expression] = JSON.parse(readFileSync(0));
const { Engine } = await import(script), module = new WebAssembly.Module(readFileSync(path));
const engine = new Engine(module);
console.log(JSON.stringify(eval(expression)));
"""


@pytest.fixture(scope="module", params=[0, 1], ids=["plain", "relaxed"])
def module(request):
    return asyncio.run(compiled_modules())[request.param]


def evaluate(module, expression, setup=Setup(), start=0, threshold=1):  # noqa: B008
    seeds = {"rules": setup.rules, "players": setup.players, "deck": setup.deck.counts}
    seeds |= {"start": str(start), "threshold": threshold}
    task = json.dumps([(SITE / "volunteer" / "engine.js").as_uri(), str(module), seeds, expression])
    command = compute_driver_executable()[0], "--input-type=module", "--eval", SCRIPT
    done = subprocess.run(command, input=task, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def same_finds(module, setup, start, count, threshold):
    finds = evaluate(module, f"engine.search(range, 0, {count})", setup, start, threshold)
    native = best_searcher(setup).search(start, count, threshold)
    assert native
    assert [(start + offset, cards, is_loop) for offset, cards, is_loop in finds] == native
    return native


def test_it_needs_no_linker_and_passes_its_self_test(module):
    imports = "WebAssembly.Module.imports(module).map((each) => each.name)"
    answer = evaluate(module, f"[{imports}, engine.passesSelfTest()]")
    assert answer == [["__linear_memory", "__stack_pointer"], True]


def test_the_standard_deck_across_a_block_boundary(module, full):
    count = 2**28 if full else 2**21
    finds = same_finds(module, Setup(), 7 * BLOCK - count // 2 - 5, count, 1800)
    assert finds[0].seed < 7 * BLOCK < finds[-1].seed
    print(f"{len(finds):,} games in {count:,} seeds")


def test_the_last_seeds(module):
    same_finds(module, Setup(), SEED_LIMIT - 100_003, 100_003, 1200)


def test_the_small_deck_with_its_16_loops(module, full):
    finds = same_finds(module, SMALL, 0, 2**25 if full else 2**21, 400)
    loops = {deal_of(SMALL, find.seed) for find in finds if find.is_loop}
    assert len(loops) == 16 if full else loops


@pytest.mark.parametrize(
    ("setup", "threshold"),
    [
        (Setup(), 1),  # too low for the sieve
        (LOOPY, 20),
        (Setup(deck=Deck((30, 3, 0, 4, 2))), 400),  # an odd number of cards, and of court cards
        (Setup(deck=Deck((MAX_DECK - 120, 30, 30, 30, 30))), 2000),  # its keys take SHAKE two rounds
        (Setup("knockout", 2), 500),
        (Setup("knockout", 8), 500),
        (Setup("knockout", 2), 800),
        (Setup("knockout", 5, Deck((30, 9, 8, 8, 8))), 800),  # the largest deck that its sieve takes
        (Setup("knockout", 3, Deck((48, 4, 4, 4, 4))), 800),  # and one card more
    ],
    ids=str,
)
def test_other_games(module, setup, threshold):
    same_finds(module, setup, BLOCK - 700, 1500, threshold)


def test_a_search_leaves_nothing_that_could_mislead_the_next(module):
    search = "(players) => String(engine.search({ ...range, players }, 0, 300))"
    finds = evaluate(module, f"[4, 7, 3, 4].map({search})", Setup("knockout"), threshold=400)
    assert finds[0] == finds[3] not in ("", finds[2])


@pytest.mark.parametrize("setup", [Setup(), Setup("knockout", 3)], ids=str)
def test_relatives_are_the_longest_of_their_families(module, setup):
    walk = "([seed, cards]) => [seed, cards, engine.longerRelative(range, seed, cards, 0)]"
    walked = evaluate(module, f"engine.search(range, 0, 50000).map({walk})", setup, threshold=1500)
    assert any(relative for _, _, relative in walked)
    for seed, cards, relative in walked:
        best = family.best_of(general.game_of(setup, seed))
        game = play(read_deal(relative["deal"]) if relative else deal_of(setup, seed), setup.rules)
        assert (game.family, game.cards) == (best.family, relative["cards"] if relative else cards)
        assert setup.is_even(game.deal)
        assert game.cards == best.cards or setup.players > 2  # such a family is too large to walk whole

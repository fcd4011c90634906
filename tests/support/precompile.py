"""Put the kernels that many tests use in the cache, on every core."""

import asyncio
from concurrent.futures import ProcessPoolExecutor

import beggar
from beggar.engine.exact import general, replayer
from beggar.engine.jit import lanes
from beggar.engine.sieves import knockout
from beggar.engine.sieves.vector import sieve
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from beggar.work.loops.searching import prove_engine
from beggar.work.random_deals.checking import prove_replayer
from beggar.work.random_deals.relatives import FamilyWalker
from beggar_coordinator.web.browser_engine import compiled_modules


def sieves():
    for width in lanes.WIDTHS:
        sieve.sieve(Setup().deck, 0, 1, 1000, width)
        knockout.sieve(Setup("knockout", 3), 0, 1, 1000, width)


def players():
    general.play_seeds(Setup(), 0, [0])
    replayer.cards_if_related(Setup(), 0, [0], [deal_of(Setup(), 0)])
    prove_replayer()
    FamilyWalker(Setup(), 0)
    FamilyWalker(Setup("knockout", 3), 0)
    beggar.family("J-/--", rules="knockout", players=3)
    beggar.simulate(1)


def loops():
    beggar.loops(rounds=0)
    prove_engine()


def browser():
    asyncio.run(compiled_modules())


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        for compiling in [pool.submit(group) for group in (sieves, players, loops, browser)]:
            compiling.result()

"""What is woven, in which order, and how a woven position gets its cards. `loom.py` explains the search."""

from collections.abc import Iterator
from itertools import islice, product, takewhile
from random import Random
from typing import NamedTuple

import numpy as np

from beggar.engine.exact.dealing import Numbers
from beggar.engine.loops import loom
from beggar.engine.loops.cycles import Cycle
from beggar.engine.loops.rows import cycle_entered, new_prover
from beggar.game.cards import CARDS, STANDARD, Deck

_DEALS_TRIED = 16  # for each woven position, as a later pass may ask more of a rank than those woven did
_LARGEST_RING = 40  # cards; the standard deck's rings take a hundred times as long as camicia's


class _Stage(NamedTuple):
    shuttles: int
    spread: int | None  # for a ring of the whole deck, the most that its lags add up to; None to weave pieces
    doubt: int
    jobs: int  # enough for each to take some hundredths of a second


# One more of doubt is about four times the work. These take some minutes in all, and then weaving ends.
_STAGES = (
    _Stage(1, None, 12, 2),
    _Stage(2, None, 18, 16),
    _Stage(1, None, 15, 64),
    _Stage(1, 12, 6, 32),
    _Stage(2, 8, 6, 256),
    _Stage(2, None, 20, 256),
    _Stage(1, None, 17, 1024),
    _Stage(1, 16, 8, 256),
    _Stage(2, 10, 7, 2048),
    _Stage(2, None, 22, 4096),
)


class Pattern(NamedTuple):
    settings: Numbers
    doubt: int


def _setting(routes: list[int], lags: tuple[int, ...], debts: tuple[int, ...], keeps: bool) -> list[int]:
    unused = [0] * (4 - len(routes))
    return [*routes, *unused, *lags, *unused, *debts, *unused, len(routes) // 2, keeps, 0, 1]


def _piece_jobs(stage: _Stage, debt: int) -> Iterator[Pattern]:
    """For the pieces whose shape comes round in as many passes as there are shuttles. See `pieces.py`.

    Each short hand starts as the smallest pile of this debt, and each long hand ends in a payment of it.
    """
    routes = [0, 1] if stage.shuttles == 1 else [2, 1, 0, 3]
    setting = _setting(routes, (debt, debt + 1) * stage.shuttles, (debt, debt) * stage.shuttles, keeps=True)
    for part in range(stage.jobs):
        setting[loom.PART], setting[loom.PARTS] = part, stage.jobs
        yield Pattern(np.array([setting], np.int64), stage.doubt)


def _ring_settings(debts: list[int], shuttles: int, spread: int) -> Iterator[list[int]]:
    """For cycles of the whole deck that come round in about as many passes as there are shuttles."""
    pairs = [pair for pair in product(range(-spread, spread + 1), repeat=2) if sum(map(abs, pair)) <= spread]
    starts = [(pair, sum(map(abs, pair)), crossed) for pair in pairs for crossed in (0, 1)]
    for ring in product(starts, repeat=shuttles):
        is_turned = ring[0] > ring[-1]  # and so the same as another
        if not is_turned and sum(size for _, size, _ in ring) <= spread:
            lags = tuple(lag for pair, _, _ in ring for lag in pair)
            routes = [
                2 * ((at + 1) % shuttles) + (seat ^ ring[at][2]) for at in range(shuttles) for seat in (0, 1)
            ]
            # Every debt that is as long as the lag looks the same from there on.
            endings = [sorted({min(debt, max(lag, 0)) for debt in debts}) for lag in lags]
            yield from (_setting(routes, lags, ending, keeps=False) for ending in product(*endings))


def jobs(deck: Deck) -> Iterator[Pattern]:
    """All the weaving for a deck, the most rewarding first."""
    debts = [debt for debt, count in enumerate(deck.counts) if debt and count]
    for stage in _STAGES if debts else ():
        if stage.spread is None:
            yield from _piece_jobs(stage, debts[0])
        elif deck.size <= _LARGEST_RING:
            settings = np.array(list(_ring_settings(debts, stage.shuttles, stage.spread)), np.int64)
            yield from (
                Pattern(settings[part :: stage.jobs].copy(), stage.doubt) for part in range(stage.jobs)
            )


def compile_loom() -> None:
    loom.weave(STANDARD, np.zeros((0, loom.SETTING), np.int64), 0)


def _dealt(deck: Deck, hands: tuple[bytes, bytes], random: Random) -> str:
    """Give each set one of the deck's cards, the smallest sets first. Empty if the deck runs out."""
    sets, unused = b"".join(hands), list(deck.counts)
    cards = [""] * len(sets)
    for place in sorted(range(len(sets)), key=lambda place: sets[place].bit_count()):
        debts = [debt for debt, count in enumerate(unused) if count and sets[place] >> debt & 1]
        if not debts:
            return ""
        debt = debts[int(random.random() * len(debts))]
        cards[place], unused[debt] = CARDS[debt], unused[debt] - 1
    cards.insert(len(hands[0]), "/")
    return "".join(cards)


def woven_cycles(deck: Deck, job: Pattern, random: Random) -> list[Cycle]:
    """At most one cycle for each position that the job weaves."""
    prover = new_prover(deck, 1)
    cycles: list[Cycle] = []
    for hands in loom.weave(deck, job.settings, job.doubt):
        deals = takewhile(bool, (_dealt(deck, hands, random) for _ in range(_DEALS_TRIED)))
        cycles += islice(filter(None, (cycle_entered(prover, deal) for deal in deals)), 1)
    return cycles

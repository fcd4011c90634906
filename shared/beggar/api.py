"""The public Python API, which `import beggar` gives. docs/python.md has examples."""

import math
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beggar.engine.cluster.crew import open_crew
from beggar.engine.exact import general
from beggar.engine.exact.dealing import as_text
from beggar.engine.exact.study import COMEBACK_MARKS, Study, check_exhaustible, seeded_rows
from beggar.engine.families.family import even_deals, walk
from beggar.engine.loops.explaining import Piece, explain, pattern_of
from beggar.engine.loops.hunt import Hunt
from beggar.engine.loops.knockout_hunt import KnockoutHunt, new_hunt
from beggar.engine.loops.starts import setup_and_starts
from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.crew import Crew
from beggar.engine.search.devices import usable_cores
from beggar.engine.search.engines import DEVICES, uses_cores
from beggar.engine.search.exhaustive import PlayedRows, steps
from beggar.engine.search.wanted import Wanted
from beggar.errors import InputError
from beggar.game import reference, trace
from beggar.game.cards import cut, read_deal, write_deal
from beggar.game.notation import Hints, parse_deal, parse_deck
from beggar.game.outcome import Game
from beggar.game.rules import Setup
from beggar.game.seeds import check_range, deal_of
from beggar.game.tail import LONG_GAME
from beggar.game.trace import Trick
from beggar.work.random_deals.lone_walker import LoneWalker

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Objects = NDArray[np.object_]
Columns = dict[str, NDArray[Any]]

_EXACT_FLOATS = 2**53


@dataclass(frozen=True, eq=False)
class Played:
    deal: str
    cards: int
    tricks: int
    winner: int | None  # the seat, from 1; None for a loop
    family: str
    cycle_cards: int  # 0 unless it is a loop
    cycle_tricks: int
    hand_sizes: Integers  # a row for the deal and one after each card; a column for each seat
    _game: Game = field(repr=False)

    @cached_property
    def trace(self) -> list[Trick]:
        """Each trick's `hands` as it begins, its `leader`, its `pile`, and the `taker` of that."""
        return trace.tricks(self._game)

    @cached_property
    def pieces(self) -> list[Piece]:
        """Those of a loop's cycle, each with its `cards`, `passes` and `forms`. Empty if it has none."""
        return explain(self._game).pieces if self._game.is_loop else []


@dataclass(frozen=True, eq=False)
class Family:
    best: Played | None
    even_deals: int
    positions: int
    complete: bool
    budget: int  # in steps
    rules: str

    @cached_property
    def deals(self) -> list[str]:
        """Every even deal, longest first. They are played only when this is first read."""
        if not self.best:
            return []
        games = even_deals(reference.play(read_deal(self.best.deal), self.rules), self.budget).games
        return [write_deal(game.deal) for game in games]


@dataclass(frozen=True, eq=False)
class Finds:
    seeds: Objects  # Python integers, as a seed may need 128 bits; each is None in an exhaustive search
    cards: Integers
    is_loop: Flags
    deals: Objects  # as text
    tricks: Integers
    rules: str
    relatives: "Finds | None" = None  # of a search with `families`; their seeds are those that led to them
    longest: list[Played] = field(default_factory=list)  # of an exhaustive search: the top ten that end

    @cached_property
    def cycles(self) -> int:
        """How many distinct cycles the loops run into."""
        loops = (reference.play(read_deal(loop), self.rules) for loop in self.deals[self.is_loop])
        return len({loop.family for loop in loops})

    def to_dict(self) -> Columns:
        """The columns, for `pandas.DataFrame`."""
        lengths = {"cards": self.cards, "tricks": self.tricks}
        return {"seed": self.seeds, "deal": self.deals, **lengths, "is_loop": self.is_loop}


@dataclass(frozen=True, eq=False)
class Simulation:
    cards: Integers
    tricks: Integers
    winner: Integers  # 0 where the game met the move limit
    leader_changes: Integers
    comebacks: Flags  # three columns: at 25, 50 and 75%
    is_loop: Flags

    def to_dict(self) -> Columns:
        """The columns, for `pandas.DataFrame`."""
        names = "cards", "tricks", "winner", "is_loop", "leader_changes"
        comebacks = {f"comeback_{mark}": self.comebacks[:, at] for at, mark in enumerate(COMEBACK_MARKS)}
        return {name: getattr(self, name) for name in names} | comebacks


@dataclass(frozen=True, eq=False)
class Loops:
    """What `loops` built. Each array has an entry for each even cycle."""

    deals: Objects  # its longest even deal, as text
    cycle_cards: Integers
    cycle_tricks: Integers
    even_deals: Integers
    published: Objects  # by whom, or None
    full_cycles: int
    example: str | None  # a position on the full cycle that comes nearest to an even deal
    rounds: int
    rules: str

    @cached_property
    def patterns(self) -> list[str]:
        """For each cycle, a name that it shares with those that differ only in which court card is where."""
        return [pattern_of(reference.play(read_deal(deal), self.rules)) for deal in self.deals]

    def to_dict(self) -> Columns:
        """The columns, for `pandas.DataFrame`."""
        names = "cycle_cards", "cycle_tricks", "even_deals", "published"
        return {"deal": self.deals} | {name: getattr(self, name) for name in names}


def _whole(name: str, value: Any) -> int:
    """Anything that `int` takes, such as 1e6, a numpy integer, or a seed as our JSON gives it."""
    try:
        return int(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be a whole number, not {value!r:.60}") from None


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be text, not {value!r:.60}")
    return value


def _setup(rules: str, players: int, deck: str) -> Setup:
    return Setup(_text("rules", rules), _whole("players", players), parse_deck(_text("deck", deck)))


def _cores(cores: int | None) -> int:
    cores = usable_cores() if cores is None else _whole("cores", cores)
    if not 1 <= cores <= 1024:
        raise InputError("cores runs from 1 to 1024")
    return cores


def _game(deal: str, rules: str, seed: int, most_hands: int | None = None) -> Game:
    hints = Hints(most_hands, rules=_text("rules", rules), or_fewer=True, has_flags=False)
    return reference.play(parse_deal(_text("deal", deal), hints), rules, shuffle_seed=_whole("seed", seed))


def _played(game: Game) -> Played:
    outcome = game.cards, game.tricks, game.winner, game.family, game.cycle_cards, game.cycle_tricks
    return Played(write_deal(game.deal), *outcome, np.array(trace.hand_sizes(game), np.int64), game)


def play(deal: str, *, rules: str = "classic", seed: int = 0) -> Played:
    """Play a deal in any notation. `seed` fixes the shuffles of the `shuffled` rules."""
    return _played(_game(deal, rules, seed))


def deal(seed: int, *, deck: str = "standard", players: int = 2) -> str:
    """The deal that a seed names, as text."""
    number = _whole("seed", seed)
    if isinstance(seed, float | np.floating) and (seed != number or number >= _EXACT_FLOATS):
        raise InputError(f"the seed {seed} is a float, and may have been rounded: give an int or its digits")
    return write_deal(deal_of(_setup("knockout", players, deck), number))  # the rules change no deal


def family(
    deal: str, *, rules: str = "classic", players: int | None = None, budget: int | None = None
) -> Family:
    """Find the even deals that run into the same game, and the longest of them, in at most `budget` steps.

    Under `knockout`, they may be for more `players` than the deal has hands.
    """
    players = None if players is None else _whole("players", players)
    budget = None if budget is None else _whole("budget", budget)
    walked = walk(_game(deal, rules, 0, players), budget, players)
    best = _played(walked.best) if walked.best else None
    return Family(best, walked.even_deals, walked.positions, walked.complete, walked.budget, rules)


def _finds(setup: Setup, seeds: list[int] | list[None], found: PlayedRows) -> Finds:
    deals = np.array([write_deal(cut(as_text(row), setup.players)) for row in found.rows], np.object_)
    cards, tricks, winners = (found.outcomes[name].copy() for name in ("cards", "tricks", "winner"))
    return Finds(np.array(seeds, np.object_), cards, winners == general.LOOP, deals, tricks, setup.rules)


def _search_seeds(setup: Setup, start: int, count: int, wanted: Wanted, crew: Crew) -> Finds:
    progress = crew.sweep(wanted.narrow(best_searcher(setup)), start, count, wanted.threshold)
    seeds = [find.seed for _, finds in progress for find in finds]
    offsets = [seed - start for seed in seeds]
    found = PlayedRows(seeded_rows(setup.deck, start, offsets), general.play_seeds(setup, start, offsets))
    return _finds(setup, seeds, found)


def _search_families(setup: Setup, start: int, count: int, wanted: Wanted, crew: Crew) -> Finds:
    walker = LoneWalker(setup, wanted)
    progress = crew.sweep(best_searcher(setup), start, count, wanted.threshold, walker)
    met = (found for _, finds in progress for find in finds for found in walker.games_of(find.seed))
    shown = [found for found in met if found.is_shown]

    def finds(are_relatives: bool) -> Finds:
        chosen = [found for found in shown if found.is_relative == are_relatives]
        rows = PlayedRows.of(setup, (found.game.deal for found in chosen))
        return _finds(setup, [found.seed for found in chosen], rows)

    return replace(finds(are_relatives=False), relatives=finds(are_relatives=True))


def _search_every_deal(setup: Setup, wanted: Wanted, crew: Crew) -> Finds:
    parts = []
    for step in steps(setup, wanted, crew):
        parts.append(step.finds)
    found, longest = PlayedRows.joined(parts), list(map(_played, step.longest.games(setup)))
    return replace(_finds(setup, [None] * len(found.rows), found), longest=longest)


def search(
    start: int | None = None,
    count: int | None = None,
    min_cards: int | None = None,
    *,
    min_tricks: int | None = None,
    families: bool = False,
    exhaustive: bool = False,
    rules: str = "classic",
    players: int = 2,
    deck: str = "standard",
    cores: int | None = None,
    device: str = "auto",
    cluster: object = None,
) -> Finds:
    """Every loop, and every game of at least `min_cards` and `min_tricks`, among `count` seeds from `start`.

    With `families` it also walks as a volunteer does, and gives the `relatives` that are long enough.
    With `exhaustive`, and no `start` or `count`, it plays every deal of a small deck once, needs no minimum,
    and also gives the `longest` games.
    `cluster` is a Dask scheduler's address or a Dask client, whose workers then do the work.
    """
    if min_cards is None and min_tricks is None:
        if not exhaustive:
            raise InputError("give min_cards or min_tricks, to say which games to keep")
        min_cards = LONG_GAME
    least = {"min_cards": min_cards, "min_tricks": min_tricks}
    wanted = Wanted(*(0 if value is None else _whole(name, value) for name, value in least.items()))
    if _text("device", device) not in DEVICES:
        raise InputError(f"device is one of {', '.join(DEVICES)}, not {device!r}")
    setup, cores = _setup(rules, players, deck), _cores(cores)
    if not exhaustive:
        run = _search_families if families else _search_seeds
        seeds = _whole("start", start), _whole("count", count)
        check_range(*seeds)
        with open_crew(cores, device, cluster) as crew:
            return run(setup, *seeds, wanted, crew)
    if start is not None or count is not None or families or not uses_cores(device):
        raise InputError(
            "an exhaustive search plays every deal on the cores: give no start, count, families or device"
        )
    with open_crew(cores, device, cluster) as crew:
        return _search_every_deal(setup, wanted, crew)


def simulate(
    games: int | None = None,
    *,
    exhaustive: bool = False,
    seed: int = 0,
    rules: str = "classic",
    players: int = 2,
    deck: str = "standard",
    limit: int = 10_000,
    cores: int | None = None,
    cluster: object = None,
) -> Simulation:
    """Play random deals: the same ones as `beggar stats` with this seed. Or, if `exhaustive`, every deal."""
    if bool(exhaustive) != (games is None):
        raise InputError("give either a number of games or exhaustive=True")
    size = None if exhaustive else _whole("games", games)
    study = Study(_setup(rules, players, deck), size, _whole("seed", seed), _whole("limit", limit))
    with open_crew(_cores(cores), cluster=cluster) as crew:
        if exhaustive:
            check_exhaustible(study.setup, crew.most_deals)
        records = np.concatenate(list(crew.map(study.records, study.firsts())))
    cards, tricks, winner, changes = (
        records[name].astype(np.int64) for name in ("cards", "tricks", "winner", "leader_changes")
    )
    return Simulation(cards, tricks, winner, changes, records["comebacks"] > 0, records["is_loop"].copy())


def _loops(hunt: Hunt | KnockoutHunt, rules: str) -> Loops:
    counts = [(find.game.cycle_cards, find.game.cycle_tricks, find.even_deals) for find in hunt.even]
    cards, tricks, even = np.array(counts, np.int64).reshape(-1, 3).T
    deals = np.array([write_deal(find.game.deal) for find in hunt.even], np.object_)
    published, example = np.array([find.published for find in hunt.even], np.object_), hunt.example()
    name = example.name if example else None
    return Loops(deals, cards, tricks, even, published, len(hunt.full), name, hunt.rounds, rules)


def loops(
    seconds: float | None = None,
    *,
    rounds: int | None = None,
    rules: str = "classic",
    players: int | None = None,
    deck: str | None = None,
    starts: str | Sequence[str] = (),
    published: bool = False,
    seed: int = 0,
    cores: int | None = None,
    cluster: object = None,
) -> Loops:
    """Build games that never end, as `beggar loops` does, for `seconds` or `rounds`.

    It begins from nothing, unless from the deals in `starts` or the deck's `published` loops.
    """
    if seconds is None and rounds is None:
        raise InputError("give seconds or rounds, to say when to stop")
    if seconds is not None and not (isinstance(seconds, Real) and 0 < float(seconds) < math.inf):
        raise InputError(f"seconds must be a number above 0, not {seconds!r:.60}")
    if not isinstance(starts, str | list | tuple | np.ndarray):
        raise InputError(f"starts must be a deal or a list of deals, not {starts!r:.60}")
    if not isinstance(published, bool | np.bool_):
        raise InputError(f"published must be True or False, not {published!r:.60}")
    players = None if players is None else _whole("players", players)
    hints = Hints(players, rules=_text("rules", rules), or_fewer=True, has_flags=False)
    deals = [
        parse_deal(_text("starts", text), hints) for text in ([starts] if isinstance(starts, str) else starts)
    ]
    cards = None if deck is None else parse_deck(_text("deck", deck))
    setup, deals = setup_and_starts(rules, players, cards, deals, published)
    hunt = new_hunt(setup, _whole("seed", seed), deals)
    last_round = math.inf if rounds is None else _whole("rounds", rounds)
    with open_crew(_cores(cores), cluster=cluster) as crew, closing(hunt.run(crew)) as played:
        hunt.compile()
        deadline = time.perf_counter() + (seconds or math.inf)
        while hunt.rounds < last_round and time.perf_counter() < deadline:
            next(played)
    return _loops(hunt, rules)

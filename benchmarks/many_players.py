"""Long and endless `knockout` games, on one core, by processor time and with compiling excluded."""

import argparse
import time

import numpy as np

from beggar.engine.exact import general
from beggar.engine.exact.dealing import as_text
from beggar.engine.families import family
from beggar.engine.loops.knockout_hunt import KnockoutHunt
from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.crew import LocalCrew
from beggar.engine.search.searcher import Find
from beggar.game import reference
from beggar.game.cards import cut, read_deal, write_deal
from beggar.game.outcome import Game
from beggar.game.records import WORLD_RECORD
from beggar.game.rules import KNOCKOUT, Setup
from beggar.work.random_deals.relatives import search_and_walk

SECONDS = 60  # for each endless deal, and each relative of the record
LEAST_CARDS = {3: 8391, 4: 8419, 5: 8487, 6: 8345, 7: 8345, 8: 8345}
LONG_GAME, LEAST_GAIN, MOST_SHARE = 4000, 4, 0.05
_SLICE, _SETTLING_SLICES = 2**20, 64
_PAIRED = 3  # one slice in this many is searched twice


def proved(game: Game, players: int) -> Game:
    if reference.play(game.deal, KNOCKOUT) != game or not Setup(KNOCKOUT, players).is_even(game.deal):
        raise SystemExit(f"the reference player disagrees about {write_deal(game.deal)}")
    return game


def endless(players: int, seed: int) -> bool:
    hunt = KnockoutHunt(Setup(KNOCKOUT, players), seed)
    hunt.compile()
    began, rounds = time.process_time(), hunt.run(LocalCrew(1))
    while not hunt.even and time.process_time() - began < SECONDS:
        next(rounds)
    seconds = time.process_time() - began
    deal = write_deal(proved(hunt.even[0].game, players).deal) if hunt.even else "none"
    print(f"Endless for {players}, seed {seed}: {deal} in {seconds:.1f} s, round {hunt.rounds}", flush=True)
    return bool(hunt.even) and seconds <= SECONDS


def from_the_record(players: int) -> bool:
    record = reference.play(read_deal(WORLD_RECORD.deal), KNOCKOUT)
    family.walk(record)
    began = time.process_time()
    walked = family.walk(record, players=players)
    seconds, cards = time.process_time() - began, proved(walked.best, players).cards if walked.best else 0
    extent = "whole" if walked.complete else "cut short"
    print(f"From the record, for {players}: {cards:,} cards in {seconds:.2f} s, {extent}", flush=True)
    return cards >= LEAST_CARDS[players] and seconds <= SECONDS


def walking_gain(seeds: int) -> bool:
    """Slices are searched as a volunteer's are, and some again without walks, to learn what those cost."""
    setup, by_search, by_walking = Setup(KNOCKOUT, 3), set[str](), set[str]()
    searcher, plain_seconds, walking_seconds, thresholds = best_searcher(setup), 0.0, 0.0, list[float]()

    def walk(finds: list[Find]) -> None:
        games = sorted((find for find in finds if not find.is_loop), key=lambda find: -find.cards)
        offsets, lengths = [game.seed for game in games], [game.cards for game in games]
        cards, rows = family.longer_relatives(setup, 0, offsets, lengths, LONG_GAME - 1)
        for row in rows[cards > 0]:
            by_walking.add(general.play_even_deal(cut(as_text(row), 3), KNOCKOUT).family)

    general.game_of(setup, 0)
    for first in range(seeds, seeds + _SETTLING_SLICES * _SLICE, _SLICE):  # as in a client's earlier units
        search_and_walk(searcher, range(first, first + _SLICE), LONG_GAME, walk, LONG_GAME)
    by_walking.clear()
    for first in range(0, seeds, _SLICE):
        began = time.thread_time()
        finds, effort = search_and_walk(searcher, range(first, first + _SLICE), LONG_GAME, walk, LONG_GAME)
        if len(thresholds) % _PAIRED == 0:
            walked = time.thread_time()
            searcher.search(first, _SLICE, LONG_GAME)
            walking_seconds += walked - began
            plain_seconds += time.thread_time() - walked
        thresholds.append(effort.mean_threshold)
        by_search.update(general.game_of(setup, find.seed).family for find in finds)
    families, share = len(by_search | by_walking), 1 - plain_seconds / walking_seconds
    print(
        f"Families of {LONG_GAME:,} cards for 3 in {seeds:,} seeds: {len(by_search)} by search alone, and"
        f" {families} by walking from {np.mean(thresholds):,.0f} cards, which took {share:.1%} of the time"
    )
    return families >= LEAST_GAIN * max(len(by_search), 1) and share < MOST_SHARE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    trials = "endless", "record", "gain"
    parser.add_argument("--trials", nargs="+", choices=trials, default=trials)
    parser.add_argument("--players", nargs="+", type=int, choices=LEAST_CARDS, default=list(LEAST_CARDS))
    parser.add_argument("--seed", type=int, default=1, help="of the hunts")
    parser.add_argument("--seeds", type=int, default=2**30, help="to search for the gain")
    asked, met = parser.parse_args(), list[bool]()
    if "endless" in asked.trials:
        met += (endless(players, asked.seed) for players in asked.players)
    if "record" in asked.trials:
        met += map(from_the_record, asked.players)
    if "gain" in asked.trials:
        met.append(walking_gain(asked.seeds))
    if not all(met):
        raise SystemExit("a target was missed")


if __name__ == "__main__":
    main()

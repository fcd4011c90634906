"""`replay(unit, result)`: play everything that a result claims. It is pure: no database, key or clock."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np

from beggar.engine import family, general, selftest
from beggar.engine.replayer import replay_seeds
from beggar.engine.seeds import deal_of
from beggar.errors import BeggarError
from beggar.game import reference
from beggar.game.cards import Deal, read_deal
from beggar.game.outcome import Game
from beggar.game.rules import CLASSIC, Setup, UndecidedError
from beggar.protocol.messages import MAX_CANDIDATES, MAX_REPLAY_CARDS, Result, Unit

_BATCH = 1024  # a result is dropped at its first wrong batch, which bounds the work that a lie can cause
_GAMES_OFFERED = 16  # of the candidates, for the scoreboard
_LOOPS_OFFERED = 256


@dataclass(frozen=True)
class Verdict:
    searched: int = 0
    found: dict[int, int | None] = field(default_factory=dict)  # cards by offset in the unit; None for a loop
    games: list[Game] = field(default_factory=list)  # the longest finished ones
    loops: dict[Deal, int | None] = field(default_factory=dict)  # each with its seed, if it has one
    fault: tuple[str, str] | None = None  # a code and a reason


class _FaultError(Exception):
    """Takes a code and a reason."""


def _check_shape(unit: Unit, result: Result) -> None:
    if result.start != unit.start or result.count > unit.count:
        raise _FaultError("wrong_range", "the range searched is not the unit's, or the first part of it")
    claims = result.candidates + result.loops
    if len(claims) > MAX_CANDIDATES or sum(cards for _, cards in claims) > MAX_REPLAY_CARDS:
        limits = f"{MAX_CANDIDATES:,} games of {MAX_REPLAY_CARDS:,} cards in all"
        raise _FaultError("too_large", f"a result may hold {limits}")
    for games in (result.candidates, result.loops):
        previous = -1
        for offset, _ in games:
            if offset >= result.count:
                raise _FaultError("outside_range", f"seed {unit.first_seed + offset} is outside the range")
            if offset <= previous:
                raise _FaultError(
                    "not_rising", f"seed {unit.first_seed + offset} is repeated or out of order"
                )
            previous = offset
    for offset, cards in result.candidates:
        if cards < unit.threshold:
            reason = (
                f"seed {unit.first_seed + offset} has {cards} cards, under the threshold of {unit.threshold}"
            )
            raise _FaultError("below_threshold", reason)


def _describe(cards: int, is_loop: bool) -> str:
    return f"a {'loop' if is_loop else 'game'} of {cards} cards"


def _check_lengths(unit: Unit, claims: tuple[tuple[int, int], ...], are_loops: bool) -> None:
    for first in range(0, len(claims), _BATCH):
        offsets, cards = np.array(claims[first : first + _BATCH], np.int64).T
        played = replay_seeds(unit.setup, unit.first_seed, offsets)
        for wrong in np.flatnonzero((played.cards != cards) | (played.is_loop != are_loops)):
            truth, claim = (
                _describe(played.cards[wrong], played.is_loop[wrong]),
                _describe(cards[wrong], are_loops),
            )
            raise _FaultError(
                "wrong_length", f"seed {unit.first_seed + int(offsets[wrong])} is {truth}, not {claim}"
            )


def _play_relatives(unit: Unit, result: Result, found: dict[int, int | None]) -> list[Game]:
    relatives, setup = [], unit.setup
    for relative in result.relatives:
        deal = read_deal(relative.deal)
        if unit.rules != CLASSIC or relative.offset not in found or not setup.is_even(deal):
            raise _FaultError("wrong_relative", f"{relative.deal} is no even deal, or has no candidate")
        game, seed = general.play_even_deal(deal, unit.rules), unit.first_seed + relative.offset
        if game.family != general.game_of(setup, seed).family:
            raise _FaultError("wrong_relative", f"{relative.deal} is not in the family of seed {seed}")
        if game.cards != relative.cards:
            raise _FaultError(
                "wrong_length", f"{relative.deal} lasts {game.cards} cards, not {relative.cards}"
            )
        relatives.append(game)
    return relatives


def _best_games(unit: Unit, result: Result, relatives: list[Game], least_listed: int) -> list[Game]:
    """The longest game, and the best deal of each family that may be listed."""
    longest = sorted(result.candidates, key=lambda claim: -claim[1])[:_GAMES_OFFERED]
    offered = longest[:1] + [claim for claim in longest[1:] if claim[1] >= least_listed]
    games = relatives + [general.game_of(unit.setup, unit.first_seed + offset) for offset, _ in offered]
    best = {game.family: game for game in sorted(games, key=lambda game: game.cards)}
    return [family.best_of(game) if game.cards >= least_listed else game for game in best.values()]


def replay(unit: Unit, result: Result, least_listed: int = 1) -> Verdict:
    """Games under `least_listed` cards cannot reach the scoreboard, so their families are not walked."""
    found: dict[int, int | None] = dict(result.candidates) | {offset: None for offset, _ in result.loops}
    try:
        _check_shape(unit, result)
        _check_lengths(unit, result.candidates, are_loops=False)
        _check_lengths(unit, result.loops, are_loops=True)
        relatives = _play_relatives(unit, result, found)
    except _FaultError as fault:
        return Verdict(fault=(fault.args[0], fault.args[1]))
    except UndecidedError as error:
        return Verdict(fault=("wrong_length", str(error)))
    loops: dict[Deal, int | None] = {game.deal: None for game in relatives if game.is_loop}
    for offset, _ in result.loops[:_LOOPS_OFFERED]:
        loops[deal_of(unit.setup, unit.first_seed + offset)] = unit.first_seed + offset
    games = _best_games(unit, result, [game for game in relatives if not game.is_loop], least_listed)
    return Verdict(result.count, found, games, loops)


@cache
def prove_replayer() -> None:
    """A replayer that is wrong on this machine would blame honest volunteers. This also compiles it."""
    played = replay_seeds(Setup(), selftest.START, list(selftest.KNOWN_GAMES)).cards.tolist()
    best = family.best_of(general.game_of(Setup(), selftest.START + min(selftest.KNOWN_GAMES)))
    if played != list(selftest.KNOWN_GAMES.values()) or best != reference.play(best.deal, seed=best.seed):
        raise BeggarError("the replayer failed its self-test, so this machine's verdicts cannot be trusted")

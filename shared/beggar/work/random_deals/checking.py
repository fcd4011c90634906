"""Replaying a result of random deals: its candidates, its loops and its relatives."""

from functools import cache

import numpy as np

from beggar.engine.exact import general
from beggar.engine.exact.dealing import Numbers
from beggar.engine.exact.replayer import cards_if_related, replay_seeds
from beggar.engine.families import family
from beggar.engine.search import selftest
from beggar.errors import BeggarError
from beggar.game import reference
from beggar.game.cards import Deal, read_deal
from beggar.game.outcome import Game
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from beggar.protocol.messages import Code, Relative, Result, Unit
from beggar.work.claims import as_columns
from beggar.work.kind import FaultError, Verdict

_BATCH = 1024  # a result is dropped at its first wrong batch, which bounds the work that a lie can cause
_GAMES_OFFERED = 16  # of the candidates, for the scoreboard
_LOOPS_OFFERED = 256


def _describe(cards: int, is_loop: bool) -> str:
    return f"a {'loop' if is_loop else 'game'} of {cards} cards"


def _check_lengths(unit: Unit, claims: Numbers, are_loops: bool) -> None:
    for first in range(0, claims.shape[1], _BATCH):
        offsets, cards = claims[:, first : first + _BATCH]
        played = replay_seeds(unit.setup, unit.first_seed, offsets)
        for wrong in np.flatnonzero((played.cards != cards) | (played.is_loop != are_loops)):
            seed, claim = unit.first_seed + int(offsets[wrong]), _describe(cards[wrong], are_loops)
            truth = _describe(played.cards[wrong], played.is_loop[wrong])
            raise FaultError(Code.WRONG_LENGTH, f"seed {seed} is {truth}, not {claim}")


def _play_relative(unit: Unit, relative: Relative) -> Game:
    game = general.play_even_deal(read_deal(relative.deal), unit.rules)
    seed = unit.first_seed + relative.offset
    if game.family != general.game_of(unit.setup, seed).family:
        raise FaultError(Code.WRONG_RELATIVE, f"{relative.deal} is not in the family of seed {seed}")
    if game.cards != relative.cards:
        raise FaultError(Code.WRONG_LENGTH, f"{relative.deal} lasts {game.cards} cards, not {relative.cards}")
    return game


def _check_relatives(unit: Unit, result: Result) -> list[Game]:
    """Return those that loop. One pass clears the others, and only what it leaves is looked into."""
    setup, relatives = unit.setup, result.relatives
    deals = [read_deal(relative.deal) for relative in relatives]
    for relative, deal in zip(relatives, deals, strict=True):
        if relative.offset >= result.count or not setup.is_even(deal):
            reason = (
                f"{relative.deal} is no even deal of this unit, or its seed is outside the range searched"
            )
            raise FaultError(Code.WRONG_RELATIVE, reason)
    if not relatives:
        return []
    played = cards_if_related(setup, unit.first_seed, [each.offset for each in relatives], deals)
    left = [each for each, cards in zip(relatives, played, strict=True) if cards != each.cards]
    return [game for relative in left if (game := _play_relative(unit, relative)).is_loop]


def _best_games(unit: Unit, candidates: Numbers, relatives: list[Relative], least_listed: int) -> list[Game]:
    """The longest game, and the best deal of each family that may be listed."""
    longest = candidates.T[np.argsort(-candidates[1], kind="stable")[:_GAMES_OFFERED]].tolist()
    best_cards = max([cards for _, cards in longest] + [each.cards for each in relatives], default=0)
    least = min(least_listed, best_cards)
    games = [
        general.play_even_deal(read_deal(each.deal), unit.rules) for each in relatives if each.cards >= least
    ]
    games += [
        general.game_of(unit.setup, unit.first_seed + offset) for offset, cards in longest if cards >= least
    ]
    best = {game.family: game for game in sorted(games, key=lambda game: game.cards)}
    return [family.best_of(game) if game.cards >= least_listed else game for game in best.values()]


def check_result(unit: Unit, result: Result, least_listed: int) -> Verdict:
    prove_replayer()
    found: dict[int, int | None] = dict(result.candidates)
    found.update((offset, None) for offset, _ in result.loops)
    candidates = as_columns(result.candidates)
    _check_lengths(unit, candidates, are_loops=False)
    _check_lengths(unit, as_columns(result.loops), are_loops=True)
    looping = _check_relatives(unit, result)
    loops: dict[Deal, int | None] = {game.deal: None for game in looping}
    finished = [each for each in result.relatives if read_deal(each.deal) not in loops]
    for offset, _ in result.loops[:_LOOPS_OFFERED]:
        loops[deal_of(unit.setup, unit.first_seed + offset)] = unit.first_seed + offset
    return Verdict(result.count, found, _best_games(unit, candidates, finished, least_listed), loops)


@cache
def prove_replayer() -> None:
    """Compile and test the replayer, as one that is wrong on this machine would blame honest volunteers."""
    played = replay_seeds(Setup(), selftest.START, list(selftest.KNOWN_GAMES)).cards.tolist()
    best = family.best_of(general.game_of(Setup(), selftest.START + min(selftest.KNOWN_GAMES)))
    if played != list(selftest.KNOWN_GAMES.values()) or best != reference.play(best.deal, seed=best.seed):
        raise BeggarError("the replayer failed its self-test, so this machine's verdicts cannot be trusted")

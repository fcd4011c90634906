"""Games in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from beggar.engine.loops.explaining import Explanation
from beggar.game.cards import NAMED_DECKS, STANDARD, Deck, write_deal
from beggar.game.outcome import Game
from beggar.game.records import PUBLISHED, WORLD_RECORD, publication_text
from beggar.game.rules import CLASSIC, Setup
from beggar.game.tail import standard_share
from beggar.game.trace import Trick
from beggar.text import counted, short_number

if TYPE_CHECKING:
    from beggar.engine.families.family import WalkedFamily


def _length(cards: int, tricks: int) -> str:
    return f"{counted(cards, 'card')} in {counted(tricks, 'trick')}"


def outcome_text(game: Game) -> str:
    if game.is_loop:
        lead_in = _length(game.cards - game.cycle_cards, game.tricks - game.cycle_tricks)
        text = f"Never ends: {lead_in}, then a cycle of {_length(game.cycle_cards, game.cycle_tricks)}."
    else:
        text = f"{_length(game.cards, game.tricks)}; seat {game.winner} wins."
    for record in PUBLISHED:
        if game.rules == CLASSIC and record.deal == write_deal(game.deal):
            text += f" Published by {record.finder}."
    return text


def game_text(game: Game) -> str:
    return f"{write_deal(game.deal)}\n{outcome_text(game)}"


def find_line(game: Game, origin: str) -> str:
    length = "  a loop" if game.is_loop else f"{game.cards:>6,} cards"
    return f"{length:>12}  {write_deal(game.deal)}  {origin}"


def measures_line(game: Game, note: str = "") -> str:
    """A row of a list that shows both cards and tricks. Those of a loop are its lead-in and one cycle."""
    length = f"{game.cards:>6,} cards {game.tricks:>6,} tricks{', loop' if game.is_loop else ''}"
    return f"{length}  {write_deal(game.deal)}  {note}".rstrip()


def cycle_line(loop: Game, note: str) -> str:
    """A row like `measures_line`, with the cards and tricks of the cycle alone."""
    length = f"{loop.cycle_cards:>6,} cards {loop.cycle_tricks:>6,} tricks"
    return f"{length}  {write_deal(loop.deal)}  {note}"


def publication_lines(game: Game) -> Iterator[str]:
    if text := publication_text(game):
        yield text


def walk_text(walked: "WalkedFamily", rules: str, players: int) -> str:
    size = f"{walked.positions:,} positions, of which {walked.even_deals:,} are even deals"
    if not walked.complete:
        text = f"The walk was not whole: it stopped after {size}, with a --budget of {walked.budget:,} steps."
    elif rules == CLASSIC:
        text = f"The family has {size}."
    else:
        text = f"The walk was whole: the family has {counted(walked.even_deals, 'even deal')} for {players}."
    return f"{text} The longest:\n{game_text(walked.best)}" if walked.best else text


def context_lines(game: Game) -> Iterator[str]:
    """How the game ranks, where there is anything to rank it against."""
    deck = Deck.of("".join(game.deal))
    if game.shuffle_seed is not None:
        yield f"The piles were shuffled with --seed {game.shuffle_seed}."
    if deck not in NAMED_DECKS.values():
        yield f"Note: these {deck.size} cards are no known deck."
    elif game.rules == CLASSIC and deck == STANDARD and not Setup().is_even(game.deal):
        yield "Note: the hands are not even, so this cannot be a record."
    elif game.rules == CLASSIC and deck == STANDARD and not game.is_loop:
        share = standard_share(game.cards)
        rarity = f"{share:.0%} of" if share > 0.1 else f"1 in {short_number(1 / share)}"
        gap = game.cards - WORLD_RECORD.cards
        against = "equals" if not gap else f"is {abs(gap):,} {'MORE than' if gap > 0 else 'short of'}"
        yield f"About {rarity} random deals last this long."
        yield f"It {against} the world record of {WORLD_RECORD.cards:,}."
    yield from publication_lines(game)


def trace_lines(game: Game, tricks: list[Trick]) -> Iterator[str]:
    for number, trick in enumerate(tricks, start=1):
        if number == game.tricks - game.cycle_tricks + 1:
            yield "       The cycle begins here, and comes back here after the last trick."
        ending = f"seat {trick.taker} takes" if trick.taker else "nobody takes"
        yield f"{number:>5}  {write_deal(trick.hands)}  seat {trick.leader} leads, {ending} {trick.pile}"


def explanation_lines(game: Game, explanation: Explanation | None) -> Iterator[str]:
    if not explanation:
        yield "This game ends, so it has no cycle to explain."
        return
    first = game.tricks - game.cycle_tricks + 1
    yield f"\nThe cycle begins with trick {first}, and trick {game.tricks + 1} begins with the same hands."
    if not explanation.pieces:
        yield f"Those are {write_deal(explanation.position)}, the leading one first."
        yield "It has no pieces: no run of cards is won back whole from a hand of one court card."
        return
    short, pieces = explanation.position[1], explanation.pieces
    yield f"At trick {explanation.trick} the hands are {write_deal(explanation.position)}."
    yield (
        f"The long one is {counted(len(pieces), 'piece')}, and the payment for its last pile. In each pass,"
        f" a piece is played against {short}\nand won back as a piece, leaving {short} for the next."
    )
    for number, piece in enumerate(pieces, start=1):
        passes = "1 pass" if piece.passes == 1 else f"{piece.passes} passes"
        yield f"\nPiece {number} is as it began after {passes}:"
        yield from (f"{done:>5}  {form}" for done, form in enumerate([*piece.forms, piece.cards]))

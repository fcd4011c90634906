"""Games in words."""

from beggar.game.cards import write_deal
from beggar.game.outcome import Game
from beggar.game.records import RECORDS
from beggar.game.rules import CLASSIC
from beggar.text import counted


def _length(cards: int, tricks: int) -> str:
    return f"{counted(cards, 'card')} in {counted(tricks, 'trick')}"


def outcome_text(game: Game) -> str:
    if game.is_loop:
        lead_in = _length(game.cards - game.cycle_cards, game.tricks - game.cycle_tricks)
        return f"Never ends: {lead_in}, then a cycle of {_length(game.cycle_cards, game.cycle_tricks)}."
    text = f"{_length(game.cards, game.tricks)}; seat {game.winner} wins."
    for record in RECORDS:
        if game.rules == CLASSIC and record.deal == write_deal(game.deal):
            text += f" Published by {record.finder}."
    return text


def game_text(game: Game) -> str:
    return f"{write_deal(game.deal)}\n{outcome_text(game)}"


def find_line(game: Game, origin: str) -> str:
    length = "  a loop" if game.is_loop else f"{game.cards:>6,} cards"
    return f"{length:>12}  {write_deal(game.deal)}  {origin}"

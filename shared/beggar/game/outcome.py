"""A played game, as every command and the JSON show it."""

from dataclasses import dataclass
from typing import Any

from beggar.game.cards import Deal, Deck, write_deal


@dataclass(frozen=True)
class Game:
    deal: Deal
    rules: str
    cards: int  # for a loop, the lead-in and one turn of the cycle
    tricks: int
    winner: int | None  # the seat, from 1; None for a loop
    family: str
    cycle_cards: int = 0
    cycle_tricks: int = 0
    seed: int | None = None
    shuffle_seed: int | None = None  # under the shuffled rules

    @property
    def is_loop(self) -> bool:
        return self.winner is None

    def as_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "deal": write_deal(self.deal),
            "rules": self.rules,
            "players": len(self.deal),
            "deck": Deck.of("".join(self.deal)).name,
            "status": "loop" if self.is_loop else "finished",
            "cards": self.cards,
            "tricks": self.tricks,
            "winner": self.winner,
            "family": self.family,
        }
        if self.is_loop:
            fields |= {"cycle_cards": self.cycle_cards, "cycle_tricks": self.cycle_tricks}
        if self.seed is not None:
            fields["seed"] = str(self.seed)
        if self.shuffle_seed is not None:
            fields["shuffle_seed"] = str(self.shuffle_seed)
        return fields

"""Where a hunt begins."""

from collections import Counter
from collections.abc import Sequence

from beggar.engine.loops.mutants import check_parents
from beggar.errors import InputError
from beggar.game.cards import STANDARD, Deal, Deck, read_deal, write_deal
from beggar.game.records import LOOPS
from beggar.game.rules import RULE_SETS, Setup


def published_loops(deck: Deck) -> list[Deal]:
    """One deal for each published cycle of this deck."""
    if deals := [read_deal(loop.deal) for loop in LOOPS if Deck.of(loop.deal) == deck]:
        return deals
    raise InputError(f"no published loop that we list is of the {deck.name} deck")


def setup_and_starts(
    rules: str, players: int | None, deck: Deck | None, deals: Sequence[Deal], published: bool
) -> tuple[Setup, list[Deal]]:
    """Check what a user asked for. The deck and the players default to the largest deal's, if any."""
    if rules not in RULE_SETS:
        raise InputError(f"loops are built under the {' or the '.join(RULE_SETS)} rules, not {rules!r:.60}")
    deck = deck or Deck.of(max(map("".join, deals), key=len, default=STANDARD.cards))
    setup = Setup(rules, max(map(len, deals), default=2) if players is None else players, deck)
    starts = list(dict.fromkeys([*deals, *(published_loops(deck) if published else ())]))
    for deal in starts:
        if len(deal) > 2 and Counter("".join(deal)) - Counter(deck.cards):
            raise InputError(f"{write_deal(deal)} has cards that are not in the {deck.name} deck")
    if starts:
        check_parents(deck, [deal[:2] for deal in starts])
    return setup, starts

"""Reading a submitted deal by the setups that a project plays. Both ends do it in the same way."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from beggar.errors import InputError
from beggar.game.cards import NAMED_DECKS, Deal, Deck
from beggar.game.containers import values_in
from beggar.game.miscounts import MiscountError
from beggar.game.notation import Hints, parse_deal
from beggar.game.rules import CLASSIC, Setup, usual_rules

_SETUPS_NAMED = 8


def _read_as(text: str, setup: Setup, hints: Hints) -> Deal:
    deal = parse_deal(text, replace(hints, players=setup.players, deck=setup.deck, rules=setup.rules))
    if not setup.is_even(deal):
        sizes = " and ".join(str(len(hand)) for hand in deal)
        raise MiscountError(f"the deal must be even, and its hands hold {sizes} cards")
    return deal


def _unplayed(deal: Deal, rules: str | None, setups: Sequence[Setup]) -> InputError:
    deck = Deck.of("".join(deal))
    cards = f"a deck of {deck.size} cards" if deck.name == deck.cards else f"the {deck.name} deck"
    running = "; ".join(map(str, setups[:_SETUPS_NAMED]))
    return InputError(
        f"no campaign plays {rules or usual_rules(deal)} for {len(deal)} with {cards}; there is {running}"
    )


def _may_be_meant(setup: Setup, hints: Hints) -> bool:
    """Two hands are `classic` unless other rules are stated."""
    rules = hints.rules or (CLASSIC if setup.players == 2 else setup.rules)
    return (
        rules == setup.rules and hints.players in (None, setup.players) and hints.deck in (None, setup.deck)
    )


def read_submission(text: str, setups: Sequence[Setup], hints: Hints) -> tuple[Setup, Deal]:
    """Find the setup of which the text is an even deal. Failing that, name the slip from the nearest."""
    if not setups:
        raise InputError("no campaign takes submitted deals at present")
    hints = hints.under(hints.rules or next((value.rules for value in values_in(text)), None))
    hands, deck = 2, None
    with suppress(InputError):
        deal = parse_deal(text, hints)
        hands, deck = len(deal), Deck.of("".join(deal))
    likely = [setup for setup in setups if _may_be_meant(setup, hints)]
    slips = []
    for setup in sorted(likely, key=lambda setup: (setup.players != hands, setup.players)):
        try:
            return setup, _read_as(text, setup, hints)
        except MiscountError as error:
            is_other_deck = deck != setup.deck and deck in NAMED_DECKS.values()
            if error.cards_wrong <= setup.deck.size // 4 and not is_other_deck:
                slips.append(error)
        except InputError:
            continue  # a fault in how it is written, which is named below
    if slips:
        raise min(slips, key=lambda error: error.cards_wrong)
    raise _unplayed(parse_deal(text, hints), hints.rules, setups)

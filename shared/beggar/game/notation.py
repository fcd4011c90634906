"""Deals and decks as people type them.

One rule keeps a deal from being guessed: text is dropped from around it only if a known deck is left.
A deal of any other deck must be all of its text, labels aside.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from urllib.parse import unquote

from beggar.errors import InputError
from beggar.game.cards import NAMED_DECKS, Deal, Deck, cut, write_deal
from beggar.game.containers import Value, values_in
from beggar.game.excerpts import LABEL, NOISE, PROSE, label_seat, looks_like_cards, possible_hands, stretches
from beggar.game.miscounts import miscount, nearby_deck
from beggar.game.rules import KNOCKOUT, MAX_PLAYERS
from beggar.game.spellings import NOTATIONS, WORD, stray

MAX_DEAL_CARDS = 1000
MAX_TEXT = 8 * MAX_DEAL_CARDS
_TOO_LARGE = f"a deal has at most {MAX_DEAL_CARDS:,} cards"
_MOST_GROUPS = 13  # of cards, in a deal among other words

_EM_DASH = "\u2014"  # what word processors make of both -- and ---
_NUMBER = re.compile(r"(?<![\w/])\d{2,39}(?![\w/])")  # as long as a seed, and shorter than a deal
_LIST_NUMBER = re.compile(r"^\d+[.):]\s(?=.*[/|])")


@dataclass(frozen=True)
class Hints:
    """What the user has said about a deal, besides writing it."""

    players: int | None = None
    deck: Deck | None = None
    notation: str | None = None
    round_robin: bool = False
    rules: str | None = None
    or_fewer: bool = False  # than `players` hands may be written, though an unbroken row is dealt to them all
    has_flags: bool = True  # False where there is no command line, so that no message names a flag

    @property
    def known_decks(self) -> list[Deck]:
        return [self.deck] if self.deck else list(NAMED_DECKS.values())

    def is_known(self, cards: str) -> bool:
        return Deck.of(cards) in self.known_decks

    def under(self, rules: str | None) -> "Hints":
        """With the rules that are stated beside a deal, if any are."""
        return replace(self, rules=rules) if rules else self

    def allows_fewer(self, hands: int) -> bool:
        return self.or_fewer and 2 <= hands < (self.players or 0)

    @property
    def seats(self) -> int | None:
        """The number of hands, if the hints settle it. A deck with no rules is taken as `classic`."""
        return self.players or (2 if self.rules != KNOCKOUT and (self.rules or self.deck) else None)


NO_HINTS = Hints()


def parse_deck(text: str) -> Deck:
    """`standard`, `camicia`, the counts of plain cards, J, Q, K and A, or the cards spelled out."""
    name = NOISE.sub("", text).strip().lower()
    if name in NAMED_DECKS:
        return NAMED_DECKS[name]
    if re.fullmatch(r"\d{1,9}(?:[\s,]+\d{1,9}){4}", name):
        deck = Deck(tuple(map(int, WORD.findall(name))))
        if not 0 < deck.size <= MAX_DEAL_CARDS:
            raise InputError(f"the counts {name} make a deck of {deck.size:,} cards, which cannot be played")
        return deck
    if (cards := NOTATIONS["symbols"][0](name.upper())) is None:
        ways = (
            "standard, camicia, five counts (plain, J, Q, K, A) such as 16,4,4,4,4, or cards such as ----JJ"
        )
        raise InputError(f"unknown deck {text[:60]!r}: use {ways}")
    return Deck.of(cards)


def _marked_hands(text: str) -> list[str]:
    """Split by labels, brackets, / or |. A text with none of those is one piece."""
    labels = list(LABEL.finditer(text))
    if len(labels) > 1 and not text[: labels[0].start()].strip("{ "):
        if (seats := list(map(label_seat, labels))) != list(range(1, len(labels) + 1)):
            raise InputError(f"the hands are labelled {seats}: number them from 1, in order")
        ends = [label.start() for label in labels[1:]] + [len(text)]
        pieces = [
            text[label.end() : end].strip().rstrip("/|") for label, end in zip(labels, ends, strict=True)
        ]
    elif labels and not labels[0].start() and not re.search("[/|]", text):
        raise InputError(f"hand {label_seat(labels[0])} stands alone: give each hand, labelled in order")
    else:
        pieces = re.split(r"\]\s*[,;/|]?\s*\[|[/|]", _LIST_NUMBER.sub("", text))
    return [re.sub(r"[\[\]{}]", " ", piece) for piece in pieces]


def _deal_out(row: str, hints: Hints) -> Deal:
    players = hints.players or 2
    if not 2 <= players <= len(row):
        raise InputError(f"{len(row)} cards cannot be dealt to {players} players")
    if hints.round_robin:
        return tuple(row[seat::players] for seat in range(players))
    if not hints.is_known(row) and (hints.deck or len(row) % players):
        if meant := hints.deck or nearby_deck(row, hints.known_decks):
            raise miscount((row,), meant)
        raise InputError(f"{len(row)} cards do not make {players} equal hands: put a / between the hands")
    return cut(row, players)


def _from_groups(groups: Deal, hints: Hints) -> Deal:
    """Groups of cards between spaces are the hands, unless they only make a known deck easier to read."""
    row, seats = "".join(groups), None if hints.allows_fewer(len(groups)) else hints.seats
    if len(groups) == (seats or 2):
        return groups
    if hints.is_known(row):
        return _deal_out(row, hints) if seats or cut(row, len(groups)) != groups else groups
    if seats and (meant := nearby_deck(row, hints.known_decks)):
        each, left_over = divmod(len(groups), seats)
        if left_over:
            raise miscount((row,), meant)
        return tuple("".join(groups[first : first + each]) for first in range(0, len(groups), each))
    return groups


def _read(pieces: list[str], read_cards: Callable[[str], str | None], hints: Hints) -> Deal | None:
    hands = [read_cards(piece) for piece in pieces]
    if None in hands:
        return None
    if len(hands) > 1:
        return tuple(map(str, hands))
    row, text = str(hands[0]), pieces[0].strip()
    for parts in () if hints.round_robin else (text.splitlines(), text.split(), WORD.findall(text)):
        deal = tuple(filter(None, map(read_cards, parts)))
        if 1 < len(deal) < len(row):
            return _from_groups(deal, hints)
    return _deal_out(row, hints)


def _without_em_dashes(pieces: list[str]) -> Iterator[list[str]]:
    """A hand whose dashes were not all alike could be restored in several ways, so it is not tried."""
    if len(pieces) == 1 and len(words := pieces[0].split()) == 2:
        pieces = words
    for dashes in product(("--", "---"), repeat=len(pieces)) if len(pieces) <= MAX_PLAYERS else ():
        yield [piece.replace(_EM_DASH, dash) for piece, dash in zip(pieces, dashes, strict=True)]


def _may_hide_number(pieces: list[str], deal: Deal) -> bool:
    """Whether a count, a bullet or a column may have been taken for cards: `8344 J2Q3`, `7,J 2/3 4`."""
    words = WORD.findall(" ".join(pieces))
    gaps = [{gap.strip(" \r\n") for gap in WORD.split(piece)[1:-1]} for piece in pieces]
    if len(words) == len("".join(deal)):  # each card stands apart
        is_suited = len(words) > 3 and all(word[1:] and not word.isdigit() for word in words[1:-1])
        is_mixed = len(pieces) > 1 and any(len(kinds) > 1 for kinds in gaps)
        return is_mixed or (is_suited and (words[0].isdigit() or words[-1].isdigit()))
    has_number = any(map(str.isdigit, words))
    if len(pieces) == 1:
        return has_number and max(map(len, words)) > min(map(len, words)) + 1
    return any(map(any, gaps)) or (any(gaps) and (has_number or pieces[0].startswith("- ")))


def _readings(pieces: list[str], is_quoted_list: bool, hints: Hints) -> dict[Deal, str]:
    """Each way to read the hands, with its notation."""
    text, readings, problem = "/".join(pieces), dict[Deal, str](), None
    is_number = re.fullmatch(r"[\d\s,;/_]+", text) and not (is_quoted_list or hints.notation == "cards")
    if is_number and (digit := re.search("[5-9]", text)) and len(re.findall("[0-4]", text)) < 39:
        advice = "`beggar deal SEED` shows its deal" if hints.has_flags else "give its deal instead"
        raise InputError(f"{digit[0]} is no debt, as debts run from 0 to 4: if this is a seed, {advice}")
    for name, (read_cards, mark) in NOTATIONS.items():
        if name != hints.notation if hints.notation else not re.search(mark, text.upper()):
            continue
        for spelling in _without_em_dashes(pieces) if _EM_DASH in text else [pieces]:
            try:
                deal = _read([piece.upper() for piece in spelling], read_cards, hints)
            except InputError as error:
                problem = problem or error
                continue
            row = "".join(deal or ())
            if deal and (_EM_DASH not in text or (hints.is_known(row) and cut(row, len(deal)) == deal)):
                readings.setdefault(deal, name)
    if readings:
        real = {deal: name for deal, name in readings.items() if name == "cards" and is_quoted_list}
        return real or readings
    if _EM_DASH in text:
        problem = InputError(f"each {_EM_DASH} in the deal could be -- or ---: type the plain cards as dots")
    raise stray(pieces, hints.notation) or problem or InputError("give every card a suit, or none")


def _likeliest(readings: dict[Deal, str], hints: Hints) -> Deal:
    """The one of a known deck; failing that, the one within a slip of the stated deck; or the only one."""
    exact = [deal for deal in readings if hints.is_known("".join(deal))]
    near = [deal for deal in readings if hints.deck and nearby_deck("".join(deal), [hints.deck])]
    if len(deals := exact or near or list(readings)) == 1:
        return deals[0]
    label = "--notation {}" if hints.has_flags else "read as {}"
    ways = " or ".join(f"{write_deal(deal)} ({label.format(readings[deal])})" for deal in deals)
    raise InputError(f"the deal could be {ways}: {'choose one' if hints.has_flags else 'give one of those'}")


def _check(deal: Deal, hints: Hints) -> None:
    if "" in deal:
        raise InputError(f"hand {deal.index('') + 1} of the deal has no cards")
    if hints.players not in (None, len(deal)) and not hints.allows_fewer(len(deal)):
        stated = f"--players is {hints.players}" if hints.has_flags else f"there are {hints.players} players"
        raise InputError(f"the deal has {len(deal)} hands, but {stated}")
    if hints.deck and not hints.is_known("".join(deal)):
        raise miscount(deal, hints.deck)


def _whole_deal(text: str, hints: Hints) -> Deal:
    """Read a text that is all deal."""
    if not (bare := NOISE.sub("", text).strip()):
        raise InputError("the deal is empty: write it as HAND/HAND, such as J--/-Q-")
    if hints.round_robin and re.search("[/|:]", text):
        dealing = "--round-robin" if hints.has_flags else "dealing round the table"
        raise InputError(f"{dealing} takes one row of cards, and these are in hands already")
    pieces = _marked_hands(bare)
    deal = _likeliest(_readings(pieces, bool(re.search(r"\[\s*[\"']", text)), hints), hints)
    if len(row := "".join(deal)) > MAX_DEAL_CARDS:
        raise InputError(_TOO_LARGE)
    _check(deal, hints)
    if not hints.is_known(row) and _may_hide_number(pieces, deal):
        raise InputError("the cards cannot be told from other numbers or columns: give only HAND/HAND")
    return deal


def _known_deal(parts: list[str], hints: Hints) -> Deal | None:
    """The deal of a known deck that these make. Several must make even hands, as nothing marks them."""
    with suppress(InputError):
        row = "".join(deal := _whole_deal("\n".join(parts), hints))
        if hints.is_known(row) and (len(parts) == 1 or cut(row, len(deal)) == deal):
            return deal
    return None


def _known_deals(text: str, hints: Hints) -> tuple[list[Deal], str]:
    """The deals of a known deck in a text, and what is left of it without them."""
    if deal := _known_deal([text], hints):
        return [deal], ""
    rest, deals = " ".join(unquote(NOISE.sub("", text)).split()), list[Deal]()
    hands = possible_hands(rest)
    courts = {len(deck.courts) for deck in hints.known_decks}
    while hands:
        for count in range(1, min(len(hands), _MOST_GROUPS) + 1):
            run = " ".join(parts := hands[:count])
            may_fit = any(sum(map(run.upper().count, marks)) in courts for marks in ("JQKA", "1234", "A23"))
            # Words may lie between hands, but not within one.
            if may_fit and (deal := _known_deal(parts, hints)) and (len(deal) == count or run in rest):
                deals.append(deal)
                rest = reduce(lambda left, part: left.replace(part, " ", 1), parts, rest)
                break
        else:
            count = 1
        del hands[:count]
    is_hand_left = len(LABEL.findall(rest)) > sum(map(len, deals)) and not PROSE.search(LABEL.sub("", rest))
    return [] if is_hand_left else deals, rest


def holds_known_deal(text: str, hints: Hints) -> bool:
    return len(text) <= MAX_TEXT and bool(_known_deals(text, hints)[0])


def deals_in(text: str, hints: Hints = NO_HINTS) -> list[Deal]:
    """The deals of a known deck in a text, or else the one deal that is all of it."""
    if len(text) > MAX_TEXT:
        raise InputError(_TOO_LARGE)
    deals, rest = _known_deals(text, hints)
    if deals:
        rest = " ".join(_NUMBER.sub(" ", LABEL.sub("", rest)).split())
        if looks_like_cards(rest) or re.fullmatch("[JQKA]|[-JQKA]{2,}", rest):
            raise InputError(f"{rest[:60]!r} stands beside a deal, and looks like more cards")
        return deals
    try:
        return [_whole_deal(text, hints)]
    except InputError:
        # A slip in the cards is a likelier cause than the words around them.
        suspects = list(filter(looks_like_cards, stretches(rest)))
        if len(suspects) == 1 and PROSE.search(LABEL.sub("", rest.replace(suspects[0], ""))):
            deal = _whole_deal(suspects[0], hints)
            if meant := nearby_deck("".join(deal), hints.known_decks):
                raise miscount(deal, meant) from None
        raise


def parse_with_rules(text: str, hints: Hints = NO_HINTS) -> tuple[Deal, str | None]:
    """The one deal in a text, with the rules that a replay link or JSON states beside it."""
    values = values_in(text) if len(text) <= MAX_TEXT else [Value(text)]
    games = {(deal, rules) for each, rules in values for deal in deals_in(each, hints.under(rules))}
    if len(games) != 1:
        raise InputError(f"there are {len(games) or 'no'} deals here: give one at a time")
    return games.pop()


def parse_deal(text: str, hints: Hints = NO_HINTS) -> Deal:
    return parse_with_rules(text, hints)[0]

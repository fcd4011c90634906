import json

import pytest

from beggar.errors import InputError
from beggar.game.cards import CAMICIA, STANDARD, read_deal
from beggar.game.notation import Hints, parse_deal, parse_deck
from beggar.game.records import WORLD_RECORD

TEXT = WORLD_RECORD.deal
PIPS, SUITED = {"-": "10"}, ("{}", "{}c", "S{}", "{}\u2660", "{}\u2666\ufe0f")


@pytest.mark.parametrize(
    "typed",
    [
        TEXT.lower(),
        *(
            form.format(*TEXT.split("/"))
            for form in ("1: {} 2: {}", "1. {}\r\n2. {}", "Player 1: {} / Player 2: {}")
        ),
        *(between.join(TEXT.translate(str.maketrans("-JQKA", "01234"))) for between in ("", ",", " ", ", ")),
        *(
            " ".join(form.format(PIPS.get(card, card)) if card != "/" else card for card in TEXT)
            for form in SUITED
        ),
        " ".join(f"{card}H" for card in TEXT.replace("/", "").replace("-", "T")),
        json.dumps([[PIPS.get(card, card) for card in hand] for hand in TEXT.split("/")]),
        TEXT.replace("/", "").replace("K", "K "),
        TEXT.replace("--", "\u2014"),
        TEXT.replace("---", "\u2014").replace("--", "\u2013"),
        f'\ufeff "{TEXT}"\r\n',
        TEXT.replace("/", " | "),
        TEXT.replace("/", " "),
        TEXT.replace("/", "\n"),
        TEXT.replace("/", ""),
        " ".join(TEXT),
        *(TEXT.replace("-", plain) for plain in "._0C"),
        TEXT.replace("--", "\u2013"),
        TEXT.replace("---", "\u2014"),
        TEXT.replace("-", ".").replace("...", "\u2026"),
    ],
)
def test_spellings_of_one_deal(typed):
    assert parse_deal(typed) == read_deal(TEXT)


@pytest.mark.parametrize(
    ("typed", "options", "cause"),
    [
        ("", {}, "empty"),
        ("2 4/3", {}, "QA/K .--notation debts. or --/- .--notation cards."),
        ("J-5/--", {}, "one notation"),
        ("2: J- 1: --", {}, "number them"),
        ("J-/--", {"round_robin": True}, "one row"),
        ("J-X/--", {}, "'X'"),
        ("J--/", {}, "hand 2"),
        ("J----", {}, "equal hands"),
        ("J\u2014/Q--", {}, "could be -- or ---"),
        ("J-/--", {"players": 3}, "2 hands"),
        (TEXT, {"deck": CAMICIA}, "not the deck camicia"),
        ("J" * 600 + "/" + "-" * 600, {}, "at most 1,000"),
        pytest.param("-" * 10**7, {}, "at most 1,000", id="huge"),
    ],
)
def test_a_bad_deal_names_the_cause(typed, options, cause):
    with pytest.raises(InputError, match=cause):
        parse_deal(typed, Hints(**options))


def test_decks():
    assert parse_deck(" Standard ") == parse_deck(TEXT.replace("/", "")) == STANDARD
    assert parse_deck("jq--j").name == "--JJQ"
    with pytest.raises(InputError, match="unknown deck"):
        parse_deck("italian")


def test_a_known_deck_or_a_hint_decides_between_readings():
    digits = "00302020303100000310/00100200002000000010"
    zanotto = read_deal("--K-Q-Q-K-KJ-----KJ-/--J--Q----Q-------J-")
    assert parse_deal(digits) == parse_deal(digits.replace("1", "A").replace("0", "-")) == zanotto
    assert parse_deal("2 4/3", Hints(notation="cards")) == parse_deal('["2", "4"] ["3"]') == ("--", "-")
    assert parse_deal("2 4/3", Hints(deck=parse_deck("QKA"))) == ("QA", "K")
    assert parse_deal("A-/--") == ("A-", "--")


def test_round_robin():
    assert parse_deal("J Q K A - -", Hints(round_robin=True)) == ("JK-", "QA-")
    assert parse_deal("JQKA-", Hints(players=3, round_robin=True)) == ("JA", "Q-", "K")

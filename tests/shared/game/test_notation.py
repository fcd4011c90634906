import json
import re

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
            form.format(TEXT)
            for form in ("Starting hands: {}", "{}: 8344 turns, 1164 tricks", "{} 8344 cards")
        ),
        "A: {}\nB: {}".format(*TEXT.split("/")),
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
        ("J-5/--", {}, "'5' is no card here, at character 3 of hand 1"),
        ("2: J- 1: --", {}, "number them"),
        ("J-/--", {"round_robin": True}, "one row"),
        ("J-X/--", {}, "'X'"),
        *(
            (seed, {}, "is no debt.*`beggar deal SEED`")
            for seed in ("25968783", "25,968,783", "2596/8783", "7")
        ),
        (f"{TEXT} or {TEXT[::-1]}", {}, "2 deals"),
        ("J---/-Q-- or J--Q/--K-", {}, "'or'|'o'"),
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


def test_a_deck_by_its_counts():
    assert parse_deck("36,4,4,4,4") == STANDARD
    assert parse_deck(" 3, 2, 0, 1, 0").name == "---JJK"
    for counts, cause in (
        ("16,4,4,4", "five counts"),
        ("0,0,0,0,0", "0 cards"),
        ("999999999,1,1,1,1", "played"),
    ):
        with pytest.raises(InputError, match=cause):
            parse_deck(counts)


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


def in_groups(row, size=13):
    return " ".join(row[first : first + size] for first in range(0, len(row), size))


ROW = TEXT.replace("/", "")
GROUPS = in_groups(ROW)


@pytest.mark.parametrize("options", [{"deck": STANDARD}, {"players": 2}, {"rules": "classic"}])
@pytest.mark.parametrize("typed", [GROUPS, GROUPS.replace(" ", "\n"), in_groups(ROW, 4), in_groups(ROW, 10)])
def test_groups_of_cards_are_read_by_the_deck(typed, options):
    assert parse_deal(typed, Hints(**options)) == read_deal(TEXT)


@pytest.mark.parametrize("options", [{}, {"deck": STANDARD, "rules": "knockout"}, {"players": 4}])
def test_even_groups_are_hands_where_there_may_be_four(options):
    assert parse_deal(GROUPS, Hints(**options)) == tuple(GROUPS.split())


@pytest.mark.parametrize(
    ("typed", "mistake"),
    [
        (TEXT[:-1], "1 plain card is missing; hand 2 is short, with 25 of 26"),
        (TEXT.replace("J", "", 2), "2 Js are missing; hand 1 is short, with 24 of 26"),
        (TEXT + "K", "1 K is extra; hand 2 is long, with 27 of 26"),
        (TEXT.replace("Q", "K", 1), "1 Q is missing; 1 K is extra"),
        (GROUPS.replace("A", "", 1), "1 A is missing; hand 1 is short, with 25 of 26"),
        (ROW[2:], "2 plain cards are missing; the deal is short, with 50 of 52"),
        (in_groups(ROW[1:], 20), "1 plain card is missing; the deal is short, with 51 of 52"),
        (
            TEXT[1:].translate(str.maketrans("-JQKA", "01234")),
            "1 plain card is missing; hand 1 is short, with 25 of 26",
        ),
    ],
)
def test_a_miscounted_deal_names_the_card_and_the_hand(typed, mistake):
    with pytest.raises(InputError) as refusal:
        parse_deal(typed, Hints(deck=STANDARD))
    assert str(refusal.value) == f"the cards are not the deck standard: {mistake}"


def test_a_row_that_cannot_be_cut_is_compared_with_the_deck_that_it_nearly_is():
    with pytest.raises(InputError, match="deck standard: 1 A is missing"):
        parse_deal(ROW.replace("A", "", 1))
    assert parse_deal(TEXT[1:]) == read_deal(TEXT[1:])


@pytest.mark.parametrize(
    ("typed", "options"), [("2 4/3", {}), ("J-/Q-", {"players": 3}), ("J-/Q-", {"round_robin": True})]
)
def test_a_form_is_told_of_no_flag(typed, options):
    for has_flags in (True, False):
        with pytest.raises(InputError) as refusal:
            parse_deal(typed, Hints(**options, has_flags=has_flags))
        assert bool(re.search("--[a-z]", str(refusal.value))) == has_flags

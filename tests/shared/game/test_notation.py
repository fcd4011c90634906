import pytest

from beggar.errors import InputError
from beggar.game.cards import CAMICIA, STANDARD, read_deal
from beggar.game.notation import deal_lines, parse_deal, parse_deck
from beggar.game.records import WORLD_RECORD

TEXT = WORLD_RECORD.deal


@pytest.mark.parametrize(
    "typed",
    [
        TEXT.lower(),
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
        parse_deal(typed, **options)


def test_decks():
    assert parse_deck(" Standard ") == parse_deck(TEXT.replace("/", "")) == STANDARD
    assert parse_deck("jq--j").name == "--JJQ"
    with pytest.raises(InputError, match="unknown deck"):
        parse_deck("italian")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_however_they_are_saved(encoding):
    data = "# d\xe9j\xe0 vu\r\n\r\nJ-/--  # first\r\n-Q/--".encode(encoding)
    assert list(deal_lines(data)) == [(3, "J-/--", None), (4, "-Q/--", None)]

"""`beggar play --file`, on files as people publish them."""

import json

import pytest
from click.testing import CliRunner

from beggar.game.cards import write_deal
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from beggar_client.cli import main

DEALS = [write_deal(deal_of(Setup(), seed)) for seed in (0, 1, 2)]
DEBTS = str.maketrans("-JQKA", "01234")


def play(text, *flags, encoding="utf-8"):
    done = CliRunner().invoke(main, ["play", "--file", "-", "--json", *flags], input=text.encode(encoding))
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr, done.exit_code


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("My finds\n--------\nJ---/-Q--", [18]),
        ("Score: 1234/5678, total 25968783\nJ---/-Q--", [18]),
        ("id,sequence,turns\n7,J--Q--K-,9", [8]),
        ("A: J---\nB: -Q--", [18]),
        ("n,x\n0,J--Q--K-,0\n1,1000/0200,18", [8, 18]),
        ("deal,order\n12,J---/-Q--", [18]),
        ("deal,J---/-Q--", [18]),
        ("J-,--,,\n1000,0200", [5, 18]),
        ("3.0,2024-11-30,1000/0200,20.0", [18]),
        ("\x1b[1;32mJ---/-Q--\x1b[0m\0\0", [18]),
        ('["J", "2", "3", "4"]["5", "Q", "6", "7"]', [18]),
        ("J - - - / -,Q,-,-", [18]),
        ("deal,cards\nJ---/-Q--,18\n\nThanks, all", [18]),
        ("1. 1000/0200\n2. J---/-Q--", [18, 18]),
        ("7,JH 2S 3D 10C / 4H QS 5D 6C,9", [18]),
        ("J---/-Q--\nMore finds\n=====\nJ--Q--K-\n\nLast\nJ---/-Q--\nTurns: 18", [18, 8, 18]),
        ("Ann's Q/A, 2020/2021\n2024-01-02\nDeals: 1,000,000,000 from seed 10000000\nJ---/-Q--", [18]),
        ("\u6211\u7684\u724c\nsee https://example.org/a-b/c\nJ---/-Q--", [18]),
    ],
)
def test_a_small_deal_is_read_where_it_is_all_of_its_line_or_cell(text, cards):
    games, errors, status = play(text)
    assert ([game["cards"] for game in games], errors, status) == (cards, "", 0)


@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("", "{a}/{b}  # a note"),
        ("My best deals, d\xe9j\xe0 vu (1999/2006)\n\n# a comment\n", "{a} {b}\n"),
        ("Deals\n", "{a}{b}"),
        ("Deals\n=====\n", "{a}\n{b}"),
        ("Records\n", "Player 1: {a}\nPlayer 2: {b}\n"),
        ("", "1. {a}\n2. {b}"),
        ("", "Game {n}\nA: {a}\nB: {b}\nIt lasts 4791 turns\n----------"),
        ("", "Alice: {a}\nBob: {b}"),
        ("", "Starting hands: {a}/{b}\nThere were 4791 turns\nThere were 670 tricks\nDone"),
        ("", "Paulhus 1999: {a} {b}"),
        ("", "Paulhus - {a}/{b} - 4791"),
        ("", "{a}/{b}: 4791 turns, 670 tricks"),
        ("", "{a}{b} 4123 cards"),
        ("", "{a}/{b} 4123 600"),
        ("", "{n}. {a}{b}"),
        ("", "- {a}/{b}"),
        ("", "* **{a}|{b}** (4791)"),
        ("", "play(('{a}', '{b}'))"),
        ("", "found {debts} 123"),
        ("", "{n} {debts}"),
        ("", " 4,791 cards  {a}/{b}  seed 25968783"),
        ("", '{{"deal": "{a}/{b}", "rules": "classic", "family": "J-/--"}}'),
        ("| Finder | Cards in order |\n| --- | --- |\n", "| Kleber | `{a}/{b}` |"),
        ("| Finder | Deal | Cards |\n|---|:--|--:|\n", "| Kleber | `{a}/{b}` | 5790 |"),
        ("Title,,\n,,\nName,Deal,Cards\n", '"Mann, and Wu #1",\'{a}/{b},7157\n,,'),
        ("sep=;\nhand 1;hand 2;cards\n", "{a};{b};4791"),
        ("when,left,right\n", "2024-01-02,{a},{b}"),
        ("id;mazzo\n", "{n};{debts}"),
        ("", "deal,cards\n{a}/{b},1"),
        ("", "Kleber\t{a}/{b}\t805"),
        ("", "{a},{b}"),
        ("```\nnote,deal\n", '"two\nlines",{a}/{b}'),
        ("", "1;{a}/{b};"),
    ],
)
def test_files_as_people_save_them(top, row):
    rows = (
        row.format(n=n, a=deal[:26], b=deal[27:], debts=deal.translate(DEBTS))
        for n, deal in enumerate(DEALS, 1)
    )
    text = top + "\n".join(rows)
    for encoding, end in (("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n"), ("cp1252", "\r\n")):
        games, errors, status = play(text.replace("\n", end), encoding=encoding)
        assert ([game["deal"] for game in games], errors, status) == (DEALS, "", 0)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("JX/--", "'X'"),
        ("Deal: J--X--/-Q--", "'X'"),
        ("Deal: J--X-- -Q--", "'Deal'"),
        ("Found J--Q--K today", "7 cards do not make 2 equal hands"),
        (f"Paulhus: {DEALS[0].replace('/', '')[1:]}", "1 plain card is missing"),
        ("3,2024-11-30,,200,10.0", "is no card"),
        ("Deal: 2 4/3 2", "--notation debts"),
        ("Deal: JH 2S 3D 4C / 5H QS 6D 7Z", "'Z'"),
        ("B: -Q--", "hand 2 stands alone"),
        ("25968783", "`beggar deal SEED`"),
    ],
)
def test_a_first_line_that_holds_a_bad_deal_is_named_and_not_taken_for_a_title(line, cause):
    games, errors, status = play(f"{line}\nJ---/-Q--")
    assert ([game["cards"] for game in games], status) == ([18], 2)
    assert errors.startswith("Error: line 1: ") and cause in errors


def test_lines_that_are_whole_deals_stay_apart_and_a_bad_one_keeps_its_number():
    games, errors, status = play("\nJ--Q\n--K-\nno deal here\n")
    assert ([game["deal"] for game in games], errors, status) == (
        ["J-/-Q", "--/K-"],
        "Error: line 4: there is no deal on this line\n",
        2,
    )


def test_a_deal_in_a_comment_is_left_out_with_a_note():
    games, errors, status = play("# J--Q--K-\nJ---/-Q--")
    assert (len(games), errors[:13], status) == (1, "Note: line 1:", 0)


def test_the_rules_column_is_obeyed_whatever_the_deals_column_is_called():
    (game,), _, _ = play("hands,rules\nJ/--/--,knockout")
    assert (game["rules"], game["cards"]) == ("knockout", 4)


@pytest.mark.parametrize("indent", [None, 2])
def test_our_own_json_is_read_back_under_its_rules(indent):
    games, _, _ = play("deal,rules\nJ/--/--,knockout\nJ---/-Q--,classic")
    assert play(json.dumps({"games": games}, indent=indent)) == (games, "", 0)


@pytest.mark.parametrize("start", ['"', "", "Deal: "])
def test_a_line_too_long_for_a_deal_is_named(start):
    games, errors, _ = play(start + "-" * 200_000 + "\nJ---/-Q--")
    assert "line 1: a line has at most" in errors and games[0]["cards"] == 18


def test_a_file_past_the_limit_is_refused_before_any_of_it_is_played(monkeypatch):
    monkeypatch.setattr("beggar.game.deal_files.MAX_FILE", 2**20)
    games, errors, status = play("J---/-Q--" + "\n" * 2**20)
    assert (games, "at most 1 MB" in errors, status) == ([], True, 2)

import pytest

from beggar.game.cards import read_deal
from beggar.game.deal_files import entries
from beggar.game.notation import parse_deal
from beggar.game.records import RECORDS

DEALS = [read_deal(record.deal) for record in RECORDS[:3]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("", "{}/{}  # a note"),
        ("My best deals, d\xe9j\xe0 vu (1999/2006)\n\n# a comment\n", "{} {}\n"),
        ("Deals\n", "{}{}"),
        ("", "{}\n{}"),
        ("Records\n", "Player 1: {}\nPlayer 2: {}\n"),
        ("", "1. {}\n2. {}"),
        ("Title,,\n,,\nName,Deal,Cards\n", '"Mann, and Wu #1",\'{}/{},7157\n,,'),
        ("sep=;\nhand 1;hand 2;cards\n", "{};{};4791"),
        ("", "Kleber\t{}/{}\t805"),
        ("", "{},{}"),
        ("```\nnote,deal\n", '"two\nlines",{}/{}'),
        ("", "1;{}/{};"),
    ],
)
def test_files_as_people_save_them(top, row, encoding):
    text = top + "".join(row.format(*deal) + "\n" for deal in DEALS)
    found = entries(text.replace("\n", "\r\n").encode(encoding))
    assert [parse_deal(entry.text) for entry in found] == DEALS


def test_lines_that_are_whole_deals_stay_apart_and_a_bad_one_keeps_its_number():
    found = entries(b"JX/--\n\nJ--Q\n--K-\nno deal here\n")
    assert [(entry.line, entry.text) for entry in found] == [
        (1, "JX/--"),
        (3, "J--Q"),
        (4, "--K-"),
        (5, "no deal here"),
    ]

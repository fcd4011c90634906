"""Text is dropped from around a deal only if a known deck is left. Anything else is named."""

import json
from urllib.parse import urlencode

import pytest
from click.testing import CliRunner

from beggar.game.records import WORLD_RECORD
from beggar_client.cli import main

DEAL = WORLD_RECORD.deal
LEFT, RIGHT = DEAL.split("/")
ROW = (LEFT + RIGHT).replace("-", "2")
DEBTS = DEAL.translate(str.maketrans("-JQKA", "01234"))
SUITED = [f"{card}H" for card in ROW]
LONG = "123456789012345678901"
HANDS = {"playerA": ["2", "J"], "playerB": ["3", "4"]}
LINK = "https://example.org/beggar/?" + urlencode({"view": "game", "rules": "classic", "deal": DEAL})


def play(*arguments, text=None):
    done = CliRunner().invoke(main, ["play", "--json", *arguments], input=text)
    deals = [json.loads(line)["deal"] for line in done.stdout.splitlines()]
    return deals, done.stderr.splitlines(), done.exit_code


@pytest.mark.parametrize(
    ("text", "deal"),
    [
        (f"best 8344 {ROW}", DEAL),
        (f"8344 {ROW}", DEAL),
        (f"{LONG} {DEBTS}", DEAL),
        (f"{DEBTS} seed {'10' * 12}", DEAL),
        (f"{DEBTS.replace('/', '')}, {LONG}", DEAL),
        (f"The deal is {DEAL}. Try it!", DEAL),
        (f"A: {LEFT} (26 cards) B: {RIGHT} (26 cards)", DEAL),
        (f"Deal: {' '.join(SUITED)} (8344 cards)", DEAL),
        (f"_{DEAL}_", DEAL),
        (f"{LEFT}/\n{RIGHT}", DEAL),
        (f"1: {LEFT} 2: {RIGHT} 8344", DEAL),
        (json.dumps({"left": LEFT, "right": RIGHT}), DEAL),
        (json.dumps({"name": "x", "deck": ROW}), DEAL),
        (json.dumps({"A": "J-", "B": "--"}), "J-/--"),
        (str(HANDS), "-J/--"),
        (LINK, DEAL),
        (f"Look at <{LINK}>!", DEAL),
        ('{\n"playerA": ["2", "J"],\n"playerB": ["3", "4"]\n}', "-J/--"),
        (json.dumps({"playerA": ["10", "J"], "playerB": ["10", "10"]}, indent=2), "-J/--"),
        (json.dumps(dict(reversed(HANDS.items()))), "-J/--"),
        (json.dumps({"id": 7, "input": HANDS, "expected": {"cards": 4}}), "-J/--"),
        (json.dumps(list(HANDS.values()), indent=1), "-J/--"),
        ("Player one: JQKA------\nPlayer two: ----------", "JQKA------/----------"),
        ("Player 1:\nJQKA--\nPlayer 2:\n------", "JQKA--/------"),
        (f"Alice\n{LEFT}\nBob\n{RIGHT}", DEAL),
        ("12. 1000/0200", "J---/-Q--"),
    ],
)
def test_one_deal_is_read_alike_as_an_argument_and_in_a_file(text, deal):
    assert play(text) == play(text=text) == ([deal], [], 0)


@pytest.mark.parametrize(
    ("text", "deals"),
    [
        (f'{DEAL}\n"first", "{LONG}", "{ROW}"', [DEAL, DEAL]),
        (f"name,index,deck\nx,{LONG},{ROW}", [DEAL]),
        (f"1,{' '.join(DEBTS)}", [DEAL]),
        ("0,J--Q--K-", ["J--Q/--K-"]),
        ("7,J 2 3 4/5 6 7 8,9", ["J---/----"]),
        ("J--/-Q-,J-/--", ["J--/-Q-", "J-/--"]),
        ('name,deal\n"Ann\nand Bob",J-/--\nTotal,,1', ["J-/--"]),
        ("D\xe9j\xe0 vu\nJ-/--", ["J-/--"]),
        ("Stats\nJ-/--", ["J-/--"]),
        (json.dumps([DEAL, "J-/--"], indent=2), [DEAL, "J-/--"]),
        (json.dumps([{"name": "x", "cards": list(ROW)}, {"order": DEAL}]), [DEAL, DEAL]),
        (
            '{"version": "0.3", "deck": "----JJ", "command": "--deck=----JJ"}\n{"deal": "J--/--J"}',
            ["J--/--J"],
        ),
        (f'note,deal\n"open,{DEAL}\n"x",J-/--', [DEAL, "J-/--"]),
    ],
)
def test_every_deal_of_a_file_is_played(text, deals):
    assert play(text=text) == (deals, [], 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2H JD 4H / 3S Joker 5S", "'Joker' is no card here, at character 4 of hand 2"),
        ("2H,JD,4H/3S,Joker,5S", "'Joker'"),
        (" ".join([*SUITED[:5], "Joker", *SUITED[5:40], "Joker", *SUITED[40:]]), "'Joker'"),
        (" ".join([*SUITED[:26], "Joker", *SUITED[26:], "Joker"]), "'Joker'"),
        (json.dumps({"playerA": ["2", "J"], "playerB": ["Joker", "4"]}, indent=2), "'Joker'"),
        (DEAL.replace("A", "S", 1), f"'S' is no card here, at character {LEFT.index('A') + 1} of hand 1"),
        (DEAL.replace("-", "2").replace("A", "S", 1), "'S' is no card"),
        (f"{LEFT}/{RIGHT[:4]}7{RIGHT[4:]}", "'7' is no card here, at character 5 of hand 2"),
        (f"{DEBTS[:3]}7{DEBTS[3:]}", "'7' is no card here, at character 4 of hand 1"),
        (f"Paulhus - {DEAL[1:]}", "1 plain card is missing"),
        (f"8344 {ROW[1:]}", "cannot be told from other numbers"),
        ("Deal: 10020030", "'Deal'"),
        ("best j2q3/4k56", "'best'"),
        ("- J-/--", "cannot be told from"),
        ("Ann,J--Q,JQ", "'Ann'"),
        ("#NAME?", "'#'"),
        (json.dumps({"left": ["2", "J"], "right": ["3", "4"]}), "'left'"),
        ("2H JD / 3S 5S 7", "cannot be told from other numbers"),
        ("1000/0200 14", "cannot be told from other numbers"),
        ("Player \u017fix: J--Q", "'Player'"),
        (f"{DEAL} K", "'K' stands beside a deal"),
        (f"{DEAL} beats {DEAL[1:]}", "stands beside a deal"),
        ("[[2, 11, 3], [4, 12, 13]]", "cannot be told from other numbers"),
        (json.dumps({"games": 5, "cards": {"quartiles": [1, 2, 3]}, "deck": "--JJ"}, indent=2), "no deals"),
    ],
)
def test_what_cannot_be_checked_is_one_error_that_names_the_cause(text, cause):
    for deals, errors, status in (play(text), play(text=text)):
        assert (deals, len(errors), status) == ([], 1, 2)
        assert cause in errors[0]


@pytest.mark.parametrize(
    "form", ["Deal: {}", "{} 18 cards", "The deal is {}. Try it!", "Game #1: {}", "{}: 18 turns"]
)
def test_a_small_deal_among_words_needs_its_deck_stated(form):
    text = form.format("J---/-Q--")
    assert (
        play("--deck", "------JQ", text=text) == play("--deck", "6,1,1,0,0", text) == (["J---/-Q--"], [], 0)
    )
    deals, errors, status = play(text=text)
    assert (deals, len(errors), status) == ([], 1, 2)


def test_a_row_that_lacks_a_hand_is_named():
    assert play(text="hand 1,hand 2,cards\n,--K-,8")[:2] == (
        [],
        ["Error: line 2: hand 1 of the deal has no cards"],
    )


def test_broken_json_is_one_error():
    deals, errors, status = play(text=json.dumps([HANDS] * 3, indent=2)[:-20])
    assert (deals, len(errors), status) == ([], 1, 2)
    assert "JSON is broken" in errors[0]

import logging
import time

import pytest

from beggar import __version__
from beggar.game.records import WORLD_RECORD
from beggar.game.rules import Setup
from beggar.protocol.messages import About, ListedChallenge, NewsItem, Software, Welcome
from beggar_client.volunteer.notices import Notices
from beggar_client.volunteer.upgrades import upgrade_notice
from support.peers import listed_game, standing

URL, ME, OTHER = "https://project.example/beggar", "a" * 32, "b" * 32


@pytest.fixture
def notices(tmp_path, caplog):
    caplog.set_level(logging.INFO, "beggar_client")
    return Notices(tmp_path, ME)


@pytest.mark.parametrize(
    ("version", "url", "wheel"),
    [
        ("10.0", "software/b.whl", f"{URL}/software/b.whl"),
        ("10.0", 'https://b.example/"$(x)`y` z.whl', "https://b.example/%22%24%28x%29%60y%60%20z.whl"),
        (__version__, "b.whl", None),
        ("0.1.9", "b.whl", None),
        ("latest", "b.whl", None),
    ],
)
def test_only_a_newer_version_is_offered_and_its_command_is_safe_to_paste(version, url, wheel):
    notice = upgrade_notice(URL, Software(version=version, url=url))
    assert f'"{wheel}";' in notice if wheel else notice == ""


def test_an_upgrade_and_the_news_are_told_once(notices, caplog):
    about = About(name="Long Games", news=(NewsItem(time=1, title="We began"),))
    for _ in range(2):
        notices.went_online(
            URL, Welcome(nonce=bytes(16), software=Software(version="10", url="b.whl"), about=about)
        )
    assert [caplog.text.count(words) for words in ("offers Beggar 10", "Long Games", "News: We began")] == [
        1,
        1,
        1,
    ]


@pytest.mark.parametrize(
    ("own", "leader", "cards", "text"),
    [
        (3000, OTHER, 5000, None),
        (4000, OTHER, 5000, "A new personal best: 4,000 cards."),
        (6000, ME, 6000, "A new personal best: 6,000 cards, the project's longest!"),
        (3000, OTHER, 6000, "A find by Bo: 6,000 cards, the project's longest!"),
        (
            9000,
            ME,
            9000,
            f"A new personal best: 9,000 cards, which beats the world record of {WORLD_RECORD.cards:,}!",
        ),
    ],
)
def test_a_personal_or_project_best_is_announced(notices, own, leader, cards, text):
    for best, game in ((3000, listed_game(cards=5000)), (own, listed_game(cards=cards, volunteer=leader))):
        notices.got_standing(standing(campaign=str(Setup()), personal_best=best, games=(game,)))
    assert (notices.new_best and notices.new_best.text) == text


def test_each_statement_is_saved_and_told_once(notices, tmp_path, caplog):
    for statements in (("first\n",), ("first\n", "Zoë\n"), ()):
        notices.got_standing(standing(statements=statements))
    files = list((tmp_path / "statements").iterdir())
    assert {file.read_bytes().decode() for file in files} == {"first\n", "Zoë\n"}
    assert [caplog.text.count(f'beggar verify "{file}"') for file in files] == [1, 1]


def test_a_toy_decks_longest_game_is_not_called_the_projects(notices):
    for cards in (400, 517):
        games = (listed_game(cards=cards, volunteer=ME),)
        notices.got_standing(standing(campaign="classic, ----JJ deck", personal_best=cards, games=games))
    assert notices.new_best.text == "A new personal best: 517 cards, the campaign's longest!"


def test_a_badge_is_announced_once_in_each_project_whatever_restarts(tmp_path, caplog):
    caplog.set_level(logging.INFO, "beggar_client")
    for pin, *standings in (
        ("one", ["A"], ["A", "B"], ["A"], ["A", "B"]),
        ("one", ["B", "C"]),
        ("two", ["A"]),
    ):
        notices = Notices(tmp_path, ME)
        notices.rewards.pin = pin
        for badges in standings:
            notices.got_standing(standing(badges=tuple(badges)))
    assert caplog.messages == [f"You earned a badge: {name}." for name in "ABCA"]


def test_the_log_tells_of_each_stage_of_a_challenge_once(notices, caplog):
    now = int(time.time())
    for start, end in ((now + 8000, now + 20_000), (now - 5, now + 11_000), (now - 9, now - 5)):
        challenge = ListedChallenge(id=3, title="100% Red", start=start, end=end, rank=2, credit="950")
        for _ in range(2):
            notices.got_standing(standing(challenge=challenge))
    assert [message.removesuffix(". See /?view=challenge&id=3") for message in caplog.messages] == [
        "A challenge is coming: 100% Red. It starts in 2 hours",
        "A challenge is on: 100% Red. It ends in 3 hours",
        "A challenge has ended: 100% Red. Your rank is 2, with 950 credit",
    ]

"""A live `knockout` campaign: its volunteers' relatives, and endless deals that are sent to it."""

import pytest

from beggar.engine.families.family import walk
from beggar.game.cards import read_deal, write_deal
from beggar.game.reference import play
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from beggar.work.random_deals import RandomDeals
from support.ledger import assert_books_balance
from support.peers import scripted_client, searched, unit_for, walked
from support.processes import eventually, run, run_json
from support.site import call

THREE = "--rules", "knockout", "--players", 3


@pytest.fixture
def coordinator(processes):
    coordinator = processes.coordinator()
    assert coordinator.port
    coordinator.command("campaign", "pause", 1)
    coordinator.command("campaign", "add", *THREE)
    eventually(lambda: coordinator.sql("SELECT 1 FROM campaigns WHERE id = 2 AND sampled"))
    return coordinator


def listed(coordinator, query=""):
    return call(f"{coordinator.url}/api/games?rules=knockout&limit=100{query}")[1]["games"]


def test_a_relative_is_listed_under_its_finder_and_a_false_one_earns_nothing(coordinator):
    with scripted_client(coordinator) as client:
        unit = client.greet(name="Ann").lease()
        result = walked(searched(unit)).as_result()
        assert client.submit(result).credit == unit.count
    relative = result.relatives[0]
    seeds_own = play(deal_of(Setup("knockout", 3), unit.first_seed + relative.offset), "knockout")
    games = listed(coordinator)
    (row,) = (game for game in games if game["family"] == seeds_own.family)
    assert row["name"] == "Ann" and row["cards"] >= relative.cards > seeds_own.cards
    assert play(read_deal(row["deal"]), "knockout").as_json().items() <= row.items()
    assert len({game["family"] for game in games}) == len(games) > 1

    two_hands = write_deal(deal_of(Setup(), 0))
    for lie in ({"cards": 9000}, {"deal": row["deal"], "cards": row["cards"]}, {"deal": two_hands}):
        with scripted_client(coordinator) as client:
            result = walked(searched(client.greet(name="Eve").lease())).as_result()
            false = result.relatives[0].model_copy(update=lie)
            receipt = client.submit(result.model_copy(update={"relatives": (false,)}))
        assert (receipt.code, receipt.credit) == (
            "wrong_length" if "deal" not in lie else "wrong_relative",
            0,
        )
    assert [game["name"] for game in listed(coordinator) if game["family"] == row["family"]] == ["Ann"]
    assert coordinator.command("check")["ok"]


def test_the_real_client_sends_relatives_which_the_coordinator_proves(processes, coordinator):
    honest = processes.client(coordinator.url, "honest", "--units", 2)
    assert honest.wait() == 0
    assert coordinator.sql("SELECT code FROM units") == [("credited",)] * 2
    assert any("seed" not in game and game["name"] == "honest" for game in listed(coordinator))
    cheat = processes.client(coordinator.url, "cheat", cheat="unrelated")
    cheat.says("earned nothing: .*is not in the family of seed")
    assert cheat.stop() == coordinator.stop() == 0
    assert_books_balance(coordinator.sql)


def test_a_cycle_is_a_find_for_each_number_of_players(coordinator):
    coordinator.command("campaign", "add", "--rules", "knockout", "--players", 4)
    three = "J----K--A-----Q-A-/A-Q-J-K---K-----J/Q--------J-AKQ---"
    four = walk(play(read_deal(three), "knockout"), players=4).best
    for deal in (three, write_deal(four.deal)):
        assert call(f"{coordinator.url}/api/games", {"deal": deal})[1]["listing"]
    assert coordinator.sql("SELECT campaign, family FROM finds") == [(2, four.family), (3, four.family)]


def test_no_relative_is_sent_to_a_coordinator_that_would_call_it_a_fault():
    assert RandomDeals().walker(unit_for(rules="knockout", players=3), (), ()) is None


def test_a_built_loop_is_submitted_and_listed_once_for_its_cycle(coordinator):
    loop = run_json("loops", *THREE, "--published", "--rounds", 1, "--cores", 1)["games"][0]
    others = run_json("family", loop["deal"], *THREE, "--list")["deals"]
    for game in (others[-1], loop):
        done = run("submit", coordinator.url, game["deal"], "--name", "Bo")
        assert done.returncode == 0 and "Long 2026" in done.stdout, done.stdout + done.stderr
    (row,) = listed(coordinator, "&status=loop")
    assert (row["deal"], row["name"], row["published"]) == (loop["deal"], "Bo", "Long 2026")

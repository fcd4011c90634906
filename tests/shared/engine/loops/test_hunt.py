import json
from itertools import islice

import pytest

import beggar
from beggar.engine.loops.hunt import Hunt
from beggar.engine.search.crew import LocalCrew
from beggar.game import reference
from beggar.game.cards import CAMICIA, STANDARD, Deck, read_deal
from beggar.game.records import LOOPS


def hunted(hunt, rounds, cores=1):
    list(islice(hunt.run(LocalCrew(cores)), rounds))
    return hunt


@pytest.mark.parametrize(
    "deck", ["-" * 8 + "JJJJ", "-" * 17 + "JJJJ", "-" * 18 + "JJQQ", "-" * 16 + "QQQQ", "-" * 12 + "JJJJQQ"]
)
def test_on_a_small_deck_it_finds_every_even_cycle(deck):
    loops = beggar.search(min_cards=10**9, deck=deck, exhaustive=True, cores=1).deals
    families = [reference.play(read_deal(deal)).family for deal in loops]
    hunt = Hunt(Deck.of(deck), 1)
    for _ in islice(hunt.run(LocalCrew(1)), 300):
        if len(hunt.even) >= len(set(families)):
            break
    assert families
    assert sorted((find.game.family, find.even_deals) for find in hunt.even) == [
        (family, families.count(family)) for family in sorted(set(families))
    ]


def test_a_seed_gives_the_same_hunt_on_any_cores_and_across_a_stop():
    whole = hunted(Hunt(CAMICIA, 5), 9).saved()
    resumed = Hunt(CAMICIA, 5)
    resumed.restore(json.loads(json.dumps(hunted(Hunt(CAMICIA, 5), 6, cores=3).saved())))
    assert hunted(resumed, 3, cores=2).saved() == whole
    assert len(whole["archive"]) > 300 and whole["pieces"] and whole["full"]
    assert hunted(Hunt(CAMICIA, 6), 2).saved() != hunted(Hunt(CAMICIA, 5), 2).saved()


def test_casellas_deal_gives_three_other_even_cycles():
    hunt = hunted(Hunt(STANDARD, 1, [read_deal(LOOPS[1].deal)]), 3)
    assert sorted(find.even_deals for find in hunt.even) == [28, 28, 30, 34]


@pytest.mark.parametrize(("deck", "tricks"), [(STANDARD, 156), (CAMICIA, 20)])
def test_it_builds_even_cycles_of_the_real_decks_from_nothing(deck, tricks, full):
    if not full:
        pytest.skip("it takes ten seconds")
    finds = (find for finds in islice(Hunt(deck, 1).run(LocalCrew(2)), 100) for find in finds)
    assert any(find.game.cycle_tricks == tricks for find in finds)

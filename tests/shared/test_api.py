import doctest
import inspect
import pydoc
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import beggar
from beggar_client.cli import main
from support.known import CASELLA
from support.processes import CHECKOUT

GOOD_CALLS = {
    "play": {"deal": "J-/--"},
    "deal": {"seed": 1},
    "family": {"deal": "J-/--"},
    "search": {"start": 0, "count": 1, "min_cards": 1},
    "simulate": {"games": 1},
    "loops": {"rounds": 1},
}


def test_the_examples_in_the_docs(tmp_path, monkeypatch):
    page = CHECKOUT / "docs" / "python.md"
    monkeypatch.chdir(tmp_path)
    for command, file in re.findall(r"^beggar (.*?)(?: > (.*))?$", page.read_text(encoding="utf-8"), re.M):
        done = CliRunner().invoke(main, shlex.split(command))
        assert done.exit_code == 0, done.output
        Path(file or "printed").write_text(done.stdout)
    outcome = doctest.testfile(str(page), module_relative=False)
    assert (outcome.failed, outcome.attempted > 20) == (0, True)


@pytest.mark.parametrize("name", GOOD_CALLS)
def test_a_bad_argument_of_any_type_is_a_value_error_that_names_it(name):
    function = getattr(beggar, name)
    for argument, parameter in inspect.signature(function).parameters.items():
        bad_values = [[1], {}, object(), 1j, float("nan"), float("inf"), b"J-/--"]
        for value in bad_values + [None] * (parameter.default is not None or argument in GOOD_CALLS[name]):
            if argument not in ("exhaustive", "families"):  # anything is true or false
                with pytest.raises(ValueError, match=argument):
                    function(**GOOD_CALLS[name] | {argument: value})


def test_numbers_may_be_floats_digits_or_numpys_and_of_any_size():
    assert len(beggar.search("0", 1e2, np.int8(-5), players=2.0, cores=np.int64(1)).seeds) == 100
    nothing = beggar.search(0, 100, 10**30, min_tricks=10**30)
    assert (pd.DataFrame(nothing.to_dict()).shape, nothing.cycles) == ((0, 5), 0)


@pytest.mark.parametrize("seed", [float(2**100), np.float64(2**53), 1.5])
def test_a_seed_that_may_have_been_rounded_is_refused(seed):
    with pytest.raises(ValueError, match="rounded"):
        beggar.deal(seed)


@pytest.mark.parametrize("setup", [{}, {"rules": "knockout", "players": 3}])
def test_finds_go_into_pandas_with_whole_seeds_and_their_own_deals(setup):
    start = 2**100 - 500  # across the end of a block of seeds
    frame = pd.DataFrame(beggar.search(start, 1000, min_tricks=90, **setup).to_dict())
    assert frame.seed.min() < 2**100 < frame.seed.max() and frame.tricks.min() >= 90
    for row in frame.itertuples():
        game = beggar.play(row.deal, rules=setup.get("rules", "classic"))
        assert row.deal == beggar.deal(row.seed, players=setup.get("players", 2))
        assert (row.cards, row.tricks, row.is_loop) == (game.cards, game.tricks, False)


def test_exhaustive_runs_agree_with_each_other():
    deck = "------------JJJQQ"  # of several batches
    games = pd.DataFrame(beggar.simulate(deck=deck, exhaustive=True, limit=1000).to_dict())
    finds = pd.DataFrame(beggar.search(min_tricks=30, deck=deck, exhaustive=True).to_dict())
    assert (len(games), finds.deal.is_unique, set(finds.seed)) == (61_880, True, {None})
    assert finds.is_loop.sum() == games.is_loop.sum()
    long = games[~games.is_loop & (games.tricks >= 30)]
    assert finds.cards[~finds.is_loop].tolist() == long.cards.tolist() != []


def test_a_family_lists_its_even_deals():
    family = beggar.family(CASELLA)
    assert (len(family.deals), family.deals[0], CASELLA in family.deals) == (30, family.best.deal, True)


def test_dir_and_help_show_the_api():
    assert set(beggar.__all__) <= set(dir(beggar))
    assert "play(deal: str" in pydoc.render_doc(beggar, renderer=pydoc.plaintext)

from dataclasses import replace

import pytest

from beggar.engine.crew import sweep
from beggar.engine.selftest import best_searcher
from beggar.game.rules import Setup


@pytest.mark.parametrize("cores", [1, 2, 5])
@pytest.mark.parametrize(
    ("start", "count"), [(7, 0), (7, 1), (2**32 - 10**6, 3_000_001), (2**128 - 9999, 9999)]
)
def test_any_number_of_cores_gives_the_same_finds_in_order(cores, start, count):
    searcher = best_searcher(Setup())
    steps = list(sweep(searcher, start, count, 1400, cores))
    assert [find for _, finds in steps for find in finds] == searcher.search(start, count, 1400)
    assert max([0] + [searched for searched, _ in steps]) == count


def test_an_engines_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(sweep(replace(best_searcher(Setup()), sieve=lambda *_: 1 / 0), 0, 10**6, 2000, 2))

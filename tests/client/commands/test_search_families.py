import json
import tracemalloc

import pytest
from click.testing import CliRunner

import beggar
from beggar.work.random_deals import relatives
from beggar_client.cli import main

SEEDS, WALKED = 2_000_000, 1900


@pytest.fixture(autouse=True)
def _steady_walk(monkeypatch):
    """The walk's threshold stays put, whatever the clock says."""

    class Steady(dict):
        def get(self, *_):
            return WALKED

    monkeypatch.setattr(relatives, "_thresholds", Steady())


def search(*arguments):
    done = CliRunner().invoke(main, ["search", "--start", "0", *map(str, arguments)])
    assert done.exit_code == 0, done.output
    return done


def report(*arguments):
    return json.loads(search(*arguments, "--json").stdout)


@pytest.fixture(scope="module")
def grown():
    """Each walked seed's game, and the best of its family."""
    finds = beggar.search(0, SEEDS, WALKED)
    pairs = zip(finds.seeds, finds.deals, strict=True)
    return {seed: (beggar.play(deal), beggar.family(deal).best) for seed, deal in pairs}


@pytest.mark.parametrize(("cards", "tricks"), [(2500, 0), (0, 350)])
def test_games_too_short_to_show_are_walked_too(grown, cards, tricks):
    def is_shown(game):
        return game.cards >= cards and game.tricks >= tricks

    wanted = [
        (seed, best.deal)
        for seed, (game, best) in grown.items()
        if best.cards > game.cards and (is_shown(game) or is_shown(best))
    ]
    assert any(not is_shown(grown[seed][0]) for seed, _ in wanted)
    flags = "--count", SEEDS, *(("--min-tricks", tricks) if tricks else ("--min-cards", cards))
    found = report(*flags, "--families")
    assert [(int(game["relative_of"]), game["deal"]) for game in found["relatives"]] == wanted
    assert found["games"] == report(*flags)["games"]
    finds = beggar.search(0, SEEDS, cards, min_tricks=tricks, families=True)
    assert list(zip(finds.relatives.seeds, finds.relatives.deals, strict=True)) == wanted
    assert finds.deals.tolist() == [game["deal"] for game in found["games"]]


def test_the_best_is_in_the_last_line_across_resumes_though_nothing_is_shown(grown, tmp_path):
    best = max((best for _, best in grown.values()), key=lambda game: game.cards)
    flags = "--min-cards", 9000, "--families", "--output", tmp_path / "finds"
    for count in (SEEDS // 2, SEEDS, SEEDS + 1):
        done = search(*flags, "--count", count)
    assert not done.stdout
    assert f"best {best.cards:,} cards: {best.deal}" in done.stderr.splitlines()[-1]
    assert report(*flags, "--count", SEEDS + 2)["best"]["deal"] == best.deal


def test_a_search_saved_with_no_best_takes_it_from_its_file(tmp_path):
    flags = "--min-cards", 900, "--families", "--output", tmp_path / "finds", "--count", 2000
    first, progress = report(*flags), tmp_path / "finds.progress"
    noted = json.loads(progress.read_text())
    del noted["searches"][0]["best"]
    progress.write_text(json.dumps(noted))
    again = report(*flags)
    assert again["deals_resumed"] == "2000"
    assert [again[name] for name in ("best", "games", "relatives")] == [
        first[name] for name in ("best", "games", "relatives")
    ]


def test_resuming_does_not_hold_the_file_in_memory(tmp_path):
    file = tmp_path / "finds"
    flags = "--min-cards", 900, "--output", file
    (game, *_) = report(*flags, "--count", 100_000)["games"]
    file.write_text("".join(json.dumps(game | {"seed": str(seed)}) + "\n" for seed in range(20_000)))
    tracemalloc.start()
    search(*flags, "--count", 100_001)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < file.stat().st_size / 4

"""Stopping and resuming an exhaustive search and a study, and `search --seconds`."""

import json
from itertools import islice

import pytest
from click.testing import CliRunner

from beggar.engine.exact.study import BATCH
from beggar.engine.search.crew import LocalCrew
from beggar_client.cli import main
from support.finds import games_in

DECK = "--deck", "10,3,1,1,0"
CENSUS = "search", "--exhaustive", *DECK, "--min-cards", 120, "--json"


def beggar(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture
def interrupted(monkeypatch):
    """Run a command until Ctrl-C comes after its first batch."""
    whole = LocalCrew.map

    def first_only(*arguments):
        yield from islice(whole(*arguments), 1)
        raise KeyboardInterrupt

    def run(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(LocalCrew, "map", first_only)
            assert beggar(*arguments).exit_code == 130

    return run


def test_an_exhaustive_search_resumes_and_gives_the_same_report(tmp_path, interrupted):
    file, whole = tmp_path / "finds.jsonl", json.loads(beggar(*CENSUS).stdout)
    beggar("search", "--start", 0, "--count", 999, *DECK, "--min-cards", 120, "--output", file)
    others = games_in(file.read_text())
    interrupted(*CENSUS, "--output", file)
    assert 0 < len(others) < len(games_in(file.read_text())) < len(others) + len(whole["games"])
    for resumed in (BATCH, int(whole["deals"])):
        done = beggar(*CENSUS, "--output", file)
        assert f"Resuming after {resumed:,} deals" in done.stderr
        assert json.loads(done.stdout) == whole
        assert games_in(file.read_text()) == others + whole["games"]
    file.unlink()
    assert json.loads(beggar(*CENSUS, "--output", file).stdout) == whole
    assert (whole["complete"], whole["cycles"] > 0) == (True, True)


def test_a_study_resumes_with_its_own_seed_and_no_other_file_is_overwritten(tmp_path, interrupted):
    file, study = tmp_path / "study.json", ("stats", "--games", 2 * BATCH + 5, "--limit", 500, "--json")
    interrupted(*study, "--output", file)
    done = beggar(*study, "--output", file)
    assert f"Resuming after {BATCH:,} games" in done.stderr
    assert done.stdout == beggar(*study, "--seed", json.loads(done.stdout)["seed"]).stdout
    for text, reason in ((file.read_text(), "differs in limit"), ("my notes", "no saved study")):
        file.write_text(text)
        done = beggar(*study, "--limit", 600, "--output", file)
        assert (done.exit_code, reason in done.stderr, file.read_text()) == (2, True, text)


def test_a_search_stops_cleanly_after_its_seconds(tmp_path):
    search = "search", "--start", 0, "--seconds", 0.05, "--json", "--output", tmp_path / "finds.jsonl"
    first, second = (json.loads(beggar(*search).stdout) for _ in range(2))
    assert first["deals"] == second["deals_resumed"] != second["deals"]
    done = beggar("search", "--exhaustive", "--deck", "20,2,2,1,1", "--seconds", 0.05, "--json")
    assert (done.exit_code, json.loads(done.stdout)["complete"]) == (0, False)


def test_a_deck_that_only_a_cluster_could_play_is_refused_with_that_advice():
    for command in ("search", "stats"):
        done = beggar(command, "--exhaustive", "--deck", "camicia")
        assert (done.exit_code, "more on a cluster" in done.stderr) == (2, True)

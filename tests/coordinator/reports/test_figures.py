"""No report claims more than was done, and a find is listed once."""

from dataclasses import replace

import pytest
from prometheus_client.parser import text_string_to_metric_families

from beggar.game.cards import read_deal
from beggar.game.records import RECORDS
from beggar.game.reference import play
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from beggar.protocol.keys import Key
from beggar_coordinator.kinds import registry
from beggar_coordinator.reports import feed, metrics, scoreboard, standing, status
from beggar_coordinator.results import submissions
from beggar_coordinator.store import campaigns, game_lists, games, progress, units, volunteers
from beggar_coordinator.store.finds import Finder
from beggar_coordinator.store.project import Pulse, set_pulse
from support.known import CASELLA, LOOPY
from support.project import Project

PUBLISHED_LOOP = play(read_deal(CASELLA))
NEW_LOOP = play(read_deal("-Q-Q-QJ----A-KK---AKAAJ--J/--------Q----K-J----------"))


@pytest.fixture
def project():
    """Campaign 1 plays standard deals, and campaign 2 builds loops of the same deck."""
    project = Project()
    project.hunt = registry.open_campaign(project.store, Setup(), 1, project.now, "loops")
    project.ann = project.join(name="Ann")
    return project


def shown(project):
    return scoreboard.project_json(project.store, Key(), project.now)


def measured(project, name):
    text = metrics.exposition(project.store, Pulse(0, None), project.now).decode()
    samples = (each for family in text_string_to_metric_families(text) for each in family.samples)
    return {next(iter(each.labels.values())): each.value for each in samples if each.name == name}


def earn(project, credit_by_campaign):
    """Over 100 seconds."""
    lease = units.get(project.store, project.lease(project.ann).id)
    project.now += 100
    for campaign, credit in credit_by_campaign.items():
        volunteers.add_credit(project.store, project.ann.volunteer, campaign, credit, 1, project.now)
        progress.note_unit(project.store, replace(lease, campaign=campaign), credit, project.now)


def test_building_loops_earns_credit_but_searches_no_deals(project):
    earn(project, {1: 2000, 2: 1000})
    for report in (shown(project), status.status(project.store, project.now)):
        assert (report["credit"], report["deals_searched"], report["deals_per_second"]) == (
            "3000",
            "2000",
            20,
        )
        hunt = report["campaigns"][1]
        assert (hunt["credit"], hunt["credit_per_second"], hunt["deals_searched"]) == ("1000", 10, "0")
    assert measured(project, "beggar_deals_searched") == {"1": 2000, "2": 0}
    assert measured(project, "beggar_deals_per_second") == {"1": 20, "2": 0}
    assert measured(project, "beggar_credit") == {"1": 2000, "2": 1000}


def test_the_time_to_a_record_counts_the_walk(project):
    earn(project, {1: 10**10})
    deals_by_search_alone = 3.5e17
    expected = deals_by_search_alone / 28 / 10**8
    assert shown(project)["campaigns"][0]["seconds_to_record"] == pytest.approx(expected, rel=0.1)


def test_a_campaign_is_being_searched_only_while_a_machine_is_at_it(project):
    earn(project, {1: 2000})
    for machines, searching in ((1, [True, False]), (0, [False, False])):
        set_pulse(project.store, Pulse(machines, None), project.now)
        assert [each["searching"] for each in shown(project)["campaigns"]] == searching


def test_a_published_loop_is_not_built_here(project):
    ann = project.ann.volunteer
    for loop in (PUBLISHED_LOOP, NEW_LOOP):
        games.keep_cycle(project.store, project.hunt, ann, loop, project.now)
    campaigns.change(project.store, 1, paused=True, retired=True)
    assert shown(project)["campaigns"][1]["loops"] == 1
    assert status.status(project.store, project.now)["campaigns"][1]["loops"] == 1
    assert standing.standing(project.store, Key(), ann, None, project.now).loops == 1
    assert games.count_built_at(project.store, 2, ann, project.now) == 1
    assert measured(project, "beggar_finds_total")["loop"] == 1
    (first,) = game_lists.search(project.store, {"finder": ann, "published": False}, True, "cards", 9, 0)
    assert first.game.family == NEW_LOOP.family


def test_a_toy_decks_game_is_not_the_projects_best():
    project = Project(LOOPY, Setup())
    ann, toy = (
        project.join().volunteer,
        next(game for seed in range(99) if not (game := play(deal_of(LOOPY, seed))).is_loop),
    )
    games.keep_finished(project.store, campaigns.get(project.store, 1), ann, [toy], project.now)
    assert shown(project)["best"] is status.status(project.store, project.now)["best"] is None
    assert b"project best" not in feed.atom(project.store, "0" * 32, ".", project.now)
    standard = play(read_deal(RECORDS[0].deal))
    games.keep_finished(project.store, campaigns.get(project.store, 2), ann, [standard], project.now)
    assert shown(project)["best"]["cards"] == standard.cards


@pytest.mark.parametrize("game", [NEW_LOOP, play(read_deal(RECORDS[0].deal))])
def test_a_volunteers_find_is_not_listed_again_under_whoever_pastes_it(project, game):
    finder = Finder(project.ann.volunteer)
    games.keep_family(project.store, project.hunt, finder, game, project.now)
    answer = submissions.keep(project.store, campaigns.get(project.store, 1), "Eve", game, game, project.now)
    assert (answer["listing"]["name"], games.count_listed(project.store)) == ("Ann", 1)

"""Recent credit, while the coordinator's clock is set."""

import pytest

from beggar_coordinator.settings import DAY
from beggar_coordinator.store import clock, tallies, volunteers
from support.project import Project

YEAR = 365 * DAY


@pytest.fixture
def project():
    project = Project(unit_seconds=0.01)
    project.ann = project.join(team="Aces")
    earn(project)
    return project


def earn(project):
    assert project.submit(project.ann, project.lease(project.ann)).credit


def days_of_credit(project):
    """The volunteer's and the team's credit over their recent credit. It is 10.1 for what was just earned."""
    rows = tallies.find(project.store, project.ann.volunteer), *tallies.teams(project.store, 1)
    return [int(row.credit) / tallies.rate(row.recent, project.now) for row in rows]


@pytest.mark.parametrize("step", [YEAR, -YEAR, -1e9])
def test_a_step_and_its_undoing_change_nothing(project, step):
    for change in (step, -step):
        project.now += change
        earn(project)
        assert days_of_credit(project) == pytest.approx([10.1] * 2, rel=0.01)


@pytest.mark.parametrize(("stopped_in_1970", "halvings"), [(False, 10), (True, 0)])
def test_time_passes_while_the_server_is_down_but_none_before_its_project(project, stopped_in_1970, halvings):
    if stopped_in_1970:
        clock.follow(project.store, 5)
    project.now += 70 * DAY
    clock.resume(project.store, project.now)
    assert days_of_credit(project) == pytest.approx([10.1 * 2**halvings] * 2, rel=0.01)


def test_what_a_step_inflated_before_an_upgrade_is_mended(project):
    volunteers.add_credit(project.store, project.ann.volunteer, 1, 5, 1, project.now + YEAR)
    project.store.run("DELETE FROM project")
    clock.resume(project.store, project.now)
    assert days_of_credit(project) == pytest.approx([10.1] * 2, rel=0.01)

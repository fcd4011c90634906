import shutil

import pytest

from support.processes import COORDINATOR, run
from support.site import populate


@pytest.fixture(scope="session")
def populated_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("populated") / "home"
    populate(home)
    return home


@pytest.fixture
def home(populated_home, tmp_path):
    return shutil.copytree(populated_home, tmp_path / "coordinator")


@pytest.fixture
def live(home, processes):
    coordinator = processes.coordinator()
    assert coordinator.url
    return coordinator


@pytest.fixture
def export(tmp_path):
    def write(home):
        done = run("export", tmp_path / "site", "--home", home, program=COORDINATOR)
        assert done.returncode == 0, done.stderr
        return tmp_path / "site"

    return write

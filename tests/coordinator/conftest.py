import json

import pytest
from click.testing import CliRunner

from beggar_coordinator.cli import main


@pytest.fixture
def command(tmp_path):
    return lambda *arguments, home=tmp_path: CliRunner().invoke(
        main, [*map(str, arguments), "--home", str(home)]
    )


@pytest.fixture
def report(command):
    def as_json(*arguments, **home):
        done = command(*arguments, "--json", **home)
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout)

    return as_json

import sys

from beggar import __version__
from beggar.protocol.messages import Software
from beggar_client.volunteer.status import Status
from beggar_client.volunteer.upgrades import upgrade_notice


def test_the_command_names_the_tool_that_installed_this_copy(tmp_path, monkeypatch):
    offered = "https://project.example", Software(version="10", url="b.whl", sha256="c" * 64)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr("beggar_client.volunteer.upgrades.installed_extras", set)
    assert "; uv tool install" in upgrade_notice(*offered)
    (tmp_path / "pipx_metadata.json").touch()
    assert upgrade_notice(*offered).endswith(
        f'run: pipx install --force "https://project.example/b.whl#sha256={"c" * 64}"'
    )


def test_a_saved_notice_lasts_until_the_volunteer_has_upgraded(tmp_path):
    for version, notice in ((__version__, "Upgrade"), ("0.1.5", "")):
        Status(version=version, upgrade="Upgrade", credit="7").save(tmp_path)
        assert Status.load(tmp_path) == Status(upgrade=notice, credit="7")

"""The docs cover every command and option."""

import re

import click
import pytest

import beggar
from beggar_client.cli import main as client
from beggar_coordinator.cli import main as coordinator
from support.processes import CHECKOUT

DOCS = "".join(page.read_text(encoding="utf-8") for page in (CHECKOUT / "docs").glob("*.md"))


def commands_under(group, *path):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands_under(command, *path, name)
        else:
            yield pytest.param((*path, name), command, id=" ".join((*path, name)))


@pytest.mark.parametrize(
    ("path", "command"),
    [*commands_under(client, "beggar"), *commands_under(coordinator, "beggar-coordinator")],
)
def test_every_command_and_option_has_help_and_is_in_the_docs(path, command):
    assert command.help
    typed = " ".join(path[1:])
    assert re.search(rf"(`|{path[0]} ){typed}(?![\w-])", DOCS), "the docs never show it as a command"
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden:
            assert option.help and re.search(rf"{option.opts[0]}(?![\w-])", DOCS), option.opts


def anchors_in(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_between_pages_leads_somewhere():
    broken = []
    for page in (*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")):
        for file, anchor in re.findall(r"]\(([\w./-]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def test_the_changelog_and_the_citation_have_this_version():
    assert f"\n## {beggar.__version__}\n" in (CHECKOUT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert f"\nversion: {beggar.__version__}\n" in (CHECKOUT / "CITATION.cff").read_text(encoding="utf-8")


def test_the_cycle_of_200_tricks_is_given_as_longs():
    findings = (CHECKOUT / "docs" / "findings.md").read_text(encoding="utf-8")
    (deal,) = re.findall(r"Long also published cycles of 176 and 200 tricks[^`]+`(.+?)`", findings)
    game = beggar.play(deal)
    assert (game.cycle_tricks, game.cycle_cards) == (200, 1264)

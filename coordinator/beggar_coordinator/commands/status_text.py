"""Operators' reports as lines for a terminal."""

from collections.abc import Iterable, Iterator
from typing import Any

from beggar.game.notation import parse_deck
from beggar.game.rules import Setup
from beggar.text import counted, public_name, short_number, short_time
from beggar_coordinator.reports.formats import plain_time

Json = dict[str, Any]
_SET_ASIDE_SHOWN = 10


def _when(moment: float) -> str:
    return plain_time(moment) if moment else "never"


def _setup(report: Json) -> Setup:
    return Setup(report["rules"], report["players"], parse_deck(report["deck"]))


def _section(title: str, lines: Iterable[str]) -> list[str]:
    indented = [f"  {line}" for line in lines]
    return [title, *indented] if indented else []


def _refusal_line(refusal: Json) -> str:
    whose = f"volunteer {refusal['volunteer'][:8]}, unit {refusal['unit']}"
    return f"{_when(refusal['time'])}  {whose}: {refusal['reason']}"


def set_aside_line(result: Json) -> str:
    return _refusal_line(result | {"reason": result["error"]})


def action_line(action: Json) -> str:
    what = " ".join(filter(None, (action["action"], action["subject"])))
    return "  ".join(filter(None, (_when(action["time"]), action["operator"], what, action["detail"])))


def news_text(item: Json) -> str:
    heading = f"{item['id']:<4}{_when(item['time'])}  {item['title']}"
    return "\n".join([heading, *(f"    {line}" for line in item["body"].splitlines())])


def challenge_line(challenge: Json) -> str:
    times = f"{_when(challenge['start'])} to {_when(challenge['end'])}"
    return f"{challenge['id']:<4}{times}  {challenge['state']:7} {challenge['title']}"


def team_line(team: Json) -> str:
    mark = "hidden" if team["hidden"] else "active"
    return f"{int(team['credit']):>21,} {mark} {counted(team['members'], 'member'):>14}  {team['name']}"


def campaign_lines(report: Json) -> Iterator[str]:
    covered, seeds = int(report["seeds_covered"]), int(report["seeds"])
    yield f"Campaign {report['id']}: {report['title']}; {report['state']}, weight {report['weight']:g}"
    rate = report["credit_per_second"]
    speed = f", at {short_number(rate)} a second over the last hour" if rate else ""
    yield f"  Covered  {covered:,} seeds ({covered / seeds:.2%}){speed}"
    if best := report["best"]:
        finder = public_name(best["name"], best["volunteer"])
        yield f"  Longest  {best['cards']:,} cards, by {finder}: {best['deal']}"
    if report["loops"]:
        first = min(report["first_loops"], key=lambda loop: bool(loop["published"]))
        yield f"  Loops    {report['loops']:,}, the first being {first['deal']}"


def _backlog(report: Json) -> str:
    text = f"{counted(report['results_waiting'], 'result')} waiting for replay"
    if report["results_waiting"]:
        text += f", the oldest for {short_time(report['oldest_result_seconds'])}"
    if report["unit_lengthening"] > 1:
        text += f"; units are {report['unit_lengthening']:g} times as long as usual, to lighten the load"
    if report["verifiers"] is not None:
        text += f"; {counted(report['verifiers'], 'verifier')} at the broker"
    return text + (f"; {len(report['set_aside']):,} set aside" if report["set_aside"] else "")


def status_lines(report: Json) -> Iterator[str]:
    machines = counted(report["machines_connected"], "machine")
    refused = ", ".join(f"{count:,} {code}" for code, count in report["refusals_last_day"].items())
    facts = {
        "Project": report["name"] or "unnamed: see `serve --name`",
        "Fingerprint": report["fingerprint"],
        "Server": f"running at {report['url']}, with {machines} connected"
        if report["serving"]
        else "not running",
        "Deals searched": f"{int(report['deals_searched']):,}",
        "Credit": f"{int(report['credit']):,}",
        "Fleet speed": f"{short_number(report['deals_per_second'])} deals a second, over the last hour",
        "Units": "{units_credited:,} credited ({units_settled:,} settled), {units_leased:,} leased".format(
            **report
        ),
        "Backlog": _backlog(report),
        "Audits": "{audits_open:,} open, of which {audits_leased:,} leased".format(**report),
        "Refusals": f"{refused or 'none'} in the last day",
        "Volunteers": f"{report['volunteers']:,}",
    }
    yield from (f"{name:16}{fact}" for name, fact in facts.items())
    for leader in report["leaders"]:
        yield f"  {int(leader['credit']):>22,}  {public_name(leader['name'], leader['id'])}"
    for campaign in report["campaigns"]:
        yield from campaign_lines(campaign)
    yield from _section("Latest refusals", map(_refusal_line, report["refusals"]))
    title = "Set aside: see `beggar-coordinator inbox --help`"
    yield from _section(title, map(set_aside_line, report["set_aside"][:_SET_ASIDE_SHOWN]))


def _marks(profile: Json) -> str:
    return ",".join(mark for mark in ("banned", "hidden", "forgotten") if profile[mark])


def profile_line(profile: Json) -> str:
    """The marks come before the name, so that no name can pose as one."""
    team = f" (team {profile['team']})" if profile["team"] else ""
    name = profile["name"] or "(no name)"
    return f"{profile['id']} {int(profile['credit']):>21,} {_marks(profile) or 'active':9} {name}{team}"


def volunteer_lines(report: Json) -> Iterator[str]:
    facts = {
        "Id": report["id"],
        "Name": report["name"] or "(none)",
        "Team": report["team"] or "(none)",
        "State": (_marks(report) or "active") + (f": {report['ban_reason']}" if report["ban_reason"] else ""),
        "Joined": _when(report["created"]),
        "Credit": f"{int(report['credit']):,}, rank {report['rank']:,}",
        "Units": "{units_credited:,} credited, {units_leased:,} leased, {results_waiting:,} waiting".format(
            **report
        ),
    }
    yield from (f"{name:8}{fact}" for name, fact in facts.items())
    machines = (
        f"{each['id']}: last connected {_when(each['last_hello'])}, last result {_when(each['last_result'])}"
        + (f"; {each['client']}" if each["client"] else "")
        for each in report["machines"]
    )
    yield from _section("Machines", machines)
    best = (f"{game['cards']:,} cards in {_setup(game)}: {game['deal']}" for game in report["best"])
    yield from _section("Best games", best)
    yield from _section("Latest refusals", map(_refusal_line, report["refusals"]))
    yield from _section("Operators' actions", map(action_line, report["actions"]))

"""Reports as lines for a terminal."""

import time
from collections.abc import Iterator
from typing import Any

from beggar.game.notation import parse_deck
from beggar.game.rules import Setup
from beggar.text import public_name


def campaign_lines(report: dict[str, Any]) -> Iterator[str]:
    setup = Setup(report["rules"], report["players"], parse_deck(report["deck"]))
    covered, seeds = int(report["seeds_covered"]), int(report["seeds"])
    yield f"Campaign {report['id']}: {setup}; {report['state']}, weight {report['weight']:g}"
    yield f"  Covered  {covered:,} seeds ({covered / seeds:.2%})"
    if best := report["best"]:
        finder = public_name(best["name"], best["volunteer"])
        yield f"  Longest  {best['cards']:,} cards, by {finder}: {best['deal']}"
    if report["loops"]:
        yield f"  Loops    {report['loops']:,}, the first being {report['first_loops'][0]['deal']}"


def status_lines(report: dict[str, Any]) -> Iterator[str]:
    yield f"Deals searched  {int(report['deals_searched']):,}"
    yield (
        f"Units           {report['units_credited']:,} credited, {report['units_leased']:,} leased, "
        f"{report['results_waiting']:,} waiting for replay; {report['audits_open']:,} audits open"
    )
    yield f"Volunteers      {report['volunteers']:,}"
    for leader in report["leaders"]:
        yield f"  {int(leader['credit']):>22,}  {public_name(leader['name'], leader['id'])}"
    for campaign in report["campaigns"]:
        yield from campaign_lines(campaign)
    if report["refusals"]:
        yield "Latest refusals"
    for refusal in report["refusals"]:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(refusal["time"]))
        yield f"  {when}  volunteer {refusal['volunteer'][:8]}, unit {refusal['unit']}: {refusal['reason']}"

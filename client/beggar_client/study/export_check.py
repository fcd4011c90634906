"""Checking an export, so that nobody has to trust its operator."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from beggar.engine.exact import general
from beggar.errors import BeggarError
from beggar.game.cards import Deck, read_deal
from beggar.game.rules import CLASSIC, RULE_SETS, Setup
from beggar.game.seeds import deal_of
from beggar.protocol import manifest
from beggar.protocol.keys import fingerprint
from beggar.text import harmless

_REQUIRED = ("games.json", "games.csv", "volunteers.json", "project.json")


class Findings(NamedTuple):
    manifest: manifest.Manifest
    fingerprint: str
    games: int
    problems: list[str]


def _games_in(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and "deal" in value:
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _games_in(inner)


def _claims(name: str, data: bytes) -> Iterator[dict[str, Any]]:
    if name.endswith(".json"):
        yield from _games_in(json.loads(data))
    elif name == "games.csv":
        for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig"))):
            yield {column: text.removeprefix("'") for column, text in row.items() if text}


@lru_cache(maxsize=2**15)
def _replay(deal_text: str, rules: str, seed: str | None) -> dict[str, Any]:
    if rules not in RULE_SETS:
        raise ValueError(f"no deal fixes a game under the rules {rules}")
    deal = read_deal(deal_text)
    setup = Setup(rules, len(deal), Deck.of("".join(deal)))
    if not (re.fullmatch("[-JQKA/]+", deal_text) and setup.is_even(deal)):
        raise ValueError("it is not an even deal")
    if seed is not None and deal_of(setup, int(seed)) != deal:
        raise ValueError(f"it is not the deal of seed {seed}")
    return {"cycle_cards": 0, "cycle_tricks": 0} | general.play_even_deal(deal, rules).as_json()


def false_in(claim: dict[str, Any]) -> str | None:
    """What a replay shows to be wrong with a game's JSON, if anything."""
    try:
        played = _replay(claim["deal"], claim.get("rules", CLASSIC), claim.get("seed"))
    except (ValueError, TypeError, AttributeError) as error:
        return str(error)
    wrong = (field for field in played if field in claim and str(claim[field]) != str(played[field]))
    return next(
        (f"it says {field} is {claim[field]}, but replay gives {played[field]}" for field in wrong), None
    )


def check_export(read: Callable[[str], bytes], wanted: str | None) -> Findings:
    """`read` gives a file of the export by name."""
    signed = manifest.read_signed(read(manifest.MANIFEST), read(manifest.SIGNATURE))
    signer, deals = fingerprint(bytes.fromhex(signed.key)), set()
    if wanted not in (None, signer):
        raise BeggarError(f"the export is signed by the key {signer}, not by {wanted}")
    problems = [f"{name} is not in the manifest" for name in _REQUIRED if name not in signed.files]
    for name, digest in signed.files.items():
        try:
            if manifest.digest(data := read(name)) != digest:
                problems.append(f"{name} is not the file that was signed")
            for claim in _claims(name, data):
                deals.add(str(claim.get("deal")))
                if falsehood := false_in(claim):
                    problems.append(harmless(f"{name}, the game {claim['deal']}: {falsehood}"))
        except (
            BeggarError,
            OSError,
            ValueError,
            KeyError,
            AttributeError,
            RecursionError,
            csv.Error,
        ) as error:
            problems.append(f"{name} cannot be read: {getattr(error, 'strerror', None) or error}")
    return Findings(signed, signer, len(deals), problems)

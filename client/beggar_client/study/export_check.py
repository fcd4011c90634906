"""Checking an export, so that nobody has to trust its operator."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from typing import Any, NamedTuple

from beggar.engine.exact import general
from beggar.errors import BeggarError, InputError
from beggar.game.cards import Deck, read_deal
from beggar.game.rules import CLASSIC, KNOCKOUT, RULE_SETS, Setup
from beggar.game.seeds import deal_of
from beggar.protocol import manifest
from beggar.protocol.keys import fingerprint
from beggar.text import harmless
from beggar_client.network.address import Address
from beggar_client.network.http import HttpError, UnreachableError, fetch, is_coordinator

_REQUIRED = ("games.json", "games.csv", "volunteers.json", "project.json")
_UNREADABLE = BeggarError, OSError, ValueError, KeyError, AttributeError, RecursionError, csv.Error
WHAT_VERIFY_NEEDS = "verify needs a statement, or the folder or URL of a whole export, with its manifest.json"


class ExportReport(NamedTuple):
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
    if played["rules"] == KNOCKOUT and claim.get("family") == played["deal"]:  # as 0.2.0 and earlier named it
        played = played | {"family": played["deal"]}
    wrong = (field for field in played if field in claim and str(claim[field]) != str(played[field]))
    return next(
        (f"it says {field} is {claim[field]}, but replay gives {played[field]}" for field in wrong), None
    )


def _check(read: Callable[[str], bytes], wanted: str | None) -> ExportReport:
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
        except UnreachableError:
            raise  # or each file would take as long to fail
        except _UNREADABLE as error:
            problems.append(f"{name} cannot be read: {getattr(error, 'strerror', None) or error}")
    return ExportReport(signed, signer, len(deals), problems)


def check_folder(folder: Path, wanted: str | None) -> ExportReport:
    """`wanted` is the fingerprint that must have signed the export."""

    def read(name: str) -> bytes:
        if not (path := folder / name).is_file():
            raise BeggarError(f"there is no file {path}")
        manifest.check_size(name, path.stat().st_size)
        return path.read_bytes()

    if not (folder / manifest.MANIFEST).exists():
        raise BeggarError(f"{folder} is no export: {WHAT_VERIFY_NEEDS}")
    found = _check(read, wanted)
    found.problems.extend(
        f"{name} is not in the manifest" for name in manifest.strangers(folder, found.manifest.names)
    )
    return found


def check_site(address: Address, proxy: str, wanted: str | None) -> ExportReport:
    try:
        return _check(lambda name: fetch(address, name, proxy), wanted)
    except HttpError as error:
        if error.status != HTTPStatus.NOT_FOUND:
            raise
    if is_coordinator(address, proxy):
        raise InputError(
            f"{address.url} is a live coordinator, whose pages are not signed: verify needs an export of it, "
            "which its operator makes with `beggar-coordinator export`"
        )
    raise BeggarError(f"{address.url} is no export: {WHAT_VERIFY_NEEDS}")

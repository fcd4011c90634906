"""Checking a project's signed statement about one game."""

from collections.abc import Iterator
from pathlib import Path

from beggar.errors import BeggarError, InputError
from beggar.game.records import WHERE_TO_REPORT, WORLD_RECORD
from beggar.game.rules import CLASSIC
from beggar.protocol.keys import fingerprint
from beggar.protocol.statements import Statement, read_signed
from beggar.text import counted, decode_text, public_name
from beggar_client.study.export_check import WHAT_VERIFY_NEEDS, false_in

_MOST_BYTES = 2**16
_CLAIMED = {"deal", "rules", "deck", "status", "cards"}


def signer(statement: Statement) -> str:
    return fingerprint(bytes.fromhex(statement.key))


def check_statement(file: Path, wanted: str | None) -> Statement:
    """Check the signature, and replay the game. `wanted` is the fingerprint that must have signed it."""
    with file.open("rb") as stream:
        if len(data := stream.read(_MOST_BYTES + 1)) > _MOST_BYTES:
            raise InputError(f"{file} is too large to be a statement: {WHAT_VERIFY_NEEDS}")
    try:
        statement = read_signed(decode_text(data, file))
    except InputError as error:
        raise InputError(f"{error}: {WHAT_VERIFY_NEEDS}") from None
    if wanted not in (None, signer(statement)):
        raise BeggarError(f"the statement is signed by the key {signer(statement)}, not by {wanted}")
    if missing := sorted(_CLAIMED - statement.game.keys()):
        raise BeggarError(f"the statement's game has no {missing[0]}")
    if falsehood := false_in(statement.game):
        raise BeggarError(f"the statement is signed, but its game is false: {falsehood}")
    return statement


def statement_lines(statement: Statement) -> Iterator[str]:
    """What a checked statement says."""
    game, name = statement.game, statement.name
    if statement.volunteer:
        source = f"Found by {public_name(name, statement.volunteer)} (volunteer {statement.volunteer})"
    else:
        source = f"Submitted by {name} (name unverified)" if name else "Submitted with no name"
    length = "a loop" if game["status"] == "loop" else counted(int(game["cards"]), "card")
    yield f"{game['deal']}: {length}, under the {game['rules']} rules."
    yield f"{source} at {statement.project or 'the project'}, {statement.date}."
    if statement.published:
        is_own = game["rules"] == CLASSIC
        yield f"{'Its family was' if is_own else 'It runs into a game'} published by {statement.published}."
    if statement.world_record:
        yield f"The project calls it a world record. The longest published has {WORLD_RECORD.cards:,} cards."
        yield WHERE_TO_REPORT

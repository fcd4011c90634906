"""A volunteer's identity in a file of its own: the key in PEM, and after it the public name and team."""

import re
from contextlib import closing
from pathlib import Path

from beggar.errors import BeggarError, InputError
from beggar.files import write_whole
from beggar.protocol.keys import Key
from beggar.text import decode_text
from beggar_client.settings.layers import Layers
from beggar_client.settings.own_files import give_to_owner
from beggar_client.volunteer import seats
from beggar_client.volunteer.home import KEY_FILE, Home


def export_identity(key: Key, settings: Layers, file: Path) -> None:
    key.save(file)
    profile = f"Name: {settings.current.name}\nTeam: {settings.current.team}\n"  # PEM allows text around it
    write_whole(file, file.read_bytes() + profile.encode())


def import_identity(file: Path, home: Path, settings: Layers) -> tuple[Key, Path | None]:
    """Return the key, and where any that it replaces is now kept."""
    try:
        key = Key.load(file)
    except BeggarError:
        raise InputError(f"{file} is not a key from `beggar identity export`") from None
    lines = re.findall(r"^(Name|Team):(.*)", decode_text(file.read_bytes(), file), re.MULTILINE)
    had_key, kept = (home / KEY_FILE).exists(), None
    with closing(Home(home)) as opened:
        if opened.key.public == key.public:
            return key, None
        if others := seats.taken(home)[1:]:
            raise BeggarError(f"a Beggar client is using {others[0]}: stop it first")
        if profile := {field.lower(): text.strip() for field, text in lines if text.strip()}:
            settings.save(profile := {"name": "", "team": ""} | profile)
            opened.remember(told={}, imported_profile=profile)
        opened.remember(was_welcomed=True)  # a name given now would replace the volunteer's own
        if had_key:
            opened.key.save(kept := home / f"volunteer-{opened.key.fingerprint}.key")
        key.save(home / KEY_FILE)
        for path in filter(None, (kept, home / KEY_FILE)):
            give_to_owner(path)
    return key, kept

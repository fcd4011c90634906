"""Each limit that the site's JavaScript repeats has the value that Python gives it."""

import re
from importlib.resources import files

import pytest
from pydantic import TypeAdapter

from beggar import text
from beggar.protocol import codec, messages
from beggar_coordinator.store import names
from beggar_coordinator.web import api

LARGEST_QUERY_NUMBER = TypeAdapter(api._Number).json_schema()["maximum"]


@pytest.mark.parametrize(
    ("script", "name", "value"),
    [
        ("volunteer/wire.js", "PROTOCOL", messages.PROTOCOL),
        ("volunteer/wire.js", "SUBPROTOCOL", codec.JSON_SUBPROTOCOL),
        ("volunteer/wire.js", "MAX_CANDIDATES", messages.MAX_CANDIDATES),
        ("volunteer/wire.js", "MAX_REPLAY_CARDS", messages.MAX_REPLAY_CARDS),
        ("volunteer/wire.js", "MAX_RELATIVES", messages.MAX_RELATIVES),
        ("volunteer/wire.js", "MAX_HELD_UNITS", messages.MAX_HELD_UNITS),
        ("volunteer/wire.js", "EARLY_STEP", messages.EARLY_STEP),
        ("volunteer/wire.js", "MAX_NAME", text.MAX_NAME),
        ("matching.js", "ID_DIGITS", names._ID_DIGITS),
        ("parts/paging.js", "MAX_OFFSET", LARGEST_QUERY_NUMBER),
        ("parts/filters.js", "MAX_CARDS", LARGEST_QUERY_NUMBER),
    ],
)
def test_a_limit_is_the_same_in_both_languages(script, name, value):
    source = (files("beggar_coordinator.web") / "site" / script).read_text(encoding="utf-8")
    (written,) = re.findall(rf"\b{name} = ([^,;]+)", source)
    assert eval(written) == value  # numbers, strings and `**` read the same in both

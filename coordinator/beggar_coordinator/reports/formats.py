"""Text and times, as the published files need them."""

import re
from datetime import UTC, datetime

_NOT_XML = re.compile("[\x00-\x09\x0b-\x1f\ufffe\uffff]")


def xml_text(text: str) -> str:
    """Without the characters that XML cannot hold even when escaped."""
    return _NOT_XML.sub("", text)


def iso_time(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%dT%H:%M:%SZ}"


def plain_time(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M} UTC"

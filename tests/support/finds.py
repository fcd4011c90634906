"""Reading what `search --output` and `loops --output` write."""

import json


def games_in(text):
    """The game on each line, without the version and command that cite it."""
    lines = map(json.loads, text.splitlines())
    return [
        {name: value for name, value in line.items() if name not in ("version", "command")} for line in lines
    ]

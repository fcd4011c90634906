"""The JSON that `beggar search --json` prints. It lists every find, so it is never whole in memory."""

import json
from collections.abc import Iterator

from beggar.game.seeds import SEED_LIMIT
from beggar_client.study.journal import Fields, seed_of
from beggar_client.study.line_set import LineSet

_SEED_DIGITS = len(str(SEED_LIMIT))


class SearchReport:
    def __init__(self) -> None:
        self._lists = {"games": LineSet(), "relatives": LineSet()}

    def add(self, game: Fields) -> None:
        """Each game is listed once, in the order of the seeds."""
        lines = self._lists["games" if "seed" in game else "relatives"]
        lines.add(f"{seed_of(game):0{_SEED_DIGITS}}{json.dumps(game)}")

    def text(self, totals: Fields) -> Iterator[str]:
        """The report, in pieces."""
        yield "{"
        for name, lines in self._lists.items():
            yield f'"{name}": ['
            for index, line in enumerate(lines):
                yield ", " * bool(index) + line[_SEED_DIGITS:]
            yield "], "
        yield json.dumps(totals).removeprefix("{") + "\n"

    def close(self) -> None:
        for lines in self._lists.values():
            lines.close()

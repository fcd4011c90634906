"""`beggar-coordinator`, with every lease naming seeds of the one real unit. Its books move on as usual.

SCENE is one of:

    new     Every unit is the whole real one. Its families can all be listed, so each result has them walked.
    full    Likewise, but none can be listed, as a settled project seldom meets a family that is long enough.
    crowd   Units have the sizes that the coordinator chooses, and each is the start of the real one.
"""

import os
from typing import Any
from unittest.mock import patch

from beggar.protocol.messages import Unit, seed_bytes
from beggar_coordinator import cli
from beggar_coordinator.leasing import issuing, sizing
from beggar_coordinator.store import games
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import Lease

_SCENE = os.environ["SCENE"]
_START, _COUNT = map(int, os.environ["REAL_UNIT"].split())
_as_message, _least_listed = issuing.as_message, games.least_listed


def _as_the_real_unit(store: Store, unit: Lease) -> Unit:
    message: Unit = _as_message(store, unit)
    offset = 0 if _SCENE == "crowd" else unit.start % _COUNT
    return message.model_copy(update={"start": seed_bytes(_START + offset)})


def _out_of_reach(*arguments: Any) -> int:
    return _least_listed(*arguments) + 10_000


if __name__ == "__main__":
    patch.object(issuing, "as_message", _as_the_real_unit).start()
    patch("beggar_coordinator.results.settling.PACKING_SECONDS", 2.0).start()  # so a short run packs too
    if _SCENE != "crowd":
        patch.object(sizing, "wanted_size", lambda *_: _COUNT).start()
    if _SCENE == "full":
        patch.object(games, "least_listed", _out_of_reach).start()
    cli.main()

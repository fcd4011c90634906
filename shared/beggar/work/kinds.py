"""Every kind of work that this version knows."""

from beggar.protocol.messages import Unit
from beggar.work.kind import WorkKind
from beggar.work.loops import LoopWork
from beggar.work.random_deals import RandomDeals

KINDS: dict[str, WorkKind] = {kind.deal_function: kind for kind in (RandomDeals(), LoopWork())}


def kind_of(unit: Unit) -> WorkKind:
    return KINDS[unit.deal_function]

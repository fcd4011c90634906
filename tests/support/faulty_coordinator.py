"""`beggar-coordinator`, with a bug in answering a request for work."""

from beggar_coordinator.cli import main
from beggar_coordinator.web.connection import ClientConnection


async def fail(*_):
    raise RuntimeError("unforeseen")


ClientConnection._lease = fail
main()

"""Scripted ends of the wire, for saying what the real ones never would."""

import os
import threading
from contextlib import contextmanager, suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.server import serve

from beggar.engine.search.choosing import best_searcher
from beggar.game.records import WORLD_RECORD
from beggar.protocol.codec import Envelope, encode
from beggar.protocol.keys import Key, fingerprint
from beggar.protocol.messages import (
    Challenge,
    Error,
    Hello,
    ListedGame,
    Receipt,
    Request,
    Standing,
    Unit,
    Welcome,
    seed_bytes,
)
from beggar.work.random_deals.relatives import FamilyWalker
from beggar_client.volunteer.held_unit import HeldUnit, Progress
from support.processes import PATIENCE


def hello(key, **changes):
    fields = {
        "protocol": 1,
        "volunteer": key.public,
        "machine": key.public[:16],
        "coordinator": bytes(32),
        "challenge": bytes(16),
        "nonce": bytes(16),
        "rules": ("classic", "knockout"),
        "deal_functions": ("beggar-deal-1",),
    }
    return Hello(**fields | changes)


def unit_for(said=None, **changes):
    said = said or hello(Key())
    fields = {
        "id": os.urandom(8).hex(),
        "campaign": 1,
        "volunteer": fingerprint(said.volunteer),
        "machine": said.machine,
        "rules": "classic",
        "players": 2,
        "deck": (36, 4, 4, 4, 4),
        "deal_function": "beggar-deal-1",
        "start": seed_bytes(2**100),
        "count": 100_000,
        "threshold": 1500,
        "seconds": 600,
    }
    return Unit(**fields | changes)


def listed_game(**changes):
    fields = {
        "campaign": "classic",
        "rules": "classic",
        "is_loop": False,
        "volunteer": "b" * 32,
        "name": "Bo",
    }
    game = {"deal": WORLD_RECORD.deal, "cards": WORLD_RECORD.cards, "tricks": 1164}
    return ListedGame(**fields | game | changes)


def standing(**changes):
    counts = dict.fromkeys(("rank", "volunteers", "units", "personal_best", "loops"), 0)
    return Standing(**counts | {"name": "", "credit": "0", "campaign": "classic", "games": ()} | changes)


def searched(unit, count=None):
    count = unit.count if count is None else count
    finds = best_searcher(unit.setup).search(unit.first_seed, count, unit.threshold_for(count))
    return HeldUnit(unit, Progress(count, tuple((seed - unit.first_seed, *rest) for seed, *rest in finds)))


def walked(held):
    """The same progress, with the best relatives of all its finds."""
    unit, progress = held.unit, held.progress
    walker = FamilyWalker(unit.setup, unit.first_seed)
    walker.walk(progress.finds)
    return HeldUnit(unit, progress._replace(relatives=walker.relatives(progress.searched)))


def honest_result(unit, count=None, **changes):
    return searched(unit, count).as_result().model_copy(update=changes)


class Peer:
    def __init__(self, socket, key):
        self.socket, self.key = socket, key

    def send(self, message):
        self.socket.send(encode(message, self.key))

    def expect(self, *kinds):
        """The next message of one of these kinds."""
        wanted = {kind.kind: kind for kind in kinds}
        while (envelope := Envelope.of(self.socket.recv(PATIENCE))).kind not in wanted:
            assert envelope.kind != Error.kind, envelope.fields()
        return envelope.read(wanted[envelope.kind])


class ScriptedClient(Peer):
    def greet(self, **changes):
        challenge = self.expect(Challenge)
        self.send(
            hello(
                self.key, **{"coordinator": challenge.coordinator, "challenge": challenge.challenge} | changes
            )
        )
        return self

    def lease(self):
        self.send(Request())
        return self.expect(Unit)

    def submit(self, result):
        self.send(result)
        return self.expect(Receipt)


@contextmanager
def scripted_client(coordinator, key=None, **options):
    with connect(f"ws://127.0.0.1:{coordinator.port}/ws", proxy=None, close_timeout=1, **options) as socket:
        yield ScriptedClient(socket, key or Key())


class ScriptedCoordinator(Peer):
    def greet(self, **changes):
        self.send(
            Challenge(**{"protocols": (1,), "coordinator": self.key.public, "challenge": bytes(16)} | changes)
        )
        said = self.expect(Hello)
        self.send(Welcome(nonce=said.nonce))
        return said

    def linger(self):
        for _ in self.socket:
            pass


@contextmanager
def scripted_coordinator(script, key=None):
    """Run `script(peer)` on each connection, and yield the URL."""
    key = key or Key()

    def handle(socket):
        with suppress(ConnectionClosed):
            script(ScriptedCoordinator(socket, key))

    with serve(handle, "127.0.0.1", 0, close_timeout=1) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.socket.getsockname()[1]}"

"""A project with something to show, and a static host for its export."""

import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from beggar.game.rules import Setup
from beggar.protocol.keys import Key
from beggar_coordinator.results.replay import replay
from beggar_coordinator.store import campaigns, volunteers
from beggar_coordinator.store.database import Store
from support.known import LOOPY
from support.peers import hello, honest_result
from support.processes import PATIENCE
from support.project import Project

NAMES = [
    "<script>alert(1)</script>",
    "=cmd|' /C calc'!A0",
    "a]]>b & c\ufffe",
    "'; DROP TABLE units; --",
    "Ann",
]
TEAMS = ["<b>Aces</b>", "Kings"]
WIDE_NAME = "W" * 40
FIRST_DAY = 1_750_000_000  # 2025-06-15


def populate(home):
    """Real searches: each volunteer works on a day of their own, and each does a unit more than the last."""
    home.mkdir()
    Key.load_or_create(home / "coordinator.key")
    project = Project(Setup(), Setup("knockout", 3), LOOPY, path=home / "beggar.db", unit_seconds=0.01)
    project.store.run("UPDATE campaigns SET base_seed = id || '70000000000000000000'")  # so no test is lucky
    for number, name in enumerate(NAMES):
        project.now = FIRST_DAY + 86_400 * number
        machine = project.join(name=name, team=TEAMS[number % 2])
        for campaign in [1] * (number + 1) + ([2, 3] if name == "Ann" else []):
            project.store.run("UPDATE campaigns SET paused = id != ?", campaign)
            project.store.run("DELETE FROM paces")
            result = honest_result(unit := project.lease(machine))
            assert project.judge(machine, result, replay(unit, result)).credit
    project.store.run("DELETE FROM audits")
    campaigns.change(project.store, 1, paused=False)
    project.store.close()


def add_crowd(home):
    """Two pages of volunteers, the last of whom tie, with names that are awkward to find or to fit."""
    store = Store(home / "beggar.db")
    people = [(f"Player {number}", "", 100 + number) for number in range(50)]
    people += [(WIDE_NAME, WIDE_NAME, 900), ("Bob Müller", "Red Kites", 7), ("", "red kites", 7)]
    for name, team, credit in people:
        key = Key()
        volunteers.register(store, hello(key, name=name, team=team), FIRST_DAY)
        volunteers.add_credit(store, key.fingerprint, 1, credit, 1, FIRST_DAY)
    store.close()


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def static_host(folder):
    """The export is in a subfolder of the host, as it usually would be."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        server.shutdown()


def call(url, body=None, **headers):
    """The status, the JSON and the headers."""
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    try:
        response = build_opener(ProxyHandler({})).open(Request(url, data, headers), timeout=PATIENCE)
    except HTTPError as error:
        response = error
    with response:
        return response.status, json.loads(response.read() or "null"), response.headers


def spoilt_labels(page):
    """The charts' labels that meet another label or a line, or that leave their figure."""
    return page.evaluate("""() => [...document.querySelectorAll(".chart text")].filter((label) => {
        const a = label.getBoundingClientRect(), figure = label.closest("figure").getBoundingClientRect();
        const meets = (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        const others = [...label.closest("svg").querySelectorAll("text, line, polyline, rect")];
        return a.left < figure.left || a.right > figure.right
            || others.some((other) => other !== label && meets(other.getBoundingClientRect()));
    }).map((label) => label.textContent)""")

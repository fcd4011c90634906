"""The API and the export at 100,000 volunteers and 100,000 listed games, while a real client works.

The rows are made up, as only their number matters here.
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median
from urllib.request import ProxyHandler, build_opener

from beggar.game.cards import Deck, write_deal
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from beggar_coordinator.home import open_home
from beggar_coordinator.kinds import registry
from beggar_coordinator.store import campaigns, tallies, volunteers

ROWS = 100_000
SOMEONE = f"{77:032x}"
GAME_QUERIES = (
    *("", "limit=1000", "offset=99000", "sort=tricks&offset=99000", "status=loop", "min_cards=9000"),
    *(
        f"volunteer={SOMEONE}",
        "team=team7",
        "team=big&offset=40000",
        "deck=camicia",
        "rules=knockout",
        "until=1",
    ),
)
PATHS = (
    *(f"games?{query}" for query in GAME_QUERIES),
    *("volunteers", "volunteers?limit=1000&offset=99000", "volunteers?sort=recent&team=big&offset=40000"),
    *(f"volunteers/{SOMEONE}", "teams?sort=recent", "project"),
)


def populate(home: Path) -> None:
    (_, store), chance, now = open_home(home, create=True), Random(1), time.time()
    with store.transaction():
        for plain in range(40, 140):
            campaigns.change(
                store,
                registry.open_campaign(store, Setup(deck=Deck((plain, 4, 4, 4, 4))), 1, now).id,
                paused=True,
            )
        for number in range(ROWS):
            volunteer, cards = f"{number:032x}", chance.randrange(3000, 6000)
            sql = "INSERT INTO volunteers (id, key, name, team, created, number) VALUES (?, '', ?, '', ?, ?)"
            store.run(sql, volunteer, f"name{number}", now, number + 1)
            volunteers.add_credit(
                store, volunteer, 1, chance.randrange(10**12), 1, now - chance.random() * 1e7
            )
            deal, found = write_deal(deal_of(Setup(), number)), now - chance.random() * 1e7
            values = 2 + number // 1000, volunteer, found, deal, deal, cards, cards // 7
            store.run("INSERT INTO families VALUES (?, ?, ?, NULL, ?, ?, ?, ?, 1, 0, 0, NULL, '')", *values)
            tallies.set_team(store, volunteer, "big" if number % 2 == 0 else f"team{number % 5000}", now)
    store.close()


def milliseconds(url: str) -> float:
    began = time.perf_counter()
    build_opener(ProxyHandler({})).open(url).read()
    return 1000 * (time.perf_counter() - began)


def main(folder: Path) -> None:
    populate(folder / "home")
    operator, home = [sys.executable, "-m", "beggar_coordinator"], ["--home", str(folder / "home")]
    serve = [*operator, "serve", *home, "--port", "0", "--unit-seconds", "0.5"]
    server = subprocess.Popen(serve, stdout=subprocess.PIPE, text=True)
    url = re.findall("'(.*)/#", server.stdout.readline() if server.stdout else "")[0]
    join = [
        sys.executable,
        "-m",
        "beggar_client",
        "join",
        url,
        "--home",
        str(folder / "client"),
        "--cores",
        "1",
    ]
    log = folder / "client.log"
    client = subprocess.Popen([*join, "--normal-priority"], stdin=subprocess.DEVNULL, stderr=log.open("w"))
    try:
        while log.read_text().count("credited") < 3 and client.poll() is None:
            time.sleep(0.2)
        for path in PATHS:
            times = [milliseconds(f"{url}/api/{path}") for _ in range(9)]
            print(f"{median(times):6.1f} ms, at worst {max(times):6.1f}  {path}")
        began, before = time.perf_counter(), log.read_text().count("credited")
        subprocess.run([*operator, "export", str(folder / "site"), *home], check=True)
        units = log.read_text().count("credited") - before
        print(
            f"Export: {time.perf_counter() - began:.1f} s, with {units} half-second units credited meanwhile"
        )
    finally:
        for process in (client, server):
            process.terminate()
            process.wait()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

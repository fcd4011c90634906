"""The API and the export at 100,000 volunteers and games, with a year's history, while a real client works.

The rows are made up, as only their number matters here.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median
from urllib.request import ProxyHandler, build_opener

import versions
from beggar.game.cards import Deck, write_deal
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from beggar_coordinator.home import open_home
from beggar_coordinator.kinds import registry
from beggar_coordinator.settings import DAY
from beggar_coordinator.store import campaigns, challenges, history, teams, volunteers
from beggar_coordinator.store.database import Store
from versions import Version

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
PATHS_SINCE_0_3 = "challenges", "challenges/1", "team?name=big", "volunteers?team=big"
_YEAR = "WITH RECURSIVE year(day) AS (SELECT ?1 - 365 UNION ALL SELECT day + 1 FROM year WHERE day < ?1)"


def _add_a_year_and_a_challenge(store: Store, now: float) -> None:
    """The fleet, every team and every tenth volunteer earned on each day. Everyone is in the challenge."""
    owners = "SELECT 0, number FROM volunteers WHERE {} UNION ALL SELECT 1, number FROM teams"
    busy = owners.format("number % 10 = 8")
    daily = f"SELECT busy.*, day, 1 << 40 FROM ({busy}) AS busy CROSS JOIN year"
    store.run(f"{_YEAR} INSERT OR IGNORE INTO history {daily}", history.day_of(now))
    store.run(f"{_YEAR} REPLACE INTO fleet_days SELECT day, 1 << 50, ?2 FROM year", history.day_of(now), ROWS)
    challenges.add(store, "A long one", int(now), int(now + DAY), now)
    store.run(f"INSERT INTO standings SELECT 1, *, abs(random() >> 24) + 1 FROM ({owners.format('true')})")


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
            teams.join(store, volunteer, team := "big" if number % 2 == 0 else f"team{number % 5000}", now)
            volunteers.add_credit(
                store, volunteer, 1, chance.randrange(10**12), 1, now - chance.random() * 1e7
            )
            deal, found = write_deal(deal_of(Setup(), number)), now - chance.random() * 1e7
            values = 2 + number // 1000, volunteer, found, deal, deal, cards, cards // 7
            store.run(
                "INSERT INTO families VALUES (?, ?, ?, NULL, ?, ?, ?, ?, 1, 0, 0, NULL, ?)", *values, team
            )
        _add_a_year_and_a_challenge(store, now)
    store.close()


def milliseconds(url: str) -> float:
    began = time.perf_counter()
    build_opener(ProxyHandler({})).open(url).read()
    return 1000 * (time.perf_counter() - began)


def _slowest_request(version: Version, rows: int, paths: tuple[str, ...], folder: Path) -> float:
    """The highest of the paths' medians, in milliseconds."""
    print(version.name, flush=True)
    version.run(
        f"import pathlib, scoreboard; scoreboard.ROWS = {rows}; "
        f"scoreboard.populate(pathlib.Path({str(folder / 'home')!r}))"
    )
    operator, home = [sys.executable, "-P", "-m", "beggar_coordinator"], ["--home", str(folder / "home")]
    serve = [*operator, "serve", *home, "--port", "0", "--unit-seconds", "0.5"]
    server = subprocess.Popen(serve, stdout=subprocess.PIPE, text=True, env=version.environment)
    url = re.findall("'(.*)/#", server.stdout.readline() if server.stdout else "")[0]
    join = [sys.executable, "-P", "-m", "beggar_client", "join", url, "--home", str(folder / "client")]
    log = folder / "client.log"
    client = subprocess.Popen(
        [*join, "--cores", "1", "--normal-priority"],
        stdin=subprocess.DEVNULL,
        stderr=log.open("w"),
        env=version.environment,
    )
    medians = []
    try:
        while log.read_text().count("credited") < 3 and client.poll() is None:
            time.sleep(0.2)
        for path in paths:
            times = [milliseconds(f"{url}/api/{path}") for _ in range(9)]
            medians.append(median(times))
            print(f"{medians[-1]:6.1f} ms, at worst {max(times):6.1f}  {path}")
        began, before = time.perf_counter(), log.read_text().count("credited")
        subprocess.run(
            [*operator, "export", str(folder / "site"), *home], check=True, env=version.environment
        )
        units = log.read_text().count("credited") - before
        print(
            f"Export: {time.perf_counter() - began:.1f} s, with {units} half-second units credited meanwhile"
        )
    finally:
        for process in (client, server):
            process.terminate()
            process.wait()
    return max(medians)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=ROWS, help="volunteers, and as many games")
    versions.add_option(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
        slowest = _slowest_request(versions.CURRENT, options.rows, PATHS + PATHS_SINCE_0_3, Path(ours))
        if options.beside:
            ratio = slowest / _slowest_request(options.beside, options.rows, PATHS, Path(theirs))
            print(
                f"The slowest request takes {ratio:.2f} times as long as the slowest of {options.beside.name}"
            )


if __name__ == "__main__":
    main()

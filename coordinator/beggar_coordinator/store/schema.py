"""The database's migrations. A released one never changes: add another."""

import json
from collections import Counter
from functools import cache
from math import log2

from sqlite_utils import Database, Migrations

from beggar.game import records, reference
from beggar.game.cards import read_deal
from beggar_coordinator.store.names import caseless

migrations = Migrations("beggar")

_GAME_COLUMNS = """
    campaign INTEGER NOT NULL REFERENCES campaigns,
    volunteer TEXT NOT NULL REFERENCES volunteers,
    found REAL NOT NULL,
    seed TEXT,
    deal TEXT NOT NULL,
    family TEXT NOT NULL,
    cards INTEGER NOT NULL,
    tricks INTEGER NOT NULL,
    winner INTEGER,
    cycle_cards INTEGER NOT NULL,
    cycle_tricks INTEGER NOT NULL"""

# Times are Unix seconds. `start`, `stop` and `frontier` are offsets from a campaign's base seed.
_FIRST_TABLES = f"""
CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY,
    rules TEXT NOT NULL,
    players INTEGER NOT NULL,
    deck TEXT NOT NULL,
    deal_function TEXT NOT NULL,
    base_seed TEXT NOT NULL,
    seeds INTEGER NOT NULL,
    weight REAL NOT NULL,
    created REAL NOT NULL,
    paused INTEGER NOT NULL DEFAULT 0,
    frontier INTEGER NOT NULL DEFAULT 0,
    covered INTEGER NOT NULL DEFAULT 0,
    turn REAL NOT NULL DEFAULT 0,
    sampled INTEGER NOT NULL DEFAULT 0,
    wanted_size INTEGER NOT NULL DEFAULT 0,
    UNIQUE (rules, players, deck)
);
CREATE TABLE samples (
    campaign INTEGER PRIMARY KEY REFERENCES campaigns,
    deals INTEGER NOT NULL,
    loops INTEGER NOT NULL,
    least_cards INTEGER NOT NULL,
    lengths TEXT NOT NULL
);
CREATE TABLE volunteers (
    id TEXT PRIMARY KEY,
    key BLOB NOT NULL,
    name TEXT NOT NULL,
    team TEXT NOT NULL,
    created REAL NOT NULL,
    shortfall REAL NOT NULL DEFAULT 0
);
CREATE TABLE credits (
    volunteer TEXT NOT NULL REFERENCES volunteers,
    campaign INTEGER NOT NULL REFERENCES campaigns,
    deals INTEGER NOT NULL,
    units INTEGER NOT NULL,
    PRIMARY KEY (volunteer, campaign)
);
CREATE TABLE machines (
    id INTEGER PRIMARY KEY,
    volunteer TEXT NOT NULL REFERENCES volunteers,
    token BLOB NOT NULL,
    client TEXT NOT NULL,
    last_hello REAL NOT NULL,
    last_result REAL NOT NULL DEFAULT 0,
    UNIQUE (volunteer, token)
);
CREATE TABLE paces (
    machine INTEGER NOT NULL REFERENCES machines,
    campaign INTEGER NOT NULL REFERENCES campaigns,
    deals REAL NOT NULL,
    seconds REAL NOT NULL,
    largest INTEGER NOT NULL,
    PRIMARY KEY (machine, campaign)
);
CREATE TABLE units (
    id TEXT PRIMARY KEY,
    campaign INTEGER NOT NULL REFERENCES campaigns,
    volunteer TEXT NOT NULL REFERENCES volunteers,
    machine INTEGER NOT NULL REFERENCES machines,
    purpose TEXT NOT NULL,
    start INTEGER NOT NULL,
    count INTEGER NOT NULL,
    threshold INTEGER NOT NULL,
    expected REAL NOT NULL,
    issued REAL NOT NULL,
    expires REAL NOT NULL,
    state TEXT NOT NULL,
    judged REAL,
    credit INTEGER NOT NULL,
    code TEXT NOT NULL,
    reason TEXT NOT NULL
);
CREATE INDEX units_by_expiry ON units (expires) WHERE state = 'leased';
CREATE INDEX units_by_volunteer ON units (volunteer, state, judged);
CREATE TABLE inbox (
    unit TEXT PRIMARY KEY REFERENCES units,
    frame BLOB NOT NULL,
    received REAL NOT NULL
);
CREATE TABLE ranges (
    campaign INTEGER NOT NULL REFERENCES campaigns,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL CHECK (stop > start),
    state TEXT NOT NULL,
    unit TEXT REFERENCES units,
    PRIMARY KEY (campaign, start)
) WITHOUT ROWID;
CREATE INDEX ranges_by_unit ON ranges (unit);
CREATE INDEX ranges_free ON ranges (campaign, start) WHERE state = 'free';
CREATE TABLE audits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    unit TEXT NOT NULL REFERENCES units,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    offsets TEXT NOT NULL,
    created REAL NOT NULL,
    auditing_unit TEXT REFERENCES units
);
CREATE INDEX audits_by_unit ON audits (unit);
CREATE INDEX audits_by_auditing_unit ON audits (auditing_unit);
CREATE TABLE refusals (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    volunteer TEXT NOT NULL REFERENCES volunteers,
    machine INTEGER NOT NULL REFERENCES machines,
    unit TEXT NOT NULL,
    code TEXT NOT NULL,
    reason TEXT NOT NULL,
    is_fault INTEGER NOT NULL,
    time REAL NOT NULL
);
CREATE INDEX refusals_by_volunteer ON refusals (volunteer, number);
CREATE TABLE families ({_GAME_COLUMNS}, PRIMARY KEY (campaign, family));
CREATE INDEX families_by_cards ON families (campaign, cards DESC, found);
CREATE TABLE loops ({_GAME_COLUMNS}, PRIMARY KEY (campaign, deal));
CREATE TABLE personal_bests ({_GAME_COLUMNS}, PRIMARY KEY (campaign, volunteer))
"""


@migrations()
def m001_first_tables(db: Database) -> None:
    for statement in _FIRST_TABLES.split(";"):
        db.execute(statement)


@migrations()
def m002_index_faults(db: Database) -> None:
    db.execute("CREATE INDEX faults_by_volunteer ON refusals (volunteer, time) WHERE is_fault")


@migrations()
def m003_forgotten_volunteers(db: Database) -> None:
    db.execute("ALTER TABLE volunteers ADD COLUMN forgotten REAL")


# A submitted family has no volunteer. `families` lists the families of loops too.
# A family carries its finder's team, so that a large team's games are one scan of an index.
# `credit` is exact, in decimal; `total` is the same for sorting; `recent` is explained in `tallies`.
_SCOREBOARD_TABLES = """
CREATE TABLE listed ({game}, submitter TEXT, team TEXT, PRIMARY KEY (campaign, family));
INSERT INTO listed SELECT *, NULL, NULL FROM families;
INSERT OR IGNORE INTO listed SELECT *, NULL, NULL FROM loops ORDER BY found;
UPDATE listed SET team = (SELECT team FROM volunteers WHERE id = volunteer);
DROP TABLE families;
ALTER TABLE listed RENAME TO families;
CREATE INDEX families_by_cards ON families (campaign, cards DESC, found) WHERE winner IS NOT NULL;
CREATE INDEX loop_families ON families (campaign) WHERE winner IS NULL;
CREATE INDEX all_by_cards ON families (cards DESC, found, tricks DESC, deal, winner, campaign, team);
CREATE INDEX all_by_tricks ON families (tricks DESC, found, cards DESC, deal, winner, campaign, team);
CREATE INDEX families_by_volunteer ON families (volunteer);
CREATE INDEX families_by_deal ON families (deal);
ALTER TABLE volunteers ADD COLUMN number INTEGER;
ALTER TABLE volunteers ADD COLUMN credit TEXT NOT NULL DEFAULT '0';
ALTER TABLE volunteers ADD COLUMN total REAL NOT NULL DEFAULT 0;
ALTER TABLE volunteers ADD COLUMN recent REAL NOT NULL DEFAULT 0;
UPDATE volunteers SET number = rowid,
    credit = (SELECT coalesce(sum(deals), 0) FROM credits WHERE volunteer = id),
    total = (SELECT total(deals) FROM credits WHERE volunteer = id);
CREATE UNIQUE INDEX volunteers_by_number ON volunteers (number);
CREATE INDEX volunteers_by_total ON volunteers (total DESC, number) WHERE total > 0;
CREATE INDEX volunteers_by_recent ON volunteers (recent DESC, number) WHERE total > 0;
CREATE INDEX volunteers_by_team ON volunteers (team, total DESC, number);
CREATE INDEX volunteers_by_team_lately ON volunteers (team, recent DESC, number, total);
CREATE INDEX volunteers_by_name ON volunteers (name);
CREATE TABLE teams (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    created REAL NOT NULL,
    members INTEGER NOT NULL DEFAULT 0,
    credit TEXT NOT NULL DEFAULT '0',
    total REAL NOT NULL DEFAULT 0,
    recent REAL NOT NULL DEFAULT 0
);
INSERT INTO teams (name, created, members, credit, total)
    SELECT team, min(created), count(*), sum(CAST(credit AS INTEGER)), total(total)
    FROM volunteers WHERE team != '' GROUP BY team;
CREATE INDEX teams_by_total ON teams (total DESC, number) WHERE total > 0;
CREATE INDEX teams_by_recent ON teams (recent DESC, number) WHERE total > 0;
ALTER TABLE campaigns ADD COLUMN searched INTEGER NOT NULL DEFAULT 0;
ALTER TABLE campaigns ADD COLUMN units INTEGER NOT NULL DEFAULT 0;
UPDATE campaigns SET searched = (SELECT coalesce(sum(deals), 0) FROM credits WHERE campaign = id),
    units = (SELECT coalesce(sum(units), 0) FROM credits WHERE campaign = id);
CREATE TABLE activity (
    minute INTEGER NOT NULL,
    campaign INTEGER NOT NULL REFERENCES campaigns,
    deals INTEGER NOT NULL,
    since REAL NOT NULL,
    PRIMARY KEY (minute, campaign)
);
CREATE TABLE histogram (
    campaign INTEGER NOT NULL REFERENCES campaigns,
    cards INTEGER NOT NULL,
    games INTEGER NOT NULL,
    deals INTEGER NOT NULL,
    PRIMARY KEY (campaign, cards)
);
CREATE TABLE milestones (
    campaign INTEGER NOT NULL REFERENCES campaigns,
    cards INTEGER NOT NULL,
    found REAL NOT NULL,
    deal TEXT NOT NULL,
    PRIMARY KEY (campaign, cards)
);
INSERT OR IGNORE INTO milestones SELECT campaign, cards, found, deal FROM
    (SELECT *, max(cards) OVER (PARTITION BY campaign ORDER BY found) AS best FROM families WHERE winner)
    WHERE cards = best ORDER BY found;
CREATE TABLE project (name TEXT PRIMARY KEY, value TEXT NOT NULL)
""".format(game=_GAME_COLUMNS.replace("volunteer TEXT NOT NULL", "volunteer TEXT"))


@migrations()
def m004_scoreboard(db: Database) -> None:
    for statement in _SCOREBOARD_TABLES.split(";"):
        db.execute(statement)


# A settled unit's row is gone. Its seeds are in a credited range with no unit, and its credit is in
# `credits.settled_deals` and `daily_totals`. A hidden volunteer's name and team are blank, and wait in
# the `hidden_` columns, so that no public query has to remember to leave them out.
_OPERATOR_TABLES = """
CREATE INDEX units_by_verdict ON units (judged) WHERE state = 'judged';
CREATE INDEX units_expired ON units (expires) WHERE state = 'expired';
CREATE INDEX audits_waiting ON audits (created) WHERE auditing_unit IS NULL;
CREATE INDEX inbox_by_time ON inbox (received, unit);
CREATE INDEX refusals_by_time ON refusals (time, code);
ALTER TABLE credits ADD COLUMN settled_deals INTEGER NOT NULL DEFAULT 0;
ALTER TABLE credits ADD COLUMN settled_units INTEGER NOT NULL DEFAULT 0;
CREATE TABLE daily_totals (
    campaign INTEGER NOT NULL REFERENCES campaigns,
    day INTEGER NOT NULL,
    deals INTEGER NOT NULL,
    audit_deals INTEGER NOT NULL,
    units INTEGER NOT NULL,
    PRIMARY KEY (campaign, day)
) WITHOUT ROWID;
ALTER TABLE volunteers ADD COLUMN hidden_name TEXT;
ALTER TABLE volunteers ADD COLUMN hidden_team TEXT;
ALTER TABLE volunteers ADD COLUMN ban TEXT;
CREATE TABLE set_aside (
    unit TEXT PRIMARY KEY REFERENCES inbox ON DELETE CASCADE,
    error TEXT NOT NULL,
    time REAL NOT NULL
);
CREATE TABLE actions (
    number INTEGER PRIMARY KEY,
    time REAL NOT NULL,
    operator TEXT NOT NULL,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail TEXT NOT NULL
)
"""


@migrations()
def m005_operating(db: Database) -> None:
    for statement in _OPERATOR_TABLES.split(";"):
        db.execute(statement)


# Campaigns of different kinds may share a setup. SQLite changes a constraint only by rebuilding the table.
@migrations()
def m006_kinds_of_campaign(db: Database) -> None:
    (table,) = db.execute("SELECT sql FROM sqlite_master WHERE name = 'campaigns'").fetchone()
    rebuilt = table.replace("UNIQUE (rules,", "UNIQUE (deal_function, rules,")
    db.execute(rebuilt.replace("campaigns", "rebuilt", 1))
    db.execute("INSERT INTO rebuilt SELECT * FROM campaigns")
    db.execute("DROP TABLE campaigns")
    db.execute("ALTER TABLE rebuilt RENAME TO campaigns")


# A family may now have two rows: a volunteer's and a submitted one. Neither changes or pushes out the other.
# Where submissions had pushed volunteers' games out, those that are still kept elsewhere are listed again.
_SUBMISSIONS_APART = """
CREATE UNIQUE INDEX families_by_name ON families (campaign, family, volunteer IS NULL);
DROP INDEX families_by_cards;
CREATE INDEX families_by_cards ON families (campaign, volunteer IS NULL, cards DESC, found)
    WHERE winner IS NOT NULL;
INSERT OR IGNORE INTO families SELECT game.*, NULL, team
    FROM (SELECT * FROM personal_bests UNION ALL SELECT * FROM loops) AS game
    JOIN volunteers ON volunteers.id = volunteer
    WHERE campaign IN (SELECT campaign FROM families WHERE volunteer IS NULL) ORDER BY found;
DELETE FROM families WHERE rowid IN (SELECT rowid FROM (
    SELECT rowid, row_number() OVER (
        PARTITION BY campaign, winner IS NULL ORDER BY iif(winner, -cards, 0), found, rowid) AS place
    FROM families WHERE volunteer IS NOT NULL) WHERE place > 1000)
"""


@migrations()
def m007_submissions_apart(db: Database) -> None:
    made = "SELECT sql FROM sqlite_master WHERE tbl_name = 'families' AND sql NOT NULL ORDER BY type DESC"
    table, *indexes = (sql for (sql,) in db.execute(made))
    db.execute(table.replace(", PRIMARY KEY (campaign, family)", "").replace("families", "rebuilt", 1))
    db.execute("INSERT INTO rebuilt SELECT * FROM families")
    db.execute("DROP TABLE families")
    db.execute("ALTER TABLE rebuilt RENAME TO families")
    for statement in (*indexes, *_SUBMISSIONS_APART.split(";")):
        db.execute(statement)


# Teams whose names differ only in capitals become one, under the oldest one's spelling.
@migrations()
def m008_caseless_teams(db: Database) -> None:
    db.execute("ALTER TABLE teams ADD COLUMN caseless TEXT")
    alike: dict[str, list[tuple[str, int, str, float]]] = {}
    for team in db.execute("SELECT name, members, credit, recent FROM teams ORDER BY created, number"):
        alike.setdefault(caseless(team[0]), []).append(team)
    for key, teams in alike.items():
        (kept, *merged), members, credits, recents = zip(*teams, strict=True)
        for name in merged:
            db.execute("DELETE FROM teams WHERE name = ?", [name])
            for table in ("volunteers", "families"):
                db.execute(f"UPDATE {table} SET team = ? WHERE team = ?", [kept, name])
        credit, most = sum(map(int, credits)), max(recents)
        recent = most and most + log2(sum(2 ** (each - most) for each in recents))
        db.execute(
            "UPDATE teams SET caseless = ?, members = ?, credit = ?, total = ?, recent = ? WHERE name = ?",
            [key, sum(members), str(credit), float(credit), recent, kept],
        )
    db.execute("CREATE UNIQUE INDEX teams_by_caseless ON teams (caseless)")


# An old milestone's finder is known only if its game is still kept elsewhere.
@migrations()
def m009_finders_and_latest_finds(db: Database) -> None:
    db.execute("ALTER TABLE milestones ADD COLUMN volunteer TEXT REFERENCES volunteers")
    db.execute("CREATE INDEX all_by_date ON families (found DESC, cards DESC, tricks DESC, deal, winner)")
    db.execute(
        """UPDATE milestones SET volunteer = (SELECT volunteer
        FROM (SELECT campaign, deal, volunteer, found FROM personal_bests
            UNION ALL SELECT campaign, deal, volunteer, found FROM families) AS game
        WHERE (game.campaign, game.deal) = (milestones.campaign, milestones.deal) AND volunteer IS NOT NULL
        ORDER BY game.found)"""
    )


# `finds` holds what is worth telling, and `told` the last find that each listener has had.
# An older home's bests and loops become finds, as far as their games are still kept.
_VOICE_TABLES = """
ALTER TABLE campaigns ADD COLUMN retired INTEGER NOT NULL DEFAULT 0;
CREATE TABLE news (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time REAL NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE TABLE finds (number INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, {game}, submitter TEXT);
CREATE INDEX finds_by_kind ON finds (kind);
CREATE INDEX finds_by_family ON finds (family);
CREATE TABLE told (listener TEXT PRIMARY KEY, find INTEGER NOT NULL);
INSERT INTO finds SELECT NULL, * FROM (
    SELECT 'best', campaign, step.volunteer, step.found, seed, deal, {played}, NULL FROM milestones AS step
        JOIN (SELECT campaign, seed, deal, {played} FROM families
            UNION SELECT campaign, seed, deal, {played} FROM personal_bests) USING (campaign, deal, cards)
        WHERE step.volunteer IS NOT NULL GROUP BY campaign, deal
    UNION ALL SELECT 'loop', campaign, volunteer, min(found), seed, deal, {played}, NULL FROM families
        WHERE winner IS NULL AND volunteer IS NOT NULL GROUP BY campaign, family) ORDER BY found, cards
""".format(
    game=_GAME_COLUMNS.replace("volunteer TEXT NOT NULL", "volunteer TEXT"),
    played="family, cards, tricks, winner, cycle_cards, cycle_tricks",
)


@migrations()
def m010_news_finds_and_retirement(db: Database) -> None:
    for statement in _VOICE_TABLES.split(";"):
        db.execute(statement)


# `packing` explains the table. An audit has no `start`, as it covers no seeds.
# Both old tables are emptied and filled again, which is far quicker than deleting most of their rows.
# Ranges that touch have the same seeds missing before them, which is how they are grouped to be merged.
_PACKED_UNITS = """
CREATE TABLE packed_units (
    id INTEGER PRIMARY KEY,
    machine INTEGER NOT NULL REFERENCES machines,
    campaign INTEGER NOT NULL REFERENCES campaigns,
    start INTEGER,
    credit INTEGER NOT NULL,
    judged REAL NOT NULL
);
INSERT INTO packed_units
    SELECT unit_number(id), machine, campaign, iif(purpose = 'audit', NULL, start), credit, judged
    FROM units WHERE {packs} ORDER BY 1;
CREATE INDEX packed_by_machine ON packed_units (machine);
CREATE INDEX packed_by_verdict ON packed_units (judged);
CREATE TEMP TABLE whole AS SELECT * FROM units WHERE NOT ({packs});
DELETE FROM units;
INSERT INTO units SELECT * FROM whole;
CREATE TEMP TABLE merged AS
    SELECT * FROM ranges WHERE NOT ({merges})
    UNION ALL SELECT campaign, min(start), max(stop), 'credited', NULL FROM (
        SELECT *, stop - sum(stop - start) OVER (PARTITION BY campaign ORDER BY start) AS missing
        FROM ranges WHERE {merges}) GROUP BY campaign, missing;
DELETE FROM ranges;
INSERT INTO ranges SELECT * FROM merged;
DROP TABLE whole;
DROP TABLE merged
""".format(
    packs="code = 'credited' AND reason = '' AND id NOT IN (SELECT unit FROM audits)",
    merges="state = 'credited' AND (unit IS NULL OR unit NOT IN (SELECT id FROM units))",
)


@migrations()
def m011_packed_units(db: Database) -> None:
    db.conn.create_function("unit_number", 1, lambda unit: int.from_bytes(bytes.fromhex(unit), signed=True))
    db.execute(
        "PRAGMA secure_delete = FAST"
    )  # units hold no names, and wiping them would double the disk used
    for statement in _PACKED_UNITS.split(";"):
        db.execute(statement)
    db.execute("PRAGMA secure_delete = ON")


# The blobs are compressed JSON. `store/hunts.py` explains the tables.
_HUNT_TABLES = """
CREATE TABLE archives (
    campaign INTEGER PRIMARY KEY REFERENCES campaigns,
    time REAL NOT NULL,
    seconds REAL NOT NULL,
    frontier INTEGER NOT NULL,
    members BLOB NOT NULL
);
CREATE TABLE offers (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign INTEGER NOT NULL REFERENCES campaigns,
    cycles BLOB NOT NULL
);
CREATE TABLE parents (
    campaign INTEGER NOT NULL REFERENCES campaigns,
    stop INTEGER NOT NULL,
    seeds_per_mutant INTEGER NOT NULL,
    positions BLOB NOT NULL,
    PRIMARY KEY (campaign, stop)
);
CREATE INDEX loops_by_date ON loops (campaign, found);
CREATE INDEX loops_by_cycle ON loops (campaign, cycle_tricks DESC, found)
"""


@migrations()
def m012_loop_campaigns(db: Database) -> None:
    for statement in _HUNT_TABLES.split(";"):
        db.execute(statement)


# A `knockout` game's family was named after its deal, and is now named after its ending or cycle. Where that
# puts several rows in one family, its longest game or its first loop stays listed as it was. The others
# move whole to `folded_games`, where a search for their deal or their finder still meets them.
_KNOCKOUT_FAMILIES = """
CREATE TEMP TABLE outranked AS SELECT row FROM (
    SELECT rowid AS row, row_number() OVER (PARTITION BY campaign, volunteer IS NULL, knockout_family(deal)
        ORDER BY iif(winner, cards, 0) DESC, found, rowid) AS place
    FROM families WHERE {knockout}) WHERE place > 1;
CREATE TABLE folded_games ({game}, submitter TEXT);
INSERT INTO folded_games SELECT campaign, volunteer, found, seed, deal, family, cards, tricks, winner,
    cycle_cards, cycle_tricks, submitter FROM families WHERE rowid IN outranked;
DELETE FROM families WHERE rowid IN outranked;
DROP TABLE outranked;
CREATE INDEX folded_by_volunteer ON folded_games (volunteer);
CREATE INDEX folded_by_deal ON folded_games (deal);
UPDATE families SET family = rowid WHERE {knockout}
"""


@migrations()
def m013_knockout_families(db: Database) -> None:
    family_of = cache(lambda deal: reference.play(read_deal(deal), "knockout").family)
    db.conn.create_function("knockout_family", 1, family_of)
    game = _GAME_COLUMNS.replace("volunteer TEXT NOT NULL", "volunteer TEXT")
    knockout = "campaign IN (SELECT id FROM campaigns WHERE rules = 'knockout')"
    # Rows are named by their numbers in between, as one's new name may be another's old one.
    for statement in _KNOCKOUT_FAMILIES.format(game=game, knockout=knockout).split(";"):
        db.execute(statement)
    for table in ("families", "folded_games", "loops", "personal_bests", "finds"):
        db.execute(f"UPDATE {table} SET family = knockout_family(deal) WHERE {knockout}")


# `leasing/audit_turns.py` and `kinds/random_deals/expecting.py` explain these.
_FAST_MACHINES = """
ALTER TABLE paces ADD COLUMN audit_seconds REAL NOT NULL DEFAULT 0;
CREATE INDEX audits_by_size ON audits (stop - start) WHERE auditing_unit IS NULL;
CREATE TABLE borne_out (
    campaign INTEGER NOT NULL REFERENCES campaigns,
    cards INTEGER NOT NULL,
    share REAL NOT NULL,
    PRIMARY KEY (campaign, cards)
)
"""


# A campaign that has run out of seeds shares its kind and setup with its heir.
@migrations()
def m014_fast_machines(db: Database) -> None:
    (table,) = db.execute("SELECT sql FROM sqlite_master WHERE name = 'campaigns'").fetchone()
    rebuilt = table.replace("UNIQUE (deal_function,", "UNIQUE (base_seed, deal_function,")
    db.execute(rebuilt.replace("campaigns", "rebuilt", 1))
    db.execute("INSERT INTO rebuilt SELECT * FROM campaigns")
    db.execute("DROP TABLE campaigns")
    db.execute("ALTER TABLE rebuilt RENAME TO campaigns")
    for statement in _FAST_MACHINES.split(";"):
        db.execute(statement)


# `teams`, `history`, `sums` and `challenges` explain the tables. A unit's `team` is its volunteer's when its
# result came. A packed unit's times are whole seconds, and are not known for one that is packed already.
_REWARD_TABLES = f"""
ALTER TABLE volunteers ADD COLUMN team_number INTEGER NOT NULL DEFAULT 0;
ALTER TABLE volunteers ADD COLUMN has_built_loop INTEGER NOT NULL DEFAULT 0;
ALTER TABLE teams ADD COLUMN shown INTEGER NOT NULL DEFAULT 1;
ALTER TABLE units ADD COLUMN returned REAL;
ALTER TABLE units ADD COLUMN team INTEGER NOT NULL DEFAULT 0;
ALTER TABLE packed_units ADD COLUMN issued INTEGER NOT NULL DEFAULT 0;
ALTER TABLE packed_units ADD COLUMN returned INTEGER;
ALTER TABLE packed_units ADD COLUMN team INTEGER NOT NULL DEFAULT 0;
CREATE TABLE memberships (
    volunteer TEXT NOT NULL REFERENCES volunteers,
    team INTEGER NOT NULL REFERENCES teams,
    credit NOT NULL,
    PRIMARY KEY (volunteer, team)
) WITHOUT ROWID;
CREATE INDEX memberships_by_team ON memberships (team);
CREATE TABLE rulings (digest BLOB PRIMARY KEY, hidden INTEGER NOT NULL, renamed TEXT);
CREATE TABLE history (
    is_team INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    day INTEGER NOT NULL,
    credit NOT NULL,
    PRIMARY KEY (is_team, owner, day)
) WITHOUT ROWID;
CREATE TABLE fleet_days (day INTEGER PRIMARY KEY, credit NOT NULL, volunteers INTEGER DEFAULT 0);
CREATE TABLE challenges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    created REAL NOT NULL
);
CREATE TABLE standings (
    challenge INTEGER NOT NULL REFERENCES challenges ON DELETE CASCADE,
    is_team INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    credit NOT NULL,
    PRIMARY KEY (challenge, is_team, owner)
) WITHOUT ROWID;
CREATE TABLE challenge_bests ({_GAME_COLUMNS},
    challenge INTEGER NOT NULL REFERENCES challenges ON DELETE CASCADE,
    PRIMARY KEY (challenge, campaign)
);
CREATE TABLE challenges_told (
    listener TEXT NOT NULL,
    challenge INTEGER NOT NULL REFERENCES challenges ON DELETE CASCADE,
    stage INTEGER NOT NULL,
    PRIMARY KEY (listener, challenge)
)
"""
_PRESENT_TEAMS = """
UPDATE volunteers SET team_number = (SELECT number FROM teams WHERE name = volunteers.team) WHERE team != '';
ALTER TABLE volunteers DROP COLUMN hidden_team;
INSERT INTO memberships SELECT id, team_number, iif(total < 1e18, CAST(credit AS INTEGER), credit)
    FROM volunteers WHERE team_number;
UPDATE units SET team = (SELECT team_number FROM volunteers WHERE id = volunteer),
    returned = coalesce((SELECT received FROM inbox WHERE unit = id), judged)
    WHERE state IN ('returned', 'judged');
UPDATE packed_units SET team = team_number FROM machines JOIN volunteers ON volunteers.id = volunteer
    WHERE machines.id = machine AND team_number
"""


def _return_the_hidden_to_their_teams(db: Database) -> None:
    """A hidden volunteer's credit used to leave their team."""
    hidden = "SELECT id, hidden_team, created, credit, recent FROM volunteers WHERE hidden_team != ''"
    for volunteer, name, created, credit, recent in db.execute(hidden).fetchall():
        found = "INSERT OR IGNORE INTO teams (name, caseless, created, shown) VALUES (?, ?, ?, 0)"
        db.execute(found, [name, caseless(name), created])
        theirs = "SELECT number, credit, recent FROM teams WHERE caseless = ?"
        team, *before = db.execute(theirs, [caseless(name)]).fetchone()
        total, (least, most) = int(credit) + int(before[0]), sorted((recent, before[1]))
        db.execute(
            "UPDATE teams SET credit = ?, total = ?, recent = ? WHERE number = ?",
            [str(total), float(total), most and most + log2(1 + 2 ** (least - most)), team],
        )
        db.execute("UPDATE volunteers SET team_number = ? WHERE id = ?", [team, volunteer])


def _recover_history(db: Database) -> None:
    """Whose credit each day's was is known only for units that have not settled. Day -1 takes the rest."""
    owned: Counter[tuple[int, int, int]] = Counter()
    fleet: Counter[int] = Counter()
    for number, team, credit in db.execute("SELECT number, team_number, credit FROM volunteers"):
        owned.update({(0, number, -1): int(credit), (1, team, -1): int(credit)})
    unsettled = """SELECT number, team_number, forgotten, CAST(judged / 86400 AS INTEGER), sum(paid.credit)
        FROM (SELECT volunteer, campaign, judged, credit FROM units WHERE credit > 0 UNION ALL
        SELECT volunteer, campaign, judged, credit FROM packed_units JOIN machines ON machines.id = machine
        ) AS paid JOIN volunteers ON id = volunteer GROUP BY 1, 4, campaign"""
    earners = set()
    for number, team, forgotten, day, deals in db.execute(unsettled):
        for owner in [(1, team)] if forgotten else [(1, team), (0, number)]:
            owned.update({(*owner, day): deals, (*owner, -1): -deals})
        fleet[day] += deals
        earners.add((number, day))
    counts: dict[int, int | None] = dict(Counter(day for _, day in earners))
    for day, deals in db.execute("SELECT day, deals FROM daily_totals"):
        fleet[day], counts[day] = fleet[day] + deals, None
    rows = ((*key, deals if deals < 2**63 else str(deals)) for key, deals in owned.items() if deals)
    db.conn.executemany("INSERT INTO history VALUES (?, ?, ?, ?)", rows)
    days = ((day, deals if deals < 2**63 else str(deals), counts[day]) for day, deals in fleet.items())
    db.conn.executemany("INSERT INTO fleet_days VALUES (?, ?, ?)", days)


def _find_builders_of_loops(db: Database) -> None:
    published = [reference.play(read_deal(loop.deal)).family for loop in records.LOOPS]
    db.execute(
        """UPDATE volunteers SET has_built_loop = 1 WHERE id IN (SELECT volunteer FROM loops
        JOIN campaigns ON campaigns.id = campaign
        WHERE deal_function = 'beggar-loops-1' AND family NOT IN (SELECT value FROM json_each(?)))""",
        [json.dumps(published)],
    )


# Credit so far stays with each volunteer's present team.
@migrations()
def m015_teams_history_and_challenges(db: Database) -> None:
    for statement in _REWARD_TABLES.split(";"):
        db.execute(statement)
    _return_the_hidden_to_their_teams(db)
    db.execute("PRAGMA secure_delete = FAST")  # as when units were first packed
    for statement in _PRESENT_TEAMS.split(";"):
        db.execute(statement)
    db.execute("PRAGMA secure_delete = ON")
    _recover_history(db)
    _find_builders_of_loops(db)

"""The database's migrations. A released one never changes: add another."""

from sqlite_utils import Database, Migrations

migrations = Migrations("beggar")

# Times are Unix seconds. `start`, `stop` and `frontier` are offsets from a campaign's base seed.
_FIRST_TABLES = """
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
CREATE TABLE families ({game}, PRIMARY KEY (campaign, family));
CREATE INDEX families_by_cards ON families (campaign, cards DESC, found);
CREATE TABLE loops ({game}, PRIMARY KEY (campaign, deal));
CREATE TABLE personal_bests ({game}, PRIMARY KEY (campaign, volunteer))
""".format(
    game="""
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
)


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

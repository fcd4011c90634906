"""Campaigns, and the coordinator's own sample of each."""

import json
import secrets
from collections import Counter
from dataclasses import dataclass, field
from functools import cache

from beggar.errors import InputError
from beggar.game.cards import Deck
from beggar.game.rules import Setup
from beggar.game.seeds import SEED_LIMIT
from beggar.game.tail import STANDARD_TAIL, Tail
from beggar.protocol.messages import CAMPAIGN_SEEDS
from beggar_coordinator.store.database import Store

_STANDARD = Setup()
_INHERITED = (
    *("families", "folded_games", "loops", "personal_bests", "milestones", "finds", "histogram"),
    *("borne_out", "paces", "archives", "offers"),
)


@cache
def _setup(rules: str, players: int, deck: str) -> Setup:
    return Setup(rules, players, Deck.of(deck))


@dataclass(frozen=True)
class Campaign:
    id: int
    rules: str
    players: int
    deck: str
    deal_function: str
    base_seed: str
    seeds: int
    weight: float
    created: float
    paused: bool
    frontier: int  # no seed from here on has been leased
    covered: int  # the seeds credited
    turn: float  # the seconds leased, over the weight; the lowest goes next
    sampled: int
    wanted_size: int  # the largest unit that a machine could have taken, had the sample allowed
    searched: int  # the deals credited, audits included
    units: int
    retired: bool  # it is paused too

    @property
    def setup(self) -> Setup:
        return _setup(self.rules, self.players, self.deck)

    @property
    def state(self) -> str:
        if self.retired:
            return "retired"
        return "finished" if self.covered == self.seeds else "paused" if self.paused else "running"


@dataclass
class Sample:
    deals: int = 0
    loops: int = 0
    least_cards: int = 1  # shorter games are not counted
    lengths: Counter[int] = field(default_factory=Counter)


def _insert(
    store: Store, deal_function: str, setup: Setup, seeds: int, weight: float, now: float
) -> Campaign:
    base_seed = secrets.randbelow(SEED_LIMIT - CAMPAIGN_SEEDS)
    store.run(
        """INSERT INTO campaigns
        (rules, players, deck, deal_function, base_seed, seeds, weight, created, turn)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, (SELECT coalesce(min(turn), 0) FROM campaigns))""",
        *(setup.rules, setup.players, setup.deck.cards, deal_function),
        *(str(base_seed), seeds, weight, now),
    )
    return every(store)[-1]


def _latest(store: Store, deal_function: str, setup: Setup) -> Campaign | None:
    alike = (
        each for each in every(store)[::-1] if (each.deal_function, each.setup) == (deal_function, setup)
    )
    return next(alike, None)


def add(store: Store, deal_function: str, setup: Setup, seeds: int, weight: float, now: float) -> Campaign:
    """A retired campaign of the same kind and setup comes back, and goes on from where it stopped."""
    if not (other := _latest(store, deal_function, setup)):
        return _insert(store, deal_function, setup, seeds, weight, now)
    if not other.retired:
        raise InputError(f"campaign {other.id} already covers {setup}")
    return change(store, other.id, retired=False, paused=False, weight=weight)


def hand_over(store: Store, spent: Campaign, now: float) -> Campaign:
    """Retire a campaign for an heir with fresh seeds. Its credit stays, as more might not fit an integer."""
    heir = _insert(store, spent.deal_function, spent.setup, spent.seeds, spent.weight, now)
    change(store, spent.id, retired=True, paused=True)
    for table in _INHERITED:
        store.run(f"UPDATE {table} SET campaign = ? WHERE campaign = ?", heir.id, spent.id)
    # Units that are still out need these two as well.
    save_sample(store, heir.id, sample(store, spent.id))
    sql = "INSERT INTO parents SELECT ?, stop, seeds_per_mutant, positions FROM parents WHERE campaign = ?"
    store.run(f"{sql} AND stop = ?", heir.id, spent.id, spent.seeds)
    return get(store, heir.id)


def keeper_of_games(store: Store, campaign: Campaign) -> Campaign:
    """The campaign itself, or its latest heir."""
    return (campaign.retired and _latest(store, campaign.deal_function, campaign.setup)) or campaign


def every(store: Store) -> list[Campaign]:
    return store.rows(Campaign, "SELECT * FROM campaigns ORDER BY id")


def current_first(store: Store) -> list[Campaign]:
    """Every campaign, with the retired ones last."""
    return sorted(every(store), key=lambda campaign: campaign.retired)


def get(store: Store, campaign: int) -> Campaign:
    if found := store.row(Campaign, "SELECT * FROM campaigns WHERE id = ?", campaign):
        return found
    raise InputError(f"there is no campaign {campaign}: see `beggar-coordinator campaign list`")


def holding(store: Store, seeds: range) -> Campaign | None:
    """The campaign that all these seeds belong to."""
    for campaign in every(store):
        if 0 <= seeds.start - int(campaign.base_seed) <= campaign.seeds - (seeds.stop - seeds.start):
            return campaign
    return None


def change(store: Store, campaign: int, **columns: float) -> Campaign:
    """Set any of `paused`, `retired` and `weight`."""
    if get(store, campaign).retired and not (columns.get("paused") or "retired" in columns):
        raise InputError(f"campaign {campaign} is retired: `campaign add` with its setup brings it back")
    if "weight" in columns:  # or a light campaign would first wait out the last unit that it was given
        columns["turn"] = store.value("SELECT min(turn) FROM campaigns")
    settings = ", ".join(f"{column} = ?" for column in columns)
    store.run(f"UPDATE campaigns SET {settings} WHERE id = ?", *columns.values(), campaign)
    return get(store, campaign)


def take_turn(store: Store, campaign: Campaign, seconds: float) -> None:
    """Campaigns that were passed over catch up, so that one cannot save up turns while it is paused."""
    store.run("UPDATE campaigns SET turn = ?1 WHERE turn < ?1", campaign.turn)
    store.run("UPDATE campaigns SET turn = turn + ? / weight WHERE id = ?", seconds, campaign.id)


def want_size(store: Store, campaign: Campaign, size: int) -> None:
    if size > campaign.wanted_size:
        store.run("UPDATE campaigns SET wanted_size = ? WHERE id = ?", size, campaign.id)


def sample(store: Store, campaign: int) -> Sample:
    row = store.run("SELECT deals, loops, least_cards, lengths FROM samples WHERE campaign = ?", campaign)
    deals, loops, least_cards, lengths = row.fetchone() or (0, 0, 1, "[]")
    return Sample(deals, loops, least_cards, Counter(dict(json.loads(lengths))))


def save_sample(store: Store, campaign: int, grown: Sample) -> None:
    values = grown.deals, grown.loops, grown.least_cards, json.dumps(sorted(grown.lengths.items()))
    store.run("INSERT OR REPLACE INTO samples VALUES (?, ?, ?, ?, ?)", campaign, *values)
    store.run("UPDATE campaigns SET sampled = ? WHERE id = ?", grown.deals, campaign)


def borne_out(store: Store, campaign: int, cards: int) -> float:
    """How much of the tail's prediction results have found, from 0 to 1, in the band from this length."""
    return float(
        store.value("SELECT share FROM borne_out WHERE campaign = ? AND cards = ?", campaign, cards) or 0
    )


def set_borne_out(store: Store, campaign: int, cards: int, share: float) -> None:
    store.run("INSERT OR REPLACE INTO borne_out VALUES (?, ?, ?)", campaign, cards, share)


def tail(store: Store, campaign: Campaign) -> Tail | None:
    """None until the campaign has been sampled. The standard game's tail ships with the program."""
    if not campaign.sampled:
        return STANDARD_TAIL if campaign.setup == _STANDARD else None
    if campaign.id not in store.tails or store.tails[campaign.id].deals != campaign.sampled:
        games = sample(store, campaign.id)
        store.tails[campaign.id] = Tail.fit(games.deals, games.loops, games.lengths)
    return store.tails[campaign.id]

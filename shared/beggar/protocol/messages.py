"""The messages, and their limits. Unknown fields are ignored, so later versions may add some."""

from enum import StrEnum, auto
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from beggar.game.cards import Deck
from beggar.game.rules import MAX_DECK, MAX_PLAYERS, Setup
from beggar.text import MAX_NAME, harmless

PROTOCOL = 1
MAX_MESSAGE_BYTES = 256 * 1024
MAX_CANDIDATES = 10_000  # loops included; a unit should give about 1,000
MAX_REPLAY_CARDS = 100_000_000  # the cards of all of a result's candidates and loops
MAX_RELATIVES = 16
MAX_CYCLES = 500  # a loop unit's result may hold this many relatives instead
MAX_HELD_UNITS = 512
EARLY_STEP = 4  # each of a unit's early thresholds is for a part this many times smaller than the last
MAX_TEXT = 500
CAMPAIGN_SEEDS = 2**62

Count = Annotated[int, Field(ge=0, le=CAMPAIGN_SEEDS)]
CardCount = Annotated[int, Field(ge=1, le=2**31)]
Seconds = Annotated[float, Field(ge=0, le=1e9, strict=False)]
Amount = Annotated[float, Field(ge=0, le=1e40, strict=False)]
Bytes16 = Annotated[bytes, Field(min_length=16, max_length=16)]
PublicKey = Annotated[bytes, Field(min_length=32, max_length=32)]
Total = Annotated[str, Field(pattern="^[0-9]{1,40}$")]  # in decimal, as it may pass 64 bits
Id = Annotated[str, Field(pattern="^[0-9a-f]{16,32}$")]
Name = Annotated[str, Field(max_length=MAX_NAME), AfterValidator(harmless)]
Text = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(harmless)]
Tags = Annotated[tuple[Name, ...], Field(max_length=32)]
DealText = Annotated[str, Field(pattern="^[-JQKA/]+$", max_length=MAX_DECK + MAX_PLAYERS)]
UnitIds = Annotated[tuple[Id, ...], Field(max_length=MAX_HELD_UNITS)]


def _cut_after(limit: int) -> BeforeValidator:
    """A result past a limit gets a receipt that says so. One item too many is enough to tell."""
    return BeforeValidator(lambda items: items[: limit + 1] if isinstance(items, tuple | list) else items)


Candidates = Annotated[tuple[tuple[Count, CardCount], ...], Field(fail_fast=True), _cut_after(MAX_CANDIDATES)]
"""Each is a seed's offset from the unit's start, and the game's cards."""


def seed_bytes(seed: int) -> bytes:
    """msgpack's integers end at 64 bits."""
    return seed.to_bytes(16, "big")


class Part(BaseModel):
    model_config = ConfigDict(
        strict=True, frozen=True, extra="ignore", defer_build=True, ser_json_bytes="hex", val_json_bytes="hex"
    )


class Message(Part):
    kind: ClassVar[str]
    signed: ClassVar[bool] = True


# From the client


class Hello(Message):
    kind = "hello"
    protocol: int
    volunteer: PublicKey
    machine: Bytes16
    coordinator: PublicKey
    challenge: Bytes16
    nonce: Bytes16
    name: Name = ""
    team: Name = ""
    changed: Tags = ()  # of "name" and "team", so that a machine with old settings undoes no rename
    forget: bool = False
    visiting: bool = False  # it only changes or reads the profile, and is no machine of the volunteer's
    tab: bool = False  # the machine is a browser tab, which may close at any moment
    rules: Tags
    deal_functions: Tags
    holding: UnitIds = ()
    client: Name = ""
    extras: Tags = ()  # those that it has installed, for the command that upgrades it to keep


class Request(Message):
    kind, signed = "request", False


class AskLeaders(Message):
    kind, signed = "ask_leaders", False


class AskOwnFigures(Message):
    kind, signed = "ask_own_figures", False


class Relative(Part):
    offset: Count  # of the seed whose family this is from
    deal: DealText
    cards: CardCount


class Result(Message):
    kind = "result"
    unit: Id
    machine: Bytes16
    start: Bytes16
    count: Count  # the seeds searched, from the start; the rest of the unit is handed back
    candidates: Candidates = ()
    loops: Candidates = ()
    relatives: Annotated[tuple[Relative, ...], Field(fail_fast=True), _cut_after(MAX_CYCLES)] = ()


# From the coordinator


class Challenge(Message):
    kind, signed = "challenge", False
    protocols: Annotated[tuple[int, ...], Field(max_length=32)]
    coordinator: PublicKey
    challenge: Bytes16


class Software(Part):
    version: Name
    url: Text  # of the wheel: absolute, or relative to the project's URL
    sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$")] | None = None


class NewsItem(Part):
    time: Annotated[float, Field(ge=0, strict=False)]
    title: Text
    body: Text = ""  # its beginning; the project's page has it all


class About(Part):
    """A project in its operator's words."""

    name: Text = ""
    description: Text = ""
    contact: Text = ""
    news: Annotated[tuple[NewsItem, ...], Field(max_length=20)] = ()  # the latest first


class Welcome(Message):
    kind = "welcome"
    nonce: Bytes16
    drop: UnitIds = ()  # held units that can no longer earn anything
    software: Software | None = None
    about: About | None = None


class Unit(Message):
    kind = "unit"
    id: Id
    campaign: Count
    volunteer: Id
    machine: Bytes16
    rules: Name
    players: int
    deck: tuple[Count, Count, Count, Count, Count]
    deal_function: Name
    start: Bytes16
    count: Annotated[Count, Field(ge=1)]
    threshold: CardCount
    seconds: Seconds  # the time allowed
    planned_seconds: Seconds = 0  # the most that it is meant to take; 0 if that is not told
    full_size: bool = True  # False while the machine's units are still growing
    knockout_relatives: bool = False  # version 0.2 counts one as a fault
    # Lower thresholds for ever smaller first parts, so that a part too has enough candidates to be checked
    early_thresholds: Annotated[tuple[CardCount, ...], Field(max_length=32)] = ()
    # Only in a loop unit
    parents: Annotated[tuple[DealText, ...], Field(fail_fast=True)] = ()
    seeds_per_mutant: Annotated[int, Field(ge=1, le=2**20)] = 1

    @property
    def setup(self) -> Setup:
        return Setup(self.rules, self.players, Deck(self.deck))

    @property
    def first_seed(self) -> int:
        return int.from_bytes(self.start, "big")

    def threshold_for(self, searched: int) -> int:
        """The threshold of a result that covers only the first `searched` seeds. It rises with them."""
        steps = enumerate(self.early_thresholds, start=1)
        return min(
            [self.threshold, *(cards for step, cards in steps if searched * EARLY_STEP**step <= self.count)]
        )


class Wait(Message):
    kind = "wait"
    seconds: Seconds
    reason: Text


class Code(StrEnum):
    """What became of a result. A later coordinator may send others, so a receipt carries plain text."""

    CREDITED = auto()
    # No credit, through no fault of the volunteer's
    HANDED_BACK = auto()
    TOO_LATE = auto()
    UNKNOWN_UNIT = auto()
    NOT_YOURS = auto()
    DISCARDED = auto()
    TAKEN_BACK = auto()
    # Faults
    WRONG_RANGE = auto()
    OUTSIDE_RANGE = auto()
    NOT_RISING = auto()
    BELOW_THRESHOLD = auto()
    TOO_LARGE = auto()
    WRONG_LENGTH = auto()
    WRONG_RELATIVE = auto()
    TOO_FEW = auto()
    FAILED_AUDIT = auto()


class Receipt(Message):
    kind = "receipt"
    unit: Id
    credit: Count
    code: Name  # a `Code`
    reason: Text = ""
    repeated: bool = False

    def again(self) -> Self:
        """The answer to a result that is sent twice."""
        reason = "this result was received before, and earns nothing more"
        return self.model_copy(update={"repeated": True, "reason": self.reason or reason})


class ListedGame(Part):
    campaign: Text
    rules: Name
    is_loop: bool
    deal: DealText
    cards: CardCount
    tricks: CardCount
    volunteer: Id | None  # None only in `submitted_loops`
    name: Name


class Refusal(Part):
    number: Count  # rises with time
    unit: Id
    code: Name
    reason: Text


class ListedMachine(Part):
    machine: Bytes16
    client: Name
    last_hello: Annotated[float, Field(ge=0, strict=False)]
    last_result: Annotated[float, Field(ge=0, strict=False)]  # 0 if it has sent none
    speed: Amount | None = None  # in credit a second, when it last worked


class ListedDay(Part):
    day: Annotated[str, Field(pattern="^[0-9]{4}-[0-9]{2}-[0-9]{2}$")]  # in UTC
    credit: Total
    volunteers: Count | None = None  # for the fleet: how many earned any, if that is known


History = Annotated[tuple[ListedDay, ...], Field(max_length=400, fail_fast=True)]
"""Days with credit, oldest first."""


class ListedChallenge(Part):
    """A contest. The running one is listed, or else the next, or else one that ended in the past week."""

    id: Count
    title: Text
    start: Count
    end: Count
    rank: Count = 0  # in a standing, the volunteer's; 0 until they have credit in it
    credit: Total = "0"  # the volunteer's in it; among the leaders, everyone's


Badges = Annotated[tuple[Name, ...], Field(max_length=100, fail_fast=True)]
Machines = Annotated[tuple[ListedMachine, ...], Field(max_length=100, fail_fast=True)]


class Standing(Message):
    kind = "standing"
    name: Name
    credit: Total
    rank: Count
    volunteers: Count
    units: Count
    campaign: Text
    personal_best: Count
    best: ListedGame | None = None  # that game itself
    loops: Count
    new_loops: Count = 0  # in a loop campaign, those that the result just judged was the first to find
    games: Annotated[tuple[ListedGame, ...], Field(max_length=100, fail_fast=True)]
    refusals: Annotated[tuple[Refusal, ...], Field(max_length=100, fail_fast=True)] = ()
    badges: Badges = ()  # all that they hold
    challenge: ListedChallenge | None = None
    # Only in the standing that follows the welcome: the volunteer's team, their longest game in any campaign,
    # and their machines, the latest seen first.
    team: Name | None = None
    longest: ListedGame | None = None
    machines: Machines = ()
    # The coordinator's signed statement of each world record that the volunteer found, as a file's text.
    statements: Annotated[tuple[Annotated[str, Field(max_length=4096)], ...], Field(max_length=16)] = ()


class ListedVolunteer(Part):
    volunteer: Id
    name: Name
    team: Name
    credit: Total


class ListedTeam(Part):
    team: Name
    members: Count
    credit: Total


class ListedPlace(Part):
    """A volunteer's or a team's, in a challenge."""

    rank: Count
    name: Name
    credit: Total
    volunteer: Id | None = None  # None for a team


class Leaders(Message):
    kind = "leaders"
    games: Annotated[tuple[ListedGame, ...], Field(max_length=1000, fail_fast=True)]
    submitted_loops: Annotated[tuple[ListedGame, ...], Field(max_length=1000, fail_fast=True)] = ()
    about: About | None = None
    volunteers: Annotated[tuple[ListedVolunteer, ...], Field(max_length=1000, fail_fast=True)]
    teams: Annotated[tuple[ListedTeam, ...], Field(max_length=1000, fail_fast=True)]
    history: History = ()  # the fleet's
    challenge: ListedChallenge | None = None
    challenge_volunteers: Annotated[tuple[ListedPlace, ...], Field(max_length=100, fail_fast=True)] = ()
    challenge_teams: Annotated[tuple[ListedPlace, ...], Field(max_length=100, fail_fast=True)] = ()
    challenge_best: ListedGame | None = None
    challenge_is_over: bool = False  # it has ended, and its last results are judged


class ListedMilestone(Part):
    """A badge still to come."""

    name: Name
    seconds: Amount | None = None  # of work, as expected at the volunteer's speed


class OwnFigures(Message):
    """What a volunteer's page shows. It is sent only when asked for, so no result waits for it."""

    kind = "own_figures"
    credit: Total
    rank: Count
    volunteers: Count
    badges: Badges = ()
    milestones: Annotated[tuple[ListedMilestone, ...], Field(max_length=10, fail_fast=True)] = ()
    challenge: ListedChallenge | None = None
    history: History = ()
    machines: Machines = ()
    team: ListedTeam | None = None
    team_rank: Count = 0
    teams: Count = 0
    team_history: History = ()


class Error(Message):
    """The last message before the coordinator hangs up."""

    kind, signed = "error", False
    code: Name
    reason: Text
    retry: Seconds | None = None  # None if trying again cannot help
    holding: UnitIds = ()  # with `replaced`, the units that the newer connection holds

"""How large a machine's next unit should be, from how quickly it returned the last ones."""

from math import ceil, inf
from typing import NamedTuple

_GROWTH = 4  # a unit may be this many times the machine's largest so far
_FIRST_SECONDS = 2.0
_SLOWED = 2  # a machine that takes this many times as long as was foreseen is judged by that alone
TAB_UNIT_SECONDS, _TAB_LEASE_SECONDS = 30.0, 300.0
_LEASE_SLACK = 4  # a unit waits behind the one in hand, and its machine may slow down
_TAB_SPEED = 0.1  # of an ordinary core, as a tab may be on a phone


class Terms(NamedTuple):
    """What a machine's units are planned by."""

    nominal_speed: float  # until its own pace is known
    unit_seconds: float
    lease_seconds: float
    first_seconds: float = _FIRST_SECONDS
    growth: float = _GROWTH

    def for_a_tab(self) -> "Terms":
        """Its visitor wants to see credit soon, and may never come back for a unit."""
        return Terms(
            self.nominal_speed * _TAB_SPEED,
            min(self.unit_seconds, TAB_UNIT_SECONDS),
            min(self.lease_seconds, _TAB_LEASE_SECONDS),
        )

    def lengthened(self, factor: float) -> "Terms":
        """A newcomer's short units are most of a crowd's load, so they lengthen faster than the rest."""
        return Terms(
            self.nominal_speed,
            self.unit_seconds * factor,
            self.lease_seconds + _LEASE_SLACK * self.unit_seconds * (factor - 1),
            self.first_seconds * factor**2,
            self.growth * factor,
        )


class Pace(NamedTuple):
    """A machine's recent work in one campaign. Each unit halves the weight of those before it."""

    deals: float
    seconds: float
    largest: int  # its largest credited unit, or what it could do in a unit's time when it last slowed

    @property
    def speed(self) -> float:
        return self.deals / self.seconds


def speed(nominal_speed: float, pace: Pace | None) -> float:
    return pace.speed if pace else nominal_speed


def wanted_size(terms: Terms, pace: Pace | None) -> int:
    first = terms.nominal_speed * min(terms.unit_seconds, terms.first_seconds)
    allowed = max(first, terms.growth * pace.largest if pace else 0)
    return round(min(speed(terms.nominal_speed, pace) * terms.unit_seconds, allowed))


def is_growing(terms: Terms, pace: Pace | None) -> bool:
    return not pace or terms.growth * pace.largest < pace.speed * terms.unit_seconds / 2


def most_for_a_late_machine(terms: Terms, units: int, seeds: float, seconds: float) -> float:
    """The largest size for a machine that has had these units for so long, none of them yet judged.

    It asks for a unit as it sends a result, so this shows that it has slowed before its pace does.
    """
    is_late = seeds and seconds > _SLOWED * units * terms.unit_seconds
    return seeds / seconds * terms.unit_seconds if is_late else inf


def paced(pace: Pace | None, deals: int, seconds: float, age: float, unit_seconds: float) -> Pace:
    """Take in a credited unit, which came `seconds` after the one before and `age` after its lease."""
    seconds = max(seconds, 0.001)
    if not pace:
        return Pace(deals, seconds, deals)
    foreseen = deals / pace.speed
    if seconds > max(_SLOWED * foreseen, unit_seconds / 4):  # a short one may only have met a slow network
        return Pace(deals, seconds, ceil(deals * min(1, unit_seconds / seconds)))
    # Results made offline come in a burst, and the time before its first was spent on them all.
    is_in_burst = _GROWTH * seconds < min(foreseen, unit_seconds) < age / 2
    # A night's sleep is soon outweighed.
    weight = 1 if is_in_burst else min(0.5, max(seconds, unit_seconds) / pace.seconds)
    return Pace(weight * pace.deals + deals, weight * pace.seconds + seconds, max(pace.largest, deals))

"""When to connect again, and when to give up."""

import random
import time
from email.utils import mktime_tz, parsedate_tz

LONGEST_WAIT = 3600.0  # whatever the coordinator asks
_STEADY_SECONDS = 30.0  # a connection that lasted this long starts the backoff afresh
_LONGEST_BACKOFF = 60.0
_FIRST_TRIES = 5


def backoff(failures: int) -> float:
    """Jittered, so that a fleet does not come back all at once."""
    return random.uniform(0.5, 1) * min(_LONGEST_BACKOFF, 2.0 ** min(failures - 1, 16))


def retry_after(header: str) -> float:
    """The seconds that an HTTP `Retry-After` asks for, as a number or a date; 0 if it is neither."""
    try:
        date = parsedate_tz(header)
        seconds = mktime_tz(date) - time.time() if date else int(header)
    except (ValueError, OverflowError):
        return 0.0
    return max(0.0, min(seconds, LONGEST_WAIT))


class Retries:
    def __init__(self, has_worked: bool) -> None:
        self.has_worked = has_worked  # whether a coordinator has ever answered at this URL
        self.failures = 0  # in a row

    def note_failure(self, seconds_connected: float) -> None:
        self.failures = 1 if seconds_connected > _STEADY_SECONDS else self.failures + 1

    @property
    def should_give_up(self) -> bool:
        """A URL that has never worked is more likely mistyped than down."""
        return not self.has_worked and self.failures >= _FIRST_TRIES

    def delay(self, asked: float) -> float:
        """The seconds until the next try, given those that the coordinator asked for."""
        return min(asked, LONGEST_WAIT) + backoff(self.failures)

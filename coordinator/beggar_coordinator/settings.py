"""What an operator can tune, with defaults set well above honest use."""

from dataclasses import dataclass

from packaging.version import Version

DAY = 86_400.0
UNSETTLED_SECONDS = 7 * DAY  # for which credit can be taken back
SETTINGS_FILE = "settings.toml"


@dataclass(frozen=True)
class Settings:
    unit_seconds: float = 300.0
    lease_seconds: float = 3 * DAY  # a laptop may sleep through a weekend
    leases_per_machine: int = 400  # a day's buffer of five-minute units
    leases_per_volunteer: int = 2048
    connections_per_address: int = 512  # a school can share one address
    new_keys_per_address: int = 256  # in an hour; a new machine counts as one
    submissions_per_minute: int = 120  # from one address
    busy_backlog: int = 2000  # results waiting for replay
    min_version: Version | None = None  # of a client
    hello_seconds: float = 10.0
    messages_per_second: int = 100

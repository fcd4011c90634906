"""The log on standard error."""

import logging
import sys

CLEAR_LINE = "\r\x1b[K"


def log_to_stderr(with_time: bool = False, level: str = "INFO", over_progress: bool = False) -> None:
    """`over_progress` has each entry first clear the terminal's line."""
    start = CLEAR_LINE * (over_progress and sys.stderr.isatty()) + "%(asctime)s " * with_time
    logging.basicConfig(format=f"{start}%(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    for package in ("beggar", "beggar_client", "beggar_coordinator"):
        logging.getLogger(package).setLevel(level)

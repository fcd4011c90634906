"""The log, kept for the screen."""

import logging
from collections import deque


class EventLog(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.records: deque[logging.LogRecord] = deque(maxlen=200)

    @classmethod
    def install(cls) -> "EventLog":
        events = cls()
        logging.getLogger().addHandler(events)
        for package in ("beggar", "beggar_client"):
            logging.getLogger(package).setLevel(logging.INFO)
        return events

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(record)

"""The coordinator that `beggar solo` runs as a child process."""

import asyncio
import logging
import os
import re
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from beggar.errors import BeggarError
from beggar_client.network.address import Address

log = logging.getLogger(__name__)
_UNIT_SECONDS = 10  # one machine cannot swamp its coordinator, and results come often enough to watch
_STOP_SECONDS = 0.6
_OPERATORS = "BEGGAR_COORDINATOR_"  # such settings are meant for a public project


class LocalCoordinator:
    """It stops when its standard input closes, so it never outlives this process."""

    def __init__(self, home: Path, port: int, host: str | None = None) -> None:
        options = ["--home", str(home), "--port", str(port), "--unit-seconds", str(_UNIT_SECONDS)]
        options += [f"--host={host}"] if host else []
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "beggar_coordinator", "serve", *options, "--solo"],
            env={name: text for name, text in os.environ.items() if not name.startswith(_OPERATORS)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            # Ctrl-C and a closed terminal are for the client, which still has work to hand back.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._stopping = False

    def watch(self, on_failure: Callable[[Exception], None]) -> "asyncio.Future[Address]":
        """Relay its log, and return its address once it listens."""
        loop = asyncio.get_running_loop()
        address: asyncio.Future[Address] = loop.create_future()

        def on_line(line: str) -> None:
            if not address.done() and (url := re.search("beggar join '(.+)'", line)):
                address.set_result(Address.parse(url[1]))
            elif not line.startswith("Error: "):
                log.info("Coordinator: %s", re.sub(r"^[\d-]+ [\d:]+ ", "", line))

        def relay() -> None:
            last = "it stopped"
            for line in self._process.stdout or ():
                if not self._stopping:
                    loop.call_soon_threadsafe(on_line, last := line.strip())
            if not self._stopping:
                cause = last.removeprefix("Error: ") if last.startswith("Error: ") else "it stopped"
                loop.call_soon_threadsafe(on_failure, BeggarError(f"the local coordinator failed: {cause}"))

        threading.Thread(target=relay, daemon=True).start()
        return address

    def stop(self) -> None:
        self._stopping = True
        if self._process.stdin:
            self._process.stdin.close()
        try:
            self._process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:  # it is compiling; all that it acknowledged is committed
            self._process.kill()
            self._process.wait()

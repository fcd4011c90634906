"""Exporting again and again while the coordinator serves."""

import asyncio
import logging
import sys
from asyncio.subprocess import DEVNULL, PIPE
from pathlib import Path
from typing import NamedTuple

log = logging.getLogger(__name__)


class Schedule(NamedTuple):
    home: Path
    folder: Path
    seconds: float

    async def run(self) -> None:
        """Each export is a process of its own, so that it cannot hold up units."""
        command = "-P", "-m", "beggar_coordinator", "export", "--home", self.home, "--", self.folder
        while True:
            child = await asyncio.create_subprocess_exec(
                sys.executable, *command, stdin=DEVNULL, stdout=DEVNULL, stderr=PIPE
            )
            _, errors = await child.communicate()
            if child.returncode:
                log.error("The export failed. %s", errors.decode(errors="replace").strip())
            await asyncio.sleep(self.seconds)

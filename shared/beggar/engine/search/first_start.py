"""Sharing a client's first compile among the cores.

numba compiles one kernel at a time in a process. So while the client compiles its sieve, two short-lived
processes put the other kernels that it needs in the cache. If they fail, it compiles those itself.
"""

import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from beggar import engine
from beggar.engine.jit.cache import cache_folder, can_write
from beggar.engine.search.devices import usable_cores
from beggar.game.rules import Setup

_KERNELS = {"exact/general.py": "_play_seeds", "families/classic.py": "_walk_seeds"}  # by module


def _would_be_kept(module: str) -> bool:
    """Whether the kernel is missing from a cache that could hold it."""
    folder = cache_folder(Path(engine.__file__).parent / module)
    return can_write(folder) and not any(folder.glob(f"{_KERNELS[module]}-*.kernel"))


def _run(module: str) -> None:
    with suppress(OSError):
        subprocess.run(
            [sys.executable, "-P", "-m", __name__, module],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            check=False,
        )


def compile_aside() -> list[threading.Thread]:
    """Start a process for each kernel that is missing, and return the threads that wait for them."""
    modules = filter(_would_be_kept, _KERNELS) if usable_cores() > 1 else ()
    threads = [threading.Thread(target=_run, args=[module], daemon=True) for module in modules]
    for thread in threads:
        thread.start()
    return threads


def _compile(module: str) -> None:
    from beggar.engine.exact import general
    from beggar.engine.families import family

    if module == "exact/general.py":
        general.play_seeds(Setup(), 0, [0])
    else:
        family.longer_relatives(Setup(), 0, [], [], 0)


if __name__ == "__main__":
    _compile(sys.argv[1])

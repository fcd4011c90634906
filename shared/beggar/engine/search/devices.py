"""How many cores a search may use."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_OWN_GROUPS, _GROUP_FOLDERS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def _quotas() -> Iterator[float]:
    """The CPU quotas, in cores, of this process's Linux control group and of the groups above it."""
    for line in _OWN_GROUPS.read_text().splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers:  # version 2
            top, files = _GROUP_FOLDERS, ["cpu.max"]
        elif "cpu" in controllers.split(","):
            top, files = _GROUP_FOLDERS / "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        path = PurePosixPath(group.lstrip("/"))
        for folder in (path, *path.parents):  # a container may see its own group as the top one
            with suppress(OSError):
                quota, period = " ".join((top / folder / name).read_text() for name in files).split()
                if quota.isdecimal():  # no limit is written "max" or -1
                    yield int(quota) / int(period)


def usable_cores() -> int:
    """The cores that this process may use. A container sees all of its host's, but may have a quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError):  # only Linux has control groups
        return math.ceil(min([cores, *_quotas()]))
    return cores

"""Garbage collection for a process that holds many connections.

A full collection stops everything for most of a second at 10,000 connections. Python starts one whenever
enough objects have grown old, even if they are long gone. Here it takes real growth in memory.
"""

import asyncio
import gc
import sys

_GROWTH = 1.5
_YOUNG = 4000  # more than the objects of one decoded result
_NEVER = 2**30
_LOOK_SECONDS = 1.0


async def collect_when_grown() -> None:
    gc.freeze()  # or each full collection, and the exit, would sweep all of numba's objects
    gc.set_threshold(_YOUNG, gc.get_threshold()[1], _NEVER)
    least = sys.getallocatedblocks()
    try:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            if (blocks := sys.getallocatedblocks()) > _GROWTH * least:
                gc.collect()
                least = sys.getallocatedblocks()
            else:
                least = min(least, blocks)
    finally:
        gc.freeze()

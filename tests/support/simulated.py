"""`beggar` with CUDA's simulator as its GPU. A first argument of `wrong` makes that GPU miss games.

With `compare` and a JSON list of the arguments of `compare`, it prints the finds of each case.
"""

import json
import os
import sys
from functools import partial

os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
sys.setswitchinterval(1e-4)  # each simulated barrier is polled

import numpy as np  # noqa: E402
from numba.cuda.simulator.kernelapi import FakeCUDAShared  # noqa: E402

from beggar.engine.search.engines import GENERAL  # noqa: E402
from beggar.engine.search.searcher import SieveSearcher  # noqa: E402
from beggar.engine.sieves.cuda import gpu  # noqa: E402
from beggar.game.notation import parse_deck  # noqa: E402
from beggar.game.rules import Setup  # noqa: E402
from beggar_client.cli import main  # noqa: E402


def shared_array(memory, shape, dtype):
    """The simulator's own can give two threads different arrays if they ask at the same moment."""
    return memory._allocations.setdefault(shape, np.full(shape, 0x5A5A5A5A, dtype.name))


def compare(deck, start, count, buffer, threads, *thresholds):
    device, launches = gpu.Gpu(0, int(buffer), int(threads)), []
    launch = device._launch
    device._launch = lambda *arguments: launches.append(launch(*arguments)) or launches[-1]
    setup = Setup(deck=parse_deck(deck))
    searcher = SieveSearcher(GENERAL, device.name, setup, partial(device.sieve, setup.deck), gpu.MAX_SEEDS)
    finds = [searcher.search(int(start), int(count), int(threshold)) for threshold in thresholds]
    return {"finds": finds, "launches": launches}


if __name__ == "__main__":
    FakeCUDAShared.array = shared_array
    if sys.argv[1] == "compare":
        print(json.dumps([compare(*case) for case in json.loads(sys.argv[2])]))
        sys.exit()
    gpu.Gpu.__init__.__defaults__ = (2**14, 16)  # few threads, as each is a real one
    if sys.argv[1] == "wrong":
        del sys.argv[1]
        gpu.Gpu._launch = lambda *_: 0
    main()

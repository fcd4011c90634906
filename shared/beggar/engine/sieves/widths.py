"""Opening a sieve of byte lanes at each width of register that this processor has."""

from collections.abc import Callable
from functools import partial

from beggar.engine.exact.dealing import Numbers
from beggar.engine.jit import lanes
from beggar.engine.sieves.interface import Opener, Sieve


def widest_first(name: str, sift: Callable[..., Numbers]) -> list[Opener]:
    return [
        partial(Sieve, f"{name}, {width} lanes", partial(sift, width=width), 2**20, width)
        for width in reversed(lanes.WIDTHS)
        if width <= lanes.host_width()
    ]

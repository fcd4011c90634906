"""Beggar-My-Neighbour for notebooks. Only the names here are public; the submodules are internal."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from beggar.api import (
        Family,
        Finds,
        Loops,
        Played,
        Simulation,
        deal,
        family,
        loops,
        play,
        search,
        simulate,
    )

__version__ = "0.3.0"
__all__ = [
    "Family",
    "Finds",
    "Loops",
    "Played",
    "Simulation",
    "deal",
    "family",
    "loops",
    "play",
    "search",
    "simulate",
]


def __getattr__(name: str) -> object:
    """The API loads numba, which the commands must not wait for."""
    if name not in __all__:
        raise AttributeError(f"module 'beggar' has no attribute {name!r}")
    import importlib

    return getattr(importlib.import_module("beggar.api"), name)


def __dir__() -> list[str]:
    """The public names, for `dir`, `help` and completion, which cannot see what is not yet loaded."""
    return [*__all__, "__version__"]

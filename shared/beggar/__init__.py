"""The library under Beggar's client and coordinator. Its submodules are internal."""

__version__ = "0.1.0"

"""Failures that a person can act on. Commands show them as one line."""


class BeggarError(Exception):
    """A check or an operation failed."""

    exit_status = 1


class InputError(BeggarError, ValueError):
    """What the user gave makes no sense, or is past a stated limit."""

    exit_status = 2

"""A range of work that is handed out in slices, and reported in order however they finish."""

from collections.abc import Callable
from typing import Generic, TypeVar

Found = TypeVar("Found")


class Slices(Generic[Found]):
    def __init__(
        self, count: int, on_progress: Callable[[int, list[Found]], None], searched: int = 0
    ) -> None:
        """`on_progress` takes how much is now done with no gap, and what that newly gave. Be brief."""
        self.count, self.searched, self._on_progress = count, searched, on_progress
        self._free = [range(searched, count)]  # the lowest first
        self._ahead: dict[int, tuple[int, list[Found]]] = {}  # finished slices past a gap

    @property
    def has_slices(self) -> bool:
        return bool(self._free)

    @property
    def left(self) -> int:
        """How much has yet to be handed out."""
        return sum(free.stop - free.start for free in self._free)

    def is_held_up(self, most_ahead: int) -> bool:
        """Whether that many slices wait for an earlier one, so that handing out more would only pile up."""
        return len(self._ahead) >= most_ahead and self._free[0].start > max(self._ahead)

    def take_slice(self, size: int) -> range:
        free = self._free.pop(0)
        stop = min(free.start + size, free.stop)
        if stop < free.stop:
            self._free.insert(0, range(stop, free.stop))
        return range(free.start, stop)

    def give_back(self, taken: range) -> None:
        self._free = sorted([*self._free, taken], key=lambda free: free.start)

    def finish_slice(self, taken: range, found: list[Found]) -> None:
        self._ahead[taken.start] = taken.stop, found
        while self.searched in self._ahead:
            self.searched, found = self._ahead.pop(self.searched)
            self._on_progress(self.searched, found)

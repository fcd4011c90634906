"""A range being searched: handed out in slices, and reported in order however they finish."""

from collections.abc import Callable
from dataclasses import dataclass, field

from beggar.engine.search.searcher import Find, Searcher

SliceSearch = Callable[[Searcher, int, int, int], list[Find]]
"""Stands in for a searcher's `search`, to do more with each slice on the thread that searches it."""


@dataclass(eq=False)
class Job:
    """A range of seeds for the search threads. Its callables run on those threads."""

    searcher: Searcher  # the engine for the cores; a GPU brings its own
    start: int
    count: int
    threshold: int
    on_progress: Callable[[int, list[Find]], None]
    """Takes the number of seeds now searched with no gap, and their new finds. Called in order; be brief."""
    searched: int = 0
    search_slice: SliceSearch | None = None
    threshold_until: Callable[[int], int] | None = None
    """Gives a slice a threshold of its own, from the offset at which it ends."""
    _free: list[range] = field(init=False)  # the lowest first
    _ahead: dict[int, tuple[int, list[Find]]] = field(init=False, default_factory=dict)  # slices past a gap

    def __post_init__(self) -> None:
        self._free = [range(self.searched, self.count)]

    @property
    def has_slices(self) -> bool:
        return bool(self._free)

    def take_slice(self, size: int) -> range:
        free = self._free.pop(0)
        stop = min(free.start + size, free.stop)
        if stop < free.stop:
            self._free.insert(0, range(stop, free.stop))
        return range(free.start, stop)

    def search(self, searcher: Searcher, taken: range) -> list[Find]:
        threshold = self.threshold_until(taken.stop) if self.threshold_until else self.threshold
        seeds = self.start + taken.start, len(taken), threshold
        return self.search_slice(searcher, *seeds) if self.search_slice else searcher.search(*seeds)

    def give_back(self, taken: range) -> None:
        self._free = sorted([*self._free, taken], key=lambda free: free.start)

    def finish_slice(self, taken: range, finds: list[Find]) -> None:
        self._ahead[taken.start] = taken.stop, finds
        while self.searched in self._ahead:
            self.searched, finds = self._ahead.pop(self.searched)
            self.on_progress(self.searched, finds)

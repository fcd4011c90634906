"""A range of seeds that is being searched."""

from collections.abc import Callable

from beggar.engine.search.searcher import Find, Searcher
from beggar.engine.search.slices import Slices
from beggar.engine.search.walker import Walker


class Job(Slices[Find]):
    """A range of seeds for the search threads. Its callables run on those threads."""

    def __init__(
        self,
        searcher: Searcher,
        start: int,
        count: int,
        threshold: int,
        on_progress: Callable[[int, list[Find]], None],
        searched: int = 0,
        walker: Walker | None = None,
        threshold_until: Callable[[int], int] | None = None,
    ) -> None:
        """`searcher` is for the cores, as a GPU brings its own.

        `threshold_until` gives a slice a threshold of its own, from the offset at which it ends.
        """
        super().__init__(count, on_progress, searched)
        self.searcher, self.walker, self._start = searcher, walker, start
        self._threshold_until = threshold_until or (lambda _: threshold)

    def seeds_of(self, taken: range) -> tuple[int, int, int]:
        """A slice's start, count and threshold."""
        return self._start + taken.start, len(taken), self._threshold_until(taken.stop)

    def search(self, searcher: Searcher, taken: range) -> list[Find]:
        seeds = self.seeds_of(taken)
        return self.walker.search(searcher, *seeds) if self.walker else searcher.search(*seeds)

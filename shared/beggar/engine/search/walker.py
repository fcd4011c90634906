"""The interface of whatever looks for better deals than a range's own while that is searched."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from beggar.engine.search.searcher import Find, Searcher


class Walker(Protocol):
    def search(self, searcher: "Searcher", start: int, count: int, threshold: int) -> "list[Find]":
        """Stand in for `searcher.search` on one slice. Many threads call it at once."""

    def remote(self) -> "Callable[[], Walker]":
        """A function that can be pickled, and that makes a walker for one slice on another machine."""

    def haul(self) -> Any:
        """All that such a walker has kept, to be pickled."""

    def take_in(self, haul: Any) -> None:
        """Keep what one of its remote walkers did, as if it had searched that slice itself."""

"""The browser's engine, as WebAssembly modules. `python -m beggar.engine.browser FOLDER` compiles them.

That is a program of its own because a process that compiles for the browser can no longer search.
"""

from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock

from beggar.engine.jit.cache import cache_folder, can_write
from beggar.engine.jit.wasm import target
from beggar.files import write_whole
from beggar.game import reference
from beggar.game.cards import Deck
from beggar.game.rules import KNOCKOUT, RULE_SETS, Setup
from beggar.game.seeds import BLOCK, DEAL_FUNCTION, deal_of

PLAIN, RELAXED = "engine.wasm", "engine-relaxed.wasm"  # the second needs relaxed SIMD, and is quicker
_SEAL = b"\x00\x27\x06sha256"  # the start of a custom section of 39 bytes, which ends each module
_PLAYED_BY_REFERENCE = 24  # seeds of each other game in the self-test


def _known_answer(setup: Setup, start: int, count: int, threshold: int, finds: list[Any]) -> dict[str, Any]:
    game = {"rules": setup.rules, "players": setup.players, "deck": setup.deck.counts}
    return game | {"start": str(start), "count": count, "threshold": threshold, "finds": finds}


def _reference_answer(setup: Setup, start: int, threshold: int) -> dict[str, Any]:
    games = (reference.play(deal_of(setup, start + at), setup.rules) for at in range(_PLAYED_BY_REFERENCE))
    finds = [
        (at, game.cards, game.is_loop)
        for at, game in enumerate(games)
        if game.is_loop or game.cards >= threshold
    ]
    return _known_answer(setup, start, _PLAYED_BY_REFERENCE, threshold, finds)


def _facts() -> dict[str, Any]:
    """What the page's script needs to know, so that it holds no copy of it."""
    from beggar.engine.browser.entries import PIECE
    from beggar.engine.search import selftest

    known = [(offset, cards, False) for offset, cards in selftest.KNOWN_GAMES.items()]
    return {
        "deal_function": DEAL_FUNCTION,
        "rules": RULE_SETS,
        "block": BLOCK,
        "piece": PIECE,
        "self_test": [
            _known_answer(Setup(), selftest.START, selftest.COUNT, selftest.KNOWN_THRESHOLD, known),
            _reference_answer(Setup(deck=Deck.of("----JJ")), 0, 100),  # many of its deals are loops
            _reference_answer(Setup(KNOCKOUT, 3), 0, 200),
        ],
    }


@cache
def _spare_folder() -> TemporaryDirectory[str]:
    """A folder for when the cache cannot be written to. It lasts as long as the process."""
    return TemporaryDirectory(prefix="beggar-")


def _sealed(module: bytes) -> bytes:
    return module + _SEAL + sha256(module).digest()


def module_paths() -> list[Path]:
    """Where the modules are kept, whether or not they have been compiled yet. Damaged ones are removed."""
    folder = cache_folder(Path(__file__))
    for path in (folder / PLAIN, folder / RELAXED):
        with suppress(OSError):
            if (kept := path.read_bytes()) != _sealed(kept[: -len(_sealed(b""))]):
                path.unlink()
    if not can_write(folder) and not (folder / PLAIN).exists():
        folder = Path(_spare_folder().name)
    return [folder / PLAIN, folder / RELAXED]


def _compile_into(folder: Path) -> None:
    target.enter()
    from beggar.engine.browser import entries
    from beggar.engine.jit.wasm import linking, tuning

    program, facts = linking.link(entries.ENTRIES), _facts()
    write_whole(folder / PLAIN, _sealed(linking.emit(program, target.FEATURES, facts)))
    write_whole(
        folder / RELAXED, _sealed(linking.emit(tuning.relaxed(program), target.RELAXED_FEATURES, facts))
    )


def compile_missing(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "compiling.lock"):  # a server and its export may both ask
        if not ((folder / PLAIN).exists() and (folder / RELAXED).exists()):
            _compile_into(folder)

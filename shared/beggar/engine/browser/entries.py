"""What the page's script calls. Here kernels do what Python does around the same players elsewhere.

Each entry takes and returns whole numbers, and text and offsets each pass through a buffer. A seed is
given as its place in the block that was last entered.
"""

import numpy as np

from beggar.engine.browser.shake import STATE_WORDS, shake_256
from beggar.engine.exact import general
from beggar.engine.exact.dealing import Seeds, as_text, deal_row
from beggar.engine.exact.table import Table, new_table
from beggar.engine.families import backwards, classic, knockout_backwards
from beggar.engine.families import knockout as knockout_family
from beggar.engine.jit.compiling import inline, kernel
from beggar.engine.jit.wasm.memory import static
from beggar.engine.sieves import early_exit, knockout
from beggar.engine.sieves.vector import sieve as vector
from beggar.game.cards import CARDS
from beggar.game.rules import MAX_DECK, MAX_PLAYERS, MAX_TRICKS

PIECE = 2**16  # the most seeds that `sieve` or `count` takes at once
_LANES = 16
FAILED = -1  # in place of an answer that cannot be trusted
_KNOCKOUT, _PLAYERS, _PLAIN, _COURTS, _SETTINGS = range(5)

_setup = static(np.zeros(_SETTINGS, np.int64))
_text = static(np.zeros(MAX_DECK, np.uint8))
_letters = static(np.frombuffer(as_text(np.arange(len(CARDS), dtype=np.uint8)).encode(), np.uint8))
_debts, _places, _row = (static(np.zeros(MAX_DECK, np.uint8)) for _ in range(3))
_sponge, _keys = static(np.zeros(STATE_WORDS, np.uint64)), static(np.zeros(MAX_DECK // 2, np.uint32))
_one_seed = static((np.zeros((1, MAX_DECK // 2), np.int64), np.zeros(1, np.int64), np.zeros(1, np.int64)))
_tables = static((new_table(MAX_PLAYERS), new_table(MAX_PLAYERS)))
_walk = static(backwards.Workspace(*map(np.zeros_like, backwards.new_workspace(MAX_DECK))))
_knockout_walk = static(knockout_backwards.Walk(*map(np.zeros_like, knockout_backwards.new_walk(MAX_DECK))))
_knockout_root = static(knockout_family.new_root(MAX_DECK))
_passed, _outcomes = static(np.zeros(PIECE, np.uint32)), static(np.zeros(PIECE, general.OUTCOME))
_vector_scratch, _knockout_scratch = (
    static(vector.new_workspace(_LANES)),
    static(knockout.new_scratch(_LANES)),
)
_vector_holds, _least_cards = inline(vector.holds), inline(early_exit.least_undecided)


@inline
def _seated(table: Table) -> Table:
    return Table(_setup()[_PLAYERS], table.hands, table.pile, table.marks)


@kernel
def _deal(seed: int) -> int:
    """Lay the seed's deal out in `_row`, and return its size."""
    plain, debts, (keys, blocks, lows) = _setup()[_PLAIN], _debts()[: _setup()[_COURTS]], _one_seed()
    lows[0], size = seed, plain + debts.size
    deal_row(Seeds(plain, debts, keys, blocks, lows), 0, _places()[: debts.size], _row()[:size])
    return int(size)


@kernel
def _play(size: int, index: int) -> None:
    """Play the deal in `_row`, for the outcome at `index`."""
    (one, other), is_knockout = _tables(), _setup()[_KNOCKOUT] != 0
    general._play_row(_row()[:size], is_knockout, _seated(one), _seated(other), _outcomes(), index)


@kernel
def text_address() -> int:
    return int(_text().ctypes.data)


@kernel
def set_up(is_knockout: int, players: int, plain: int, jacks: int, queens: int, kings: int, aces: int) -> int:
    """Choose the game. Return the size of the deck, or 0 if no such game can be played."""
    courts = jacks + queens + kings + aces
    if not (
        2 <= players <= min(plain + courts, MAX_PLAYERS if is_knockout else 2) and plain + courts <= MAX_DECK
    ):
        return 0
    for court in range(courts):
        _debts()[court] = 1 + (court >= jacks) + (court >= jacks + queens) + (court >= courts - aces)
    setup = _setup()
    setup[_KNOCKOUT], setup[_PLAYERS], setup[_PLAIN], setup[_COURTS] = is_knockout, players, plain, courts
    return plain + courts


@kernel
def enter_block(length: int) -> int:
    """Take the keys of the block that the text names, as `beggar-deal-1` writes it. Return how many."""
    keys = _keys()[: (_setup()[_COURTS] + 1) // 2]
    shake_256(_text()[:length], _sponge(), keys)
    for word in range(keys.size):
        _one_seed()[0][0, word] = keys[word]
    return keys.size


@kernel
def keys_address() -> int:
    """Where that block's keys lie, for a GPU to deal from."""
    return int(_keys().ctypes.data)


@kernel
def least_cards(threshold: int) -> int:
    """The early exit of the two-player sieves, a GPU's among them; 0 if they are of no use for this game."""
    plain, holds = _setup()[_PLAIN], _vector_holds(_setup()[_PLAYERS], _setup()[_PLAIN], _setup()[_COURTS])
    return _least_cards(plain, threshold) if holds else 0


@kernel
def offsets_address() -> int:
    """Where the buffer of offsets lies. It holds PIECE unsigned 32-bit numbers."""
    return int(_passed().ctypes.data)


@kernel
def sieve(first: int, seeds: int, threshold: int) -> int:
    """Put in the buffer the offsets of the seeds that may be finds, in no order. Return how many."""
    setup, passed = _setup(), _passed()
    players, plain, debts = setup[_PLAYERS], setup[_PLAIN], _debts()[: setup[_COURTS]]
    keys, least = _keys()[: (debts.size + 1) // 2], least_cards(threshold)
    if least:
        return vector.sift(_vector_scratch(), keys, plain, debts, first, seeds, least, vector.ROUNDS, passed)
    if setup[_KNOCKOUT] and plain + debts.size <= knockout.MAX_CARDS:
        return knockout.sift(
            _knockout_scratch(), keys, plain, debts, players, first, seeds, threshold, passed
        )
    for offset in range(seeds):
        passed[offset] = offset
    return seeds


@kernel
def count(first: int, offsets: int, threshold: int) -> int:
    """Play the seeds at the buffer's first `offsets` offsets from `first`, whichever sieve put them there.

    Keep in the buffer those that loop or last `threshold` cards, and return how many. The `found_` entries
    tell of each.
    """
    _walk().tally[backwards.POSITIONS] = _knockout_walk().marks[knockout_backwards.STEPS] = found = 0
    for offset in _passed()[:offsets]:
        _play(_deal(first + offset), found)
        outcome = _outcomes()[found]
        if outcome["tricks"] > MAX_TRICKS:
            return FAILED  # it neither ended nor was proved a loop
        if outcome["winner"] == general.LOOP or outcome["cards"] >= threshold:
            _passed()[found] = offset
            found += 1
    return found


@kernel
def found_cards(index: int) -> int:
    return int(_outcomes()[index]["cards"])


@kernel
def found_loop(index: int) -> int:
    return int(_outcomes()[index]["winner"] == general.LOOP)


@kernel
def longer_relative(seed: int, cards: int, to_beat: int) -> int:
    """Write an even deal that outlasts both `to_beat` and the seed's finished game of `cards`.

    Return its cards, or 0 if the walk finds none. The walks since the last `count` share one limit.
    """
    size, table = _deal(seed), _seated(_tables()[0])
    if _setup()[_KNOCKOUT]:
        best, walk, root = _knockout_walk().best, _knockout_walk(), _knockout_root()
        longest = knockout_family.longer_relative(_row()[:size], cards, to_beat, table, walk, root)
    else:
        best, longest = _walk().best, classic.longer_relative(_row()[:size], cards, to_beat, table, _walk())
    if not longest:
        return 0
    for place in range(size):
        _row()[place], _text()[place] = best[place], _letters()[best[place]]
    _play(size, 0)  # a wrong relative would be a fault, and the self-test walks no family
    return longest if _outcomes()[0]["cards"] == longest else FAILED


ENTRIES = (
    text_address,
    offsets_address,
    set_up,
    enter_block,
    keys_address,
    least_cards,
    sieve,
    count,
    found_cards,
    found_loop,
    longer_relative,
)

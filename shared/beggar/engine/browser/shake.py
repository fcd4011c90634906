"""SHAKE-256 (FIPS 202) of a short text. It gives a block of seeds its keys, and browsers lack it."""

import numpy as np
from numpy.typing import NDArray

from beggar.engine.jit.compiling import inline, kernel

RATE = 136  # bytes
STATE_WORDS = 25 + 5  # the state, and the parity of each of its columns
_ROUNDS = 24

Words = NDArray[np.uint64]


@inline
def _rotated(word: np.uint64, distance: int) -> np.uint64:
    return word << np.uint64(distance & 63) | word >> np.uint64(-distance & 63)


@kernel
def _permute(state: Words) -> None:
    """Keccak-f[1600]. The word at column x of row y is `state[x + 5 * y]`."""
    spare, register = state[25:], 1
    for _ in range(_ROUNDS):
        for x in range(5):  # theta
            spare[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20]
        for place in range(25):
            state[place] ^= spare[(place + 4) % 5] ^ _rotated(spare[(place + 1) % 5], 1)
        x, y, moving = 1, 0, state[1]
        for step in range(24):  # rho and pi
            x, y = y, (2 * x + 3 * y) % 5
            moving, state[x + 5 * y] = state[x + 5 * y], _rotated(moving, (step + 1) * (step + 2) // 2)
        for row in range(0, 25, 5):  # chi
            for x in range(5):
                spare[x] = state[row + x]
            for x in range(5):
                state[row + x] = spare[x] ^ ~spare[(x + 1) % 5] & spare[(x + 2) % 5]
        for bit in range(7):  # iota
            state[0] ^= np.uint64(register & 1) << np.uint64((1 << bit) - 1)
            register = (register << 1 ^ (register >> 7) * 0x71) & 255


@inline
def shake_256(text: NDArray[np.uint8], state: Words, digest: NDArray[np.uint32]) -> None:
    """Fill `digest`, in little-endian words. The text is shorter than RATE, and `state` is scratch space."""
    for place in range(state.size):
        state[place] = 0
    for place in range(text.size + 1):
        byte = text[place] if place < text.size else 0x1F
        state[place >> 3] ^= np.uint64(byte) << np.uint64(8 * (place & 7))
    state[RATE // 8 - 1] ^= np.uint64(1 << 63)
    for word in range(digest.size):
        place = word % (RATE // 4)
        if place == 0:
            _permute(state)
        digest[word] = state[place >> 1] >> np.uint64(32 * (place & 1))

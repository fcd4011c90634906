"""The shuffles of the `shuffled` rules: a 64-bit linear congruential generator, the same in every player."""

SPREAD = 0x1E3779B97F4A7C15  # a game's first state is its seed times this
MULTIPLIER, INCREMENT = 6364136223846793005, 1442695040888963407


class Shuffler:
    def __init__(self, seed: int) -> None:
        self._state = (seed + (seed >> 64) * MULTIPLIER) * SPREAD % 2**64

    @property
    def signed_state(self) -> int:
        return (self._state + 2**63) % 2**64 - 2**63

    def shuffle(self, pile: list[str]) -> None:
        for last in range(len(pile) - 1, 0, -1):
            self._state = (self._state * MULTIPLIER + INCREMENT) % 2**64
            other = (self._state >> 32) * (last + 1) >> 32
            pile[last], pile[other] = pile[other], pile[last]

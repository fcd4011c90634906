"""A seat's queue of court cards through a round of steps. All of this is traced."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from beggar.engine.jit.lanes import Lanes, Rows, host_width, load, minimum, store, where
from beggar.engine.jit.registers import add_one, has_bit, keep_in_memory, pin, subtract_one
from beggar.engine.sieves.vector.pool import Newcomers, dealt
from beggar.engine.sieves.vector.state import SLOT_NUMBERS, SLOTS, A

STEPS = 3  # in a round: the most for which two choices move a card up by any number of pops


class _Step(NamedTuple):
    a_lays: Lanes
    forgets: Lanes  # where the pile's cards left this queue
    card: Lanes  # the card that then joined it
    last: Lanes  # and that card's slot


class Queue:
    """A step changes only `head`. The slots in memory stay as they are until `rewrite`."""

    def __init__(self, state: Rows, seat: int) -> None:
        self.state, self.seat = state, seat
        self.head = load(state, seat)
        self.first_new: Lanes = None  # the first slot that this round has filled
        self.steps: list[_Step] = []

    def advance(self, a_lays: Lanes, b_lays: Lanes, forgets: Lanes, last: Lanes, card: Lanes) -> Lanes:
        """Take a step, from the last slot that is not forgotten. Return the new last slot."""
        pops, stays = (a_lays, b_lays) if self.seat == A else (b_lays, a_lays)
        last = pin(add_one(stays, last))
        self.first_new = pin(minimum(subtract_one(pops, self.first_new), last)) if self.steps else last
        self.steps.append(_Step(a_lays, forgets, card, last))
        if len(self.steps) < STEPS:
            self.head = pin(self._card(0, self.steps))
        return last

    def _card(self, slot: int, steps: list[_Step]) -> Lanes:
        """The card in a slot after some steps. For slot 0, `head` must be that of the step before."""
        if not steps:
            return load(self.state, self.seat + slot)
        *earlier, step = steps
        here = self._card(slot, earlier) if slot else self.head
        return where(
            step.last > slot, self._if_popped(step.a_lays, self._card(slot + 1, earlier), here), step.card
        )

    def _if_popped(self, by_a: Lanes, popped: Lanes, unmoved: Lanes) -> Lanes:
        return where(by_a, popped, unmoved) if self.seat == A else where(by_a, unmoved, popped)

    def _moved_up(self, by_a: Lanes, cards: Iterator[Lanes], slots: int) -> Iterator[Lanes]:
        """Each card is read only when it is needed, so that few are in registers at once."""
        waiting = deque(islice(cards, slots))
        for behind in cards:
            waiting.append(behind)
            yield self._if_popped(by_a, behind, waiting.popleft())
        yield from waiting

    def _new_cards(self) -> list[Lanes]:
        """The new cards that stay in the queue are its last three at most: arrange them by slot modulo 4."""
        first, second, third = (step.card for step in self.steps)
        _, forgets, _, last = self.steps[-1]
        before_last, odd, upper = where(forgets, first, second), has_bit(last, 0), has_bit(last, 1)
        cards = [where(odd, before_last, third), third, first, where(odd, first, before_last)]
        return [pin(where(upper, cards[slot ^ 2], cards[slot])) for slot in range(4)]

    def _old_slots(self) -> Iterator[Lanes]:
        """For each slot, the lanes in which it comes before the first new card."""
        span = 4 if host_width() == 64 else SLOTS  # AVX-512's loads are dear, but it can keep 4 numbers
        left = self.first_new
        for slot in range(SLOTS):
            if slot and not slot % span:
                left = pin(left - span)
            yield left > load(self.state, SLOT_NUMBERS + slot % span)

    def rewrite(self, by_one: Lanes, by_two: Lanes, newcomers: Newcomers | None) -> None:
        """Move the old cards up by the number popped, and write the new ones behind them."""
        new, stored = self._new_cards(), (load(self.state, self.seat + slot) for slot in range(SLOTS))
        moved = self._moved_up(by_two, self._moved_up(by_one, stored, 1), 2)
        for slot, (old, is_old) in enumerate(zip(moved, self._old_slots(), strict=True)):
            card = where(is_old, old, new[slot % 4])
            if newcomers:  # past the end of each queue come the other's cards, which do no harm
                row = slot if self.seat == A else SLOTS - slot
                card = where(newcomers.lanes, dealt(newcomers, row), card)
            store(self.state, self.seat + slot, card)
        keep_in_memory()


def rewrite_queues(a: Queue, b: Queue, newcomers: Newcomers | None = None) -> None:
    """Stores are dear, so new games get their cards in the same pass."""
    # The two bits of how many cards A popped. B popped the rest of the three, so its bits are the opposite.
    first, second, third = (step.a_lays for step in a.steps)
    by_one, by_two = pin(first ^ second ^ third), pin((first & second) | ((first ^ second) & third))
    keep_in_memory()
    a.rewrite(by_one, by_two, newcomers)
    b.rewrite(by_one, by_two, newcomers)

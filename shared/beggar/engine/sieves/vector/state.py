"""The vector engine's data: one game in each byte lane, and a row of bytes for each name below or in `Games`.

A hand is a queue of its court cards. Each is one byte: its debt less one in the top two bits,
and in the other six its gap, the number of plain cards just above it. The plain cards under a
hand's last court card are its trail.

The pile's court cards stand at the end of both queues, so winning the pile moves no cards: the
loser only forgets them. The owner is whoever laid the last court card, and the payer owes for it.
Seat A leads.
"""

MAX_COURTS = 16
MAX_CARDS = 63  # a place in the deck must fit six bits
GAP_BITS = 6
GAP_MASK = 2**GAP_BITS - 1
SLOTS = MAX_COURTS - 1  # a queue that holds every court card has either won or is about to forget some

A, B = 0, SLOTS  # the first row of each seat's queue
TO_GO = 2 * SLOTS  # two rows, low byte first: the game passes when it has laid more cards than this
SEED = TO_GO + 2  # its distance from the first seed of the call, low byte first
SEED_BYTES = 3
SLOT_NUMBERS = SEED + SEED_BYTES  # 0, 1, 2 and so on: a comparison reads a row sooner than it makes one
GAME_ROWS = SLOT_NUMBERS + SLOTS

# The rows of a deal. Its court cards come first: A's from the first row on, and B's from the last row back.
DEALT_LAST_A, DEALT_TRAIL_A, DEALT_TRAIL_B, DEALT_SEED = range(MAX_COURTS, MAX_COURTS + 4)
DEAL_ROWS = DEALT_SEED + SEED_BYTES

// The WebGPU sieve: each thread deals and plays one `classic` game at a time, and drops it once it is
// decided (see early_exit.py). The installed client and the browser's tab both run this file.
//
// THE HOST sets the deck's five counts, fills `launch`, clears the first two words of `report`, and
// dispatches one workgroup for each 4,096 seeds. It trusts the launch only if `finished` equals `count`.
//
// THE DATA. A player's stream is every card that they were dealt or have won, in order. A *mark* is a place
// in a stream, in one word, so that one addition moves all of its fields:
//
//     bits 28 to 31   the court cards before it, modulo 16
//     bit  27         the seat; the leader's is 0
//     bits 24 to 26   the thread's number divided by 8, which spares a shift in each address
//     bits 5 to 23    all the cards before it
//     bits 0 to 4     in the mark of a court card, its debt
//
// Only the marks of court cards are stored, in a ring for each player, and a mark's top byte is its
// slot. Each one laid goes into both rings, where it would lie if that player won the pile. So picking up
// moves no cards: the winner's stream grows over them, and the loser's are written over.

override PLAIN = 36u;
override JACKS = 4u;
override QUEENS = 4u;
override KINGS = 4u;
override ACES = 4u;

struct Launch {
    keys: array<vec4u, 2>, // of the block of seeds
    first_seed: u32, // within that block
    count: u32,
    least_cards: u32, // a game passes if it lays this many while undecided
}

struct Report {
    finished: atomic<u32>,
    passed: atomic<u32>, // it counts on when `offsets` is full, so that the host can tell
    offsets: array<u32>, // from `first_seed`, in any order
}

@group(0) @binding(0) var<uniform> launch: Launch;
@group(0) @binding(1) var<storage, read_write> report: Report;

const THREADS = 64u;
const SEEDS_PER_GROUP = 4096u;

const CARD = 1u << 5u;
const MARGIN = CARD / 4u; // a part of a card, which keeps debts from tipping a comparison
const SLOT = 1u << 24u;
const SEAT = 1u << 27u;
const COURT = 1u << 28u;

var<workgroup> rings: array<array<u32, 8>, 256>; // interleaved, so that no two threads share a bank
var<workgroup> seeds_taken: atomic<u32>;
var<private> thread: u32;

fn court_count() -> u32 { return JACKS + QUEENS + KINGS + ACES; }
fn card_count() -> u32 { return PLAIN + court_count(); }
fn leaders_cards() -> u32 { return (card_count() + 1u) / 2u; }
fn whole_deck() -> u32 { return court_count() * COURT + card_count() * CARD; }

fn slot_of(mark: u32) -> u32 { return mark >> 24u; }
fn keep(mark: u32) { rings[slot_of(mark)][thread % 8u] = mark; }
fn next_court(mark: u32) -> u32 { return rings[slot_of(mark)][thread % 8u]; }

// ---- Playing ----

// The owner laid the last court card, and the payer owes for it.
struct Game {
    owner_at: u32, // the owner's top card, plus MARGIN and the debt
    owner_court: u32, // the owner's next court card
    paid_at: u32, // the payer's top card once the debt is paid in full, less the debt
    payer_court: u32,
    payer_end: u32, // of the payer's stream
    ends: u32, // of both streams, added up
    clock: u32, // the last court card's mark, the other player's top card and the deck, added up
    is_decided: bool, // from then on the steps are nonsense, but harmless
}

var<private> game: Game;

// Play on to the next court card, through a pick-up if need be, with no branch.
fn play_step() {
    let spare = i32(game.payer_court - game.paid_at); // the plain cards left on top after paying
    let owner_gap = i32(game.owner_court - game.owner_at);
    let owner_lays = owner_gap < spare;

    // After a pick-up the two streams hold the whole deck between them.
    game.ends = select(game.ends, game.paid_at + game.owner_at + (whole_deck() - MARGIN), spare >= 0);
    let owner_end = game.ends - game.payer_end;

    let court = select(game.payer_court, game.owner_court, owner_lays);
    let owner_stops = game.owner_at + u32(max(spare, -i32(CARD))) + CARD;
    let payer_stops = game.paid_at + u32(owner_gap) + 2u * MARGIN;
    let other_at = select(owner_stops, payer_stops, owner_lays) & ~(CARD - 1u);
    game.clock = court + other_at + whole_deck();
    keep(game.clock - game.payer_end);
    keep(game.clock - owner_end);

    let debt = court & (CARD - 1u);
    game.payer_court = select(game.owner_court, game.payer_court, owner_lays);
    game.payer_end = select(owner_end, game.payer_end, owner_lays);
    game.paid_at = other_at + debt * (CARD - 1u);
    game.owner_at = court + (COURT + CARD + MARGIN);
    game.owner_court = next_court(game.owner_at);
    game.is_decided |= slot_of(other_at) == slot_of(game.payer_end); // the new payer holds no court card
}

// Return the clock when the game was decided, or a step later, as the first step of nonsense only adds cards.
fn play_two_steps(clock: u32) -> u32 {
    let was_decided = game.is_decided;
    play_step();
    play_step();
    return select(game.clock, clock, was_decided);
}

// Neighbouring threads wait while one deals, so shorter rounds cost more in deals, and longer in nonsense.
const ROUND = 2u; // times 24 steps

fn play_six_steps(clock: u32) -> u32 { return play_two_steps(play_two_steps(play_two_steps(clock))); }

fn play_round(clock_before: u32) -> u32 {
    var clock = clock_before;
    for (var part = 0u; part < ROUND; part++) {
        clock = play_six_steps(play_six_steps(play_six_steps(play_six_steps(clock))));
    }
    return clock;
}

// ---- Dealing: `beggar-deal-1` ----

// The court cards put into the row so far. Each has one byte of each field.
struct Row {
    places: vec4u, // from FIRST_PLACE
    plain_before: vec4u,
    in_use: vec4u, // 128 for each of them
}

var<private> row: Row;

const EACH_BYTE = 0x01010101u;
const FIRST_PLACE = 128u; // so that a subtraction borrows from this bit, and not from the next byte

fn total(words: vec4u) -> u32 { return words.x + words.y + words.z + words.w; }

// 128 in the byte of each court card that lies at this place or later.
fn from_place(place: u32) -> vec4u { return (row.places - place * EACH_BYTE) & row.in_use; }

fn insert_court(number: u32, place: u32) {
    if number < court_count() {
        let own_byte = select(vec4u(), vec4u(1u << (8u * (number % 4u))), vec4u(0, 1, 2, 3) == vec4u(number / 4u));
        let later = from_place(place);
        row.places += (later >> vec4u(7)) + own_byte * place;
        row.plain_before += own_byte * (place + total(countOneBits(later)) - number);
        row.in_use += own_byte * 128u;
    }
}

// The high word of a product, for a factor of 16 bits.
fn scale(word: u32, factor: u32) -> u32 {
    return ((word >> 16u) * factor + (((word & 0xFFFFu) * factor) >> 16u)) >> 16u;
}

fn insert_pair(pair: u32, seed: u32) {
    var word = seed + launch.keys[pair / 4u][pair % 4u];
    word = (word ^ (word >> 16u)) * 0x21F0AAADu;
    word = (word ^ (word >> 15u)) * 0x735A2D97u;
    word ^= word >> 15u;
    let places = PLAIN + 2u * pair + 1u;
    insert_court(2u * pair, scale(word, places));
    insert_court(2u * pair + 1u, scale(word * places, places + 1u));
}

fn keep_court(number: u32, slots: u32, places: u32) {
    if number < court_count() {
        let debt = 1u + u32(number >= JACKS) + u32(number >= JACKS + QUEENS) + u32(number >= court_count() - ACES);
        let shift = 8u * (number % 4u);
        let slot = (slots >> shift) & 255u;
        rings[slot][thread % 8u] = slot * SLOT + (((places >> shift) & 255u) * CARD + debt);
    }
}

fn keep_four_courts(first: u32, slots: u32, places: u32) {
    keep_court(first, slots, places);
    keep_court(first + 1u, slots, places);
    keep_court(first + 2u, slots, places);
    keep_court(first + 3u, slots, places);
}

// Both streams count from the start of the row. A game begins as a trick that the leader has won.
// The calls are written out, as only then does every compiler work out what depends on a card's number.
fn deal(seed: u32) {
    row = Row(vec4u(FIRST_PLACE * EACH_BYTE), vec4u(), vec4u());
    insert_pair(0u, seed);
    insert_pair(1u, seed);
    insert_pair(2u, seed);
    insert_pair(3u, seed);
    insert_pair(4u, seed);
    insert_pair(5u, seed);
    insert_pair(6u, seed);
    insert_pair(7u, seed);

    let in_second_hand = from_place(leaders_cards());
    let courts_before = (row.places - row.plain_before) & vec4u(15u * EACH_BYTE);
    let slots = courts_before * (COURT / SLOT) + in_second_hand / (128u / (SEAT / SLOT)) + thread / 8u * EACH_BYTE;
    keep_four_courts(0u, slots.x, row.places.x);
    keep_four_courts(4u, slots.y, row.places.y);
    keep_four_courts(8u, slots.z, row.places.z);
    keep_four_courts(12u, slots.w, row.places.w);

    let leaders_courts = court_count() - total(countOneBits(in_second_hand));
    let top = thread / 8u * SLOT + FIRST_PLACE * CARD;
    game.owner_at = top + MARGIN;
    game.owner_court = next_court(game.owner_at);
    game.paid_at = top + leaders_courts * COURT + SEAT + leaders_cards() * CARD;
    game.payer_court = next_court(game.paid_at);
    game.payer_end = top + whole_deck() + SEAT;
    game.is_decided = leaders_courts == 0u || leaders_courts == court_count();
}

// ---- Sieving ----

fn note_passed(offset: u32) {
    let place = atomicAdd(&report.passed, 1u);
    if place < arrayLength(&report.offsets) {
        report.offsets[place] = offset;
    }
}

@compute @workgroup_size(THREADS)
fn sieve(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    thread = index;
    if thread == 0u {
        atomicStore(&seeds_taken, group.x * SEEDS_PER_GROUP);
    }
    workgroupBarrier();
    let end = min(launch.count, (group.x + 1u) * SEEDS_PER_GROUP);
    let passing_clock = (2u * FIRST_PLACE + leaders_cards() + card_count() + launch.least_cards - 1u) * CARD;

    var offset = 0u;
    var clock = 0u;
    var finished = 0u;
    game.is_decided = true;
    loop {
        if game.is_decided {
            offset = atomicAdd(&seeds_taken, 1u);
            if offset >= end {
                break;
            }
            deal(launch.first_seed + offset);
            clock = 0u;
        }
        clock = play_round(clock);
        if clock % SLOT >= passing_clock {
            note_passed(offset);
            game.is_decided = true;
        }
        finished += u32(game.is_decided);
    }
    atomicAdd(&report.finished, finished);
}

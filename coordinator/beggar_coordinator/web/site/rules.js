// The rules again, for the replay. The browser tests hold them to the reference player, card by card.

export const DEBT = { "-": 0, J: 1, Q: 2, K: 3, A: 4 };
const MAX_CARDS = 100_000;

// Returns the result, and `moments`: the deal, then the table just after each card.
export function play(deal, rules) {
  const hands = deal.split("/");
  const seats = rules === "classic" ? 2 : rules === "knockout" ? 8 : 0;
  if (!/^[-JQKA]+(\/[-JQKA]+)+$/.test(deal) || deal.length > 1000 || hands.length > seats) {
    throw new Error("This link does not hold a whole deal and its rules. It may have been cut short.");
  }
  const moments = [{ hands: [...hands], pile: "", seat: null, trick: 1 }];
  const seen = new Map();
  let leader = 0, tricks = 0, pile = "";

  function lay(seat) {
    pile += hands[seat][0];
    hands[seat] = hands[seat].slice(1);
    moments.push({ hands: [...hands], pile, seat, trick: tricks });
    return DEBT[pile.at(-1)];
  }
  function pickUp(seat) {
    hands[seat] += pile;
    leader = seat;
  }
  const nextIn = (seat) => (hands[(seat + 1) % hands.length] ? (seat + 1) % hands.length : nextIn(seat + 1));

  // Each returns the winner's seat, or null.
  function classicTrick() {
    let turn = leader, debt = 0;
    while (hands[turn]) {
      const demand = lay(turn);
      if (demand || !debt) [turn, debt] = [1 - turn, demand];
      else if (--debt === 0) {
        pickUp(1 - turn);
        if (hands[turn]) return null;
      }
    }
    return 1 - turn;
  }
  function knockoutTrick() {
    for (let turn = leader, owner = leader, debt = 0; ; ) {
      const demand = lay(turn);
      if (hands.filter(Boolean).length === 1) return nextIn(turn);
      if (demand) [owner, debt] = [turn, demand];
      else if (debt) {
        if (--debt === 0 && hands[owner]) return pickUp(owner) ?? null;
        if (debt && hands[turn]) continue;
      }
      turn = nextIn(turn);
    }
  }

  while (moments.length < MAX_CARDS) {
    const position = `${leader} ${hands}`, cards = moments.length - 1;
    if (seen.has(position)) return { moments, cards, tricks, winner: null, cycleCards: cards - seen.get(position), cycleTricks: tricks - moments[seen.get(position) + 1].trick + 1 };
    seen.set(position, cards);
    [pile, tricks] = ["", tricks + 1];
    const winner = rules === "classic" ? classicTrick() : knockoutTrick();
    if (winner !== null) return { moments, cards: moments.length - 1, tricks, winner: winner + 1, cycleCards: 0 };
  }
  throw new Error(`The replay shows at most ${MAX_CARDS.toLocaleString("en")} cards.`);
}

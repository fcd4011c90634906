// Calling the compiled kernels. `engine/browser/entries.py` says what each export does.
// A range is a game's `rules`, `players` and `deck`, with a `start` seed and a `threshold`.

export const factsOf = (module) =>
  JSON.parse(new TextDecoder().decode(WebAssembly.Module.customSections(module, "beggar")[0]));

export class Engine {
  #facts; #kernels; #text; #offsets; #block;

  constructor(module) {
    this.#facts = factsOf(module);
    const memory = new WebAssembly.Memory({ initial: this.#facts.pages });
    const stack = new WebAssembly.Global({ value: "i32", mutable: true }, this.#facts.stack);
    this.#kernels = new WebAssembly.Instance(module, { env: { __linear_memory: memory, __stack_pointer: stack } }).exports;
    this.#text = new Uint8Array(memory.buffer, this.#kernels.text_address());
    this.#offsets = new Uint32Array(memory.buffer, this.#kernels.offsets_address(), this.#facts.piece);
  }

  // Make the kernels ready for a seed, and return its place in its block.
  #goTo({ rules, players, deck, start }, offset) {
    const seed = BigInt(start) + BigInt(offset), blockSize = BigInt(this.#facts.block);
    const label = `${this.#facts.deal_function} ${deck} ${seed / blockSize}`, block = `${rules} ${players} ${label}`;
    if (block !== this.#block) {
      this.#block = null;
      if (!this.#facts.rules.includes(rules) || !this.#kernels.set_up(rules === "knockout", players, ...deck)) {
        throw new Error(`the engine cannot play ${rules} for ${players} with the deck ${deck}`);
      }
      this.#kernels.enter_block(new TextEncoder().encodeInto(label, this.#text).written);
      this.#block = block;
    }
    return Number(seed % blockSize);
  }

  // `[offset, cards, isLoop]` for each loop and each game that reaches the threshold, from offset `from` up to `to`.
  search(range, from, to) {
    const kernels = this.#kernels, finds = [];
    while (from < to) {
      const first = this.#goTo(range, from), count = Math.min(to - from, this.#facts.piece, this.#facts.block - first);
      finds.push(this.#count(range, from, first, kernels.sieve(first, count, range.threshold)));
      from += count;
    }
    return finds.flat().sort(([one], [other]) => one - other);
  }

  // The finds among the seeds at these `offsets` from offset `from`. They are in one block, and are at most a piece.
  count(range, from, offsets) {
    this.#offsets.set(offsets);
    return this.#count(range, from, this.#goTo(range, from), offsets.length);
  }

  #count({ threshold }, from, first, passed) {
    const kernels = this.#kernels, found = kernels.count(first, passed, threshold);
    if (found < 0) throw new Error("a game neither ended nor repeated");
    return Array.from({ length: found }, (_, index) => [from + this.#offsets[index], kernels.found_cards(index), kernels.found_loop(index) === 1]);
  }

  // What the shader needs to sieve from offset `from`, up to `to` or the block's end. It is no use if `leastCards` is 0.
  gpuLaunch(range, from, to) {
    const first = this.#goTo(range, from), courts = range.deck.slice(1).reduce((sum, count) => sum + count);
    const keys = new Uint32Array(this.#text.buffer, this.#kernels.keys_address(), Math.ceil(courts / 2)).slice();
    return { keys, first, count: Math.min(to - from, this.#facts.block - first), leastCards: this.#kernels.least_cards(range.threshold) };
  }

  fitsGpu(range) {
    return this.gpuLaunch({ ...range, threshold: 2 ** 30 }, 0, 0).leastCards > 0;
  }

  // An even deal from the family of a finished game, if one outlasts both that game and `toBeat` cards.
  longerRelative(range, offset, ownCards, toBeat) {
    const cards = this.#kernels.longer_relative(this.#goTo(range, offset), ownCards, toBeat);
    if (cards < 0) throw new Error("it miscounted a game");
    if (!cards) return null;
    const size = range.deck.reduce((sum, count) => sum + count), row = new TextDecoder().decode(this.#text.subarray(0, size));
    const start = (seat) => seat * Math.floor(size / range.players) + Math.min(seat, size % range.players); // earlier seats get the extras
    return { offset, deal: Array.from({ length: range.players }, (_, seat) => row.slice(start(seat), start(seat + 1))).join("/"), cards };
  }

  passesSelfTest() {
    return this.#facts.self_test.every((known) => String(this.search(known, 0, known.count)) === String(known.finds));
  }
}

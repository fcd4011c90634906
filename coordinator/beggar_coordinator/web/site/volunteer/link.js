// Staying connected to a coordinator: the handshake, the check of each signature, and trying again.

import { fingerprint, randomId } from "./keys.js";
import { Refusal } from "./refusal.js";
import { openFrame, PROTOCOL, signedFrame, SUBPROTOCOL } from "./wire.js";

const SIGNED = new Set(["welcome", "unit", "wait", "receipt", "standing"]); // any other kind is ignored
const ANSWER_SECONDS = 60, LONGEST_BACKOFF = 30, LONGEST_WAIT = 3600;

// The `speaker` gives the hello's own fields, and is told of `received`, `disconnected` and `failed`.
export class Link {
  isOnline = false;
  #url; #pin; #key; #speaker; #socket; #timer; #failures = 0;

  constructor(projectUrl, pin, key, speaker) {
    this.#url = `${projectUrl.replace(/^http/, "ws")}/ws`;
    [this.#pin, this.#key, this.#speaker] = [pin, key, speaker];
  }

  connect() {
    this.close();
    const socket = (this.#socket = new WebSocket(this.#url, SUBPROTOCOL)), greeting = {};
    let queue = Promise.resolve(); // checking a signature takes a moment, and messages must keep their order
    const inTurn = (step) => {
      queue = queue.then(() => socket === this.#socket && step()).catch((error) => this.#recover(socket, error));
    };
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => inTurn(() => this.#take(socket, greeting, openFrame(data)));
    socket.onclose = () => inTurn(() => this.#retry("the coordinator cannot be reached"));
    this.#expectAnswer();
  }

  close() {
    clearTimeout(this.#timer);
    this.#socket?.close();
    this.#socket = null;
    this.isOnline = false;
  }

  // All that a volunteer sends gets an answer. A page cannot ping, so silence is how it learns of a dead line.
  send(frame) {
    this.#socket.send(new TextEncoder().encode(frame));
    this.#expectAnswer();
  }

  #expectAnswer() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#retry("the coordinator does not answer"), ANSWER_SECONDS * 1000);
  }

  #retry(reason, asked = 0, code = "") {
    this.close();
    const backoff = (0.5 + Math.random() / 2) * Math.min(LONGEST_BACKOFF, 2 ** this.#failures++); // jittered, to spread a crowd
    this.#timer = setTimeout(() => this.connect(), (Math.min(asked, LONGEST_WAIT) + backoff) * 1000);
    this.#speaker.disconnected(reason, code);
  }

  #recover(socket, error) {
    if (socket !== this.#socket) return;
    if (error instanceof Refusal) this.#speaker.failed(error);
    else this.#retry(`a message was refused, as ${error.message}`);
  }

  async #take(socket, greeting, { type, fields, isSignedBy }) {
    if (type === "error") {
      if (fields.retry === null) throw new Refusal(`The coordinator refused this browser: ${fields.reason}.`);
      return this.#retry(fields.reason, fields.retry, fields.code);
    }
    if (!greeting.hello) {
      greeting.hello = await this.#hello(fields);
      const frame = await signedFrame("hello", greeting.hello, this.#key);
      return socket === this.#socket && this.send(frame);
    }
    if (!SIGNED.has(type)) return;
    if (!(await isSignedBy(greeting.hello.coordinator))) throw new Error(`the signature on the ${type} is wrong`);
    if (socket !== this.#socket) return;
    if (!this.isOnline && (type !== "welcome" || fields.nonce !== greeting.hello.nonce)) throw new Error("it is no answer to the hello");
    clearTimeout(this.#timer);
    this.isOnline = true;
    if (type === "receipt" || type === "wait") this.#failures = 0;
    await this.#speaker.received(type, fields, greeting.hello);
  }

  async #hello({ protocols, coordinator, challenge }) {
    if (!protocols.includes(PROTOCOL)) throw new Refusal("This page is of another version than the coordinator.");
    const offered = await fingerprint(coordinator);
    if (offered !== this.#pin) {
      throw new Refusal(`The coordinator's key is not ${this.#pin}, so it may be an impostor: if its operator confirms the new key, add #${offered} to this page's address.`);
    }
    return { ...this.#speaker.helloFields(), protocol: PROTOCOL, volunteer: this.#key.publicKey, coordinator, challenge, nonce: randomId() };
  }
}

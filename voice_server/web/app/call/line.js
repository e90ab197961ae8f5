// The call's socket. When it drops, it dials again and resumes.

const PAUSES_MS = [200, 500, 1000, 2000, 2000, 3000, 3000, 5000, 5000, 8000];
const TRIES_BEFORE_A_CALL = 3;
const ANSWER_MS = 15_000;
const MOST_UNSENT_BYTES = 200_000; // Six seconds of speech: the link is dead, though not closed.
const WORTH_REDIALLING = ["offline", "draining", "internal"];

export class Line {
  sessionId = null;
  isReady = false;
  #socket = null;
  #timer = null;
  #tries = 0;

  /** `startFields()` is asked at each dial. `onOver` gets an error's code, or null for a clean end. */
  constructor({ startFields, onMessage, onDrop, onOver }) {
    Object.assign(this, { startFields, onMessage, onDrop, onOver });
  }

  dial() {
    this.#release();
    const socket = (this.#socket = new WebSocket(
      `${location.origin.replace("http", "ws")}/ws/call`,
    ));
    let ended = false;
    socket.binaryType = "arraybuffer";
    socket.onopen = () =>
      socket.send(JSON.stringify({ type: "start", ...this.startFields(), resume: this.sessionId }));
    socket.onmessage = ({ data }) => {
      clearTimeout(this.#timer);
      const message = typeof data === "string" ? JSON.parse(data) : { type: "audio", bytes: data };
      ended ||= message.type === "ended";
      if (message.type === "ready") {
        this.sessionId = message.session_id;
        this.isReady = true;
        this.#tries = 0;
      }
      this.onMessage(message);
    };
    // The server closes with its error's code as the reason.
    socket.onclose = ({ reason }) =>
      ended ? this.#finish(reason || null) : this.lose(reason || "offline");
    this.expectAnswer();
  }

  /** A phone's socket can die without closing. Silence from the server gives it away. */
  expectAnswer() {
    if (!this.#socket) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.lose("offline"), ANSWER_MS);
  }

  send(message) {
    if (!this.isReady) return;
    if (this.#socket.bufferedAmount > MOST_UNSENT_BYTES) return this.lose("offline");
    this.#socket.send(message.type ? JSON.stringify(message) : message);
  }

  lose(code) {
    const mostTries = this.sessionId ? PAUSES_MS.length : TRIES_BEFORE_A_CALL;
    if (!WORTH_REDIALLING.includes(code) || this.#tries >= mostTries) return this.#finish(code);
    this.#release();
    this.#timer = setTimeout(() => this.dial(), PAUSES_MS[this.#tries++]);
    this.onDrop();
  }

  /** Cuts short the pause before the next try. */
  hurry() {
    if (!this.#socket && this.#timer) this.dial();
  }

  hangUp() {
    this.send({ type: "end" });
    if (this.isReady) {
      // The server closes this socket, once it has heard the learner's last words.
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket = null;
    }
    this.#release();
  }

  #finish(code) {
    this.#release();
    this.onOver(code);
  }

  #release() {
    clearTimeout(this.#timer);
    if (this.#socket)
      Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = this.#timer = null;
    this.isReady = false;
  }
}

// One call: joins the line, the microphone and the tutor's voice. It draws nothing.
import { DeviceVoice, englishVoice } from "./device-voice.js";
import { Line } from "./line.js";
import { Microphone, RATE, loudness } from "./microphone.js";
import { Player } from "./player.js";

const TICK_MS = 100;
const LAST_SYLLABLE_MS = 200; // People let go of the button a little early.
const NO_WORDS_MS = 5000; // A push-to-talk turn that held no speech gets no reply.

export class Call {
  /** asking, dialling, queued, reconnecting, listening, thinking, speaking or over. */
  phase = "dialling";
  position = 0;
  muted = false;
  talking = false; // The push-to-talk button is down.
  moreTime = null; // Null leaves the learner's own preference.
  clock = null; // A rehearsal's `{think_s, speak_s, from}`.
  #reply = null;
  #later = null;
  #wakeLock = null;
  #over = new AbortController();

  /** `view` has the methods changed, level, heard, said, problem and over. Call within a tap. */
  constructor({ token, topic, pushToTalk, deviceVoice }, view) {
    const changed = () => view.changed();
    Object.assign(this, { view, pushToTalk });
    this.player = deviceVoice && englishVoice() ? null : new Player(changed);
    this.voice = this.player ?? new DeviceVoice();
    this.microphone = new Microphone((frame) => this.#hear(frame), changed);
    this.line = new Line({
      startFields: () => ({
        token,
        topic,
        sample_rate: RATE,
        voice: Boolean(this.player),
        push_to_talk: this.pushToTalk,
      }),
      onMessage: (message) => this.#take(message),
      onDrop: () => this.#drop(),
      onOver: (code) => this.#end(code),
    });
    const { signal } = this.#over;
    const ticker = setInterval(() => this.#tick(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(ticker));
    document.addEventListener("visibilitychange", () => document.hidden || this.wake(), { signal });
    addEventListener("online", () => this.line.hurry(), { signal });
    addEventListener("offline", () => this.line.isReady && this.line.lose("offline"), { signal });
  }

  get isAsleep() {
    return this.line.isReady && (this.voice.isAsleep || this.microphone.isAsleep);
  }

  async start({ typed }) {
    this.wake();
    if (!typed) {
      this.#enter("asking");
      await this.microphone.open();
    }
    if (typed || this.phase === "asking") this.dial();
  }

  dial() {
    this.#enter("dialling");
    this.line.dial();
  }

  /** Brings back all that a locked screen takes away. */
  async wake() {
    this.voice.wake();
    this.microphone.wake();
    this.line.hurry();
    if (this.#wakeLock?.released === false) return;
    this.#wakeLock = await navigator.wakeLock?.request("screen").catch(() => null); // Refused on low battery.
    if (this.phase === "over") this.#wakeLock?.release();
  }

  type(text) {
    // Whoever types has read the captions, and must not be asked the same question again.
    this.#stopReply(this.player?.receivedMs);
    this.line.send({ type: "text", text });
    this.line.expectAnswer();
  }

  mute(muted) {
    this.muted = muted;
    this.view.changed();
  }

  configure({ pushToTalk = this.pushToTalk, moreTime = this.moreTime } = {}) {
    Object.assign(this, { pushToTalk, moreTime, talking: false });
    this.line.send({ type: "configure", push_to_talk: pushToTalk, more_time: moreTime });
    this.view.changed();
  }

  press() {
    clearTimeout(this.#later);
    this.talking = true;
    if (!this.player) this.voice.clear();
    this.view.changed();
  }

  release() {
    clearTimeout(this.#later);
    this.#later = setTimeout(() => {
      this.talking = false;
      this.line.send({ type: "commit" });
      this.#enter(this.phase === "listening" ? "thinking" : this.phase);
      this.#later = setTimeout(
        () => this.phase === "thinking" && this.#enter("listening"),
        NO_WORDS_MS,
      );
    }, LAST_SYLLABLE_MS);
  }

  hangUp() {
    if (this.phase === "over") return;
    this.#stopReply();
    this.line.hangUp();
    this.#close();
  }

  #hear(frame) {
    // The browser cannot cancel the echo of its own speech synthesis.
    const wouldEcho = !this.player && this.voice.isSounding;
    const isHeard = this.pushToTalk ? this.talking : !this.muted && !wouldEcho;
    if (isHeard) this.line.send(frame);
    this.view.level(isHeard ? loudness(frame) : 0);
  }

  #take(message) {
    switch (message.type) {
      case "queued":
        this.position = message.position;
        return this.#enter("queued");
      case "ready":
        this.configure();
        return this.#enter(message.resumed ? "listening" : "thinking");
      case "heard":
        if (!this.talking) clearTimeout(this.#later);
        this.#stopReply();
        this.clock = null;
        this.view.heard(message);
        return this.#enter("thinking");
      case "reply_start":
        this.#stopReply();
        this.#reply = { id: message.reply, speed: message.speed, isWhole: false };
        return this.#reportPlayed();
      case "error":
        return this.view.problem(message.code);
      default:
        if (this.#reply) this.#takePartOfReply(message);
    }
  }

  #takePartOfReply(message) {
    if (message.type === "audio") return this.player.add(message.bytes);
    if (message.reply !== this.#reply.id) return;
    switch (message.type) {
      case "reply_text":
        if (!this.player) this.voice.say(message.text, this.#reply.speed);
        this.view.said(message.text, { isFirst: !this.#reply.hasText });
        this.#reply.hasText = true;
        return this.#enter("speaking");
      case "timer":
        this.#reply.clock = message;
        return;
      case "reply_end":
        this.#reply.isWhole = true;
        return;
      case "flush":
        this.#stopReply();
        return this.#enter("listening");
    }
  }

  #tick() {
    if (this.#reply?.isWhole && !this.voice.isSounding) {
      this.#stopReply();
      this.#enter("listening");
    }
    this.#reportPlayed();
    if (this.clock) this.view.changed();
  }

  #reportPlayed(ms = this.player?.playedMs) {
    if (!this.#reply || !this.player) return;
    this.line.send({ type: "played", reply: this.#reply.id, ms: Math.round(ms) });
  }

  #stopReply(reportedMs) {
    this.#reportPlayed(reportedMs);
    this.voice.clear();
    if (this.#reply?.clock) this.clock = { ...this.#reply.clock, from: performance.now() };
    this.#reply = null;
  }

  #drop() {
    this.#stopReply();
    this.talking = false;
    this.#enter(this.line.sessionId ? "reconnecting" : "dialling");
  }

  /** The device's voice is left to finish its goodbye. */
  #end(code) {
    this.#close();
    this.view.over(code);
  }

  #close() {
    this.phase = "over";
    clearTimeout(this.#later);
    this.#over.abort();
    this.microphone.close();
    this.player?.close();
    this.#wakeLock?.release();
  }

  #enter(phase) {
    if (this.phase !== "over") this.phase = phase;
    this.view.changed();
  }
}

// Plays one reply's audio without gaps, and knows how much of it has really been heard.

const RATE = 24_000;
const HEAD_START_S = 0.06; // Absorbs the network's jitter at the start of a reply.

export class Player {
  // At the audio's own rate, so that chunks join sample to sample with no click.
  #context = new AudioContext({ sampleRate: RATE });
  #chunks = [];
  #endsAt = 0;

  constructor(onChange) {
    this.#context.onstatechange = onChange;
  }

  get isAsleep() {
    return this.#context.state !== "running";
  }

  get isSounding() {
    return this.#chunks.length > 0 && this.#now < this.#endsAt;
  }

  get receivedMs() {
    return 1000 * this.#chunks.reduce((sum, { seconds }) => sum + seconds, 0);
  }

  get playedMs() {
    const now = this.#now;
    return (
      1000 *
      this.#chunks.reduce(
        (sum, { at, seconds }) => sum + Math.max(0, Math.min(seconds, now - at)),
        0,
      )
    );
  }

  /** The audio clock at the loudspeaker. It stands still while a locked screen holds the sound. */
  get #now() {
    return this.#context.currentTime - (this.#context.outputLatency ?? 0);
  }

  add(bytes) {
    const samples = Float32Array.from(new Int16Array(bytes), (sample) => sample / 0x8000);
    if (!samples.length) return;
    const buffer = this.#context.createBuffer(1, samples.length, RATE);
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    const { currentTime } = this.#context;
    const at =
      this.#endsAt > currentTime
        ? this.#endsAt
        : Math.ceil((currentTime + HEAD_START_S) * RATE) / RATE;
    source.connect(this.#context.destination);
    source.start(at);
    this.#chunks.push({ source, at, seconds: buffer.duration });
    this.#endsAt = at + buffer.duration;
  }

  clear() {
    for (const { source } of this.#chunks) source.stop();
    this.#chunks = [];
    this.#endsAt = 0;
  }

  wake() {
    if (this.isAsleep) this.#context.resume();
  }

  close() {
    this.#context.onstatechange = null;
    this.#context.close();
  }
}

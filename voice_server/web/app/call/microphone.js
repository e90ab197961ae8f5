// The microphone, as 16 kHz frames.

export const RATE = 16_000;
const FRAME_SAMPLES = 512;
const CUTOFF_HZ = 7400;
const BUTTERWORTH_Q_DB = [-5.85, -4.42, -0.92, 8.17]; // Four stages make an eighth-order low-pass.
const CONSTRAINTS = {
  audio: { echoCancellation: true, noiseSuppression: true, autoGainControl: true, channelCount: 1 },
};
const PROBLEMS = { NotAllowedError: "mic_refused", NotFoundError: "mic_missing" };

export class Microphone {
  problem = null; // A code of problems.js.
  #context = null;
  #track = null;
  #attempt = 0;

  constructor(onFrame, onChange) {
    Object.assign(this, { onFrame, onChange });
  }

  get isOpen() {
    return this.#track?.readyState === "live";
  }

  get isAsleep() {
    return this.isOpen && this.#context.state !== "running";
  }

  /** Never throws: a failure is left in `problem`. */
  async open() {
    this.close();
    const attempt = this.#attempt;
    try {
      // The device's own rate: Firefox connects a microphone to no other.
      const context = (this.#context = new AudioContext());
      const stream = await navigator.mediaDevices.getUserMedia(CONSTRAINTS);
      const [track] = stream.getAudioTracks();
      if (attempt !== this.#attempt) return track.stop();
      this.#track = track;
      track.onended = () => this.open(); // A headset was unplugged, or the phone took it away.
      await this.#capture(context, stream);
      context.onstatechange = this.onChange;
      this.wake();
    } catch (error) {
      if (attempt !== this.#attempt) return;
      this.close();
      this.problem = isSecureContext ? (PROBLEMS[error.name] ?? "mic_failed") : "mic_insecure";
    }
    this.onChange();
  }

  async #capture(context, stream) {
    await context.audioWorklet.addModule(new URL("capture-worklet.js", import.meta.url));
    const processorOptions = { rate: RATE, frameSamples: FRAME_SAMPLES };
    const capture = new AudioWorkletNode(context, "capture", {
      processorOptions,
      channelCount: 1,
      channelCountMode: "explicit",
    });
    capture.port.onmessage = ({ data }) => this.onFrame(data);
    const filters =
      context.sampleRate > RATE
        ? BUTTERWORTH_Q_DB.map((Q) => new BiquadFilterNode(context, { frequency: CUTOFF_HZ, Q }))
        : [];
    // The worklet's output is silent, but Safari runs only nodes that lead to the speakers.
    [context.createMediaStreamSource(stream), ...filters, capture, context.destination].reduce(
      (from, to) => from.connect(to),
    );
  }

  wake() {
    if (this.isAsleep) this.#context.resume();
  }

  close() {
    this.#attempt++;
    this.#track?.stop();
    this.#context?.close();
    this.#track = this.#context = this.problem = null;
  }
}

/** From 0 (a quiet room) to 1 (a loud voice). */
export function loudness(frame) {
  const power = frame.reduce((sum, sample) => sum + (sample / 0x8000) ** 2, 0) / frame.length;
  return Math.max(0, Math.min(1, (10 * Math.log10(power) + 55) / 40));
}

// Runs on the audio thread: turns low-passed sound at any rate into short frames of 16-bit PCM.

class Capture extends AudioWorkletProcessor {
  constructor({ processorOptions: { rate, frameSamples } }) {
    super();
    this.step = sampleRate / rate;
    this.position = 0; // Of the next output sample, in input samples after `previous`.
    this.previous = 0;
    this.frame = new Int16Array(frameSamples);
    this.filled = 0;
  }

  process([[input = []]]) {
    for (const sample of input) {
      for (; this.position < 1; this.position += this.step) {
        this.add(this.previous + (sample - this.previous) * this.position);
      }
      this.position -= 1;
      this.previous = sample;
    }
    return true;
  }

  add(sample) {
    this.frame[this.filled++] = Math.max(-1, Math.min(1, sample)) * 0x7fff;
    if (this.filled < this.frame.length) return;
    this.port.postMessage(this.frame);
    this.filled = 0;
  }
}

registerProcessor("capture", Capture);

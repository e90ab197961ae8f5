// The browser's own speech synthesis, for links too slow to carry audio.

/** Only a voice that runs on the device: the others send the tutor's words to their maker. */
export function englishVoice() {
  const voices = window.speechSynthesis
    ?.getVoices()
    .filter((voice) => voice.localService && voice.lang.startsWith("en"));
  return voices?.find((voice) => voice.default) ?? voices?.[0];
}

englishVoice(); // Browsers begin to load their voices when they are first asked.

export class DeviceVoice {
  isAsleep = false;
  #waiting = new Set();

  constructor() {
    this.say("", 1); // iOS speaks later only if it first spoke within a tap.
  }

  get isSounding() {
    return this.#waiting.size > 0;
  }

  say(text, rate) {
    const utterance = Object.assign(new SpeechSynthesisUtterance(text), {
      voice: englishVoice(),
      rate,
    });
    utterance.onend = utterance.onerror = () => this.#waiting.delete(utterance);
    if (text) this.#waiting.add(utterance);
    speechSynthesis.speak(utterance);
  }

  clear() {
    this.#waiting.clear();
    speechSynthesis.cancel();
  }

  wake() {
    speechSynthesis.resume();
  }
}

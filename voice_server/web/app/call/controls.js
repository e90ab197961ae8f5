// The round microphone button: mute, push-to-talk, or a way to turn the microphone on.
import { fill, h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";

const TAP_MS = 350;

export function microphoneButton(call) {
  const element = h("button.round.microphone");
  const isPushToTalk = () => call.pushToTalk && call.microphone.isOpen;
  let pressedAt = null;
  let shown = null;

  // Hold it to talk, or tap once to begin and once to finish, which keyboards can do too.
  const toggleTalking = () => (call.talking ? call.release() : call.press());
  element.addEventListener("pointerdown", (event) => {
    if (!isPushToTalk() || element.disabled) return;
    element.setPointerCapture(event.pointerId);
    pressedAt = call.talking ? null : event.timeStamp;
    toggleTalking();
  });
  element.addEventListener("lostpointercapture", (event) => {
    if (pressedAt !== null && event.timeStamp - pressedAt > TAP_MS) call.release();
    pressedAt = null;
  });
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  element.addEventListener("click", (event) => {
    if (!call.microphone.isOpen) call.microphone.open();
    else if (!call.pushToTalk) call.mute(!call.muted);
    else if (event.detail === 0) toggleTalking();
  });

  function appearance() {
    if (!call.microphone.isOpen) return ["off", "muted", "Use microphone"];
    if (call.pushToTalk)
      return call.talking ? ["talking", "check", "Done talking"] : ["on", "mic", "Hold to talk"];
    return call.muted ? ["off", "muted", "Unmute"] : ["on", "mic", "Mute"];
  }

  const disc = h("span.disc");
  const caption = h("span");
  function update() {
    const [state, glyph, label] = appearance();
    element.disabled = isPushToTalk() && !call.line.isReady;
    if (label === shown) return;
    shown = label;
    element.dataset.state = state;
    fill(disc, icon(glyph));
    fill(caption, label);
  }

  return { element: fill(element, disc, caption), update };
}

export const roundButton = (look, glyph, label, onclick) =>
  h(`button.round.${look}`, { onclick }, h("span.disc", icon(glyph)), h("span", label));

/** A rehearsal's time to think, and then to speak. */
export function countdown() {
  const [label, time, bar] = [
    h("b", { role: "status" }),
    h("b", { role: "timer" }),
    h("progress", { "aria-hidden": true }),
  ];
  const element = h("div.countdown.notice.brand", h("div.row.spread", label, time), bar);

  function update(clock) {
    element.hidden = !clock;
    if (!clock) return;
    const passed = (performance.now() - clock.from) / 1000;
    const isThinking = passed < clock.think_s;
    const whole = isThinking ? clock.think_s : clock.speak_s;
    const left = Math.max(0, (isThinking ? 0 : clock.think_s) + whole - passed);
    const seconds = Math.ceil(left);
    setText(label, isThinking ? "Time to think" : left ? "Time to speak" : "Finish your answer");
    setText(time, `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
    bar.value = left / whole;
  }

  return { element, update };
}

/** A screen reader repeats a live region whenever it is written to. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

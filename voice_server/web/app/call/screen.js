// The call's screen.
import { fill, h } from "../../shared/dom.js";
import { ask, button, failed } from "../../shared/widgets.js";
import { account, api } from "../account.js";
import { face } from "../face.js";
import { expectChange } from "../guest.js";
import { noteActivity } from "../idle.js";
import { go } from "../navigation.js";
import { explain } from "../problems.js";
import { homeScreen } from "../screens/home.js";
import { showReport } from "../screens/report.js";
import { tickBox } from "../screens/settings.js";
import { Call } from "./call.js";
import { captions } from "./captions.js";
import { countdown, microphoneButton, roundButton, setText } from "./controls.js";

const LONGEST_TURN = 4000;
const STATUS = {
  asking: "Please allow the microphone",
  dialling: "Calling your tutor…",
  reconnecting: "Connecting again…",
  thinking: "Thinking…",
  speaking: "Tutor is speaking",
  over: "The call did not start",
};
let wanted = null;

/** Takes `topic`, `title` and `typed`. Call it within a tap. */
export function startCall(options = {}, { replace } = {}) {
  wanted = options;
  go("call", { replace });
}

export function callScreen({ left }) {
  const options = wanted;
  wanted = null;
  if (options) return liveCall(options, left);
  history.replaceState(null, "", location.pathname); // A reload or the Forward button dials nobody.
  return homeScreen();
}

function liveCall(options, left) {
  const { token, deviceVoice, me } = account;
  const words = captions();
  const clock = countdown();
  const status = h("h1", { "data-title": "Call" });
  const problem = h("p.notice.warn.small", { role: "alert" });
  let lastError = null;

  const call = new Call(
    { token, deviceVoice, topic: options.topic, pushToTalk: Boolean(me.class?.push_to_talk) },
    {
      changed: update,
      level: (level) => microphone.element.style.setProperty("--level", level.toFixed(2)),
      said: words.said,
      heard(message) {
        lastError = null;
        noteActivity();
        words.heard(message);
      },
      problem(code) {
        lastError = code;
        update();
      },
      over(code) {
        if (call.line.sessionId) return showReport(call.line.sessionId, code && explain({ code }));
        update();
        const retry = () => startCall(options, { replace: true });
        fill(
          screen,
          header,
          failed({ code }, retry),
          h("a.button.quiet", { href: "#/" }, "Back to Home"),
        );
      },
    },
  );

  function hangUp() {
    const { sessionId, isReady } = call.line;
    if (call.phase === "over") return;
    call.hangUp();
    // If this fails too, the server ends the dropped call by itself.
    if (sessionId && !isReady) api("POST", `/session/${sessionId}/end`).catch(() => {});
  }

  function finish() {
    if (call.line.sessionId) showReport(call.line.sessionId);
    else go("", { replace: true });
  }

  const microphone = microphoneButton(call);
  const wake = button("Tap to turn the sound on", () => call.wake(), { look: "primary" });
  const skipMicrophone = button("Type instead", () => call.dial(), { glyph: "keyboard" });
  const requests = quickRequests(call);
  const typing = typingBox(call);
  const header = h(
    "header",
    face(),
    h("div.grow", status, options.title && h("p.muted.small", options.title)),
  );
  const screen = h(
    "main.call",
    header,
    clock.element,
    words.element,
    problem,
    wake,
    skipMicrophone,
    requests,
    typing,
    h(
      "div.controls",
      roundButton("options", "settings", "Options", () => chooseOptions(call)),
      microphone.element,
      roundButton("end", "hangUp", "End call", finish),
    ),
  );

  function update() {
    const code = call.microphone.problem ?? (call.line.isReady && lastError);
    if (!call.line.isReady) lastError = null;
    screen.dataset.mood = call.talking ? "listening" : call.phase;
    setText(status, statusOf(call));
    setText(problem, code ? explain({ code }) : "");
    screen.classList.toggle("crowded", Boolean(code || call.clock));
    wake.hidden = !call.isAsleep;
    skipMicrophone.hidden = call.phase !== "asking";
    for (const control of [...requests.children, typing.lastChild])
      control.disabled = !call.line.isReady;
    microphone.update();
    clock.update(call.clock);
  }

  left.addEventListener("abort", hangUp);
  addEventListener("pagehide", hangUp, { signal: left });
  expectChange();
  call.start(options);
  if (options.typed) queueMicrotask(() => typing.firstChild.focus());
  return screen;
}

function statusOf(call) {
  if (call.phase === "queued")
    return call.position === 1
      ? "Please wait. You are next"
      : `Please wait. You are number ${call.position}`;
  if (call.talking) return "I am listening";
  if (call.phase !== "listening") return STATUS[call.phase];
  if (!call.microphone.isOpen) return "Your turn to type";
  return call.muted && !call.pushToTalk ? "Your microphone is off" : "Your turn";
}

const quickRequests = (call) =>
  h(
    "div.row.requests",
    button("Say it again", () => call.type("Say that again, please."), { glyph: "repeat" }),
    button("Slower", () => call.type("Slower, please."), { glyph: "slow" }),
  );

function typingBox(call) {
  const input = h("input.input", {
    "aria-label": "Type a message",
    placeholder: "Type a message",
    maxlength: LONGEST_TURN,
    autocomplete: "off",
    enterkeyhint: "send",
  });
  const send = (event) => {
    event.preventDefault();
    if (input.value.trim()) call.type(input.value);
    input.value = "";
  };
  return h(
    "form.row",
    { onsubmit: send },
    input,
    button("Send", null, { look: "primary.square", glyph: "send" }),
  );
}

async function chooseOptions(call) {
  const moreTime =
    call.moreTime ??
    (await api("GET", `/learners/${account.me.id}/profile`).then(
      ({ style_signals }) => style_signals.more_time,
      () => false,
    ));
  ask("Call options", {
    body: [
      tickBox("Give me more time to think", moreTime, (chosen) =>
        call.configure({ moreTime: chosen }),
      ),
      tickBox("Hold a button to talk (good in a noisy room)", call.pushToTalk, (chosen) =>
        call.configure({ pushToTalk: chosen }),
      ),
    ],
    cancel: null,
    confirm: "Done",
  });
}

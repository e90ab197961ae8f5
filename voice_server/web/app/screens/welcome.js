// For someone who is not signed in: join a class, or come in as a guest.
import { request } from "../../shared/api.js";
import { h } from "../../shared/dom.js";
import { ask, button, field, form, section } from "../../shared/widgets.js";
import { account, signIn, signInAsGuest } from "../account.js";
import { face } from "../face.js";
import * as guest from "../guest.js";
import { go } from "../navigation.js";

export function welcomeScreen() {
  const { classes, guests } = account.config;
  return h(
    "main.welcome.stack",
    h(
      "div.stack.tight.centered",
      face(),
      h("h1", "Voice Tutor"),
      h("p.muted", "Speak English with a tutor who remembers you."),
    ),
    account.farewell && h("p.notice.warn", { role: "status" }, account.farewell),
    classes && section("Join your class", joinForm()),
    guests && [
      button("Try it as a guest", enterAsGuest, { look: !classes && "primary", glyph: "person" }),
      h("p.small.muted.centered", "No account. What the tutor learns is saved in this browser."),
    ],
    h(
      classes || guests ? "p.small.muted.centered" : "p.card.centered",
      "Do you have your own link? Open it to start.",
    ),
    h("a.button.quiet", { href: "/teacher" }, "I am a teacher"),
  );
}

function joinForm() {
  const plain = { required: true, autocomplete: "off", spellcheck: "false", maxlength: 80 };
  return form(
    join,
    field("Class code", {
      ...plain,
      name: "class_code",
      value: account.classCode,
      autocapitalize: "characters",
    }),
    field("Your name", { ...plain, name: "name", autocapitalize: "words" }),
    // Not a password field, which a shared tablet would offer to save.
    field("PIN", { ...plain, name: "pin", inputmode: "numeric", "data-secret": true }),
    button("Join", null, { look: "primary" }),
  );
}

async function join(body) {
  await signIn((await request("POST", "/join", { body })).token);
  go("", { replace: true });
}

async function enterAsGuest() {
  try {
    await signInAsGuest();
  } catch (error) {
    if (error.status !== 422) throw error;
    const body = h(
      "p",
      "The memories saved in this browser are damaged. You can start again without them.",
    );
    if (!(await ask("Start again?", { body, confirm: "Start again", danger: true }))) return;
    guest.forget();
    await signInAsGuest();
  }
  go("", { replace: true });
}

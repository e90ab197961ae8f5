// Preferences, the account, and the learner's data.
import { download, h } from "../../shared/dom.js";
import { ask, button, field, loading, section, toast } from "../../shared/widgets.js";
import { count } from "../../shared/words.js";
import {
  account,
  api,
  chooseDeviceVoice,
  eraseEverything,
  isPupil,
  mine,
  rename,
  signOut,
} from "../account.js";
import { englishVoice } from "../call/device-voice.js";
import { framed, go, route } from "../navigation.js";
import { explain } from "../problems.js";

export const STYLES = {
  preferred_pace: {
    question: "How fast should I speak?",
    answers: { slow: "Slow", normal: "Normal", fast: "Fast" },
  },
  wants_correction: {
    question: "When should I correct you?",
    answers: {
      immediate: "Right away",
      "end-of-turn": "After I answer",
      "summary-only": "Only in my report",
    },
  },
  emotional_register: {
    question: "How should I talk?",
    answers: { warm: "Warm", playful: "Playful", direct: "Direct" },
  },
};

export const settingsScreen = () =>
  framed(
    "settings",
    h("h1", "Settings"),
    h("div.grid.top", loading(preferences), h("div.stack", you(), data())),
  );

export const tickBox = (label, checked, onChange) =>
  h(
    "label.choice",
    h("input", { type: "checkbox", checked, onchange: ({ target }) => onChange(target.checked) }),
    label,
  );

export async function askName() {
  const body = field("Your name", {
    name: "name",
    value: account.me.name,
    required: true,
    maxlength: 80,
    autocomplete: "given-name",
  });
  const saved = await ask("What should I call you?", { body, submit: ({ name }) => rename(name) });
  if (saved) go(route()[0], { replace: true });
}

async function preferences(reload) {
  const chosen = (await mine("GET", "/profile")).style_signals;
  async function save(change) {
    try {
      await mine("PATCH", "/preferences", change);
      toast("Saved.");
    } catch (error) {
      toast(explain(error));
      reload();
    }
  }
  const group = ([name, { question, answers }]) => {
    const choice = ([value, label]) =>
      h(
        "label.choice",
        h("input", {
          type: "radio",
          name,
          checked: chosen[name] === value,
          onchange: () => save({ [name]: value }),
        }),
        label,
      );
    return h(
      "fieldset",
      h("legend", question),
      h("div.choices", Object.entries(answers).map(choice)),
    );
  };
  return section(
    "My tutor",
    Object.entries(STYLES).map(group),
    tickBox("Give me more time to think", chosen.more_time, (more_time) => save({ more_time })),
    englishVoice() &&
      tickBox(
        "Use this device's voice (good for slow internet)",
        account.deviceVoice,
        chooseDeviceVoice,
      ),
  );
}

function you() {
  const { name, guest } = account.me;
  if (isPupil())
    return section(
      name,
      h("p.muted", `Class: ${account.me.class.name}`),
      button("Sign out", () => signOut()),
    );
  return section(
    name || (guest ? "Guest" : "You"),
    h(
      "div.stack.tight",
      button(name ? "Change my name" : "Add your name", askName, { glyph: "pencil" }),
      !guest && button("Move to a new phone", moveToNewPhone, { glyph: "link" }),
      guest ? button("Leave guest mode", () => signOut()) : button("Sign out", confirmSignOut),
    ),
  );
}

async function moveToNewPhone() {
  const link = `${location.origin}/#token=${(await api("POST", "/me/link")).token}`;
  const copy = async () => {
    await navigator.clipboard.writeText(link);
    toast("Link copied.");
  };
  await ask("Move to a new phone", {
    body: field("Open this link on your new phone", {
      value: link,
      readonly: true,
      onfocus: ({ target }) => target.select(),
      hint: "Keep it secret. Anyone who has it can see your memories.",
    }),
    cancel: "Close",
    confirm: navigator.clipboard ? "Copy link" : null,
    submit: copy,
  });
}

const confirmSignOut = () =>
  ask("Sign out?", {
    body: h("p", "Your memories stay safe. You will need a new link to come back."),
    confirm: "Sign out",
    submit: () => signOut(),
  });

function data() {
  const days = account.me.class?.retention_days;
  const exportAll = async () =>
    download("voice-tutor-export.json", await mine("GET", "/export", undefined, { raw: true }));
  const erase = () =>
    ask("Erase everything?", {
      body: h(
        "p",
        "Your memories, your reports and your account will be gone for ever. You cannot undo this.",
      ),
      confirm: "Erase everything",
      danger: true,
      submit: eraseEverything,
    });
  return section(
    "My data",
    h(
      "p.muted",
      "Your voice is never saved. ",
      days
        ? `Your school keeps the words of each call for ${count(days, "day")}, and your teacher can read them.`
        : "After a call, only your report and your memories are kept.",
      isPupil() &&
        " Your teacher can see your reports and memories, and is told if you may be in danger.",
      account.me.guest && " Your memories are saved in this browser.",
    ),
    h(
      "div.stack.tight",
      button("Download my data", exportAll, { glyph: "download" }),
      button("Erase everything", erase, { look: "bad", glyph: "trash" }),
    ),
  );
}

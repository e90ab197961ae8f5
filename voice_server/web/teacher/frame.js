// The bar above every screen, and the pieces that several screens share.
import { fill, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { ask, button, field, toast, wordmark } from "../shared/widgets.js";
import { capital, count, day, tagName } from "../shared/words.js";
import { api, forgetToken, get, isAdmin, keepToken, staff } from "./staff.js";

const alertCount = h("span.count");

export const refresh = () => dispatchEvent(new Event("hashchange"));

export function go(path) {
  history.pushState(null, "", `#/${path}`);
  refresh();
}

export async function refreshAlertCount() {
  const me = await get("/staff/me");
  if (!staff.me) return;
  if (me.open_alerts > staff.me.open_alerts) toast("There is a new safeguarding alert.");
  staff.me = me;
  showAlertCount();
}

function showAlertCount() {
  const open = staff.me.open_alerts;
  return fill(alertCount, open > 0 && [open, h("span.unseen", " open")]);
}

export function framed(screen, content) {
  const here = ["alerts", "learners", "teachers"].includes(screen) ? screen : "";
  const link = (path, ...label) =>
    h("a", { href: `#/${path}`, "aria-current": path === here ? "page" : null }, label);
  return [
    h(
      "header.bar",
      wordmark(),
      h(
        "nav",
        { "aria-label": "Main" },
        link("", "Classes"),
        isAdmin() && [link("learners", "Learners"), link("teachers", "Teachers")],
        link("alerts", "Alerts", showAlertCount()),
      ),
      h(
        "div.row.account",
        !isAdmin() &&
          button("Change password", changePassword, { look: "quiet.square", glyph: "person" }),
        button("Sign out", signOut, { look: "quiet" }),
      ),
    ),
    h("main.stack.page", content),
  ];
}

async function signOut() {
  if (!isAdmin()) await api("POST", "/sign-out").catch(() => {}); // Offline too, the tab forgets.
  forgetToken();
  go("");
}

async function changePassword() {
  const secret = { type: "password", required: true };
  const changed = await ask(`Change ${staff.me.name}'s password`, {
    body: [
      field("Password now", { ...secret, name: "password", autocomplete: "current-password" }),
      field("New password", {
        ...secret,
        name: "new_password",
        autocomplete: "new-password",
        minlength: 10,
        hint: "At least 10 characters.",
      }),
    ],
    submit: async (fields) => keepToken((await api("POST", "/staff/password", fields)).token),
  });
  if (changed) toast("Your password is changed.");
}

export const heading = (title, note, ...actions) =>
  h(
    "div.row.wrap.spread.heading",
    h("div", h("h1", title), note && h("p.muted", note)),
    h("div.row.wrap", actions),
  );

export const backTo = (path, label) => h("a.back.row", { href: `#/${path}` }, icon("back"), label);
/** Teachers know the terms of grammar, which the learner's pages avoid. */
export const weaknessName = (tag) =>
  tag.startsWith("sound-") ? tagName(tag) : capital(tag.replaceAll("-", " "));
export const nameOf = (learner) => learner.name || "No name";
export const pupilLink = (pupil) => h("a", { href: `#/pupil/${pupil.id}` }, nameOf(pupil));

/** `options` are pairs of a value and its label. */
export const select = (label, options, chosen, { hint, ...attributes }) =>
  h(
    "label.field",
    label,
    h(
      "select.input",
      attributes,
      options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
    ),
    hint && h("span.small.muted", hint),
  );

/** Shows something that the server will not give again. */
export function showOnce(title, note, secret) {
  const copy = async () => {
    box.querySelector("input").select();
    await navigator.clipboard.writeText(secret);
    fill(copied, "Copied.");
  };
  const box = field(title, { value: secret, readonly: true });
  const copied = h("span.muted", { role: "status" });
  const canCopy = navigator.clipboard && h("div.row", button("Copy", copy), copied);
  return ask("Pass this on", { body: [h("p", note), box, canCopy], confirm: "Done", cancel: null });
}

export function ago(iso) {
  if (!iso) return "Never";
  const midnight = (date) => new Date(date).setHours(0, 0, 0, 0);
  const days = Math.round((midnight(Date.now()) - midnight(iso)) / 86_400_000);
  if (days < 0 || days > 13) return day(iso);
  return ["Today", "Yesterday"][days] ?? `${count(days, "day")} ago`;
}

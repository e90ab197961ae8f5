// Buttons, fields, dialogs and the loading, empty and failed states.
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

const TOAST_MS = 4000;
const toasts = document.body.appendChild(h("div.toasts", { role: "status" }));
let explain = (error) => error.message;

/** Sets how the widgets word an error. By default they show the server's message. */
export function explainErrorsWith(wording) {
  explain = wording;
}

export function toast(text) {
  const shown = h("p.toast", text);
  fill(toasts, shown);
  setTimeout(() => shown.remove(), TOAST_MS);
}

/** Runs one job at a time for a control. It is not disabled, since that would drop the focus. */
async function whileBusy(control, job, onError) {
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", true);
  try {
    await job();
  } catch (error) {
    onError(explain(error));
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/** `look` is any of primary, quiet, bad and square (icon only), joined by dots. Failures toast. */
export function button(label, action, { look, glyph, ...attributes } = {}) {
  const iconOnly = look && look.includes("square");
  const control = h(
    look ? `button.button.${look}` : "button.button",
    {
      type: action ? "button" : "submit",
      ...(iconOnly && { "aria-label": label, title: label }),
      ...attributes,
    },
    glyph && icon(glyph),
    !iconOnly && label,
  );
  if (action) control.addEventListener("click", () => whileBusy(control, action, toast));
  return control;
}

export const field = (label, { hint, ...attributes }) =>
  h("label.field", label, h("input.input", attributes), hint && h("span.small.muted", hint));

/** `submit` gets the fields by name. What it throws is shown under them. */
export function form(submit, ...children) {
  const problem = h("p.notice.bad", { role: "alert" });
  const element = h("form.stack", children, problem);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    fill(problem);
    const send = () => submit(Object.fromEntries(new FormData(element)));
    whileBusy(element.querySelector("[type=submit]"), send, (words) => fill(problem, words));
  });
  return element;
}

/** A modal form. Resolves to true once `submit` has succeeded, or to false if it is dismissed. */
export function ask(title, { body, confirm = "Save", cancel = "Cancel", danger, submit }) {
  const dialog = h("dialog", { "aria-label": title });
  const finish = async (fields) => {
    await submit?.(fields);
    dialog.close("done");
  };
  const actions = h(
    "div.row.wrap.actions",
    cancel && button(cancel, () => dialog.close()),
    confirm && button(confirm, null, { look: danger ? "primary.bad" : "primary" }),
  );
  document.body.append(fill(dialog, form(finish, h("h2", title), body, actions)));
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    }),
  );
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

export const wordmark = () =>
  h("p.wordmark.row", h("img", { src: "/static/shared/logo.svg", alt: "" }), "Voice Tutor");

export const section = (title, ...children) => h("section.card.stack", h("h2", title), children);

export const empty = (glyph, title, text, ...actions) =>
  h(
    "div.state.stack.tight.centered",
    h("span.badge.brand", icon(glyph)),
    h("p", h("b", title)),
    h("p.muted", text),
    actions,
  );

export const skeleton = () =>
  h(
    "div.stack",
    { role: "status" },
    h("span.unseen", "Loading"),
    h("div.skeleton"),
    h("div.skeleton"),
  );

export const failed = (error, retry) =>
  h(
    "div.state.stack.centered",
    h("span.badge.bad", icon("alert")),
    h("p", { role: "alert" }, explain(error)),
    button("Try again", retry, { glyph: "repeat" }),
  );

/** Shows a skeleton, then what the async `render(reload)` gives, or the failure with a retry. */
export function loading(render, placeholder = skeleton()) {
  const place = h("div.stack", { tabindex: -1 }, placeholder);
  async function reload() {
    const content = await render(reload).catch((error) => failed(error, reload));
    const hadFocus = place.contains(document.activeElement);
    fill(place, content);
    if (hadFocus) place.focus({ preventScroll: true });
  }
  reload();
  return place;
}

// For the admin: teachers' accounts.
import { h } from "../shared/dom.js";
import { ask, button, empty, field } from "../shared/widgets.js";
import { heading, refresh, showOnce } from "./frame.js";
import { api, get } from "./staff.js";

export async function teachersScreen() {
  const { teachers } = await get("/admin/teachers");
  return [
    heading(
      "Teachers",
      "Each sees only their own classes.",
      button("Add a teacher", add, { look: "primary", glyph: "plus" }),
    ),
    h(
      "div.card",
      teachers.length
        ? h("ul.rows", teachers.map(line))
        : empty("person", "No teachers yet", "Until there are, every class is yours."),
    ),
  ];
}

/** Asks, sends the request, and shows the password that comes back. */
async function withPassword(title, body, confirm, send) {
  let teacher;
  await ask(title, { body, confirm, submit: async (fields) => (teacher = await send(fields)) });
  if (!teacher) return;
  const note = `${teacher.name} signs in at ${location.origin}/teacher as ${teacher.login}. The password is shown only now.`;
  await showOnce("Password", note, teacher.password).then(refresh);
}

const add = () =>
  withPassword(
    "Add a teacher",
    [
      field("Name", { name: "name", required: true, maxlength: 80 }),
      field("Login", {
        name: "login",
        required: true,
        autocapitalize: "none",
        hint: "Their email address, or any short name. No mail is sent.",
      }),
    ],
    "Add",
    (fields) => api("POST", "/admin/teachers", fields),
  );

function line({ id, name, login }) {
  const path = `/admin/teachers/${id}`;
  const reset = () =>
    withPassword(
      `A new password for ${name}?`,
      h("p", "They are signed out everywhere."),
      "Make a new password",
      () => api("POST", `${path}/password`),
    );
  const remove = () =>
    ask(`Remove ${name}?`, {
      body: h("p", "Their classes and alerts pass to you. No pupil loses anything."),
      confirm: "Remove",
      danger: true,
      submit: () => api("DELETE", path).then(refresh),
    });
  const whose = () => h("span.unseen", ` (${name})`);
  return h(
    "li.row.wrap.person",
    h("div.grow", h("b", name), h("p.small.muted", login)),
    button(["New password", whose()], reset, { look: "quiet" }),
    button(["Remove", whose()], remove, { look: "quiet.bad" }),
  );
}

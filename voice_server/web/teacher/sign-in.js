import { request } from "../shared/api.js";
import { h } from "../shared/dom.js";
import { button, field, form, wordmark } from "../shared/widgets.js";
import { keepToken } from "./staff.js";

export function signInScreen(onward, notice) {
  const asTeacher = async (body) => {
    keepToken((await request("POST", "/staff/sign-in", { body })).token);
    await onward();
  };
  const asAdmin = async (fields) => {
    const token = fields.token.trim();
    await request("GET", "/staff/me", { token });
    keepToken(token);
    await onward();
  };
  const secret = { type: "password", required: true };
  return h(
    "main.gate.stack",
    wordmark(),
    h(
      "div.card.stack",
      h("h1", "Teacher sign-in"),
      notice && h("p.notice.warn", { role: "alert" }, notice),
      form(
        asTeacher,
        field("Login", {
          name: "login",
          required: true,
          autocomplete: "username",
          autocapitalize: "none",
        }),
        field("Password", {
          ...secret,
          name: "password",
          autocomplete: "current-password",
          hint: "Forgotten it? Your admin can give you a new one.",
        }),
        button("Sign in", null, { look: "primary" }),
      ),
    ),
    h(
      "details.card",
      h("summary", "I am the admin"),
      form(
        asAdmin,
        field("Admin token", {
          ...secret,
          name: "token",
          hint: "The server printed it when it first started.",
        }),
        button("Sign in as admin"),
      ),
    ),
  );
}

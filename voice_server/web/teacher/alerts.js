import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { ask, button, empty } from "../shared/widgets.js";
import { day, dayAndTime } from "../shared/words.js";
import { heading, pupilLink, refresh, refreshAlertCount } from "./frame.js";
import { api, get, isAdmin } from "./staff.js";

const KINDS = {
  "self-harm": "Possible self-harm",
  abuse: "Possible abuse",
  grooming: "Possible grooming",
};

export async function alertsScreen() {
  const [{ alerts }] = await Promise.all([get("/alerts"), refreshAlertCount()]);
  return [
    heading(
      "Safeguarding alerts",
      "Raised by an automatic check, which can miss things and can be wrong. Follow your school’s own procedure.",
    ),
    alerts.length
      ? h("ul.stack", alerts.map(card))
      : h(
          "div.card",
          empty("check", "No alerts", "If a learner says something worrying, it appears here."),
        ),
  ];
}

function card(alert) {
  const who = alert.learner_id
    ? pupilLink({ id: alert.learner_id, name: alert.learner_name })
    : "A guest";
  const facts = [alert.class_name, isAdmin() && alert.teacher_name, dayAndTime(alert.created_at)];
  const handle = () =>
    ask("Mark as handled?", {
      body: h(
        "p",
        `Your name is recorded with it. It is erased on ${day(alert.expires_at)}, so copy what your own records need.`,
      ),
      confirm: "It is handled",
      submit: () => api("POST", `/alerts/${alert.id}/handled`).then(refresh),
    });
  return h(
    alert.handled_at ? "li.card.stack" : "li.card.stack.urgent",
    h(
      "div.row",
      h(
        alert.handled_at ? "span.badge" : "span.badge.bad",
        icon(alert.handled_at ? "check" : "alert"),
      ),
      h(
        "div.grow",
        h("h2", KINDS[alert.kind]),
        h(
          "p.muted",
          who,
          facts.filter(Boolean).map((fact) => ` · ${fact}`),
        ),
      ),
    ),
    h("blockquote.notice", `“${alert.excerpt}”`),
    h(
      "div.row.wrap.spread",
      h(
        "p.small.muted",
        alert.handled_at && `Handled by ${alert.handled_by} on ${day(alert.handled_at)}. `,
        `Kept until ${day(alert.expires_at)}.`,
      ),
      !alert.handled_at && button("Mark as handled", handle, { glyph: "check" }),
    ),
  );
}

// One learner: progress, memory, reports, and who has looked.
import { download, h } from "../shared/dom.js";
import { progressView } from "../shared/progress.js";
import { reportView } from "../shared/report.js";
import { ask, button, empty, field, loading, section, toast } from "../shared/widgets.js";
import { capital, day, dayAndTime } from "../shared/words.js";
import { backTo, go, heading, nameOf, refresh, weaknessName } from "./frame.js";
import { offerLink } from "./learners.js";
import { api, get } from "./staff.js";

const KINDS = {
  goal: "Goals",
  pet: "Pets",
  family: "Family",
  like: "Likes",
  interest: "Interests",
  school: "School",
  work: "Work",
  weakness: "Working on",
  strength: "Good at",
  open_loop: "To come back to",
  word: "Words",
};
const UNREVIEWED = { live: "In progress", reviewing: "Being reviewed", failed: "Review failed" };

export async function pupilScreen(id) {
  const path = `/learners/${id}`;
  const [pupil, { calls }, { items }, { sessions }] = await Promise.all(
    ["", "/progress?limit=20", "/memory", "/sessions"].map((part) => get(path + part)),
  );
  const group = pupil.class_id && (await get(`/classes/${pupil.class_id}`));
  const home = group ? `class/${group.id}` : "learners";

  const rename = () =>
    ask("Change the name", {
      body: field("Name", {
        name: "name",
        value: pupil.name,
        required: true,
        maxlength: 80,
        hint: group && "It is also the name that they sign in with.",
      }),
      submit: (fields) => api("PATCH", path, fields).then(refresh),
    });
  const save = async () =>
    download(
      "voice-tutor-export.json",
      await api("GET", `${path}/export`, undefined, { raw: true }),
    );
  const erase = () =>
    ask(`Erase ${nameOf(pupil)}?`, {
      body: h("p", "Their account, memory, reports and alerts all go. This cannot be undone."),
      confirm: "Erase everything",
      danger: true,
      submit: () => api("DELETE", path).then(() => go(home)),
    });

  return [
    h(
      "div",
      backTo(home, group ? group.name : "Learners"),
      heading(
        nameOf(pupil),
        standing(pupil),
        !group && !pupil.guest && button("New link", () => replaceLink(pupil), { glyph: "link" }),
        button("Rename", rename, { glyph: "pencil" }),
      ),
    ),
    h("div.charts", progressView(calls)),
    h(
      "div.grid.top",
      section("The tutor remembers", memory(path, items)),
      section(
        "Latest calls",
        sessions.length
          ? h("div", sessions.map(call))
          : empty("chat", "No calls yet", "Each call’s report appears here."),
      ),
    ),
    onDemand("details.card", "Who has looked at this", () => readLog(path)),
    h(
      "div.row.wrap",
      button("Export everything", save, { look: "quiet", glyph: "download" }),
      button("Erase", erase, { look: "quiet.bad", glyph: "trash" }),
    ),
  ];
}

function standing({ consent_at, consent_by, class_id, age_group, created_at }) {
  if (consent_at) return `Consent recorded by ${consent_by} on ${day(consent_at)}`;
  return class_id && age_group === "minor"
    ? "Cannot call until a guardian agrees"
    : `Joined ${day(created_at)}`;
}

async function replaceLink(learner) {
  let issued;
  await ask(`A new link for ${nameOf(learner)}?`, {
    body: h("p", "Their old links stop working. What the tutor remembers stays."),
    confirm: "Make a new link",
    submit: async () => {
      await api("DELETE", `/learners/${learner.id}/tokens`);
      issued = await api("POST", `/learners/${learner.id}/tokens`);
    },
  });
  if (issued) await offerLink(nameOf(learner), issued.token);
}

function memory(path, items) {
  const chip = (item) => {
    const text = item.kind === "weakness" ? weaknessName(item.value) : item.value;
    const forget = () =>
      ask(`Forget “${text}”?`, {
        body: h(
          "p",
          `The tutor learned this on ${day(item.learned_at)}. It leaves the reports too.`,
        ),
        confirm: "Forget",
        danger: true,
        submit: () =>
          api("DELETE", `${path}/memory/${item.id}`).then(() => [toast("Forgotten."), refresh()]),
      });
    return h(
      "li.pill",
      text,
      item.deadline && ` · ${day(item.deadline)}`,
      h("button.forget", { type: "button", "aria-label": `Forget ${text}`, onclick: forget }, "×"),
    );
  };
  const groups = Object.entries(KINDS).flatMap(([kind, label]) => {
    const found = items.filter((item) => item.kind === kind);
    return found.length
      ? h("div.stack.tight", h("h3.small.muted", label), h("ul.row.wrap", found.map(chip)))
      : [];
  });
  return groups.length
    ? groups
    : empty("heart", "Nothing yet", "It fills up as they talk about themselves.");
}

/** A disclosure whose content is fetched when it is first opened, since each read is logged. */
function onDemand(selector, label, render) {
  const details = h(selector, h("summary", label));
  details.addEventListener("toggle", () => details.append(loading(render)), { once: true });
  return details;
}

function call({ session_id, started_at, status, report, transcript_until }) {
  const when = h("span.grow", dayAndTime(started_at));
  if (!report) return h("p.row.call", when, h("span.pill.warn", UNREVIEWED[status]));
  return h(
    "details.shared",
    h(
      "summary",
      when,
      h("span.small.muted", `${report.words} words`),
      report.level.cefr && h("span.pill.brand", report.level.cefr),
    ),
    h(
      "div.stack.report",
      reportView(report),
      transcript_until &&
        onDemand("details.card", `Transcript, kept until ${day(transcript_until)}`, () =>
          transcript(session_id),
        ),
    ),
  );
}

async function transcript(sessionId) {
  const { turns } = await get(`/session/${sessionId}/transcript`);
  return [
    h(
      "ol.stack.tight",
      turns.map(({ role, text }) =>
        h(`li.notice${role === "learner" ? ".brand" : ""}`, h("b", `${capital(role)}: `), text),
      ),
    ),
    h("p.small.muted", "Private and forgotten things are left out."),
  ];
}

async function readLog(path) {
  const { reads } = await get(`${path}/reads`);
  const line = ({ at, reader, what }) =>
    h(
      "li.row.wrap.spread",
      h("span", h("b", reader), ` · ${what}`),
      h("span.small.muted", dayAndTime(at)),
    );
  return h("ul.rows.scroll", { tabindex: 0, "aria-label": "Reads" }, reads.map(line));
}

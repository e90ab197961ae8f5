// After a call: what the tutor will remember, and the report.
import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { reportView } from "../../shared/report.js";
import { ask, button, empty, loading, section, toast } from "../../shared/widgets.js";
import { dayAndTime } from "../../shared/words.js";
import { account, api, mine } from "../account.js";
import { face } from "../face.js";
import { keepCopy } from "../guest.js";
import { KINDS, callTitle, canFix, fix, forget, reloading, wording } from "../memories.js";
import { framed, go } from "../navigation.js";
import { STYLES } from "./settings.js";

const [FIRST_POLL_MS, SLOWEST_POLL_MS] = [200, 3000];
let ending = null;

/** Opens the report of a call that has just ended, with the reason if it was not the learner's. */
export function showReport(id, reason) {
  ending = { id, reason };
  go(`report/${id}`, { replace: true });
}

export function reportScreen({ id, left }) {
  const path = `/session/${encodeURIComponent(id)}`;
  const kept = new Set();
  const waiting = h(
    "div.state.stack.centered",
    { "data-mood": "thinking", role: "status" },
    face(),
    h("p", "I am writing your report…"),
  );
  const content = async (reload) => {
    const session = await reviewed(path, left);
    await keepCopy(account);
    const { report } = session;
    if (!report)
      return h(
        "div.card",
        empty(
          "alert",
          "No report this time",
          "Something went wrong on our side. Your older memories are safe.",
        ),
      );
    if (!report.words && !report.remembered.length)
      return h(
        "div.card",
        empty(
          "mic",
          "That was a short call",
          "Say or type a little more next time, and you will get a report.",
        ),
      );
    const { items } = await mine("GET", "/memory");
    return [
      h("p.muted", `${callTitle(session)} · ${dayAndTime(session.started_at)}`),
      h(
        "div.grid.top",
        memories(report.remembered, items, kept, path, reloading(reload)),
        h("div.stack", reportView(report)),
      ),
    ];
  };
  return framed(
    "progress",
    h(
      "div.stack",
      h("div.row.spread", h("h1", "Your report"), h("a.button.primary", { href: "#/" }, "Done")),
      ending?.id === id && ending.reason && h("p.notice.warn", { role: "status" }, ending.reason),
      loading(content, waiting),
    ),
  );
}

async function reviewed(path, left) {
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(SLOWEST_POLL_MS, pause * 1.3)) {
    const session = await api("GET", path);
    if (session.status === "reviewed" || session.status === "failed") return session;
    await new Promise((resolve) => setTimeout(resolve, pause));
    left.throwIfAborted();
  }
}

function memories(changes, items, kept, path, then) {
  const news = changes.filter(({ op }) => op === "add" || op === "correct");
  const learned = Object.keys(KINDS).flatMap((kind) =>
    items.filter((item) => item.kind === kind && news.some(({ id }) => id === item.id)),
  );
  const personal = learned.filter(({ kind }) => !KINDS[kind].isLesson);
  const lesson = learned.filter(({ kind }) => KINDS[kind].isLesson);
  const notes = changes.map(otherChange).filter(Boolean);
  const row = (item) => {
    const { title, glyph, tone } = KINDS[item.kind];
    const about = (verb) => ({ "aria-label": `${verb}: ${wording(item)}` });
    const keep = button(
      "Keep",
      () => keep.setAttribute("aria-pressed", kept.add(item.id).has(item.id)),
      { ...about("Keep"), glyph: "check", look: "good.keep", "aria-pressed": kept.has(item.id) },
    );
    return h(
      "li.stack.tight",
      h(
        "div.row",
        h(`span.badge.${tone}`, icon(glyph)),
        h("div.grow", h("p.small.muted", title), h("b", wording(item))),
      ),
      h(
        "div.row.verdicts",
        keep,
        canFix(item) &&
          button(
            "Fix",
            then(() => fix(item)),
            about("Fix"),
          ),
        button(
          "Forget",
          then(() => forget(item)),
          { ...about("Forget"), look: "bad" },
        ),
      ),
    );
  };
  return section(
    "What I will remember",
    personal.length > 0 && [
      h("p.small.muted", "Is it right? You can fix or forget anything."),
      h("ul.rows", personal.map(row)),
    ],
    lesson.length > 0 &&
      h("details", h("summary", `Lesson notes (${lesson.length})`), h("ul.rows", lesson.map(row))),
    notes.map((note) => h("p.notice", note)),
    !learned.length && !notes.length && h("p.muted", "Nothing new from this call."),
    changes.length > 0 &&
      button(
        "Forget this whole call",
        then(() => undo(path)),
        { look: "quiet.bad", glyph: "trash" },
      ),
  );
}

function otherChange(change) {
  const { op, kind, value } = change;
  if (kind in STYLES) return `${STYLES[kind].question} ${STYLES[kind].answers[value]}.`;
  if (op === "forget") return "I forgot something, as you asked.";
  return op === "resolve" && `Finished: ${wording(change)}`;
}

async function undo(path) {
  const done = await ask("Forget this whole call?", {
    body: h("p", "Your tutor will forget all that it learned in this call. Older memories stay."),
    confirm: "Forget it all",
    danger: true,
    submit: () => api("POST", `${path}/undo`),
  });
  if (done) toast("Forgotten.");
  return done;
}

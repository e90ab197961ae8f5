// One remembered thing: how it reads, and how it is fixed or forgotten.
import { h } from "../shared/dom.js";
import { ask, field, toast } from "../shared/widgets.js";
import { capital, day, tagName } from "../shared/words.js";
import { mine } from "./account.js";
import { Plain } from "./problems.js";

export const KINDS = {
  goal: { title: "My goals", glyph: "flag", tone: "brand" },
  pet: { title: "My pets", glyph: "paw", tone: "warn" },
  family: { title: "My family", glyph: "home", tone: "good" },
  like: { title: "Things I like", glyph: "heart", tone: "bad" },
  interest: { title: "My interests", glyph: "star", tone: "bad" },
  work: { title: "My work", glyph: "bag", tone: "good" },
  school: { title: "My studies", glyph: "book", tone: "good" },
  open_loop: { title: "To talk about next", glyph: "repeat", tone: "warn" },
  strength: { title: "What I do well", glyph: "check", tone: "good", isLesson: true },
  weakness: { title: "What I am practising", glyph: "pencil", tone: "warn", isLesson: true },
  word: { title: "My new words", glyph: "book", tone: "brand", isLesson: true },
  topic: { title: "What we talked about", glyph: "chat", tone: "brand", isLesson: true },
};
const LONGEST_VALUE = 96;

export function wording({ kind, value, deadline }) {
  const text = kind === "weakness" ? tagName(value) : capital(value);
  return deadline ? `${text} · ${day(deadline)}` : text;
}

/** A weakness is measured, so it can be forgotten but not reworded. */
export const canFix = (item) => item.kind !== "weakness";
export const callTitle = ({ report }) =>
  capital(
    report?.remembered.find(({ kind, value }) => kind === "topic" && value)?.value ?? "a talk",
  );

/** Turns an edit into a button's action, which reloads the screen if the edit was made. */
export const reloading = (reload) => (edit) => async () => (await edit()) && reload();

export const addGoal = () =>
  editor("Add a goal", { kind: "goal" }, (body) => mine("POST", "/goals", body));
export const fix = (item) =>
  editor("Fix this", item, (body) => mine("PATCH", `/memory/${item.id}`, body));

export async function forget(item) {
  const done = await ask("Forget this?", {
    body: [h("p.notice", wording(item)), h("p.muted", "Your tutor will not know it any more.")],
    confirm: "Forget",
    danger: true,
    submit: () => mine("DELETE", `/memory/${item.id}`),
  });
  if (done) toast("Forgotten.");
  return done;
}

function editor(title, { kind, value, deadline }, save) {
  const isGoal = kind === "goal";
  const text = {
    name: "value",
    value,
    required: true,
    maxlength: LONGEST_VALUE,
    autocomplete: "off",
  };
  return ask(title, {
    body: [
      field(isGoal ? "My goal" : "What is right?", text),
      isGoal &&
        field("By when?", {
          name: "deadline",
          type: "date",
          value: deadline,
          min: "1990-01-01",
          max: "2200-01-01",
          hint: "You can leave this empty.",
        }),
    ],
    submit: (fields) =>
      save(isGoal ? { ...fields, deadline: fields.deadline || null } : fields).catch(whyNotSaved),
  });
}

function whyNotSaved(error) {
  if (error.status !== 422) throw error;
  if (error.message.includes("never kept"))
    throw new Plain(
      "That is private, so your tutor does not keep it. Leave out things like health, religion, addresses and school names.",
    );
  if (error.message.includes("full"))
    throw new Plain("You have many goals already. Forget one first.");
  throw new Plain("Please write it in a few short words.");
}

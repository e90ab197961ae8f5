// Tomorrow's lesson: what the class needs, and what to set them.
import { h } from "../shared/dom.js";
import { ask, button, empty, field, section, toast } from "../shared/widgets.js";
import { count, day } from "../shared/words.js";
import { ago, pupilLink, refresh, weaknessName } from "./frame.js";
import { api, get } from "./staff.js";

const QUIET_SHOWN = 6;

export async function lessonTab(group) {
  const path = `/classes/${group.id}`;
  const [plan, { topics }] = await Promise.all([get(`${path}/next-lesson`), get(`${path}/topics`)]);
  const current = {
    topic: topics.find(({ id }) => id === group.assigned_topic)?.title ?? group.assigned_topic,
    words: group.assigned_words,
  };

  async function save(assignment, done) {
    await api("PUT", `${path}/assignment`, assignment);
    toast(done);
    refresh();
  }

  const assign = (draft) =>
    ask("Assign to the class", {
      body: [
        field("Topic", {
          name: "topic",
          value: draft.topic,
          list: "topics",
          maxlength: 90,
          autocomplete: "off",
          hint: "Pick one from the list, or write your own.",
        }),
        h(
          "datalist",
          { id: "topics" },
          topics.map(({ title }) => h("option", { value: title })),
        ),
        h(
          "label.field",
          "Words",
          h("textarea.input", { name: "words", rows: 3 }, draft.words.join(", ")),
          h("span.small.muted", "Up to 20, with commas between. Each call takes one or two."),
        ),
      ],
      confirm: "Assign",
      submit: (fields) => {
        const typed = fields.topic.trim();
        const listed = topics.find(({ title }) => title.toLowerCase() === typed.toLowerCase());
        const words = fields.words
          .replaceAll("’", "'")
          .split(/[,;\n]/)
          .map((word) => word.trim())
          .filter(Boolean);
        return save({ topic: listed?.id ?? (typed || null), words }, "It is on their cards now.");
      },
    });

  const practise = (tag) => {
    const topic = topics.find(({ tags }) => tags.includes(tag));
    return (
      topic &&
      button(`Assign “${topic.title}”`, () => assign({ ...current, topic: topic.title }), {
        look: "quiet",
      })
    );
  };
  const dueWords = plan.words_due.map(({ value }) => value);
  const isSet = current.topic || current.words.length > 0;
  return [
    h(
      "section.card.row.wrap.spread",
      h(
        "div.stack.tight",
        h("h2", "Tomorrow’s lesson"),
        h(
          "p.muted",
          isSet
            ? `On their cards since ${day(group.assigned_at)}:`
            : "Nothing is assigned. The tutor picks topics for each pupil.",
        ),
        current.topic && h("p", h("b", current.topic)),
        current.words.length > 0 &&
          h(
            "ul.row.wrap",
            current.words.map((word) => h("li.pill.brand", word)),
          ),
      ),
      h(
        "div.row.wrap",
        isSet && button("Clear", () => save({}, "Nothing is assigned now.")),
        button("Assign a topic or words", () => assign(current), { look: "primary" }),
      ),
    ),
    h(
      "div.grid.top",
      section(
        "Commonest weaknesses",
        sharedList(plan.weaknesses, plan.pupils, weaknessName, practise) ??
          empty("chart", "None found yet", "A mistake counts once a pupil repeats it."),
      ),
      section(
        "Words due",
        sharedList(plan.words_due, plan.pupils, String) ??
          empty("book", "No words are due", "Words come back here when it is time to revise them."),
        dueWords.length > 0 &&
          button("Assign these words", () => assign({ ...current, words: dueWords })),
      ),
      section("Gone quiet", quietList(plan)),
    ),
  ];
}

function sharedList(shared, size, name, action) {
  const item = ({ value, pupils }) =>
    h(
      "details.shared",
      h(
        "summary",
        h("span.grow", name(value)),
        h("span.small.muted", count(pupils.length, "pupil")),
        h("progress", { value: pupils.length, max: size, "aria-hidden": true }),
      ),
      h(
        "ul.row.wrap.names",
        pupils.map((pupil) => h("li", pupilLink(pupil))),
      ),
      action?.(value),
    );
  return shared.length ? h("div", shared.map(item)) : null;
}

function quietList({ quiet, pupils }) {
  if (!pupils) return empty("person", "No pupils yet", "Add them under Pupils.");
  if (!quiet.length) return empty("check", "Nobody", "Everyone has called in the last week.");
  const list = (some) =>
    h(
      "ul.rows",
      some.map((pupil) =>
        h("li.row.spread", pupilLink(pupil), h("span.small.muted", ago(pupil.last_session_at))),
      ),
    );
  const rest = quiet.slice(QUIET_SHOWN);
  return [
    h("p.small.muted", "No call for a week or more."),
    list(quiet.slice(0, QUIET_SHOWN)),
    rest.length > 0 && h("details", h("summary", `${rest.length} more`), list(rest)),
  ];
}

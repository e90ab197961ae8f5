// The ways to begin a call about something.
import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { button, field, form } from "../../shared/widgets.js";
import { account } from "../account.js";
import { startCall } from "../call/screen.js";

const TONES = ["brand", "good", "bad"];
const LONGEST_TOPIC = 120;
const REHEARSALS = [
  { id: "role-restaurant", title: "At a restaurant", forChildren: true },
  { id: "role-shop", title: "In a shop", forChildren: true },
  { id: "role-hotel", title: "At a hotel" },
  { id: "role-doctor-appointment", title: "Booking an appointment" },
  { id: "role-salary", title: "Asking for a raise" },
  { id: "rehearsal-interview", title: "Job interview" },
  { id: "rehearsal-ielts", title: "IELTS-style test" },
  { id: "rehearsal-toefl", title: "TOEFL-style test" },
];

export function topicCards(cards) {
  const card = ({ id, kind, title, why }, index) =>
    h(
      "button.topic.card.row",
      { onclick: () => startCall({ topic: id, title }) },
      kind === "open_loop"
        ? h("span.badge.warn", icon("repeat"))
        : h(`span.badge.${TONES[index % TONES.length]}`, icon("chat")),
      h("span.grow", h("b", title), h("span.small.muted", why)),
      icon("next"),
    );
  return h("section.stack", h("h2", "Pick a topic"), h("div.grid.topics", cards.map(card)));
}

export function moreTopics() {
  const suitable = REHEARSALS.filter(
    (each) => each.forChildren || account.me.age_group === "adult",
  );
  const own = field("Your own topic", {
    name: "topic",
    required: true,
    maxlength: LONGEST_TOPIC,
    placeholder: "Space, cooking, my town…",
    autocomplete: "off",
  });
  return h(
    "div.grid.top",
    h(
      "section.card.stack",
      h("h2", "Practise a real situation"),
      h(
        "div.answers",
        suitable.map(({ id, title }) => button(title, () => startCall({ topic: id, title }))),
      ),
    ),
    h(
      "section.card.stack",
      h("h2", "Something else?"),
      form(
        ({ topic }) => startCall({ topic: topic.trim() || undefined, title: topic }),
        own,
        button("Talk about it", null, { glyph: "mic" }),
      ),
    ),
  );
}
